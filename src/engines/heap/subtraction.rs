//! Games with finitely many moves, none of which splits a heap.

use super::method::Method;
use super::values::{Cell, HeapValues, with_cells};
use crate::base::{Budget, Play, Result};

pub(super) struct Subtraction {
    /// What may be taken if something is left, ascending.
    leaving: Vec<u64>,
    /// The heaps that may be taken whole, ascending.
    emptying: Vec<u64>,
    play: Play,
    /// For each value, the last heap that had it as an option.
    last_option_of: Vec<usize>,
}

impl Subtraction {
    pub fn new(leaving: Vec<u64>, emptying: Vec<u64>, play: Play) -> Self {
        // No value passes the number of options, or 1.
        let last_option_of = vec![usize::MAX; leaving.len() + 3];
        Self { leaving, emptying, play, last_option_of }
    }

    fn next<T: Cell>(&mut self, values: &[T]) -> usize {
        let heap = values.len();
        let empties = self.emptying.last() >= Some(&(heap as u64))
            && self.emptying.binary_search(&(heap as u64)).is_ok();
        if empties {
            self.last_option_of[values[0].get()] = heap;
        } else if self.leaving.first().is_none_or(|&least| least >= heap as u64) {
            return self.play.end_value().0 as usize;
        }
        for &taken in self.leaving.iter().take_while(|&&taken| taken < heap as u64) {
            self.last_option_of[values[heap - taken as usize].get()] = heap;
        }
        self.last_option_of.iter().take_while(|&&last| last == heap).count()
    }
}

impl Method for Subtraction {
    fn name(&self) -> String {
        "the recurrence".to_owned()
    }

    fn extend(&mut self, values: &mut HeapValues, count: usize, budget: &Budget) -> Result<()> {
        let mut poller = budget.poller();
        while values.len() < count {
            poller.tick()?;
            values.push(with_cells!(&*values, |cells| self.next(cells)), budget)?;
        }
        Ok(())
    }
}
