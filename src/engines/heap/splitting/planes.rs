//! The ranks of recent heaps as bit planes, laid out so that one load serves 64 heaps.
//!
//! A heap has a byte in each plane. If it is common and has rank `r`, it sets bit `r % 8` in plane
//! `r / 8`, and no other. Splitting off a rare heap of size `a` and rank `s` gives heap `n` the
//! bits of heap `n - a`, with each bit `r` moved to `r ^ s`. So `s / 8` picks another plane, and `s
//! % 8` permutes the bits of each byte.
//!
//! For example, a heap of rank 10 sets bit 2 of plane 1. Beside a rare heap of rank 9 it is an
//! option of rank `10 ^ 9 = 3`, which is bit `2 ^ 1` of plane `1 ^ 1`.

use super::simd::Simd;

/// A move that leaves the heap `distance` back beside a rare piece of this `rank`. A move that
/// leaves no other piece has rank 0.
#[derive(Clone, Copy)]
pub(super) struct RareMove {
    pub distance: usize,
    pub rank: usize,
}

pub(super) struct BitPlanes {
    bytes: Vec<u8>,
    count: usize,
    /// How many past heaps are kept.
    window: usize,
    /// How many bytes a plane has.
    stride: usize,
    /// Where the next heap goes in each plane. All from there on is zero.
    head: usize,
}

impl BitPlanes {
    pub fn new(count: usize, window: usize) -> Self {
        // An odd number of cache lines keeps the planes out of each other's cache sets.
        let stride = (window + window / 2 + 4096).next_multiple_of(128) + 64;
        Self { bytes: vec![0; count * stride], count, window, stride, head: window }
    }

    /// Adds a few heaps. One whose rank has no plane sets no bit.
    #[inline(always)]
    pub fn push(&mut self, ranks: &[u16]) {
        if self.head + ranks.len() > self.stride {
            self.slide();
        }
        let free = &mut self.bytes[self.head..];
        for (index, &rank) in ranks.iter().enumerate() {
            if let Some(byte) = free.get_mut(usize::from(rank / 8) * self.stride + index) {
                *byte = 1 << (rank % 8);
            }
        }
        self.head += ranks.len();
    }

    #[cold]
    fn slide(&mut self) {
        for plane in self.bytes.chunks_mut(self.stride) {
            plane.copy_within(self.head - self.window..self.head, 0);
            plane[self.window..].fill(0);
        }
        self.head = self.window;
    }
}

/// The loads for rare moves that all reach far enough back to serve the next `64 * LINES` heaps at
/// once.
pub(super) struct LoadPlan<const LINES: usize> {
    groups: Vec<LoadGroup>,
    /// Where each load starts, from the start of the window in the first plane.
    loads: Vec<u32>,
}

/// Loads that end up in one plane, with their bytes reordered alike.
struct LoadGroup {
    loads: std::ops::Range<usize>,
    plane: usize,
    /// The low three bits of the ranks of the rare pieces.
    xor: usize,
}

impl<const LINES: usize> LoadPlan<LINES> {
    /// If the moves read more bytes than this, they go through one plane at a time, which stays
    /// cached.
    const CACHE: usize = 32 << 10;

    /// The `rare_moves` come nearest first.
    pub fn new(rare_moves: &[RareMove], planes: &BitPlanes) -> Self {
        let span = rare_moves.last().map_or(0, |rare_move| rare_move.distance);
        let mut plan = Self { groups: Vec::new(), loads: Vec::new() };
        let mut rare_moves = rare_moves.to_vec();
        if span * planes.count > Self::CACHE {
            rare_moves.sort_by_key(|rare_move| rare_move.rank);
            for source in 0..planes.count {
                for alike in rare_moves.chunk_by(|a, b| a.rank == b.rank) {
                    plan.add_group(alike, source ^ (alike[0].rank / 8), planes);
                }
            }
        } else {
            rare_moves.sort_by_key(|rare_move| rare_move.rank % 8);
            for plane in 0..planes.count {
                for alike in rare_moves.chunk_by(|a, b| a.rank % 8 == b.rank % 8) {
                    plan.add_group(alike, plane, planes);
                }
            }
        }
        plan
    }

    fn add_group(&mut self, rare_moves: &[RareMove], plane: usize, planes: &BitPlanes) {
        let first = self.loads.len();
        for rare_move in rare_moves {
            let source = plane ^ (rare_move.rank / 8);
            if plane.max(source) < planes.count {
                self.loads
                    .push((source * planes.stride + planes.window - rare_move.distance) as u32);
            }
        }
        if first < self.loads.len() {
            self.groups.push(LoadGroup {
                loads: first..self.loads.len(),
                plane,
                xor: rare_moves[0].rank % 8,
            });
        }
    }

    /// Adds the options of the next heaps to `found`, which has their bytes in each plane.
    #[inline(always)]
    pub fn gather(&self, simd: impl Simd, planes: &BitPlanes, found: &mut [[[u64; 8]; LINES]]) {
        let window = &planes.bytes[planes.head - planes.window..];
        for group in &self.groups {
            let mut union = [simd.line([0; 8]); LINES];
            for &load in &self.loads[group.loads.clone()] {
                let (lines, _) = window[load as usize..load as usize + 64 * LINES].as_chunks();
                for index in 0..LINES {
                    union[index] = simd.or(union[index], simd.line_of_bytes(&lines[index]));
                }
            }
            for (found, line) in found[group.plane].iter_mut().zip(union) {
                *found = simd.words(simd.or(simd.line(*found), simd.xor_permuted(line, group.xor)));
            }
        }
    }
}
