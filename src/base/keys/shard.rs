//! An open-addressed table of packed keys, which threads read and fill without locks.
//!
//! Slots come in groups of eight. A group has a word of tags, which are seven bits of each key's
//! hash, so that one comparison finds the only slot that is likely to match (as in a Swiss table).
//!
//! ```text
//! tags   | 1 and 7 bits, or 0 while the slot is empty | ... |
//! slot   | head | the words of the key |
//! ```
//!
//! A writer takes a slot by setting its head to [`WRITING`], and sets the tag last. After that the
//! key never changes.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use super::packing::{Packing, Pattern};
use crate::base::platform::Pages;
use crate::base::{Budget, Error, ErrorKind, Result};

pub(super) const WRITING: u32 = u32::MAX;
pub(super) const NO_GUESS: usize = usize::MAX;

const GROUP: usize = 8;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

pub(super) struct Shard {
    packing: Packing,
    tags: Box<[AtomicU64]>,
    memory: Pages<AtomicU32>,
    /// The words in a slot.
    stride: usize,
    /// How many slots may be taken.
    capacity: usize,
    taken: Box<Counter>,
    has_refused: AtomicBool,
}

/// On cache lines of its own, so that counting does not slow other threads' reads.
#[repr(align(128))]
struct Counter(AtomicUsize);

impl Shard {
    /// A shard that `len` keys fill to 60%, or less if it is small.
    pub fn with_room(len: usize, pattern: &Pattern, budget: &Budget) -> Result<Self> {
        let packing = Packing::new(pattern);
        let groups = (len / 3 * 5 + (2 * len).clamp(64, 1024)) / GROUP;
        let (slots, stride) = (groups * GROUP, 1 + packing.words);
        budget.claim::<u8>(slots.saturating_mul(1 + stride * size_of::<u32>()))?;
        let memory = Pages::zeroed(slots * stride).map_err(|cause| {
            Error::new(ErrorKind::Memory, format!("there is no room for a table: {cause}"))
        })?;
        let (tags, taken) = ((0..groups).map(|_| 0.into()).collect(), Box::new(Counter(0.into())));
        Ok(Self {
            packing,
            tags,
            memory,
            stride,
            capacity: slots - groups,
            taken,
            has_refused: false.into(),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed).min(self.capacity)
    }

    pub fn slots(&self) -> usize {
        self.tags.len() * GROUP
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.memory) + size_of_val(&*self.tags)
    }

