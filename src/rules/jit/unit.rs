//! A compilation unit: games that lead into one another, with one table and one function.

use std::sync::Arc;

use super::JitError;
use super::code::{CodeMemory, CompiledWalk, TableFormat};
use super::mex::MexRows;
use super::search::{self, Abort};
use super::specialisation::{MAX_COORDINATES, Point, Shape, Specialisation};
use super::table::{Axis, BoxLayout, Cells, OPEN, SOLVED, UNKNOWN, ValueTable};
use super::translate::{CompileInput, PassFacts, translate};
use crate::base::{Budget, Nimber, Play, Result, Walk, game};
use crate::engines::label::with_line_of_play;
use crate::rules::game::State;
use crate::rules::module::Module;

/// The first axis of its table is the number of the specialisation.
pub struct Unit {
    module: Arc<Module>,
    play: Play,
    facts: PassFacts,
    /// The box that the table has, or is about to get.
    axes: Vec<Axis>,
    table: ValueTable,
    code: Option<CompiledWalk>,
    line: Vec<u64>,
}

fn declined<T>(reason: &str) -> Result<T, JitError> {
    Err(JitError::Declined(reason.into()))
}

impl Unit {
    pub fn new(module: Arc<Module>, play: Play, spec: Specialisation, start: &[i64]) -> Self {
        let mut is_nested = Vec::new();
        Shape::list_coordinates(&spec.shapes, false, &mut is_nested);
        // A tuple is often passed on unchanged, and then its items are better off as constants.
        let axis = |(&x, is_nested)| match is_nested {
            true => Axis { low: x, high: x },
            false => Axis { low: x.min(0), high: x.max(1) },
        };
        let axes =
            [Axis { low: 0, high: 0 }].into_iter().chain(start.iter().zip(is_nested).map(axis));
        let table =
            ValueTable { layout: BoxLayout::default(), cells: Cells::Dense(Vec::new()), len: 0 };
        let (facts, axes) = (PassFacts::new(spec), axes.collect());
        Self { module, play, facts, axes, table, code: None, line: Vec::new() }
    }

    pub fn name(&self) -> &str {
        let variant = self.module.registry.variant(self.facts.specs[0].variant);
        &self.module.games[variant.game].function.name
    }

    pub fn method(&self) -> String {
        let kind = if self.table.is_dense() { "dense" } else { "hashed" };
        let (name, len) = (self.name(), self.table.len);
        format!("`{name}` is compiled to machine code, with a {kind} table of {len} positions")
    }

    pub fn specs(&self) -> &[Specialisation] {
        &self.facts.specs
    }

    /// The value of specialisation number `spec` at `coordinates`.
    pub fn value(
        &mut self,
        spec: usize,
        coordinates: &[i64],
        marks: &mut MexRows,
        budget: &Budget,
    ) -> Result<Nimber, JitError> {
        let mut point = Point::new();
        point.push(spec as i64);
        coordinates.iter().for_each(|&x| point.push(x));
        loop {
            point.resize(self.axes.len().max(point.len()), 0);
            let is_ready = self.code.is_some() && !self.table.is_full();
            match self.table.layout.index(&point).filter(|_| is_ready) {
                None => self.grow_table(&point, budget)?,
                Some(index) => match self.table.get(index) {
                    UNKNOWN => self.solve(index, marks, budget)?,
                    cell => return Ok(Nimber((cell & !SOLVED).into())),
                },
            }
        }
    }

    fn solve(&mut self, index: u64, marks: &mut MexRows, budget: &Budget) -> Result<(), JitError> {
        self.table.add(index, OPEN);
        self.line.push(index);
        let solved = self.solve_line(marks, budget).map_err(|failure| self.with_line(failure));
        self.line.drain(..).for_each(|unfinished| self.table.set(unfinished, UNKNOWN));
        solved
    }

