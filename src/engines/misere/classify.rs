//! What many games count as in misère sums of one another.

use std::sync::Arc;

use hashbrown::HashSet;

use super::solver::{LIKELY_QUOTIENT_STEPS, MAX_PERIOD_STEPS};
use super::{Bag, Element, MisereSolver, Monoid, NimSum, StepBudget, Summand};
use crate::base::Result;
use crate::base::period::Period;

/// One item for each game.
pub(crate) enum Classes {
    Tame(Vec<NimSum>),
    Quotient(Arc<Monoid>, Vec<Element>),
}

impl<P> MisereSolver<P> {
    /// The classes of `games`, none of whose forms is deferred, unless some game is wild and no
    /// finite quotient is found.
    pub fn classify(&mut self, games: &[Bag], quota: &mut StepBudget) -> Result<Option<Classes>> {
        let tame =
            |solver: &Self| games.iter().map(|game| solver.tame(game)).collect::<Option<_>>();
        if let Some(sums) = tame(self) {
            return Ok(Some(Classes::Tame(sums)));
        }
        let games = games.iter().map(|game| self.listed(game, Summand::is_nim_heap, quota));
        let games = games.collect::<Result<Vec<_>>>()?;
        let mut all = Bag::default();
        all.extend(HashSet::<_>::from_iter(games.iter().flat_map(Bag::iter).map(|(it, _)| it)));
        if !self.include(&all, 0, LIKELY_QUOTIENT_STEPS, quota)? {
            if self.is_listable(&all) {
                self.listed(&all, |_| true, quota)?;
                if let Some(sums) = tame(self) {
                    return Ok(Some(Classes::Tame(sums)));
                }
            }
            if !self.include_at_length(&all, quota)? {
                return Ok(None);
            }
        }
        let builder = &self.builders[&0];
        let elements = games.iter().map(|game| builder.element(&self.forms, &self.games, game));
        let elements = elements.collect::<Option<_>>().expect("the quotient covers them");
        Ok(Some(Classes::Quotient(builder.quotient.monoid().clone(), elements)))
    }

    /// The period with which the heaps of the game of `heap` repeat in their quotient, if one is
    /// proved before that heap is reached.
    pub fn heap_period(&mut self, heap: Summand, quota: &mut StepBudget) -> Result<Option<Period>> {
        let Summand::Heap { game, .. } = heap else { return Ok(None) };
        let bag = Bag::default().with(heap);
        self.find_period(&bag, 0, quota)?;
        Ok(self.builders.get(&0).and_then(|it| it.pretending(game)).map(|proved| proved.period))
    }

    fn include_at_length(&mut self, bag: &Bag, quota: &mut StepBudget) -> Result<bool> {
        let steps = if quota.budget.is_timed() { u64::MAX } else { MAX_PERIOD_STEPS };
        self.include(bag, 0, steps, quota)
    }
}
