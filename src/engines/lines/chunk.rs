//! The options of some positions in a row, as ranges of indices.
//!
//! In a box 100 wide, the diagonal moves of Wythoff's game have a step of 101. In row 7 they make
//! two pieces: columns 1 to 7, whose far ends climb column 0, and the rest, whose far ends run along
//! row 0. So the rules are evaluated a few times for a row, and not for each position.

use std::ops::Range;

use super::layout::{Heading, Layout};
use super::{Affine, Lines, MAX_AXES, Point, Run};

/// Positions that are a period apart, whose options on one line are linear.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The offset of its first position in the chunk, and how many it has.
    pub offset: i64,
    pub length: i64,
    /// The greatest and the least index of an option.
    pub near: Affine,
    pub far: Affine,
    /// Whether the options go on to the edge of the box.
    pub is_ray: bool,
}

/// The pieces of one line.
pub struct Track {
    pub heading: Heading,
    pub period: i64,
    /// 2^32 over the period, rounded up, which divides any offset exactly.
    reciprocal: i64,
    /// For each remainder of the offset, the pieces in order.
    phases: Vec<Vec<Piece>>,
    /// For each remainder, the piece that was looked at last.
    cursors: Vec<usize>,
}

impl Track {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.phases.iter().flatten()
    }

    pub fn rewind(&mut self) {
        self.cursors.fill(0);
    }

    /// The piece that has `offset`, with its place there. Offsets must rise between rewinds.
    #[inline(always)]
    pub fn piece_at(&mut self, offset: i64) -> Option<(&Piece, i64)> {
        let divide = |number: i64| (number * self.reciprocal) >> 32;
        let phase = (offset - divide(offset) * self.period) as usize;
        let cursor = &mut self.cursors[phase];
        loop {
            let piece = self.phases[phase].get(*cursor).filter(|piece| piece.offset <= offset)?;
            let t = divide(offset - piece.offset);
            if t < piece.length {
                return Some((piece, t));
            }
            *cursor += 1;
        }
    }
}

pub struct Chunk {
    /// The index of its first position.
    pub start: i64,
    pub len: i64,
    pub longest: i64,
    /// The offsets of the positions that are in the box. No other is an option of any.
    pub inside: Range<i64>,
    pub tracks: Vec<Track>,
    /// Positions that are unknown whatever their options are worth: an offset, a period and a count.
    pub failures: Vec<[i64; 3]>,
    /// Likewise, those with a move that leaves no game.
    pub endings: Vec<[i64; 3]>,
}

impl Chunk {
    /// It will have up to `longest` positions, which is at most 2^16.
    pub fn new(longest: i64, lines: &impl Lines, layout: &Layout) -> Self {
        let track = |(line, direction)| {
            let period = lines.period(line, layout.row_axis().0);
            Track {
                heading: layout.heading(direction),
                period: period as i64,
                reciprocal: (1_u64 << 32).div_ceil(period as u64) as i64,
                phases: vec![Vec::new(); period],
                cursors: vec![0; period],
            }
        };
        let tracks = lines.directions().iter().enumerate().map(track).collect();
        let (failures, endings) = Default::default();
        Self { start: 0, len: 0, longest, inside: 0..0, tracks, failures, endings }
    }

    /// Becomes the chunk that begins at index `start`.
    pub fn describe(&mut self, start: i64, lines: &mut impl Lines, layout: &Layout) {
        let (axis, sense) = layout.row_axis();
        let origin = layout.point(start);
        let len = (layout.width() - start % layout.width()).min(self.longest);
        (self.start, self.len, self.inside) = (start, len, inside(&origin, len, layout));
        self.failures.clear();
        self.endings.clear();
        let mut positions = origin.map(Affine::constant);
        for (line, track) in self.tracks.iter_mut().enumerate() {
            track.rewind();
            let Track { heading, period, phases, .. } = track;
            phases.iter_mut().for_each(Vec::clear);
            for mut offset in self.inside.clone().take(phases.len()) {
                let pieces = &mut phases[(offset % *period) as usize];
                let mut left = (self.inside.end - offset + *period - 1) / *period;
                while left > 0 {
                    positions[axis] =
                        Affine { at: origin[axis] + sense * offset, slope: sense * *period };
                    let mut length = left;
                    let run = lines.options(line, &positions, &mut length);
                    if let Run::End = run {
                        self.endings.push([offset, *period, length]);
                    } else if !matches!(run, Run::Empty) {
                        let own = Affine { at: start + offset, slope: *period };
                        match place(&run, own, heading, layout, &mut length) {
                            Some((near, far, is_ray)) => {
                                pieces.push(Piece { offset, length, near, far, is_ray });
                            }
                            None => self.failures.push([offset, *period, length]),
                        }
                    }
                    (offset, left) = (offset + length * *period, left - length);
                }
            }
        }
    }
}

/// Which of `len` positions along the row from `origin` are in the box. They are adjacent.
fn inside(origin: &Point, len: i64, layout: &Layout) -> Range<i64> {
    let (axis, sense) = layout.row_axis();
    let (mut positions, mut offset) = (origin.map(Affine::constant), 0);
    while offset < len {
        positions[axis] = Affine { at: origin[axis] + sense * offset, slope: sense };
        let mut length = len - offset;
        if layout.holds(&positions, &[0; MAX_AXES], &mut length) {
            return offset..offset + length;
        }
        offset += length;
    }
    0..0
}

/// The near and far indices of a run and whether it is a ray, if it is in the box and before `own`.
#[inline]
fn place(
    run: &Run,
    own: Affine,
    heading: &Heading,
    layout: &Layout,
    length: &mut i64,
) -> Option<(Affine, Affine, bool)> {
    let Run::Between(ends) = run else { return None };
    if !ends.iter().all(|end| layout.holds(end, &[0; MAX_AXES], length)) {
        return None;
    }
    let (near, far) = (&ends[heading.near_end], &ends[1 - heading.near_end]);
    let near = layout.indices(near, *length);
    if (near - own).is_natural(length) {
        return None;
    }
    let is_ray = heading.is_line && !layout.holds(far, &heading.back, length);
    Some((near, layout.indices(far, *length), is_ray))
}
