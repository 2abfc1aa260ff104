//! A table from keys to heads of 32 bits, at a few words for each key.
//!
//! The keys of one length are a [`Class`], and are packed into the slots of its shards. A key that
//! its class has no room or no bits for waits in a plain map, until [`KeyTable::make_room`] has
//! rebuilt the class. Threads can share the table between two such calls.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use zerocopy::IntoBytes;

use super::class::{Class, hash};
use super::packing::{MAX_PACKED_BYTES, NO_WORDS, Words};
use super::shard::{Shard, WRITING};
use crate::base::{Budget, Result};

/// It is time to make room once this many keys are waiting, and one in a hundred.
const MIN_WAITING: usize = if cfg!(test) { 8 } else { 128 };

/// A head of 0 stands for a key that is absent.
pub(crate) struct KeyTable {
    /// By the length of their keys. Longer keys stay in the plain map, which adds little to their size.
    classes: Vec<Option<Class>>,
    plain: Mutex<HashTable<Entry>>,
    /// The keys that were added to `plain` since room was last made, and how many may be.
    waiting: AtomicUsize,
    max_waiting: usize,
    is_crowded: AtomicBool,
    /// It is random, since keys that came in the order of another table's hashes would pile up.
    seed: u64,
    hasher: RandomState,
}

struct Entry {
    key: Box<[u8]>,
    head: u32,
}

/// A key as the table has packed it. It is good until room is next made.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// There are none if it fits no class.
    pub words: &'a [u64],
    pub hash: u64,
}

impl Default for KeyTable {
    fn default() -> Self {
        let (classes, plain, waiting, is_crowded) = Default::default();
        let (hasher, max_waiting) = (RandomState::default(), MIN_WAITING);
        Self { classes, plain, waiting, max_waiting, is_crowded, seed: hasher.hash_one(0), hasher }
    }
}

impl KeyTable {
    pub const MAX_HEAD: u32 = WRITING - 1;

    /// About how many keys there are.
    pub fn len(&self) -> usize {
        self.shards().map(Shard::len).sum::<usize>() + self.plain().len()
    }

    /// How many keys the shards are meant for.
    pub fn capacity(&self) -> usize {
        self.shards().map(Shard::capacity).sum()
    }

    /// The memory of all shards.
    pub fn bytes(&self) -> usize {
        self.shards().map(Shard::bytes).sum()
    }

