//! Depth-first labelling of a game without cycles, which stores no moves.
//!
//! An unlabelled option is labelled at once, from inside the walk that met it, so most states are
//! walked only once. The native stack holds only the last few moves of the line of play: at a fixed
//! depth the walks are abandoned, and each is begun again when the line has shrunk back to it.

use super::memo_search::{Interruption, Lookup, Shortcut, stored};
use crate::base::stack;
use crate::base::{Budget, Error, Game, Halt, Memo, Mex, Nimber, Play, Poller, Result, game};

/// In place of a value: the state is on the line of play being searched.
pub(super) const ON_STACK: u32 = u32::MAX;

const MAX_NESTED_WALKS: usize = 256;

/// One search from one start.
pub(super) struct DepthFirst<'a, G: Game, S> {
    pub game: &'a G,
    pub play: Play,
    pub ending: &'a mut Memo<G::State, u32>,
    /// Whether a state is known to reach a cycle.
    pub is_endless: &'a dyn Fn(&G::State) -> bool,
    pub shortcut: &'a mut S,
    pub budget: &'a Budget,
}

/// The state of a search.
struct SearchStack<'a, State> {
    /// From the start to the state at hand.
    line: Vec<State>,
    mex_pool: Vec<Mex>,
    interruption: Option<Interruption>,
    poller: Poller<'a>,
}

impl<State> SearchStack<'_, State> {
    fn interrupt(&mut self, interruption: Interruption) -> Halt {
        self.interruption = Some(interruption);
        Halt::ENOUGH
    }
}

impl<G: Game, S: Shortcut<G::State>> DepthFirst<'_, G, S> {
    /// Labels `start` and all that it reaches, unless it is interrupted.
    pub fn label(&mut self, start: &G::State) -> Result<Option<Interruption>> {
        let poller = self.budget.counting("positions", None);
        let mut search =
            SearchStack { line: Vec::new(), mex_pool: Vec::new(), interruption: None, poller };
        let mut result = self.open(start, &mut search);
        while let (Ok(()), None, Some(last)) = (&result, search.interruption, search.line.last()) {
            let last = last.clone();
            result = game::completed(self.finish(&last, 0, &mut search).map(drop)).map(drop);
        }
        search.line.iter().for_each(|unfinished| self.ending.remove(unfinished));
        let line = &search.line;
        let show = |at: usize| game::brief(self.game, &line[at]);
        result
            .map(|()| search.interruption)
            .map_err(|error| with_line_of_play(error, line.len(), show))
    }

    fn open(&mut self, state: &G::State, search: &mut SearchStack<G::State>) -> Result<()> {
        search.poller.tick()?;
        self.ending.insert(state.clone(), ON_STACK, self.budget)?;
        search.line.push(state.clone());
        Ok(())
    }

    /// Labels `state`, which ends the line, under `depth` other walks.
    fn finish(
        &mut self,
        state: &G::State,
        depth: usize,
        search: &mut SearchStack<G::State>,
    ) -> Result<Nimber, Halt> {
        let (mut mex, mut has_option) = (search.mex_pool.pop().unwrap_or_default(), false);
        game::walk(self.game, state, self.budget, |parts| {
            has_option = true;
            let mut sum = match parts.len() {
                0 => self.play.end_value(),
                2.. if self.play == Play::Misere => {
                    return Err(search.interrupt(Interruption::MisereSplit));
                }
                _ => Nimber::ZERO,
            };
            for part in parts {
                sum += match self.ending.get(part) {
                    Some(&ON_STACK) => return Err(search.interrupt(Interruption::Cycle)),
                    Some(&value) => Nimber(value.into()),
                    None => self.descend(part, depth + 1, search)?,
                };
            }
            mex.insert(sum);
            Ok(())
        })?;
        let value = if has_option { mex.take() } else { self.play.end_value() };
        search.mex_pool.push(mex);
        self.ending.replace(state, stored(value)?);
        search.line.pop();
        Ok(value)
    }

    #[inline(never)]
    fn descend(
        &mut self,
        state: &G::State,
        depth: usize,
        search: &mut SearchStack<G::State>,
    ) -> Result<Nimber, Halt> {
        if (self.is_endless)(state) {
            return Err(search.interrupt(Interruption::Cycle));
        }
        match self.shortcut.lookup(state, self.budget)? {
            Lookup::Hit(value) => {
                // A value too large for the memo is asked for again.
                if let Ok(small) = stored(value) {
                    self.ending.insert(state.clone(), small, self.budget)?;
                }
                return Ok(value);
            }
            Lookup::Restart => return Err(search.interrupt(Interruption::Restart)),
            Lookup::Miss => {}
        }
        self.open(state, search)?;
        if depth == MAX_NESTED_WALKS {
            return Err(Halt::ENOUGH);
        }
        stack::with_room(|| self.finish(state, depth, search))
    }
}

/// Adds to `error` the line of `length` positions that was being searched, if it may explain it.
pub(crate) fn with_line_of_play(
    error: Error,
    length: usize,
    show: impl Fn(usize) -> String,
) -> Error {
    const FIRST: usize = 3;
    const LAST: usize = 2;
    /// A line this long when a limit is reached suggests a game that never ends.
    const SUSPICIOUS: usize = 1000;
    if length < if error.is_stop() { SUSPICIOUS } else { 2 } {
        return error;
    }
    let mut shown: Vec<_> = (0..length.min(FIRST)).map(&show).collect();
    shown.extend((length > FIRST + LAST).then(|| "...".into()));
    shown.extend((length.saturating_sub(LAST).max(FIRST)..length).map(&show));
    let shown = shown.join(" -> ");
    if error.is_stop() {
        error.note(format!("play had run for {} moves without ending: {shown}", length - 1))
    } else {
        error.note(format!("reached by {shown}"))
    }
}
