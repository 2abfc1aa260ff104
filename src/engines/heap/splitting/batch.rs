//! Computes a batch of heaps exactly, with no guess that might have to be undone.
//!
//! 1. For each total that the batch splits, collect the values of the splits into heaps that are
//!    already known. These sets are independent, so threads share the work. With a sparse space,
//!    only the splits with a small or a rare piece are tried.
//! 2. Heap by heap, add the few splits that have a piece within the batch, and take the mex. A
//!    missing common value is truly missing. A missing rare one is sought among the splits left
//!    out.

use std::ops::Range;

use super::colouring::SparseSpace;
use super::marks::{self, Scratch, insert, members};
use super::moves::{SplitMoves, halves};
use super::simd::{Simd, with_simd};
use crate::base::platform::threads::Pool;
use crate::base::platform::vectors::Vectors;
use crate::base::{Budget, Result};
use crate::engines::heap::values::{Cell, HeapValues, with_cells};

/// So many consecutive totals are paired with each rare heap together, since they read one cache
/// line.
pub(super) const TOTALS_PER_GROUP: usize = 16;

pub(super) struct Batch<'a> {
    pub moves: &'a SplitMoves,
    pub space: Option<&'a SparseSpace>,
    pub heaps: Range<usize>,
    /// Every split with a piece smaller than this is tried. It exceeds both [`TOTALS_PER_GROUP`]
    /// and the number of heaps, and is `usize::MAX` if there is no sparse space.
    pub depth: usize,
    /// A power of two, from 64 up, that is above every value so far.
    pub value_bound: usize,
    pub vectors: Vectors,
}

/// What a batch found besides the values.
#[derive(Default)]
pub(super) struct BatchStats {
    pub new_rare: Vec<usize>,
    /// How many splits beyond the depth were tried for values that were then found.
    pub searched_splits: usize,
}

