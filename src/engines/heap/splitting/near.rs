//! The moves that reach back too short a way to serve a whole block of heaps at once.

use super::marks::insert;
use super::planes::Tap;
use super::vectors::Simd;

/// So many heaps are settled between two passes over the recent ones. Their sets are whole lines.
const STEP: usize = 8;

/// For each rank, the sets of ranks that a common heap gives to those 0, 1, 2, ... after it.
///
/// The rank after the last that a set can hold gives nothing, and stands for a rare heap.
pub(super) struct Near {
    /// A row of sets for each rank.
    by_rank: Vec<u64>,
    /// The sets within one step again, by distance. Each heap waits for these, so they lie close.
    by_distance: Vec<u64>,
    /// The distance of the farthest tap.
    reach: usize,
    /// How many words a row has.
    row: usize,
    /// For each recent heap, and then for those of the block, where its row starts.
    rows: Vec<u32>,
}

impl Near {
    /// For blocks of `block` heaps that follow those of the `recent` ranks. A set has `words`
    /// words, of which only the first `ranks` bits matter.
    pub fn new(taps: &[Tap], recent: &[u16], block: usize, ranks: usize, words: usize) -> Self {
        let reach = taps.iter().map(|tap| tap.distance).max().unwrap_or(0);
        let (row, no_rank) = ((reach + STEP) * words, 64 * words);
        let mut by_rank = vec![0; (no_rank + 1) * row];
        let mut by_distance = vec![0; STEP * (no_rank + 1) * words];
        for rank in 0..ranks {
            for tap in taps.iter().filter(|tap| rank ^ tap.rank < ranks) {
                insert(&mut by_rank[rank * row + tap.distance * words..], rank ^ tap.rank);
                if tap.distance < STEP {
                    insert(
                        &mut by_distance[(tap.distance * (no_rank + 1) + rank) * words..],
                        rank ^ tap.rank,
                    );
                }
            }
        }
        let mut rows = vec![(no_rank * row) as u32; reach + block];
        for (start, &rank) in rows[..reach].iter_mut().rev().zip(recent.iter().rev()) {
            *start = (usize::from(rank).min(no_rank) * row) as u32;
        }
        Self { by_rank, by_distance, reach, row, rows }
    }

    /// Finds the `ranks` of the next block, given the `options` that its heaps have by other moves.
    #[inline(always)]
    pub fn settle<const WORDS: usize>(
        &mut self,
        simd: impl Simd,
        options: &[[u64; WORDS]],
        ranks: &mut [u16],
    ) {
        let stride = 64 * WORDS + 1;
        let gifts = &self.by_distance.as_chunks::<WORDS>().0[..STEP * stride];
        let steps = options.as_chunks::<STEP>().0.iter().zip(ranks.as_chunks_mut::<STEP>().0);
        for (step, (options, ranks)) in steps.enumerate() {
            let mut sets = self.with_gifts(simd, options, &self.rows[step * STEP..][..self.reach]);
            let rows = &mut self.rows[step * STEP + self.reach..][..STEP];
            for index in 0..STEP {
                let rank = mex(sets[index]);
                (ranks[index], rows[index]) = (rank as u16, (rank * self.row) as u32);
                for later in index + 1..STEP {
                    let gift = &gifts[(later - index) * stride + rank];
                    (0..WORDS).for_each(|word| sets[later][word] |= gift[word]);
                }
            }
        }
        self.rows.copy_within(ranks.len().., 0);
    }

    /// Adds to the sets of a step what the heaps before it give, whose `rows` these are.
    #[inline(always)]
    fn with_gifts<const WORDS: usize>(
        &self,
        simd: impl Simd,
        sets: &[[u64; WORDS]; STEP],
        rows: &[u32],
    ) -> [[u64; WORDS]; STEP] {
        let mut sets = *sets;
        let (words, _) = sets.as_flattened_mut().as_chunks_mut();
        let mut lines: [_; WORDS] = std::array::from_fn(|index| simd.line(words[index]));
        for (index, &row) in rows.iter().enumerate() {
            let start = row as usize + (rows.len() - index) * WORDS;
            let (gifts, _) = self.by_rank[start..start + STEP * WORDS].as_chunks();
            for index in 0..WORDS {
                lines[index] = simd.or(lines[index], simd.line(gifts[index]));
            }
        }
        (0..WORDS).for_each(|index| words[index] = simd.words(lines[index]));
        sets
    }
}

/// It has no branch, since none could be predicted.
#[inline(always)]
fn mex<const WORDS: usize>(set: [u64; WORDS]) -> usize {
    let mut mex = 0;
    for word in set.into_iter().rev() {
        mex = word.trailing_ones() + std::hint::select_unpredictable(word == u64::MAX, mex, 0);
    }
    mex as usize
}
