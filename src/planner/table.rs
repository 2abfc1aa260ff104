//! The values of a family of positions over its ranges.

use std::cell::RefCell;

use super::filled::FilledFamily;
use super::heaps::HeapFamily;
use super::{Family, GenusAndForm, GenusOptions, Solver, Valuation};
use crate::base::{Budget, Halt, Length, Nimber, Outcome, Play, Result, Value, Walk, game};
use crate::engines::lines::Goal;
use crate::games::expand_code;
use crate::laws::pattern::Quantity;
use crate::position::{Position, Term};
use crate::rules::{Evaluator, Expression, Role};

pub(crate) struct Table {
    pub family: Family,
    pub(super) position: Expression,
    /// Keeps only the P-positions.
    pub losing_only: bool,
    /// Leaves out the values, which can cost much more than the outcomes.
    pub outcomes_only: bool,
    /// Whether it is answered by a solver that may extrapolate.
    pub extrapolates: bool,
    /// Lets a row do without a misère value that costs much more than its outcome.
    pub may_skip_values: bool,
    /// Leaves out every later value once one has been left out.
    pub needs_all_values: bool,
    pub genus_options: GenusOptions,
    pub wants_remoteness: bool,
}

/// One setting of the variables and what it is worth.
pub(crate) struct Row<'a> {
    pub at: &'a [Term],
    pub outcome: Outcome,
    pub value: Valuation,
    pub remoteness: Option<Length>,
    pub genus_and_form: GenusAndForm,
    /// Whether it relies on a pattern.
    pub is_observed: bool,
}

impl<'a> Row<'a> {
    fn new(at: &'a [Term], outcome: Outcome, value: Valuation) -> Self {
        Self {
            at,
            outcome,
            value,
            remoteness: None,
            genus_and_form: GenusAndForm::default(),
            is_observed: false,
        }
    }
}

impl Table {
    pub fn parse(solver: &Solver, position: &str, family: Family) -> Result<Self> {
        let position = family.compile(solver, &expand_code(position), Role::Position)?;
        Ok(Self {
            family,
            position,
            losing_only: false,
            outcomes_only: false,
            extrapolates: false,
            may_skip_values: false,
            needs_all_values: false,
            genus_options: GenusOptions::default(),
            wants_remoteness: false,
        })
    }

    pub(super) fn text(&self) -> &str {
        self.position.text()
    }

    /// Whether a row says more than the outcome and the value, and so needs its position.
    pub fn has_more_columns(&self) -> bool {
        self.wants_remoteness || self.genus_options.any()
    }

    /// The rows for `job` as heaps of one game, if they are that and its engine is to compute them.
    pub(super) fn heaps(&self, job: &[Term], solver: &mut Solver) -> Option<HeapFamily> {
        let heaps = HeapFamily::recognise(&self.family, &self.position, job, solver)?;
        if self.extrapolates {
            let mut at = job.to_vec();
            at[heaps.variable] = Term::Int((*heaps.heaps.end()).into());
            let last =
                Evaluator::new(&solver.scope).position(&self.position, &at, &mut solver.context());
            last.and_then(|last| solver.is_cheap(&last, Quantity::Value))
                .ok()
                .filter(|&is_cheap| is_cheap)?;
        }
        Some(heaps)
    }

