//! Plambeck and Siegel's transition algebra, which checks a quotient against every sum, and their
//! generalised mex rule, which fits a new game into it.
//!
//! All that matters about a sum is its element and its *reach*: the elements beside which it has a
//! move to a losing one. Both follow from those of its parts, so there are finitely many cases,
//! and a sum with a smaller reach is the harder case.

use std::sync::Arc;

use super::monoid::{Element, Monoid};
use crate::base::Result;
use crate::engines::misere::StepBudget;

/// A set of elements, a bit for each.
#[derive(Clone)]
struct ElementSet(Box<[u64]>);

impl ElementSet {
    /// The positions in `row` whose entries pass `test`.
    fn of(row: &[Element], test: impl Fn(Element) -> bool) -> Self {
        let word = |chunk: &[Element]| {
            chunk.iter().rev().fold(0, |word, &entry| word << 1 | u64::from(test(entry)))
        };
        Self(row.chunks(64).map(word).collect())
    }

    fn has(&self, element: Element) -> bool {
        self.0[usize::from(element / 64)] >> (element % 64) & 1 == 1
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }
}

pub(super) struct Transitions {
    monoid: Arc<Monoid>,
    /// For each element, those beside which it is losing.
    partners: Vec<ElementSet>,
    /// For each element, the least reaches of the sums that have it, the empty sum apart.
    least: Vec<Vec<ElementSet>>,
}

impl Transitions {
    /// The transitions of no generators.
    pub fn new(monoid: Arc<Monoid>) -> Self {
        let partners = |element| ElementSet::of(monoid.row(element), |sum| monoid.is_losing(sum));
        let partners = monoid.elements().map(partners).collect();
        Self { partners, least: vec![Vec::new(); monoid.order()], monoid }
    }

    /// The element of a new game whose options have the elements `options`, if some element is
    /// right in every sum with the generators so far. The game is then a generator too.
    pub fn fit(&mut self, options: &[Element], quota: &mut StepBudget) -> Result<Option<Element>> {
        let reach = self.reach(options);
        quota.spend(options.len() + self.monoid.order() / 4)?;
        for element in self.monoid.elements() {
            if self.admit(element, &reach, quota)? {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// The same for a game that should have `element`: whether it is right in every sum.
    pub fn verify(
        &mut self,
        element: Element,
        options: &[Element],
        quota: &mut StepBudget,
    ) -> Result<bool> {
        self.admit(element, &self.reach(options), quota)
    }

    fn reach(&self, options: &[Element]) -> ElementSet {
        let mut reach = ElementSet::of(self.monoid.row(Monoid::IDENTITY), |_| false);
        options.iter().for_each(|&option| reach.add(&self.partners[usize::from(option)]));
        reach
    }

    fn admit(
        &mut self,
        element: Element,
        reach: &ElementSet,
        quota: &mut StepBudget,
    ) -> Result<bool> {
        if reach.meets(&self.partners[usize::from(element)]) {
            return Ok(false);
        }
        if self.is_covered(element, reach) {
            return Ok(true);
        }
        if !self.wins_where_it_should(element, reach, quota)? {
            return Ok(false);
        }
        self.least = self.closed_with(element, reach, quota)?;
        Ok(true)
    }

    fn is_covered(&self, element: Element, reach: &ElementSet) -> bool {
        self.least[usize::from(element)].iter().any(|least| least.is_within(reach))
    }

    /// Whether every sum with copies of the new game whose element is not losing has a move to one
    /// that is: in one of the copies, or else in the rest.
    fn wins_where_it_should(
        &self,
        element: Element,
        reach: &ElementSet,
        quota: &mut StepBudget,
    ) -> Result<bool> {
        let monoid = &*self.monoid;
        let (mut other_copies, mut seen) = (Monoid::IDENTITY, Vec::new());
        while !seen.contains(&other_copies) {
            seen.push(other_copies);
            let copies = monoid.times(other_copies, element);
            let needs_rest = |rest| {
                !monoid.is_losing(monoid.times(copies, rest))
                    && !reach.has(monoid.times(other_copies, rest))
            };
            let fails = |rest| {
                let least = &self.least[usize::from(rest)];
                rest == Monoid::IDENTITY || least.iter().any(|reach| !reach.has(copies))
            };
            if monoid.elements().any(|rest| needs_rest(rest) && fails(rest)) {
                return Ok(false);
            }
            quota.spend(monoid.order() / 4)?;
            other_copies = copies;
        }
        Ok(true)
    }

    /// The least reaches once the new game may be added any number of times.
    fn closed_with(
        &self,
        element: Element,
        reach: &ElementSet,
        quota: &mut StepBudget,
    ) -> Result<Vec<Vec<ElementSet>>> {
        let monoid = &*self.monoid;
        let beside =
            |reach: &ElementSet, other| ElementSet::of(monoid.row(other), |sum| reach.has(sum));
        let add_game = |rest: Element, its_reach: &ElementSet| {
            let mut both = beside(its_reach, element);
            both.add(&beside(reach, rest));
            (monoid.times(rest, element), both)
        };
        let mut least = self.least.clone();
        let mut pending = vec![(element, reach.clone())];
        let mut old = monoid
            .elements()
            .zip(&self.least)
            .flat_map(|(rest, reaches)| reaches.iter().map(move |reach| add_game(rest, reach)));
        while let Some((sum, reach)) = pending.pop().or_else(|| old.next()) {
            let known = &mut least[usize::from(sum)];
            quota.spend(1 + monoid.order() / 32 + known.len() / 8)?;
            if !known.iter().any(|known| known.is_within(&reach)) {
                known.retain(|known| !reach.is_within(known));
                pending.push(add_game(sum, &reach));
                known.push(reach);
            }
        }
        Ok(least)
    }
}
