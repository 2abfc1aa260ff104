//! The variables, ranges and filters that a table or a check runs over.
//!
//! A *setting* gives each variable a value. In a *sweep*, some variables are swept: each setting of
//! those is a *job* with an answer of its own, whose *rows* are the settings of the others.

use std::ops::RangeInclusive;

use super::{Region, Solver};
use crate::base::message::{message, setting};
use crate::base::{Budget, Error, Halt, Result, Walk, game};
use crate::position::Term;
use crate::rules::{Evaluator, Expression, Range, RangeValues, Role};

pub(crate) struct Family {
    variables: Vec<String>,
    ranges: Vec<Range>,
    range_texts: Vec<String>,
    filters: Vec<Expression>,
    /// For each variable, whether it is swept.
    is_swept: Vec<bool>,
    /// Lifts the limit on the length of a range, for a job that something else will stop.
    pub is_open_ended: bool,
}

/// Receives a setting, with what is needed to evaluate expressions at it.
type VisitSetting<'a> = &'a mut dyn FnMut(&[Term], &mut Evaluator, &mut Solver) -> Walk;

/// Tells how many rows in a run need no visit. It is given the first, and how many follow from it
/// as the last variable goes up by 1.
pub(super) type SkipRows<'a> = Option<&'a dyn Fn(&[Term], u64, &Budget) -> Result<u64>>;

impl Family {
    /// No walk over a longer range ends within a day.
    const LONGEST_RANGE: i128 = 1_000_000_000_000;

    pub fn parse(
        solver: &Solver,
        ranges: &[String],
        filters: &[String],
        swept: &[String],
    ) -> Result<Self> {
        let (mut variables, mut parsed) = (Vec::<String>::new(), Vec::new());
        for text in ranges {
            let range = Range::parse(&solver.scope, text, &variables)?;
            variables.push(range.variable().to_owned());
            parsed.push(range);
        }
        if let Some(name) = swept.iter().find(|name| !variables.contains(name)) {
            return Err(Error::input(format!("`{name}` has no range"))
                .note(message![setting("each"), " names it"])
                .suggest(name, &variables));
        }
        let is_swept: Vec<_> = variables.iter().map(|name| swept.contains(name)).collect();
        for (range, _) in parsed.iter().zip(&is_swept).filter(|&(_, &is_swept)| is_swept) {
            if let Some(inner) =
                (0..variables.len()).find(|&index| !is_swept[index] && range.uses(index))
            {
                let (outer, inner) = (range.variable(), &variables[inner]);
                return Err(Error::input(format!("the range of `{outer}` depends on `{inner}`"))
                    .help(message![format!("add `{inner}` to "), setting("each")]));
            }
        }
        let filters =
            filters.iter().map(|text| solver.scope.compile(text, &variables, Role::Claim));
        let filters = filters.collect::<Result<_>>()?;
        Ok(Self {
            variables,
            ranges: parsed,
            range_texts: ranges.to_vec(),
            filters,
            is_swept,
            is_open_ended: false,
        })
    }

    /// Compiles an expression in the variables.
    pub fn compile(&self, solver: &Solver, text: &str, role: Role) -> Result<Expression> {
        solver.scope.compile(text, &self.variables, role)
    }

    /// The same settings, for the prover.
    pub(super) fn region(&self, solver: &Solver) -> Result<Region> {
        let filters = Vec::from_iter(self.filters.iter().map(|filter| filter.text().to_owned()));
        Region::parse(solver, &self.range_texts, &filters)
    }

    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    pub fn is_sweep(&self) -> bool {
        self.is_swept.contains(&true)
    }

    pub fn has_filter(&self) -> bool {
        !self.filters.is_empty()
    }

    /// The indices of the variables that are swept, or of those that are not.
    pub(super) fn indices(&self, swept: bool) -> impl Iterator<Item = usize> {
        (0..self.variables.len()).filter(move |&index| self.is_swept[index] == swept)
    }

    /// The names of the variables that are swept, or of those that are not.
    pub fn names(&self, swept: bool) -> Vec<&str> {
        self.indices(swept).map(|index| &*self.variables[index]).collect()
    }

