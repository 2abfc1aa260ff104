//! Gives each heap the least common value that is not an option, as if no more heaps were rare.
//!
//! A split with a common value has just one rare piece, so the rare heaps are all that need trying.
//! They are sorted by size, which is how far back the other piece lies:
//!
//! | size | they serve at once | from |
//! |---|---|---|
//! | below 64 | one heap after another | a table of what each rank gives ([`Near`]) |
//! | below 512 | a block of 64 heaps | [`Planes`] |
//! | within the planes | a round of 512 | the same |
//! | the few beyond | a round of 512 | the values themselves |

use super::colouring::{Colouring, SparseSpace};
use super::game::Moves;
use super::near::Near;
use super::planes::{Planes, Tap, Tier};
use super::strays::{self, ranks_of};
use super::vectors::{Simd, Vectors, with_simd};
use crate::engines::heap::values::Values;

const BLOCK: usize = 64;
pub(super) const ROUND: usize = 512;

pub(super) struct Candidates {
    pub colouring: Colouring,
    splitting: Vec<usize>,
    /// The next heap.
    heap: usize,
    /// How many words a set of ranks has.
    words: usize,
    near: Near,
    planes: Planes,
    middle: Tier<1>,
    far: Tier<{ ROUND / BLOCK }>,
    strays: Vec<Tap>,
    /// For each total of the last block and of this round, its splits by all but the near taps.
    splits: Vec<u64>,
    /// Those of this round.
    ranks: [u16; ROUND],
    /// The value of each rank, at even heaps and at odd ones.
    values: Vec<[u16; 2]>,
}

impl Candidates {
    /// With more ranks than this, a batch is about as quick, and uses more threads.
    pub const MOST_RANKS: usize = 256;
    /// No move may take more.
    pub const MOST_TAKEN: usize = BLOCK;

    /// Goes on from `values`, which are more than any move takes. The planes keep at most `window`
    /// heaps, and have room for `ranks`, as the heaps among those must.
    pub fn new(
        moves: &Moves,
        space: &SparseSpace,
        values: &Values,
        ranks: usize,
        window: usize,
        vectors: Vectors,
    ) -> Self {
        let colouring = space.colouring;
        let tap = |&distance: &usize| Tap { distance, rank: colouring.rank(values.get(distance)) };
        let taps = |sizes| Vec::from_iter(space.rare_in(sizes).iter().map(tap));
        let window = space.rare_in(0..window + 1).last().map_or(0, |&last| last).max(ROUND);
        let mut recent = vec![0; window];
        ranks_of(colouring, values, values.len(), &mut recent, vectors);
        let mut planes = Planes::new(ranks / 8, window);
        recent.chunks(ROUND).for_each(|ranks| planes.push(ranks));
        let words = ranks.div_ceil(64);
        let value = |rank| [0, 1].map(|heap| colouring.common_value(heap, rank) as u16);
        let mut candidates = Self {
            colouring,
            splitting: moves.splitting.clone(),
            heap: values.len(),
            words,
            near: Near::new(
                &near_taps(moves, colouring, &taps(0..BLOCK)),
                &recent,
                BLOCK,
                ranks,
                words,
            ),
            middle: Tier::new(&taps(BLOCK..ROUND), &planes),
            far: Tier::new(&taps(ROUND..window + 1), &planes),
            strays: taps(window + 1..usize::MAX),
            splits: vec![0; (BLOCK + ROUND) * words],
            ranks: [0; ROUND],
            values: (0..ranks).map(value).collect(),
            planes,
        };
        let (sets, taps) = (&mut candidates.splits[..BLOCK * words], taps(BLOCK..usize::MAX));
        strays::gather(colouring, values, &taps, values.len(), sets, words, vectors);
        candidates
    }

    /// How far the candidates may run ahead of the values that [`Self::extend`] is given.
    pub fn lead(&self) -> usize {
        self.strays.first().map_or(usize::MAX, |tap| tap.distance / ROUND * ROUND)
    }

    /// Adds `count` candidates to `out`, in whole rounds. It stops for good before a heap whose
    /// rank is too high, so that it then adds fewer.
    pub fn extend(&mut self, out: &mut Vec<u16>, count: usize, values: &Values, vectors: Vectors) {
        for _ in 0..count / ROUND {
            let (sets, end) = (&mut self.splits[BLOCK * self.words..], self.heap + ROUND);
            strays::gather(self.colouring, values, &self.strays, end, sets, self.words, vectors);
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
        let mut found = [[[[0; 8]]; 8]; WORDS];
        for (plane, far) in found.as_flattened_mut().iter_mut().zip(far.as_flattened()) {
            *plane = [far[block]];
        }
        self.middle.gather(simd, &self.planes, found.as_flattened_mut());

        let splits = &mut self.splits.as_chunks_mut::<WORDS>().0[block * BLOCK..][..2 * BLOCK];
        for (word, planes) in found.iter().enumerate() {
            for (set, bits) in splits[BLOCK..].iter_mut().zip(transposed(planes)) {
                set[word] |= bits;
            }
        }
        let mut options = [[0; WORDS]; BLOCK];
        for taken in &self.splitting {
            let (lines, _) = splits[BLOCK - taken..][..BLOCK].as_flattened().as_chunks();
            for (all, &some) in options.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(lines) {
                *all = simd.words(simd.or(simd.line(*all), simd.line(some)));
            }
        }

        let ranks = &mut self.ranks[block * BLOCK..][..BLOCK];
        self.near.settle(simd, &options, ranks);
        self.planes.push(ranks);
    }

    /// Hands over the values of the round, and tells whether all its ranks had room.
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

/// A tap for each move that splits off a `small` rare heap, or that leaves one common heap.
fn near_taps(moves: &Moves, colouring: Colouring, small: &[Tap]) -> Vec<Tap> {
    let after = |taken| small.iter().map(move |&tap| Tap { distance: tap.distance + taken, ..tap });
    let shrinking = moves.shrinking.iter().filter(|&&taken| colouring.survives(taken));
    let shrinking = shrinking.map(|&distance| Tap { distance, rank: 0 });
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
