//! Totals from a law that is only observed.

use num_bigint::BigInt;

use super::selected::{Case, MAX_CASES, Source, losing_number};
use super::{Progression, Totals};
use crate::base::Result;
use crate::laws::automata::Effort;
use crate::laws::pattern::{Law, Pattern, Periodic, Quantity, Recurrence, SelfSimilar};
use crate::laws::polynomial::{Polynomial, Summand};
use crate::laws::prover::FULL_EFFORT;
use crate::planner::{Solver, Table};
use crate::position::Term;
use crate::rules::Expression;

/// The rows of one variable with no filter, and a polynomial to add up.
struct Span {
    first: i64,
    last: i64,
    term: Option<Summand>,
    losing_only: bool,
}

impl Table {
    /// Adds all of about so many `rows` to `totals` by observed laws, or else none, and tells which.
    pub(super) fn add_up_by_patterns(
        &self,
        job: &[Term],
        term: Option<&Expression>,
        rows: u64,
        totals: &mut Totals,
        solver: &mut Solver,
    ) -> Result<bool> {
        /// Fewer go row by row, and are exact if that turns out to be quick.
        const MANY_ROWS: u64 = 100_000;
        if rows <= MANY_ROWS {
            return Ok(false);
        }
        let (region, span) = (self.family.region(solver)?, self.span(job, term, solver)?);
        let (mut sum, effort) = (totals.clone(), &mut Effort::new(FULL_EFFORT, &solver.budget));
        for at in &region.cases(job, MAX_CASES, solver)? {
            let of = if self.losing_only { Quantity::Outcome } else { Quantity::Value };
            let Some(corner) = region.far_corner(at, solver) else { return Ok(false) };
            let law = solver.guess_law(self, (&corner, &self.free_variables(at)), of, rows)?;
            let Some((Pattern { of, law }, starts)) = law else { return Ok(false) };
            let is_added = match (law, span.as_ref().filter(|it| it.first >= starts[0])) {
                (Law::Period(periodic), Some(span)) => span.add_period(of, &periodic, &mut sum)?,
                (Law::SelfSimilar(SelfSimilar { whole: Some(whole), .. }), Some(span)) => {
                    span.add_recurrence(of, &whole, &mut sum)?
                }
                (law, _) => {
                    let source = match law {
                        Law::Formula(formula) => Source::Formula(of, formula.to_string()),
                        Law::Period(periodic) if periodic.period.saltus >= 0 => {
                            Source::Period(of, periodic)
                        }
                        _ => return Ok(false),
                    };
                    let case = Case { table: self, region: &region, at, source };
                    let add = |effort: &mut Effort| {
                        Ok(case.is_from(&starts, solver, effort)?
                            && case.add_up(term, &mut sum, solver, effort).map(|()| true)?)
                    };
                    effort.attempt(u64::MAX, add)? == Some(true)
                }
            };
            if !is_added {
                return Ok(false);
            }
        }
        *totals = sum;
        Ok(true)
    }

    fn span(
        &self,
        job: &[Term],
        term: Option<&Expression>,
        solver: &mut Solver,
    ) -> Result<Option<Span>> {
        let Some((_, span)) = self.family.lone_span(job, solver) else { return Ok(None) };
        let (ends, summand) = (
            [span.start(), span.end()].map(|&it| it.try_into().ok()),
            self.summand(job, term, solver)?,
        );
        let ends = ends[0].zip(ends[1]).filter(|_| summand.is_some() == term.is_some());
        Ok(ends.map(|(first, last)| Span {
            first,
            last,
            term: summand,
            losing_only: self.losing_only,
        }))
    }
}

impl Case<'_> {
    /// Whether no row has a variable below its start. A law says nothing of those.
    fn is_from(&self, starts: &[i64], solver: &mut Solver, effort: &mut Effort) -> Result<bool> {
        let names = self.table.free_variables(self.at);
        let is_before = Vec::from_iter(
            names.iter().zip(starts).map(|(name, start)| format!("{name} < {start}")),
        );
        let (before, lowest) = self.select(&is_before.join(" or "), &[], solver, effort)?;
        Ok(before.is_empty() && lowest.iter().all(|&it| it == 0))
    }
}

impl Span {
    fn add_period(&self, of: Quantity, periodic: &Periodic, totals: &mut Totals) -> Result<bool> {
        let Some(runs) = periodic.runs(self.first..=self.last) else { return Ok(false) };
        for (first, [number, rise, count]) in (i128::from(self.first)..).zip(runs) {
            let value = if of == Quantity::Value { number } else { (number == 0).into() };
            let rows = Progression { first, step: periodic.period.length, count, value, rise };
            totals.add_progression(rows, self.losing_only, self.term.as_ref())?;
        }
        Ok(true)
    }

    fn add_recurrence(
        &self,
        of: Quantity,
        recurrence: &Recurrence,
        totals: &mut Totals,
    ) -> Result<bool> {
        let span = self.first..=self.last;
        let sum = |term: &Polynomial| match self.losing_only {
            true => recurrence.sum_where(losing_number(of).into(), term, span.clone()),
            false => Some(term.sum_over(self.first.into(), 1, self.last.abs_diff(self.first) + 1)),
        };
        if let Some((total, term)) = totals.total.as_mut().zip(self.term.as_ref()) {
            let Some(sum) = sum(&term.numerator) else { return Ok(false) };
            *total += sum / &term.denominator;
        }
        if totals.wants_values() && self.losing_only {
            let Some((_, count)) = sum(&Polynomial::constant(1)).map(BigInt::into_parts) else {
                return Ok(false);
            };
            totals.add_run([0, 0, 1], &count)?;
        } else if totals.wants_values() {
            let Some(runs) = recurrence.runs(span) else { return Ok(false) };
            for [first, step, count, copies] in runs {
                totals.add_run([first, step, count], &copies.into())?;
            }
        }
        Ok(true)
    }
}
