//! Options that are looked up together, so that their cache misses overlap with making the next.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::packing::{CHUNK, NO_WORDS};
use super::table::{KeyTable, Place};

/// Some options, each a sum of parts. Its buffers serve for one position after another.
pub(crate) struct Batch<S> {
    /// The keys, each in whole chunks.
    chunks: Buffer,
    /// The packed keys.
    words: Buffer,
    /// The states that have no key.
    others: Vec<S>,
    parts: Vec<BatchPart>,
    /// Where the parts of each option end. It stays empty while each option is one key.
    ends: Vec<u32>,
    len: usize,
    looked_up: usize,
}

/// One part of an option.
#[derive(Clone, Copy)]
pub(crate) struct BatchPart {
    /// Its place in `chunks`, or with a `len` of 0 in `others`.
    start: u32,
    len: u32,
    /// Its place in `words`.
    first_word: u32,
    word_count: u32,
    pub hash: u64,
    /// What the table had for it, or 0.
    pub head: u32,
}

/// A stack of words that can be written beyond its top.
#[derive(Default)]
struct Buffer {
    all: Vec<u64>,
    top: usize,
}

impl Buffer {
    #[inline(always)]
    fn spare(&mut self, count: usize) -> &mut [u64] {
        if self.all.len() < self.top + count {
            self.grow(count);
        }
        &mut self.all[self.top..self.top + count]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.all.resize(2 * self.top + count, 0);
    }
}

impl<S> Default for Batch<S> {
    fn default() -> Self {
        let (chunks, words, others, parts, ends) = Default::default();
        Self { chunks, words, others, parts, ends, len: 0, looked_up: 0 }
    }
}

impl<S> Batch<S> {
    #[inline]
    pub fn clear(&mut self) {
        self.others.clear();
        self.parts.clear();
        self.ends.clear();
        (self.chunks.top, self.words.top, self.len, self.looked_up) = (0, 0, 0, 0);
    }

    /// Adds a part, and begins to look it up. No room may be made in `table` until that is finished.
    #[inline(always)]
    pub fn push_key(&mut self, key: &[u8], table: &KeyTable) {
        let (start, first_word) = (self.chunks.top as u32, self.words.top as u32);
        let chunks = self.chunks.spare(key.len().div_ceil(CHUNK));
        let words = self.words.spare(NO_WORDS.len()).first_chunk_mut().expect("it is that long");
        let Place { words, hash } = table.locate(key, chunks, words);
        let (len, word_count) = (key.len() as u32, words.len() as u32);
        self.chunks.top += chunks.len();
        self.words.top += word_count as usize;
        self.parts.push(BatchPart { start, len, first_word, word_count, hash, head: 0 });
    }

    pub fn push_other(&mut self, state: S) {
        let start = self.others.len() as u32;
        self.parts.push(BatchPart {
            start,
            len: 0,
            first_word: 0,
            word_count: 0,
            hash: 0,
            head: 0,
        });
        self.others.push(state);
    }

    /// Makes an option of the parts that were pushed since the last one.
    #[inline(always)]
    pub fn end_option(&mut self) {
        self.len += 1;
        if !(self.is_plain() && self.len == self.parts.len()) {
            self.end_sum();
        }
    }

    #[inline(never)]
    fn end_sum(&mut self) {
        self.ends.extend(self.ends.len() as u32 + 1..self.len as u32);
        self.ends.push(self.parts.len() as u32);
    }

    /// The number of options.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether each option is one key.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.ends.len() | self.others.len() == 0
    }

    /// The length of all keys together.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.chunks.top * CHUNK
    }

    /// The parts of all options.
    #[inline(always)]
    pub fn parts(&self) -> &[BatchPart] {
        &self.parts
    }

    /// Which of the [parts](Self::parts) belong to an option.
    #[inline]
    pub fn option(&self, index: usize) -> Range<usize> {
        let end = |index: usize| self.ends.get(index).map_or(index + 1, |&end| end as usize);
        index.checked_sub(1).map_or(0, end)..end(index)
    }

    /// The key of a part, or the state if it has none.
    #[inline(always)]
    pub fn key(&self, part: &BatchPart) -> Result<&[u8], &S> {
        if part.len > 0 {
            Ok(part.key(&self.chunks))
        } else {
            Err(&self.others[part.start as usize])
        }
    }

    /// Finishes looking up the keys that were pushed since the last call, and fills in their heads.
    #[inline(always)]
    pub fn look_up(&mut self, table: &KeyTable) {
        for part in &mut self.parts[self.looked_up..] {
            part.head =
                table.get_at(part.len(), part.place(&self.words), || part.key(&self.chunks));
        }
        self.looked_up = self.parts.len();
    }

    /// The head of a part by now. No room may have been made in `table` since it was pushed.
    #[inline(always)]
    pub fn get(&self, part: &BatchPart, table: &KeyTable) -> u32 {
        table.get_at(part.len(), part.place(&self.words), || part.key(&self.chunks))
    }

    /// [`KeyTable::update`] for a part that has a key, on the same condition.
    #[inline(always)]
    pub fn update(&self, part: &BatchPart, table: &KeyTable, change: impl Fn(u32) -> u32) -> u32 {
        table.update_at(part.key(&self.chunks), part.place(&self.words), change)
    }
}

impl BatchPart {
    /// The length of its key, or 0.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// It is empty for a state that has none.
    #[inline(always)]
    fn key<'a>(&self, chunks: &'a Buffer) -> &'a [u8] {
        let start = self.start as usize * CHUNK;
        chunks.all.as_bytes().get(start..start + self.len()).unwrap_or_default()
    }

    #[inline(always)]
    fn place<'a>(&self, words: &'a Buffer) -> Place<'a> {
        let first = self.first_word as usize;
        Place { words: &words.all[first..first + self.word_count as usize], hash: self.hash }
    }
}
