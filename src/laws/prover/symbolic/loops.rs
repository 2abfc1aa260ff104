//! A loop as a quantifier.
//!
//! 1. A counter stands for the turn. It runs through 0, 1, 2, ... or, where the loop doubles a
//!    variable, through 1, 2, 4, ...
//! 2. The body is run once, for any turn. Each variable that it changes must be a linear function of
//!    the counter, or else cannot be read.
//! 3. A yield or a failure happens if it does in some turn, and no earlier turn left the loop.
//! 4. After a `break`, the counter is the first turn that leaves.

use std::collections::BTreeSet;

use super::number::not_linear;
use super::{Executor, Jump, Number, State};
use crate::base::Result;
use crate::laws::automata::{Relation, Track};
use crate::laws::logic::{Formula, Linear};
use crate::rules::ir::{For, Label, Stmt, Var};

/// What one turn does to a variable.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Add(i128),
    Multiply(i128),
    Other,
}

impl Executor<'_, '_> {
    pub(super) fn repeat(
        &mut self,
        label: Label,
        range: Option<&For>,
        body: &[Stmt],
        entry: State,
    ) -> Result<Option<State>> {
        let changes = self.changes(range, body, &entry)?;
        let marks = (self.yields.len(), self.failures.len(), self.jumps.len());
        let outer_unknowns = self.arithmetic.unknowns.len();
        let counter = self.arithmetic.logic.fresh();
        let (start, expected) = self.any_turn(counter, range, &changes, &entry)?;
        if let Some(end) = self.block(body, start)? {
            let is_wrong = |(var, number): &(Var, Number)| end.joined.get(var) != Some(number);
            if end.parts != entry.parts || expected.iter().any(is_wrong) {
                return Err(not_linear());
            }
        }

        let logic = &mut *self.arithmetic.logic;
        let leaves = logic.or(self.jumps[marks.2..].iter().map(|jump| jump.1.path));
        let unknowns = self.arithmetic.unknowns.split_off(outer_unknowns);
        if unknowns.iter().any(|it| logic.free(leaves).contains(&it.variable)) {
            return Err(not_linear());
        }
        let earlier = logic.fresh();
        let left = logic.renamed(leaves, |it| if it == counter { earlier } else { it });
        let is_before = logic.less(Linear::variable(earlier), Linear::variable(counter));
        let has_left = logic.and([left, is_before]);
        let is_reached = !logic.exists(&[earlier], has_left);
        self.bind(&unknowns, [marks.0, marks.1]);
        let logic = &mut *self.arithmetic.logic;
        let yields =
            self.yields[marks.0..].iter_mut().flat_map(|it| [&mut it.relation, &mut it.certain]);
        for formula in yields.chain(&mut self.failures[marks.1..]) {
            let in_turn = logic.and([*formula, is_reached]);
            *formula = logic.exists(&[counter], in_turn);
            self.arithmetic.effort.spend(logic.unpaid_steps())?;
        }

        let is_last = logic.and([leaves, is_reached]);
        let never_leaves = !logic.exists(&[counter], leaves);
        self.arithmetic.define(counter, is_last);
        for (_, state) in &mut self.jumps[marks.2..] {
            let taken = self.arithmetic.closed(state.path);
            state.path = self.arithmetic.logic.and([entry.path, taken]);
            // Before these are joined with a path on which the counter has no definition.
            for (guard, _) in state.joined.values_mut().flat_map(|number| &mut number.cases) {
                *guard = self.arithmetic.closed(*guard);
            }
        }
        let mut end = State { path: self.and(entry.path, never_leaves), ..entry };
        if range.is_none() {
            self.fail(&end, Formula::TRUE);
            return self.land(Jump::Break(label), None);
        }
        for (var, _) in changes.iter().filter(|change| change.1 != Change::Add(0)) {
            end.joined.remove(var);
        }
        self.land(Jump::Break(label), Some(end))
    }

