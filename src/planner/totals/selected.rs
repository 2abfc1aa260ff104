//! Totals from the automaton that accepts just the rows of a table.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::Totals;
use crate::base::period::Period;
use crate::base::{Budget, Error, ErrorKind, Outcome, Play, Result};
use crate::laws::automata::{Automaton, Connective, Effort, Relation, Track};
use crate::laws::pattern::{Periodic, Quantity};
use crate::laws::polynomial::{Polynomial, Summand};
use crate::laws::prover::{Given, Proposition};
use crate::planner::by_law::as_builtin;
use crate::planner::{Planner, Region, Solver, Summary, Table};
use crate::position::{Position, Term};
use crate::rules::Expression;
use crate::rules::Oracle;
use crate::rules::ir::Signature;

/// The most settings of the short ranges that are each summed apart.
pub(super) const MAX_CASES: usize = 256;

/// The rows that agree with `at`.
pub(super) struct Case<'a> {
    pub table: &'a Table,
    pub region: &'a Region,
    pub at: &'a [Term],
    pub source: Source,
}

/// Where the values, or the outcomes with 1 for a P-position, come from.
pub(super) enum Source {
    /// The laws and the periods that can be proved.
    Rules,
    Formula(Quantity, String),
    /// In the one variable.
    Period(Quantity, Periodic),
}

impl Table {
    /// Adds all rows to `totals` within so many steps of the prover, or else none and says why.
    pub(super) fn add_up_by_automata(
        &self,
        job: &[Term],
        term: Option<&Expression>,
        steps: u64,
        totals: &mut Totals,
        solver: &mut Solver,
    ) -> Result<Result<()>> {
        // The rows still get some of the time, for a partial total.
        let time = solver.budget.time_left().map(|left| left.mul_f64(0.75));
        let budget = time.map_or_else(|| solver.budget.clone(), |time| solver.budget.at_most(time));
        let effort = &mut Effort::new(steps, &budget);
        let added = solver.within(budget.clone(), |solver| {
            let region = self.family.region(solver)?;
            let mut add = |cases: &[Vec<Term>], solver: &mut Solver, effort: &mut Effort| {
                let mut sum = totals.clone();
                for at in cases {
                    Case { table: self, region: &region, at, source: Source::Rules }
                        .add_up(term, &mut sum, solver, effort)?;
                }
                *totals = sum;
                Ok(())
            };
            // A variable with few values may multiply or be a rule, once it is a constant.
            let (whole, cases) =
                (region.cases(job, 1, solver)?, region.cases(job, MAX_CASES, solver)?);
            let is_done = cases.len() > 1
                && effort.attempt(steps / 2, |effort| add(&whole, solver, effort))?.is_some();
            if is_done { Ok(()) } else { add(&cases, solver, effort) }
        });
        solver.budget.poll().map(|()| added)
    }
}

