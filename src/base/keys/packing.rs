//! Packs keys of one length into a few words, by leaving out the bits that never vary.
//!
//! 1. A [`Pattern`] is one key, and the bits in which any other has differed from it.
//! 2. The key is cut into chunks of eight bytes. Of a byte with two values, such as `x` and `.`, one
//!    bit is enough. A multiplication gives the others, which are then cancelled.
//! 3. Each chunk is rotated until its varying bits fall on free bits of the last word, or else begins
//!    a new word. All this is quick on any processor.
//!
//! For example, a board of 24 cells that are each the byte 16 or 17 has three chunks, in each of which
//! the lowest bit of every byte varies. Rotated by 0, 1 and 2 places, they share one word.

pub(super) const CHUNK: usize = size_of::<u64>();
const MAX_WORDS: usize = 64;
pub(super) const MAX_PACKED_BYTES: usize = MAX_WORDS * CHUNK;

/// Room for any packed key.
pub(super) type Words = [u64; MAX_WORDS];
pub(super) const NO_WORDS: Words = [0; MAX_WORDS];

/// What some keys of one length have in common.
#[derive(Clone)]
pub(super) struct Pattern {
    sample: Box<[u8]>,
    varying: Box<[u8]>,
    /// Whether a byte has had more than two values.
    is_mixed: Box<[bool]>,
}

impl Pattern {
    pub fn of(key: &[u8]) -> Self {
        let (varying, is_mixed) = (vec![0; key.len()].into(), vec![false; key.len()].into());
        Self { sample: key.into(), varying, is_mixed }
    }

    pub fn include(&mut self, key: &[u8]) {
        let changes = self.sample.iter().zip(key).map(|(sample, byte)| sample ^ byte);
        for ((varying, is_mixed), change) in
            self.varying.iter_mut().zip(&mut self.is_mixed).zip(changes)
        {
            *is_mixed |= (change != 0) & (*varying != 0) & (change != *varying);
            *varying |= change;
        }
    }
}

/// A one-to-one map from the keys that fit a pattern, and some more, to so many `words`.
pub(super) struct Packing {
    pub words: usize,
    len: usize,
    chunks: Box<[Chunk]>,
}

struct Chunk {
    sample: u64,
    /// The bits in which a key that fits is like the sample.
    fixed: u64,
    /// All ones if it shares its word with the chunk before, or else 0.
    shared: u64,
    /// The lowest varying bit of some two-valued bytes, and what it is multiplied by to give the rest.
    leaders: u64,
    followers: u64,
    rotation: u32,
    word: u32,
}

impl Chunk {
    /// It is not yet placed in a word.
    fn new(sample: &[u8], varying: &[u8], is_mixed: &[bool]) -> Self {
        let two_valued =
            (0..sample.len()).filter(|&at| !is_mixed[at] && varying[at].count_ones() > 1);
        let bits = two_valued.clone().next_back().map_or(1, |at| varying[at]);
        let alike = two_valued.filter(|&at| varying[at] == bits);
        let leaders = alike.map(|at| 1 << (8 * at as u32 + bits.trailing_zeros())).sum::<u64>();
        let followers = u64::from(bits >> bits.trailing_zeros()) - 1;
        let fixed = !last_chunk(varying) | (leaders * followers);
        Self {
            sample: last_chunk(sample),
            fixed,
            shared: 0,
            leaders,
            followers,
            rotation: 0,
            word: 0,
        }
    }

    /// Flips the bits that follow a leader which has changed. It is its own inverse.
    #[inline(always)]
    fn cancel(&self, changed: u64) -> u64 {
        changed ^ (changed & self.leaders).wrapping_mul(self.followers)
    }
}

impl Packing {
    pub fn new(Pattern { sample, varying, is_mixed }: &Pattern) -> Self {
        let (mut chunks, mut word, mut taken) = (Vec::<Chunk>::new(), 0, 0_u64);
        // The last chunk of a word gets its spare bits, so that fewer keys will fail to fit.
        let close_word = |chunks: &mut [Chunk], taken: u64| {
            if let Some(last) = chunks.last_mut() {
                last.fixed &= taken.rotate_right(last.rotation);
            }
        };
        for start in (0..sample.len()).step_by(CHUNK) {
            let bytes = start..sample.len().min(start + CHUNK);
            let chunk =
                Chunk::new(&sample[bytes.clone()], &varying[bytes.clone()], &is_mixed[bytes]);
            let varying = !chunk.fixed;
            let free = (0..u64::BITS).find(|&rotation| varying.rotate_left(rotation) & taken == 0);
            if free.is_none() {
                close_word(&mut chunks, taken);
                (word, taken) = (word + 1, 0);
            }
            let (rotation, shared) = free.map_or((0, 0), |rotation| (rotation, u64::MAX));
            taken |= varying.rotate_left(rotation);
            chunks.push(Chunk { shared, rotation, word, ..chunk });
        }
        close_word(&mut chunks, taken);
        Self { words: word as usize + 1, len: sample.len(), chunks: chunks.into() }
    }

