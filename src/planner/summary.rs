//! Totals over many positions.

use super::Verdict;
use crate::base::{Nimber, Outcome, Value};

/// How many positions there are of each kind. Sums and counts of values are over the finite ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    pub positions: u64,
    pub losing: u64,
    pub drawn: u64,
    pub sum: u128,
    pub max: Option<u64>,
    counts: Vec<u64>,
}

impl Summary {
    /// The largest value for which there are counts.
    const COUNTED: u64 = 10_000;

    #[inline]
    pub fn add(&mut self, verdict: &Verdict) {
        self.positions += 1;
        self.losing += u64::from(verdict.outcome == Outcome::P);
        self.drawn += u64::from(verdict.outcome == Outcome::D);
        let Some(Nimber(value)) = verdict.value.as_ref().and_then(Value::finite) else { return };
        self.sum += u128::from(value);
        self.max = self.max.max(Some(value));
        if value <= Self::COUNTED {
            self.counts.resize(self.counts.len().max(value as usize + 1), 0);
            self.counts[value as usize] += 1;
        }
    }

    /// Adds `count` positions, whose values start at `first` and rise by `step`.
    pub fn add_run(&mut self, first: u64, step: u64, count: u64) {
        let Some(steps) = count.checked_sub(1) else { return };
        let last = first + step * steps;
        self.positions += count;
        self.sum += (u128::from(first) + u128::from(last)) * u128::from(count) / 2;
        self.max = self.max.max(Some(last));
        let of_each_value = if step == 0 { count } else { 1 };
        self.losing += if first == 0 { of_each_value } else { 0 };
        if last <= Self::COUNTED {
            self.counts.resize(self.counts.len().max(last as usize + 1), 0);
            for value in (first..=last).step_by(step.max(1) as usize) {
                self.counts[value as usize] += of_each_value;
            }
        }
    }

    /// The same, or with `losing_only` just those of them that are worth 0.
    pub fn add_kept(&mut self, losing_only: bool, first: u64, step: u64, count: u64) {
        match (losing_only, first, step) {
            (false, ..) | (true, 0, 0) => self.add_run(first, step, count),
            (true, 0, _) => self.add_run(0, 0, 1),
            (true, ..) => {}
        }
    }

    /// How many positions have each value, unless the values run too high.
    pub fn counts(&self) -> Option<&[u64]> {
        (self.max <= Some(Self::COUNTED)).then_some(&self.counts)
    }
}
