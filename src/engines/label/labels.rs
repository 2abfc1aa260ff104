//! Where the depth-first search keeps the values of the states from which play always ends.

use super::depth_first::{DepthFirst, ON_STACK};
use super::memo_search::Shortcut;
use crate::base::keys::{Batch, BatchPart, KeyTable, KeyedGame, OptionSink};
use crate::base::{Budget, Game, Halt, Memo, Mex, Nimber, Result, Walk};

/// The largest value that a label can be.
pub(super) const MAX_LABEL: u32 = KeyTable::MAX_HEAD - FIRST_VALUE;

/// A table from states to their values, or to [`ON_STACK`].
pub(crate) trait Labels<G: Game>: Send + Sized {
    fn len(&self) -> usize;

    fn get(&self, state: &G::State) -> Option<u32>;

    /// Adds a state that is not in the table.
    fn insert(&mut self, state: &G::State, label: u32, budget: &Budget) -> Result<()>;

    /// Changes the label of a state that is in the table.
    fn replace(&mut self, state: &G::State, label: u32);

    fn remove(&mut self, state: &G::State);

    /// Adds the value of each option of `state` to `mex`, and tells whether there is one.
    #[inline]
    fn add_options<S: Shortcut<G::State>>(
        search: &mut DepthFirst<'_, G, S, Self>,
        state: &G::State,
        mex: &mut Mex,
    ) -> Result<bool, Halt> {
        search.add_options(state, mex)
    }
}

impl<G: Game> Labels<G> for Memo<G::State, u32> {
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn get(&self, state: &G::State) -> Option<u32> {
        self.get(state).copied()
    }

    #[inline]
    fn insert(&mut self, state: &G::State, label: u32, budget: &Budget) -> Result<()> {
        self.insert(state.clone(), label, budget)
    }

    #[inline]
    fn replace(&mut self, state: &G::State, label: u32) {
        self.replace(state, label);
    }

    fn remove(&mut self, state: &G::State) {
        self.remove(state);
    }
}

/// The head of a key is its label plus this, which wraps [`ON_STACK`] round to the head below.
const FIRST_VALUE: u32 = 3;
/// The head of a key that was removed.
const REMOVED: u32 = 1;
const _: () = assert!(ON_STACK.wrapping_add(FIRST_VALUE) > REMOVED);

/// The labels of a [`KeyedGame`], whose options are looked up in batches.
pub(crate) struct KeyLabels<G: Game> {
    keys: KeyTable,
    key_count: usize,
    others: Memo<G::State, u32>,
    /// Spare buffers. They are boxed, since one is taken and put back for each position.
    #[expect(clippy::vec_box)]
    batches: Vec<Box<Batch<G::State>>>,
}

impl<G: Game> Default for KeyLabels<G> {
    fn default() -> Self {
        let (keys, others, batches) = Default::default();
        Self { keys, key_count: 0, others, batches }
    }
}

impl<G: KeyedGame> Labels<G> for KeyLabels<G> {
    fn len(&self) -> usize {
        self.key_count + self.others.len()
    }

    #[inline]
    fn get(&self, state: &G::State) -> Option<u32> {
        let Some(key) = G::key(state) else { return self.others.get(state).copied() };
        let head = self.keys.get(key);
        (head > REMOVED).then(|| head.wrapping_sub(FIRST_VALUE))
    }

    #[inline]
    fn insert(&mut self, state: &G::State, label: u32, budget: &Budget) -> Result<()> {
        let Some(key) = G::key(state) else {
            return self.others.insert(state.clone(), label, budget);
        };
        if self.keys.is_crowded() {
            self.keys.make_room(budget)?;
        }
        self.keys.update(key, |_| label.wrapping_add(FIRST_VALUE));
        self.key_count += 1;
        Ok(())
    }

    #[inline]
    fn replace(&mut self, state: &G::State, label: u32) {
        let Some(key) = G::key(state) else { return self.others.replace(state, label) };
        self.keys.update(key, |_| label.wrapping_add(FIRST_VALUE));
    }

