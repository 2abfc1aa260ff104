//! The ranks of recent heaps as bits, laid out so that one load serves many heaps.
//!
//! A heap has a byte in each plane. If it is common and has rank `r`, it sets bit `r % 8` in plane
//! `r / 8`, and no other. A rare heap `a` is a *tap*: it gives heap `n` the bits of heap `n - a`,
//! each moved by the nim-sum with its own rank. That takes another plane and reorders each byte.

use super::vectors::Simd;

/// A piece that pairs with the heap so far back, and its rank.
#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub distance: usize,
    pub rank: usize,
}

pub(super) struct Planes {
    bytes: Vec<u8>,
    count: usize,
    /// How many past heaps are kept.
    window: usize,
    /// How many bytes a plane has.
    stride: usize,
    /// Where the next heap goes in each plane. All from there on is zero.
    head: usize,
}

impl Planes {
    pub fn new(count: usize, window: usize) -> Self {
        // An odd number of cache lines keeps the planes out of each other's cache sets.
        let stride = (window + window / 2 + 4096).next_multiple_of(128) + 64;
        Self { bytes: vec![0; count * stride], count, window, stride, head: window }
    }

    /// Adds a few heaps. A rank that has no plane leaves no trace.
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

/// Taps that are all far enough back to serve the next `64 * LINES` heaps at once.
pub(super) struct Tier<const LINES: usize> {
    runs: Vec<Run>,
    /// Where each load starts, from the start of the window in the first plane.
    loads: Vec<u32>,
}

/// Loads that end up in one plane, with their bytes reordered alike.
struct Run {
    loads: std::ops::Range<usize>,
    plane: usize,
    /// The low three bits of the taps' ranks.
    twist: usize,
}

impl<const LINES: usize> Tier<LINES> {
    /// If the taps read more bytes than this, they keep to one plane at a time, which stays cached.
    const CACHE: usize = 32 << 10;

    /// The `taps` come nearest first.
    pub fn new(taps: &[Tap], planes: &Planes) -> Self {
        let span = taps.last().map_or(0, |tap| tap.distance);
        let mut tier = Self { runs: Vec::new(), loads: Vec::new() };
        let mut taps = taps.to_vec();
        if span * planes.count > Self::CACHE {
            taps.sort_by_key(|tap| tap.rank);
            for source in 0..planes.count {
                for alike in taps.chunk_by(|a, b| a.rank == b.rank) {
                    tier.add_run(alike, source ^ (alike[0].rank / 8), planes);
                }
            }
        } else {
            taps.sort_by_key(|tap| tap.rank % 8);
            for plane in 0..planes.count {
                for alike in taps.chunk_by(|a, b| a.rank % 8 == b.rank % 8) {
                    tier.add_run(alike, plane, planes);
                }
            }
        }
        tier
    }

    fn add_run(&mut self, taps: &[Tap], plane: usize, planes: &Planes) {
        let first = self.loads.len();
        for tap in taps {
            let source = plane ^ (tap.rank / 8);
            if plane.max(source) < planes.count {
                self.loads.push((source * planes.stride + planes.window - tap.distance) as u32);
            }
        }
        if first < self.loads.len() {
            self.runs.push(Run { loads: first..self.loads.len(), plane, twist: taps[0].rank % 8 });
        }
    }

    /// Adds what the taps give the next heaps to `found`, which has their bytes in each plane.
    #[inline(always)]
    pub fn gather(&self, simd: impl Simd, planes: &Planes, found: &mut [[[u64; 8]; LINES]]) {
        let window = &planes.bytes[planes.head - planes.window..];
        for run in &self.runs {
            let mut union = [simd.line([0; 8]); LINES];
            for &load in &self.loads[run.loads.clone()] {
                let (lines, _) = window[load as usize..load as usize + 64 * LINES].as_chunks();
                for index in 0..LINES {
                    union[index] = simd.or(union[index], simd.line_of_bytes(&lines[index]));
                }
            }
            for (found, line) in found[run.plane].iter_mut().zip(union) {
                *found = simd.words(simd.or(simd.line(*found), simd.twisted(line, run.twist)));
            }
        }
    }
}
