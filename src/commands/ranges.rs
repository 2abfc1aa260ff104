//! What the commands that take a family share: its ranges, and one answer for each setting of a sweep.

use std::io::Write;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::Session;
use super::sweep::sweep;
use crate::base::{ErrorKind, Result};
use crate::planner::{Family, FamilyQuery, Solver};
use crate::position::Term;

/// The ranges of a family, for every command that takes one.
#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(super) struct Ranges {
    /// The range of each variable, ends included: a=0..20 b=a..2*a "s in combinations(range(9), 3)"
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// Keep only the settings for which this holds
    #[arg(long, value_name = "CLAIM", allow_hyphen_values = true)]
    r#where: Vec<String>,
    /// Give a separate answer for each setting of these variables, in parallel
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "checkpoint")]
    each: Vec<String>,
}

impl Ranges {
    pub fn family(&self, solver: &Solver) -> Result<Family> {
        Family::parse(solver, &self.ranges, &self.r#where, &self.swept())
    }

    pub fn request(&self, position: &str) -> FamilyQuery {
        FamilyQuery {
            position: position.to_owned(),
            ranges: self.ranges.clone(),
            filters: self.r#where.clone(),
            swept: self.swept(),
            ..FamilyQuery::default()
        }
    }

    fn swept(&self) -> Vec<String> {
        self.each.iter().map(|name| name.trim().to_owned()).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Only {
    Outcome,
    Value,
}

/// Runs `answer` once, or in a sweep once for each setting: in parallel, each with its own
/// memo and clock, written in order. A sweep goes on past an answer that reaches a limit.
pub(super) fn for_each_job(
    family: &Family,
    session: &mut Session<'_>,
    answer: impl Fn(&[Term], &mut Solver, &mut dyn Write) -> Result<()> + Sync,
) -> Result<()> {
    if !family.is_sweep() {
        return answer(&family.unset(), session.solver, &mut session.output);
    }
    let (budget, fork) = (session.solver.budget.clone(), session.solver.forks());
    let list = |add: &mut dyn FnMut(Vec<Term>) -> Result<()>| {
        family.for_each_job(&mut fork(budget.untimed()), add)
    };
    let work = |job: Vec<Term>, budget| {
        let mut text = Vec::new();
        let result = answer(&job, &mut fork(budget), &mut text);
        (text, result)
    };
    sweep(&budget, list, work, |(text, result)| {
        session.output.write_all(&text)?;
        session.output.flush()?;
        session.pass_on_notes();
        match result {
            Err(error) if error.is_stop() && error.kind() != ErrorKind::Interrupted => {
                session.fail(error);
                Ok(())
            }
            other => other,
        }
    })
}
