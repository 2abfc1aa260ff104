//! An open-addressed table of packed keys, which threads read and fill without locks.
//!
//! A slot is a head and then the words of its key, in halves, so that most look-ups touch one cache
//! line. A key lies in a window that begins at its home, with no empty slot before it (linear
//! probing). A writer takes a slot by setting its head to [`WRITING`], and sets the real head last.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::packing::{NO_WORDS, Words};
use crate::base::platform::{self, Pages};
use crate::base::{Budget, Error, ErrorKind, Poller, Result};

pub(super) const WRITING: u32 = u32::MAX;

/// While three slots in four are taken, about one key in a billion needs more.
const MAX_WINDOW: usize = if cfg!(test) { 24 } else { 512 };
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Shard {
    memory: Pages<AtomicU32>,
    /// The slots at which a window may begin.
    homes: usize,
    /// The halves in a slot, and in a window.
    stride: usize,
    window: usize,
    taken: Box<Counter>,
    /// One key in so many is counted, since threads would wait for each other to count all.
    sampling: usize,
}

/// On cache lines of its own, so that counting does not slow other threads' reads.
#[repr(align(128))]
struct Counter(AtomicUsize);

enum Probe<'a> {
    Found(&'a AtomicU32, u32),
    Empty(&'a [AtomicU32]),
    /// The key is not in its window, which is full.
    Full,
}

impl Shard {
    /// A shard that `len` keys of so many `words` fill to about half.
    pub fn with_room(len: usize, words: usize, budget: &Budget) -> Result<Self> {
        let (homes, stride) =
            (2 * len + (4 * len).clamp(32, 1024) + len.min(1 << 16) / 4, 1 + 2 * words);
        let (window, slot_bytes) = (homes.min(MAX_WINDOW), stride * size_of::<u32>());
        let mut bytes = (homes + window).saturating_mul(slot_bytes);
        // Only then does Linux align it for huge pages.
        if bytes > HUGE_PAGE * 3 / 4 {
            let least = if bytes > 2 * HUGE_PAGE { bytes - HUGE_PAGE / 2 } else { bytes };
            bytes = least.checked_next_multiple_of(HUGE_PAGE).unwrap_or(bytes);
        }
        budget.claim::<u8>(bytes)?;
        let memory = Pages::zeroed(bytes / size_of::<u32>()).map_err(|cause| {
            Error::new(ErrorKind::Memory, format!("there is no room for a table: {cause}"))
        })?;
        let (homes, taken) = (bytes / slot_bytes - window, Box::new(Counter(0.into())));
        let sampling = if homes < 1 << 16 { 1 } else { 16 };
        Ok(Self { memory, homes, stride, window: window * stride, taken, sampling })
    }

    /// About how many keys it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed)
    }

    /// How many keys it is meant for.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.homes / 4 * 3
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.memory)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let home = self.memory.as_ptr().wrapping_add(self.home(hash));
        platform::prefetch(home);
        // The end of the second slot.
        platform::prefetch(home.wrapping_add(2 * self.stride));
    }

    /// The head of a key, or 0. It is `None` if the key is absent and may have been turned away.
    #[inline(always)]
    pub fn get(&self, words: &[u64], hash: u64) -> Option<u32> {
        match self.probe(words, hash) {
            Probe::Found(_, head) => Some(head),
            Probe::Empty(_) => Some(0),
            Probe::Full => None,
        }
    }

    /// Changes the head of a key, and gives the old one. Gives `None` if it cannot be added.
    #[inline(always)]
    pub fn update(&self, words: &[u64], hash: u64, change: impl Fn(u32) -> u32) -> Option<u32> {
        loop {
            match self.probe(words, hash) {
                Probe::Found(head, old) => {
                    if head.compare_exchange(old, change(old), Relaxed, Relaxed).is_ok() {
                        return Some(old);
                    }
                }
                Probe::Empty(slot) => {
                    if slot[0].compare_exchange(0, WRITING, Relaxed, Relaxed).is_ok() {
                        fill(slot, words, change(0));
                        if (hash >> 8) as usize & (self.sampling - 1) == 0 {
                            self.taken.0.fetch_add(self.sampling, Relaxed);
                        }
                        return Some(0);
                    }
                }
                Probe::Full => return None,
            }
        }
    }

    /// Adds a key that is absent, and tells whether there was room.
    #[inline(always)]
    pub fn insert(&mut self, words: &[u64], hash: u64, head: u32) -> bool {
        let Probe::Empty(slot) = self.probe(words, hash) else { return false };
        fill(slot, words, head);
        *self.taken.0.get_mut() += 1;
        true
    }

    /// Forgets the keys that `keep` refuses, given their slot and head, and closes the gaps.
    pub fn retain(
        &mut self,
        hash: impl Fn(&[u64]) -> u64,
        keep: impl Fn(usize, u32) -> bool,
        poller: &mut Poller,
    ) -> Result<()> {
        let (mut buffer, mut kept) = (NO_WORDS, 0);
        for (number, slot) in self.memory.chunks_exact(self.stride).enumerate() {
            let head = slot[0].load(Relaxed);
            if head == 0 {
                // No key beyond an empty slot has its home before it, so the shard is sound here.
                poller.tick()?;
                continue;
            }
            slot[0].store(0, Relaxed);
            if keep(number, head) {
                let words = read(slot, &mut buffer);
                if let Probe::Empty(slot) = self.probe(words, hash(words)) {
                    fill(slot, words, head);
                    kept += 1;
                }
            }
        }
        *self.taken.0.get_mut() = kept;
        Ok(())
    }

    /// Visits the number, the words and the head of each slot that is taken. No thread may be writing.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(usize, &[u64], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffer = NO_WORDS;
        for (number, slot) in self.memory.chunks_exact(self.stride).enumerate() {
            if let head @ 1.. = slot[0].load(Relaxed) {
                visit(number, read(slot, &mut buffer), head)?;
            }
        }
        Ok(())
    }

    /// Homes go in the order of their hashes, so a shard is copied into a larger one in order.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.homes as u128) >> 64) as usize * self.stride
    }

    #[inline(always)]
    fn probe(&self, words: &[u64], hash: u64) -> Probe<'_> {
        let (home, stride) = (self.home(hash), self.stride);
        let window = &self.memory[home..home + self.window];
        match *words {
            [] => Probe::Full,
            [word] => scan(window, 3, |key| join(&key[0], &key[1]) == word),
            [first, ref others @ ..] => scan(window, stride, |key| {
                let is_equal = |([low, high], &word): (&[_; 2], _)| join(low, high) == word;
                join(&key[0], &key[1]) == first
                    && key[2..].as_chunks().0.iter().zip(others).all(is_equal)
            }),
        }
    }
}

