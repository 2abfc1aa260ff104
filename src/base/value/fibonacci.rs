//! Zeckendorf's representation of a number.

/// The Fibonacci numbers, no two of them neighbours, that add up to `n`, ascending.
pub(crate) fn zeckendorf(mut n: u64) -> Vec<u64> {
    let (mut term, mut next) = (1, 2u128);
    while next <= n.into() {
        (term, next) = (next, term + next);
    }
    let mut terms = Vec::new();
    while n > 0 {
        if term <= n.into() {
            terms.push(term as u64);
            n -= term as u64;
        }
        (term, next) = (next - term, term);
    }
    terms.reverse();
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terms_are_fibonacci_numbers_and_no_neighbours() {
        let pairs = std::iter::successors(Some((1u128, 2)), |&(a, b)| Some((b, a + b)));
        let fibonacci = Vec::from_iter(pairs.take(93).map(|(term, _)| term));
        for n in (0..500).chain([u64::MAX]) {
            let terms = zeckendorf(n);
            let places = terms.iter().map(|&term| fibonacci.binary_search(&term.into()).unwrap());
            assert!(places.is_sorted_by(|a, b| a + 1 < *b));
            assert_eq!(terms.iter().sum::<u64>(), n);
        }
    }
}
