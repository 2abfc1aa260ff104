//! The genus and the misère canonical form of a position.

use super::Solver;
use super::plan::Planner;
use crate::base::message::{command, message, setting_to};
use crate::base::{Budget, Error, Result, Value};
use crate::engines::misere::{Bag, Cycle, Depth, FoundGenus, Genus, Notation, StepBudget};
use crate::position::Position;

/// Whether the genus and the form are asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GenusOptions {
    pub genus: bool,
    pub form: bool,
}

impl GenusOptions {
    pub fn any(self) -> bool {
        self.genus || self.form
    }
}

/// A field is `None` until it has been computed.
#[derive(Clone, Debug, Default)]
pub(crate) struct GenusAndForm {
    pub genus: Option<Genus>,
    pub form: Option<Notation>,
}

impl GenusAndForm {
    /// Fills in what is `wanted`. Neither depends on the solver's convention.
    pub fn find(
        &mut self,
        position: &Position,
        wanted: GenusOptions,
        solver: &mut Solver,
    ) -> Result<()> {
        let Solver { planner, budget, .. } = solver;
        if wanted.genus {
            self.genus = Some(planner.genus(position, budget)?);
        }
        if wanted.form {
            let steps_left = &mut StepBudget::new(budget);
            let bag = planner.whole_bag(position, "canonical form", steps_left)?;
            let form = planner.misere().solver.notation(&bag, steps_left)?;
            if form.text.is_none() {
                solver.note("a canonical form is left out if it takes over 100,000 symbols");
            }
            self.form = Some(form);
        }
        Ok(())
    }
}

impl Planner {
    fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        if let Some(heaps) = self.tame_sum(position.parts(), budget)? {
            return Ok(Genus::of_tame(heaps));
        }
        let steps_left = &mut StepBudget::new(budget);
        let bag = self.whole_bag(position, "genus", steps_left)?;
        match self.misere().solver.genus(&bag, steps_left)? {
            FoundGenus::Whole(genus) => Ok(genus),
            FoundGenus::Tail(tail) => {
                let values = self.values(position.parts(), budget)?;
                Ok(Genus::of_values(values.iter().filter_map(Value::finite).sum(), &tail))
            }
        }
    }

    fn whole_bag(
        &mut self,
        position: &Position,
        sought: &str,
        steps_left: &mut StepBudget,
    ) -> Result<Bag> {
        self.bag(position.parts(), Depth::Full, steps_left)?
            .map_err(|cycle| cycle_error(sought, &cycle))
    }
}

/// Why a game with a cycle has no genus, canonical form or quotient.
pub(crate) fn cycle_error(sought: &str, Cycle(position): &Cycle) -> Error {
    Error::input(format!("there is no {sought}, because play can go on for ever"))
        .note(format!(
            "{position} lies on a cycle, and misère theory is built up from the end of play"
        ))
        .help(message![
            command("solve"),
            " with ",
            setting_to("misere", true),
            " still says who wins, or that it is a draw"
        ])
}
