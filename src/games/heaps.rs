//! Games on one heap: subtraction games, take-and-break codes and Grundy's game.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::call::Parameter::{self, NumberSet, Required};
use super::{Call, Entry, Signature};
use crate::base::{Error, Game, Options, Result, Walk};
use crate::engines::heap::{Code, HeapRules};
use crate::position::{Heap, Heaps, Listed, MisereClass, Position, Quoted, Ruleset, Term};
use crate::rules::ShippedFile;

const fn signature(name: &'static str, rules: &'static [Parameter]) -> Signature {
    Signature { name, state: &[Required("n")], rules }
}

pub(super) const SUBTRACTION: Entry = Entry {
    signature: signature("subtraction", &[NumberSet("moves")]),
    summary: "take a number that is in `moves` from a heap",
    example: "subtraction(20, moves={1, 3, 4})",
    build: |call| heap(call, "subtraction", subtraction(call)?, None),
};

pub(super) const ALL_BUT: Entry = Entry {
    signature: signature("all_but", &[NumberSet("moves")]),
    summary: "take any positive number that is not in `moves` from a heap",
    example: "all_but(20, moves={2, 3, 7})",
    build: |call| heap(call, "all_but", HeapRules::AllBut(moves(call)?), None),
};

pub(super) static SUBTRACTION_RULES: ShippedFile = ShippedFile::new(
    "subtraction",
    "from grundy import game

@game
def subtraction(n, *, moves):
    assert n >= 0 and min(moves) >= 1
    for taken in moves:
        if taken <= n:
            yield subtraction(n - taken, moves=moves)
",
    None,
);

pub(super) static ALL_BUT_RULES: ShippedFile = ShippedFile::new(
    "all_but",
    "from grundy import game

@game
def all_but(n, *, moves):
    assert n >= 0 and min(moves) >= 1
    for left in range(n):
        if n - left not in moves:
            yield all_but(left, moves=moves)
",
    None,
);

pub(super) const OCTAL: Entry = Entry {
    signature: signature("octal", &[Required("code")]),
    summary: "take from a heap and split the rest, by an octal or hexadecimal code",
    example: "octal(9, code='0.3F')",
    build: |call| match call.term("code") {
        Term::Str(text) => {
            heap(call, "octal", HeapRules::Code(Arc::new(text.parse()?)), Some(text.clone()))
        }
        other => Err(call.wrong("code", "a code in quotes, such as '0.77',", other)),
    },
};

/// The family that a bare code such as `0.77` is short for. Any other text stays as it is.
pub(crate) fn expand_code(family: &str) -> Cow<'_, str> {
    let code = family.trim();
    let is_code =
        code.split_once('.').is_some_and(|(before, _)| {
            matches!(before, "C" | "c") || before.bytes().all(|letter| letter.is_ascii_digit())
        }) && code.chars().all(|letter| letter.is_alphanumeric() || ".[]".contains(letter));
    if is_code { format!("octal(n, code='{code}')").into() } else { family.into() }
}

macro_rules! named_code {
    ($name:literal, $code:literal, $summary:literal) => {
        Entry {
            signature: signature($name, &[]),
            summary: concat!($summary, " (", $code, ")"),
            example: concat!($name, "(11)"),
            build: |call| {
                static CODE: LazyLock<Arc<Code>> =
                    LazyLock::new(|| Arc::new($code.parse().expect("the code is valid")));
                heap(call, $name, HeapRules::Code(CODE.clone()), None)
            },
        }
    };
}

pub(super) const KAYLES: Entry =
    named_code!("kayles", "0.77", "knock one pin or two neighbouring pins out of a row");
pub(super) const DAWSONS_KAYLES: Entry =
    named_code!("dawsons_kayles", "0.07", "knock two neighbouring pins out of a row");
pub(super) const DAWSONS_CHESS: Entry =
    named_code!("dawsons_chess", "0.137", "knock a pin and its neighbours out of a row");
