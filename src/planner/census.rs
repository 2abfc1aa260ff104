//! What the members of a family count as in sums: their values, or in misère play their classes.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Solver, Table, cycle_error};
use crate::base::message::{message, setting};
use crate::base::{Error, Halt, Play, Result};
use crate::engines::misere::{Bag, Classes, Depth, NimSum, StepBudget};
use crate::laws::count::{Census, Run};
use crate::position::{MisereClass, Part, Position, Term};
use crate::rules::{Evaluator, Expression, Role};

/// A family that is one built-in game, whose first argument runs from `first` to `last`.
struct Sizes {
    first: u64,
    last: u64,
    ends: [Part; 2],
}

impl Table {
    /// The census of the rows for `job`, and whether it relies on a pattern.
    pub fn census(&self, job: &[Term], solver: &mut Solver) -> Result<(Census, bool)> {
        let member = &self.family.compile(solver, self.text(), Role::Position)?;
        let sizes = self.sizes(member, job, solver);
        let are_nim_heaps = sizes.as_ref().is_some_and(|Sizes { ends: [part, _], .. }| {
            part.misere_class() == MisereClass::NimHeap
                || part.nim_heaps().is_some_and(|it| it.len() == 1)
        });
        let play = solver.play;
        if play == Play::Misere && !are_nim_heaps {
            return Ok((self.misere_census(member, job, sizes, solver)?, false));
        }
        let (all, is_observed) = match sizes.filter(Sizes::are_their_values) {
            Some(Sizes { first, last, .. }) => {
                (vec![Run { first, last, count: 1u8.into() }], false)
            }
            None => {
                solver.play = Play::Normal;
                let histogram = self.histogram(job, solver);
                solver.play = play;
                histogram.map(|it| (Run::of_each(it.counts), it.is_observed))?
            }
        };
        if play == Play::Normal {
            return Ok((Census::Values(all), is_observed));
        }
        let small = all.iter().filter(|run| run.first <= 1);
        let fickle = small.map(|run| Run { last: run.last.min(1), ..run.clone() }).collect();
        Ok((Census::Tame { all, fickle }, is_observed))
    }

    /// If the family cannot be evaluated, the answer is `None`, and its rows report the error.
    fn sizes(&self, member: &Expression, job: &[Term], solver: &mut Solver) -> Option<Sizes> {
        let (variable, span) = self.family.lone_span(job, solver)?;
        let (first, last) = (u64::try_from(*span.start()).ok()?, u64::try_from(*span.end()).ok()?);
        if first > last || !member.is_builtin_of(variable) {
            return None;
        }
        let mut part_at = |size: u64| {
            let mut at = job.to_vec();
            at[variable] = Term::Int(size.into());
            let mut evaluator = Evaluator::new(&solver.scope);
            let position = evaluator.position(member, &at, &mut solver.context()).ok()?;
            position.parts().first().cloned()
        };
        Some(Sizes { first, last, ends: [part_at(first)?, part_at(last)?] })
    }

    fn misere_census(
        &self,
        member: &Expression,
        job: &[Term],
        sizes: Option<Sizes>,
        solver: &mut Solver,
    ) -> Result<Census> {
        let budget = solver.budget.clone();
        let (mut members, steps_left) = (Members::default(), &mut StepBudget::new(&budget));
        let is_periodic = match sizes {
            Some(sizes) => members.add_by_period(&sizes, solver, steps_left)?,
            None => false,
        };
        if is_periodic {
            return members.census(solver, steps_left);
        }
        // Most games that are known to be tame are too large for their forms to be listed.
        let mut tame = TameCounts::default();
        let is_tame = self.family.for_each_row(job, solver, &mut |at, evaluator, solver| {
            let position = evaluator.position(member, at, &mut solver.context())?;
            let sum = solver.planner.tame_sum(position.parts(), &budget)?;
            tame.add(sum.ok_or(Halt::ENOUGH)?, 1);
            Ok(())
        })?;
        if is_tame {
            return Ok(tame.census());
        }
        self.family.for_each_row(job, solver, &mut |at, evaluator, solver| {
            let position = evaluator.position(member, at, &mut solver.context())?;
            Ok(members.add(&position, 1, solver, steps_left)?)
        })?;
        members.census(solver, steps_left)
    }
}