    /// Writes the words of `key`, and tells whether it fits.
    #[inline(always)]
    pub fn pack(&self, key: &[u8], words: &mut Words) -> bool {
        self.pack_and_copy(key, words, None)
    }

    /// The same, and it copies the chunks of the key.
    #[inline(always)]
    pub fn pack_and_copy(&self, key: &[u8], words: &mut Words, copies: Option<&mut [u64]>) -> bool {
        let (mut misfit, mut word) = (0, 0);
        let mut changes = |chunk: &Chunk, bytes: u64| {
            let changed = chunk.cancel(bytes ^ chunk.sample);
            misfit |= changed & chunk.fixed;
            changed.rotate_left(chunk.rotation)
        };
        if self.words == 1 {
            self.for_each(key, copies, |chunk, bytes| word |= changes(chunk, bytes));
            words[0] = word;
        } else {
            self.for_each(key, copies, |chunk, bytes| {
                word = word & chunk.shared | changes(chunk, bytes);
                words[chunk.word as usize % MAX_WORDS] = word;
            });
        }
        misfit == 0
    }

    /// Calls `visit` with each chunk and its bytes in `key`, and copies those.
    #[inline(always)]
    fn for_each(&self, key: &[u8], copies: Option<&mut [u64]>, mut visit: impl FnMut(&Chunk, u64)) {
        let last = (key.len() - 1) / CHUNK;
        let (chunks, mut copies) = (&self.chunks[..last + 1], copies.map(|it| &mut it[..last + 1]));
        let mut add = |at: usize, bytes: u64| {
            if let Some(copies) = &mut copies {
                copies[at] = bytes.to_le();
            }
            visit(&chunks[at], bytes);
        };
        let whole = &key.as_chunks().0[..last];
        (0..last).for_each(|at| add(at, u64::from_le_bytes(whole[at])));
        add(last, last_chunk(key));
    }

    pub fn unpack<'a>(&self, words: &[u64], key: &'a mut [u8; MAX_PACKED_BYTES]) -> &'a [u8] {
        for (chunk, bytes) in self.chunks.iter().zip(key.as_chunks_mut().0) {
            let changed = words[chunk.word as usize].rotate_right(chunk.rotation) & !chunk.fixed;
            *bytes = (chunk.sample ^ chunk.cancel(changed)).to_le_bytes();
        }
        &key[..self.len]
    }
}

/// The last chunk of a key, filled up with zeros.
#[inline(always)]
fn last_chunk(key: &[u8]) -> u64 {
    if let Some(&end) = key.last_chunk() {
        u64::from_le_bytes(end) >> (8 * (key.len().wrapping_neg() % CHUNK))
    } else if let (Some(&start), Some(&end)) = (key.first_chunk(), key.last_chunk()) {
        let [start, end] = [start, end].map(|half| u64::from(u32::from_le_bytes(half)));
        start | end << (8 * (key.len() - CHUNK / 2))
    } else {
        key.iter().rev().fold(0, |chunk, &byte| chunk << 8 | u64::from(byte))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_board_of_64_cells_takes_one_word() {
        let mut pattern = Pattern::of(&[b'x'; 64]);
        pattern.include(&[b'.'; 64]);
        assert_eq!(Packing::new(&pattern).words, 1);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_key_comes_back_if_it_fits(
            bytes in vec((any::<[u8; 4]>(), any::<u8>()), 1..40),
            stray in any::<(prop::sample::Index, u8)>(),
        ) {
            let sample = Vec::from_iter(bytes.iter().map(|(byte, _)| byte[0]));
            let varying = Vec::from_iter(bytes.iter().map(|(byte, _)| byte[1] & byte[2] & byte[3]));
            let changed = |change: &dyn Fn(usize) -> u8| {
                Vec::from_iter((0..bytes.len()).map(|at| sample[at] ^ varying[at] & change(at)))
            };
            let mut pattern = Pattern::of(&sample);
            // About half of the bytes have only two values.
            let some_bits = |at: usize| if bytes[at].1 < 128 { u8::MAX } else { bytes[at].1 };
            pattern.include(&changed(&|_| u8::MAX));
            pattern.include(&changed(&some_bits));
            let packing = Packing::new(&pattern);
            let (mut key, mut words) = (changed(&|at| some_bits(at) * (bytes[at].1 % 2)), NO_WORDS.map(|_| u64::MAX));
            let mut unpacked = [0; MAX_PACKED_BYTES];
            prop_assert!(packing.pack(&key, &mut words));
            prop_assert_eq!(packing.unpack(&words, &mut unpacked), &key);
            *stray.0.get_mut(&mut key) ^= 1 << (stray.1 % 8);
            let fits = packing.pack(&key, &mut words);
            prop_assert_eq!(packing.unpack(&words, &mut unpacked) == key, fits);
        }
    }
}
