//! Rare moves that reach back less than a block, so that each heap depends on those just before it.
//!
//! The heaps are done in steps of eight.
//!
//! 1. For each earlier heap in reach, one row of a table adds its options to all eight sets.
//! 2. In order, each heap takes the mex of its set, and adds its options to the later ones.

use super::marks::insert;
use super::planes::RareMove;
use super::simd::Simd;

/// The heaps in one step. Their sets together are a whole number of 512-bit lines.
const STEP: usize = 8;

/// For each rank, the options that a common heap of that rank gives the heaps 0, 1, 2, ... after
/// it.
///
/// One extra rank, after the last that a set can hold, stands for a rare heap and gives nothing.
pub(super) struct NearMoves {
    /// A row of sets for each rank.
    by_rank: Vec<u64>,
    /// The sets within one step again, by distance. They are on the critical path, so they are kept
    /// compact.
    by_distance: Vec<u64>,
    /// The distance of the farthest move.
    reach: usize,
    /// How many words a row has.
    row: usize,
    /// For each recent heap, and then for those of the block, where its row starts.
    rows: Vec<u32>,
}

impl NearMoves {
    /// For blocks of `block` heaps that follow those of the `recent` ranks. A set has `words`
    /// words, of which only the first `ranks` bits matter.
    pub fn new(
        rare_moves: &[RareMove],
        recent: &[u16],
        block: usize,
        ranks: usize,
        words: usize,
    ) -> Self {
        let reach = rare_moves.iter().map(|rare_move| rare_move.distance).max().unwrap_or(0);
        let (row, no_rank) = ((reach + STEP) * words, 64 * words);
        let mut by_rank = vec![0; (no_rank + 1) * row];
        let mut by_distance = vec![0; STEP * (no_rank + 1) * words];
        for rank in 0..ranks {
            for rare_move in rare_moves.iter().filter(|rare_move| rank ^ rare_move.rank < ranks) {
                insert(
                    &mut by_rank[rank * row + rare_move.distance * words..],
                    rank ^ rare_move.rank,
                );
                if rare_move.distance < STEP {
                    insert(
                        &mut by_distance[(rare_move.distance * (no_rank + 1) + rank) * words..],
                        rank ^ rare_move.rank,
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
        let additions = &self.by_distance.as_chunks::<WORDS>().0[..STEP * stride];
        let steps = options.as_chunks::<STEP>().0.iter().zip(ranks.as_chunks_mut::<STEP>().0);
        for (step, (options, ranks)) in steps.enumerate() {
            let mut sets =
                self.with_earlier_heaps(simd, options, &self.rows[step * STEP..][..self.reach]);
            let rows = &mut self.rows[step * STEP + self.reach..][..STEP];
            for index in 0..STEP {
                let rank = mex(sets[index]);
                (ranks[index], rows[index]) = (rank as u16, (rank * self.row) as u32);
                for later in index + 1..STEP {
                    let addition = &additions[(later - index) * stride + rank];
                    (0..WORDS).for_each(|word| sets[later][word] |= addition[word]);
                }
            }
        }
        self.rows.copy_within(ranks.len().., 0);
    }

    /// Adds to the sets of a step the options from the heaps before it, whose `rows` these are.
    #[inline(always)]
    fn with_earlier_heaps<const WORDS: usize>(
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
            let (additions, _) = self.by_rank[start..start + STEP * WORDS].as_chunks();
            for index in 0..WORDS {
                lines[index] = simd.or(lines[index], simd.line(additions[index]));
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
