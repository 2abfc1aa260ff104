//! Sorts in chunks, so that the budget can stop a long sort.

use std::cmp::Ordering;

use super::Interpreter;
use crate::base::Result;
use crate::rules::object::{Items, Object, SortedSet, order};

/// The most items that are sorted between two polls.
const CHUNK: usize = 1 << 16;

impl Interpreter<'_> {
    /// Sorts stably.
    pub fn sort_by(
        &self,
        items: &mut [Object],
        compare: impl Fn(&Object, &Object) -> Ordering + Copy,
    ) -> Result<()> {
        if items.len() > CHUNK {
            // The standard sort finds the two runs, and only merges them.
            let (first, second) = items.split_at_mut(items.len() / 2);
            self.sort_by(first, compare)?;
            self.sort_by(second, compare)?;
            self.reserve(items.len() / 2)?;
        }
        items.sort_by(compare);
        Ok(())
    }

    /// [`SortedSet::normalise`] within the budget.
    #[inline]
    pub fn normalise(&mut self, items: &mut Items) -> Result<()> {
        const FEW: usize = 16;
        if items.len() <= FEW {
            return SortedSet::normalise(items);
        }
        for item in items.iter().filter(|item| !item.is_plain()) {
            order::check_hashable(item)?;
            self.poll_if_due()?;
        }
        if !items.is_sorted_by(|a, b| order::total(a, b).is_lt()) {
            self.sort_by(items, order::total)?;
            items.dedup_by(|a, b| order::total(a, b).is_eq());
        }
        Ok(())
    }

    pub fn set_of(&mut self, mut items: Items, is_frozen: bool) -> Result<Object> {
        self.normalise(&mut items).map(|()| SortedSet::of_sorted(items, is_frozen))
    }
}