impl Batch<'_> {
    /// Adds the heaps to `values`. It ends early at a value that reaches `value_bound`.
    pub fn run(
        &self,
        values: &mut HeapValues,
        pool: Pool,
        stats: &mut BatchStats,
        budget: &Budget,
    ) -> Result<()> {
        let mut sets = with_cells!(&*values, |cells| self.known_splits(cells, pool));
        let mut options = vec![0; self.words()];
        for heap in self.heaps.clone() {
            let value = with_cells!(&*values, |cells| {
                self.options(cells, &mut sets, &mut options);
                self.mex(cells, &options, stats)
            });
            values.push(value, budget)?;
            if heap > 0 && self.space.is_some_and(|space| !space.colouring.is_common(heap, value)) {
                stats.new_rare.push(heap);
            }
            if value >= self.value_bound {
                break;
            }
        }
        Ok(())
    }

    fn words(&self) -> usize {
        self.value_bound / 64
    }

    /// The numbers of counters that the heaps of the batch can be left with before they split.
    fn totals(&self) -> Range<usize> {
        let (least, most) = self.moves.splitting_bounds();
        self.heaps.start.saturating_sub(most)..self.heaps.end.saturating_sub(least)
    }

    /// The least size of a piece of `total` for which the other piece comes before the batch.
    fn least_known_piece(&self, total: usize) -> usize {
        total.saturating_sub(self.heaps.start) + 1
    }

    /// Step 1: a set for each of the totals.
    fn known_splits<T: Cell>(&self, values: &[T], pool: Pool) -> Vec<u64> {
        let (totals, group) = (self.totals(), TOTALS_PER_GROUP * self.words());
        let mut sets = vec![0; totals.len() * self.words()];
        let fill = |(index, sets): (usize, &mut [u64])| {
            with_simd!(self.vectors, |simd| self.fill_group(
                simd,
                values,
                totals.start + index * TOTALS_PER_GROUP,
                sets
            ));
        };
        pool.for_each_chunk(&mut sets, group, fill);
        sets
    }

    /// Fills the `sets` of the totals from `first` on.
    #[inline(always)]
    fn fill_group<T: Cell>(&self, simd: impl Simd, values: &[T], first: usize, sets: &mut [u64]) {
        let totals = first..first + sets.len() / self.words();
        let (mut marks, mut scratch) =
            (vec![false; TOTALS_PER_GROUP * self.value_bound], Scratch::default());
        if let Some(space) = self.space {
            self.mark_rare_splits(values, space, totals.clone(), &mut marks);
        }
        if self.moves.is_unequal {
            // A rare heap may have been paired with itself.
            marks.chunks_mut(self.value_bound).for_each(|marks| marks[0] = false);
        }
        // All totals read nearly the same values for one segment, so those stay in the cache.
        for segment in marks::segments(self.depth.min(totals.end / 2 + 1)) {
            for (total, marks) in totals.clone().zip(marks.chunks_mut(self.value_bound)) {
                let sizes = segment.start.max(self.least_known_piece(total))..segment.end;
                let pieces = self.moves.pieces(total, sizes);
                marks::mark_splits(simd, values, total, pieces, marks, &mut scratch);
            }
        }
        marks::pack(&marks, sets);
    }

    /// Marks the splits with a rare piece beyond the depth. `marks` has one row for each total.
    #[inline(never)]
    fn mark_rare_splits<T: Cell>(
        &self,
        values: &[T],
        space: &SparseSpace,
        totals: Range<usize>,
        marks: &mut [bool],
    ) {
        let (value_bound, last) = (self.value_bound, marks.len() - 1);
        let marks = &mut marks[..=last];
        // A larger rare piece leaves a small one or none, and those splits are tried anyway.
        for &rare in space.rare_in(self.depth..totals.start) {
            let (value, others) =
                (values[rare].get(), &values[totals.start - rare..totals.end - rare]);
            let mut mark = |slot: usize, other: &T| {
                marks[((slot * value_bound) ^ value ^ other.get()) & last] = true
            };
            match others.as_array::<TOTALS_PER_GROUP>() {
                Some(others) => (0..TOTALS_PER_GROUP).for_each(|slot| mark(slot, &others[slot])),
                None => others.iter().enumerate().for_each(|(slot, other)| mark(slot, other)),
            }
        }
    }

    /// Step 2: the options of the next heap, but for splits into two large common heaps.
    fn options<T: Cell>(&self, values: &[T], sets: &mut [u64], options: &mut [u64]) {
        let (heap, words) = (values.len(), self.words());
        let place = |total: usize| (total - self.totals().start) * words;
        let totals = || self.moves.splitting.iter().map_while(|&taken| heap.checked_sub(taken));
        if let Some(newest) = totals().next() {
            let pieces = self.moves.pieces(newest, 1..self.least_known_piece(newest));
            let ((smaller, larger), set) =
                (halves(values, newest, pieces), &mut sets[place(newest)..]);
            smaller.iter().zip(larger.iter().rev()).for_each(|(&a, &b)| insert(set, (a ^ b).get()));
        }
        options.fill(0);
        for total in totals() {
            options.iter_mut().zip(&sets[place(total)..]).for_each(|(all, some)| *all |= some);
        }
        self.moves.unsplit_options(values, heap).for_each(|value| insert(options, value));
    }

    fn mex<T: Cell>(&self, values: &[T], options: &[u64], stats: &mut BatchStats) -> usize {
        let heap = values.len();
        let is_missing = |&value: &usize| {
            let may_be_left_out =
                self.space.is_some_and(|space| !space.colouring.is_common(heap, value));
            let find =
                || self.moves.find_split(values, heap, value, self.depth..heap, self.vectors);
            let piece = may_be_left_out.then(find).flatten().map(|split| split.piece);
            piece
                .inspect(|piece| stats.searched_splits += piece - self.depth + Self::COST_OF_SEARCH)
                .is_none()
        };
        members(options.iter().map(|word| !word)).find(is_missing).unwrap_or(self.value_bound)
    }

    /// Starting a search costs as much as trying so many splits.
    const COST_OF_SEARCH: usize = 4096;
}
