//! Computes a batch of heaps outright, with no guess that could have to be taken back.
//!
//! 1. For each number of counters that the batch splits, collect the values of the splits into
//!    heaps that are already known. These sets are independent, so threads share them. With a
//!    sparse space, only the splits with a small or a rare piece are tried.
//! 2. Heap by heap, add the few splits that have a piece within the batch, and take the mex. A
//!    missing common value is truly missing. A missing rare one is sought among the splits left out.

use std::ops::Range;

use rayon::prelude::*;

use super::colouring::SparseSpace;
use super::game::{Moves, halves};
use super::marks::{self, Scratch, insert, members};
use super::vectors::{Simd, Vectors, with_simd};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::engines::heap::values::{Cell, Values, with_cells};

/// So many neighbouring totals meet each rare heap together, since they read one cache line.
pub(super) const LANES: usize = 16;

pub(super) struct Batch<'a> {
    pub moves: &'a Moves,
    pub space: Option<&'a SparseSpace>,
    pub heaps: Range<usize>,
    /// Every split with a piece smaller than this is tried. It passes both [`LANES`] and the
    /// number of heaps, and has no bound unless there is a sparse space.
    pub depth: usize,
    /// A power of two, from 64 up, that is above every value so far.
    pub size: usize,
    pub vectors: Vectors,
}

/// What a batch met.
#[derive(Default)]
pub(super) struct Tally {
    pub new_rare: Vec<usize>,
    /// How many splits beyond the depth were tried for values that were then found.
    pub overrun: usize,
}

impl Batch<'_> {
    /// Adds the heaps to `values`. It ends early at a value that reaches `size`.
    pub fn run(
        &self,
        values: &mut Values,
        is_shared: bool,
        tally: &mut Tally,
        budget: &Budget,
    ) -> Result<()> {
        let mut sets = with_cells!(&*values, |cells| self.known_splits(cells, is_shared));
        let mut options = vec![0; self.words()];
        for heap in self.heaps.clone() {
            let value = with_cells!(&*values, |cells| {
                self.options(cells, &mut sets, &mut options);
                self.mex(cells, &options, tally)
            });
            values.push(value, budget)?;
            if heap > 0 && self.space.is_some_and(|space| !space.colouring.is_common(heap, value)) {
                tally.new_rare.push(heap);
            }
            if value >= self.size {
                break;
            }
        }
        Ok(())
    }

    fn words(&self) -> usize {
        self.size / 64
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
    fn known_splits<T: Cell>(&self, values: &[T], is_shared: bool) -> Vec<u64> {
        let (totals, group) = (self.totals(), LANES * self.words());
        let mut sets = vec![0; totals.len() * self.words()];
        let fill = |(index, sets): (usize, &mut [u64])| {
            with_simd!(self.vectors, |simd| self.fill_lanes(
                simd,
                values,
                totals.start + index * LANES,
                sets
            ));
        };
        if is_shared {
            sets.par_chunks_mut(group).enumerate().with_max_len(1).for_each(fill);
        } else {
            sets.chunks_mut(group).enumerate().for_each(fill);
        }
        sets
    }

    #[inline(always)]
    fn fill_lanes<T: Cell>(&self, simd: impl Simd, values: &[T], first: usize, sets: &mut [u64]) {
        let totals = first..first + sets.len() / self.words();
        let (mut marks, mut scratch) = (vec![false; LANES * self.size], Scratch::default());
        if let Some(space) = self.space {
            self.mark_rare_splits(values, space, totals.clone(), &mut marks);
        }
        if self.moves.is_unequal {
            // A rare heap may have been paired with itself.
            marks.chunks_mut(self.size).for_each(|marks| marks[0] = false);
        }
        // All lanes read nearly the same values for a stretch, which so stay in the cache.
        for stretch in marks::stretches(self.depth.min(totals.end / 2 + 1)) {
            for (total, marks) in totals.clone().zip(marks.chunks_mut(self.size)) {
                let sizes = stretch.start.max(self.least_known_piece(total))..stretch.end;
                let pieces = self.moves.pieces(total, sizes);
                marks::mark_splits(simd, values, total, pieces, marks, &mut scratch);
            }
        }
        marks::pack(&marks, sets);
    }

    /// Marks the splits with a rare piece that lie beyond the depth, in one lane for each total.
    #[inline(never)]
    fn mark_rare_splits<T: Cell>(
        &self,
        values: &[T],
        space: &SparseSpace,
        totals: Range<usize>,
        marks: &mut [bool],
    ) {
        let (size, last) = (self.size, marks.len() - 1);
        let marks = &mut marks[..=last];
        // The other piece of any larger one is small, or nothing.
        for &rare in space.rare_in(self.depth..totals.start) {
            let (value, others) =
                (values[rare].get(), &values[totals.start - rare..totals.end - rare]);
            let mut mark =
                |lane: usize, other: &T| marks[((lane * size) ^ value ^ other.get()) & last] = true;
            match others.as_array::<LANES>() {
                Some(others) => (0..LANES).for_each(|lane| mark(lane, &others[lane])),
                None => others.iter().enumerate().for_each(|(lane, other)| mark(lane, other)),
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

    fn mex<T: Cell>(&self, values: &[T], options: &[u64], tally: &mut Tally) -> usize {
        let heap = values.len();
        let is_missing = |&value: &usize| {
            let may_be_left_out =
                self.space.is_some_and(|space| !space.colouring.is_common(heap, value));
            let find =
                || self.moves.find_split(values, heap, value, self.depth..heap, self.vectors);
            let piece = may_be_left_out.then(find).flatten().map(|split| split.piece);
            piece
                .inspect(|piece| tally.overrun += piece - self.depth + Self::COST_OF_SEARCH)
                .is_none()
        };
        members(options.iter().map(|word| !word)).find(is_missing).unwrap_or(self.size)
    }

    /// Starting a search costs as much as trying so many splits.
    const COST_OF_SEARCH: usize = 4096;
}
