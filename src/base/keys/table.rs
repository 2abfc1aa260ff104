//! A table from keys to heads of 32 bits, at a few words for each key.
//!
//! The keys of one length are a class, and are packed into the slots of its [`Shard`]s. A key that
//! its shard has no room or no bits for waits in a plain map. Once a few in a hundred are waiting,
//! [`KeyTable::make_room`] rebuilds their shards. Threads can share the table between two such calls.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::packing::Pattern;
use super::shard::{Shard, WRITING};
use crate::base::{Budget, Result};

/// Longer keys stay in the plain map, which adds little to their size.
const MAX_PACKED_BYTES: usize = 512;
const MIN_WAITING: usize = if cfg!(test) { 8 } else { 256 };
/// A class with more keys than this is split, so that it is never copied all at once.
const MAX_UNSPLIT: usize = if cfg!(test) { 200 } else { 1 << 16 };
const SHARDS: usize = 8;

/// A head of 0 stands for a key that is absent.
#[derive(Default)]
pub(crate) struct KeyTable {
    /// By the length of their keys.
    classes: Vec<Class>,
    plain: Mutex<HashTable<Entry>>,
    /// The keys that were added to `plain` since room was last made, and how many may be.
    waiting: AtomicUsize,
    max_waiting: usize,
    hasher: RandomState,
}

#[derive(Default)]
struct Class {
    /// All keys so far fit this. A shard takes it up when it is rebuilt.
    pattern: Option<Pattern>,
    /// None, one or [`SHARDS`].
    shards: Vec<Shard>,
}

struct Entry {
    key: Box<[u8]>,
    hash: u64,
    head: u32,
}

/// A shard takes its tags from the lowest bits of a hash, and its places from the highest.
#[inline(always)]
fn shard_index(hash: u64, shards: usize) -> usize {
    (hash >> 8) as usize & shards.wrapping_sub(1)
}

impl KeyTable {
    pub const MAX_HEAD: u32 = WRITING - 1;

    /// About how many keys there are.
    pub fn len(&self) -> usize {
        self.shards().map(Shard::len).sum::<usize>() + self.plain().len()
    }

    pub fn slots(&self) -> usize {
        self.shards().map(Shard::slots).sum()
    }

    /// The memory of all shards.
    pub fn bytes(&self) -> usize {
        self.shards().map(Shard::bytes).sum()
    }

    #[inline(always)]
    pub fn hash(&self, key: &[u8]) -> u64 {
        hash(&self.hasher, key)
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> u32 {
        self.get_hashed(key, self.hash(key))
    }

    #[inline(never)]
    pub fn get_hashed(&self, key: &[u8], hash: u64) -> u32 {
        let packed = self.shard(key.len(), hash).and_then(|shard| shard.get(key, hash));
        packed.unwrap_or_else(|| self.get_plain(key, hash))
    }

    /// Changes the head of `key` to one from 1 to [`Self::MAX_HEAD`], and gives the old one.
    #[inline]
    pub fn update(&self, key: &[u8], change: impl Fn(u32) -> u32) -> u32 {
        let hash = self.hash(key);
        let packed = self.shard(key.len(), hash).and_then(|shard| shard.update(key, hash, &change));
        packed.unwrap_or_else(|| {
            let mut plain = self.plain();
            let entry = plain.entry(hash, |entry| *entry.key == *key, |entry| entry.hash);
            let head = &mut entry
                .or_insert_with(|| Entry { key: key.into(), hash, head: 0 })
                .into_mut()
                .head;
            self.waiting.fetch_add(usize::from(*head == 0), Relaxed);
            std::mem::replace(head, change(*head))
        })
    }

    /// Whether it is time to [make room](Self::make_room).
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.waiting.load(Relaxed) > self.max_waiting.max(MIN_WAITING)
    }

    /// Moves the waiting keys into their shards. If it is stopped, nothing is lost.
    #[cold]
    pub fn make_room(&mut self, budget: &Budget) -> Result<()> {
        let is_short = |entry: &mut Entry| entry.key.len() <= MAX_PACKED_BYTES;
        let mut waiting = Vec::from_iter(self.plain().extract_if(is_short));
        let moved = self.move_to_shards(&mut waiting, budget);
        for entry in waiting {
            self.plain().insert_unique(entry.hash, entry, |entry| entry.hash);
        }
        moved?;
        (self.waiting, self.max_waiting) = (0.into(), self.len() / 32);
        Ok(())
    }

