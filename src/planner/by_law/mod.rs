//! Answers from proved laws, which the planner seeks unasked while a search is slow.
//!
//! `located` reads a position as the prover does, `attempts` keeps what has been tried, `race`
//! shares the time between the search and the prover, and `moves` gives the moves of a law.

mod attempts;
mod located;
mod moves;
mod race;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Planner, Valuation, Verdict};
use crate::base::{Budget, Nimber, Outcome, Play, Result};
use crate::laws::prover::{Covered, Law};
use crate::position::{Part, Position};
pub(super) use attempts::Laws;
use located::Located;
pub(super) use located::as_builtin;
pub(super) use moves::within_a_moment;

/// What a law must give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// With the winning moves.
    Outcome,
    /// The value too, unless no law of the values is found soon and the position is too large to list.
    ValueWithinReach,
    Value,
    /// The values of the options too.
    AllValues,
}

/// Who answered first.
pub(super) enum Winner<T> {
    Search(T),
    Law(Application),
}

/// A law, and a position that it covers.
pub(super) struct Application {
    law: Arc<Law>,
    located: Located,
}

impl Application {
    fn covered(&self) -> Covered<'_> {
        self.located.cover(&self.law).expect("the law covers the position")
    }

    pub fn outcome(&self) -> Outcome {
        self.covered().outcome()
    }

    /// The outcome, with the value if the law gives it.
    pub fn judge(&self, budget: &Budget) -> Result<(Outcome, Valuation)> {
        let (covered, outcome) = (self.covered(), self.outcome());
        let value =
            if outcome == Outcome::P { Some(Nimber::ZERO) } else { covered.value(budget)? };
        Ok((outcome, Valuation::or_skipped(value)))
    }

    pub fn verdict(&self, budget: &Budget) -> Result<Verdict> {
        self.judge(budget).map(|(outcome, value)| Verdict { outcome, value: value.into_known() })
    }
}

impl Planner {
    /// Without laws, every answer is left to the engines.
    pub(crate) fn allow_laws(&mut self, is_allowed: bool) {
        self.laws.is_off = !is_allowed;
    }

    /// Whether a law gives the outcome of `parts`. Play from them then ends, and their engines may
    /// know nothing of them.
    pub(crate) fn has_law(&self, parts: &[Part], play: Play) -> bool {
        self.laws.applied_to(parts, play).is_some()
    }

    /// The laws that answers about `position` come from.
    pub(crate) fn laws_of(&self, position: &Position, play: Play) -> Vec<Arc<Law>> {
        let (parts, mut laws) = (position.parts(), Vec::<Arc<Law>>::new());
        for sum in parts.chunks(if play == Play::Normal { 1 } else { parts.len().max(1) }) {
            let law = self.laws.applied_to(sum, play).map(|it| it.law);
            laws.extend(law.filter(|law| !laws.iter().any(|it| Arc::ptr_eq(it, law))));
        }
        laws
    }
}
