//! How many members of a family have each value.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Solver, Table};
use crate::base::{Error, Nimber, Result};
use crate::position::Term;

pub(crate) struct Histogram {
    /// For each value, how many rows have it.
    pub counts: BTreeMap<u64, BigUint>,
    /// Whether it relies on a pattern.
    pub is_observed: bool,
}

impl Table {
    /// The values of the rows for `job`, which must all be finite.
    pub fn histogram(&self, job: &[Term], solver: &mut Solver) -> Result<Histogram> {
        let (mut counts, mut is_observed) = (BTreeMap::<_, BigUint>::new(), false);
        self.rows(job, u64::MAX, solver, &mut |row| {
            let Some(Nimber(value)) = row.value.finite() else {
                return Err(Error::input("a member has no finite value, because of a cycle"));
            };
            *counts.entry(value).or_default() += 1u8;
            is_observed |= row.is_observed;
            Ok(())
        })?;
        Ok(Histogram { counts, is_observed })
    }
}
