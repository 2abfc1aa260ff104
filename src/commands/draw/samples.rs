//! The rows of a family of one or two variables, as points to plot.

use indexmap::IndexSet;

use crate::base::{Error, Outcome, Result};
use crate::planner::{Solver, Table};
use crate::position::Term;

pub(crate) struct Samples {
    pub variables: Vec<Variable>,
    pub points: Vec<Sample>,
}

pub(crate) struct Variable {
    pub name: String,
    /// The settings of a variable that is no whole number. Its coordinates count in this list.
    pub settings: IndexSet<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub at: [i64; 2],
    pub outcome: Outcome,
    /// The value, if it was asked for and is finite.
    pub value: Option<u64>,
}

impl Samples {
    pub fn of(table: &Table, solver: &mut Solver) -> Result<Self> {
        let names = table.family.names(false);
        if names.len() > 2 {
            let count = names.len();
            return Err(Error::input(format!("a plot has one or two variables, not {count}"))
                .help("write a number in place of each of the others"));
        }
        let variable = |name: &&str| Variable { name: name.to_string(), settings: IndexSet::new() };
        let mut variables: Vec<_> = names.iter().map(variable).collect();
        let (mut points, budget) = (Vec::<Sample>::new(), solver.budget.clone());
        table.rows(&table.family.unset(), u64::MAX, solver, &mut |row| {
            let mut at = [0; 2];
            for (axis, (variable, term)) in variables.iter_mut().zip(row.at).enumerate() {
                at[axis] = variable.coordinate(term, points.is_empty())?;
            }
            if points.len() == points.capacity() {
                budget.claim::<Sample>(points.len())?;
            }
            let value = row.value.finite().map(|value| value.0);
            points.push(Sample { at, outcome: row.outcome, value });
            Ok(())
        })?;
        if points.is_empty() {
            return Err(Error::input("there is nothing to draw: no setting is left in the ranges"));
        }
        Ok(Self { variables, points })
    }

    /// The least and the greatest coordinate of a variable.
    pub fn span(&self, axis: usize) -> [i64; 2] {
        self.points.iter().fold([i64::MAX, i64::MIN], |[least, most], point| {
            [least.min(point.at[axis]), most.max(point.at[axis])]
        })
    }
}

impl Variable {
    fn coordinate(&mut self, term: &Term, is_first: bool) -> Result<i64> {
        let name = &self.name;
        match term {
            Term::Int(number) if self.settings.is_empty() => i64::try_from(*number)
                .map_err(|_| Error::too_large(format!("`{name}` passes 64 bits, too far to plot"))),
            _ if self.settings.is_empty() && !is_first => Err(Error::input(format!(
                "`{name}` cannot be plotted: it is first a whole number and then {term}"
            ))),
            _ => Ok(self.settings.insert_full(term.to_string()).0 as i64),
        }
    }
}
