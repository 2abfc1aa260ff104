//! A table from keys to heads of 32 bits, at a few words for each key.
//!
//! The keys of one length are a class, with its own [`Packing`] and [`Slots`]. A key that its class
//! has no room or no bits for waits in a plain map. Once a few in a hundred are waiting,
//! [`KeyTable::make_room`] rebuilds their classes. Threads can share the table between two such calls.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::batch::BatchPart;
use super::packing::{Packing, Pattern};
use super::slots::{Slots, WRITING};
use crate::base::{Budget, Error, Result};

/// Longer keys stay in the plain map, which adds little to their size.
const MAX_PACKED_BYTES: usize = 512;
const MIN_WAITING: usize = if cfg!(test) { 8 } else { 256 };

type PlainMap = HashMap<Vec<u8>, u32, RandomState>;

/// A head of 0 stands for a key that is absent.
#[derive(Default)]
pub(crate) struct KeyTable {
    /// By the length of their keys.
    classes: Vec<Option<Box<Class>>>,
    plain: Mutex<PlainMap>,
    /// The keys that were added to `plain` since room was last made, and how many more may be.
    waiting: AtomicUsize,
    max_waiting: usize,
    hasher: RandomState,
}

struct Class {
    packing: Packing,
    slots: Slots,
    seed: u64,
}

/// Scratch space for [`KeyTable::look_up`].
#[derive(Default)]
pub(super) struct Probes {
    words: Vec<u32>,
    /// For each key that fits its class: its index, and where its words begin.
    packed: Vec<(u32, u32)>,
}

type Words = SmallVec<[u32; 16]>;

impl Class {
    #[inline(always)]
    fn hash(&self, words: &[u32]) -> u64 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let folded = words.iter().fold(self.seed, |mixed, &word| {
            let product = u128::from(mixed ^ u64::from(word)) * u128::from(ODD);
            product as u64 ^ (product >> 64) as u64
        });
        folded.wrapping_mul(ODD)
    }

    /// A class with room for half as many again as `len` keys, and small ones for more.
    fn with_room(len: usize, pattern: Pattern, seed: u64, budget: &Budget) -> Result<Box<Self>> {
        let (packing, count) = (Packing::new(pattern), len / 5 * 9 + (2 * len).clamp(64, 1024));
        budget.claim::<u32>(count.saturating_mul(1 + packing.words))?;
        Ok(Box::new(Self { slots: Slots::new(count, packing.words)?, packing, seed }))
    }

    fn insert(&mut self, key: &[u8], head: u32) {
        let mut words: Words = smallvec![0; self.packing.words];
        self.packing.pack(key, &mut words);
        self.slots.insert(&words, self.hash(&words), head);
    }

    /// Copies the entries that `keep` accepts, given their slot and their head.
    fn copy_to(
        &self,
        to: &mut Self,
        keep: impl Fn(usize, u32) -> bool,
        budget: &Budget,
    ) -> Result<()> {
        let (mut key, mut poller) = (Vec::new(), budget.poller());
        let is_packed_alike = self.packing.pattern == to.packing.pattern;
        self.slots.try_for_each(|slot, words, head| {
            if keep(slot, head) && is_packed_alike {
                to.slots.insert(words, to.hash(words), head);
            } else if keep(slot, head) {
                self.packing.unpack(words, &mut key);
                to.insert(&key, head);
            }
            poller.tick()
        })
    }
}

impl KeyTable {
    pub const MAX_HEAD: u32 = WRITING - 1;

    /// About how many keys there are.
    pub fn len(&self) -> usize {
        self.classes().map(|class| class.slots.len()).sum::<usize>() + self.plain().len()
    }

    /// The number of slots, in all classes.
    pub fn slots(&self) -> usize {
        self.classes().map(|class| class.slots.count()).sum()
    }

    /// The memory of all classes.
    pub fn bytes(&self) -> usize {
        self.classes().map(|class| class.slots.bytes()).sum()
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> u32 {
        let packed =
            self.packed(key, |class, words| self.get_packed(key, class, words, class.hash(words)));
        packed.unwrap_or_else(|| self.get_plain(key))
    }

    /// Changes the head of `key` to one from 1 to [`Self::MAX_HEAD`], and gives the old one.
    #[inline]
    pub fn update(&self, key: &[u8], change: impl Fn(u32) -> u32) -> u32 {
        let packed =
            self.packed(key, |class, words| class.slots.update(words, class.hash(words), &change));
        packed.flatten().unwrap_or_else(|| {
            let mut plain = self.plain();
            let head = plain.entry_ref(key).or_insert(0);
            self.waiting.fetch_add(usize::from(*head == 0), Relaxed);
            std::mem::replace(head, change(*head))
        })
    }

    /// Fills in the head and the hash of each part whose `key` is not empty.
    #[inline]
    pub(super) fn look_up<'a>(
        &self,
        parts: &mut [BatchPart],
        key: impl Fn(&BatchPart) -> &'a [u8],
        Probes { words, packed }: &mut Probes,
    ) {
        // 1. Pack and hash the keys.
        let mut used = 0;
        packed.clear();
        for (index, part) in parts.iter_mut().enumerate() {
            let key = key(part);
            if let Some(class) = self.class(key) {
                let end = used + class.packing.words;
                if words.len() < end {
                    words.resize(2 * end, 0);
                }
                if class.packing.pack(key, &mut words[used..end]) {
                    part.hash = class.hash(&words[used..end]);
                    packed.push((index as u32, std::mem::replace(&mut used, end) as u32));
                    continue;
                }
            }
            if !key.is_empty() {
                (part.head, part.hash) = (self.get_plain(key), self.hasher.hash_one(key));
            }
        }
        // 2. Load a word of each slot. Many such loads in a row overlap their cache misses.
        let class = |part: &BatchPart| self.class(key(part)).expect("the key was packed");
        std::hint::black_box(packed.iter().fold(0, |touched, &(index, _)| {
            let part = &parts[index as usize];
            touched | class(part).slots.home(part.hash)[0].load(Relaxed)
        }));
        // 3. Compare.
        for &(index, start) in &*packed {
            let part = &mut parts[index as usize];
            let (class, words) = (class(part), &words[start as usize..]);
            part.head = self.get_packed(key(part), class, &words[..class.packing.words], part.hash);
        }
    }

