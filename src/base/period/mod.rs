//! The period of a sequence: how to find one, and whether it is proved or only observed.

mod repeats;

pub(crate) use repeats::{Repeat, Repeats};

/// `g(n + length) = g(n) + saltus` for each index `n` from `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    /// The preperiod: the least index from which the law holds.
    pub start: u64,
    pub length: u64,
    pub saltus: i128,
}

/// A period that holds in the terms at hand. Nothing is known of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Observed(pub Period);

/// A period that holds for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proved {
    pub period: Period,
    /// What proves it, to follow the word "by".
    pub theorem: &'static str,
}

impl Period {
    /// How many terms it takes to state the sequence: the preperiod and one period.
    pub fn end(&self) -> u64 {
        self.start + self.length
    }

    /// The index before [`Self::end`] that `index` repeats, and how many periods lie between them.
    pub fn fold(&self, index: u64) -> (u64, u64) {
        match index.checked_sub(self.start) {
            Some(past) => (self.start + past % self.length, past / self.length),
            None => (index, 0),
        }
    }
}

impl Observed {
    /// The period with no saltus that predicts the most terms, if it predicts at least `evidence`
    /// of them and a whole period. It takes near-linear time and no memory.
    pub fn without_saltus<T: Copy + Eq>(terms: &[T], evidence: usize) -> Option<Self> {
        let Repeat { shift, length } = Repeats::longest(terms, evidence)?;
        let start = (terms.len() - length - shift) as u64;
        (length >= shift).then_some(Self(Period { start, length: shift as u64, saltus: 0 }))
    }

    /// The same with any saltus. `evidence` should be a fair share of the terms, such as half.
    pub fn in_terms<T: Copy + Into<i128>>(terms: &[T], evidence: usize) -> Option<Self> {
        let steps = || terms.windows(2).map(|pair| pair[1].into().wrapping_sub(pair[0].into()));
        let small: Result<Vec<_>, _> = steps().map(i32::try_from).collect();
        let Self(period) = match small {
            Ok(small) => Self::without_saltus(&small, evidence)?,
            Err(_) => Self::without_saltus(&steps().collect::<Vec<_>>(), evidence)?,
        };
        let increase = |index: usize| {
            terms[index + period.length as usize].into().checked_sub(terms[index].into())
        };
        let saltus = increase(period.start as usize)?;
        // The steps of terms near the ends of `i128` may agree only because they wrapped.
        (period.start as usize..terms.len() - period.length as usize)
            .all(|index| increase(index) == Some(saltus))
            .then_some(Self(Period { saltus, ..period }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Tries every period and every start.
    fn by_brute_force(terms: &[i64], evidence: usize) -> Option<Period> {
        let periods = (1..terms.len()).map(|length| {
            let increase = |index: usize| terms[index + length] - terms[index];
            let last = terms.len() - length - 1;
            let start =
                (0..last).rfind(|&index| increase(index) != increase(last)).map_or(0, |at| at + 1);
            Period { start: start as u64, length: length as u64, saltus: increase(last).into() }
        });
        let best = periods.min_by_key(|period| (period.end(), period.length))?;
        let predicted = terms.len() - 1 - best.end() as usize;
        (predicted >= evidence.max(best.length as usize)).then_some(best)
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(400))]

        #[test]
        fn the_best_period_is_found(
            head in prop::collection::vec(0..3i64, 0..40),
            cycle in prop::collection::vec(0..3i64, 1..12),
            saltus in prop::sample::select(vec![0, 0, 1, -2, 1 << 40]),
            count in 0..120usize,
            evidence in 1..50usize,
        ) {
            let tail = (0..count).map(|at| cycle[at % cycle.len()] + saltus * (at / cycle.len()) as i64);
            let terms: Vec<_> = head.into_iter().chain(tail).collect();
            let found = Observed::in_terms(&terms, evidence).map(|observed| observed.0);
            prop_assert_eq!(found, by_brute_force(&terms, evidence));
        }
    }

    #[test]
    fn steps_that_overflow_make_no_period() {
        let terms: Vec<_> = (0..40).map(|n: i128| n.wrapping_mul(1 << 125)).collect();
        assert_eq!(Observed::in_terms(&terms, 10), None);
    }
}
