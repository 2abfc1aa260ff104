//! Numbers names in the order of their first appearance.
//!
//! With millions of names, cache misses take most of the time. So a short name is stored in its slot
//! of the hash table, and the slots of a batch of names are prefetched together.

use std::hash::BuildHasher;
use std::hint::black_box;

use foldhash::fast::RandomState;

use super::Vertex;
use super::digraph::check_size;
use crate::base::{Budget, Result};

#[derive(Debug)]
pub(super) struct Interner {
    text: String,
    /// The name of `v` is `text[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    /// Open addressing with linear probing. The length is a power of two.
    slots: Vec<Slot>,
    hasher: RandomState,
}

/// ```text
/// 127      96 95     88 87                 0
/// vertex + 1 | length  | a short name
/// vertex + 1 | LONG    | the hash of a name
/// ```
/// The low 96 bits are the key. An empty slot is 0.
type Slot = u128;
const KEY: Slot = (1 << 96) - 1;
const SHORT: usize = 11;
const LONG: Slot = 0xff << 88;

impl Default for Interner {
    fn default() -> Self {
        Self { text: String::new(), starts: vec![0], slots: vec![0; 16], hasher: <_>::default() }
    }
}

impl Interner {
    /// How many names are worth giving to [`Interner::intern_all`] at once.
    pub const BATCH: usize = 64;

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn name(&self, v: Vertex) -> &str {
        &self.text[self.starts[v as usize]..self.starts[v as usize + 1]]
    }

    pub fn find(&self, name: &str) -> Option<Vertex> {
        self.probe(name, self.key(name)).ok()
    }

    pub fn intern(&mut self, name: &str, budget: &Budget) -> Result<Vertex> {
        self.intern_keyed(name, self.key(name), budget)
    }

    /// Interns `names` in order, and hands each vertex to `found`.
    pub fn intern_all(
        &mut self,
        names: &[impl AsRef<str>],
        budget: &Budget,
        mut found: impl FnMut(Vertex),
    ) -> Result<()> {
        for names in names.chunks(Self::BATCH) {
            let mut keys = [0; Self::BATCH];
            keys.iter_mut().zip(names).for_each(|(key, name)| *key = self.key(name.as_ref()));
            // Loads that do not depend on each other overlap, and leave the slots in the cache.
            black_box(keys.iter().fold(0, |all, &key| all | self.slots[self.home(key)]));
            for (name, key) in names.iter().zip(keys) {
                found(self.intern_keyed(name.as_ref(), key, budget)?);
            }
        }
        Ok(())
    }

    /// Interns the names of `other`, and returns the new number of each of its vertices.
    pub fn merge(&mut self, other: &Self, budget: &Budget) -> Result<Vec<Vertex>> {
        let mut here = Vec::with_capacity(other.len());
        let mut names = Vec::with_capacity(Self::BATCH);
        for first in (0..other.len()).step_by(Self::BATCH) {
            names.clear();
            names.extend((first..other.len()).take(Self::BATCH).map(|v| other.name(v as Vertex)));
            self.intern_all(&names, budget, |v| here.push(v))?;
        }
        Ok(here)
    }

    #[inline]
    fn key(&self, name: &str) -> Slot {
        let bytes = name.as_bytes();
        let length = bytes.len();
        // Two overlapping loads cover any length with no loop: bytes 0..4 and 2..6 for a length of 6.
        let packed = if length > SHORT {
            return LONG | Slot::from(self.hasher.hash_one(name));
        } else if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Slot::from(u64::from_le_bytes(low))
                | Slot::from(u64::from_le_bytes(high)) << (8 * (length - 8))
        } else if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Slot::from(u32::from_le_bytes(low))
                | Slot::from(u32::from_le_bytes(high)) << (8 * (length - 4))
        } else {
            bytes.iter().rev().fold(0, |packed, &byte| packed << 8 | Slot::from(byte))
        };
        (length as Slot) << 88 | packed
    }

    #[inline]
    fn home(&self, key: Slot) -> usize {
        self.hasher.hash_one(key) as usize & (self.slots.len() - 1)
    }

    /// The vertex of this name, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, name: &str, key: Slot) -> Result<Vertex, usize> {
        let mut at = self.home(key);
        loop {
            let slot = self.slots[at];
            let v = ((slot >> 96) as Vertex).checked_sub(1).ok_or(at)?;
            if slot & KEY == key && (name.len() <= SHORT || self.name(v) == name) {
                return Ok(v);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn intern_keyed(&mut self, name: &str, key: Slot, budget: &Budget) -> Result<Vertex> {
        self.probe(name, key).or_else(|empty| {
            let count = self.len() + 1;
            check_size(count, "vertices")?;
            self.slots[empty] = (count as Slot) << 96 | key;
            self.text.push_str(name);
            self.starts.push(self.text.len());
            if count > self.slots.len() / 8 * 5 {
                self.grow(budget)?;
            }
            if count.is_multiple_of(1 << 12) {
                budget.poll()?;
            }
            Ok(count as Vertex - 1)
        })
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let size = 2 * self.slots.len();
        budget.claim::<Slot>(size)?;
        let old = std::mem::replace(&mut self.slots, vec![0; size]);
        for slot in old.into_iter().filter(|&slot| slot != 0) {
            let mut at = self.home(slot & KEY);
            while self.slots[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            self.slots[at] = slot;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(40))]

        #[test]
        fn numbers_names_as_a_plain_list_does(
            names in prop::collection::vec(("a{0,13}", "[a\0é]{0,2}"), 0..300),
        ) {
            let names: Vec<_> = names.into_iter().map(|(stem, end)| stem + &end).collect();
            let (mut interner, mut found, mut plain) = (Interner::default(), vec![], vec![]);
            interner.intern_all(&names, &Budget::new(), |v| found.push(v)).unwrap();
            for (name, v) in names.iter().zip(found) {
                if !plain.contains(&name) {
                    plain.push(name);
                }
                prop_assert_eq!((plain[v as usize], interner.name(v)), (name, &name[..]));
                prop_assert_eq!(interner.find(name), Some(v));
            }
            prop_assert_eq!((interner.len(), interner.find("b")), (plain.len(), None));
        }
    }
}
