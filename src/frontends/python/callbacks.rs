//! Games whose moves are found by Python, all as one [`Game`].

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::base::{Budget, Engine, Game, Nimber, Options, Play, Result, Walk};
use crate::engines::label::{MemoSearch, Shortcut};
use crate::position::{ForeignEngines, Part, Position, Ruleset};

/// Python's side, which gives each of its positions a key.
pub trait Callbacks: Send + Sync + 'static {
    fn options(&self, key: u64, visit: &mut dyn FnMut(&[Piece]) -> Walk) -> Walk;
    fn write(&self, key: u64) -> String;
    fn label(&self, from: u64, to: &[Piece]) -> Option<String>;
    /// The absolute values of the numbers that the rules of this position can read.
    fn constants(&self, key: u64) -> Result<BTreeSet<u64>>;
    /// Runs work that makes no call back, and may be long.
    fn without_gil(&self, work: &mut (dyn FnMut() + Send));
}

/// A part that a move leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Keyed(u64),
    Foreign(Part),
}

impl Piece {
    #[inline]
    pub fn keyed(key: u64) -> Self {
        Self(Kind::Keyed(key))
    }

    /// The parts of a position of built-in or compiled games.
    pub fn all_of(position: &Position) -> impl Iterator<Item = Self> {
        position.parts().iter().cloned().map(Kind::Foreign).map(Self)
    }
}

impl Hash for Piece {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Kind::Keyed(key) => hasher.write_u64(*key),
            Kind::Foreign(part) => part.hash(hasher),
        }
    }
}

#[derive(Clone)]
pub struct CallbackGame(Arc<dyn Callbacks>);

impl CallbackGame {
    pub fn new(callbacks: Arc<dyn Callbacks>) -> Self {
        Self(callbacks)
    }

    pub fn position(&self, key: u64) -> Position {
        Position::of(self.clone(), Piece::keyed(key))
    }

    /// The constants of the rules of `part`, if it is a position of one of Python's games.
    pub(super) fn constants(part: &Part) -> Option<Result<BTreeSet<u64>>> {
        let (game, Piece(Kind::Keyed(key))) = part.downcast::<Self>()? else { return None };
        Some(game.0.constants(*key))
    }

    /// The inverse of [`CallbackGame::position`].
    pub fn key(&self, position: &Position) -> Option<u64> {
        let [part] = position.parts() else { return None };
        match self.adopt(part)?.0 {
            Kind::Keyed(key) => Some(key),
            Kind::Foreign(_) => None,
        }
    }
}

impl PartialEq for CallbackGame {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CallbackGame {}

impl Hash for CallbackGame {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Game for CallbackGame {
    type State = Piece;

    #[inline]
    fn options(&self, piece: &Piece, options: &mut impl Options<Piece>) -> Walk {
        match &piece.0 {
            Kind::Keyed(key) => self.0.options(*key, &mut |pieces| options.sum(pieces)),
            Kind::Foreign(part) => part.options(&options.budget().clone(), &mut |parts| {
                options.sum(&Vec::from_iter(parts.iter().cloned().map(Kind::Foreign).map(Piece)))
            }),
        }
    }

    fn write(&self, piece: &Piece, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &piece.0 {
            Kind::Keyed(key) => f.write_str(&self.0.write(*key)),
            Kind::Foreign(part) => write!(f, "{part}"),
        }
    }

    fn label(&self, from: &Piece, to: &[Piece]) -> Option<String> {
        let Kind::Keyed(key) = from.0 else { return None };
        self.0.label(key, to)
    }
}

impl Ruleset for CallbackGame {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<Piece>> {
        let shortcut = Shortcuts { callbacks: self.0.clone(), foreign: ForeignEngines::new(play) };
        Box::new(MemoSearch::with_shortcut(self, play, shortcut))
    }

    fn foreign(&self, piece: &Piece) -> Option<Part> {
        match &piece.0 {
            Kind::Keyed(_) => None,
            Kind::Foreign(part) => Some(part.clone()),
        }
    }

    fn adopt(&self, part: &Part) -> Option<Piece> {
        Some(match part.downcast::<Self>() {
            Some((game, piece)) if **game == *self => piece.clone(),
            _ => Piece(Kind::Foreign(part.clone())),
        })
    }
}

struct Shortcuts {
    callbacks: Arc<dyn Callbacks>,
    foreign: ForeignEngines,
}

impl Shortcut<Piece> for Shortcuts {
    fn value(&mut self, piece: &Piece, budget: &Budget) -> Result<Option<Nimber>> {
        let mut value = Ok(None);
        if let Kind::Foreign(part) = &piece.0 {
            self.callbacks.without_gil(&mut || value = self.foreign.value(part, budget));
        }
        value
    }
}
