//! Fills a box of positions from the bottom up, for games whose options lie on a few lines.
//!
//! The options of `(a, b)` in Wythoff's game lie on three lines. On the diagonal, they are those of
//! `(a - 1, b - 1)` and one more. So a running set for each diagonal replaces the loop over them.
//!
//! 1. `survey` plays a few games, to choose a box and an order in which every move goes back.
//! 2. `layout` numbers the box in that order. A line is then an arithmetic progression of indices.
//! 3. `chunk` asks the game for the options of a part of a row, as pieces that are linear along it.
//! 4. `values` slides a set of values along each line. `outcomes` keeps a bit for each line.
//!
//! Where play keeps its heaps sorted, only that part of the box is filled.
//!
//! The box may hold positions that play never reaches. One at which the rules fail, or that has an
//! option outside the box or out of order, is *unknown*, and so is each that has an unknown option.
//! Whatever is known is therefore exact, however bad the survey was.

mod bits;
mod chunk;
mod layout;
mod marks;
mod outcomes;
mod solver;
mod survey;
mod value_set;
mod values;

pub(crate) use solver::{Goal, LineSolver, Lookup};

pub(crate) const MAX_AXES: usize = 6;

/// A position or a direction. Axes that the game does not have are 0.
pub(crate) type Point = [i64; MAX_AXES];

/// Evenly spaced positions.
pub(crate) type Progression = [Affine; MAX_AXES];

/// A game on points. On each of its lines, a position has a run of options in a fixed direction.
pub(crate) trait Lines {
    fn axes(&self) -> usize;

    /// For each line, the step from one option to the next. It is 0 for a single move.
    fn directions(&self) -> &[Point];

    /// A stride along `axis` with which the options on `line` stay linear for long: 2 for `n // 2`.
    /// It is from 1 to 64.
    fn period(&self, line: usize, axis: usize) -> usize;

    /// The options on `line` of the first `length` of `positions`. It lowers `length` to as many,
    /// at least 1, as one answer describes.
    fn options(&mut self, line: usize, positions: &Progression, length: &mut i64) -> Run;
}

/// The options on one line.
pub(crate) enum Run {
    Empty,
    /// The rules fail, or the numbers are too large.
    Failure,
    /// A move that leaves no game at all.
    End,
    /// From one end to the other, both included.
    Between([Progression; 2]),
}

/// The numbers `at + slope * t`, for `t` from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Affine {
    pub at: i64,
    pub slope: i64,
}

impl Affine {
    /// With these bounds and the length of a chunk, no sum of two overflows.
    const MOST_AT: u64 = 1 << 61;
    const MOST_SLOPE: u64 = 1 << 40;

    pub const fn constant(at: i64) -> Self {
        Self { at, slope: 0 }
    }

    #[inline]
    pub fn get(self, t: i64) -> i64 {
        self.at + self.slope * t
    }

    /// `self + factor * other`, unless that overflows.
    #[inline]
    pub fn plus(self, factor: i64, other: Self) -> Option<Self> {
        let at = self.at.checked_add(other.at.checked_mul(factor)?)?;
        Some(Self { at, slope: self.slope.checked_add(other.slope.checked_mul(factor)?)? })
    }

    /// Whether it is within the bounds that all [`Lines`] must keep to.
    #[inline]
    pub fn is_moderate(self) -> bool {
        self.at.unsigned_abs() < Self::MOST_AT && self.slope.unsigned_abs() < Self::MOST_SLOPE
    }

    /// Whether it starts at 0 or above. Lowers `length` to as many numbers as share that answer.
    #[inline]
    pub fn is_natural(self, length: &mut i64) -> bool {
        let is_natural = self.at >= 0;
        if (self.get(*length - 1) >= 0) != is_natural {
            let room = if is_natural { self.at } else { -1 - self.at };
            *length = 1 + if self.slope.abs() == 1 { room } else { room / self.slope.abs() };
        }
        is_natural
    }
}

impl std::ops::Sub for Affine {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { at: self.at - other.at, slope: self.slope - other.slope }
    }
}

/// The two ends of the options of one position on `line`, if it has some and does not fail.
fn ends(lines: &mut impl Lines, line: usize, point: &Point) -> Option<[Point; 2]> {
    match lines.options(line, &point.map(Affine::constant), &mut 1) {
        Run::Between(ends) => Some(ends.map(|end| end.map(|x| x.at))),
        Run::Empty | Run::Failure | Run::End => None,
    }
}
