//! The set of the values in a window that slides along a line.

use std::collections::BTreeSet;

/// A value plus 1, or 0 where it is unknown.
pub trait Cell: Copy + Default + Into<u32> + TryFrom<usize> {}

impl<C: Copy + Default + Into<u32> + TryFrom<usize>> Cell for C {}

/// A bit for each value. It ends in a block of zeros, so that sets are joined a block at a time.
#[derive(Clone, Default)]
pub struct Bits(pub Vec<u64>);

impl Bits {
    pub const BLOCK: usize = 8;

    /// The word that has `value`.
    #[inline(always)]
    pub fn word(&mut self, value: usize) -> &mut u64 {
        if value / 64 + Self::BLOCK > self.0.len() {
            self.grow(value);
        }
        &mut self.0[value / 64]
    }

    #[cold]
    fn grow(&mut self, value: usize) {
        self.0.resize(value / 64 + Self::BLOCK, 0);
    }
}

#[derive(Clone, Default)]
pub struct ValueSet {
    /// The indices in the window are `far..end`, by the line's step.
    far: i64,
    end: i64,
    pub bits: Bits,
    unknowns: u32,
    /// How often each value occurs. A ray never needs that, so it is empty until a value leaves.
    counts: Vec<u32>,
    /// The words before this are full, but for the `holes`.
    frontier: usize,
    holes: BTreeSet<usize>,
}

impl ValueSet {
    /// The first word that is not full, unless some value is unknown.
    #[inline]
    pub fn first_gap(&self) -> Option<usize> {
        let gap = if self.holes.is_empty() { &self.frontier } else { self.holes.first()? };
        (self.unknowns == 0).then_some(*gap)
    }

    /// Moves the window to `far..=near`, at a cost of the distance or the length, whichever is less.
    #[inline(always)]
    pub fn slide<C: Cell>(&mut self, far: i64, near: i64, step: i64, cells: &[C]) {
        let end = near + step;
        if self.end == near && self.far == far {
            self.insert(cells[near as usize].into());
        } else if self.end == near && self.far + step == far && !self.counts.is_empty() {
            self.insert(cells[near as usize].into());
            self.remove(cells[self.far as usize].into());
        } else if (self.far, self.end) != (far, end) {
            self.jump(far, end, step, cells);
        }
        (self.far, self.end) = (far, end);
    }

    #[inline(never)]
    fn jump<C: Cell>(&mut self, far: i64, end: i64, step: i64, cells: &[C]) {
        let between = |from: i64, to: i64| {
            let stretch = cells.get(from as usize..(to - step + 1).max(0) as usize);
            stretch.unwrap_or_default().iter().step_by(step as usize).map(|&cell| cell.into())
        };
        let distance = (far - self.far).abs() + (end - self.end).abs();
        let must_count = self.counts.is_empty() && (far > self.far || end < self.end);
        let is_far = self.far == self.end || 2 * distance > end - far;
        if is_far || must_count {
            self.clear(between(self.far, self.end), (self.end - self.far) / step);
            if !is_far {
                self.counts.push(0);
            }
            between(far, end).for_each(|cell| self.insert(cell));
        } else {
            let (old_far, old_end) = (self.far, self.end);
            between(far, old_far).for_each(|cell| self.insert(cell));
            between(old_end, end).for_each(|cell| self.insert(cell));
            between(old_far, far).for_each(|cell| self.remove(cell));
            between(end, old_end).for_each(|cell| self.remove(cell));
        }
    }

    /// Empties it in no more steps than the `len` that its `cells` took to put in.
    fn clear(&mut self, cells: impl Iterator<Item = u32>, len: i64) {
        if self.bits.0.len() as i64 <= len {
            self.bits.0.fill(0);
        } else {
            let values = cells.filter_map(|cell| cell.checked_sub(1));
            values.for_each(|value| self.bits.0[value as usize / 64] = 0);
        }
        self.counts.clear();
        self.holes.clear();
        (self.unknowns, self.frontier) = (0, 0);
    }

    #[inline(always)]
    fn insert(&mut self, cell: u32) {
        let Some(value) = (cell as usize).checked_sub(1) else { return self.unknowns += 1 };
        if !self.counts.is_empty() {
            if value >= self.counts.len() {
                self.counts.resize(value + 1, 0);
            }
            self.counts[value] += 1;
            if self.counts[value] > 1 {
                return;
            }
        }
        let word = self.bits.word(value);
        *word |= 1 << (value % 64);
        if *word == !0 && (value / 64 == self.frontier || !self.holes.is_empty()) {
            self.note_full(value / 64);
        }
    }

    fn note_full(&mut self, word: usize) {
        self.holes.remove(&word);
        while self.bits.0.get(self.frontier) == Some(&!0) {
            self.frontier += 1;
        }
    }

    #[inline(always)]
    fn remove(&mut self, cell: u32) {
        let Some(value) = (cell as usize).checked_sub(1) else { return self.unknowns -= 1 };
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            let word = &mut self.bits.0[value / 64];
            if *word == !0 && value / 64 < self.frontier {
                self.holes.insert(value / 64);
            }
            *word &= !(1 << (value % 64));
        }
    }
}
