//! A box of positions, numbered in the order in which it is filled.

use super::{Affine, MAX_AXES, Point, Progression};

/// An axis, and whether it is filled upwards (1) or downwards (-1).
pub type Sense = (usize, i64);

/// One coordinate is at least `gap` above another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rise {
    pub lower: usize,
    pub upper: usize,
    pub gap: i64,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Layout {
    /// Both ends are included.
    pub low: Point,
    pub high: Point,
    /// A position that breaks one of these has an index, but counts as outside the box.
    rises: Vec<Rise>,
    /// From the slowest axis to the fastest, along which the rows run.
    order: Vec<Sense>,
    strides: Point,
    /// The position with index 0.
    corner: Point,
    pub volume: i64,
}

/// A line's direction in a layout.
#[derive(Clone, Copy)]
pub struct Heading {
    /// The step towards earlier positions, and how far back that is.
    pub back: Point,
    pub step: i64,
    /// Which end of a [`Run`](super::Run) is filled last.
    pub near_end: usize,
    /// Whether the box can hold two points of such a line.
    pub is_line: bool,
}

impl Layout {
    const MOST_POSITIONS: i64 = 1 << 38;

    /// `None` if it is far too large.
    pub fn new(low: Point, high: Point, rises: Vec<Rise>, order: Vec<Sense>) -> Option<Self> {
        let (mut strides, mut corner, mut volume) = ([0; MAX_AXES], low, 1_i64);
        for &(axis, sense) in order.iter().rev() {
            strides[axis] = sense * volume;
            corner[axis] = if sense > 0 { low[axis] } else { high[axis] };
            volume = volume.checked_mul(high[axis].checked_sub(low[axis])?.checked_add(1)?)?;
        }
        let fits = volume <= Self::MOST_POSITIONS
            && usize::try_from(volume).is_ok()
            && low.iter().chain(&high).all(|&x| Affine::constant(x).is_moderate());
        fits.then_some(Self { low, high, rises, order, strides, corner, volume })
    }

    pub fn row_axis(&self) -> Sense {
        self.order[self.order.len() - 1]
    }

    /// The length of a row.
    pub fn width(&self) -> i64 {
        self.extent(self.row_axis().0)
    }

    /// About how many positions are inside. Sorting leaves a half of two axes, and a sixth of three.
    pub fn population(&self) -> f64 {
        let below = |axis| self.rises.iter().filter(|rise| rise.upper == axis).count();
        self.volume as f64 / (0..MAX_AXES).map(|axis| 1 + below(axis)).product::<usize>() as f64
    }

    pub fn extent(&self, axis: usize) -> i64 {
        self.high[axis] - self.low[axis] + 1
    }

    #[inline]
    pub fn index(&self, point: &Point) -> Option<i64> {
        let keeps = |rise: &Rise| point[rise.upper] - point[rise.lower] >= rise.gap;
        self.index_in_any_order(point).filter(|_| self.rises.iter().all(keeps))
    }

    #[inline]
    pub fn index_in_any_order(&self, point: &Point) -> Option<i64> {
        (0..self.order.len()).try_fold(0, |index, axis| {
            let is_inside = (self.low[axis]..=self.high[axis]).contains(&point[axis]);
            is_inside.then(|| index + (point[axis] - self.corner[axis]) * self.strides[axis])
        })
    }

    pub fn point(&self, mut index: i64) -> Point {
        let mut point = self.corner;
        for &(axis, sense) in &self.order {
            let stride = self.strides[axis].abs();
            point[axis] += sense * (index / stride);
            index %= stride;
        }
        point
    }

    /// Whether the first of `points`, moved by `shift`, is in the box. Lowers `length` to as many
    /// as share that answer.
    #[inline]
    pub fn holds(&self, points: &Progression, shift: &Point, length: &mut i64) -> bool {
        (0..self.order.len()).all(|axis| {
            let bound = |bounds: &Point| Affine::constant(bounds[axis] - shift[axis]);
            (points[axis] - bound(&self.low)).is_natural(length)
                && (bound(&self.high) - points[axis]).is_natural(length)
        }) && self.rises.iter().all(|&Rise { lower, upper, gap }| {
            let gap = Affine::constant(gap + shift[lower] - shift[upper]);
            (points[upper] - points[lower] - gap).is_natural(length)
        })
    }

    /// The indices of `length` points in the box.
    #[inline]
    pub fn indices(&self, points: &Progression, length: i64) -> Affine {
        let mut index = Affine::default();
        for (axis, x) in points.iter().enumerate().take(self.order.len()) {
            index.at += (x.at - self.corner[axis]) * self.strides[axis];
            index.slope += if length > 1 { x.slope * self.strides[axis] } else { 0 };
        }
        index
    }

    pub fn heading(&self, direction: &Point) -> Heading {
        let fits = (0..MAX_AXES).all(|axis| direction[axis].abs() < self.extent(axis));
        let terms = direction.iter().zip(self.strides);
        let step: i64 = if fits { terms.map(|(x, stride)| x * stride).sum() } else { 0 };
        Heading {
            back: direction.map(|x| -step.signum() * x),
            step: step.abs().max(1),
            near_end: usize::from(step > 0),
            is_line: step != 0,
        }
    }
}
