//! The values of the positions in a box. A position's key is its exact index in the box.

use super::bounds::Interval;
use crate::base::{Budget, Result};
use crate::rules::ir::Point;

/// What is known of a position: [`UNKNOWN`], [`OPEN`], or its value with the bit [`SOLVED`].
pub type Cell = u32;

pub const UNKNOWN: Cell = 0;
/// The position is on the line of play being searched.
pub const OPEN: Cell = 1;
/// The sign bit, so that compiled code needs one test.
pub const SOLVED: Cell = 1 << 31;

/// The values that one coordinate can take, both ends included.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Axis {
    pub low: i64,
    pub high: i64,
}

impl Axis {
    pub fn contains(self, x: i64) -> bool {
        (self.low..=self.high).contains(&x)
    }

    pub fn interval(self) -> Interval {
        Interval::new(self.low, self.high)
    }

    /// Extends it past `x` with room to spare, so that a box is outgrown only a few times.
    pub fn stretched_to(self, x: i64) -> Self {
        const SPARE: i64 = 8;
        match x {
            _ if self.contains(x) => self,
            0.. if x < self.low => Self { low: 0, ..self },
            _ if x < self.low => Self { low: x.saturating_mul(2).saturating_sub(SPARE), ..self },
            _ => Self { high: x.max(0).saturating_mul(2).saturating_add(SPARE), ..self },
        }
    }
}

/// A box of points, numbered with the last coordinate fastest.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct BoxLayout {
    pub axes: Vec<Axis>,
    pub strides: Vec<u64>,
    volume: u64,
}

impl BoxLayout {
    /// `None` if its points cannot be numbered in 63 bits.
    pub fn new(axes: Vec<Axis>) -> Option<Self> {
        let (mut strides, mut volume) = (vec![0; axes.len()], 1_u64);
        for (axis, stride) in axes.iter().zip(&mut strides).rev() {
            // With an even stride, a walk down a column could use only a few sets of the cache.
            // Short strides are left alone, since a board of 0s and 1s would take twice the room.
            *stride = volume | u64::from(volume >= 64);
            volume = stride.checked_mul(axis.high.abs_diff(axis.low).checked_add(1)?)?;
        }
        i64::try_from(volume).is_ok().then_some(Self { axes, strides, volume })
    }

    #[inline]
    pub fn index(&self, point: &[i64]) -> Option<u64> {
        let mut terms = self.axes.iter().zip(&self.strides).zip(point);
        terms.try_fold(0, |index, ((axis, stride), &x)| {
            axis.contains(x).then(|| index + x.abs_diff(axis.low) * stride)
        })
    }

    pub fn point(&self, index: u64) -> Point {
        let mut point = Point::from_elem(0, self.axes.len());
        self.write_point(index, &mut point);
        point
    }

    #[inline]
    pub fn write_point(&self, mut index: u64, point: &mut [i64]) {
        for ((axis, stride), x) in self.axes.iter().zip(&self.strides).zip(point) {
            *x = axis.low.wrapping_add_unsigned(index / stride);
            index %= stride;
        }
    }

    /// The index here of a point of `other`, which this box contains. Missing axes are at 0.
    pub fn index_from(&self, other: &Self, index: u64) -> u64 {
        let mut point = other.point(index);
        point.resize(self.axes.len(), 0);
        self.index(&point).expect("a box only ever grows")
    }
}

/// A slot of a hashed table. Compiled code reads it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HashSlot {
    /// One more than the index, or 0 in an empty slot.
    pub key: u64,
    pub cell: Cell,
}

/// 2^64 over the golden ratio. The top bits of a multiple of it choose the first slot to try.
pub const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

pub enum Cells {
    Dense(Vec<Cell>),
    /// Linear probing in a power of two of slots.
    Hashed(Vec<HashSlot>),
}

pub struct ValueTable {
    pub layout: BoxLayout,
    pub cells: Cells,
    /// How many positions have been met.
    pub len: usize,
}

impl ValueTable {
    /// An empty table for `expected` positions, dense if that wastes little.
    pub fn new(layout: BoxLayout, expected: usize, budget: &Budget) -> Result<Self> {
        const ALWAYS_DENSE: u64 = 1 << 22;
        // A hashed position takes about as much memory as this many dense cells, and more time.
        const CELLS_PER_ENTRY: u64 = 16;
        let cells = if layout.volume <= ALWAYS_DENSE.max(CELLS_PER_ENTRY * expected as u64) {
            budget.claim::<Cell>(layout.volume as usize)?;
            Cells::Dense(vec![UNKNOWN; layout.volume as usize])
        } else {
            let slots = (2 * expected).max(1 << 12).next_power_of_two();
            budget.claim::<HashSlot>(slots)?;
            Cells::Hashed(vec![HashSlot::default(); slots])
        };
        Ok(Self { layout, cells, len: 0 })
    }

    /// The same cells in another box, with room for more.
    pub fn moved_to(&self, layout: BoxLayout, budget: &Budget) -> Result<Self> {
        let mut table = Self::new(layout, self.len, budget)?;
        let (is_same, mut poller) = (table.layout == self.layout, budget.poller());
        for (index, cell) in self.known() {
            poller.tick()?;
            let index = if is_same { index } else { table.layout.index_from(&self.layout, index) };
            table.add(index, cell);
        }
        Ok(table)
    }

    /// The index and the cell of each position that is open or solved.
    pub fn known(&self) -> impl Iterator<Item = (u64, Cell)> {
        let (cells, entries): (&[_], &[_]) = match &self.cells {
            Cells::Dense(cells) => (cells, &[]),
            Cells::Hashed(entries) => (&[], entries),
        };
        let hashed = entries.iter().map(|entry| (entry.key.wrapping_sub(1), entry.cell));
        (0..).zip(cells.iter().copied()).chain(hashed).filter(|(_, cell)| *cell != UNKNOWN)
    }

    pub fn is_dense(&self) -> bool {
        matches!(self.cells, Cells::Dense(_))
    }

    /// Whether it must be [moved](Self::moved_to) before another position is added.
    #[inline]
    pub fn is_full(&self) -> bool {
        matches!(&self.cells, Cells::Hashed(entries) if self.len >= entries.len() / 3 * 2)
    }

    #[inline]
    pub fn get(&self, index: u64) -> Cell {
        match &self.cells {
            Cells::Dense(cells) => cells[index as usize],
            Cells::Hashed(entries) => entries[slot(entries, index)].cell,
        }
    }

    /// Sets the cell of a position met for the first time.
    #[inline]
    pub fn add(&mut self, index: u64, cell: Cell) {
        self.len += 1;
        self.set(index, cell);
    }

    #[inline]
    pub fn set(&mut self, index: u64, cell: Cell) {
        match &mut self.cells {
            Cells::Dense(cells) => cells[index as usize] = cell,
            Cells::Hashed(entries) => {
                let slot = slot(entries, index);
                entries[slot] = HashSlot { key: index + 1, cell };
            }
        }
    }
}

/// How far a product with [`MULTIPLIER`] is shifted to give one of `slots` slots.
pub fn shift(slots: usize) -> u32 {
    u64::BITS - slots.ilog2()
}

/// The slot that has `index`, or the empty one in which it belongs.
#[inline]
fn slot(entries: &[HashSlot], index: u64) -> usize {
    let key = index + 1;
    let mut slot = (key.wrapping_mul(MULTIPLIER) >> shift(entries.len())) as usize;
    while entries[slot].key != key && entries[slot].key != 0 {
        slot = (slot + 1) & (entries.len() - 1);
    }
    slot
}
