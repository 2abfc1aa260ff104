//! Tables from states to what is known of them. Keys are exact: no table trusts a hash.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};

/// Rehashing more entries than this takes so long that it must poll the budget.
const MAX_UNPOLLED_REHASH: usize = 1 << 16;

/// A hash table that checks the memory limit before it grows, and can be stopped while it does.
pub(crate) struct Memo<S, T> {
    table: HashMap<S, T, RandomState>,
    /// The entries that were not yet rehashed into `table` when the budget ran out.
    old_table: HashMap<S, T, RandomState>,
}

impl<S, T> Default for Memo<S, T> {
    fn default() -> Self {
        Self { table: HashMap::default(), old_table: HashMap::default() }
    }
}

impl<S: Eq + Hash, T> Memo<S, T> {
    pub fn len(&self) -> usize {
        self.table.len() + self.old_table.len()
    }

    #[inline]
    pub fn get(&self, state: &S) -> Option<&T> {
        self.table.get(state).or_else(|| self.old_table.get(state))
    }

    #[inline]
    pub fn insert(&mut self, state: S, known: T, budget: &Budget) -> Result<()> {
        self.reserve(1, budget)?;
        self.table.insert(state, known);
        Ok(())
    }

    /// Makes room, so that the next `more` insertions cannot fail.
    #[inline]
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        let has_room =
            self.table.len() + more <= self.table.capacity() && self.old_table.is_empty();
        if has_room { Ok(()) } else { self.grow(more, budget) }
    }

    #[cold]
    fn grow(&mut self, more: usize, budget: &Budget) -> Result<()> {
        self.finish_rehash(budget)?;
        let needed = self.table.len() + more;
        if needed <= self.table.capacity() {
            return Ok(());
        }
        budget.claim::<(S, T, u8)>((needed * 8).div_ceil(7).next_power_of_two())?;
        if self.table.len() <= MAX_UNPOLLED_REHASH {
            self.table.reserve(more);
            return Ok(());
        }
        // With the same hasher, the entries move in nearly the order of their new places.
        let larger = HashMap::with_capacity_and_hasher(needed, self.table.hasher().clone());
        self.old_table = std::mem::replace(&mut self.table, larger);
        self.finish_rehash(budget)
    }

    fn finish_rehash(&mut self, budget: &Budget) -> Result<()> {
        let mut poller = budget.poller();
        for (state, known) in self.old_table.extract_if(|_, _| true) {
            self.table.insert(state, known);
            poller.tick()?;
        }
        self.old_table.shrink_to_fit();
        Ok(())
    }

    /// Changes what is known of a state that is in the table.
    #[inline]
    pub fn replace(&mut self, state: &S, known: T) {
        let place = self.table.get_mut(state).or_else(|| self.old_table.get_mut(state));
        *place.expect("the state is in the table") = known;
    }

    pub fn remove(&mut self, state: &S) {
        self.table.remove(state).or_else(|| self.old_table.remove(state));
    }
}

/// Numbers states from 0 in the order in which they are met.
pub(crate) struct Numbering<S> {
    states: Vec<S>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl<S> Default for Numbering<S> {
    fn default() -> Self {
        Self { states: Vec::new(), numbers: HashTable::new(), hasher: RandomState::default() }
    }
}

impl<S> Numbering<S> {
    /// The most states that can be numbered. It leaves the top bit of a number free for a tag.
    pub const LIMIT: u32 = 1 << 31;

    /// The states, by number.
    pub fn states(&self) -> &[S] {
        &self.states
    }
}

impl<S: Clone + Eq + Hash> Numbering<S> {
    pub fn find(&self, state: &S) -> Option<u32> {
        let is_state = |&number: &u32| self.states[number as usize] == *state;
        self.numbers.find(self.hasher.hash_one(state), is_state).copied()
    }

    /// The number of `state`, which is the next one if it is new.
    #[inline]
    pub fn number(&mut self, state: &S, budget: &Budget) -> Result<u32> {
        self.find(state).map_or_else(|| self.add(state, budget), Ok)
    }

    fn add(&mut self, state: &S, budget: &Budget) -> Result<u32> {
        let Self { states, numbers, hasher } = self;
        let number = states.len() as u32;
        if number == Self::LIMIT {
            return Err(Error::too_large("the game has more than 2^31 positions to list"));
        }
        let rehash = |&number: &u32| hasher.hash_one(&states[number as usize]);
        if numbers.len() == numbers.capacity() && numbers.len() > MAX_UNPOLLED_REHASH {
            budget.claim::<u8>(2 * numbers.allocation_size())?;
            let (mut larger, mut poller) =
                (HashTable::with_capacity(numbers.len() + 1), budget.poller());
            for earlier in 0..number {
                poller.tick()?;
                larger.insert_unique(rehash(&earlier), earlier, rehash);
            }
            *numbers = larger;
        }
        numbers.insert_unique(hasher.hash_one(state), number, rehash);
        states.push(state.clone());
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Adds keys from 0 until a spent budget stops a table from growing, and gives the one refused.
    fn fill(mut add: impl FnMut(usize, &Budget) -> Result<()>) -> usize {
        let spent = Budget::new().with_time(Duration::ZERO);
        (0..4 * MAX_UNPOLLED_REHASH).find(|&key| add(key, &spent).is_err()).unwrap()
    }

    #[test]
    fn a_memo_that_is_stopped_while_it_grows_keeps_everything() {
        let mut memo = Memo::default();
        let count = fill(|key, budget| memo.insert(key, 0, budget));
        assert!((0..count).all(|key| memo.get(&key) == Some(&0)) && memo.len() == count);
        (0..count)
            .for_each(|key| if key % 2 == 0 { memo.remove(&key) } else { memo.replace(&key, key) });
        memo.insert(1, 7, &Budget::new()).unwrap();
        assert_eq!((memo.len(), memo.get(&1)), (count / 2, Some(&7)));
        assert!((2..count).all(|key| memo.get(&key) == (key % 2 == 1).then_some(&key)));
    }

    #[test]
    fn a_numbering_that_is_stopped_while_it_grows_keeps_everything() {
        let mut numbering = Numbering::default();
        let count = fill(|key, budget| numbering.number(&key, budget).map(drop));
        let budget = Budget::new();
        assert!(
            (0..=count).rev().all(|key| numbering.number(&key, &budget).unwrap() == key as u32)
        );
    }
}
