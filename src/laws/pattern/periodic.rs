//! Periods and arithmetic periods of a sequence.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::sample::surprisal;
use super::{Law, Quantity, Series, Subject, signed};
use crate::base::period::{Observed, Period};
use crate::base::{Budget, Result};

/// A period of a sequence whose variable starts at `first`.
#[derive(Clone)]
pub(crate) struct Periodic {
    pub first: i64,
    /// Its start counts from `first`.
    pub period: Period,
    /// The preperiod and one period, or nothing if they were not kept.
    pub terms: Arc<[i64]>,
}

impl Periodic {
    /// The least value of the variable from which the law holds.
    pub fn preperiod(&self) -> i128 {
        i128::from(self.first) + i128::from(self.period.start)
    }

    /// The values of the variable at which the period, carried backwards, is wrong.
    pub fn exceptions(&self) -> impl Iterator<Item = i64> {
        let Period { start, length, saltus } = self.period;
        let is_exception = move |&index: &u64| {
            let periods = (start - index).div_ceil(length);
            let later = self.terms[(index + periods * length) as usize];
            i128::from(self.terms[index as usize]) + saltus * i128::from(periods) != later.into()
        };
        let early = 0..start.min(self.terms.len() as u64);
        early.filter(is_exception).map(|index| self.first + index as i64)
    }

    pub fn at(&self, n: i64) -> Option<i128> {
        let index = u64::try_from(i128::from(n) - i128::from(self.first)).ok()?;
        let (index, periods) = self.period.fold(index);
        let rise = self.period.saltus.checked_mul(periods.into())?;
        rise.checked_add((*self.terms.get(index as usize)?).into())
    }

    /// The terms over `span` as arithmetic runs, each a first term, a step and a count. `None`
    /// unless the law gives them all and they fit.
    pub fn runs(&self, span: RangeInclusive<i64>) -> Option<Vec<[u64; 3]>> {
        let (first, last) = span.into_inner();
        let (Period { length, saltus, .. }, preperiod) = (self.period, self.preperiod() as i64);
        let term = |n| u64::try_from(self.at(n)?).ok();
        let early = (first..=last).take_while(|&n| n < preperiod).map(|n| Some([term(n)?, 0, 1]));
        let regular = (first.max(preperiod)..=last).take(length as usize).map(|n| {
            let periods = last.abs_diff(n) / length;
            term(n + (periods * length) as i64)?;
            Some([term(n)?, saltus.try_into().ok()?, periods + 1])
        });
        early.chain(regular).collect()
    }

    /// Its complexity, which is that of a formula that lists its terms.
    pub(super) fn size(&self) -> u32 {
        u32::try_from(self.period.end() + 3).unwrap_or(u32::MAX)
    }

    /// It looks backwards, so that checking it computes nothing beyond the range.
    pub(super) fn claim(&self, n: &str, subject: Subject<'_>) -> String {
        let Period { length, saltus, .. } = self.period;
        let (here, before) = (subject(&[n.to_owned()]), subject(&[format!("{n} - {length}")]));
        let first_repeat = self.preperiod() + i128::from(length);
        format!("{n} < {first_repeat} or {here} == {before}{}", signed(saltus))
    }
}

pub(super) fn detect(series: &Series<'_>, budget: &Budget) -> Result<Vec<Law>> {
    const MIN_PREDICTED: usize = 6;
    let (Some([side]), numbers) = (series.sides, series.numbers) else { return Ok(Vec::new()) };
    budget.claim::<i32>(numbers.len())?;
    let evidence = (numbers.len() / 3).max(MIN_PREDICTED);
    let found = Observed::in_terms(numbers, evidence).map(|Observed(period)| period);
    let law = |period: Period| {
        let terms = numbers[..period.end() as usize].into();
        Law::Period(Periodic { first: *side.start(), period, terms })
    };
    Ok(Vec::from_iter(found.filter(|&period| is_significant(period, series)).map(law)))
}

/// Whether chance would not explain a period that the terms obey.
fn is_significant(period: Period, series: &Series<'_>) -> bool {
    let (head, predicted) = series.numbers.split_at(period.end() as usize);
    let is_outcome = series.of == Quantity::Outcome;
    if is_outcome && series.found.iter().any(|values| matches!(values.law, Law::Period(_))) {
        return true;
    }
    if period.length == 1 {
        // P-positions that only grow rare, as in Grundy's game, would pass for ones that end.
        let may_be_rare = is_outcome && predicted[0] == 0 && head.iter().sum::<i64>() > 10;
        return !may_be_rare && predicted.len() >= 8 * head.len();
    }
    let bits = match period.saltus {
        0 => surprisal(predicted.iter().copied()),
        _ => surprisal(predicted.windows(2).map(|pair| pair[1].wrapping_sub(pair[0]))),
    };
    // The start and the length were each picked from about `head.len()` candidates.
    bits >= 8.0 + 2.0 * (head.len() as f64).log2()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(200))]

        #[test]
        fn runs_hold_each_term_of_a_span_once(
            head in prop::collection::vec(0..9i64, 0..6),
            cycle in prop::collection::vec(0..9i64, 1..6),
            saltus in 0..3i64,
            (first, skipped, count) in (0..3i64, 0..12usize, 1..40usize),
        ) {
            let mut terms = [&head[..], &cycle].concat();
            let period = Period { start: head.len() as u64, length: cycle.len() as u64, saltus: saltus.into() };
            let periodic = Periodic { first, period, terms: terms[..].into() };
            while terms.len() < skipped + count {
                terms.push(terms[terms.len() - cycle.len()] + saltus);
            }
            let start = first + skipped as i64;
            let runs = periodic.runs(start..=start + count as i64 - 1).unwrap();
            let unrolled = |[term, step, count]: [u64; 3]| (0..count).map(move |at| (term + at * step) as i64);
            let mut found: Vec<_> = runs.into_iter().flat_map(unrolled).collect();
            let wanted = &mut terms[skipped..skipped + count];
            found.sort_unstable();
            wanted.sort_unstable();
            prop_assert_eq!(found, wanted);
        }
    }
}
