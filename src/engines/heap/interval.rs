//! The subtraction game whose moves are all the numbers from `least` to `most`.
//!
//! Its values repeat with period `least + most`, and within a period they rise by 1 after every
//! `least` heaps.

use super::method::Method;
use super::values::HeapValues;
use crate::base::{Budget, Play, Result, Visit, Walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub least: u64,
    pub most: u64,
}

impl Interval {
    pub(super) fn value(self, heap: u64, play: Play) -> u64 {
        in_play(heap % (self.least + self.most) / self.least, play)
    }

    /// Visits the options of value `target`, the smallest move first.
    pub(super) fn options_worth(
        self,
        heap: u64,
        target: u64,
        play: Play,
        visit: Visit<'_, u64>,
    ) -> Walk {
        let period = self.least + self.most;
        let start = in_play(target, play).checked_mul(self.least).filter(|&start| start < period);
        let (Some(start), Some(largest)) = (start, heap.checked_sub(self.least)) else {
            return Ok(());
        };
        let smallest = heap.saturating_sub(self.most);
        for base in (smallest / period..=largest / period).rev().map(|periods| periods * period) {
            let last =
                base + (start.saturating_add(self.least).min(period) - 1).min(largest - base);
            let first = base.saturating_add(start).max(smallest);
            (first..=last).rev().try_for_each(|left| visit(&[left]))?;
        }
        Ok(())
    }
}

/// A heap acts as the Nim heap of its value, so misère play swaps 0 and 1.
fn in_play(value: u64, play: Play) -> u64 {
    if value <= 1 { value ^ play.end_value().0 } else { value }
}

impl Method for (Interval, Play) {
    fn name(&self) -> String {
        "the formula for an interval of moves".to_owned()
    }

    fn extend(&mut self, values: &mut HeapValues, count: usize, budget: &Budget) -> Result<()> {
        let (interval, play) = *self;
        (values.len() as u64..count as u64)
            .try_for_each(|heap| values.push(interval.value(heap, play) as usize, budget))
    }
}
