//! A compilation unit: games that lead into one another, with one table and one program.

use std::sync::Arc;

use super::JitError;
use super::bounds::{Bounds, Interval};
use super::code::Code;
use super::context::Context;
use super::lookup::{TableFormat, TableLookup};
use super::search::{self, Abort, Shared, TableCode};
use super::symmetry::halve_symmetric_loops;
use super::table::{Axis, BoxLayout, Cells, OPEN, SOLVED, UNKNOWN, ValueTable};
use crate::base::{Budget, Nimber, Play, Result, Walk, game};
use crate::engines::label::with_line_of_play;
use crate::rules::game::State;
use crate::rules::ir::{Fault, Feedback, Point, Program, Runtime, Signature, lower_integers};
use crate::rules::module::Module;

/// The first axis of its table is the number of the target.
pub struct Unit {
    module: Arc<Module>,
    play: Play,
    program: Program,
    runtime: Runtime,
    /// The box that the table has, or is about to get.
    axes: Vec<Axis>,
    table: ValueTable,
    code: Option<TableCode>,
    line: Vec<u64>,
    /// How far the search had come when it last ran out of memory.
    last_shortage: [usize; 3],
}

fn declined<T>(reason: &str) -> Result<T, JitError> {
    Err(JitError::Declined(reason.into()))
}

fn lower(starts: &[Signature], feedback: &Feedback, budget: &Budget) -> Result<Program, JitError> {
    let mut program = lower_integers(starts, feedback, budget)?;
    program.targets.iter_mut().flat_map(|it| &mut it.moves).for_each(halve_symmetric_loops);
    Ok(program)
}

impl Unit {
    pub fn new(
        module: Arc<Module>,
        play: Play,
        signature: &Signature,
        start: &[i64],
        budget: &Budget,
    ) -> Result<Self, JitError> {
        let feedback = Feedback::default();
        let program = lower(std::slice::from_ref(signature), &feedback, budget)?;
        let runtime = Runtime::new(&program, feedback);
        // A tuple is often passed on unchanged, and then its items are better off as constants.
        let axis = |(&x, is_nested)| match is_nested {
            true => Axis { low: x, high: x },
            false => Axis { low: x.min(0), high: x.max(1) },
        };
        let axes = start.iter().zip(signature.is_nested()).map(axis);
        let axes = [Axis { low: 0, high: 0 }].into_iter().chain(axes).collect();
        let table =
            ValueTable { layout: BoxLayout::default(), cells: Cells::Dense(Vec::new()), len: 0 };
        let (code, line, last_shortage) = Default::default();
        Ok(Self { module, play, program, runtime, axes, table, code, line, last_shortage })
    }

    pub fn name(&self) -> &str {
        self.program.targets[0].signature.name()
    }

    pub fn method(&self) -> String {
        let kind = if self.table.is_dense() { "dense" } else { "hashed" };
        let (name, len) = (self.name(), self.table.len);
        format!("`{name}` is compiled to machine code, with a {kind} table of {len} positions")
    }

