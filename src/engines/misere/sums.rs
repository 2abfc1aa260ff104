//! Exact search of misère sums, multiplied out.

use std::hash::Hash;
use std::mem::take;

use crate::base::memo::Numbering;
use crate::base::{Budget, Game, Play, Result};
use crate::engines::label::{MemoSearch, MoveTable, Multiset, SizeLimit, StateGraph, SumGame};

/// Solves sums of parts of one game as wholes. Sums that differ only in order share their work.
pub(crate) struct SumSearch<S> {
    parts: Numbering<S>,
    pub engine: MemoSearch<SumGame>,
}

impl<S> Default for SumSearch<S> {
    fn default() -> Self {
        let game = SumGame { moves: MoveTable::default(), drops_finished: true };
        Self { parts: Numbering::default(), engine: MemoSearch::new(game, Play::Misere) }
    }
}

impl<S: Clone + Eq + Hash> SumSearch<S> {
    /// The state of the engine that stands for the sum of `parts`.
    pub fn state<G: Game<State = S>>(
        &mut self,
        game: &G,
        parts: &[S],
        budget: &Budget,
    ) -> Result<Multiset> {
        // The fields are taken out while the state graph grows, so that an error leaves them empty.
        let Self { parts: numbering, mut engine } = take(self);
        let mut state_graph = StateGraph { numbering, moves: take(&mut engine.game_mut().moves) };
        let numbers =
            parts.iter().map(|part| state_graph.extend(game, part, SizeLimit::FULL, budget));
        let numbers: Vec<_> = numbers.collect::<Result<_>>()?;
        engine.game_mut().moves = state_graph.moves;
        let state = engine.game_mut().sum(numbers);
        *self = Self { parts: state_graph.numbering, engine };
        Ok(state)
    }
}
