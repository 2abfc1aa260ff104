//! What the rows of a table add up to. Where a law gives their values, they are never visited.
//!
//! | family | method |
//! |---|---|
//! | one heap game over one range | its sequence, in arithmetic progressions once it has a period |
//! | linear ranges, filters and arguments | `selected`: the automaton of the rows, summed digit by digit |
//! | one that may be extrapolated | `observed`: the same two ways with an observed law, or its recurrence |
//! | any other | row by row |

mod observed;
mod selected;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::pattern::substituted;
use super::{Row, Solver, Summary, Table, Verdict};
use crate::base::{Error, Nimber, Result};
use crate::laws::polynomial::Summand;
use crate::laws::prover::FULL_EFFORT;
use crate::position::Term;
use crate::rules::ir::{Declined, lower_claim};
use crate::rules::{Evaluator, Expression, Role};

/// What is added up over the rows kept. Whatever is `None` is not wanted.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub summary: Option<Summary>,
    /// How many rows have each value.
    pub counts: Option<BTreeMap<u64, BigUint>>,
    pub total: Option<BigInt>,
    /// Whether they rely on a pattern.
    pub is_observed: bool,
}

pub(crate) struct Histogram {
    /// For each value, how many rows have it.
    pub counts: BTreeMap<u64, BigUint>,
    /// Whether it relies on a pattern.
    pub is_observed: bool,
}

/// `count` rows at equal steps of the one variable, whose values rise by equal steps too.
#[derive(Clone, Copy)]
pub(super) struct Progression {
    pub first: i128,
    pub step: u64,
    pub count: u64,
    pub value: u64,
    pub rise: u64,
}

impl Totals {
    const MAX_VALUES: usize = 1 << 24;

    pub(super) fn wants_values(&self) -> bool {
        self.summary.is_some() || self.counts.is_some()
    }

    fn check_distinct(values: &BigUint) -> Result<()> {
        if *values > Self::MAX_VALUES.into() {
            return Err(Error::too_large("the members have over 2^24 different values"));
        }
        Ok(())
    }

    #[inline]
    fn add_row(&mut self, row: &Row<'_>) -> Result<()> {
        self.is_observed |= row.is_observed;
        if let Some(summary) = &mut self.summary {
            row.value.shown(|value| {
                summary.add(&Verdict { outcome: row.outcome, value: value.cloned() })
            });
        }
        if let Some(counts) = &mut self.counts {
            let Some(Nimber(value)) = row.value.finite() else {
                return Err(Error::input("a member has no finite value, because of a cycle"));
            };
            *counts.entry(value).or_default() += 1u8;
        }
        Ok(())
    }

    /// Adds `copies` rows for each of `count` values, which start at `first` and rise by `step`.
    pub(super) fn add_run(
        &mut self,
        [first, step, count]: [u64; 3],
        copies: &BigUint,
    ) -> Result<()> {
        if count == 0 || *copies == BigUint::ZERO {
            return Ok(());
        }
        self.summary.iter_mut().for_each(|summary| summary.add_run([first, step, count], copies));
        match &mut self.counts {
            Some(counts) if step == 0 => *counts.entry(first).or_default() += copies * count,
            Some(counts) => {
                Self::check_distinct(&count.max(counts.len() as u64).into())?;
                (0..count)
                    .for_each(|index| *counts.entry(first + step * index).or_default() += copies);
            }
            None => {}
        }
        Ok(())
    }

    /// Adds `rows`, or with `losing_only` just those of them that are worth 0.
    pub(super) fn add_progression(
        &mut self,
        rows: Progression,
        losing_only: bool,
        term: Option<&Summand>,
    ) -> Result<()> {
        let Progression { first, step, mut count, value, rise } = rows;
        if losing_only && value != 0 {
            return Ok(());
        } else if losing_only && rise != 0 {
            count = 1;
        }
        if let Some((total, term)) = self.total.as_mut().zip(term) {
            *total += term.numerator.sum_over(first, step, count) / &term.denominator;
        }
        if self.wants_values() { self.add_run([value, rise, count], &1u8.into()) } else { Ok(()) }
    }
}

impl Table {
    /// The values of the rows for `job`, which must all be finite.
    pub fn histogram(&self, job: &[Term], solver: &mut Solver) -> Result<Histogram> {
        let mut totals = Totals { counts: Some(BTreeMap::new()), ..Totals::default() };
        self.add_up(job, None, &mut totals, solver)?;
        Ok(Histogram { counts: totals.counts.unwrap_or_default(), is_observed: totals.is_observed })
    }