    fn solve_line(&mut self, marks: &mut MexRows, budget: &Budget) -> Result<(), JitError> {
        loop {
            let code = self.code.as_ref().expect("making room compiles the code");
            match search::solve_line(code, &mut self.table, &mut self.line, marks, budget) {
                Ok(()) => return Ok(()),
                Err(Abort::Outside(point)) => self.grow_table(&point, budget)?,
                Err(Abort::TableFull | Abort::Deep) => self.grow_table(&[], budget)?,
                Err(Abort::Error(error)) => return Err(error.into()),
                Err(Abort::Cycle) => return declined("play can go round in a cycle"),
                Err(Abort::LargeValue) if marks.widen() => {}
                Err(Abort::LargeValue) => return declined("its values are too large"),
                Err(Abort::Fault) => {
                    // The interpreter either reports the error, or shows that there is none.
                    let state = self.state(self.line[self.line.len() - 1])?;
                    let walk: Walk = game::walk(&*self.module, &state, budget, |_| Ok(()));
                    game::completed(walk)?;
                    return declined("it needs more than 64-bit arithmetic");
                }
            }
        }
    }

    fn state(&self, index: u64) -> Result<State> {
        let point = self.table.layout.point(index);
        self.facts.specs[point[0] as usize].state(&point[1..], &self.module.registry)
    }

    #[cfg(test)]
    pub fn solved(&self) -> Vec<State> {
        let solved = self.table.known().filter(|(_, cell)| cell & SOLVED != 0);
        solved.map(|(index, _)| self.state(index).unwrap()).collect()
    }

    fn with_line(&self, failure: JitError) -> JitError {
        let JitError::Error(error) = failure else { return failure };
        let show = |at: usize| match self.state(self.line[at]) {
            Ok(state) => game::brief(&*self.module, &state),
            Err(_) => "...".into(),
        };
        with_line_of_play(error, self.line.len(), show).into()
    }

    /// Enlarges the table to hold `point` and one more position, and recompiles if the code is
    /// stale.
    fn grow_table(&mut self, point: &[i64], budget: &Budget) -> Result<(), JitError> {
        self.axes.iter_mut().zip(point).for_each(|(axis, &x)| *axis = axis.stretched_to(x));
        // Each repeat adds a specialisation or frees an axis. Both are bounded, so this ends.
        loop {
            self.move_table(budget)?;

            if self.code.as_ref().is_some_and(|code| code.is_for(&self.table)) {
                return Ok(());
            }
            self.code = None;
            let (memory, target) = CodeMemory::new()?;
            let format = TableFormat::of(&self.table);
            let input = CompileInput {
                module: &self.module,
                play: self.play,
                format: &format,
                target,
                budget,
            };
            let (mut context, constants) = translate(&input, &mut self.facts)?;
            if !self.widen_axes() {
                let end_value = self.play.end_value().0 as u32;
                self.code =
                    Some(CompiledWalk::new(memory, &mut context, constants, format, end_value)?);
                return Ok(());
            }
        }
    }

    fn move_table(&mut self, budget: &Budget) -> Result<(), JitError> {
        let layout =
            BoxLayout::new(self.axes.clone()).filter(|_| self.axes.len() <= 1 + MAX_COORDINATES);
        let Some(layout) = layout else { return declined("its positions do not fit in 64 bits") };
        if layout != self.table.layout || self.table.is_full() {
            let table = self.table.moved_to(layout, budget)?;
            for index in &mut self.line {
                *index = table.layout.index_from(&self.table.layout, *index);
            }
            self.table = table;
        }
        Ok(())
    }

    /// Extends the axes by what translation found. Returns whether any changed.
    fn widen_axes(&mut self) -> bool {
        let before = self.axes.clone();
        self.axes[0].high = self.facts.specs.len() as i64 - 1;
        for &changing in &self.facts.changing {
            self.axes.resize(self.axes.len().max(changing + 1), Axis { low: 0, high: 0 });
            let Axis { low, high } = self.axes[changing];
            if changing > 0 && low == high {
                self.axes[changing] = Axis { low: low.min(0), high: high.max(1) };
            }
        }
        self.axes != before
    }
}
