//! The options that a lowered program gives, against those of the interpreter.

use std::collections::HashSet;

use super::{Start, load};
use crate::base::{Budget, game};
use crate::rules::game::State;

/// The options of `state`, and whether a program gave them all.
fn options(start: &Start, state: &State, threshold: u64) -> (Vec<Vec<State>>, bool) {
    let (mut all, key) = (Vec::new(), state.key().unwrap());
    let walked = start.module.walk_compiling_after(threshold, key, &Budget::new(), &mut |parts| {
        all.push(parts.states().collect());
        Ok(())
    });
    (all, walked.unwrap_or_else(|halt| panic!("{halt:?}")))
}

/// What a program has done with the first positions that play reaches.
struct Compared {
    walked: usize,
    compiled: usize,
    notes: String,
}

/// The file is loaded twice, since it keeps its programs.
fn compare(source: &str, start: &str) -> Compared {
    const POSITIONS: usize = 60;
    let [plain, lowered] = [(); 2].map(|()| Start::new(&load(source), start));
    let (mut open, mut seen) = (vec![plain.state.clone()], HashSet::new());
    let (mut compiled, mut walked) = (0, 0);
    while let Some(state) = open.pop().filter(|_| walked < POSITIONS) {
        let (expected, _) = options(&plain, &state, u64::MAX);
        let (found, is_compiled) = options(&lowered, &state, 0);
        let written = |all: &[Vec<State>]| {
            Vec::from_iter(all.iter().flatten().map(|it| game::brief(&plain.module, it)))
        };
        assert!(
            found == expected,
            "from {}: {:?}, not {:?}",
            game::brief(&plain.module, &state),
            written(&found),
            written(&expected)
        );
        (compiled, walked) = (compiled + usize::from(is_compiled), walked + 1);
        open.extend(expected.into_iter().flatten().filter(|part| seen.insert(part.clone())));
    }
    Compared { walked, compiled, notes: lowered.module.compilation_notes().join("; ") }
}

#[test]
fn each_kind_of_rule_is_compiled_and_moves_as_when_interpreted() {
    let source = include_str!("../../../tests/rules/lowered.py");
    let mut wrong = Vec::new();
    for game in load(source).loaded_games() {
        let Compared { walked, compiled, notes } = compare(source, &game.example.unwrap());
        let is_mixed = game.name == "interpreted_helpers";
        if walked <= 3 || compiled < walked || notes.contains("is interpreted") != is_mixed {
            wrong.push(format!("{}: {compiled} of {walked}; {notes}", game.name));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const GUARDED: &str = "
from grundy import game

SEEN = [1]

def grow(n):
    while len(SEEN) < n:
        SEEN.append(len(SEEN) + 1)

@game
def grows(row):
    grow(12 - len(row))
    for k in SEEN[: 12 - len(row)][-1:]:
        if row:
            yield grows(row[1:-1] + (k,) * (len(row) > 1))

@game
def wide(row):
    for k in row:
        yield wide(row[1:] + ((k << 62) % 7,) * (k > 7))

@game
def twice(row):
    later = (x for x in row[1:])
    for _ in row:
        yield twice(tuple(later))

@game
def huge(row):
    if row:
        yield huge(row[1:] if row[0] != 3 else (2**70,) + row[1:])
";

#[test]
fn what_a_program_cannot_do_is_left_to_the_interpreter() {
    for (start, note) in [
        ("grows((0,) * 9)", "`grow` is interpreted: test.py:8 uses a change to a list"),
        ("wide((1, 9, 1, 8, 1, 1))", "the moves of `wide` are compiled"),
        ("huge((1, 2, 3, 4, 5, 6))", "the moves of `huge` are"),
        ("twice((1, 2, 3, 4, 5))", "test.py:26 uses an iterator that is read more than once"),
    ] {
        let Compared { walked, compiled, notes } = compare(GUARDED, start);
        assert!(
            compiled < walked && notes.contains(note),
            "{start}: {compiled} of {walked}; {notes}"
        );
    }
}
