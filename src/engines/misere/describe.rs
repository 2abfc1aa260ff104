//! The genus and the canonical form of a sum, none of whose forms is deferred.

use super::solver::turns;
use super::{Bag, Form, Genus, MisereSolver, Notation, StepBudget, Summand};
use crate::base::{Nimber, Result};

/// Only the canonical form tells every tame game from a wild one, so it has a head start.
const FIRST_TURN: u64 = 1 << 23;

pub(crate) enum FoundGenus {
    Whole(Genus),
    /// Only the misère values, from a quotient, which knows nothing of normal play.
    Tail(Vec<Nimber>),
}

/// What one quotient says of the tail of a genus.
pub(super) enum TailAttempt {
    Found(Vec<Nimber>),
    /// Some entry is larger than the Nim heaps in the quotient.
    NeedsLargerHeaps,
    OutOfSteps,
}

impl<P> MisereSolver<P> {
    pub fn notation(&mut self, bag: &Bag, quota: &mut StepBudget) -> Result<Notation> {
        let nothing = |summand| matches!(summand, Summand::Form(Form::ZERO | Form::ONE));
        let mut others = bag.iter().filter(|&(summand, _)| !nothing(summand));
        if let (Some((Summand::NimHeap(size), 1)), None) = (others.next(), others.next()) {
            let ones = bag.forms().into_iter().filter(|form| form.is_odd()).count();
            return Ok(Notation::of_nim_heap(size ^ (ones % 2) as u64));
        }
        let form = self.canonical_form(bag, quota)?;
        Notation::of(form, &mut self.canonical, quota)
    }

    pub fn genus(&mut self, bag: &Bag, quota: &mut StepBudget) -> Result<FoundGenus> {
        if let Some(heaps) = self.tame(bag) {
            return Ok(FoundGenus::Whole(Genus::of_tame(heaps)));
        }
        let bag = &self.listed(bag, Summand::is_nim_heap, quota)?;
        let (mut half_heap, is_listable) = (1, self.is_listable(bag));
        for steps in turns(FIRST_TURN) {
            let by_form = |quota: &mut StepBudget| {
                let form = self.canonical_form(bag, quota)?;
                self.canonical.genus(form, quota)
            };
            if is_listable && let Some(genus) = quota.attempt(steps, by_form)? {
                return Ok(FoundGenus::Whole(genus));
            }
            loop {
                match self.tail(bag, half_heap, steps / 4, quota)? {
                    TailAttempt::Found(tail) => return Ok(FoundGenus::Tail(tail)),
                    TailAttempt::NeedsLargerHeaps => half_heap += 1,
                    TailAttempt::OutOfSteps => break,
                }
            }
        }
        unreachable!("there is always another turn")
    }

    fn canonical_form(&mut self, bag: &Bag, quota: &mut StepBudget) -> Result<Form> {
        let parts = self.listed(bag, |_| true, quota)?.forms();
        self.canonical.of(&self.forms, &parts, quota)
    }

    /// The tail of the genus from the quotient of `half_heap`, within `steps`.
    pub(super) fn tail(
        &mut self,
        bag: &Bag,
        half_heap: u64,
        steps: u64,
        quota: &mut StepBudget,
    ) -> Result<TailAttempt> {
        let heaps = (0..2 * half_heap + 2).map(|size| self.forms.nim_heap(size, quota));
        let heaps = heaps.collect::<Result<Vec<_>>>()?;
        let all = bag.with(Summand::Form(heaps[heaps.len() - 1]));
        let is_included = match self.is_listable(bag) {
            true => self.include(&all, half_heap, steps, quota)?,
            false => self.find_period(&all, half_heap, quota)?,
        };
        let builder = &self.builders[&half_heap];
        let Some(mut sum) = builder.element(&self.forms, &self.games, bag).filter(|_| is_included)
        else {
            return Ok(TailAttempt::OutOfSteps);
        };
        let heaps: Vec<_> = heaps
            .into_iter()
            .filter_map(|heap| builder.quotient.element(&self.forms, heap))
            .collect();
        let (monoid, mut sums) = (builder.quotient.monoid(), Vec::new());
        while !sums.contains(&sum) {
            sums.push(sum);
            sum = monoid.times(sum, heaps[2]);
        }
        let value = |&sum| heaps.iter().position(|&heap| monoid.is_losing(monoid.times(sum, heap)));
        let tail: Option<_> = sums.iter().map(|sum| Some(Nimber(value(sum)? as u64))).collect();
        Ok(tail.map_or(TailAttempt::NeedsLargerHeaps, TailAttempt::Found))
    }
}
