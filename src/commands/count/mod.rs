//! `count`: how many sums of K members of a family are lost, and how many won.

mod writer;

use std::io::Write;
use std::ops::RangeInclusive;

use clap::Args;
use serde::{Deserialize, Deserializer};
use serde_json::value::Value;

use super::output::Format;
use super::ranges::{Ranges, for_each_job};
use super::{Command, Session, Settings};
use crate::base::message::{message, setting};
use crate::base::{Error, Result};
use crate::laws::count::{Counter, Selection};
use crate::planner::{Family, Solver, Table};
use crate::position::Term;
use crate::rules::{Evaluator, Expression, Role};
use writer::Answer;

#[derive(Args, Default, Deserialize)]
#[serde(default)]
pub(crate) struct CountSums {
    /// A position with variables, such as "kayles(n)", or a code such as 0.77
    family: String,
    #[command(flatten)]
    #[serde(flatten)]
    ranges: Ranges,
    /// How many members of the family make a sum: a number or an expression, such as 10**12
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    #[serde(deserialize_with = "expression")]
    parts: String,
    /// Count sums that differ only in their order as one
    #[arg(long)]
    unordered: bool,
    /// Use no member twice in a sum
    #[arg(long)]
    distinct: bool,
    /// Give the remainders of the counts modulo this, such as 10**9+7
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    #[serde(deserialize_with = "expression")]
    r#mod: Option<String>,
    /// Rely on a pattern that is only observed, and say so
    #[arg(long)]
    extrapolate: bool,
    #[command(flatten)]
    #[serde(flatten)]
    settings: Settings,
}

/// An expression as a field, where a whole number needs no quotes.
fn expression<'de, D: Deserializer<'de>, T: From<String>>(field: D) -> Result<T, D::Error> {
    match Value::deserialize(field)? {
        Value::String(text) => Ok(text.into()),
        Value::Number(number) if !number.is_f64() => Ok(number.to_string().into()),
        _ => Err(serde::de::Error::custom("expected a 64-bit integer, or an expression as text")),
    }
}

impl Command for CountSums {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn run(&self, session: &mut Session<'_>) -> Result<()> {
        let mut family = self.ranges.family(session.solver)?;
        family.is_open_ended = self.settings.limits.time.is_some();
        let number = |name, text| Number::parse(name, text, &family, session.solver);
        let parts = number("parts", &self.parts)?;
        let modulus = self.r#mod.as_ref().map(|text| number("mod", text)).transpose()?;
        let mut table = Table::parse(session.solver, &self.family, family)?;
        table.extrapolates = self.extrapolate;
        if self.extrapolate {
            session.solver.extrapolate();
        }
        let format = session.format;
        if table.family.is_sweep() {
            let header = writer::header(self.extrapolate);
            session.csv_header(table.family.names(true).into_iter().chain(header))?;
        }
        for_each_job(&table.family, session, |job, solver, out| {
            self.answer(&table, (&parts, modulus.as_ref()), job, format, solver, out)
        })
    }
}

impl CountSums {
    fn answer(
        &self,
        table: &Table,
        (parts, modulus): (&Number, Option<&Number>),
        job: &[Term],
        format: Format,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        let selection = Selection {
            parts: parts.evaluate(0..=u64::MAX.into(), job, solver)? as u64,
            is_ordered: !self.unordered,
            is_distinct: self.distinct,
        };
        let modulus = modulus.map(|it| it.evaluate(1..=u128::MAX, job, solver)).transpose()?;
        let at = &table.family.setting(job, true);
        let counted = table.census(job, solver).and_then(|(census, is_observed)| {
            let counts = Counter { selection, modulus, budget: &solver.budget }.count(&census)?;
            let is_observed = self.extrapolate.then_some(is_observed);
            let (members, play) = (census.members(), solver.play);
            Ok(Answer { counts, members, selection, modulus, play, is_observed })
        });
        match counted {
            Ok(answer) => Ok(answer.write(at, format, out)?),
            Err(error) if error.is_stop() && !at.is_empty() => {
                writer::write_stopped(at, self.extrapolate, format, out)?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}

/// A setting that is an expression in the swept variables.
struct Number {
    name: &'static str,
    expression: Expression,
}

impl Number {
    fn parse(name: &'static str, text: &str, family: &Family, solver: &Solver) -> Result<Self> {
        let expression = family.compile(solver, text, Role::Position)?;
        let running = family.names(false);
        let mut variables = family.variables().iter().enumerate();
        match variables.find(|&(at, it)| expression.uses(at) && running.contains(&it.as_str())) {
            Some((_, variable)) => {
                Err(Error::input(format!("`{}` changes from member to member", expression.text()))
                    .help(message![
                        format!("for a count at each `{variable}`, add it to "),
                        setting("each")
                    ]))
            }
            None => Ok(Self { name, expression }),
        }
    }

    fn evaluate(
        &self,
        allowed: RangeInclusive<u128>,
        job: &[Term],
        solver: &mut Solver,
    ) -> Result<u128> {
        let term =
            Evaluator::new(&solver.scope).term(&self.expression, job, &mut solver.context())?;
        let number = if let Term::Int(number) = term { u128::try_from(number).ok() } else { None };
        number.filter(|number| allowed.contains(number)).ok_or_else(|| {
            let wanted = match number {
                Some(number) if number > *allowed.end() => format!("at most {}", allowed.end()),
                _ => format!("a whole number from {} up", allowed.start()),
            };
            Error::input(format!("`{}` must be {wanted}, not {term}", self.name))
        })
    }
}
