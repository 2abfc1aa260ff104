//! The sums of K members, each counted with the product of its members' signs.
//!
//! With p members of even sign and q of odd, that is (p - q)^K for ordered sums. For unordered ones
//! it is the coefficient of x^K in (1 - x)^-p (1 + x)^-q. For distinct ones it is that in
//! (1 + x)^p (1 - x)^q, which is the same series with p, q and x negated.

use num_bigint::BigInt;

use super::Counter;
use super::ring::Ring;
use super::spectrum::Spectrum;
use crate::base::{Budget, Result};

/// The mean of the signed count over the characters of `spectrum`.
pub(super) fn mean<R: Ring>(ring: &R, spectrum: &Spectrum, counter: &Counter) -> Result<BigInt> {
    let Counter { selection, budget, .. } = *counter;
    let parts = selection.parts;
    let binomials = (!selection.is_power() && ring.modulus().is_some())
        .then(|| Binomials::new(ring, counter))
        .transpose()?;
    let sign = if selection.is_distinct { -1 } else { 1 };
    let members = &spectrum.members * sign;
    let mut total = R::Number::default();
    let mut poller = budget.counting("characters", Some(spectrum.excesses.len() as u64));
    for (excess, weight) in &spectrum.excesses {
        poller.tick()?;
        let signed = match &binomials {
            _ if selection.is_power() => ring.power(&ring.of(excess), parts),
            Some(binomials) => binomials.unordered(&members, &(excess * sign))?,
            None => ring.of(&exact_unordered(&members, &(excess * sign), parts, budget)?),
        };
        total = ring.add(&total, &ring.times(&signed, &ring.of(&(*weight).into())));
    }
    let mut total = [total];
    ring.divide(&mut total, spectrum.characters());
    Ok(ring.lift(&ring.times(&total[0], &arrangements(ring, counter)?)))
}

/// What turns a coefficient of the series for distinct members, taken as unordered, into the count.
pub(super) fn arrangements<R: Ring>(ring: &R, counter: &Counter) -> Result<R::Number> {
    let (selection, mut poller) = (counter.selection, counter.budget.poller());
    let mut factor =
        ring.small(if selection.is_distinct && selection.parts % 2 == 1 { -1 } else { 1 });
    if selection.is_distinct && selection.is_ordered {
        for place in 1..=selection.parts {
            poller.tick()?;
            factor = ring.times(&factor, &ring.small(place as i64));
        }
    }
    Ok(factor)
}

/// By the recurrence that follows from (1 - x^2) f' = (excess + members x) f.
fn exact_unordered(
    members: &BigInt,
    excess: &BigInt,
    parts: u64,
    budget: &Budget,
) -> Result<BigInt> {
    let (mut before, mut last, mut poller) = (BigInt::ZERO, BigInt::from(1), budget.poller());
    for degree in 0..parts {
        poller.tick()?;
        let next = (&last * excess + before * (members + degree - 1u8)) / (degree + 1);
        before = std::mem::replace(&mut last, next);
    }
    Ok(last)
}

/// Binomial coefficients modulo any number. The primes that have no inverse are kept apart, as
/// exponents.
struct Binomials<'a, R: Ring> {
    ring: &'a R,
    primes: Vec<u64>,
    /// For each k up to the number of parts, the inverse of k! without those primes.
    inverses: Vec<R::Number>,
    budget: &'a Budget,
}

impl<'a, R: Ring> Binomials<'a, R> {
    fn new(ring: &'a R, counter: &'a Counter) -> Result<Self> {
        let (parts, budget) = (counter.selection.parts as i64, counter.budget);
        budget.claim::<R::Number>(2 * parts as usize)?;
        let (primes, mut poller) = (counter.small_primes(), budget.poller());
        let mut exponents = vec![0; primes.len()];
        let mut unit = |k| poller.tick().map(|()| ring.small(strip(k, &primes, &mut exponents, 0)));
        let mut factorial = ring.small(1);
        for k in 1..=parts {
            factorial = ring.times(&factorial, &unit(k)?);
        }
        let mut inverses = vec![ring.inverse(&ring.lift(&factorial)); parts as usize + 1];
        for k in (1..=parts).rev() {
            inverses[k as usize - 1] = ring.times(&inverses[k as usize], &unit(k)?);
        }
        Ok(Self { ring, primes, inverses, budget })
    }

    /// The series is also (1 - x^2)^-q (1 - x)^-(p - q), and both factors are binomial series.
    fn unordered(&self, members: &BigInt, excess: &BigInt) -> Result<R::Number> {
        let (ring, parts) = (self.ring, self.inverses.len() - 1);
        let (mut pairs, mut total) = (Vec::new(), R::Number::default());
        self.series(&((members - excess) / 2), parts / 2, |_, term| pairs.push(term))?;
        self.series(excess, parts, |degree, term| {
            let rest = parts - degree;
            if let Some(other) = pairs.get(rest / 2).filter(|_| rest % 2 == 0) {
                total = ring.add(&total, &ring.times(&term, other));
            }
        })?;
        Ok(total)
    }

    /// Visits the coefficients of (1 - x)^-`power` up to the degree `last`, or until they end.
    fn series(
        &self,
        power: &BigInt,
        last: usize,
        mut visit: impl FnMut(usize, R::Number),
    ) -> Result<()> {
        let Self { ring, primes, .. } = self;
        let small =
            i64::try_from(power).ok().filter(|small| small.checked_add(last as i64).is_some());
        let (mut unit, mut exponents) = (ring.small(1), vec![0; primes.len()]);
        let (mut powers, mut poller) =
            (vec![vec![ring.small(1)]; primes.len()], self.budget.poller());
        for degree in 0..=last {
            poller.tick()?;
            let mut term = ring.times(&unit, &self.inverses[degree]);
            for ((&prime, &exponent), powers) in primes.iter().zip(&exponents).zip(&mut powers) {
                while powers.len() <= exponent as usize {
                    powers.push(ring.times(&powers[powers.len() - 1], &ring.small(prime as i64)));
                }
                term = ring.times(&term, &powers[exponent as usize]);
            }
            visit(degree, term);
            // The next coefficient is this one times (power + degree) / (degree + 1).
            let factor = match small.map(|small| small + degree as i64) {
                Some(0) => break,
                Some(small) => ring.small(strip(small, primes, &mut exponents, 1)),
                None => ring.of(&strip(power + degree, primes, &mut exponents, 1)),
            };
            unit = ring.times(&unit, &factor);
            strip(degree as i64 + 1, primes, &mut exponents, -1);
        }
        Ok(())
    }
}

/// `number`, which is not 0, without `primes`. Each one taken out adds `step` to its exponent.
#[inline]
fn strip<T>(mut number: T, primes: &[u64], exponents: &mut [i64], step: i64) -> T
where
    T: Default + PartialEq + std::ops::DivAssign<i64>,
    for<'a> &'a T: std::ops::Rem<i64, Output = T>,
{
    for (&prime, exponent) in primes.iter().zip(exponents) {
        while &number % prime as i64 == T::default() {
            number /= prime as i64;
            *exponent += step;
        }
    }
    number
}
