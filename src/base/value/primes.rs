//! Primes, factors and divisors of 64-bit numbers.

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// `a * b + c` modulo `n`, for `a`, `b` and `c` below `n`.
#[inline]
fn mul_add(a: u64, b: u64, c: u64, n: u64) -> u64 {
    match n >> 32 {
        0 => (a * b + c) % n,
        _ => ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(n)) as u64,
    }
}

/// The test of Miller and Rabin, with bases that no composite number of its size passes (OEIS A014233).
pub(crate) fn is_prime(n: u64) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == factor;
    }
    let bases = match n {
        ..1681 => return n > 1,
        1681..1_373_653 => 2,
        1_373_653..3_215_031_751 => 4,
        _ => 12,
    };
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    SMALL_PRIMES[..bases].iter().all(|&base| {
        let square = |x| mul_add(x, x, 0, n);
        let power = (0..odd.ilog2()).rev().fold(base, |x, bit| {
            if odd >> bit & 1 == 1 { mul_add(square(x), base, 0, n) } else { square(x) }
        });
        let squares = std::iter::successors(Some(power), |&x| Some(square(x)));
        power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// A proper factor of a composite number that has no small one, by Pollard's rho method in Brent's form.
fn some_factor(n: u64) -> u64 {
    // One gcd serves a batch of steps. If a batch finds all factors at once, the next try has shorter ones.
    for (attempt, increment) in (1..n).enumerate() {
        let batch = (u64::from(n.ilog2()) * 2).unbounded_shr(2 * attempt as u32).max(1);
        let (mut saved, mut x, mut product) = (2, 2, 1);
        for step in 1_u64.. {
            x = mul_add(x, x, increment, n);
            product = mul_add(product, x.abs_diff(saved), 0, n);
            if step.is_power_of_two() {
                saved = x;
            }
            if step.is_multiple_of(batch) {
                match gcd(product, n) {
                    1 => {}
                    factor if factor < n => return factor,
                    _ => break,
                }
            }
        }
    }
    unreachable!("some increment splits a composite number")
}

/// The greatest common divisor, up to its sign.
pub(crate) fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}

/// The prime factors of a positive number, ascending and with repeats.
pub(crate) fn prime_factors(mut n: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    for prime in SMALL_PRIMES {
        while n >= prime && n.is_multiple_of(prime) {
            factors.push(prime);
            n /= prime;
        }
    }
    let mut unsplit = Vec::from_iter((n > 1).then_some(n));
    while let Some(n) = unsplit.pop() {
        if is_prime(n) {
            factors.push(n);
        } else {
            let factor = some_factor(n);
            unsplit.extend([factor, n / factor]);
        }
    }
    factors.sort_unstable();
    factors
}

/// In ascending order. There are none for 0.
pub(crate) fn divisors(n: u64) -> Vec<u64> {
    if n == 0 {
        return Vec::new();
    }
    let mut divisors = vec![1];
    for repeats in prime_factors(n).chunk_by(u64::eq) {
        for at in 0..divisors.len() * repeats.len() {
            divisors.push(divisors[at] * repeats[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divisors_are_those_that_trial_division_finds() {
        for n in 0..3000 {
            let by_trial = Vec::from_iter((1..=n).filter(|d| n % d == 0));
            assert_eq!(is_prime(n), by_trial.len() == 2);
            assert_eq!(divisors(n), by_trial);
        }
    }

    #[test]
    fn products_of_primes_are_split() {
        let is_prime_by_trial = |&n: &u64| (2..=n.isqrt()).all(|d| n % d != 0);
        let large = [65_537, 998_244_353, 1_000_000_007, 4_294_967_291];
        let primes = Vec::from_iter((2..200).filter(is_prime_by_trial).chain(large));
        for (at, &p) in primes.iter().enumerate() {
            primes[at..].iter().for_each(|&q| assert_eq!(prime_factors(p * q), [p, q]));
        }
        assert_eq!(prime_factors(41_u64.pow(11)), [41; 11]);
        assert_eq!(prime_factors(u64::MAX), [3, 5, 17, 257, 641, 65_537, 6_700_417]);
        assert_eq!(prime_factors(u64::MAX - 58), [u64::MAX - 58]);
    }

    /// The least composite numbers that pass the first few bases, from OEIS A014233.
    #[test]
    fn strong_pseudoprimes_are_composite() {
        let small = [2047, 1_373_653, 25_326_001, 3_215_031_751, 2_152_302_898_747];
        let large = [3_474_749_660_383, 341_550_071_728_321, 3_825_123_056_546_413_051];
        assert!(!small.into_iter().chain(large).any(is_prime));
    }
}
