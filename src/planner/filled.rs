//! Families of a rule whose moves lie on lines. Their rows come straight from one filled table,
//! with no position built for each, and the losing ones are found without a visit to the rest.

use std::time::Duration;

use super::{Family, Solver};
use crate::base::{Budget, Result};
use crate::engines::lines::{Goal, LineSolver, Lookup, MAX_AXES, Point};
use crate::position::Term;
use crate::rules::ir::Signature;
use crate::rules::lines::{LinearRule, RuleLines, padded};
use crate::rules::{Evaluator, Expression};

pub(super) struct FilledFamily {
    solver: LineSolver<RuleLines>,
    map: LinearMap,
    /// About how long the rows would take one by one. No table may cost more.
    allowance: Duration,
    name: String,
}

/// From a setting to the coordinates of its position.
struct LinearMap {
    origin: Point,
    /// Each variable that runs, with what 1 more of it adds.
    steps: Vec<(usize, Point)>,
}

impl LinearMap {
    /// If `position` cannot be evaluated, the answer is `None`, and the rows report the error.
    fn of(
        family: &Family,
        position: &Expression,
        job: &[Term],
        solver: &mut Solver,
    ) -> Option<(Signature, Self)> {
        let running = Vec::from_iter(family.indices(false));
        if running.len() > MAX_AXES || !position.is_linear_call(&running, job) {
            return None;
        }
        let mut locate = |one: Option<usize>| {
            let mut at = job.to_vec();
            running.iter().for_each(|&index| at[index] = Term::Int((Some(index) == one).into()));
            let position = Evaluator::new(&solver.scope)
                .position(position, &at, &mut solver.context())
                .ok()?;
            let (signature, point) = Signature::of_part(position.parts().first()?)?;
            Some((signature, padded(&point)?))
        };
        let (signature, origin) = locate(None)?;
        let step = |&index: &usize| {
            let (_, point) = locate(Some(index)).filter(|(other, _)| *other == signature)?;
            Some((index, add(point, -1, &origin)?))
        };
        let steps = running.iter().map(step).collect::<Option<_>>()?;
        Some((signature, Self { origin, steps }))
    }

    #[inline]
    fn point(&self, at: &[Term]) -> Option<Point> {
        self.steps.iter().try_fold(self.origin, |point, (index, step)| match at[*index] {
            Term::Int(number) => add(point, number.try_into().ok()?, step),
            _ => None,
        })
    }
}

#[inline]
fn add(mut point: Point, factor: i64, step: &Point) -> Option<Point> {
    for (x, step) in point.iter_mut().zip(step) {
        *x = x.checked_add(step.checked_mul(factor)?)?;
    }
    Some(point)
}

impl FilledFamily {
    /// The first `limit` rows of `position` for `job`, if they are such a family and a table for
    /// them costs less than a visit to each.
    pub fn recognise(
        (family, position): (&Family, &Expression),
        job: &[Term],
        limit: u64,
        goal: Goal,
        solver: &mut Solver,
    ) -> Result<Option<Self>> {
        const FEWEST_ROWS: u64 = 1 << 12;
        let Some((signature, map)) = LinearMap::of(family, position, job, solver) else {
            return Ok(None);
        };
        let (corners, rows) = family.outline(job, solver);
        let rows = rows.min(limit);
        let points = Vec::from_iter(corners.iter().filter_map(|at| map.point(at)));
        if rows < FEWEST_ROWS || points.is_empty() {
            return Ok(None);
        }
        let Some(rule) = LinearRule::of(&signature, &solver.budget)? else { return Ok(None) };
        let has_one_rule = map.steps.iter().all(|(_, step)| rule.constants(step) == [0; MAX_AXES]);
        let Some(lines) = rule.lines(&map.origin).filter(|_| has_one_rule) else { return Ok(None) };

        // A filter may drop most rows before they are solved.
        let nanoseconds = if family.has_filter() { 40 } else { 400 };
        let allowance = Duration::from_nanos(rows.saturating_mul(nanoseconds));
        let mut lines = LineSolver::new(lines, goal, solver.play);
        if lines.plan(&points, &solver.budget).is_none_or(|cost| cost.filling > allowance) {
            return Ok(None);
        }
        lines.start(&solver.budget);
        Ok(Some(Self { solver: lines, map, allowance, name: signature.name().to_owned() }))
    }

    pub fn method(&self) -> Option<String> {
        Some(format!("the rows of `{}`: {}", self.name, self.solver.method()?))
    }

    /// The value of a row, or for outcomes 0 or 1, unless it must be solved in the usual way.
    #[inline]
    pub fn value(&mut self, at: &[Term], budget: &Budget) -> Result<Option<u64>> {
        let Some(point) = self.map.point(at) else { return Ok(None) };
        loop {
            match self.solver.lookup(&point, budget)? {
                Lookup::Known(value) => return Ok(Some(value)),
                Lookup::Needs(cost) if cost.filling <= self.allowance => self.solver.start(budget),
                _ => return Ok(None),
            }
        }
    }

    /// How many rows from `at` on, of `count` along the last variable, are known to be N-positions.
    pub fn winning_run(&mut self, at: &[Term], count: u64, budget: &Budget) -> Result<u64> {
        /// The table is filled no further ahead than this, so that rows come out early.
        const LONGEST: u64 = 1 << 12;
        let count = count.min(LONGEST) as i64;
        let run = self.map.point(at).zip(self.map.steps.last());
        match run.filter(|(first, (_, step))| add(*first, count - 1, step).is_some()) {
            Some((first, (_, step))) => {
                Ok(self.solver.winning_run(&first, step, count, budget)? as u64)
            }
            None => Ok(0),
        }
    }
}