    /// Packs `key` into `words`, copies it into `chunks`, and has its slot fetched.
    #[inline(always)]
    pub(super) fn locate<'a>(
        &self,
        key: &[u8],
        chunks: &mut [u64],
        words: &'a mut Words,
    ) -> Place<'a> {
        if let Some(class) = self.class(key.len())
            && class.packing.pack_and_copy(key, words, Some(chunks))
        {
            let place = self.place(class, words);
            class.shard(place.hash).prefetch(place.hash);
            return place;
        }
        chunks.as_mut_bytes()[..key.len()].copy_from_slice(key);
        Place { words: &[], hash: self.plain_hash(key) }
    }

    #[inline(always)]
    fn place<'a>(&self, class: &Class, words: &'a Words) -> Place<'a> {
        match class.packing.words {
            1 => Place { words: &words[..1], hash: hash(self.seed, &words[..1]) },
            count => Place { words: &words[..count], hash: hash(self.seed, &words[..count]) },
        }
    }

    #[inline(always)]
    fn find<'a>(&self, key: &[u8], words: &'a mut Words) -> Place<'a> {
        let class = self.class(key.len()).filter(|class| class.packing.pack(key, words));
        class.map_or(Place { words: &[], hash: 0 }, |class| self.place(class, words))
    }

    pub fn get(&self, key: &[u8]) -> u32 {
        self.get_at(key.len(), self.find(key, &mut { NO_WORDS }), || key)
    }

    /// The head of a `key` of this `length`.
    #[inline(always)]
    pub(super) fn get_at<'a>(
        &self,
        length: usize,
        place: Place,
        key: impl FnOnce() -> &'a [u8],
    ) -> u32 {
        if let Some(class) = self.class(length)
            && let Some(head) = class.shard(place.hash).get(place.words, place.hash)
        {
            return head;
        }
        self.get_plain(key())
    }

    /// Changes the head of `key` to one from 1 to [`Self::MAX_HEAD`], and gives the old one.
    pub fn update(&self, key: &[u8], change: impl Fn(u32) -> u32) -> u32 {
        self.update_at(key, self.find(key, &mut { NO_WORDS }), change)
    }

    #[inline(always)]
    pub(super) fn update_at(
        &self,
        key: &[u8],
        Place { words, hash }: Place,
        change: impl Fn(u32) -> u32,
    ) -> u32 {
        if let Some(shard) = self.class(key.len()).map(|class| class.shard(hash))
            && let Some(old) = shard.update(words, hash, &change)
        {
            if old == 0 && shard.len() > shard.capacity() {
                self.is_crowded.store(true, Relaxed);
            }
            return old;
        }
        self.update_plain(key, &change)
    }

    /// Whether it is time to [make room](Self::make_room).
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// Lets the classes grow, and moves the waiting keys into them. If it is stopped, nothing is lost.
    #[cold]
    pub fn make_room(&mut self, budget: &Budget) -> Result<()> {
        self.rearrange(|Self { classes, seed, .. }, waiting| {
            let mut keys = Vec::from_iter(waiting.iter().map(|entry| &*entry.key));
            keys.sort_unstable_by_key(|key| key.len());
            let longest = keys.last().map_or(0, |key| key.len());
            classes.resize_with(classes.len().max(longest + 1), || None);
            let mut rest = &keys[..];
            for (length, class) in classes.iter_mut().enumerate() {
                let own;
                (own, rest) = rest.split_at(rest.partition_point(|key| key.len() == length));
                match class {
                    Some(class) => class.make_room(own, *seed, budget)?,
                    None if own.is_empty() => {}
                    None => *class = Some(Class::new(own, budget)?),
                }
            }
            Ok(())
        })
    }

    /// Forgets about half of the keys, those whose heads are least in their top 11 bits.
    pub fn forget_half(&mut self, budget: &Budget) -> Result<()> {
        const BITS: u32 = 11;
        // Ties go by their places, so that the keys which stay are evenly spread.
        const TIES: usize = 16;
        let order = |place, head: u32| (head >> (u32::BITS - BITS)) as usize * TIES + place % TIES;
        let (mut counts, mut poller) = (vec![0; TIES << BITS], budget.poller());
        self.plain().iter().enumerate().for_each(|(at, entry)| counts[order(at, entry.head)] += 1);
        for shard in self.shards() {
            shard.try_for_each(|slot, _, head| {
                counts[order(slot, head)] += 1;
                poller.tick()
            })?;
        }
        let (half, mut below) = (counts.iter().sum::<usize>() / 2, 0);
        let last_forgotten = counts.iter().position(|count| {
            below += count;
            below >= half
        });
        let keep = |place, head| Some(order(place, head)) > last_forgotten;
        let mut places = 0..;
        self.plain().retain(|entry| places.next().is_some_and(|place| keep(place, entry.head)));
        self.rearrange(|Self { classes, seed, .. }, _| {
            let mut shards = classes.iter_mut().flatten().flat_map(|class| &mut class.shards);
            shards.try_for_each(|shard| shard.retain(|words| hash(*seed, words), keep, &mut poller))
        })
    }

    /// Takes out the waiting keys for `change`, and then puts each where it now belongs.
    fn rearrange(&mut self, change: impl FnOnce(&mut Self, &[Entry]) -> Result<()>) -> Result<()> {
        let is_short = |entry: &mut Entry| entry.key.len() <= MAX_PACKED_BYTES;
        let waiting = Vec::from_iter(self.plain().extract_if(is_short));
        let changed = change(self, &waiting);
        for Entry { key, head } in waiting {
            self.update(&key, |_| head);
        }
        (self.waiting, self.max_waiting) = (0.into(), MIN_WAITING.max(self.len() / 100));
        self.is_crowded = changed.is_err().into();
        changed
    }

    /// Visits each key with its head. No thread may be writing.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[u8], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut key = [0; MAX_PACKED_BYTES];
        for Class { packing, shards, .. } in self.classes.iter().flatten() {
            for shard in shards {
                shard
                    .try_for_each(|_, words, head| visit(packing.unpack(words, &mut key), head))?;
            }
        }
        self.plain().iter().try_for_each(|entry| visit(&entry.key, entry.head))
    }

    #[inline(always)]
    fn class(&self, length: usize) -> Option<&Class> {
        self.classes.get(length)?.as_ref()
    }

    fn shards(&self) -> impl Iterator<Item = &Shard> {
        self.classes.iter().flatten().flat_map(|class| &class.shards)
    }

    #[inline(never)]
    fn plain_hash(&self, key: &[u8]) -> u64 {
        self.hasher.hash_one(key)
    }

    /// An empty key stands for a state that has none.
    #[inline(never)]
    fn get_plain(&self, key: &[u8]) -> u32 {
        if key.is_empty() {
            return 0;
        }
        let hash = self.plain_hash(key);
        self.plain().find(hash, |entry| *entry.key == *key).map_or(0, |entry| entry.head)
    }

    #[inline(never)]
    fn update_plain(&self, key: &[u8], change: &dyn Fn(u32) -> u32) -> u32 {
        let (hash, mut plain) = (self.plain_hash(key), self.plain());
        let entry =
            plain.entry(hash, |entry| *entry.key == *key, |entry| self.plain_hash(&entry.key));
        let head = &mut entry.or_insert_with(|| Entry { key: key.into(), head: 0 }).into_mut().head;
        if *head == 0 && self.waiting.fetch_add(1, Relaxed) >= self.max_waiting {
            self.is_crowded.store(true, Relaxed);
        }
        std::mem::replace(head, change(*head))
    }

    /// Entries are added atomically, so a poisoned lock still guards valid data.
    fn plain(&self) -> MutexGuard<'_, HashTable<Entry>> {
        self.plain.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::time::Duration;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::super::Batch;
    use super::*;
    use crate::base::platform::threads;

    fn entries(table: &KeyTable) -> BTreeMap<Vec<u8>, u32> {
        let mut all = BTreeMap::new();
        let add = |key: &[u8], head| all.insert(key.to_vec(), head).map_or(Ok(()), Err);
        table.try_for_each(add).expect("no key is there twice");
        all
    }

    fn counted(count: u32) -> KeyTable {
        let mut table = KeyTable::default();
        for number in 1..=count {
            table.update(&number.to_le_bytes(), |_| number);
            if table.is_crowded() {
                table.make_room(&Budget::new()).unwrap();
            }
        }
        table
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(20))]

        #[test]
        fn agrees_with_a_plain_map(keys in vec(prop_oneof![
            40 => vec(16..20_u8, 1..7),
            4 => vec(any::<u8>(), 5),
            1 => vec(0..2_u8, MAX_PACKED_BYTES..MAX_PACKED_BYTES + 2),
        ], 900)) {
            let (mut table, mut plain, mut batch) = (KeyTable::default(), BTreeMap::new(), Batch::<()>::default());
            for keys in keys.chunks(6) {
                batch.clear();
                keys.iter().for_each(|key| batch.push_key(key, &table));
                batch.look_up(&table);
                for (key, part) in keys.iter().zip(batch.parts()) {
                    let known = plain.get(key).copied().unwrap_or(0);
                    prop_assert_eq!((part.head, table.get(key)), (known, known));
                    prop_assert_eq!(batch.key(part), Ok(&key[..]));
                }
                for key in keys {
                    let count = plain.entry(key.clone()).or_insert(0);
                    prop_assert_eq!(table.update(key, |old| old + 1), *count);
                    *count += 1;
                }
                if table.is_crowded() {
                    table.make_room(&Budget::new()).unwrap();
                }
            }
            prop_assert_eq!(entries(&table), plain);
        }
    }

    #[test]
    fn a_table_that_is_stopped_while_it_grows_keeps_everything() {
        let mut table = counted(5000);
        table.update(&[1], |_| 1);
        for key in (0_u32..).take_while(|_| !table.is_crowded()) {
            table.update(&(!key).to_le_bytes(), |_| 2);
        }
        let before = entries(&table);
        assert!(table.make_room(&Budget::new().with_time(Duration::ZERO)).is_err());
        assert_eq!(entries(&table), before);
        assert!(before.iter().all(|(key, &head)| table.get(key) == head));
    }

    #[test]
    fn the_half_with_the_least_heads_is_forgotten() {
        let mut table = counted(2000);
        (1..=2000_u32).for_each(|key| _ = table.update(&key.to_le_bytes(), |old| old << 21));
        table.forget_half(&Budget::new()).unwrap();
        let kept = entries(&table);
        assert!(
            kept.len() > 900
                && kept.iter().all(|(key, &head)| head >> 21 > 1000 && table.get(key) == head)
        );
    }

    #[test]
    fn threads_lose_no_update() {
        let table = counted(3000);
        let count_all =
            |_| (1..=9000_u32).for_each(|key| _ = table.update(&key.to_le_bytes(), |old| old + 1));
        threads::map::<_, _, ()>(0..4, count_all);
        assert!((1..=3000_u32).all(|key| table.get(&key.to_le_bytes()) == key + 4));
        assert!((3001..=9000_u32).all(|key| table.get(&key.to_le_bytes()) == 4));
    }
}
