//! A bit for each position, and the means to tell which positions have a marked option.

use super::chunk::{Chunk, Piece, Track};
use super::layout::{Heading, Layout};
use super::{Affine, bits};
use crate::base::{Budget, Poller, Result};

pub struct Marks {
    pub bits: Vec<u64>,
    memories: Vec<Memory>,
    /// The tracks of a chunk that are left to check position by position.
    open: Vec<usize>,
}

/// What is remembered for one of the game's lines.
#[derive(Default)]
struct Memory {
    rays: Option<Rays>,
    /// One for each remainder of an index by the step, once any is needed.
    scans: Vec<Scan>,
}

impl Marks {
    pub fn new(layout: &Layout, chunk: &Chunk, budget: &Budget) -> Result<Self> {
        let words = bits::words_for(layout.volume);
        budget.claim::<u64>(words)?;
        let memories = chunk.tracks.iter().map(|_| Memory::default()).collect();
        Ok(Self { bits: vec![0; words], memories, open: Vec::new() })
    }

    /// Sets in `hits` each position of the chunk that has a marked option, a word at a time, as far
    /// as that can be done before any of the chunk is marked. [`Self::is_hit`] tells the rest.
    pub fn sieve(
        &mut self,
        chunk: &mut Chunk,
        layout: &Layout,
        hits: &mut [u64],
        budget: &Budget,
    ) -> Result<()> {
        self.open.clear();
        let (start, width) = (chunk.start, layout.width());
        let row_start = start - start % width;
        for (line, (track, memory)) in chunk.tracks.iter_mut().zip(&mut self.memories).enumerate() {
            track.rewind();
            let mut is_open = false;
            for piece in track.pieces() {
                let (near, range) = (piece.near, [piece.offset, track.period, piece.length]);
                let (shift, last) = (near.at - piece.offset, near.get(piece.length - 1));
                let keeps_pace = near.slope == track.period || piece.length == 1;
                if keeps_pace && near == piece.far && last < start {
                    bits::merge(hits, range, |offset| bits::word_at(&self.bits, offset + shift));
                    continue;
                }
                let row = near.at / width;
                if keeps_pace
                    && piece.is_ray
                    && last < row_start.min((row + 1) * width)
                    && let Some(rays) = Rays::of(&mut memory.rays, &track.heading, layout, budget)?
                    && let Some(seen) = rays.row(row, &self.bits, layout)
                {
                    bits::merge(hits, range, |at| bits::word_at(seen, at + shift - row * width));
                } else {
                    is_open = true;
                }
            }
            self.open.extend(is_open.then_some(line));
        }
        Ok(())
    }

