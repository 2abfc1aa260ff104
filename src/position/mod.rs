//! A position: a sum of parts of any games.
//!
//! A [`Ruleset`] is a game with its rules fixed, and a [`Part`] is one of its states with the types
//! erased. The parts that a move leaves of one part are its *pieces*.

mod by_ruleset;
mod engine;
mod foreign;
mod part;
mod reducer;
mod ruleset;
mod term;
mod theorem;

use std::fmt;
use std::hash::Hash;
use std::iter::Sum;
use std::ops::Add;
use std::sync::Arc;

use crate::base::Game;
pub(crate) use by_ruleset::ByRuleset;
pub(crate) use engine::PartEngine;
pub(crate) use foreign::ForeignEngines;
pub(crate) use part::{AnyGame, Part, PartGraph, PartRemoteness, Pieces};
use ruleset::Custom;
pub(crate) use ruleset::{Heap, Heaps, MisereClass, Ruleset};
pub(crate) use term::{Listed, Quoted, Term};
pub(crate) use theorem::{Numbers, Proves, Theorem};

/// A sum of positions of any games. A move is made in exactly one of them.
///
/// Parse one from the notation of the command line, or make one from a [`Game`] of your own, and
/// add them with `+`. The default is the empty sum, which has no move and prints as `0`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Position {
    parts: Pieces,
}

impl Position {
    /// A position of your own game. Positions of equal games share what the solver has learnt.
    pub fn new<G: Game + Eq + Hash>(game: G, state: G::State) -> Self {
        Self::of(Custom(game), state)
    }

    pub(crate) fn of<R: Ruleset>(rules: R, state: R::State) -> Self {
        Part::new(&Arc::new(rules), state).into()
    }

    pub(crate) fn from_parts(parts: &[Part]) -> Self {
        Self { parts: parts.into() }
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The number of parts, with each heap of a Nim position counted as one.
    pub(crate) fn size(&self) -> usize {
        self.parts.iter().map(|part| part.nim_heaps().map_or(1, |heaps| heaps.len())).sum()
    }

    /// The position after part number `index` has moved to `pieces`.
    pub(crate) fn after(&self, index: usize, pieces: &[Part]) -> Self {
        let (before, after) = (&self.parts[..index], &self.parts[index + 1..]);
        Self { parts: before.iter().chain(pieces).chain(after).cloned().collect() }
    }
}

impl From<Part> for Position {
    fn from(part: Part) -> Self {
        let mut parts = Pieces::new();
        parts.push(part);
        Self { parts }
    }
}

impl Add for Position {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }
}

impl Sum for Position {
    fn sum<I: Iterator<Item = Self>>(positions: I) -> Self {
        positions.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.parts.split_first() else { return f.write_str("0") };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|part| write!(f, " + {part}"))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
