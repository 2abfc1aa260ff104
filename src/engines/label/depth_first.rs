//! Depth-first labelling of a game without cycles, which stores no moves.
//!
//! An unlabelled option is labelled at once, from inside the walk that met it, so most states are
//! walked only once. The native stack holds only the last few moves of the line of play: at a fixed
//! depth the walks are abandoned, and each is begun again when the line has shrunk back to it.

use super::cycles::CyclicLabels;
use super::labels::Labels;
use super::memo_search::{Interruption, Lookup, Shortcut, stored};
use crate::base::stack;
use crate::base::{Budget, Error, Game, Halt, Mex, Nimber, Play, Poller, Result, game};

/// In place of a value: the state is on the line of play being searched.
pub(super) const ON_STACK: u32 = u32::MAX;

const MAX_NESTED_WALKS: usize = if stack::CAN_GROW { 256 } else { 8 };

/// One search from one start.
pub(crate) struct DepthFirst<'a, G: Game, S, L> {
    pub(super) game: &'a G,
    pub(super) ending: &'a mut L,
    pub(super) budget: &'a Budget,
    play: Play,
    cycles: &'a CyclicLabels<G::State>,
    shortcut: &'a mut S,
    /// From the start to the state at hand.
    line: Vec<G::State>,
    /// The length of the line at which the native stack is full.
    max_line: usize,
    mex_pool: Vec<Mex>,
    interruption: Option<Interruption>,
    positions: Poller<'a>,
    batches: Poller<'a>,
}

impl<'a, G: Game, S: Shortcut<G::State>, L: Labels<G>> DepthFirst<'a, G, S, L> {
    pub(super) fn new(
        game: &'a G,
        play: Play,
        ending: &'a mut L,
        cycles: &'a CyclicLabels<G::State>,
        shortcut: &'a mut S,
        budget: &'a Budget,
    ) -> Self {
        Self {
            game,
            ending,
            budget,
            play,
            cycles,
            shortcut,
            line: Vec::new(),
            max_line: 0,
            mex_pool: Vec::new(),
            interruption: None,
            positions: budget.counting("positions", None),
            batches: budget.poller(),
        }
    }

    /// Labels `start` and all that it reaches, unless it is interrupted.
    pub(super) fn label(mut self, start: &G::State) -> Result<Option<Interruption>> {
        let mut result = self.open(start);
        while let (Ok(()), None, Some(last)) = (&result, self.interruption, self.line.last()) {
            let last = last.clone();
            self.max_line = self.line.len() + MAX_NESTED_WALKS;
            result = game::completed(self.finish(&last).map(drop)).map(drop);
        }
        self.line.iter().for_each(|unfinished| self.ending.remove(unfinished));
        let show = |at: usize| game::brief(self.game, &self.line[at]);
        result
            .map(|()| self.interruption)
            .map_err(|error| with_line_of_play(error, self.line.len(), show))
    }

    /// Adds the value of each option of `state` to `mex`, and tells whether there is one.
    #[inline]
    pub(super) fn add_options(&mut self, state: &G::State, mex: &mut Mex) -> Result<bool, Halt> {
        let mut has_option = false;
        game::walk(self.game, state, self.budget, |parts| {
            has_option = true;
            let mut sum = self.start_sum(parts.len())?;
            for part in parts {
                sum += self.value(part)?;
            }
            mex.insert(sum);
            Ok(())
        })?;
        Ok(has_option)
    }

    /// What the values of an option's `parts` are added to.
    #[inline]
    pub(super) fn start_sum(&mut self, parts: usize) -> Result<Nimber, Halt> {
        match parts {
            0 => Ok(self.play.end_value()),
            2.. if self.play == Play::Misere => Err(self.interrupt(Interruption::MisereSplit)),
            _ => Ok(Nimber::ZERO),
        }
    }

    /// The value of a part of an option of the state that ends the line.
    #[inline]
    pub(super) fn value(&mut self, part: &G::State) -> Result<Nimber, Halt> {
        match self.ending.get(part) {
            Some(ON_STACK) => Err(self.interrupt(Interruption::Cycle)),
            Some(value) => Ok(Nimber(value.into())),
            None => self.descend(part),
        }
    }

    /// For a walk that may be long and open no state.
    #[inline]
    pub(super) fn poll_if_due(&mut self) -> Result<()> {
        self.batches.tick()
    }

    fn interrupt(&mut self, interruption: Interruption) -> Halt {
        self.interruption = Some(interruption);
        Halt::ENOUGH
    }

    fn open(&mut self, state: &G::State) -> Result<()> {
        self.positions.tick()?;
        self.ending.insert(state, ON_STACK, self.budget)?;
        self.line.push(state.clone());
        Ok(())
    }

    /// Labels `state`, which ends the line.
    fn finish(&mut self, state: &G::State) -> Result<Nimber, Halt> {
        let mut mex = self.mex_pool.pop().unwrap_or_default();
        let has_option = L::add_options(self, state, &mut mex)?;
        let value = if has_option { mex.take() } else { self.play.end_value() };
        self.mex_pool.push(mex);
        self.ending.replace(state, stored(value)?);
        self.line.pop();
        Ok(value)
    }

    /// The value of a state that has no label.
    #[inline(never)]
    pub(super) fn descend(&mut self, state: &G::State) -> Result<Nimber, Halt> {
        if self.cycles.value(state).is_some() {
            return Err(self.interrupt(Interruption::Cycle));
        }
        match self.shortcut.lookup(state, self.budget)? {
            Lookup::Hit(value) => {
                // A value too large for the memo is asked for again.
                if let Ok(small) = stored(value) {
                    self.ending.insert(state, small, self.budget)?;
                }
                return Ok(value);
            }
            Lookup::Restart => return Err(self.interrupt(Interruption::Restart)),
            Lookup::Miss => {}
        }
        self.open(state)?;
        if self.line.len() == self.max_line {
            return Err(Halt::ENOUGH);
        }
        stack::with_room(|| self.finish(state))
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
