//! Gives each heap the least common value that is not an option, as if no more heaps were rare.
//!
//! It works on *ranks*, which number the values of one colour from 0 and so halve the sets. A split
//! with a common value has just one rare piece, so the rare heaps are all that need trying. The
//! size of a rare heap is how far back the other piece lies, and so how many new heaps it can serve
//! at once.
//!
//! | size | serves at once | read from |
//! |---|---|---|
//! | below 64 | one heap after another | a table by rank ([`NearMoves`]) |
//! | below 512 | a block of 64 heaps | [`BitPlanes`] |
//! | within the planes | a round of 512 | the same |
//! | the few beyond | a round of 512 | the values themselves ([`distant`]) |

use super::colouring::{Colouring, SparseSpace};
use super::distant::{self, ranks_of};
use super::moves::SplitMoves;
use super::near::NearMoves;
use super::planes::{BitPlanes, LoadPlan, RareMove};
use super::simd::{Simd, with_simd};
use crate::base::platform::vectors::Vectors;
use crate::engines::heap::values::HeapValues;

const BLOCK: usize = 64;
pub(super) const ROUND: usize = 512;

pub(super) struct Candidates {
    pub colouring: Colouring,
    splitting: Vec<usize>,
    /// The next heap.
    heap: usize,
    /// How many words a set of ranks has.
    words: usize,
    near: NearMoves,
    planes: BitPlanes,
    middle: LoadPlan<1>,
    far: LoadPlan<{ ROUND / BLOCK }>,
    distant: Vec<RareMove>,
    /// For each total of the last block and of this round, the ranks of its splits by all but the
    /// near moves.
    splits: Vec<u64>,
    /// The ranks of the heaps of this round.
    ranks: [u16; ROUND],
    /// The value of each rank, at even heaps and at odd ones.
    values: Vec<[u16; 2]>,
}

impl Candidates {
    /// With more ranks than this, a batch is about as quick, and uses more threads.
    pub const MAX_RANKS: usize = 256;
    /// No move may take more.
    pub const MAX_TAKEN: usize = BLOCK;

    /// Continues from `values`, which must outnumber what any move takes. The planes keep at most
    /// `window` heaps. All of those must have ranks below `ranks`.
    pub fn new(
        moves: &SplitMoves,
        space: &SparseSpace,
        values: &HeapValues,
        ranks: usize,
        window: usize,
        vectors: Vectors,
    ) -> Self {
        let colouring = space.colouring;
        let rare_move =
            |&distance: &usize| RareMove { distance, rank: colouring.rank(values.get(distance)) };
        let rare_moves = |sizes| Vec::from_iter(space.rare_in(sizes).iter().map(rare_move));
        let window = space.rare_in(0..window + 1).last().map_or(0, |&last| last).max(ROUND);
        let mut recent = vec![0; window];
        ranks_of(colouring, values, values.len(), &mut recent, vectors);
        let mut planes = BitPlanes::new(ranks / 8, window);
        recent.chunks(ROUND).for_each(|ranks| planes.push(ranks));
        let words = ranks.div_ceil(64);
        let value = |rank| [0, 1].map(|heap| colouring.common_value(heap, rank) as u16);
        let mut candidates = Self {
            colouring,
            splitting: moves.splitting.clone(),
            heap: values.len(),
            words,
            near: NearMoves::new(
                &near_moves(moves, colouring, &rare_moves(0..BLOCK)),
                &recent,
                BLOCK,
                ranks,
                words,
            ),
            middle: LoadPlan::new(&rare_moves(BLOCK..ROUND), &planes),
            far: LoadPlan::new(&rare_moves(ROUND..window + 1), &planes),
            distant: rare_moves(window + 1..usize::MAX),
            splits: vec![0; (BLOCK + ROUND) * words],
            ranks: [0; ROUND],
            values: (0..ranks).map(value).collect(),
            planes,
        };
        let (sets, rare_moves) =
            (&mut candidates.splits[..BLOCK * words], rare_moves(BLOCK..usize::MAX));
        distant::gather(colouring, values, &rare_moves, values.len(), sets, words, vectors);
        candidates
    }

    /// How far the candidates may run ahead of the values that [`Self::extend`] is given.
    pub fn max_lead(&self) -> usize {
        self.distant.first().map_or(usize::MAX, |rare_move| rare_move.distance / ROUND * ROUND)
    }

