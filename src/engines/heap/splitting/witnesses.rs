//! Confirms candidates: each rare value below that of a heap must be one of its options.
//!
//! There is a bitmap for each value, of the heaps that have it. If splitting off a small heap gives
//! the option `r` and leaves a heap of value `v`, it does so wherever a heap of value `v` lies as
//! far back. That split is a *witness* to `r`, and one shifted load applies it to 512 heaps.
//!
//! For a group of heaps and each rare value:
//!
//! 1. Start with the set of the heaps whose candidate is greater.
//! 2. Remove those that each known witness to the value confirms.
//! 3. Search the splits of a heap that is left. The split that is found becomes a witness. If there
//!    is none, the candidate of that heap is wrong.
//!
//! Learning witnesses so works much better than choosing frequent values, whose heaps tend to
//! coincide.

use std::ops::Range;

use super::colouring::Colouring;
use super::marks::insert;
use super::moves::SplitMoves;
use super::simd::{Simd, with_simd};
use crate::base::platform::vectors::Vectors;
use crate::engines::heap::values::{Cell, HeapValues, with_cells};

/// So many 512-bit lines of heaps make a group, and are confirmed together.
const LINES: usize = 2;
const GROUP: usize = 512 * LINES;
/// The bitmaps cover so many heaps at a time.
const WINDOW: usize = 32 * GROUP;
/// No witness reaches further back.
const MAX_DISTANCE: usize = 1 << 13;
/// The most witnesses to one value.
const MAX_WITNESSES: usize = 1536;
/// The bits of a bitmap: the heaps before a window, the window, and a line for the last shifted
/// load.
const STRIDE: usize = MAX_DISTANCE + WINDOW + 512;

#[derive(Default)]
pub(super) struct Witnesses {
    /// For each value, the bit that each of its witnesses reads for the first heap of a window.
    by_value: Vec<Vec<u32>>,
    bitmaps: Vec<u64>,
}

/// The heaps that are being confirmed.
struct HeapGroup<'a> {
    moves: &'a SplitMoves,
    colouring: Colouring,
    values: &'a HeapValues,
    vectors: Vectors,
    first: usize,
    /// Where it starts in the window, in words.
    offset: usize,
    /// The first heap that is known to be wrong.
    wrong: Option<usize>,
}

impl Witnesses {
    pub fn count(&self) -> usize {
        self.by_value.iter().map(Vec::len).sum()
    }

    /// Makes room for candidates below `size`.
    pub fn reserve(&mut self, size: usize) {
        self.by_value.resize(self.by_value.len().max(size), Vec::new());
        self.bitmaps.resize(self.by_value.len() * STRIDE / 64, 0);
    }

    /// The first of `heaps` whose candidate in `values` is wrong, because that heap is rare.
    pub fn first_wrong(
        &mut self,
        moves: &SplitMoves,
        colouring: Colouring,
        values: &HeapValues,
        heaps: Range<usize>,
        vectors: Vectors,
    ) -> Option<usize> {
        heaps.clone().step_by(WINDOW).find_map(|start| {
            let window = start..heaps.end.min(start + WINDOW);
            with_cells!(values, |cells| self.fill_bitmaps(cells, window.clone()));
            window.step_by(GROUP).find_map(|first| {
                let mut group = HeapGroup {
                    moves,
                    colouring,
                    values,
                    vectors,
                    first,
                    offset: (first - start) / 64,
                    wrong: None,
                };
                with_simd!(vectors, |simd| self.confirm_group(simd, &mut group));
                group.wrong
            })
        })
    }

    fn fill_bitmaps<T: Cell>(&mut self, values: &[T], window: Range<usize>) {
        let used_words = (MAX_DISTANCE + window.len().next_multiple_of(GROUP)) / 64;
        self.bitmaps.chunks_mut(STRIDE / 64).for_each(|bitmap| bitmap[..used_words].fill(0));
        let first = window.start.saturating_sub(MAX_DISTANCE);
        for (place, value) in
            (first + MAX_DISTANCE - window.start..).zip(&values[first..window.end])
        {
            if value.get() < self.by_value.len() {
                insert(&mut self.bitmaps, value.get() * STRIDE + place);
            }
        }
    }

