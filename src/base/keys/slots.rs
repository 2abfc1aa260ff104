//! An open-addressed table of packed keys, which threads read and fill without locks.
//!
//! A slot is a head and then the words of a key. The head is 0 while the slot is empty, and
//! [`WRITING`] while its key is being written. After that the key never changes.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::base::platform::Pages;
use crate::base::{Error, ErrorKind, Result};

pub(super) const WRITING: u32 = u32::MAX;

pub(super) struct Slots {
    memory: Pages<AtomicU32>,
    /// The words in a slot.
    stride: usize,
    count: usize,
    /// How many slots may be taken.
    capacity: usize,
    taken: Counter,
}

/// On cache lines of its own, so that counting does not slow other threads' reads.
#[repr(align(128))]
struct Counter(AtomicUsize);

impl Slots {
    pub fn new(count: usize, key_words: usize) -> Result<Self> {
        let stride = 1 + key_words;
        let memory = Pages::zeroed(count.saturating_mul(stride)).map_err(|cause| {
            Error::new(ErrorKind::Memory, format!("there is no room for a table: {cause}"))
        })?;
        Ok(Self { memory, stride, count, capacity: count / 5 * 4, taken: Counter(0.into()) })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.memory)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed).min(self.capacity)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() == self.capacity
    }

    /// Where the search for a key begins. Slots go in the order of their hashes, so a table is
    /// copied into a larger one in order.
    #[inline(always)]
    pub fn home(&self, hash: u64) -> &[AtomicU32] {
        let slot = ((u128::from(hash) * self.count as u128) >> 64) as usize;
        &self.memory[slot * self.stride..]
    }

    /// The slot that has `key`, or else the empty one where it belongs, and its head.
    #[inline(always)]
    pub fn find<'a>(&'a self, key: &[u32], home: &'a [AtomicU32]) -> (&'a [AtomicU32], u32) {
        let mut rest = home;
        loop {
            let Some((slot, after)) = rest.split_at_checked(1 + key.len()) else {
                rest = &self.memory;
                continue;
            };
            let head = slot[0].load(Acquire);
            if head == WRITING {
                std::hint::spin_loop();
                continue;
            }
            if head == 0 || slot[1..].iter().zip(key).all(|(word, own)| word.load(Relaxed) == *own)
            {
                return (slot, head);
            }
            rest = after;
        }
    }

    /// Changes the head of `key`, and gives the old one. Gives `None` if there is no room.
    #[inline]
    pub fn update(&self, key: &[u32], hash: u64, change: impl Fn(u32) -> u32) -> Option<u32> {
        loop {
            let (slot, head) = self.find(key, self.home(hash));
            if head != 0 {
                if slot[0].compare_exchange(head, change(head), Release, Relaxed).is_ok() {
                    return Some(head);
                }
            } else if self.is_full() || self.taken.0.fetch_add(1, Relaxed) >= self.capacity {
                return None;
            } else if slot[0].compare_exchange(0, WRITING, Acquire, Relaxed).is_ok() {
                fill(slot, key, change(0));
                return Some(0);
            }
        }
    }

    /// Adds `key` unless it is there. There must be room.
    #[inline]
    pub fn insert(&mut self, key: &[u32], hash: u64, head: u32) {
        if let (slot, 0) = self.find(key, self.home(hash)) {
            fill(slot, key, head);
            *self.taken.0.get_mut() += 1;
        }
    }

    /// Visits the number, the key and the head of each slot that is taken. No thread may be writing.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(usize, &[u32], u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut key = vec![0; self.stride - 1];
        for (number, slot) in self.memory.chunks_exact(self.stride).enumerate() {
            if let head @ 1.. = slot[0].load(Relaxed) {
                key.iter_mut().zip(&slot[1..]).for_each(|(own, word)| *own = word.load(Relaxed));
                visit(number, &key, head)?;
            }
        }
        Ok(())
    }
}

#[inline]
fn fill(slot: &[AtomicU32], key: &[u32], head: u32) {
    slot[1..].iter().zip(key).for_each(|(word, &own)| word.store(own, Relaxed));
    slot[0].store(head, Release);
}
