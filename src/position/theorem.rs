//! A theorem that solves a game in normal play, at any size and with no search.

use super::Term;
use crate::base::{Budget, Nimber, Result, Visit, Walk};

/// A position as a list of numbers, in whichever layout [`Theorem::read`] gives it.
pub(crate) type Numbers = Vec<u64>;

/// The solution of one game that a rule file defines.
pub(crate) trait Theorem: Send {
    /// The sentence that an explanation cites.
    fn statement(&self) -> &'static str;

    /// The position that has these arguments, state first and then rules. It is `None` for any that
    /// the rule file would refuse, so that the rule file reports the error.
    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        Term::naturals(arguments)
    }

    /// The state arguments of an option, as the rule file gives them.
    fn write(&self, state: &[u64]) -> Vec<Term> {
        Term::integers(state)
    }

    /// The value, or `None` if the theorem says only that it is not 0.
    fn value(&mut self, state: &[u64], budget: &Budget) -> Result<Option<Nimber>>;

    /// Visits every option of value `target`, which is 0 unless the theorem gives all values.
    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk;

    /// The rule file's name for a move, without a walk through all the moves before it.
    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String>;

    fn proves(&self, _state: &[u64]) -> Proves {
        Proves::Values
    }

    /// The rule file's [cost of one option](super::Ruleset::option_cost).
    fn option_cost(&self, state: &[u64]) -> usize {
        1 + state.len() / 8
    }

    /// In a game with cycles, the counter of [`ProgressRank`](crate::base::engine::ProgressRank).
    fn counter(&self, _state: &[u64]) -> Option<i128> {
        None
    }
}

/// How much a theorem says of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proves {
    Values,
    /// The same, but this one takes long. It is not 0.
    SlowValue,
    /// Who wins and how. Other values are searched for, which may take more than a few seconds.
    Outcomes {
        is_search_long: bool,
    },
}