    /// Where the slot begins that a key probably has, if there is one, and a word of it. No branch
    /// depends on the loads, so those of several calls overlap.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> (usize, u32) {
        let group = self.home(hash);
        let first = matching(self.tags[group].load(Acquire), hash).trailing_zeros() as usize / 8;
        let start = (group * GROUP + first) * self.stride;
        let touched = self.memory[select_unpredictable(first < GROUP, start, 0)].load(Relaxed);
        (select_unpredictable(first < GROUP, start, NO_GUESS), touched)
    }

    /// The head of `key`, if the [guess](Self::guess) was right.
    #[inline(always)]
    pub fn confirm(&self, key: &[u8], guess: usize) -> Option<u32> {
        let (head, words) = self.memory.get(guess..)?.split_first()?;
        self.packing.matches(key, |word| words[word].load(Relaxed)).then(|| head.load(Relaxed))
    }

    /// The head of `key`, or 0. It is `None` if the key is absent and may have been turned away.
    #[inline(always)]
    pub fn get(&self, key: &[u8], hash: u64) -> Option<u32> {
        match self.find(key, hash) {
            Ok(head) => Some(head.load(Relaxed)),
            Err(_) => (!self.has_refused.load(Relaxed) || self.would_take(key)).then_some(0),
        }
    }

    /// Changes the head of `key`, and gives the old one. Gives `None` if it cannot be added.
    #[inline]
    pub fn update(&self, key: &[u8], hash: u64, change: impl Fn(u32) -> u32) -> Option<u32> {
        let mut has_room = false;
        loop {
            let empty = match self.find(key, hash) {
                Ok(head) => {
                    return head.fetch_update(Relaxed, Relaxed, |old| Some(change(old))).ok();
                }
                Err(empty) => empty,
            };
            has_room = has_room
                || self.would_take(key) && self.taken.0.fetch_add(1, Relaxed) < self.capacity;
            if !has_room {
                if !self.has_refused.load(Relaxed) {
                    self.has_refused.store(true, Relaxed);
                }
                return None;
            }
            if self.slot(empty)[0].compare_exchange(0, WRITING, Relaxed, Relaxed).is_ok() {
                self.fill(empty, key, hash, change(0));
                return Some(0);
            }
            std::hint::spin_loop();
        }
    }

    /// Adds a key that fits, unless it is there. There must be room.
    #[inline]
    pub fn insert(&mut self, key: &[u8], hash: u64, head: u32) {
        if let Err(empty) = self.find(key, hash) {
            self.fill(empty, key, hash, head);
            *self.taken.0.get_mut() += 1;
        }
    }

    /// The number and the head of each slot that is taken.
    pub fn heads(&self) -> impl Iterator<Item = (usize, u32)> {
        let heads = self.memory.iter().step_by(self.stride).map(|head| head.load(Relaxed));
        heads.enumerate().filter(|&(_, head)| head != 0)
    }

    /// Visits the number, the key and the head of each slot that is taken. No thread may be writing.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(usize, &[u8], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut key = Vec::new();
        self.heads().try_for_each(|(number, head)| {
            let words = &self.slot(number)[1..];
            self.packing.unpack(|word| words[word].load(Relaxed), &mut key);
            visit(number, &key, head)
        })
    }

    /// Groups go in the order of their hashes, so a shard is copied into a larger one in order.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.tags.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn slot(&self, number: usize) -> &[AtomicU32] {
        &self.memory[number * self.stride..][..self.stride]
    }

    #[inline]
    fn would_take(&self, key: &[u8]) -> bool {
        self.len() < self.capacity && self.packing.fits(key)
    }

    /// The head of `key`, or else the number of the empty slot where it belongs.
    #[inline(always)]
    fn find(&self, key: &[u8], hash: u64) -> Result<&AtomicU32, usize> {
        let mut group = self.home(hash);
        loop {
            let tags = self.tags[group].load(Acquire);
            let mut matches = matching(tags, hash);
            while matches != 0 {
                let slot = self.slot(group * GROUP + matches.trailing_zeros() as usize / 8);
                if self.packing.matches(key, |word| slot[1 + word].load(Relaxed)) {
                    return Ok(&slot[0]);
                }
                matches &= matches - 1;
            }
            if let empty @ 1.. = !tags & HIGH_BITS {
                return Err(group * GROUP + empty.trailing_zeros() as usize / 8);
            }
            group = if group + 1 == self.tags.len() { 0 } else { group + 1 };
        }
    }

    /// Fills the first empty slot of a group. No other thread can write to that group meanwhile.
    #[inline]
    fn fill(&self, number: usize, key: &[u8], hash: u64, head: u32) {
        let (slot, tags) = (self.slot(number), &self.tags[number / GROUP]);
        self.packing.pack(key, |word, bits| {
            slot[1 + word].store(slot[1 + word].load(Relaxed) | bits, Relaxed);
        });
        slot[0].store(head, Relaxed);
        tags.store(tags.load(Relaxed) | tag(hash) << (number % GROUP * 8), Release);
    }
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash & 0x7f | 0x80
}

/// The high bit of each of the `tags` that is that of `hash`. A borrow may mark a taken slot after
/// such a one too.
#[inline(always)]
fn matching(tags: u64, hash: u64) -> u64 {
    let differences = tags ^ (tag(hash) * LOW_BITS);
    differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
}
