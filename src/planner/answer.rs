//! What is known of a position: so far, and in the end.

use std::sync::Arc;

use super::GenusAndForm;
use super::moves::{Move, MoveList};
use crate::base::{Length, Nimber, Outcome, Play, Value};
use crate::position::Position;

/// How much of an answer is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Outcome,
    Value,
    /// The outcome and the best move.
    Move,
    All,
}

/// What is known of the value of a position.
#[derive(Clone, Debug)]
pub(crate) enum Valuation {
    /// It was not asked for, not reached, or left out as too costly.
    Skipped,
    /// Misère play that can go on for ever has no value.
    Endless,
    Known(Value),
}

impl Valuation {
    pub fn or_skipped(value: Option<impl Into<Value>>) -> Self {
        value.map_or(Self::Skipped, |value| Self::Known(value.into()))
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self, Self::Skipped)
    }

    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn into_known(self) -> Option<Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn finite(&self) -> Option<Nimber> {
        self.known()?.finite()
    }

    /// What `show` makes of the value, or of its absence in endless play, unless it was skipped.
    pub fn shown<'a, T>(&'a self, show: impl FnOnce(Option<&'a Value>) -> T) -> Option<T> {
        (!self.is_skipped()).then(|| show(self.known()))
    }
}

/// From the value in a [`Verdict`](super::Verdict).
impl From<Option<Value>> for Valuation {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Endless, Self::Known)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum BestMove {
    /// It was not asked for, or not reached.
    Skipped,
    GameOver,
    Known(Move),
}

impl BestMove {
    pub fn as_ref(&self) -> Option<&Move> {
        if let Self::Known(best) = self { Some(best) } else { None }
    }

    pub fn as_mut(&mut self) -> Option<&mut Move> {
        if let Self::Known(best) = self { Some(best) } else { None }
    }

    pub fn into_move(self) -> Option<Move> {
        if let Self::Known(best) = self { Some(best) } else { None }
    }
}

/// From a search that has finished.
impl From<Option<Move>> for BestMove {
    fn from(best: Option<Move>) -> Self {
        best.map_or(Self::GameOver, Self::Known)
    }
}

/// A partial answer. A field is `None` or skipped until it has been computed.
#[derive(Clone, Debug)]
pub(crate) struct Findings {
    pub position: Arc<Position>,
    pub play: Play,
    pub outcome: Option<Outcome>,
    pub value: Valuation,
    pub genus_and_form: GenusAndForm,
    pub remoteness: Option<Length>,
    pub winning_moves: Option<MoveList>,
    pub best_move: BestMove,
    /// `None` unless the solver may extrapolate.
    pub relies_on_pattern: Option<bool>,
}

impl Findings {
    pub fn new(position: Position, play: Play) -> Self {
        let position = Arc::new(position);
        Self {
            position,
            play,
            outcome: None,
            value: Valuation::Skipped,
            genus_and_form: GenusAndForm::default(),
            remoteness: None,
            winning_moves: None,
            best_move: BestMove::Skipped,
            relies_on_pattern: None,
        }
    }

    pub fn is_observed(&self) -> bool {
        self.relies_on_pattern == Some(true)
    }
}

/// Who wins a position, and how.
#[derive(Clone, Debug)]
pub struct Answer {
    outcome: Outcome,
    value: Option<Value>,
    remoteness: Option<u32>,
    winning_moves: Vec<Move>,
    lists_every_winning_move: bool,
    best_move: Option<Move>,
}

impl Answer {
    /// The answer, if `findings` got to the end.
    pub(super) fn from_findings(findings: Findings) -> Option<Self> {
        let list = findings.winning_moves?;
        Some(Self {
            outcome: findings.outcome?,
            value: findings.value.into_known(),
            remoteness: findings.remoteness.and_then(Length::moves),
            winning_moves: list.moves,
            lists_every_winning_move: list.is_complete,
            best_move: findings.best_move.into_move(),
        })
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The Grundy value, or in misère play the misère Grundy value.
    ///
    /// It is `None` for misère play that can go on for ever, and where the value is out of reach
    /// although the outcome is not.
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// The number of moves left when the winner hurries and the loser stalls.
    ///
    /// It is `None` for a draw, and may be for any position but a small game or a token on a graph
    /// that stands alone. [`Solver::label`](crate::Solver::label) finds it for larger ones.
    pub fn remoteness(&self) -> Option<u32> {
        self.remoteness
    }

    /// The moves to a position that the opponent loses, up to the solver's
    /// [limit](crate::Solver::with_move_limit).
    pub fn winning_moves(&self) -> &[Move] {
        &self.winning_moves
    }

    /// Whether [`Answer::winning_moves`] is the whole list.
    pub fn lists_every_winning_move(&self) -> bool {
        self.lists_every_winning_move
    }

    /// The move to play, or `None` if there is no move.
    ///
    /// Always following it ends a won game, even one with cycles, and holds a draw. Where the
    /// remoteness is known it is the fastest win or the longest defence.
    pub fn best_move(&self) -> Option<&Move> {
        self.best_move.as_ref()
    }
}