    /// Visits the first `limit` rows of the answer for `job`, and tells whether those are all.
    pub fn rows(
        &self,
        job: &[Term],
        limit: u64,
        solver: &mut Solver,
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<bool> {
        let heaps = self.heaps(job, solver).filter(|_| !self.has_more_columns());
        if let Some(heaps) = heaps.filter(|heaps| self.family.may_walk(heaps.distance().into())) {
            return self.heap_rows(&heaps, job, limit, solver, visit);
        }
        let (mut rows_left, mut wants_value) = (limit, !self.outcomes_only);
        let filled = self.filled(job, limit, wants_value, solver)?;
        self.walk(job, filled, wants_value, solver, &mut |at, known, evaluator, solver| {
            if rows_left == 0 && !self.losing_only {
                return Err(Halt::ENOUGH);
            } else if let Some(row) = known {
                rows_left = rows_left.checked_sub(1).ok_or(Halt::ENOUGH)?;
                return Ok(visit(row)?);
            }
            let position = evaluator.position(&self.position, at, &mut solver.context())?;
            let mut row = self.row(at, &position, wants_value, solver)?;
            wants_value &= !row.value.is_skipped() || !self.needs_all_values;
            if !self.keeps(&row) {
                return Ok(());
            }
            rows_left = rows_left.checked_sub(1).ok_or(Halt::ENOUGH)?;
            if self.wants_remoteness {
                row.remoteness =
                    Some(solver.planner.length(&position, solver.play, &solver.budget)?);
            }
            row.genus_and_form.find(&position, self.genus_options, solver)?;
            Ok(visit(row)?)
        })
    }

    /// The rows for `job` as one filled table, if that is the faster way.
    pub(super) fn filled(
        &self,
        job: &[Term],
        limit: u64,
        wants_value: bool,
        solver: &mut Solver,
    ) -> Result<Option<FilledFamily>> {
        if self.extrapolates || self.has_more_columns() {
            return Ok(None);
        }
        let goal = if wants_value && !self.losing_only { Goal::Values } else { Goal::Outcomes };
        FilledFamily::recognise((&self.family, &self.position), job, limit, goal, solver)
    }

    /// Visits the settings of `job`. Where `filled` knows a row, that comes too, or is left out if
    /// it is not kept.
    pub(super) fn walk(
        &self,
        job: &[Term],
        filled: Option<FilledFamily>,
        wants_value: bool,
        solver: &mut Solver,
        visit: &mut impl for<'a> FnMut(&'a [Term], Option<Row<'a>>, &mut Evaluator, &mut Solver) -> Walk,
    ) -> Result<bool> {
        let Some(filled) = filled.map(RefCell::new) else {
            return self.family.for_each_row(job, solver, &mut |at, evaluator, solver| {
                visit(at, None, evaluator, solver)
            });
        };
        let winning =
            |at: &[Term], run, budget: &Budget| filled.borrow_mut().winning_run(at, run, budget);
        let skip = self.losing_only.then_some(&winning as _);
        let walked =
            self.family.for_each_row_but(job, skip, solver, &mut |at, evaluator, solver| {
                let row = filled.borrow_mut().value(at, &solver.budget)?.map(|value| {
                    let outcome = if value == 0 { Outcome::P } else { Outcome::N };
                    Row::new(at, outcome, Valuation::or_skipped(wants_value.then_some(value)))
                });
                match row {
                    Some(row) if !self.keeps(&row) => Ok(()),
                    row => visit(at, row, evaluator, solver),
                }
            });
        solver.planner.family_method = filled.borrow().method();
        walked
    }

    fn heap_rows(
        &self,
        heaps: &HeapFamily,
        job: &[Term],
        mut rows_left: u64,
        solver: &mut Solver,
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<bool> {
        let mut at = job.to_vec();
        game::completed(heaps.for_each(self.losing_only, solver, |heap, value| {
            rows_left = rows_left.checked_sub(1).ok_or(Halt::ENOUGH)?;
            at[heaps.variable] = Term::Int(heap.into());
            let value = Value::from(value);
            let outcome = value.outcome();
            Ok(visit(Row::new(
                &at,
                outcome,
                Valuation::or_skipped((!self.outcomes_only).then_some(value)),
            ))?)
        }))
    }

    pub(super) fn keeps(&self, row: &Row<'_>) -> bool {
        !self.losing_only || row.outcome == Outcome::P
    }

    /// The row for `position`. It has the value if that is wanted and the row is kept.
    pub(super) fn row<'a>(
        &self,
        at: &'a [Term],
        position: &Position,
        wants_value: bool,
        solver: &mut Solver,
    ) -> Result<Row<'a>> {
        // In normal play, a P-position is worth 0.
        let is_outcome_enough = !wants_value || self.losing_only && solver.play == Play::Normal;
        let of = if is_outcome_enough { Quantity::Outcome } else { Quantity::Value };
        if self.extrapolates
            && let Some(guess) = solver.guess_row(self, at, position, of)?
        {
            let value = Valuation::or_skipped(guess.value.filter(|_| wants_value));
            return Ok(Row { is_observed: true, ..Row::new(at, guess.outcome, value) });
        }
        if is_outcome_enough || self.losing_only {
            let outcome = solver.outcome(position)?;
            if is_outcome_enough || outcome != Outcome::P {
                let value = (wants_value && outcome == Outcome::P).then_some(Nimber::ZERO);
                return Ok(Row::new(at, outcome, Valuation::or_skipped(value)));
            }
        }
        let (outcome, value) = solver.judge(position, self.may_skip_values)?;
        Ok(Row::new(at, outcome, value))
    }
}
