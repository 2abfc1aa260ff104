//! Who wins, and by which convention.

use std::fmt;

use super::{Nimber, Value};

/// Who wins a position when both players play perfectly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move (the *next* player) wins.
    N,
    /// The player to move loses: the *previous* player wins.
    P,
    /// Neither can force a win, and play goes on for ever.
    D,
}

impl Outcome {
    pub(crate) fn letter(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::P => "P",
            Self::D => "D",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.letter())
    }
}

/// What happens to a player who cannot move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// Whoever cannot move loses.
    #[default]
    Normal,
    /// Whoever cannot move wins.
    Misere,
}

impl Play {
    /// The value of a position with no move. The two conventions differ in nothing else.
    pub(crate) fn end_value(self) -> Nimber {
        match self {
            Self::Normal => Nimber(0),
            Self::Misere => Nimber(1),
        }
    }

    /// The value of an option, from those of its parts. In misère play there is at most one.
    pub(crate) fn add(self, parts: impl IntoIterator<Item = Value>) -> Value {
        parts.into_iter().reduce(|sum, part| sum + part).unwrap_or_else(|| self.end_value().into())
    }
}

/// The number of moves left when the winner hurries and the loser stalls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Moves(u32),
    Drawn,
}

impl Length {
    pub fn moves(self) -> Option<u32> {
        match self {
            Self::Moves(moves) => Some(moves),
            Self::Drawn => None,
        }
    }
}

impl From<Option<u32>> for Length {
    fn from(moves: Option<u32>) -> Self {
        moves.map_or(Self::Drawn, Self::Moves)
    }
}
