//! Functions of a number's prime factors, and of its Fibonacci terms.

use std::sync::OnceLock;

use super::formula::{Formula, Precedence};
use crate::base::value::{divisors, prime_factors, zeckendorf};

/// `bound` is a name that `x` does not use.
pub(super) fn functions_of(x: &Formula, bound: &str) -> Vec<Formula> {
    let of = |text: &str, cost, function: fn(u64) -> Option<u64>| {
        let text = text.replace('@', &x.to_string());
        let operation = move |x: i128| function(x.try_into().ok()?).map(i128::from);
        x.map(text, Precedence::Atom, cost, operation)
    };
    let primes = format!(
        "sum(factors({bound}) == [{bound}] for {bound} in range(min(factors(@), default=2) + 1))"
    );
    let place = of(&primes, 3, |n| count_primes(prime_factors(n).first().copied().unwrap_or(2)));
    vec![
        of("len(factors(@))", 1, |n| Some(prime_factors(n).len() as u64))
            .glossed(format!("the number of prime factors of {x}, with repeats")),
        of("len(set(factors(@)))", 2, |n| Some(prime_factors(n).chunk_by(u64::eq).count() as u64))
            .glossed(format!("the number of primes that divide {x}")),
        of(&format!("sum({bound} > 2 for {bound} in factors(@))"), 3, |n| {
            Some(prime_factors(n).into_iter().filter(|&prime| prime > 2).count() as u64)
        })
        .glossed(format!("the number of odd prime factors of {x}, with repeats")),
        of("len(divisors(@))", 2, |n| Some(divisors(n).len() as u64)),
        of("factors(@)[0]", 2, |n| prime_factors(n).first().copied()),
        of("factors(@)[-1]", 2, |n| prime_factors(n).pop()),
        x.with("%", 2).infix("*", &place).glossed(format!("0 if {x} is even, and else k, where its least prime factor is the k-th prime")),
        place.glossed(format!("k, where the least prime factor of {x} is the k-th prime")),
        of("len(zeckendorf(@))", 1, |n| Some(zeckendorf(n).len() as u64))
            .glossed(format!("zeckendorf({x}) lists the Fibonacci numbers, no two of them neighbours, that add up to {x}")),
        of("zeckendorf(@)[0]", 1, |n| zeckendorf(n).first().copied())
            .glossed(format!("zeckendorf({x}) lists the Fibonacci numbers, no two of them neighbours, that add up to {x}, ascending")),
    ]
}

/// The number of primes up to `n`, unless that lies beyond the largest table of one variable.
fn count_primes(n: u64) -> Option<u64> {
    const ENDS: [usize; 2] = [1 << 13, 1 << 23];
    static PRIMES: [OnceLock<Vec<u64>>; 2] = [const { OnceLock::new() }; 2];
    let (end, primes) = ENDS.into_iter().zip(&PRIMES).find(|&(end, _)| n < end as u64)?;
    let sieve = || {
        let (mut is_composite, mut primes) = (vec![false; end], Vec::new());
        for number in 2..end {
            if !is_composite[number] {
                primes.push(number as u64);
                (number..end).step_by(number).for_each(|multiple| is_composite[multiple] = true);
            }
        }
        primes
    };
    Some(primes.get_or_init(sieve).partition_point(|&prime| prime <= n) as u64)
}