    /// Rebuilds one shard after another, and takes its keys out of `waiting`.
    fn move_to_shards(&mut self, waiting: &mut Vec<Entry>, budget: &Budget) -> Result<()> {
        waiting.sort_unstable_by_key(|entry| (entry.key.len(), shard_index(entry.hash, SHARDS)));
        while let Some(last) = waiting.last() {
            let length = last.key.len();
            let of_class = &waiting[waiting.partition_point(|entry| entry.key.len() < length)..];
            self.classes.resize_with(self.classes.len().max(length + 1), Class::default);
            let Class { pattern, shards } = &mut self.classes[length];
            let pattern = pattern.get_or_insert_with(|| Pattern::of(&last.key));
            of_class.iter().for_each(|entry| pattern.include(&entry.key));
            let (count, index) = (shards.len(), shard_index(last.hash, shards.len().max(1)));
            let is_other = |entry: &Entry| count > 1 && shard_index(entry.hash, count) < index;
            let added = &of_class[of_class.partition_point(is_other)..];
            let old = shards.get(index);
            let len = added.len() + old.map_or(0, Shard::len);
            let pieces = if count < SHARDS && len > MAX_UNSPLIT { SHARDS } else { 1 };
            let each = |visit: &mut dyn FnMut(&[u8], u64, u32)| {
                added.iter().for_each(|entry| visit(&entry.key, entry.hash, entry.head));
                let mut poller = budget.poller();
                old.into_iter().try_for_each(|old| {
                    old.try_for_each(|_, key, head| {
                        visit(key, hash(&self.hasher, key), head);
                        poller.tick()
                    })
                })
            };
            let mut lens = vec![if pieces == 1 { len } else { 0 }; pieces];
            if pieces > 1 {
                each(&mut |_, hash, _| lens[shard_index(hash, pieces)] += 1)?;
            }
            let new = lens.into_iter().map(|len| Shard::with_room(len, pattern, budget));
            let mut new = new.collect::<Result<Vec<_>>>()?;
            each(&mut |key, hash, head| new[shard_index(hash, pieces)].insert(key, hash, head))?;
            shards.splice(index..count.min(index + 1), new);
            waiting.truncate(waiting.len() - added.len());
        }
        Ok(())
    }

    /// Forgets about half of the keys, those whose heads are least in their top 11 bits. A key
    /// that is waiting may not be found again until room has been made.
    pub fn forget_half(&mut self, budget: &Budget) -> Result<()> {
        const BITS: u32 = 11;
        // Ties go by their places, so that the keys which stay are evenly spread.
        const TIES: usize = 16;
        let order = |place, head: u32| (head >> (u32::BITS - BITS)) as usize * TIES + place % TIES;
        let (mut counts, mut poller) = (vec![0; TIES << BITS], budget.poller());
        self.plain().iter().enumerate().for_each(|(at, entry)| counts[order(at, entry.head)] += 1);
        for (slot, head) in self.shards().flat_map(Shard::heads) {
            counts[order(slot, head)] += 1;
            poller.tick()?;
        }
        let (half, mut below) = (counts.iter().sum::<usize>() / 2, 0);
        let last_forgotten = counts.iter().position(|count| {
            below += count;
            below >= half
        });
        let keep = |place, head| Some(order(place, head)) > last_forgotten;
        let mut places = 0..;
        self.plain().retain(|entry| places.next().is_some_and(|place| keep(place, entry.head)));
        for Class { pattern, shards } in &mut self.classes {
            for (old, pattern) in shards.iter_mut().zip(pattern.iter().cycle()) {
                let len = old.heads().filter(|&(slot, head)| keep(slot, head)).count();
                let mut new = Shard::with_room(len, pattern, budget)?;
                old.try_for_each(|slot, key, head| {
                    if keep(slot, head) {
                        new.insert(key, hash(&self.hasher, key), head);
                    }
                    poller.tick()
                })?;
                *old = new;
            }
        }
        Ok(())
    }

    /// Visits each key with its head. No thread may be writing.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[u8], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        self.shards().try_for_each(|shard| shard.try_for_each(|_, key, head| visit(key, head)))?;
        self.plain().iter().try_for_each(|entry| visit(&entry.key, entry.head))
    }

    fn shards(&self) -> impl Iterator<Item = &Shard> {
        self.classes.iter().flat_map(|class| &class.shards)
    }

    #[inline(always)]
    pub(super) fn shard(&self, len: usize, hash: u64) -> Option<&Shard> {
        let shards = &self.classes.get(len)?.shards;
        shards.get(shard_index(hash, shards.len()))
    }

    #[inline(never)]
    fn get_plain(&self, key: &[u8], hash: u64) -> u32 {
        self.plain().find(hash, |entry| *entry.key == *key).map_or(0, |entry| entry.head)
    }

    /// Entries are added atomically, so a poisoned lock still guards valid data.
    fn plain(&self) -> MutexGuard<'_, HashTable<Entry>> {
        self.plain.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline(always)]
fn hash(hasher: &RandomState, key: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(key);
    // The keys of a game differ in few bits, so one more round is needed to spread them.
    let product = u128::from(hasher.finish()) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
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
                keys.iter().for_each(|key| batch.push_key(key));
                batch.look_up(&table);
                for (key, part) in keys.iter().zip(batch.parts()) {
                    let known = plain.get(key).copied().unwrap_or(0);
                    prop_assert_eq!((part.head, table.get(key)), (known, known));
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
        table.update(&[255; 4], |_| 2);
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
            |_| (1..=3100_u32).for_each(|key| _ = table.update(&key.to_le_bytes(), |old| old + 1));
        threads::map::<_, _, ()>(0..4, count_all);
        assert!((1..=3000_u32).all(|key| table.get(&key.to_le_bytes()) == key + 4));
        assert!((3001..=3100_u32).all(|key| table.get(&key.to_le_bytes()) > 0));
    }
}
