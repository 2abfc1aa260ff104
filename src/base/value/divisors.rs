//! The divisors of a number.

use num_prime::nt_funcs::factorize64;

/// In ascending order. There are none for 0.
pub(crate) fn divisors(n: u64) -> Vec<u64> {
    if n == 0 {
        return Vec::new();
    }
    let mut divisors = vec![1];
    for (prime, exponent) in factorize64(n) {
        for at in 0..divisors.len() * exponent {
            divisors.push(divisors[at] * prime);
        }
    }
    divisors.sort_unstable();
    divisors
}

#[cfg(test)]
mod tests {
    #[test]
    fn they_are_those_that_trial_finds() {
        for n in 0..1000 {
            assert_eq!(super::divisors(n), Vec::from_iter((1..=n).filter(|d| n % d == 0)));
        }
        let (p, q) = (998_244_353, 1_000_000_007);
        assert_eq!(super::divisors(p * q), [1, p, q, p * q]);
    }
}
