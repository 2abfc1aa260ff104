//! Games in which all but a few numbers may be taken.
//!
//! Every smaller heap is an option except those that an excluded move would reach. So a value is
//! missing only if it is new, or if all the heaps that have it are among those few.

use super::method::Method;
use super::values::HeapValues;
use crate::base::{Budget, Play, Result};

pub(super) struct AllBut {
    /// Ascending.
    excluded: Vec<u64>,
    play: Play,
    /// How many of the first `counted` heaps have each value.
    counts: Vec<u32>,
    counted: usize,
    /// The least value that none of them has.
    unused: usize,
}

impl AllBut {
    pub fn new(excluded: Vec<u64>, play: Play) -> Self {
        Self { excluded, play, counts: Vec::new(), counted: 0, unused: 0 }
    }

    fn next(&mut self, values: &HeapValues) -> usize {
        let heap = values.len();
        for value in (self.counted..heap).map(|earlier| values.get(earlier)) {
            self.counts.resize(self.counts.len().max(value + 2), 0);
            self.counts[value] += 1;
            self.unused +=
                self.counts[self.unused..].iter().take_while(|&&count| count > 0).count();
        }
        self.counted = heap;

        let excluded =
            &self.excluded[..self.excluded.partition_point(|&taken| taken <= heap as u64)];
        if excluded.len() == heap {
            return self.play.end_value().0 as usize;
        }
        let out_of_reach = || excluded.iter().map(|&taken| values.get(heap - taken as usize));
        out_of_reach().for_each(|value| self.counts[value] -= 1);
        let missing =
            out_of_reach().filter(|&value| self.counts[value] == 0).fold(self.unused, usize::min);
        out_of_reach().for_each(|value| self.counts[value] += 1);
        missing
    }
}

impl Method for AllBut {
    fn name(&self) -> String {
        "counts of the values of smaller heaps".to_owned()
    }

    fn extend(&mut self, values: &mut HeapValues, count: usize, budget: &Budget) -> Result<()> {
        let mut poller = budget.poller();
        while values.len() < count {
            poller.tick()?;
            values.push(self.next(values), budget)?;
        }
        Ok(())
    }
}
