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
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Pattern {
    sample: Box<[u8]>,
    varying: Box<[u8]>,
}

impl Pattern {
    pub fn of(key: &[u8]) -> Self {
        Self { sample: key.into(), varying: vec![0; key.len()].into() }
    }

    /// The length of the keys.
    pub fn len(&self) -> usize {
        self.sample.len()
    }

    pub fn include(&mut self, key: &[u8]) {
        for ((varying, sample), byte) in self.varying.iter_mut().zip(&self.sample).zip(key) {
            *varying |= sample ^ byte;
        }
    }
}

/// A one-to-one map from the keys that fit a pattern to so many `words`.
pub(super) struct Packing {
    pub pattern: Pattern,
    pub words: usize,
    /// In the order of their words.
    chunks: Vec<Chunk>,
}

struct Chunk {
    offset: u32,
    sample: u32,
    varying: u32,
    /// The bits that must be as in the sample.
    fixed: u32,
    rotation: u32,
    word: u32,
    /// All ones if the chunk before it goes into the same word, and else 0.
    carried: u32,
}

impl Packing {
    pub fn new(pattern: Pattern) -> Self {
        let (len, mut taken, mut chunks) = (pattern.sample.len(), vec![0_u32], Vec::new());
        for start in (0..len).step_by(CHUNK) {
            // The last chunk ends with the key, and ignores the bytes that it shares with another.
            let offset = start.min(len.saturating_sub(CHUNK));
            let own = u32::MAX << (8 * (start - offset));
            let varying = load(&pattern.varying, offset) & own;
            let place_in = |(word, &taken): (usize, &u32)| {
                let is_free = |&rotation: &u32| varying.rotate_left(rotation) & taken == 0;
                (0..u32::BITS).find(is_free).map(|rotation| (word, rotation))
            };
            let (word, rotation) =
                taken.iter().enumerate().find_map(place_in).unwrap_or((taken.len(), 0));
            taken.resize(taken.len().max(word + 1), 0);
            taken[word] |= varying.rotate_left(rotation);
            let (sample, fixed) = (load(&pattern.sample, offset), own & !varying);
            let (offset, word) = (offset as u32, word as u32);
            chunks.push(Chunk { offset, sample, varying, fixed, rotation, word, carried: 0 });
        }
        chunks.sort_by_key(|chunk| chunk.word);
        for word in chunks.chunk_by_mut(|a, b| a.word == b.word) {
            word[1..].iter_mut().for_each(|chunk| chunk.carried = u32::MAX);
        }
        Self { pattern, words: taken.len(), chunks }
    }

    /// Writes the words of `key`, and tells whether it fits the pattern.
    #[inline(always)]
    pub fn pack(&self, key: &[u8], words: &mut [u32]) -> bool {
        let (mut word, mut misfit) = (0, 0);
        for chunk in &self.chunks {
            let changed = load(key, chunk.offset as usize) ^ chunk.sample;
            misfit |= changed & chunk.fixed;
            word = word & chunk.carried | (changed & chunk.varying).rotate_left(chunk.rotation);
            words[chunk.word as usize] = word;
        }
        misfit == 0
    }

    pub fn unpack(&self, words: &[u32], key: &mut Vec<u8>) {
        key.clear();
        key.extend_from_slice(&self.pattern.sample);
        for chunk in &self.chunks {
            let changed = words[chunk.word as usize].rotate_right(chunk.rotation) & chunk.varying;
            let bytes = key[chunk.offset as usize..].iter_mut().zip(changed.to_le_bytes());
            bytes.for_each(|(byte, change)| *byte ^= change);
        }
    }
}

/// The chunk at `offset`, or the whole of a key that is shorter than a chunk.
#[inline(always)]
fn load(key: &[u8], offset: usize) -> u32 {
    match key.get(offset..offset + CHUNK) {
        Some(&[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]),
        _ => key.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u32::from(byte)),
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
        assert_eq!(Packing::new(pattern).words, 1);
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
            let packing = Packing::new(pattern);
            let (mut key, mut words) = (changed(&|at| bytes[at].1), vec![7; packing.words]);
            let mut unpacked = Vec::new();
            prop_assert!(packing.pack(&key, &mut words));
            packing.unpack(&words, &mut unpacked);
            prop_assert_eq!(&unpacked, &key);
            let (at, bit) = (stray.0.index(key.len()), 1 << (stray.1 % 8));
            key[at] ^= bit;
            prop_assert_eq!(packing.pack(&key, &mut words), varying[at] & bit != 0);
        }
    }
}
