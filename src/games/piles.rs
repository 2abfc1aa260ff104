//! Two piles, and one counter from either or both: a king that walks to the corner.

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Required;
use super::{Call, Entry, Signature};
use crate::base::{Engine, Game, Nimber, Options, Play, Result, Walk};
use crate::engines::label::{ClosedForm, Formula};
use crate::position::{Position, Ruleset, Term};
use crate::rules::ShippedFile;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "piles", state: &[Required("a"), Required("b")], rules: &[] },
    summary: "take one from either pile, or one from each",
    example: "piles(7, 6)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "piles",
    "from grundy import game

@game
def piles(a, b):
    assert a >= 0 and b >= 0
    for i, j in ((1, 0), (0, 1), (1, 1)):
        if i <= a and j <= b:
            yield piles(a - i, b - j)
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    Ok(Term::Position(Position::of(Piles, [call.count("a", 0)?, call.count("b", 0)?])))
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Piles;

/// Names a move that takes from one of two heaps, or equally from both.
pub(super) fn label_taking(from: [u64; 2], to: [u64; 2], heap: &str) -> String {
    match [from[0] - to[0], from[1] - to[1]] {
        [taken, 0] => format!("take {taken} from the first {heap}"),
        [0, taken] => format!("take {taken} from the second {heap}"),
        [taken, _] => format!("take {taken} from each {heap}"),
    }
}

impl Game for Piles {
    type State = [u64; 2];

    fn options(&self, &[a, b]: &[u64; 2], options: &mut impl Options<[u64; 2]>) -> Walk {
        let mut steps = [[1, 0], [0, 1], [1, 1]].into_iter().filter(|&[i, j]| i <= a && j <= b);
        steps.try_for_each(|[i, j]| options.one([a - i, b - j]))
    }

    fn write(&self, [a, b]: &[u64; 2], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "piles({a}, {b})")
    }

    fn label(&self, &from: &[u64; 2], to: &[[u64; 2]]) -> Option<String> {
        Some(label_taking(from, to[0], "pile"))
    }
}

impl ClosedForm for Piles {
    /// By induction on the smaller pile. The conventions differ only once a pile is empty.
    fn value(&self, &[a, b]: &[u64; 2], play: Play) -> Nimber {
        let parity = Nimber((a ^ b) & 1);
        match a.min(b) {
            0 => parity + play.end_value(),
            smaller => parity + Nimber(2 * (smaller & 1)),
        }
    }
}

impl Ruleset for Piles {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<[u64; 2]>> {
        Box::new(Formula { game: self, play })
    }
}
