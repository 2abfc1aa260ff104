//! Finds where the end of a sequence occurred before, with no table.
//!
//! For each shift in turn, the sequence is compared with itself backwards from the end:
//!
//! 1. Skip the shifts at which the last 16 terms do not match. That is most of them.
//! 2. Skip a shift that mismatches at a witness: a term at which an earlier shift failed.
//! 3. Otherwise measure the match. If it is too short, keep its mismatch as a witness, one for each
//!    power of two of the match's length.
//!
//! Long matches lie close together only where the sequence is periodic, and there one witness
//! refutes them all. In `0 0 0 0 0 0 0 0 1 0 0 0`, asked for 5 terms, shift 1 fails at the `1`.
//! Shifts 2 to 7 are then each refuted by one comparison with that term.

/// The last `length` terms equal those `shift` earlier, and the term before them does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    pub shift: usize,
    pub length: usize,
}

pub(crate) struct Repeats<'a, T> {
    terms: &'a [T],
    /// The last shift tried.
    shift: usize,
    /// Failed matches, by the logarithm of their length.
    witnesses: Vec<Repeat>,
}

/// How many terms are compared at once.
const CHUNK: usize = 16;

impl<'a, T: Copy + Eq> Repeats<'a, T> {
    pub fn new(terms: &'a [T]) -> Self {
        Self { terms, shift: 0, witnesses: Vec::new() }
    }

    /// The longest repeat, at its least shift, if that has `least` terms or more.
    pub fn longest(terms: &'a [T], least: usize) -> Option<Repeat> {
        let mut repeats = Self::new(terms);
        let first = repeats.next(least.max(1));
        std::iter::successors(first, |shorter| repeats.next(shorter.length + 1)).last()
    }

    /// The repeat of at least `least` terms that has the next shift. `least` must never fall.
    pub fn next(&mut self, least: usize) -> Option<Repeat> {
        loop {
            let shift = self.next_likely_shift(least)?;
            self.shift = shift;
            if self.is_refuted(shift, least) {
                continue;
            }
            let repeat = Repeat { shift, length: self.matched(shift) };
            if repeat.length >= least {
                return Some(repeat);
            }
            let size = (repeat.length / CHUNK).max(1).ilog2() as usize;
            self.witnesses.resize(self.witnesses.len().max(size + 1), repeat);
            self.witnesses[size] = repeat;
        }
    }

    fn next_likely_shift(&self, least: usize) -> Option<usize> {
        let (terms, first) = (self.terms, self.shift + 1);
        let last = terms.len().checked_sub(least).filter(|&last| last >= first)?;
        let Some(end) = terms.last_chunk::<CHUNK>().filter(|_| least >= CHUNK) else {
            return Some(first);
        };
        let earlier = &terms[terms.len() - last - CHUNK..terms.len() - first];
        Some(first + distance_from_end(earlier, end)?)
    }

    /// Whether a match at `shift` fails on either of the two terms on which an earlier one did.
    fn is_refuted(&self, shift: usize, least: usize) -> bool {
        let back = |depth: usize| self.terms[self.terms.len() - 1 - depth];
        let differs = |depth: usize| depth < least && back(depth) != back(depth + shift);
        self.witnesses.iter().rev().any(|failed| {
            differs(failed.length)
                || (failed.length + failed.shift).checked_sub(shift).is_some_and(differs)
        })
    }

    fn matched(&self, shift: usize) -> usize {
        let (later, earlier) = (&self.terms[shift..], &self.terms[..self.terms.len() - shift]);
        let chunks = |terms: &'a [T]| terms.as_rchunks::<CHUNK>().1.iter().rev();
        let whole = CHUNK * chunks(later).zip(chunks(earlier)).take_while(|(a, b)| a == b).count();
        let rest = later.iter().zip(earlier).rev().skip(whole);
        whole + rest.take_while(|(a, b)| a == b).count()
    }
}

/// How many terms follow the last place at which `terms` has `pattern`.
fn distance_from_end<T: Copy + Eq>(terms: &[T], pattern: &[T; CHUNK]) -> Option<usize> {
    /// How many places are ruled out at once, by a few terms each, in a loop that is vectorised.
    const BLOCK: usize = 64;
    let may_have = |block: &[T; BLOCK + CHUNK - 1]| {
        let agrees = |at: usize, probe: usize| block[at + probe] == pattern[probe];
        let passes = |at| (0..CHUNK / 3).fold(true, |all, probe| all & agrees(at, 3 * probe));
        (0..BLOCK).fold(false, |any, at| any | passes(at))
    };
    (0..terms.len()).step_by(BLOCK).find_map(|passed| {
        let rest = &terms[..terms.len() - passed];
        // Where matches crowd together, the first block is quicker to search than to rule out.
        if passed > 0 && rest.last_chunk().is_some_and(|block| !may_have(block)) {
            return None;
        }
        Some(passed + rest.array_windows().rev().take(BLOCK).position(|it| it == pattern)?)
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn a_period_with_a_few_exceptions_agrees_with_plain_search(
            period in 1..5usize,
            exceptions in prop::collection::vec(0..300usize, 0..6),
            least in 1..150usize,
        ) {
            let terms: Vec<_> =
                (0..300).map(|at| if exceptions.contains(&at) { 9 } else { at % period }).collect();
            let repeats = (1..300).map(|shift| {
                let length = (shift..300).rev().take_while(|&at| terms[at] == terms[at - shift]).count();
                Repeat { shift, length }
            });
            let best = repeats.rev().max_by_key(|repeat| repeat.length).filter(|it| it.length >= least);
            prop_assert_eq!(Repeats::longest(&terms, least), best);
        }
    }

    #[derive(Clone, Copy)]
    struct Counted<'a>(u32, &'a Cell<usize>);

    impl PartialEq for Counted<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.1.set(self.1.get() + 1);
            self.0 == other.0
        }
    }

    impl Eq for Counted<'_> {}

    #[test]
    fn sequences_that_nearly_repeat_take_few_comparisons() {
        const COUNT: u32 = 20_000;
        let sequences: [fn(u32) -> u32; 6] = [
            |n| n.count_ones() % 2,
            |n| n.trailing_zeros(),
            |n| u32::from(n == COUNT - COUNT / 5),
            |n| u32::from(n.isqrt().pow(2) == n),
            |n| u32::from((COUNT - n).is_power_of_two() && n < COUNT - 100),
            |n| u32::from((n % 997 == 0) != (n == COUNT - 3000)),
        ];
        for sequence in sequences {
            let comparisons = Cell::new(0);
            let terms: Vec<_> = (0..COUNT).map(|n| Counted(sequence(n), &comparisons)).collect();
            Repeats::longest(&terms, terms.len() / 4);
            assert!(comparisons.get() < 40 * terms.len(), "{}", comparisons.get());
        }
    }
}
