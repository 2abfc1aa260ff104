//! Reasons not to trust a law beyond the table in which it holds.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::audit::{Audit, Conjecture, Contradiction};
use super::family_index::FamilyIndex;
use super::notation::substituted;
use super::sampler::{Sampled, sample};
use super::{Extent, FamilyQuery, PatternSearch, Patterns, Statement};
use crate::base::Result;
use crate::laws::pattern::{Law, Pattern, Quantity};
use crate::planner::Solver;
use crate::position::Term;

/// A law must hold in a table with this many times the positions of one that suggests it.
pub(super) const MARGIN: u64 = 8;
/// How long the laws of a table with given ranges are tested beyond it, in each of two ways.
const TIME_BEYOND_RANGES: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) enum Doubt {
    /// It is false at this setting of the variables.
    Fails(String),
    /// It is false at this position or at one of its options.
    Contradicted(Contradiction),
    /// The table does not go well past this constant of the rules.
    Constant(u64),
    /// It was not tested on a table many times the one that suggested it.
    Untested,
    /// There was no time to test it against the rules.
    Unaudited,
}

impl Doubt {
    /// Whether it shows that the law is false.
    pub(super) fn is_refutation(&self) -> bool {
        matches!(self, Self::Fails(_) | Self::Contradicted(_))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fails(setting) => write!(f, "it fails at {setting}"),
            Self::Contradicted(it) => write!(f, "the moves from {} contradict it", it.position),
            Self::Constant(constant) => {
                write!(f, "the table does not go well past {constant}, a constant of the rules")
            }
            Self::Unaudited => f.write_str("there was no time to test it against the rules"),
            Self::Untested => {
                write!(f, "it was not seen to hold in {MARGIN} times the table that suggests it")
            }
        }
    }
}

/// What the rules of a family say, apart from any table.
pub(super) struct FamilyRules {
    family_index: Arc<FamilyIndex>,
    constants: Arc<BTreeSet<u64>>,
}

impl FamilyRules {
    /// How far each variable must go to be well past every constant.
    pub fn least_side(&self) -> u64 {
        let factor = if self.family_index.anchor.len() == 1 { 4 } else { 2 };
        self.largest_constant().saturating_mul(factor)
    }

    pub fn largest_constant(&self) -> u64 {
        self.constants.last().copied().unwrap_or(0)
    }

    pub fn doubt(&self, extent: &Extent) -> Option<Doubt> {
        let is_short = |end: i64| i128::from(end) + 1 < self.least_side().into();
        let is_short = extent.bounds.iter().any(|side| is_short(*side.end()));
        is_short.then(|| Doubt::Constant(self.largest_constant()))
    }

    pub fn conjecture(&self, pattern: &Pattern, found: &Patterns) -> Arc<Conjecture> {
        Arc::new(Conjecture {
            pattern: pattern.clone(),
            family_index: self.family_index.clone(),
            bounds: found.extent.bounds.clone(),
            constants: self.constants.clone(),
            has_draw: found.has_draw,
        })
    }

    /// Tests a law at its critical values for at most `time_limit`.
    pub fn audit(
        &self,
        pattern: &Pattern,
        found: &Patterns,
        time_limit: Duration,
        solver: &mut Solver,
    ) -> Result<Option<Doubt>> {
        if !matches!(pattern.law, Law::Formula(_) | Law::Period(_)) {
            return Ok(None);
        }
        let laws = [self.conjecture(pattern, found)];
        let audited =
            solver.briefly(time_limit, |solver| Audit::new(&laws).at_critical_values(solver))?;
        Ok(audited.map_or(Some(Doubt::Unaudited), |it| it.map(Doubt::Contradicted)))
    }
}

