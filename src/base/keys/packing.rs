//! Packs keys of one length into a few words, by leaving out the bits that never vary.
//!
//! 1. A [`Pattern`] is one key, and the bits in which any other has differed from it.
//! 2. The key is cut into chunks of four bytes. Each is rotated until its varying bits fall on free
//!    bits of some word, so packing a chunk takes a mask and a rotation on any processor.
//!
//! For example, a board of 24 cells that are each the byte 16 or 17 has six chunks, in each of which
//! the bits `0x01010101` vary. Rotated by 0 to 5 places, they share one word.

const CHUNK: usize = size_of::<u32>();

/// What some keys of one length have in common.
pub(super) struct Pattern {
    sample: Box<[u8]>,
    varying: Box<[u8]>,
}

impl Pattern {
    pub fn of(key: &[u8]) -> Self {
        Self { sample: key.into(), varying: vec![0; key.len()].into() }
    }

    pub fn include(&mut self, key: &[u8]) {
        for ((varying, sample), byte) in self.varying.iter_mut().zip(&self.sample).zip(key) {
            *varying |= sample ^ byte;
        }
    }
}

/// A one-to-one map from the keys that fit a pattern to so many `words`.
pub(super) struct Packing {
    pub words: usize,
    len: usize,
    chunks: Box<[Chunk]>,
}

struct Chunk {
    sample: u32,
    varying: u32,
    rotation: u16,
    word: u16,
}

impl Chunk {
    #[inline(always)]
    fn unpack(&self, word: impl Fn(usize) -> u32) -> u32 {
        self.sample ^ word(self.word.into()).rotate_right(self.rotation.into()) & self.varying
    }
}

impl Packing {
    pub fn new(pattern: &Pattern) -> Self {
        let mut taken = vec![0_u32];
        let place = |(sample, varying): (&[u8], &[u8])| {
            let (sample, varying) = (last_chunk(sample), last_chunk(varying));
            let place_in = |(word, &taken): (usize, &u32)| {
                let is_free = |&rotation: &u32| varying.rotate_left(rotation) & taken == 0;
                (0..u32::BITS).find(is_free).map(|rotation| (word, rotation))
            };
            let (word, rotation) =
                taken.iter().enumerate().find_map(place_in).unwrap_or((taken.len(), 0));
            taken.resize(taken.len().max(word + 1), 0);
            taken[word] |= varying.rotate_left(rotation);
            Chunk { sample, varying, rotation: rotation as u16, word: word as u16 }
        };
        let chunks =
            pattern.sample.chunks(CHUNK).zip(pattern.varying.chunks(CHUNK)).map(place).collect();
        Self { words: taken.len(), len: pattern.sample.len(), chunks }
    }

    /// Calls `visit` with each chunk and its bytes in `key`.
    #[inline(always)]
    fn for_each(&self, key: &[u8], mut visit: impl FnMut(&Chunk, u32)) {
        let (last, whole) = self.chunks.split_last().expect("no key is empty");
        for (chunk, bytes) in whole.iter().zip(key.as_chunks().0) {
            visit(chunk, u32::from_le_bytes(*bytes));
        }
        visit(last, last_chunk(key));
    }

    #[inline]
    pub fn fits(&self, key: &[u8]) -> bool {
        let mut misfit = 0;
        self.for_each(key, |chunk, bytes| misfit |= (bytes ^ chunk.sample) & !chunk.varying);
        misfit == 0
    }

    /// Calls `add_bits` with the number of a word and some of its bits, for a key that fits.
    #[inline]
    pub fn pack(&self, key: &[u8], mut add_bits: impl FnMut(usize, u32)) {
        self.for_each(key, |chunk, bytes| {
            add_bits(chunk.word.into(), (bytes ^ chunk.sample).rotate_left(chunk.rotation.into()));
        });
    }

    /// Whether the words unpack to `key`, which need not fit.
    #[inline(always)]
    pub fn matches(&self, key: &[u8], word: impl Fn(usize) -> u32) -> bool {
        let mut difference = 0;
        self.for_each(key, |chunk, bytes| difference |= bytes ^ chunk.unpack(&word));
        difference == 0
    }

    #[inline]
    pub fn unpack(&self, word: impl Fn(usize) -> u32, key: &mut Vec<u8>) {
        key.resize(CHUNK * self.chunks.len(), 0);
        for (chunk, bytes) in self.chunks.iter().zip(key.as_chunks_mut().0) {
            *bytes = chunk.unpack(&word).to_le_bytes();
        }
        key.truncate(self.len);
    }
}

/// The last chunk of a key, filled up with zeros.
#[inline(always)]
fn last_chunk(key: &[u8]) -> u32 {
    match key.last_chunk() {
        Some(&end) => u32::from_le_bytes(end) >> (8 * (key.len().wrapping_neg() % CHUNK)),
        None => key.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u32::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_board_of_24_cells_takes_one_word() {
        let mut pattern = Pattern::of(&[16; 24]);
        pattern.include(&[17; 24]);
        assert_eq!(Packing::new(&pattern).words, 1);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_key_comes_back_if_it_fits(
            bytes in vec((any::<[u8; 4]>(), any::<u8>()), 1..24),
            stray in any::<(prop::sample::Index, u8)>(),
        ) {
            let sample = Vec::from_iter(bytes.iter().map(|(byte, _)| byte[0]));
            let varying = Vec::from_iter(bytes.iter().map(|(byte, _)| byte[1] & byte[2]));
            let changed = |change: &dyn Fn(usize) -> u8| {
                Vec::from_iter((0..bytes.len()).map(|at| sample[at] ^ varying[at] & change(at)))
            };
            let mut pattern = Pattern::of(&sample);
            pattern.include(&changed(&|_| u8::MAX));
            let packing = Packing::new(&pattern);
            let (mut key, mut words) = (changed(&|at| bytes[at].1), vec![0; packing.words]);
            let mut unpacked = Vec::new();
            packing.pack(&key, |word, bits| words[word] |= bits);
            prop_assert!(packing.fits(&key) && packing.matches(&key, |word| words[word]));
            packing.unpack(|word| words[word], &mut unpacked);
            prop_assert_eq!(&unpacked, &key);
            let (at, bit) = (stray.0.index(key.len()), 1 << (stray.1 % 8));
            key[at] ^= bit;
            prop_assert_eq!(packing.fits(&key), varying[at] & bit != 0);
            prop_assert!(!packing.matches(&key, |word| words[word]));
        }
    }
}