    /// Their values in `at`.
    pub fn values<'a>(&self, at: &'a [Term], swept: bool) -> impl Iterator<Item = &'a Term> {
        self.indices(swept).map(move |index| &at[index])
    }

    /// Their names with their values.
    pub fn setting<'a>(&'a self, at: &'a [Term], swept: bool) -> Vec<(&'a str, &'a Term)> {
        self.names(swept).into_iter().zip(self.values(at, swept)).collect()
    }

    /// The setting in which no variable has a value. Outside a sweep, it is the only job.
    pub fn unset(&self) -> Vec<Term> {
        vec![Term::None; self.variables.len()]
    }

    /// The one variable that runs in `job` and its values, if they are consecutive and unfiltered.
    pub fn lone_span(
        &self,
        job: &[Term],
        solver: &mut Solver,
    ) -> Option<(usize, RangeInclusive<i128>)> {
        let [index] = self.indices(false).collect::<Vec<_>>()[..] else { return None };
        if self.filters.iter().any(|filter| !self.is_sweep() || filter.uses(index)) {
            return None;
        }
        let mut evaluator = Evaluator::new(&solver.scope);
        match self.ranges[index].items(&mut evaluator, &job[..index], &mut solver.context()) {
            Ok(RangeValues::Span(span)) => Some((index, span)),
            _ => None,
        }
    }

    /// The rows of `job` at the ends of its ranges, and about how many rows it has before any filter.
    /// A range that cannot be evaluated counts as empty.
    pub fn outline(&self, job: &[Term], solver: &mut Solver) -> (Vec<Vec<Term>>, u64) {
        let mut evaluator = Evaluator::new(&solver.scope);
        // Each corner stands for a share of the rows.
        let mut corners = vec![(job.to_vec(), 1.)];
        for index in self.indices(false) {
            for (mut at, share) in std::mem::take(&mut corners) {
                let range = &self.ranges[index];
                let (ends, len) =
                    match range.items(&mut evaluator, &at[..index], &mut solver.context()) {
                        Ok(RangeValues::Span(span)) if !span.is_empty() => {
                            let (first, last) = span.into_inner();
                            ([first, last].map(Term::Int), last.abs_diff(first) as f64 + 1.)
                        }
                        Ok(RangeValues::Listed(items)) if !items.is_empty() => {
                            ([0, items.len() - 1].map(|end| items[end].clone()), items.len() as f64)
                        }
                        _ => continue,
                    };
                for end in ends {
                    at[index] = end;
                    corners.push((at.clone(), share * len / 2.));
                }
            }
        }
        let (corners, shares): (_, Vec<f64>) = corners.into_iter().unzip();
        (corners, shares.iter().sum::<f64>() as u64)
    }

    /// Whether a range whose ends are so far apart may be walked one value at a time.
    pub fn may_walk(&self, distance: i128) -> bool {
        distance <= Self::LONGEST_RANGE || self.is_open_ended
    }

    /// Visits each setting of the swept variables. The others are `None` in it.
    pub fn for_each_job(
        &self,
        solver: &mut Solver,
        visit: &mut dyn FnMut(Vec<Term>) -> Result<()>,
    ) -> Result<()> {
        self.walk(true, self.unset(), None, solver, &mut |at, _, _| Ok(visit(at.to_vec())?))
            .map(drop)
    }

    /// Visits each setting of the other variables that passes the filters, the last one fastest,
    /// and tells whether it got to the end.
    pub fn for_each_row(
        &self,
        job: &[Term],
        solver: &mut Solver,
        visit: VisitSetting<'_>,
    ) -> Result<bool> {
        self.for_each_row_but(job, None, solver, visit)
    }

    /// The same, for a family that knows which rows are not wanted.
    pub(super) fn for_each_row_but(
        &self,
        job: &[Term],
        skip: SkipRows<'_>,
        solver: &mut Solver,
        visit: VisitSetting<'_>,
    ) -> Result<bool> {
        self.walk(false, job.to_vec(), skip, solver, visit)
    }

    fn walk(
        &self,
        swept: bool,
        mut at: Vec<Term>,
        skip: SkipRows<'_>,
        solver: &mut Solver,
        visit: VisitSetting<'_>,
    ) -> Result<bool> {
        let indices: Vec<_> = self.indices(swept).collect();
        // A filter on swept variables alone drops whole answers.
        let drops_jobs = |filter: &&Expression| {
            self.is_sweep() && !self.indices(false).any(|index| filter.uses(index))
        };
        let filters: Vec<_> =
            self.filters.iter().filter(|filter| drops_jobs(filter) == swept).collect();
        let budget = solver.budget.clone();
        let mut poller = budget.counting(if swept { "answers" } else { "rows" }, None);
        let mut visit = |at: &[Term], evaluator: &mut Evaluator, solver: &mut Solver| {
            poller.tick()?;
            for filter in &filters {
                if !evaluator.truth(filter, at, &mut solver.context())? {
                    return Ok(());
                }
            }
            visit(at, evaluator, solver)
        };
        let mut evaluator = Evaluator::new(&solver.scope);
        let walk = self.walk_ranges(&indices, &mut at, skip, &mut evaluator, solver, &mut visit);
        game::completed(walk).map_err(|error| self.locate(error, &at))
    }

    fn walk_ranges(
        &self,
        indices: &[usize],
        at: &mut [Term],
        skip: SkipRows<'_>,
        evaluator: &mut Evaluator,
        solver: &mut Solver,
        visit: VisitSetting<'_>,
    ) -> Walk {
        let Some((&index, inner)) = indices.split_first() else {
            return visit(at, evaluator, solver);
        };
        let items = self.ranges[index].items(evaluator, &at[..index], &mut solver.context())?;
        self.check_range(index, &items)?;
        let budget = solver.budget.clone();
        let mut poller = budget.poller();
        // Tells how many values it has dealt with, of the `run` that go up by 1 from `item`.
        let mut step = |item, run| {
            poller.tick()?;
            at[index] = item;
            match skip.filter(|_| inner.is_empty()).map_or(Ok(0), |skip| skip(at, run, &budget))? {
                0 => self.walk_ranges(inner, at, skip, evaluator, solver, visit).map(|()| 1),
                skipped => Ok(skipped),
            }
        };
        match items {
            RangeValues::Span(mut span) => {
                while !span.is_empty() {
                    let run = span.end().abs_diff(*span.start()).min(u32::MAX.into()) as u64 + 1;
                    let done = step(Term::Int(*span.start()), run)?;
                    span.nth(done as usize - 1);
                }
            }
            RangeValues::Listed(items) => {
                items.into_iter().try_for_each(|item| step(item, 1).map(drop))?;
            }
        }
        at[index] = Term::None;
        Ok::<_, Halt>(())
    }

    fn check_range(&self, index: usize, items: &RangeValues) -> Result<()> {
        let (range, name) = (&self.ranges[index], &self.variables[index]);
        // A range that depends on another variable may well be empty for some of its values.
        let is_fixed = !(0..index).any(|earlier| range.uses(earlier));
        match items {
            RangeValues::Span(span) if span.is_empty() && is_fixed => {
                let (first, last) = (span.start(), span.end());
                Err(Error::input(format!("the range {name}={first}..{last} is empty"))
                    .help(format!("ranges run upwards: `{name}={last}..{first}`")))
            }
            RangeValues::Listed(items) if items.is_empty() && is_fixed => {
                Err(Error::input(format!("the range of `{name}` is empty")))
            }
            RangeValues::Span(span) if !self.may_walk(span.end().saturating_sub(*span.start())) => {
                Err(Error::too_large(format!(
                    "the range of `{name}` is too large: it has over 10^12 values"
                ))
                .help(message![
                    "shorten it, or say when to stop with ",
                    setting("time"),
                    " (or in a table, ",
                    setting("limit"),
                    ")"
                ]))
            }
            _ => Ok(()),
        }
    }

    /// Adds to an error the setting at which it happened.
    pub(super) fn locate(&self, error: Error, at: &[Term]) -> Error {
        let set = self.variables.iter().zip(at).filter(|(_, value)| !matches!(value, Term::None));
        let setting: Vec<_> = set.map(|(name, value)| format!("{name}={value}")).collect();
        if setting.is_empty() { error } else { error.note(format!("at {}", setting.join(", "))) }
    }
}