impl PatternSearch {
    /// The rules of the family, if its variables are numbers and the corner of `extent` is valid.
    pub(super) fn rules(
        &self,
        extent: &Extent,
        fixed: &[(String, String)],
        job: &[Term],
        solver: &mut Solver,
    ) -> Result<Option<FamilyRules>> {
        let fixed_variables = self.fixed_variables(fixed, job);
        let fixed_variables: Vec<_> =
            fixed_variables.iter().map(|(name, value)| (&**name, &**value)).collect();
        let text = substituted(self.position(), &fixed_variables);
        let rules = FamilyIndex::new(&text, &extent.names, &extent.bounds, solver).and_then(
            |family_index| {
                Ok(FamilyRules {
                    constants: family_index.constants(solver)?.into(),
                    family_index: family_index.into(),
                })
            },
        );
        match rules {
            Err(error) if !error.is_stop() => Ok(None),
            rules => rules.map(Some),
        }
    }

    /// Records any doubt that the laws of a table with given ranges hold beyond them.
    pub(super) fn doubt_beyond(
        &self,
        found: &mut Patterns,
        sampled: &Sampled,
        job: &[Term],
        solver: &mut Solver,
    ) -> Result<()> {
        if found.statements.iter().all(Statement::is_settled) {
            return Ok(());
        }
        let Some(rules) = self.rules(&found.extent, &sampled.fixed, job, solver)? else {
            return Ok(());
        };
        let mut doubts = vec![None; found.statements.len()];
        // Only a whole box can be extended, and a sweep has no time for it.
        if self.is_plain(sampled) && !self.table.family.is_sweep() {
            let larger = self.larger_table(&found.extent, job, solver)?;
            let time_limit = TIME_BEYOND_RANGES / doubts.len() as u32;
            for (doubt, Statement { pattern, .. }) in doubts.iter_mut().zip(&found.statements) {
                *doubt = match first_failure(pattern, &found.extent, &larger) {
                    None => rules
                        .audit(pattern, found, time_limit, solver)?
                        .filter(Doubt::is_refutation),
                    failure => failure,
                };
            }
        }
        for (statement, doubt) in found.statements.iter_mut().zip(doubts) {
            if !statement.is_settled() {
                statement.doubt = doubt.or_else(|| rules.doubt(&found.extent));
            }
        }
        Ok(())
    }

    /// Whether the table is a whole box, with no position filtered out.
    pub(super) fn is_plain(&self, sampled: &Sampled) -> bool {
        self.request.filters.is_empty() && sampled.sample.as_box().is_some()
    }

    /// As much of a box [`MARGIN`] times as large as is quick to compute.
    fn larger_table(&self, extent: &Extent, job: &[Term], solver: &mut Solver) -> Result<Sampled> {
        let factor = (MARGIN as f64).powf(1.0 / extent.names.len() as f64).ceil() as i128;
        let widen = |(range, name): (&String, &String)| {
            let Some(axis) = extent.names.iter().position(|it| it == name) else {
                return range.clone();
            };
            let (first, last) = extent.bounds[axis].clone().into_inner();
            let length = i128::from(last) - i128::from(first) + 1;
            format!("{name}={first}..{}", i128::from(first) + factor * length)
        };
        let ranges = self.request.ranges.iter().zip(self.table.family.variables()).map(widen);
        let request = FamilyQuery { ranges: ranges.collect(), ..self.request.clone() };
        let table = request.table(&[], 0..=0, solver)?;
        let budget = solver.budget.at_most(TIME_BEYOND_RANGES);
        // The rules may well refuse a position outside the ranges given.
        let (larger, _) = solver.within(budget, |solver| sample(&table, job, solver));
        solver.budget.poll().map(|()| larger)
    }
}

fn first_failure(pattern: &Pattern, extent: &Extent, larger: &Sampled) -> Option<Doubt> {
    let sample = Some(&larger.sample).filter(|sample| sample.names == extent.names)?;
    let numbers = if pattern.of == Quantity::Value { &sample.values } else { &sample.losing };
    let fails = |&index: &usize| {
        pattern.law.predict(sample.point(index)).is_some_and(|it| it != numbers[index].into())
    };
    let setting = sample.names.iter().zip(sample.point((0..numbers.len()).find(fails)?));
    let setting: Vec<_> = setting.map(|(name, at)| format!("{name} = {at}")).collect();
    Some(Doubt::Fails(setting.join(", ")))
}