    /// The state at the start of the turn `counter`, and what its variables must be at the end.
    fn any_turn(
        &mut self,
        counter: Track,
        range: Option<&For>,
        changes: &[(Var, Change)],
        entry: &State,
    ) -> Result<(State, Vec<(Var, Number)>)> {
        let ends = match range {
            Some(it) => Some((it, self.read(it.start, entry)?, self.read(it.stop, entry)?)),
            None => None,
        };
        let mut bounds = ends.iter().flat_map(|it| it.1.cases.iter().chain(&it.2.cases));
        let counts_bits = bounds.any(|case| self.arithmetic.power_of(&case.1).is_some());
        let factor = |change: &(Var, Change)| match change.1 {
            Change::Multiply(factor) => Some(factor),
            _ => None,
        };
        let base = if counts_bits { Some(2) } else { changes.iter().find_map(factor) };
        let mut start = entry.clone();
        let turns = match base {
            None => Some(Linear::variable(counter)),
            Some(base) => {
                let is_power = self.arithmetic.is_power(counter, base)?;
                start.path = self.and(start.path, is_power);
                self.arithmetic.powers.extend((base.count_ones() == 1).then_some(counter));
                (base == 2).then(|| self.arithmetic.exponent(counter))
            }
        };
        if let Some((range, first, stop)) = ends {
            let travelled = turns.clone().ok_or_else(not_linear)? * range.step.into();
            let value = first.map(|sum| sum + travelled.clone());
            let (low, high) = if range.step > 0 { (&stop, &value) } else { (&value, &stop) };
            let is_past = self.arithmetic.compare(low, Relation::AtMost, high)?;
            start.path = self.and(start.path, !is_past);
            self.values[range.var.index()] = Some(value);
        }
        let mut expected = Vec::new();
        for &(var, change) in changes {
            let first = start.joined.remove(&var).expect("it was set before the loop");
            let first = self.current(&first);
            let constant = first.as_linear().and_then(Linear::as_constant);
            let (now, next) = match (change, &turns, constant) {
                (Change::Add(0), ..) => (first.clone(), first),
                (Change::Add(step), Some(turns), _) => {
                    let now = first.map(|sum| sum + turns.clone() * step);
                    (now.clone(), now.map(|sum| sum + step))
                }
                (Change::Multiply(factor), _, Some(first)) if base == Some(factor) => {
                    let now = Linear::variable(counter) * first;
                    (now.clone().into(), (now * factor).into())
                }
                _ => continue,
            };
            start.joined.insert(var, now);
            expected.push((var, next));
        }
        Ok((start, expected))
    }

    /// Guesses what a turn does to each variable that it sets, from a trial with unknown values.
    fn changes(
        &mut self,
        range: Option<&For>,
        body: &[Stmt],
        entry: &State,
    ) -> Result<Vec<(Var, Change)>> {
        let mut set = BTreeSet::new();
        assigned(body, &mut set);
        set.retain(|var| entry.joined.contains_key(var));
        if set.is_empty() {
            return Ok(Vec::new());
        }
        let unknowns: Vec<_> =
            set.into_iter().map(|it| (it, self.arithmetic.logic.fresh())).collect();
        let mut start = entry.clone();
        start.joined.extend(unknowns.iter().map(|&(var, it)| (var, Number::variable(it))));
        let counter = self.arithmetic.logic.fresh();
        let start = State { joined: start.joined, ..self.any_turn(counter, range, &[], entry)?.0 };
        let marks = (self.yields.len(), self.failures.len(), self.jumps.len());
        let outer_unknowns = self.arithmetic.unknowns.len();
        let end = self.block(body, start)?;
        self.arithmetic.unknowns.truncate(outer_unknowns);
        self.yields.truncate(marks.0);
        self.failures.truncate(marks.1);
        self.jumps.truncate(marks.2);
        let change = |var, unknown| {
            let Some(end) = &end else { return Change::Add(0) };
            match end
                .joined
                .get(&var)
                .and_then(Number::as_linear)
                .map(|it| (&it.terms[..], it.constant))
            {
                Some((&[(same, 1)], step)) if same == unknown => Change::Add(step),
                Some((&[(same, factor @ 2..)], 0)) if same == unknown => Change::Multiply(factor),
                _ => Change::Other,
            }
        };
        Ok(unknowns.into_iter().map(|(var, unknown)| (var, change(var, unknown))).collect())
    }
}

/// Adds the variables that a `Set` within `statements` assigns.
fn assigned(statements: &[Stmt], set: &mut BTreeSet<Var>) {
    for statement in statements {
        match statement {
            Stmt::Set(pairs) => set.extend(pairs.iter().map(|pair| pair.0)),
            Stmt::If(_, then, otherwise) => {
                [then, otherwise].iter().for_each(|it| assigned(it, set))
            }
            Stmt::For(For { body, .. }) | Stmt::Loop(_, body) | Stmt::Block(_, body) => {
                assigned(body, set)
            }
            _ => {}
        }
    }
}
