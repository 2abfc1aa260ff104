//! What is proved of the games in `games/` in normal play.
//!
//! The rule file defines the game. A theorem is attached to the shipped file alone, so a copy of
//! that file is searched like any other.

mod divisors;
mod heaps;
mod sliding;
#[cfg(test)]
mod tests;
mod treblecross;
mod turning;

use crate::base::budget::Budget;
use crate::base::engine::Visit;
use crate::base::error::Result;
use crate::base::game::Walk;
use crate::base::value::Nimber;
use crate::position::Term;
use turning::Coins;

type New = fn() -> Box<dyn Theorem>;

const THEOREMS: &[(&str, New)] = &[
    ("acrostic_twins", || Box::new(Coins(turning::AcrosticTwins))),
    ("aliquot", || Box::new(divisors::TakeDivisor { may_take_all: false })),
    ("dim", || Box::new(divisors::TakeDivisor { may_take_all: true })),
    ("euclid", || Box::new(heaps::Euclid)),
    ("fibonacci_nim", || Box::new(heaps::FibonacciNim)),
    ("greedy_nim", || Box::new(heaps::GreedyNim)),
    ("grunt", || Box::new(Coins(turning::Grunt::new()))),
    ("laskers_nim", || Box::new(heaps::LaskersNim)),
    ("mock_turtles", || Box::new(Coins(turning::MockTurtles))),
    ("moores_nim", || Box::new(heaps::MooresNim)),
    ("nimble", || Box::new(sliding::Nimble)),
    ("northcott", || Box::new(sliding::Northcott)),
    ("prim", || Box::new(divisors::Prim)),
    ("ruler", || Box::new(Coins(turning::Ruler))),
    ("silver_dollar", || Box::new(sliding::SilverDollar)),
    ("staircase_nim", || Box::new(sliding::StaircaseNim)),
    ("treblecross", || Box::new(treblecross::Treblecross::new())),
    ("turning_corners", || Box::new(Coins(turning::TurningCorners))),
    ("turning_turtles", || Box::new(Coins(turning::TurningTurtles))),
    ("welter", || Box::new(sliding::Welter)),
];

/// The theorem of the shipped game of this name.
pub(crate) fn theorem(game: &str) -> Option<Box<dyn Theorem>> {
    THEOREMS.iter().find(|(name, _)| *name == game).map(|(_, new)| new())
}

/// A position, in whichever layout [`Theorem::read`] gives it.
pub(crate) type Numbers = Vec<u64>;

/// The solution of one game in normal play.
pub(crate) trait Theorem: Send {
    /// The sentence that `--explain` cites.
    fn statement(&self) -> &'static str;

    /// The position that has these arguments, state first and then rules. It is `None` for any that
    /// the rule file would refuse, which is left to say why.
    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        naturals(arguments)
    }

    /// The state arguments of an option, as the rule file gives them.
    fn write(&self, state: &[u64]) -> Vec<Term> {
        integers(state)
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

    fn reach(&self, _state: &[u64]) -> Reach {
        Reach::Values
    }

    /// About how many times dearer than usual it is for the rule file to make one option.
    fn bulk(&self, state: &[u64]) -> usize {
        1 + state.len() / 8
    }

    /// In a game with cycles, the counter of [`ProgressRank`](crate::base::engine::ProgressRank).
    fn counter(&self, _state: &[u64]) -> Option<i128> {
        None
    }
}

/// How much a theorem says of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Values,
    /// Who wins and how. Other values are searched for, which may take more than a few seconds.
    Outcomes {
        is_search_long: bool,
    },
}

/// Numbers stay below 2^63, so that two can be added.
fn naturals(terms: &[Term]) -> Option<Numbers> {
    let natural = |term: &Term| match *term {
        Term::Int(number) => i64::try_from(number).ok()?.try_into().ok(),
        _ => None,
    };
    terms.iter().map(natural).collect()
}

fn integers(numbers: &[u64]) -> Vec<Term> {
    numbers.iter().map(|&number| Term::Int(number.into())).collect()
}

/// The numbers as tuples of `width`.
fn tuples(numbers: &[u64], width: usize) -> Vec<Term> {
    numbers.chunks(width).map(|tuple| Term::Tuple(integers(tuple).into())).collect()
}

/// The items in ascending order, unless two are equal.
fn distinct<T: Ord>(mut items: Vec<T>) -> Option<Vec<T>> {
    items.sort_unstable();
    items.is_sorted_by(|a, b| a < b).then_some(items)
}

fn xor(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |sum, number| sum ^ number)
}

fn replaced(state: &[u64], index: usize, number: u64) -> Numbers {
    let mut after = state.to_vec();
    after[index] = number;
    after
}

/// The first place at which two states differ.
fn first_change(from: &[u64], to: &[u64]) -> Option<usize> {
    from.iter().zip(to).position(|(before, after)| before != after)
}

/// Names a move that takes from one heap and changes nothing before it.
fn label_take(from: &[u64], to: &[u64]) -> Option<String> {
    first_change(from, to).map(|heap| format!("take {}", from[heap] - to[heap]))
}
