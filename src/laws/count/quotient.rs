//! Counts in a misère quotient, where a sum is the product of the elements of its parts.

use num_bigint::{BigInt, BigUint};

use super::Counter;
use super::ring::Ring;
use super::signed::arrangements;
use crate::base::{Error, Result};
use crate::engines::misere::{Element, Monoid};

/// How many sums have a losing element.
pub(super) fn losing<R: Ring>(
    ring: &R,
    monoid: &Monoid,
    members: &[(Element, BigUint)],
    counter: &Counter,
) -> Result<BigInt> {
    let sign = if counter.selection.is_distinct { -1 } else { 1 };
    let signed = |count: &BigUint| ring.of(&(BigInt::from(count.clone()) * sign));
    let members: Vec<_> =
        members.iter().map(|(element, count)| (*element, signed(count))).collect();
    let algebra = Algebra { ring, monoid, counter };
    let sums = match counter.selection.is_power() {
        true => algebra.ordered(&members)?,
        false => algebra.unordered(&members)?,
    };
    let lost = monoid.elements().zip(&sums).filter(|&(element, _)| monoid.is_losing(element));
    let total = lost.fold(R::Number::default(), |total, (_, count)| ring.add(&total, count));
    Ok(ring.lift(&ring.times(&total, &arrangements(ring, counter)?)))
}

/// The monoid algebra. Its vectors have a count for each element.
struct Algebra<'a, R> {
    ring: &'a R,
    monoid: &'a Monoid,
    counter: &'a Counter<'a>,
}

impl<R: Ring> Algebra<'_, R> {
    fn zero(&self) -> Vec<R::Number> {
        vec![R::Number::default(); self.monoid.order()]
    }

    fn empty_sum(&self) -> Vec<R::Number> {
        let mut sums = self.zero();
        sums[usize::from(Monoid::IDENTITY)] = self.ring.small(1);
        sums
    }

    /// Adds to `total` the product of `sums` with `count` times `element`.
    fn add_product(
        &self,
        total: &mut [R::Number],
        sums: &[R::Number],
        element: Element,
        count: &R::Number,
    ) {
        let zero = R::Number::default();
        for (&product, number) in self.monoid.row(element).iter().zip(sums) {
            if *number != zero {
                let total = &mut total[usize::from(product)];
                *total = self.ring.add(total, &self.ring.times(number, count));
            }
        }
    }

    /// The K-th power of the members, by repeated squaring.
    fn ordered(&self, members: &[(Element, R::Number)]) -> Result<Vec<R::Number>> {
        let (parts, mut poller) = (self.counter.selection.parts, self.counter.budget.poller());
        let mut times = |sums: &[R::Number], factor: &[(Element, R::Number)]| {
            let mut product = self.zero();
            for (element, count) in factor {
                poller.tick()?;
                self.add_product(&mut product, sums, *element, count);
            }
            Ok::<_, Error>(product)
        };
        let mut sums = self.empty_sum();
        for bit in (0..u64::BITS - parts.leading_zeros()).rev() {
            sums = times(&sums, &Vec::from_iter(self.monoid.elements().zip(sums.clone())))?;
            if parts >> bit & 1 == 1 {
                sums = times(&sums, members)?;
            }
        }
        Ok(sums)
    }

    /// The multisets h(K), by Newton's identity: k h(k) is the sum, over the members e, of
    /// e h(k - 1) + e^2 h(k - 2) + ... + e^k. With the counts negated, it gives the sets, up to sign.
    fn unordered(&self, members: &[(Element, R::Number)]) -> Result<Vec<R::Number>> {
        let (one, mut poller) = (self.ring.small(1), self.counter.budget.poller());
        self.counter.budget.claim::<R::Number>(members.len() * self.monoid.order())?;
        let (mut sums, mut tails) = (self.empty_sum(), vec![self.zero(); members.len()]);
        for parts in 1..=self.counter.selection.parts {
            let mut next = self.zero();
            for ((element, count), tail) in members.iter().zip(&mut tails) {
                poller.tick()?;
                let earlier = std::mem::replace(tail, self.zero());
                self.add_product(tail, &earlier, *element, &one);
                self.add_product(tail, &sums, *element, &one);
                self.add_product(&mut next, tail, Monoid::IDENTITY, count);
            }
            self.ring.divide(&mut next, parts.into());
            sums = next;
        }
        Ok(sums)
    }
}