    #[inline(always)]
    fn confirm_group(&mut self, simd: impl Simd, group: &mut HeapGroup<'_>) {
        const EVEN: u64 = u64::MAX / 3;
        let mut above = [simd.line([0; 8]); LINES];
        for value in (0..self.by_value.len()).rev() {
            let where_common = |step| {
                u64::from(group.colouring.is_common(group.first + step, value)) * (EVEN << step)
            };
            let common = simd.line([where_common(0) | where_common(1); 8]);
            let (own, _) =
                self.bitmaps[group.offset + (value * STRIDE + MAX_DISTANCE) / 64..].as_chunks();
            let mut unconfirmed = above;
            for index in 0..LINES {
                unconfirmed[index] = simd.without(above[index], common);
                above[index] = simd.or(above[index], simd.line(own[index]));
            }
            self.confirm_value(simd, group, value, unconfirmed);
        }
    }

    /// Finds the option `value` for each of the `unconfirmed` heaps, until one has none.
    #[inline(always)]
    fn confirm_value<S: Simd>(
        &mut self,
        simd: S,
        group: &mut HeapGroup<'_>,
        value: usize,
        mut unconfirmed: [S::Line; LINES],
    ) {
        let size = self.by_value.len();
        let (bitmaps, known) = (&self.bitmaps[group.offset..], &mut self.by_value[value]);
        for witnesses in known.chunks(16) {
            if simd.is_empty(simd.or(unconfirmed[0], unconfirmed[1])) {
                return;
            }
            for &witness in witnesses {
                apply(simd, witness, bitmaps, &mut unconfirmed);
            }
        }
        while let Some(place) = pop_first(simd, &mut unconfirmed) {
            let heap = group.first + place;
            if group.wrong.is_some_and(|wrong| wrong <= heap) {
                return;
            }
            let has_room = known.len() < MAX_WITNESSES;
            let Some(distance) = group.search(heap, value, has_room) else {
                return group.wrong = Some(heap);
            };
            let left = group.values.get(heap - distance);
            // What is left must be the larger piece for every heap that is yet to be confirmed.
            if has_room && distance <= MAX_DISTANCE && 2 * distance < group.first && left < size {
                let witness = (left * STRIDE + MAX_DISTANCE - distance) as u32;
                known.push(witness);
                apply(simd, witness, bitmaps, &mut unconfirmed);
            }
        }
    }
}

impl HeapGroup<'_> {
    /// How far back the largest heap lies that some move from `heap` to `value` leaves.
    #[inline(never)]
    fn search(&self, heap: usize, value: usize, wants_witness: bool) -> Option<usize> {
        let shrinks = |taken: &usize| self.values.get(heap - taken) == value;
        let split = |sizes| {
            with_cells!(self.values, |cells| self.moves.find_split(
                cells,
                heap,
                value,
                sizes,
                self.vectors
            ))
        };
        self.moves.shrinking.iter().copied().find(shrinks).or_else(|| {
            // The smallest pieces are not typical, so witnesses are better sought from all over.
            const SCATTER: usize = 2531;
            let start = heap.wrapping_mul(SCATTER) % (MAX_DISTANCE * 3 / 4) + 1;
            let scattered = wants_witness.then(|| split(start..MAX_DISTANCE)).flatten();
            scattered.or_else(|| split(1..heap)).map(|split| split.taken + split.piece)
        })
    }
}

/// Clears the `heaps` that `witness` confirms.
#[inline(always)]
fn apply<S: Simd>(simd: S, witness: u32, bitmaps: &[u64], heaps: &mut [S::Line; LINES]) {
    let first = witness as usize / 64;
    let words = &bitmaps[first..first + 8 * LINES + 1];
    for (index, heaps) in heaps.iter_mut().enumerate() {
        let words = words[8 * index..].first_chunk().expect("there is a word to spare");
        *heaps = simd.without(*heaps, simd.bits_from(words, witness % 64));
    }
}

#[inline(always)]
fn pop_first<S: Simd>(simd: S, lines: &mut [S::Line; LINES]) -> Option<usize> {
    for (index, line) in lines.iter_mut().enumerate() {
        let mut words = simd.words(*line);
        if let Some(word) = words.iter().position(|&word| word != 0) {
            let bit = words[word].trailing_zeros() as usize;
            words[word] ^= 1 << bit;
            *line = simd.line(words);
            return Some(512 * index + 64 * word + bit);
        }
    }
    None
}
