//! Where the depth-first search keeps the values of the states from which play always ends.

use super::depth_first::{DepthFirst, ON_STACK};
use super::memo_search::Shortcut;
use crate::base::keys::{Batch, KeyTable, KeyedGame};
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
        // The options of most positions fit in one batch, which is labelled once the walk is over.
        const MAX_OPTIONS: usize = 128;
        const MAX_BYTES: usize = 1 << 14;
        let Some(key) = G::key(state) else { return search.add_options(state, mex) };
        let (mut batch, mut has_option) = (search.ending.batches.pop().unwrap_or_default(), false);
        let walk = search.game.add_options(key, search.budget, &mut batch, |batch| {
            has_option = true;
            let is_full = batch.len() == MAX_OPTIONS || batch.bytes() >= MAX_BYTES;
            if is_full { add_batch(search, batch, mex) } else { Ok(()) }
        });
        let walk = walk.and_then(|()| add_batch(search, &mut batch, mex));
        batch.clear();
        search.ending.batches.push(batch);
        walk.map(|()| has_option)
    }
}

/// Adds the value of each option in `batch` to `mex`, and empties the batch.
#[inline(never)]
fn add_batch<G: KeyedGame, S: Shortcut<G::State>>(
    search: &mut DepthFirst<'_, G, S, KeyLabels<G>>,
    batch: &mut Batch<G::State>,
    mex: &mut Mex,
) -> Walk {
    search.poll_if_due()?;
    batch.look_up(&search.ending.keys);
    for option in 0..batch.len() {
        let parts = &batch.parts()[batch.option(option)];
        let mut sum = search.start_sum(parts.len())?;
        for part in parts {
            sum += match part.head.checked_sub(FIRST_VALUE) {
                Some(value) => Nimber(value.into()),
                // An earlier option may have led to it since the batch was looked up.
                None => match batch.key(part) {
                    Ok(key) => search.value(&G::state(key))?,
                    Err(state) => search.value(state)?,
                },
            };
        }
        mex.insert(sum);
    }
    batch.clear();
    Ok(())
}