    /// Adds `count` candidates to `out`, in whole rounds. It stops for good before a heap whose
    /// rank is too high, so that it then adds fewer.
    pub fn extend(
        &mut self,
        out: &mut Vec<u16>,
        count: usize,
        values: &HeapValues,
        vectors: Vectors,
    ) {
        for _ in 0..count / ROUND {
            let (sets, end) = (&mut self.splits[BLOCK * self.words..], self.heap + ROUND);
            distant::gather(self.colouring, values, &self.distant, end, sets, self.words, vectors);
            match self.words {
                1 => self.round::<1>(vectors),
                2 => self.round::<2>(vectors),
                3 => self.round::<3>(vectors),
                _ => self.round::<4>(vectors),
            }
            if !self.end_round(out) {
                return;
            }
        }
    }

    fn round<const WORDS: usize>(&mut self, vectors: Vectors) {
        let mut far = [[[[0; 8]; ROUND / BLOCK]; 8]; WORDS];
        with_simd!(vectors, |simd| self.far.gather(simd, &self.planes, far.as_flattened_mut()));
        for block in 0..ROUND / BLOCK {
            with_simd!(vectors, |simd| self.block(simd, block, &far));
        }
    }

    /// `far` has the planes for each word of a set.
    #[inline(always)]
    fn block<const WORDS: usize>(
        &mut self,
        simd: impl Simd,
        block: usize,
        far: &[[[[u64; 8]; ROUND / BLOCK]; 8]; WORDS],
    ) {
        // 1. Add the moves of middle distance to the far ones.
        let mut found = [[[[0; 8]]; 8]; WORDS];
        for (plane, far) in found.as_flattened_mut().iter_mut().zip(far.as_flattened()) {
            *plane = [far[block]];
        }
        self.middle.gather(simd, &self.planes, found.as_flattened_mut());

        // 2. Turn the planes into a set of ranks for each total.
        let splits = &mut self.splits.as_chunks_mut::<WORDS>().0[block * BLOCK..][..2 * BLOCK];
        for (word, planes) in found.iter().enumerate() {
            for (set, bits) in splits[BLOCK..].iter_mut().zip(transposed(planes)) {
                set[word] |= bits;
            }
        }
        // 3. The options of a heap are the splits of each total that a move can leave.
        let mut options = [[0; WORDS]; BLOCK];
        for taken in &self.splitting {
            let (lines, _) = splits[BLOCK - taken..][..BLOCK].as_flattened().as_chunks();
            for (all, &some) in options.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(lines) {
                *all = simd.words(simd.or(simd.line(*all), simd.line(some)));
            }
        }

        // 4. Add the near moves heap by heap, take the mex, and record the new ranks.
        let ranks = &mut self.ranks[block * BLOCK..][..BLOCK];
        self.near.settle(simd, &options, ranks);
        self.planes.push(ranks);
    }

    /// Appends the values of the round, and tells whether all its ranks fit in the planes.
    fn end_round(&mut self, out: &mut Vec<u16>) -> bool {
        let ranks = &self.ranks;
        let has_room = |rank: &u16| usize::from(*rank) < self.values.len();
        let count = match has_room(&ranks.iter().fold(0, |most, &rank| most.max(rank))) {
            true => ROUND,
            false => ranks.iter().copied().take_while(has_room).count(),
        };
        let value = |(heap, &rank): (usize, &u16)| self.values[usize::from(rank)][heap % 2];
        out.extend((self.heap..self.heap + count).zip(ranks).map(value));
        self.heap += ROUND;
        self.splits.copy_within(ROUND * self.words.., 0);
        count == ROUND
    }
}

/// The moves that split off a `small` rare heap, or that leave one common heap.
fn near_moves(moves: &SplitMoves, colouring: Colouring, small: &[RareMove]) -> Vec<RareMove> {
    let after = |taken| {
        small
            .iter()
            .map(move |&rare_move| RareMove { distance: rare_move.distance + taken, ..rare_move })
    };
    let shrinking = moves.shrinking.iter().filter(|&&taken| colouring.keeps_colour(taken));
    let shrinking = shrinking.map(|&distance| RareMove { distance, rank: 0 });
    moves.splitting.iter().flat_map(after).chain(shrinking).collect()
}

/// Turns the bytes of a block in eight planes into a word for each heap.
#[inline(always)]
fn transposed(planes: &[[[u64; 8]; 1]; 8]) -> [u64; BLOCK] {
    let mut words = [0; BLOCK];
    for (place, [plane]) in planes.iter().enumerate() {
        let bytes = plane.map(u64::to_le_bytes);
        for (word, &byte) in words.iter_mut().zip(bytes.as_flattened()) {
            *word |= u64::from(byte) << (8 * place);
        }
    }
    words
}