impl Sizes {
    /// Whether each member is the Nim heap of its size. No game's Nim heap grows faster than its
    /// argument, so the ends tell.
    fn are_their_values(&self) -> bool {
        let is_heap = |part: &Part, size| part.nim_heaps().is_some_and(|heaps| heaps[..] == [size]);
        is_heap(&self.ends[0], self.first) && is_heap(&self.ends[1], self.last)
    }
}

/// How many tame members have each value in normal play: all of them, and the fickle ones.
#[derive(Default)]
struct TameCounts([BTreeMap<u64, BigUint>; 2]);

impl TameCounts {
    fn add(&mut self, member: NimSum, count: u64) {
        let value = member.value(Play::Normal);
        let is_fickle = value != member.value(Play::Misere);
        for counts in &mut self.0[..1 + usize::from(is_fickle)] {
            *counts.entry(value.get()).or_default() += count;
        }
    }

    fn census(self) -> Census {
        let [all, fickle] = self.0.map(Run::of_each);
        Census::Tame { all, fickle }
    }
}

/// The members in misère play, with equal forms counted.
#[derive(Default)]
struct Members(BTreeMap<Bag, u64>);

impl Members {
    fn add(
        &mut self,
        member: &Position,
        count: u64,
        solver: &mut Solver,
        steps_left: &mut StepBudget,
    ) -> Result<()> {
        *self.0.entry(bag_of(member.parts(), solver, steps_left)?).or_default() += count;
        Ok(())
    }

    /// Adds the heaps of an octal game, and tells whether their quotient has a period to do so by.
    fn add_by_period(
        &mut self,
        Sizes { first, last, ends: [_, largest] }: &Sizes,
        solver: &mut Solver,
        steps_left: &mut StepBudget,
    ) -> Result<bool> {
        if largest.heap().is_none() {
            return Ok(false);
        }
        let bag = bag_of(std::slice::from_ref(largest), solver, steps_left)?;
        let Some((heap, _)) = bag.iter().next() else { return Ok(false) };
        let Some(period) = solver.planner.misere().solver.heap_period(heap, steps_left)? else {
            return Ok(false);
        };
        for size in *first..=(period.start.max(*first) + period.length - 1).min(*last) {
            let count = if size < period.start { 1 } else { (last - size) / period.length + 1 };
            self.add(
                &Position::from_parts(&largest.with_heaps(&[size])),
                count,
                solver,
                steps_left,
            )?;
        }
        Ok(true)
    }

    fn census(self, solver: &mut Solver, steps_left: &mut StepBudget) -> Result<Census> {
        let (bags, counts): (Vec<_>, Vec<_>) = self.0.into_iter().unzip();
        match solver.planner.misere().solver.classify(&bags, steps_left)? {
            Some(Classes::Tame(sums)) => {
                let mut tame = TameCounts::default();
                sums.into_iter().zip(counts).for_each(|(sum, count)| tame.add(sum, count));
                Ok(tame.census())
            }
            Some(Classes::Quotient(monoid, elements)) => {
                let mut members = BTreeMap::<_, BigUint>::new();
                for (element, count) in elements.into_iter().zip(counts) {
                    *members.entry(element).or_default() += count;
                }
                Ok(Census::Quotient { monoid, members: members.into_iter().collect() })
            }
            None => Err(Error::too_large(
                "these misère sums cannot be counted: the members are not all tame, and no finite quotient was found",
            )
            .help(message!["shorten the ranges, or give ", setting("time"), " to look for longer"])),
        }
    }
}

fn bag_of(parts: &[Part], solver: &mut Solver, steps_left: &mut StepBudget) -> Result<Bag> {
    let bag = solver.planner.bag(parts, Depth::Full, steps_left)?;
    bag.map_err(|cycle| cycle_error("misère quotient to count by", &cycle))
}