    fn remove(&mut self, state: &G::State) {
        let Some(key) = G::key(state) else { return self.others.remove(state) };
        self.keys.update(key, |_| REMOVED);
        self.key_count -= 1;
    }

    fn add_options<S: Shortcut<G::State>>(
        search: &mut DepthFirst<'_, G, S, Self>,
        state: &G::State,
        mex: &mut Mex,
    ) -> Result<bool, Halt> {
        let Some(key) = G::key(state) else { return search.add_options(state, mex) };
        let (game, budget) = (search.game, search.budget);
        let batch = search.ending.batches.pop().unwrap_or_default();
        let mut sink = Sink { search, batch, mex, has_option: false };
        let walk = game.add_options(key, budget, &mut sink).and_then(|()| sink.add_batch());
        let Sink { mut batch, has_option, .. } = sink;
        batch.clear();
        search.ending.batches.push(batch);
        walk.map(|()| has_option)
    }
}

/// Adds the values of one state's options to `mex`.
struct Sink<'a, 'b, G: KeyedGame, S> {
    search: &'a mut DepthFirst<'b, G, S, KeyLabels<G>>,
    batch: Box<Batch<G::State>>,
    mex: &'a mut Mex,
    has_option: bool,
}

impl<G: KeyedGame, S: Shortcut<G::State>> OptionSink<G::State> for Sink<'_, '_, G, S> {
    #[inline(always)]
    fn key(&mut self, key: &[u8]) {
        self.batch.push_key(key, &self.search.ending.keys);
    }

    fn other(&mut self, state: G::State) {
        self.batch.push_other(state);
    }

    #[inline(always)]
    fn end_option(&mut self) -> Walk {
        // The options of most positions fit in one batch, which is labelled once the walk is over.
        const MAX_OPTIONS: usize = 128;
        const MAX_BYTES: usize = 1 << 14;
        self.batch.end_option();
        let is_full = self.batch.len() == MAX_OPTIONS || self.batch.bytes() >= MAX_BYTES;
        if is_full { self.add_batch() } else { Ok(()) }
    }
}

impl<G: KeyedGame, S: Shortcut<G::State>> Sink<'_, '_, G, S> {
    /// Adds the value of each option in the batch, and empties that.
    #[inline(never)]
    fn add_batch(&mut self) -> Walk {
        let Self { search, batch, mex, has_option } = self;
        search.poll_if_due()?;
        *has_option |= batch.len() > 0;
        batch.look_up(&search.ending.keys);
        let mut is_current = true;
        let mut value = |search: &mut DepthFirst<'_, G, S, _>, part: &BatchPart| match part
            .head
            .checked_sub(FIRST_VALUE)
        {
            Some(value) => Ok(Nimber(value.into())),
            None => unlabelled_value(search, batch, part, std::mem::take(&mut is_current)),
        };
        if batch.is_plain() {
            for part in batch.parts() {
                mex.insert(value(search, part)?);
            }
        } else {
            for option in 0..batch.len() {
                let parts = &batch.parts()[batch.option(option)];
                let mut sum = search.start_sum(parts.len())?;
                for part in parts {
                    sum += value(search, part)?;
                }
                mex.insert(sum);
            }
        }
        batch.clear();
        Ok(())
    }
}

/// Unless its head `is_current`, an earlier option may have led to the part since it was looked up.
#[inline(never)]
fn unlabelled_value<G: KeyedGame, S: Shortcut<G::State>>(
    search: &mut DepthFirst<'_, G, S, KeyLabels<G>>,
    batch: &Batch<G::State>,
    part: &BatchPart,
    is_current: bool,
) -> Result<Nimber, Halt> {
    let key = match batch.key(part) {
        Ok(key) => key,
        Err(state) => return search.value(state),
    };
    match if is_current { part.head } else { search.ending.keys.get(key) } {
        ..=REMOVED => search.descend(&G::state(key)),
        head @ FIRST_VALUE.. => Ok(Nimber((head - FIRST_VALUE).into())),
        _ => search.value(&G::state(key)),
    }
}
