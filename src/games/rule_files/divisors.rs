//! Games on one heap whose moves depend on its divisors.

use super::label_take;
use crate::base::value::{divisors, is_prime, prime_factors};
use crate::base::{Budget, Nimber, Result, Visit, Walk};
use crate::position::{Numbers, Proves, Theorem};

/// Dim if the whole heap may be taken, and otherwise Aliquot.
pub(super) struct TakeDivisor {
    pub may_take_all: bool,
}

impl TakeDivisor {
    fn worth(&self, n: u64) -> u64 {
        if n == 0 { 0 } else { u64::from(n.trailing_zeros()) + u64::from(self.may_take_all) }
    }
}

impl Theorem for TakeDivisor {
    fn statement(&self) -> &'static str {
        if self.may_take_all {
            "In Dim, a heap that is not empty is worth 1 more than the number of times that 2 divides it."
        } else {
            "In Aliquot, a heap that is not empty is worth the number of times that 2 divides it."
        }
    }

    fn value(&mut self, state: &[u64], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(self.worth(state[0]))))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        _: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let heaps = divisors(state[0]).into_iter().map(|taken| state[0] - taken);
        heaps
            .filter(|&left| (left > 0 || self.may_take_all) && self.worth(left) == target)
            .try_for_each(|left| visit(&[vec![left]]))
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        label_take(from, &to[0])
    }

    /// The rule file factorises each heap.
    fn option_cost(&self, state: &[u64]) -> usize {
        1 + state[0].isqrt().isqrt() as usize
    }
}

pub(super) struct Prim;

/// The number of primes up to `n`, by Legendre's sieve on the counts up to each `n / k`.
///
/// Each count starts as all numbers from 2 up to its bound. Each prime `p` in turn takes away those
/// whose least prime factor is `p`, and the count up to `bound / p` tells how many they are.
fn count_primes(n: u64, budget: &Budget) -> Result<u64> {
    let root = n.isqrt();
    budget.claim::<[u64; 4]>(root as usize)?;
    let bounds = Vec::from_iter((1..=root).map(|k| n / k).chain((1..=root).rev()));
    let place = |bound: u64| (if bound > root { n / bound - 1 } else { 2 * root - bound }) as usize;
    let (mut counts, mut poller) =
        (Vec::from_iter(bounds.iter().map(|it| it - 1)), budget.poller());
    for (smaller, prime) in (0..).zip((2..=root).filter(|&it| is_prime(it))) {
        for (at, bound) in bounds.iter().enumerate().take_while(|(_, it)| **it >= prime * prime) {
            poller.tick()?;
            counts[at] -= counts[place(bound / prime)] - smaller;
        }
    }
    Ok(counts.first().copied().unwrap_or(0))
}

/// Inverts Riemann's estimate of the number of primes, li(x) - li(√x) / 2, by Newton's method.
fn estimate_nth_prime(k: u64) -> u64 {
    const EULER_GAMMA: f64 = 0.577_215_664_9;
    let li_of_exp = |log: f64| {
        let powers = (1..150).map(f64::from).scan(1.0, |power, n| {
            *power *= log / n;
            Some(*power / n)
        });
        EULER_GAMMA + log.ln() + powers.sum::<f64>()
    };
    let improve = |x: f64, _| {
        let count = li_of_exp(x.ln()) - li_of_exp(x.ln() / 2.0) / 2.0;
        (x + (k as f64 - count) * x.ln()).max(2.0)
    };
    (0..6).fold(k as f64 + 1.0, improve) as u64
}

/// The `k`-th prime, counted from 1, if it is below `limit`.
fn nth_prime(k: u64, limit: u64, budget: &Budget) -> Result<Option<u64>> {
    let mut at = estimate_nth_prime(k).min(limit);
    let (mut count, mut poller) = (count_primes(at, budget)?, budget.poller());
    while count < k && at < limit {
        poller.tick()?;
        at += 1;
        count += u64::from(is_prime(at));
    }
    while count > k || count == k && !is_prime(at) {
        poller.tick()?;
        count -= u64::from(is_prime(at));
        at -= 1;
    }
    Ok((at < limit).then_some(at))
}

fn least_prime_factor(n: u64) -> Option<u64> {
    prime_factors(n).first().copied()
}

impl Theorem for Prim {
    fn statement(&self) -> &'static str {
        "In Prim, an even heap is worth 0, a heap of 1 is worth 1, and any other is worth k if its \
        least prime factor is the k-th prime."
    }

    fn value(&mut self, state: &[u64], budget: &Budget) -> Result<Option<Nimber>> {
        if state[0].is_multiple_of(2) {
            return Ok(Some(Nimber::ZERO));
        }
        let place = least_prime_factor(state[0]).map_or(Ok(1), |it| count_primes(it, budget))?;
        Ok(Some(Nimber(place)))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        target: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let n = state[0];
        let prime = match target {
            _ if target >= n => return Ok(()),
            0 if n == 1 => return visit(&[vec![0]]),
            1 => return visit(&[vec![1]]),
            _ => nth_prime(target.max(1), n, budget)?,
        };
        let Some(prime) = prime.filter(|&prime| !n.is_multiple_of(prime)) else { return Ok(()) };
        visit(&[vec![prime]])?;
        let (factors, mut poller) = (prime_factors(n), budget.poller());
        for times in prime..=(n - 1) / prime {
            poller.tick()?;
            if factors.iter().all(|&factor| !times.is_multiple_of(factor))
                && least_prime_factor(times) >= Some(prime)
            {
                visit(&[vec![prime * times]])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        label_take(from, &to[0])
    }

    fn proves(&self, state: &[u64]) -> Proves {
        /// The primes up to this are counted in about a second.
        const QUICK: u64 = 1 << 39;
        if state[0] > QUICK && is_prime(state[0]) { Proves::SlowValue } else { Proves::Values }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_are_counted_and_found_by_their_place() {
        let (budget, mut count) = (Budget::new(), 0);
        for n in 0..3000 {
            let is_counted = n > 1 && (2..n).all(|d| n % d != 0);
            count += u64::from(is_counted);
            assert_eq!(count_primes(n, &budget).unwrap(), count);
            if is_counted {
                let below = |limit| nth_prime(count, limit, &budget).unwrap();
                assert_eq!([n, n + 1, 9999].map(below), [None, Some(n), Some(n)]);
            }
        }
        // OEIS A006988.
        assert_eq!(nth_prime(1_000_000, u64::MAX, &budget).unwrap(), Some(15_485_863));
    }
}
