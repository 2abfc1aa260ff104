//! The part of a game that the pruned search has explored, as a game of its own.
//!
//! The search cuts off at whatever its table knows, so it can pass along a cycle without noticing.
//! Its values are right even so, but a move of the right value may then lead round that cycle. All
//! that proves those values lies in the explored part, so labelling that part ranks the moves.

use std::sync::Arc;

use crate::base::{Budget, Engine, Game, Memo, Options, Play, Result, Walk, game};
use crate::engines::label::MemoSearch;

pub(super) struct ExploredGame<G: Game> {
    game: Arc<G>,
    expanded: Arc<Memo<G::State, ()>>,
    unexpanded: Unexpanded,
}

/// What becomes of a state that the search has not expanded.
#[derive(Clone, Copy, PartialEq)]
enum Unexpanded {
    /// It is left out, so that every cycle is one of the real game.
    Dropped,
    /// Its only move is to itself, so that no value depends on it.
    Drawn,
}

impl<G: Game> ExploredGame<G> {
    /// The labelling of the `expanded` states, if a cycle among them can be reached from `start`.
    pub fn label_if_cyclic(
        game: Arc<G>,
        expanded: Memo<G::State, ()>,
        start: &G::State,
        budget: &Budget,
    ) -> Result<Option<MemoSearch<Self>>> {
        let expanded = Arc::new(expanded);
        let label = |unexpanded| {
            let explored = Self { game: game.clone(), expanded: expanded.clone(), unexpanded };
            let mut labelling = MemoSearch::new(explored, Play::Normal);
            labelling.value(start, budget).map(|_| labelling)
        };
        let is_cyclic = label(Unexpanded::Dropped)?.is_endless(start);
        is_cyclic.then(|| label(Unexpanded::Drawn)).transpose()
    }

    fn is_expanded(&self, state: &G::State) -> bool {
        self.expanded.get(state).is_some()
    }
}

impl<G: Game> Game for ExploredGame<G> {
    type State = G::State;

    fn options(&self, state: &G::State, options: &mut impl Options<G::State>) -> Walk {
        if !self.is_expanded(state) {
            return match self.unexpanded {
                Unexpanded::Dropped => Ok(()),
                Unexpanded::Drawn => options.one(state.clone()),
            };
        }
        let budget = options.budget().clone();
        game::walk(&*self.game, state, &budget, |parts| match self.unexpanded {
            Unexpanded::Dropped => {
                let mut kept = parts.iter().filter(|part| self.is_expanded(part));
                kept.try_for_each(|part| options.one(part.clone()))
            }
            Unexpanded::Drawn => options.sum(parts),
        })
    }

    fn write(&self, state: &G::State, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.game.write(state, f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::base::engine::ProgressRank;
    use crate::base::{Error, Halt, Nimber, Outcome, Value, Visit};
    use crate::engines::search::{GenericSearch, Portfolio};

    struct Arcs(Vec<Vec<usize>>);

    impl Game for Arcs {
        type State = usize;

        fn options(&self, &state: &usize, options: &mut impl Options<usize>) -> Walk {
            self.0[state].iter().try_for_each(|&next| options.one(next))
        }
    }

    /// Leaves every question to the search.
    struct TooLarge;

    impl Engine<usize> for TooLarge {
        fn method(&self) -> String {
            String::new()
        }

        fn value(&mut self, _: &usize, _: &Budget) -> Result<Value> {
            Err(Error::too_large("the game cannot be listed"))
        }

        fn options_worth(&mut self, _: &usize, _: Nimber, _: &Budget, _: Visit<'_, usize>) -> Walk {
            Err(Error::too_large("the game cannot be listed").into())
        }
    }

    /// The moves that can be played while the winner keeps to the least rank. It fails if the
    /// search meets a cycle.
    fn played(game: &Arc<Arcs>) -> Result<Vec<Vec<usize>>> {
        let search = GenericSearch::new(game.clone());
        let (mut portfolio, budget) =
            (Portfolio::new(game.clone(), search, |_| Box::new(TooLarge)), Budget::new());
        let outcomes = (0..game.0.len()).map(|state| portfolio.outcome(&state, &budget));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        let mut played = game.0.clone();
        for state in (0..game.0.len()).filter(|&state| outcomes[state] == Outcome::N) {
            let mut ranked = Vec::new();
            game::completed(portfolio.ranked_options(
                &state,
                Nimber::ZERO,
                &budget,
                &mut |to, rank| {
                    ranked.push((rank, to[0]));
                    if rank == ProgressRank::Unranked { Err(Halt::ENOUGH) } else { Ok(()) }
                },
            ))?;
            played[state] = vec![ranked.iter().min_by_key(|(rank, _)| rank).unwrap().1];
        }
        Ok(played)
    }

    fn always_ends(played: &[Vec<usize>]) -> bool {
        let mut ends = vec![false; played.len()];
        for _ in played {
            ends = played.iter().map(|options| options.iter().all(|&next| ends[next])).collect();
        }
        !ends.contains(&false)
    }

    #[test]
    fn a_cycle_that_the_search_passed_along_is_not_played() {
        // 1 is won by the end at 0. Then 2, which can only go back to 1, is lost at a glance.
        let game = Arc::new(Arcs(vec![vec![], vec![2, 0], vec![1]]));
        assert_eq!(played(&game).unwrap()[1], [0]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(80))]

        #[test]
        fn the_least_rank_ends_the_game(arcs in vec(vec(0..7usize, 0..4), 7)) {
            let played = played(&Arc::new(Arcs(arcs)));
            prop_assume!(played.is_ok());
            prop_assert!(always_ends(&played.unwrap()));
        }
    }
}
