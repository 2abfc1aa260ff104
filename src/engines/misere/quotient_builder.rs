//! A quotient that grows to cover the sums that it is asked about.

use std::sync::Arc;

use hashbrown::HashMap;

use super::octal::{OctalGame, Pretending};
use super::{Bag, Element, Form, Forms, Monoid, Quotient, StepBudget, Summand};
use crate::base::Result;

#[derive(Default)]
pub(super) struct QuotientBuilder {
    pub quotient: Quotient,
    /// By the number of the game. One that was proved before the quotient last grew is void.
    periods: HashMap<usize, Pretending>,
}

impl QuotientBuilder {
    pub fn pretending(&self, game: usize) -> Option<&Pretending> {
        self.periods.get(&game).filter(|proved| Arc::ptr_eq(&proved.monoid, self.quotient.monoid()))
    }

    /// The element of `bag`, if the quotient covers it.
    pub fn element(&self, forms: &Forms, games: &[OctalGame], bag: &Bag) -> Option<Element> {
        let monoid = self.quotient.monoid();
        bag.iter().try_fold(Monoid::IDENTITY, |product, (summand, count)| {
            let element = match summand {
                Summand::Form(form) => self.quotient.element(forms, form),
                Summand::Heap { game, size } => self.heap_element(forms, games, game, size),
                Summand::NimHeap(_) => None,
            };
            Some(monoid.times(product, monoid.power(element?, count)))
        })
    }

    fn heap_element(
        &self,
        forms: &Forms,
        games: &[OctalGame],
        game: usize,
        size: u64,
    ) -> Option<Element> {
        match self.pretending(game) {
            Some(pretending) => Some(pretending.element(size)),
            None => self
                .quotient
                .element(forms, *games[game].listed().get(usize::try_from(size).ok()?)?),
        }
    }

    /// How many of the first heaps of `game` the quotient has.
    pub fn heap_count(&self, forms: &Forms, game: &OctalGame) -> usize {
        game.listed().iter().map_while(|&heap| self.quotient.element(forms, heap)).count()
    }

    /// Grows the quotient to cover `bag`, which has no deferred form and no unlisted Nim heap. This
    /// may never end.
    pub fn include(
        &mut self,
        forms: &mut Forms,
        games: &mut [OctalGame],
        bag: &Bag,
        quota: &mut StepBudget,
    ) -> Result<()> {
        let mut roots = bag.forms();
        roots.retain(|&root| self.quotient.element(forms, root).is_none());
        self.quotient.extend(forms, forms.closure(&roots, quota)?, quota)?;
        // The heaps of one game may enlarge the quotient, and so void the period of another.
        while let Some((number, size)) =
            bag.heaps().rfind(|&(game, size)| self.heap_element(forms, games, game, size).is_none())
        {
            let game = &mut games[number];
            let first = self.heap_count(forms, game);
            for next in first..=size.min((first + first / 8) as u64) as usize {
                let heap = game.heap(next, forms, quota)?;
                self.quotient.extend(forms, forms.atoms(heap), quota)?;
            }
            self.periods
                .extend(game.pretending(forms, &self.quotient).map(|proved| (number, proved)));
        }
        Ok(())
    }

    /// Starts again if some generator cannot turn up in `bag`, since that one may make the quotient
    /// infinite.
    pub fn clear_for(
        &mut self,
        forms: &Forms,
        games: &[OctalGame],
        bag: &Bag,
        quota: &mut StepBudget,
    ) -> Result<()> {
        let (mut roots, mut numbers) =
            (bag.forms(), Vec::from_iter(bag.heaps().map(|(game, _)| game)));
        numbers.dedup();
        roots.extend(numbers.into_iter().flat_map(|game| games[game].listed()));
        let needed = forms.closure(&roots, quota)?;
        if self
            .quotient
            .generators()
            .any(|atom| atom != Form::ONE && needed.binary_search(&atom).is_err())
        {
            *self = Self::default();
        }
        Ok(())
    }
}
