//! The built-in games that are written as rule files in `games/`, and their theorems.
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

use crate::position::{Numbers, Term};
use crate::rules::ShippedFile;
use turning::Coins;

/// `games/NAME.py`, which has one game of that name, and the theorem that solves it, if any.
macro_rules! rule_file {
    ($name:ident) => {
        rule_file!(@ $name, None)
    };
    ($name:ident, $theorem:expr) => {
        rule_file!(@ $name, Some(|| Box::new($theorem)))
    };
    (@ $name:ident, $theorem:expr) => {{
        static FILE: ShippedFile = ShippedFile::new(
            stringify!($name),
            include_str!(concat!("../../../games/", stringify!($name), ".py")),
            $theorem,
        );
        &FILE
    }};
}

pub(crate) static RULE_FILES: &[&ShippedFile] = &[
    rule_file!(acrostic_twins, Coins(turning::AcrosticTwins)),
    rule_file!(aliquot, divisors::TakeDivisor { may_take_all: false }),
    rule_file!(at_least_half),
    rule_file!(at_most_half),
    rule_file!(circular_nim),
    rule_file!(dim, divisors::TakeDivisor { may_take_all: true }),
    rule_file!(empty_and_divide),
    rule_file!(end_nim),
    rule_file!(euclid, heaps::Euclid),
    rule_file!(fair_shares),
    rule_file!(fibonacci_nim, heaps::FibonacciNim),
    rule_file!(greedy_nim, heaps::GreedyNim),
    rule_file!(grunt, Coins(turning::Grunt::new())),
    rule_file!(laskers_nim, heaps::LaskersNim),
    rule_file!(mock_turtles, Coins(turning::MockTurtles)),
    rule_file!(moores_nim, heaps::MooresNim),
    rule_file!(nimble, sliding::Nimble),
    rule_file!(northcott, sliding::Northcott),
    rule_file!(notakto),
    rule_file!(prim, divisors::Prim),
    rule_file!(rims),
    rule_file!(ruler, Coins(turning::Ruler)),
    rule_file!(silver_dollar, sliding::SilverDollar),
    rule_file!(staircase_nim, sliding::StaircaseNim),
    rule_file!(subtract_a_square),
    rule_file!(thirty_one),
    rule_file!(treblecross, treblecross::Treblecross::new()),
    rule_file!(turning_corners, Coins(turning::TurningCorners)),
    rule_file!(turning_turtles, Coins(turning::TurningTurtles)),
    rule_file!(welter, sliding::Welter),
];

/// The numbers as tuples of `width`.
fn tuples(numbers: &[u64], width: usize) -> Vec<Term> {
    numbers.chunks(width).map(|tuple| Term::Tuple(Term::integers(tuple).into())).collect()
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
