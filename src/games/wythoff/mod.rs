//! Wythoff's game: a queen that walks to the corner.

mod engine;

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Required;
use super::piles::label_taking;
use super::{Call, Entry, Signature};
use crate::base::{Engine, Game, Options, Play, Result, Walk};
use crate::position::{MisereClass, Position, Ruleset, Term};
use crate::rules::ShippedFile;
use engine::WythoffTable;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "wythoff", state: &[Required("a"), Required("b")], rules: &[] },
    summary: "take any number from one heap, or the same number from both",
    example: "wythoff(7, 9)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "wythoff",
    "from grundy import game

@game
def wythoff(a, b):
    assert a >= 0 and b >= 0
    for left in range(a):
        yield wythoff(left, b)
    for left in range(b):
        yield wythoff(a, left)
    for taken in range(1, min(a, b) + 1):
        yield wythoff(a - taken, b - taken)
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    Ok(Term::Position(Position::of(Wythoff, [call.count("a", 0)?, call.count("b", 0)?])))
}

#[derive(PartialEq, Eq, Hash)]
struct Wythoff;

impl Game for Wythoff {
    type State = [u64; 2];

    fn options(&self, &[a, b]: &[u64; 2], options: &mut impl Options<[u64; 2]>) -> Walk {
        (1..=a).try_for_each(|taken| options.one([a - taken, b]))?;
        (1..=b).try_for_each(|taken| options.one([a, b - taken]))?;
        (1..=a.min(b)).try_for_each(|taken| options.one([a - taken, b - taken]))
    }

    fn write(&self, [a, b]: &[u64; 2], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wythoff({a}, {b})")
    }

    fn label(&self, &from: &[u64; 2], to: &[[u64; 2]]) -> Option<String> {
        Some(label_taking(from, to[0], "heap"))
    }
}

impl Ruleset for Wythoff {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<[u64; 2]>> {
        Box::new(WythoffTable::new(play))
    }

    /// The two conventions differ at six small positions only, where they swap 0 and 1.
    fn misere_class(&self) -> MisereClass {
        MisereClass::Tame
    }
}