    /// Adds the rows of the answer for `job` to `totals`, which stay valid if the work is stopped.
    pub fn add_up(
        &self,
        job: &[Term],
        term: Option<&Expression>,
        totals: &mut Totals,
        solver: &mut Solver,
    ) -> Result<()> {
        /// The prover gets a tenth of the time that the rows would take, in steps for each row. A
        /// filled table passes over most of its rows.
        const ROWS_PER_STEP: [u64; 2] = [500, 10];
        const FEWEST_STEPS: u64 = 40_000;
        /// With more, the ranges have too many corners, and an automaton too many tracks.
        const MOST_VARIABLES: usize = 12;
        let is_solved = totals.wants_values() || self.losing_only;
        if let Some(heaps) = is_solved.then(|| self.heaps(job, solver)).flatten() {
            let summand = self.summand(job, term, solver)?;
            if summand.is_some() == term.is_some() {
                return heaps.add_up(self.losing_only, summand.as_ref(), totals, solver);
            }
        }
        let (corners, rows) = match self.family.names(false).len() {
            ..=MOST_VARIABLES => self.family.outline(job, solver),
            _ => Default::default(),
        };
        // Whoever allows a guess does not want to wait long for a proof.
        let most = if self.extrapolates { FULL_EFFORT / 8 } else { 2 * FULL_EFFORT };
        let steps = ROWS_PER_STEP.map(|it| most.min(rows / it));
        let (mut filled, mut obstacle) = (None, None);
        for (round, &allowed) in steps.iter().enumerate() {
            if allowed >= FEWEST_STEPS && filled.is_none() && (round == 0 || steps[0] < most) {
                self.check_corners(&corners, solver)?;
                match self.add_up_by_automata(job, term, allowed, totals, solver)? {
                    Ok(()) => return Ok(()),
                    Err(error) => obstacle = Some(error),
                }
            }
            if round == 0 && is_solved {
                filled = self.filled(job, u64::MAX, totals.wants_values(), solver)?;
            }
        }
        if self.extrapolates
            && is_solved
            && self.add_up_by_patterns(job, term, rows, totals, solver)?
        {
            totals.is_observed = true;
            return Ok(());
        }
        let walked = self.walk(
            job,
            filled,
            totals.wants_values(),
            solver,
            &mut |at, mut row, evaluator, solver| {
                if row.is_none() {
                    let position = evaluator.position(&self.position, at, &mut solver.context())?;
                    row = is_solved
                        .then(|| self.row(at, &position, totals.wants_values(), solver))
                        .transpose()?;
                }
                if let Some(row) = row.as_ref().filter(|row| !self.keeps(row)) {
                    totals.is_observed |= row.is_observed;
                    return Ok(());
                }
                if let Some((total, term)) = totals.total.as_mut().zip(term) {
                    *total += whole_number(term, evaluator.term(term, at, &mut solver.context())?)?;
                }
                Ok(row.map_or(Ok(()), |row| totals.add_row(&row))?)
            },
        );
        walked.map(drop).map_err(|error| match obstacle.filter(|_| error.is_stop()) {
            Some(obstacle) => error.note(format!("no law gives the total: {}", obstacle.message())),
            None => error,
        })
    }

    /// Fails as the rows would, if the family has no position at an end of its ranges.
    fn check_corners(&self, corners: &[Vec<Term>], solver: &mut Solver) -> Result<()> {
        let mut evaluator = Evaluator::new(&solver.scope);
        corners.iter().filter(|_| !self.family.has_filter()).try_for_each(|at| {
            let position = evaluator.position(&self.position, at, &mut solver.context());
            position.map(drop).map_err(|error| self.family.locate(error, at))
        })
    }

    /// `term` as a polynomial in the variables that `at` does not fix, if it is one.
    fn summand(
        &self,
        at: &[Term],
        term: Option<&Expression>,
        solver: &Solver,
    ) -> Result<Option<Summand>> {
        let Some(term) = term else { return Ok(None) };
        let free = self.free_variables(at);
        let term = solver.scope.compile(&self.bound(term.text(), at), &free, Role::Claim)?;
        match lower_claim(&term, free.len(), &solver.scope, &solver.budget) {
            Ok((_, function)) => Ok(Summand::of(&function)),
            Err(Declined::Error(error)) if error.is_stop() => solver.budget.poll().map(|()| None),
            Err(_) => Ok(None),
        }
    }

    fn free_variables(&self, at: &[Term]) -> Vec<String> {
        let variables = self.family.variables().iter().zip(at);
        variables.filter(|(_, value)| matches!(value, Term::None)).map(|it| it.0.clone()).collect()
    }

    /// `text` with the values of the variables that `at` fixes.
    fn bound(&self, text: &str, at: &[Term]) -> String {
        let fixed = self.family.variables().iter().zip(at).filter(|it| !matches!(it.1, Term::None));
        let fixed = Vec::from_iter(fixed.map(|(name, value)| (name, value.to_string())));
        substituted(
            text.trim(),
            &Vec::from_iter(fixed.iter().map(|it| (it.0.as_str(), it.1.as_str()))),
        )
    }
}

fn whole_number(term: &Expression, value: Term) -> Result<i128> {
    match value {
        Term::Int(number) => Ok(number),
        Term::Bool(truth) => Ok(truth.into()),
        other => Err(Error::input(format!(
            "a total adds whole numbers, and `{}` is {other}",
            term.text()
        ))),
    }
}