pub(super) const OFFICERS: Entry =
    named_code!("officers", "0.6", "take one from a heap, and leave the rest as one heap or two");

pub(super) const GRUNDYS_GAME: Entry = Entry {
    signature: signature("grundys_game", &[]),
    summary: "split a heap into two unequal ones",
    example: "grundys_game(8)",
    build: |call| heap(call, "grundys_game", HeapRules::UnequalSplit, None),
};

fn subtraction(call: &Call<'_>) -> Result<HeapRules> {
    match call.interval("moves", 1)? {
        Some(moves) => Ok(HeapRules::interval(*moves.start(), *moves.end())),
        None => moves(call).map(HeapRules::subtraction),
    }
}

fn moves(call: &Call<'_>) -> Result<Arc<[u64]>> {
    let mut moves = match call.interval("moves", 1)? {
        Some(moves) => {
            call.budget.claim::<[u64; 2]>(
                usize::try_from(moves.end() - moves.start()).unwrap_or(usize::MAX),
            )?;
            moves.collect()
        }
        None => call.counts("moves", 1)?,
    };
    if moves.is_empty() {
        return Err(Error::input("`moves` is empty").help("write a set such as `moves={1, 3, 4}`"));
    }
    moves.sort_unstable();
    moves.dedup();
    Ok(moves.into())
}

fn heap(
    call: &Call<'_>,
    name: &'static str,
    rules: HeapRules,
    code: Option<Arc<str>>,
) -> Result<Term> {
    Ok(Term::Position(Position::of(HeapGame { name, rules, code }, call.count("n", 0)?)))
}

/// The rules of a heap game, under the name by which it was called. A state is the size of a heap.
#[derive(PartialEq, Eq, Hash)]
struct HeapGame {
    name: &'static str,
    rules: HeapRules,
    /// The code as it was written, if the name does not imply it.
    code: Option<Arc<str>>,
}

impl Game for HeapGame {
    type State = u64;

    fn options(&self, &heap: &u64, options: &mut impl Options<u64>) -> Walk {
        self.rules.options(heap, |pieces| options.sum(pieces))
    }

    fn write(&self, heap: &u64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({heap}", self.name)?;
        if let HeapRules::Subtraction(moves) | HeapRules::AllBut(moves) = &self.rules {
            write!(f, ", moves={{{}}}", Listed(moves))?;
        }
        if let HeapRules::Interval(moves) = &self.rules {
            write!(f, ", moves=range({}, {})", moves.least, moves.most + 1)?;
        }
        self.code.iter().try_for_each(|code| write!(f, ", code={}", Quoted(code)))?;
        f.write_str(")")
    }

    fn label(&self, from: &u64, to: &[u64]) -> Option<String> {
        let taken = from.checked_sub(to.iter().sum())?;
        Some(match to {
            [] | [_] => format!("take {taken}"),
            [most @ .., last] if taken == 0 => format!("split into {} and {last}", Listed(most)),
            [most @ .., last] => {
                format!("take {taken} and split the rest into {} and {last}", Listed(most))
            }
        })
    }
}

impl Ruleset for HeapGame {
    fn misere_class(&self) -> MisereClass {
        match self.rules {
            // By Ferguson's pairing, a heap of value 0 that has a move has one to the value 1. That
            // is all that the mex rule needs to hold in misère sums.
            HeapRules::Subtraction(_) | HeapRules::Interval(_) => MisereClass::NimHeap,
            _ if self.rules.most_heaps() > 1 => MisereClass::Splitting,
            _ => MisereClass::Unknown,
        }
    }

    fn nim_heaps(&self, &size: &u64) -> Option<Heaps> {
        self.rules.nim_heap(size).map(|heap| Heaps::from_slice(&[heap]))
    }

    fn heap(&self, &size: &u64) -> Option<Heap<'_>> {
        Some(Heap { rules: &self.rules, size })
    }

    fn heap_state(size: u64) -> Option<u64> {
        Some(size)
    }
}
