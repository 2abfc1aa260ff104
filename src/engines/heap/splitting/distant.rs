//! Rare moves that reach back beyond the bit planes, and so read the values themselves.

use super::colouring::Colouring;
use super::planes::RareMove;
use super::simd::with_simd;
use crate::base::platform::vectors::Vectors;
use crate::engines::heap::values::{Cell, HeapValues, with_cells};

/// The ranks of the heaps just before `end`. Rare ones, and any before heap 1, get `u16::MAX`.
pub(super) fn ranks_of(
    colouring: Colouring,
    values: &HeapValues,
    end: usize,
    ranks: &mut [u16],
    vectors: Vectors,
) {
    let first = end.saturating_sub(ranks.len()).max(1).min(end);
    let (absent, ranks) = ranks.split_at_mut(ranks.len() - (end - first));
    absent.fill(u16::MAX);
    with_cells!(values, |cells| with_simd!(vectors, |_simd| {
        for (index, (rank, value)) in ranks.iter_mut().zip(&cells[first..end]).enumerate() {
            *rank = colouring.rank_if_common((first + index) as u16 % 2 == 1, value.get() as u16);
        }
    }));
}

/// Fills the `sets` of the totals just before `end` with the ranks that `rare_moves` give them.
pub(super) fn gather(
    colouring: Colouring,
    values: &HeapValues,
    rare_moves: &[RareMove],
    end: usize,
    sets: &mut [u64],
    words: usize,
    vectors: Vectors,
) {
    if rare_moves.is_empty() {
        return sets.fill(0);
    }
    let count = sets.len() / words;
    // The first word of every set, then the second, and so on.
    let (mut ranks, mut columns) = (vec![0; count], vec![0; sets.len()]);
    for rare_move in rare_moves {
        ranks_of(colouring, values, end.saturating_sub(rare_move.distance), &mut ranks, vectors);
        with_simd!(vectors, |_simd| {
            for (word, column) in columns.chunks_mut(count).enumerate() {
                let flip = (rare_move.rank ^ (64 * word)) as u64;
                for (bits, &rank) in column.iter_mut().zip(&ranks) {
                    let place = u64::from(rank) ^ flip;
                    *bits |= if place < 64 { 1 << place } else { 0 };
                }
            }
        });
    }
    for (word, column) in columns.chunks(count).enumerate() {
        sets.chunks_mut(words).zip(column).for_each(|(set, &bits)| set[word] = bits);
    }
}