    /// Whether it is time to [make room](Self::make_room).
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.waiting.load(Relaxed) > self.max_waiting.max(MIN_WAITING)
    }

    /// Moves the waiting keys into their classes. If it is stopped, nothing is lost.
    #[cold]
    pub fn make_room(&mut self, budget: &Budget) -> Result<()> {
        let (mut plain, mut done) = (std::mem::take(&mut *self.plain()), 0);
        let entries = plain.iter().map(|(key, &head)| (&**key, head));
        let mut waiting = Vec::from_iter(entries.filter(|(key, _)| key.len() <= MAX_PACKED_BYTES));
        waiting.sort_unstable_by_key(|(key, _)| key.len());
        let moved = waiting.chunk_by(|a, b| a.0.len() == b.0.len()).try_for_each(|entries| {
            self.add_to_class(entries, budget)?;
            done = entries[0].0.len();
            Ok::<_, Error>(())
        });
        plain.retain(|key, _| key.len() > done);
        *self.plain() = plain;
        moved?;
        (self.waiting, self.max_waiting) = (0.into(), self.len() / 32);
        Ok(())
    }

    /// Adds some entries whose keys have one length.
    fn add_to_class(&mut self, entries: &[(&[u8], u32)], budget: &Budget) -> Result<()> {
        let (first, seed) = (entries[0].0, self.hasher.hash_one(0));
        if self.classes.len() <= first.len() {
            self.classes.resize_with(first.len() + 1, || None);
        }
        let place = &mut self.classes[first.len()];
        let old = place.as_deref();
        let mut pattern = old.map_or_else(|| Pattern::of(first), |old| old.packing.pattern.clone());
        entries.iter().for_each(|(key, _)| pattern.include(key));
        let len = entries.len() + old.map_or(0, |old| old.slots.len());
        // A key waits only if its class is full or lacks bits, so the class is always rebuilt.
        let mut class = Class::with_room(len, pattern, seed, budget)?;
        old.map_or(Ok(()), |old| old.copy_to(&mut class, |_, _| true, budget))?;
        entries.iter().for_each(|&(key, head)| class.insert(key, head));
        *place = Some(class);
        Ok(())
    }

    /// Forgets about half of the keys, those whose heads are least in their top 11 bits.
    pub fn forget_half(&mut self, budget: &Budget) -> Result<()> {
        const BITS: u32 = 11;
        // Ties go by their places, so that the keys which stay are evenly spread.
        const TIES: usize = 16;
        let order = |place, head: u32| (head >> (u32::BITS - BITS)) as usize * TIES + place % TIES;
        let (mut counts, mut poller) = (vec![0; TIES << BITS], budget.poller());
        self.plain().values().enumerate().for_each(|(at, &head)| counts[order(at, head)] += 1);
        for class in self.classes() {
            class.slots.try_for_each(|slot, _, head| {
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
        self.plain().retain(|_, &mut head| places.next().is_some_and(|place| keep(place, head)));
        for old in self.classes.iter_mut().flatten() {
            let mut len = 0;
            old.slots.try_for_each(|slot, _, head| {
                len += usize::from(keep(slot, head));
                poller.tick()
            })?;
            let mut class = Class::with_room(len, old.packing.pattern.clone(), old.seed, budget)?;
            old.copy_to(&mut class, keep, budget)?;
            // Keys that waited for room must not hide behind a class that now has some.
            let length = class.packing.pattern.len();
            let plain = self.plain.get_mut().unwrap_or_else(PoisonError::into_inner);
            if old.slots.is_full() {
                plain.retain(|key, _| key.len() != length);
            }
            *old = class;
        }
        Ok(())
    }

    /// Visits each key with its head. No thread may be writing.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[u8], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut key = Vec::new();
        for class in self.classes() {
            class.slots.try_for_each(|_, words, head| {
                class.packing.unpack(words, &mut key);
                visit(&key, head)
            })?;
        }
        self.plain().iter().try_for_each(|(key, &head)| visit(key, head))
    }

    fn classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().flatten().map(|class| &**class)
    }

    #[inline(always)]
    fn class(&self, key: &[u8]) -> Option<&Class> {
        self.classes.get(key.len())?.as_deref()
    }

    /// What `work` makes of the words of `key`, if it fits its class.
    #[inline(always)]
    fn packed<T>(&self, key: &[u8], work: impl FnOnce(&Class, &[u32]) -> T) -> Option<T> {
        let class = self.class(key)?;
        let mut words: Words = smallvec![0; class.packing.words];
        class.packing.pack(key, &mut words).then(|| work(class, &words))
    }

    #[inline(always)]
    fn get_packed(&self, key: &[u8], class: &Class, words: &[u32], hash: u64) -> u32 {
        match class.slots.find(words, class.slots.home(hash)) {
            (_, 0) if class.slots.is_full() => self.get_plain(key),
            (_, head) => head,
        }
    }

    #[inline(never)]
    fn get_plain(&self, key: &[u8]) -> u32 {
        self.plain().get(key).copied().unwrap_or(0)
    }

    /// Entries are added atomically, so a poisoned lock still guards valid data.
    fn plain(&self) -> MutexGuard<'_, PlainMap> {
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
