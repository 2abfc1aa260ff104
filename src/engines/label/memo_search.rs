//! The engine for a game of which only the moves are known: memoised search.

use super::cycles::CyclicLabels;
use super::depth_first::DepthFirst;
use super::labels::{Labels, MAX_LABEL};
use crate::base::engine::{ProgressRank, VisitRanked};
use crate::base::{
    Budget, Engine, Error, Game, Memo, Nimber, Play, Result, Value, Visit, Walk, game,
};

/// Labels whatever can be reached from the states that it is asked about.
///
/// It stores no moves until it meets a cycle, and then hands what is unlabelled to [`CyclicLabels`].
pub(crate) struct MemoSearch<G: Game, S = (), L = Memo<<G as Game>::State, u32>> {
    game: G,
    play: Play,
    shortcut: S,
    /// The values of the states from which play always ends.
    ending: L,
    cycles: CyclicLabels<G::State>,
    /// In misère play: some move has left several parts, whose values do not add up.
    met_split: bool,
}

/// Knows some values without the search.
pub(crate) trait Shortcut<State>: Send {
    /// The value of `state`, only if play from it always ends and, in misère play, never splits.
    fn value(&mut self, state: &State, budget: &Budget) -> Result<Option<Nimber>>;

    /// What the depth-first search asks in place of `value`, since it can be restarted.
    fn lookup(&mut self, state: &State, budget: &Budget) -> Result<Lookup> {
        Ok(self.value(state, budget)?.map_or(Lookup::Miss, Lookup::Hit))
    }
}

/// What a [`Shortcut`] tells the depth-first search about a state.
pub(crate) enum Lookup {
    Hit(Nimber),
    Miss,
    /// The shortcut can now solve states that are still open, so the search should begin again.
    #[cfg_attr(not(feature = "jit"), expect(dead_code))]
    Restart,
}

impl<State> Shortcut<State> for () {
    #[inline]
    fn value(&mut self, _: &State, _: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }
}

/// Why the depth-first search gave up.
#[derive(Clone, Copy)]
pub(super) enum Interruption {
    Cycle,
    MisereSplit,
    Restart,
}

impl<G: Game> MemoSearch<G> {
    pub fn new(game: G, play: Play) -> Self {
        Self::with_shortcut(game, play, ())
    }
}

impl<G: Game, S: Shortcut<G::State>> MemoSearch<G, S> {
    pub fn with_shortcut(game: G, play: Play, shortcut: S) -> Self {
        Self::with_labels(game, play, shortcut, Memo::default())
    }
}

impl<G: Game, S: Shortcut<G::State>, L: Labels<G>> MemoSearch<G, S, L> {
    pub fn with_labels(game: G, play: Play, shortcut: S, ending: L) -> Self {
        Self { game, play, shortcut, ending, cycles: CyclicLabels::default(), met_split: false }
    }

    pub fn shortcut(&self) -> &S {
        &self.shortcut
    }

    pub fn has_searched(&self) -> bool {
        self.ending.len() + self.cycles.len() > 0
    }

    /// The game may gain states, but those that it has must keep their options.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    /// What a move from a labelled state does to end the game.
    pub fn rank(&self, from: &G::State, to: &[G::State]) -> ProgressRank {
        self.cycles.rank(from, to)
    }

    fn known(&self, state: &G::State) -> Option<Value> {
        match self.ending.get(state) {
            Some(value) => Some(u64::from(value).into()),
            None => self.cycles.value(state).cloned(),
        }
    }

    /// The value of `state`, or `None` if a split in misère play is in the way.
    fn label(&mut self, state: &G::State, budget: &Budget) -> Result<Option<Value>> {
        if let Some(value) = self.known(state) {
            return Ok(Some(value));
        }
        let Self { game, play, shortcut, ending, cycles, .. } = self;
        let interruption = loop {
            match shortcut.lookup(state, budget)? {
                Lookup::Hit(value) => return Ok(Some(value.into())),
                Lookup::Restart => continue,
                Lookup::Miss => {}
            }
            match DepthFirst::new(game, *play, ending, cycles, shortcut, budget).label(state)? {
                Some(Interruption::Restart) => {}
                Some(Interruption::Cycle) => {
                    break cycles.label(game, state, *play, ending, shortcut, budget)?;
                }
                other => break other,
            }
        };
        self.met_split |= interruption.is_some();
        Ok(self.known(state))
    }
}

/// A value as the memo holds it.
pub(super) fn stored(value: Nimber) -> Result<u32> {
    let small = u32::try_from(value.0).ok().filter(|&value| value <= MAX_LABEL);
    small.ok_or_else(|| Error::too_large("a position has 2^32 options of different values"))
}

impl<G: Game, S: Shortcut<G::State>, L: Labels<G>> Engine<G::State> for MemoSearch<G, S, L> {
    fn method(&self) -> String {
        let searched = format!("memoised search of {} positions", self.ending.len());
        match self.cycles.len() {
            0 => searched,
            endless => {
                format!("{searched}, and retrograde analysis of {endless} that reach a cycle")
            }
        }
    }

    fn value(&mut self, state: &G::State, budget: &Budget) -> Result<Value> {
        Ok(self.label(state, budget)?.expect("misère sums are multiplied out before they get here"))
    }

    fn options_worth(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::State>,
    ) -> Walk {
        self.ranked_options(state, target, budget, &mut |parts, _| visit(parts))
    }

    fn ranked_options(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, G::State>,
    ) -> Walk {
        self.value(state, budget)?;
        game::walk(&self.game, state, budget, |parts| {
            let values = parts.iter().map(|part| self.known(part));
            let value = values.collect::<Option<Vec<_>>>().map(|values| self.play.add(values));
            if value == Some(target.into()) {
                visit(parts, self.rank(state, parts))
            } else {
                Ok(())
            }
        })
    }

    fn is_endless(&self, state: &G::State) -> bool {
        self.cycles.value(state).is_some()
    }

    fn level(&mut self, state: &G::State, _: &Budget) -> Result<u32> {
        Ok(self.cycles.level(state))
    }

    fn splits(&mut self, state: &G::State, budget: &Budget) -> Result<bool> {
        Ok(self.met_split || self.label(state, budget)?.is_none())
    }
}
