//! A finite commutative monoid with its losing elements.

use super::diagram::{Diagram, Level, SumSet};
use crate::base::memo::Numbering;
use crate::base::{Error, Result};
use crate::engines::misere::StepBudget;

/// Elements are numbered from the identity.
pub(crate) type Element = u16;

pub(crate) struct Monoid {
    /// Row by row.
    products: Vec<Element>,
    is_losing: Vec<bool>,
}

impl Monoid {
    pub const IDENTITY: Element = 0;

    /// The quotient of the game with no moves.
    pub fn trivial() -> Self {
        Self { products: vec![Self::IDENTITY], is_losing: vec![false] }
    }

    /// The quotient in which `losing` is lost, and the element of each generator.
    ///
    /// Two sums are indistinguishable just if they leave the same residual of `losing`, so the
    /// residuals are the elements.
    pub(super) fn of(
        diagram: &mut Diagram,
        losing: SumSet,
        generators: usize,
        quota: &mut StepBudget,
    ) -> Result<(Self, Vec<Element>)> {
        let mut residuals = Numbering::default();
        residuals.number(&losing, quota.budget)?;
        // Each element times each generator, and the first such product that gave each element.
        let (mut actions, mut origins) = (Vec::<Element>::new(), Vec::new());
        let mut done = 0;
        while let Some(&set) = residuals.states().get(done) {
            for generator in 0..generators {
                let residual = diagram.residual(set, generator as Level + 1, quota)?;
                let number = residuals.number(&residual, quota.budget)?;
                if number as usize > origins.len() {
                    origins.push((done, generator));
                }
                actions.push(Element::try_from(number).map_err(|_| {
                    Error::too_large("the misère quotient has more than 65,536 elements")
                })?);
            }
            done += 1;
        }

        let order = done;
        quota.budget.claim::<Element>(order * order)?;
        let mut products = Vec::with_capacity(order * order);
        products.extend((0..order).map(|element| element as Element));
        for (factor, generator) in origins {
            quota.spend(order / 16)?;
            for other in 0..order {
                let partial = usize::from(products[factor * order + other]);
                products.push(actions[partial * generators + generator]);
            }
        }
        let is_losing = residuals.states().iter().map(|&set| diagram.has_empty_sum(set)).collect();
        actions.truncate(generators);
        Ok((Self { products, is_losing }, actions))
    }

    pub fn order(&self) -> usize {
        self.is_losing.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        (0..self.order()).map(|element| element as Element)
    }

    pub fn is_losing(&self, element: Element) -> bool {
        self.is_losing[usize::from(element)]
    }

    /// The product of `element` with each element in turn.
    pub fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.products[usize::from(a) * self.order() + usize::from(b)]
    }

    pub fn power(&self, element: Element, exponent: usize) -> Element {
        (0..usize::BITS - exponent.leading_zeros()).rev().fold(Self::IDENTITY, |half, bit| {
            let even = self.times(half, half);
            if exponent >> bit & 1 == 1 { self.times(even, element) } else { even }
        })
    }

    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(Self::IDENTITY, |product, factor| self.times(product, factor))
    }
}