#[inline(always)]
fn scan(
    mut window: &[AtomicU32],
    stride: usize,
    is_key: impl Fn(&[AtomicU32]) -> bool,
) -> Probe<'_> {
    while let Some((slot @ [head, _, _, ..], later)) = window.split_at_checked(stride) {
        match head.load(Acquire) {
            0 => return Probe::Empty(slot),
            WRITING => std::hint::spin_loop(),
            found if is_key(&slot[1..]) => return Probe::Found(head, found),
            _ => window = later,
        }
    }
    Probe::Full
}

#[inline(always)]
fn join(low: &AtomicU32, high: &AtomicU32) -> u64 {
    u64::from(low.load(Relaxed)) | u64::from(high.load(Relaxed)) << 32
}

#[inline(always)]
fn read<'a>(slot: &[AtomicU32], buffer: &'a mut Words) -> &'a [u64] {
    let halves = slot[1..].as_chunks().0;
    buffer.iter_mut().zip(halves).for_each(|(word, [low, high])| *word = join(low, high));
    &buffer[..halves.len()]
}

#[inline(always)]
fn fill(slot: &[AtomicU32], words: &[u64], head: u32) {
    for ([low, high], &word) in slot[1..].as_chunks().0.iter().zip(words) {
        low.store(word as u32, Relaxed);
        high.store((word >> 32) as u32, Relaxed);
    }
    slot[0].store(head, Release);
}