    /// The signature of each target, in order.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        self.program.targets.iter().map(|target| &target.signature)
    }

    /// The value of target number `target` at `coordinates`.
    pub fn value(
        &mut self,
        target: usize,
        coordinates: &[i64],
        shared: &mut Shared,
        budget: &Budget,
    ) -> Result<Nimber, JitError> {
        let mut point = Point::new();
        point.push(target as i64);
        coordinates.iter().for_each(|&x| point.push(x));
        loop {
            point.resize(self.axes.len().max(point.len()), 0);
            let is_ready = self.code.is_some() && !self.table.is_full();
            match self.table.layout.index(&point).filter(|_| is_ready) {
                None => self.grow_table(&point, budget)?,
                Some(index) => match self.table.get(index) {
                    UNKNOWN => self.solve(index, shared, budget)?,
                    cell => return Ok(Nimber((cell & !SOLVED).into())),
                },
            }
        }
    }

    fn solve(&mut self, index: u64, shared: &mut Shared, budget: &Budget) -> Result<(), JitError> {
        self.table.add(index, OPEN);
        self.line.push(index);
        let solved = self.solve_line(shared, budget).map_err(|failure| self.with_line(failure));
        self.line.drain(..).for_each(|unfinished| self.table.set(unfinished, UNKNOWN));
        solved
    }

    fn solve_line(&mut self, shared: &mut Shared, budget: &Budget) -> Result<(), JitError> {
        loop {
            let code = self.code.as_ref().expect("making room compiles the code");
            let context = Context::new(&self.program, &mut self.runtime, budget);
            match search::solve_line(context, code, &mut self.table, &mut self.line, shared) {
                Ok(()) => return Ok(()),
                Err(Abort::Outside(point)) => self.grow_table(&point, budget)?,
                Err(Abort::TableFull | Abort::Deep) => self.grow_table(&[], budget)?,
                Err(Abort::Unsuited(reason)) => return declined(reason),
                Err(Abort::LargeValue) if shared.marks.widen() => {}
                Err(Abort::LargeValue) => return declined("its values are too large"),
                Err(Abort::Fault(fault)) => self.recover(fault, budget)?,
            }
        }
    }

    /// Removes the cause of a fault in the last position of the line, if that can be done.
    fn recover(&mut self, fault: Fault, budget: &Budget) -> Result<(), JitError> {
        match fault {
            Fault::Stopped(error) => Err(error.into()),
            Fault::OutOfMemory => {
                // Even memory that cannot grow is free again, now that the walks are abandoned.
                self.runtime.grow(&self.program, budget);
                let progress = [self.table.len, self.line.len(), self.runtime.memory.words.len()];
                let is_stuck = std::mem::replace(&mut self.last_shortage, progress) == progress;
                if is_stuck { declined("its moves need too much memory") } else { Ok(()) }
            }
            Fault::Retype => {
                let starts: Vec<_> = self.signatures().cloned().collect();
                let feedback = self.runtime.feedback.clone();
                let program = lower(&starts, &feedback, budget)?;
                (self.code, self.runtime) = (None, Runtime::new(&program, feedback));
                self.program = program;
                self.grow_table(&[], budget)
            }
            Fault::Failed | Fault::Enough => {
                // The interpreter either reports the error, or shows that there is none.
                if self.last_target_is_foreign() {
                    let bad = self.line.pop().expect("the line has a last position");
                    self.table.set(bad, UNKNOWN);
                }
                let state = self.state(self.line[self.line.len() - 1])?;
                let walk: Walk = game::walk(&*self.module, &state, budget, |_| Ok(()));
                game::completed(walk)?;
                declined("it needs more than 64-bit arithmetic")
            }
        }
    }

    fn last_target_is_foreign(&self) -> bool {
        let point = self.table.layout.point(self.line[self.line.len() - 1]);
        self.program.targets[point[0] as usize].moves.is_none()
    }

    fn state(&self, index: u64) -> Result<State> {
        let point = self.table.layout.point(index);
        let signature = &self.program.targets[point[0] as usize].signature;
        signature.state(&point[1..=signature.width()])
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
        if self.code.is_some() && self.axes == self.table.layout.axes {
            self.move_table(budget)?;
            if self.code.as_ref().is_some_and(|code| code.format.fits(&self.table)) {
                return Ok(());
            }
        }
        self.code = None;
        let bounds = self.settle_axes();
        self.move_table(budget)?;
        let (format, play) = (TableFormat::of(&self.table), self.play);
        let code = Code::new(&self.program, &bounds, &mut TableLookup::new(&format, play));
        self.code = Some(TableCode { code: code.map_err(JitError::Declined)?, format, play });
        Ok(())
    }

    fn move_table(&mut self, budget: &Budget) -> Result<(), JitError> {
        let Some(layout) = BoxLayout::new(self.axes.clone()) else {
            return declined("its positions do not fit in 64 bits");
        };
        if layout != self.table.layout || self.table.is_full() {
            let table = self.table.moved_to(layout, budget)?;
            for index in &mut self.line {
                *index = table.layout.index_from(&self.table.layout, *index);
            }
            self.table = table;
        }
        Ok(())
    }

    /// Makes the box fit the program: an axis for each coordinate, and of a single point only if no
    /// move leaves it. Gives the bounds of each target's moves within that box.
    fn settle_axes(&mut self) -> Vec<Option<Bounds>> {
        let Program { targets, data, .. } = &self.program;
        let width = targets.iter().map(|target| target.signature.width()).max().unwrap_or(0);
        self.axes.resize(self.axes.len().max(1 + width), Axis { low: 0, high: 0 });
        self.axes[0].high = targets.len() as i64 - 1;
        let axes = &mut self.axes[1..];
        // Each repeat frees an axis, so this ends.
        loop {
            let parameters: Vec<_> = axes.iter().map(|axis| axis.interval()).collect();
            let moves = targets.iter().map(|target| target.moves.as_ref());
            let bounds: Vec<_> =
                moves.map(|moves| moves.map(|it| Bounds::new(it, &parameters, data))).collect();
            let mut is_settled = true;
            for part in bounds.iter().flatten().flat_map(|bounds| &bounds.parts) {
                let point = part.iter().copied().chain(std::iter::repeat(Interval::only(0)));
                for (axis, x) in axes.iter_mut().zip(point) {
                    if axis.low == axis.high && x != axis.interval() {
                        *axis = Axis { low: axis.low.min(0), high: axis.high.max(1) };
                        is_settled = false;
                    }
                }
            }
            if is_settled {
                return bounds;
            }
        }
    }
}
