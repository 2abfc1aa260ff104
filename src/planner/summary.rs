//! Totals over many positions.

use num_bigint::BigUint;

use super::Verdict;
use crate::base::{Nimber, Outcome, Value};

/// How many positions there are of each kind. Sums and counts of values are over the finite ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// Positions that came one by one cannot pass 64 bits, and need to be quick.
    few: Tally<u64, u128>,
    many: Tally<BigUint, BigUint>,
    pub drawn: u64,
    pub max: Option<u64>,
}

#[derive(Clone, Debug, Default)]
struct Tally<Count, Sum> {
    positions: Count,
    sum: Sum,
    losing: Count,
    counts: Vec<Count>,
}

impl<Count: Default + Clone, Sum> Tally<Count, Sum> {
    #[inline]
    fn count_of(&mut self, value: u64) -> &mut Count {
        self.counts.resize(self.counts.len().max(value as usize + 1), Count::default());
        &mut self.counts[value as usize]
    }
}

impl Summary {
    /// The largest value for which there are counts.
    pub(super) const COUNTED: u64 = 10_000;

    #[inline]
    pub fn add(&mut self, verdict: &Verdict) {
        self.few.positions += 1;
        self.few.losing += u64::from(verdict.outcome == Outcome::P);
        self.drawn += u64::from(verdict.outcome == Outcome::D);
        let Some(Nimber(value)) = verdict.value.as_ref().and_then(Value::finite) else { return };
        self.few.sum += u128::from(value);
        self.max = self.max.max(Some(value));
        if value <= Self::COUNTED {
            *self.few.count_of(value) += 1;
        }
    }

    /// Adds `copies` positions for each of `count` values, which start at `first` and rise by `step`.
    pub(super) fn add_run(&mut self, [first, step, count]: [u64; 3], copies: &BigUint) {
        let (last, all) = (first + step * (count - 1), copies * count);
        let of_each_value = if step == 0 { &all } else { copies };
        if last <= Self::COUNTED {
            for value in (first..=last).step_by(step.max(1) as usize) {
                *self.many.count_of(value) += of_each_value;
            }
        }
        let losing = if first == 0 { of_each_value } else { &BigUint::ZERO };
        self.add_uncounted(
            [&all, losing, &(&all * (u128::from(first) + u128::from(last)) / 2u8)],
            last,
        );
    }

    /// Adds so many positions, so many of them losing, whose values have this sum and run too high
    /// to be counted.
    pub(super) fn add_uncounted(&mut self, [positions, losing, sum]: [&BigUint; 3], max: u64) {
        self.many.positions += positions;
        self.many.losing += losing;
        self.many.sum += sum;
        self.max = self.max.max(Some(max));
    }

    pub fn positions(&self) -> BigUint {
        &self.many.positions + self.few.positions
    }

    pub fn losing(&self) -> BigUint {
        &self.many.losing + self.few.losing
    }

    pub fn sum(&self) -> BigUint {
        &self.many.sum + self.few.sum
    }

    /// How many positions have each value, unless the values run too high.
    pub fn counts(&self) -> Option<Vec<BigUint>> {
        let count = |value: usize| {
            self.many.counts.get(value).unwrap_or(&BigUint::ZERO)
                + self.few.counts.get(value).unwrap_or(&0)
        };
        let values = 0..self.few.counts.len().max(self.many.counts.len());
        (self.max <= Some(Self::COUNTED)).then(|| values.map(count).collect())
    }
}
