//! Options that are looked up together, so that their cache misses overlap.

use std::ops::Range;

use super::KeyedGame;
use super::shard::NO_GUESS;
use super::table::KeyTable;

/// Some options, each a sum of parts. Its buffers serve for one position after another.
pub(crate) struct Batch<S> {
    /// The keys, end to end.
    bytes: Vec<u8>,
    /// The states that have no key.
    others: Vec<S>,
    parts: Vec<BatchPart>,
    /// Where the parts of each option end.
    ends: Vec<usize>,
    looked_up: usize,
}

/// One part of an option.
#[derive(Clone, Copy)]
pub(crate) struct BatchPart {
    /// Its place in `bytes`, or with a `len` of 0 in `others`.
    start: usize,
    len: u32,
    /// What the table had for it, or 0.
    pub head: u32,
    pub hash: u64,
    guess: usize,
}

impl BatchPart {
    #[inline]
    fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.len as usize
    }
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        let (bytes, others, parts, ends) = Default::default();
        Self { bytes, others, parts, ends, looked_up: 0 }
    }
}

impl<S> Batch<S> {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.others.clear();
        self.parts.clear();
        self.ends.clear();
        self.looked_up = 0;
    }

    #[inline]
    pub fn push_key(&mut self, key: &[u8]) {
        let (start, len) = (self.bytes.len(), key.len() as u32);
        self.parts.push(BatchPart { start, len, head: 0, hash: 0, guess: NO_GUESS });
        self.bytes.extend_from_slice(key);
    }

    pub fn push_other(&mut self, state: S) {
        self.parts.push(BatchPart {
            start: self.others.len(),
            len: 0,
            head: 0,
            hash: 0,
            guess: NO_GUESS,
        });
        self.others.push(state);
    }

    pub fn push<G: KeyedGame<State = S>>(&mut self, state: &S)
    where
        S: Clone,
    {
        match G::key(state) {
            Some(key) => self.push_key(key),
            None => self.push_other(state.clone()),
        }
    }

    /// Makes an option of the parts that were pushed since the last one.
    #[inline]
    pub fn end_option(&mut self) {
        self.ends.push(self.parts.len());
    }

    /// The number of options.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of all keys together.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The parts of all options.
    #[inline]
    pub fn parts(&self) -> &[BatchPart] {
        &self.parts
    }

    /// Which of the [parts](Self::parts) belong to an option.
    #[inline]
    pub fn option(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    /// The key of a part, or the state if it has none.
    #[inline]
    pub fn key(&self, part: &BatchPart) -> Result<&[u8], &S> {
        if part.len > 0 { Ok(&self.bytes[part.bytes()]) } else { Err(&self.others[part.start]) }
    }

    /// Fills in the head and the hash of each key that was pushed since the last call.
    #[inline]
    pub fn look_up(&mut self, table: &KeyTable) {
        let (bytes, parts) = (&self.bytes, &mut self.parts[self.looked_up..]);
        self.looked_up += parts.len();
        let mut touched = 0;
        for part in parts.iter_mut().filter(|part| part.len > 0) {
            part.hash = table.hash(&bytes[part.bytes()]);
            if let Some(shard) = table.shard(part.len as usize, part.hash) {
                let (guess, word) = shard.guess(part.hash);
                (part.guess, touched) = (guess, touched | word);
            }
        }
        std::hint::black_box(touched);
        for part in parts.iter_mut().filter(|part| part.len > 0) {
            let key = &bytes[part.bytes()];
            let found =
                table.shard(key.len(), part.hash).and_then(|it| it.confirm(key, part.guess));
            part.head = found.unwrap_or_else(|| table.get_hashed(key, part.hash));
        }
    }
}