    /// Whether the position at `offset` has a marked option that the sieve may have missed. Later
    /// positions that have the same option are set in `hits`. Offsets must rise.
    #[inline]
    pub fn is_hit(
        &mut self,
        offset: i64,
        tracks: &mut [Track],
        hits: &mut [u64],
        (poller, budget): (&mut Poller, &Budget),
    ) -> Result<bool> {
        /// So few options are quicker to look at than to remember.
        const FEW: i64 = 4;
        poller.tick()?;
        for &line in &self.open {
            let (step, period) = (tracks[line].heading.step, tracks[line].period);
            let Some((piece, t)) = tracks[line].piece_at(offset) else { continue };
            let (far, near) = (piece.far.get(t), piece.near.get(t));
            if near - far < FEW * step {
                match bits::last_one(&self.bits, far, near, step) {
                    Some(_) => return Ok(true),
                    None => continue,
                }
            }
            let scans = &mut self.memories[line].scans;
            if scans.is_empty() {
                budget.claim::<Scan>(step as usize)?;
                scans.resize(step as usize, Scan::empty(-1, 1));
            }
            let scan = &mut scans[if step == 1 { 0 } else { (near % step) as usize }];
            if let Some(found) = scan.last_mark(&self.bits, far, near, step) {
                let count = sharing(piece, t, found, step);
                bits::merge(hits, [offset, period, count], |_| !0);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// How many positions of `piece`, from number `t` on, have the option `found`.
#[inline]
fn sharing(piece: &Piece, t: i64, found: i64, step: i64) -> i64 {
    if piece.near.slope < 0 || piece.near.slope % step != 0 {
        return 1;
    }
    let far = Affine { at: piece.far.get(t), ..piece.far };
    let mut count = piece.length - t;
    (Affine::constant(found) - far).is_natural(&mut count);
    count
}

/// A stretch of one line that has been looked at. Only its low end may be marked.
#[derive(Clone, Copy)]
struct Scan {
    low: i64,
    high: i64,
    is_marked: bool,
}

impl Scan {
    fn empty(high: i64, step: i64) -> Self {
        Self { low: high + step, high, is_marked: false }
    }

    /// The last mark from `far` to `near`. While those move forwards, no bit is read twice.
    #[inline]
    fn last_mark(&mut self, marks: &[u64], far: i64, near: i64, step: i64) -> Option<i64> {
        if far > self.high || near < self.low {
            *self = Self::empty(near, step);
        } else if near > self.high {
            if let Some(found) = bits::last_one(marks, self.high + step, near, step) {
                (self.low, self.is_marked) = (found, true);
            }
            self.high = near;
        }
        if !self.is_marked && far < self.low {
            let found = bits::last_one(marks, far, self.low - step, step);
            (self.low, self.is_marked) = (found.unwrap_or(far), found.is_some());
        }
        (self.is_marked && self.low >= far).then_some(self.low)
    }
}

/// For each position of the latest rows, whether it or any before it on its line is marked.
///
/// A row is its own marks, joined with the shifted row that comes before it on the lines. It takes
/// the place of that row, so there is one bit for each line.
struct Rays {
    heading: Heading,
    /// How many rows and columns a step back moves by.
    rows_back: i64,
    shift: i64,
    /// How many rows have been taken in.
    rows: i64,
    ring: Vec<u64>,
    scratch: Vec<u64>,
}

impl Rays {
    /// Made when first needed, if the lines cross rows that are long enough to gain.
    fn of<'a>(
        rays: &'a mut Option<Self>,
        heading: &Heading,
        layout: &Layout,
        budget: &Budget,
    ) -> Result<Option<&'a mut Self>> {
        const NARROWEST: i64 = 8;
        let ((axis, sense), width) = (layout.row_axis(), layout.width());
        let shift = heading.back[axis] * sense;
        if rays.is_none() && heading.step + shift > 0 && width >= NARROWEST {
            let (rows_back, words) = ((heading.step + shift) / width, bits::words_for(width));
            budget.claim::<u64>((rows_back as usize + 1) * words)?;
            let (ring, scratch) = (vec![0; rows_back as usize * words], vec![0; words]);
            *rays = Some(Self { heading: *heading, rows_back, shift, rows: 0, ring, scratch });
        }
        Ok(rays.as_mut())
    }

    /// The bits of a row that is whole, unless a later row has taken its place.
    fn row(&mut self, row: i64, marks: &[u64], layout: &Layout) -> Option<&[u64]> {
        let (width, words) = (layout.width(), self.scratch.len());
        let slot = |row: i64| (row % self.rows_back) as usize * words;
        for next in self.rows..=row {
            let (mut before, axis) = (layout.point(next * width), layout.row_axis().0);
            before.iter_mut().zip(self.heading.back).for_each(|(x, back)| *x += back);
            before[axis] = layout.low[axis];
            let old = &mut self.ring[slot(next)..][..words];
            let earlier = if layout.index_in_any_order(&before).is_some() { &*old } else { &[] };
            for (column, word) in (0..).step_by(64).zip(&mut self.scratch) {
                *word = bits::word_at(marks, next * width + column)
                    | bits::word_at(earlier, column + self.shift);
            }
            self.scratch[words - 1] &= !0 >> (-width & 63);
            old.copy_from_slice(&self.scratch);
        }
        self.rows = self.rows.max(row + 1);
        (row >= self.rows - self.rows_back).then(|| &self.ring[slot(row)..][..words])
    }
}
