//! The keys of one length, packed alike.

use super::packing::{MAX_PACKED_BYTES, NO_WORDS, Packing, Pattern, Words};
use super::shard::Shard;
use crate::base::{Budget, Error, Result};

/// A class with more keys than this is split, so that it need not be copied all at once.
const MAX_UNSPLIT: usize = if cfg!(test) { 200 } else { 1 << 19 };
const SHARDS: usize = 8;
/// Repacking costs more than it saves, until one key in so many does not fit.
const KEYS_PER_MISFIT: usize = if cfg!(test) { 32 } else { 256 };

pub(super) struct Class {
    pattern: Pattern,
    pub packing: Packing,
    /// One, or [`SHARDS`].
    pub shards: Vec<Shard>,
}

impl Class {
    /// An empty class that will take `keys`, of which there must be one.
    pub fn new(keys: &[&[u8]], budget: &Budget) -> Result<Self> {
        let mut pattern = Pattern::of(keys[0]);
        keys.iter().for_each(|key| pattern.include(key));
        let packing = Packing::new(&pattern);
        Ok(Self {
            shards: vec![Shard::with_room(keys.len(), packing.words, budget)?],
            pattern,
            packing,
        })
    }

    /// A shard takes its homes from the highest bits of a hash, so this takes the lowest.
    #[inline(always)]
    pub fn shard(&self, hash: u64) -> &Shard {
        &self.shards[hash as usize & (self.shards.len() - 1)]
    }

    /// Prepares for the `waiting` keys, and for more. If it is stopped, nothing is lost.
    pub fn make_room(&mut self, waiting: &[&[u8]], seed: u64, budget: &Budget) -> Result<()> {
        let (mut pattern, mut words, mut misfits) = (self.pattern.clone(), NO_WORDS, 0);
        for key in waiting {
            pattern.include(key);
            misfits += usize::from(!self.packing.pack(key, &mut words));
        }
        let len = self.shards.iter().map(Shard::len).sum::<usize>() + waiting.len();
        let each = waiting.len() / self.shards.len();
        // Those that are nearly full grow too, so that the search is interrupted less often.
        let must_grow = |shard: &Shard| shard.len() + each > shard.capacity() / 8 * 7;
        let is_growing_whole = matches!(&self.shards[..], [only] if must_grow(only));
        let pieces = if len > MAX_UNSPLIT { SHARDS } else { 1 };
        if misfits > 0 && (is_growing_whole || misfits * KEYS_PER_MISFIT > len) {
            // The spare bits of the old packing have let in keys that its pattern does not have.
            self.try_for_each(budget, |key| pattern.include(key))?;
            let (packing, mut key) = (Packing::new(&pattern), [0; MAX_PACKED_BYTES]);
            let repack = |old: &[u64], new: &mut Words| {
                packing.pack(self.packing.unpack(old, &mut key), new);
            };
            self.shards = copy(&self.shards, [len, pieces, packing.words], repack, seed, budget)?;
            (self.pattern, self.packing) = (pattern, packing);
            return Ok(());
        }
        let same = |old: &[u64], new: &mut Words| {
            new.iter_mut().zip(old).for_each(|(to, from)| *to = *from)
        };
        for index in 0..self.shards.len() {
            let old = &self.shards[index..=index];
            if must_grow(&old[0]) {
                let pieces = if is_growing_whole { pieces } else { 1 };
                let size = [old[0].len() + each, pieces, self.packing.words];
                let new = copy(old, size, same, seed, budget)?;
                self.shards.splice(index..=index, new);
            }
        }
        Ok(())
    }

    fn try_for_each(&self, budget: &Budget, mut visit: impl FnMut(&[u8])) -> Result<()> {
        let (mut key, mut poller) = ([0; MAX_PACKED_BYTES], budget.poller());
        self.shards.iter().try_for_each(|shard| {
            shard.try_for_each(|_, words, _| {
                visit(self.packing.unpack(words, &mut key));
                poller.tick()
            })
        })
    }
}

/// Copies the `old` shards into so many `pieces`, with room for `len` keys of so many `words`.
fn copy(
    old: &[Shard],
    [mut len, pieces, words]: [usize; 3],
    mut convert: impl FnMut(&[u64], &mut Words),
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Shard>> {
    let (mut buffer, mut poller) = (NO_WORDS, budget.poller());
    loop {
        budget.poll()?;
        let new = (0..pieces).map(|_| Shard::with_room(len / pieces, words, budget));
        let (mut new, mut is_whole) = (new.collect::<Result<Vec<_>>>()?, true);
        for shard in old {
            shard.try_for_each::<Error>(|_, packed, head| {
                convert(packed, &mut buffer);
                let hash = hash(seed, &buffer[..words]);
                is_whole &= new[hash as usize & (pieces - 1)].insert(&buffer[..words], hash, head);
                poller.tick()
            })?;
        }
        if is_whole {
            return Ok(new);
        }
        len += len / 4 + pieces;
    }
}

/// The keys of a game differ in few bits, so a last round is needed to spread them.
#[inline(always)]
pub(super) fn hash(seed: u64, words: &[u64]) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(words.iter().fold(seed, |hash, word| mix(hash ^ word)))
}
