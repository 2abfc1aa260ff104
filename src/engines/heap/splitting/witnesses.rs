//! Confirms candidates: each rare value below that of a heap must be one of its options.
//!
//! There is a bitmap for each value, of the heaps that have it. If splitting off a small heap gives
//! the option `r` and leaves a heap of value `v`, it does so wherever a heap of value `v` lies as
//! far back. That split is a *witness* to `r`, and one shifted load applies it to 512 heaps.
//!
//! A heap that no witness settles is searched, and the split that is found becomes a witness.
//! Learning them so works much better than choosing frequent values, which come at like places.

use std::ops::Range;

use super::colouring::Colouring;
use super::game::Moves;
use super::marks::insert;
use super::vectors::{Simd, Vectors, with_simd};
use crate::engines::heap::values::{Cell, Values, with_cells};

/// So many lines of heaps make a strip, and are settled together.
const LINES: usize = 2;
const STRIP: usize = 512 * LINES;
/// The bitmaps are drawn for so many heaps at a time.
const SHEET: usize = 32 * STRIP;
/// No witness reaches further back.
const DEPTH: usize = 1 << 13;
/// The most witnesses to one value.
const PANEL: usize = 1536;
/// The bits of a bitmap: the heaps before a sheet, the sheet, and a line for the last shifted load.
const STRIDE: usize = DEPTH + SHEET + 512;

#[derive(Default)]
pub(super) struct Witnesses {
    /// For each value, the bit that each of its witnesses reads for the first heap of a sheet.
    panels: Vec<Vec<u32>>,
    bitmaps: Vec<u64>,
}

/// The heaps that are being settled.
struct Strip<'a> {
    moves: &'a Moves,
    colouring: Colouring,
    values: &'a Values,
    vectors: Vectors,
    first: usize,
    /// Where it starts in the sheet, in words.
    offset: usize,
    /// The first heap that is known to be wrong.
    wrong: Option<usize>,
}

impl Witnesses {
    pub fn count(&self) -> usize {
        self.panels.iter().map(Vec::len).sum()
    }

    /// Makes room for candidates below `size`.
    pub fn reserve(&mut self, size: usize) {
        self.panels.resize(self.panels.len().max(size), Vec::new());
        self.bitmaps.resize(self.panels.len() * STRIDE / 64, 0);
    }

    /// The first of `heaps` whose candidate in `values` is wrong, because that heap is rare.
    pub fn first_wrong(
        &mut self,
        moves: &Moves,
        colouring: Colouring,
        values: &Values,
        heaps: Range<usize>,
        vectors: Vectors,
    ) -> Option<usize> {
        heaps.clone().step_by(SHEET).find_map(|start| {
            let sheet = start..heaps.end.min(start + SHEET);
            with_cells!(values, |cells| self.draw(cells, sheet.clone()));
            sheet.step_by(STRIP).find_map(|first| {
                let mut strip = Strip {
                    moves,
                    colouring,
                    values,
                    vectors,
                    first,
                    offset: (first - start) / 64,
                    wrong: None,
                };
                with_simd!(vectors, |simd| self.settle_strip(simd, &mut strip));
                strip.wrong
            })
        })
    }

    fn draw<T: Cell>(&mut self, values: &[T], sheet: Range<usize>) {
        let drawn = (DEPTH + sheet.len().next_multiple_of(STRIP)) / 64;
        self.bitmaps.chunks_mut(STRIDE / 64).for_each(|bitmap| bitmap[..drawn].fill(0));
        let first = sheet.start.saturating_sub(DEPTH);
        for (place, value) in (first + DEPTH - sheet.start..).zip(&values[first..sheet.end]) {
            if value.get() < self.panels.len() {
                insert(&mut self.bitmaps, value.get() * STRIDE + place);
            }
        }
    }

    #[inline(always)]
    fn settle_strip(&mut self, simd: impl Simd, strip: &mut Strip<'_>) {
        const EVEN: u64 = u64::MAX / 3;
        let mut above = [simd.line([0; 8]); LINES];
        for value in (0..self.panels.len()).rev() {
            let where_common = |step| {
                u64::from(strip.colouring.is_common(strip.first + step, value)) * (EVEN << step)
            };
            let common = simd.line([where_common(0) | where_common(1); 8]);
            let (own, _) = self.bitmaps[strip.offset + (value * STRIDE + DEPTH) / 64..].as_chunks();
            let mut unsettled = above;
            for index in 0..LINES {
                unsettled[index] = simd.without(above[index], common);
                above[index] = simd.or(above[index], simd.line(own[index]));
            }
            self.settle_value(simd, strip, value, unsettled);
        }
    }

    /// Finds the option `value` for each of the `unsettled` heaps, until one has none.
    #[inline(always)]
    fn settle_value<S: Simd>(
        &mut self,
        simd: S,
        strip: &mut Strip<'_>,
        value: usize,
        mut unsettled: [S::Line; LINES],
    ) {
        let size = self.panels.len();
        let (bitmaps, panel) = (&self.bitmaps[strip.offset..], &mut self.panels[value]);
        for witnesses in panel.chunks(16) {
            if simd.is_empty(simd.or(unsettled[0], unsettled[1])) {
                return;
            }
            for &witness in witnesses {
                apply(simd, witness, bitmaps, &mut unsettled);
            }
        }
        while let Some(place) = pop_first(simd, &mut unsettled) {
            let heap = strip.first + place;
            if strip.wrong.is_some_and(|wrong| wrong <= heap) {
                return;
            }
            let has_room = panel.len() < PANEL;
            let Some(distance) = strip.search(heap, value, has_room) else {
                return strip.wrong = Some(heap);
            };
            let left = strip.values.get(heap - distance);
            // What is left must be the larger piece for every heap that is yet to be settled.
            if has_room && distance <= DEPTH && 2 * distance < strip.first && left < size {
                let witness = (left * STRIDE + DEPTH - distance) as u32;
                panel.push(witness);
                apply(simd, witness, bitmaps, &mut unsettled);
            }
        }
    }
}

impl Strip<'_> {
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
            let start = heap.wrapping_mul(SCATTER) % (DEPTH * 3 / 4) + 1;
            let scattered = wants_witness.then(|| split(start..DEPTH)).flatten();
            scattered.or_else(|| split(1..heap)).map(|split| split.taken + split.piece)
        })
    }
}

/// Clears the `heaps` that `witness` settles.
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