impl Case<'_> {
    pub fn add_up(
        &self,
        term: Option<&Expression>,
        totals: &mut Totals,
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Result<()> {
        let counting = &mut Effort::new(u64::MAX, effort.budget());
        if let Some(term) = term {
            let sum = self.total(term, solver, effort, counting)?;
            *totals.total.get_or_insert_default() += sum;
        }
        if totals.wants_values() && self.table.losing_only {
            let count =
                self.kept("True", &[], solver, effort)?.0.count(counting)?.ok_or_else(endless)?;
            totals.add_run([0, 0, 1], &count)?;
        } else if totals.wants_values() {
            self.add_values(totals, solver, effort, counting)?;
        }
        Ok(())
    }

    fn total(
        &self,
        term: &Expression,
        solver: &mut Solver,
        effort: &mut Effort,
        counting: &mut Effort,
    ) -> Result<BigInt> {
        let (rows, Summand { numerator, denominator }) =
            match self.table.summand(self.at, Some(term), solver)? {
                Some(Summand { numerator, denominator }) => {
                    let (rows, lowest) = self.kept("True", &[], solver, effort)?;
                    let variable = |index: usize| {
                        Polynomial::variable(index) + Polynomial::constant(lowest[index])
                    };
                    (rows, Summand { numerator: numerator.substituted(variable), denominator })
                }
                // Any term that an automaton can compute gets two tracks, since it may be negative.
                None => {
                    let [plus, minus] = ["plus", "minus"].map(|it| self.new_name(it, term.text()));
                    let clause = format!(
                        "({}) == {plus} - {minus} and ({plus} == 0 or {minus} == 0)",
                        term.text()
                    );
                    let (rows, lowest) = self.kept(&clause, &[&plus, &minus], solver, effort)?;
                    let [plus, minus] =
                        [2, 1].map(|back| Polynomial::variable(lowest.len() - back));
                    (rows, (plus + minus.scaled(-1)).into())
                }
            };
        Ok(rows.sum(&numerator, counting)?.ok_or_else(endless)? / denominator)
    }

    /// A name that neither the table nor `text` uses.
    fn new_name(&self, stem: &str, text: &str) -> String {
        let mut name = format!("{stem}_");
        while text.contains(&name)
            || self.table.text().contains(&name)
            || self.region.mentions(&name)
        {
            name.push('_');
        }
        name
    }

    /// The rows that are kept and obey `clause`, which has `more` variables.
    fn kept(
        &self,
        clause: &str,
        more: &[&str],
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Result<(Automaton, Vec<i64>)> {
        let is_kept = match &self.source {
            _ if !self.table.losing_only => "True".to_owned(),
            Source::Rules => format!("losing({})", self.table.text()),
            Source::Formula(of, formula) => format!("({formula}) == {}", losing_number(*of)),
            Source::Period(..) => "True".to_owned(),
        };
        let (mut rows, lowest) =
            self.select(&format!("{is_kept} and {clause}"), more, solver, effort)?;
        if let (Source::Period(of, periodic), true) = (&self.source, self.table.losing_only) {
            let (terms, period) = from_zero(periodic);
            let losing = Automaton::periodic_indices(&terms, period, losing_number(*of), effort)?;
            rows = both(&rows, &losing, effort)?;
        }
        Ok((rows, lowest))
    }

    /// The settings at which `claim` holds, with what each track's number is counted from.
    pub fn select(
        &self,
        claim: &str,
        more: &[&str],
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Result<(Automaton, Vec<i64>)> {
        let mut proposition = self.region.proposition(self.at, claim, solver, effort)?;
        proposition.variables.extend(more.iter().map(|&name| (name.to_owned(), 0)));
        let lowest = proposition.variables.iter().map(|(_, lowest)| *lowest).collect();
        Ok((select(&proposition, solver, effort)?, lowest))
    }

    /// The rows with one more track, and whether that holds 2 to the power of the value in place
    /// of the value.
    fn valued(&self, solver: &mut Solver, effort: &mut Effort) -> Result<(Automaton, bool)> {
        let name = self.new_name("value", "");
        let value = match &self.source {
            Source::Rules => format!("value({})", self.table.text()),
            Source::Formula(_, formula) => format!("({formula})"),
            Source::Period(_, periodic) => {
                let ((terms, period), (rows, _)) =
                    (from_zero(periodic), self.select("True", &[], solver, effort)?);
                return Ok((
                    both(&rows, &Automaton::periodic(&terms, period, effort)?, effort)?,
                    false,
                ));
            }
        };
        let mut select = |claim: String, effort: &mut Effort| {
            self.select(&claim, &[&name], solver, effort).map(|it| it.0)
        };
        match select(format!("{value} == {name}"), effort) {
            Err(error) if error.kind() == ErrorKind::TooLarge && effort.left() > 0 => {
                select(format!("2 ** {value} == {name}"), effort)
                    .map(|rows| (rows, true))
                    .map_err(|_| error)
            }
            rows => rows.map(|rows| (rows, false)),
        }
    }

    fn add_values(
        &self,
        totals: &mut Totals,
        solver: &mut Solver,
        effort: &mut Effort,
        counting: &mut Effort,
    ) -> Result<()> {
        let (rows, is_power) = self.valued(solver, effort)?;
        let index = rows.tracks().len() - 1;
        // No track holds a negative number, so a formula that gives one loses a row.
        if let Source::Formula(..) = self.source
            && rows.count(counting)?
                != self.select("True", &[], solver, effort)?.0.count(counting)?
        {
            return Err(Error::too_large("the formula gives a negative value"));
        }
        let values = rows.numbers_on(index as Track, effort)?;
        let Some(greatest) = values.greatest()? else {
            return if rows.is_empty() { Ok(()) } else { Err(endless()) };
        };
        let value = |number: u128| if is_power { number.ilog2().into() } else { number };
        let max = u64::try_from(value(greatest))
            .map_err(|_| Error::too_large("a value does not fit in 64 bits"))?;
        if let Some(summary) =
            totals.summary.as_mut().filter(|_| max > Summary::COUNTED && totals.counts.is_none())
        {
            let is_zero = Automaton::linear(
                rows.numeration(),
                &[(index as Track, 1)],
                Relation::Equal,
                0,
                effort,
            )?;
            let [positions, losing] =
                [rows.count(counting)?, both(&rows, &is_zero, effort)?.count(counting)?];
            let sum = rows.sum(&Polynomial::variable(index), counting)?.map(|it| it.into_parts().1);
            let ((positions, losing), sum) = positions.zip(losing).zip(sum).ok_or_else(endless)?;
            summary.add_uncounted([&positions, &losing, &sum], max);
            return Ok(());
        }
        Totals::check_distinct(&values.count(counting)?.ok_or_else(endless)?)?;
        rows.longest().ok_or_else(endless)?;
        let mut add = |number, count: BigUint| totals.add_run([value(number) as u64, 0, 1], &count);
        rows.count_by(index as Track, greatest, counting, &mut add)
    }
}

fn endless() -> Error {
    Error::too_large("the ranges have no end")
}

/// What a sequence has at a P-position.
pub(super) fn losing_number(of: Quantity) -> i64 {
    (of == Quantity::Outcome).into()
}

fn both(a: &Automaton, b: &Automaton, effort: &mut Effort) -> Result<Automaton> {
    if a.numeration() != b.numeration() {
        return Err(Error::too_large("the filter and the period need different digits"));
    }
    a.combine(b, Connective::AND, effort)
}

/// The terms and the period, counted from 0. Those before the first are made up.
fn from_zero(Periodic { first, period, terms }: &Periodic) -> (Vec<i64>, Period) {
    let terms = [&vec![0; *first as usize], &terms[..]].concat();
    (terms, Period { start: period.start + *first as u64, ..*period })
}

fn select(
    proposition: &Proposition,
    solver: &mut Solver,
    effort: &mut Effort,
) -> Result<Automaton> {
    let Solver { planner, prover, scope, budget, .. } = solver;
    // A step takes about 100 ns.
    let budget = budget.at_most(Duration::from_nanos(100 * effort.left()));

    let lookup = &mut |signature: &Signature, arguments: &[Option<i64>], asked| {
        planner.given(signature, arguments, asked, &budget)
    };
    prover.select_given(proposition, scope, lookup, effort)
}

impl Planner {
    /// What the engines know of a game with some of its arguments fixed.
    fn given(
        &mut self,
        signature: &Signature,
        arguments: &[Option<i64>],
        (quantity, play): (Quantity, Play),
        budget: &Budget,
    ) -> Result<Option<Given>> {
        let at = |size: i64| {
            let position = signature
                .position(&Vec::from_iter(arguments.iter().map(|it| it.unwrap_or(size))), budget);
            Some(Position::from_parts(&Vec::from_iter(
                position.ok()?.parts().iter().map(as_builtin),
            )))
        };
        match (arguments.iter().filter(|it| it.is_none()).count(), at(1), at(2)) {
            (0, Some(position), _) if quantity == Quantity::Outcome => {
                Ok(match self.outcome(&position, play, budget)? {
                    Outcome::D => None,
                    outcome => Some(Given::Value((outcome == Outcome::N).into())),
                })
            }
            (0, Some(position), _) => Ok(self
                .value(&position, play, budget)?
                .and_then(|it| it.finite())
                .map(|it| Given::Value(it.0))),
            (1, Some(one), Some(two)) => match (one.parts(), two.parts()) {
                ([one], [two])
                    if one.heap().is_some_and(|it| it.size == 1 && it.has_sequence(play))
                        && one.with_heap(2).as_ref() == Some(two) =>
                {
                    self.heap_period(one, play, budget).map(|it| Some(Given::Period(it)))
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }
}
