//! A sequence that self-similar rules give in full, with one rule for each remainder.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::rc::Rc;

use num_bigint::BigInt;

use super::SelfSimilar;
use crate::laws::polynomial::Polynomial;

pub(crate) struct Recurrence {
    /// By remainder.
    rules: Vec<SelfSimilar>,
    /// The index of the first term.
    first: i64,
    /// The terms up to where every rule holds and refers to an earlier one.
    head: Vec<i64>,
}

/// Terms that rise by equal steps, as the first, the step and the count, with how often each occurs.
type Runs = BTreeMap<[i128; 3], u64>;

impl Recurrence {
    const HEAD: usize = 32;
    const MAX_RUNS: usize = 1 << 16;

    /// The recurrence of `terms`, which start at index `first`, if `rules` leave out no remainder.
    pub fn new(rules: Vec<SelfSimilar>, first: i64, terms: &[i64]) -> Option<Self> {
        let is_whole = rules.iter().map(|rule| rule.residue).eq(0..rules.first()?.base);
        let head = terms.get(..Self::HEAD)?.to_vec();
        (is_whole && (0..=1).contains(&first)).then_some(Self { rules, first, head })
    }

    pub fn at(&self, n: i64) -> Option<i128> {
        if let Some(&term) = self.head.get(usize::try_from(n.checked_sub(self.first)?).ok()?) {
            return Some(term.into());
        }
        let base = self.rules.len() as i64;
        let (rule, quotient) = (&self.rules[(n % base) as usize], n / base);
        let earlier = if rule.factor == 0 { 0 } else { self.at(quotient + rule.lead)? };
        earlier.checked_mul(rule.factor.into())?.checked_add(Self::linear_part(rule, quotient))
    }

    fn linear_part(rule: &SelfSimilar, quotient: i64) -> i128 {
        i128::from(rule.slope) * i128::from(quotient) + i128::from(rule.offset)
    }

    /// The indices of `span` in the head, with their terms.
    fn in_head(&self, span: &RangeInclusive<i64>) -> impl Iterator<Item = (i64, i128)> {
        let terms = (self.first..).zip(&self.head).map(|(n, &term)| (n, term.into()));
        terms.filter(|(n, _)| span.contains(n))
    }

    /// Each rule that some later index of `span` obeys, with the quotients of those by the base.
    fn by_rule(
        &self,
        span: &RangeInclusive<i64>,
    ) -> impl Iterator<Item = (&SelfSimilar, [i64; 2])> {
        let (low, high) = (*span.start().max(&(self.first + Self::HEAD as i64)), *span.end());
        let quotients = move |&SelfSimilar { base, residue, .. }: &SelfSimilar| {
            [(low - residue - 1).div_euclid(base) + 1, (high - residue).div_euclid(base)]
        };
        self.rules.iter().map(move |rule| (rule, quotients(rule))).filter(|(_, [a, b])| a <= b)
    }

    /// Whether no rule adds a multiple of the index to an earlier term.
    fn can_be_summed(&self, span: &RangeInclusive<i64>) -> bool {
        *span.start() >= self.first && self.rules.iter().all(|it| it.factor == 0 || it.slope == 0)
    }

    /// The terms over `span` as runs, each a first term, a step, a count and how often it occurs.
    /// `None` unless they are few and fit.
    pub fn runs(&self, span: RangeInclusive<i64>) -> Option<Vec<[u64; 4]>> {
        let runs = self.can_be_summed(&span).then(|| self.runs_of(span, &mut HashMap::new()))??;
        let fitted = |(&[first, step, count], &copies): (&[i128; 3], &u64)| {
            u64::try_from(first.checked_add(step.checked_mul(count - 1)?)?).ok()?;
            Some([first.try_into().ok()?, step.try_into().ok()?, count as u64, copies])
        };
        runs.iter().map(fitted).collect()
    }

    fn runs_of(
        &self,
        span: RangeInclusive<i64>,
        known: &mut HashMap<RangeInclusive<i64>, Rc<Runs>>,
    ) -> Option<Rc<Runs>> {
        if let Some(runs) = known.get(&span) {
            return Some(runs.clone());
        }
        let mut runs = Runs::new();
        let mut add = |run, copies| *runs.entry(run).or_default() += copies;
        self.in_head(&span).for_each(|(_, term)| add([term, 0, 1], 1));
        for (rule, [low, high]) in self.by_rule(&span) {
            let (start, count) = (Self::linear_part(rule, low), high.abs_diff(low) + 1);
            match (i128::from(rule.factor), rule.slope) {
                (0, 0) => add([start, 0, 1], count),
                (0, slope) => add([start, slope.into(), count.into()], 1),
                (factor, _) => {
                    let earlier = self.runs_of(low + rule.lead..=high + rule.lead, known)?;
                    for (&[first, step, count], &copies) in &*earlier {
                        let first = first.checked_mul(factor)?.checked_add(start)?;
                        add([first, step.checked_mul(factor)?, count], copies);
                    }
                }
            }
        }
        (runs.len() <= Self::MAX_RUNS).then(|| known.entry(span).or_insert(runs.into()).clone())
    }

    /// The sum of `term` over the indices of `span` at which the sequence is `target`.
    pub fn sum_where(
        &self,
        target: i128,
        term: &Polynomial,
        span: RangeInclusive<i64>,
    ) -> Option<BigInt> {
        let power =
            |exponent| Polynomial::monomial(Vec::from_iter((exponent > 0).then_some(exponent)));
        let powers = Vec::from_iter((0..=term.degree() as u8).map(power));
        let known = &mut HashMap::new();
        self.can_be_summed(&span)
            .then(|| weighed(term, &self.power_sums(target, &powers, span, known)))
    }

    /// The same for each of `powers`, which are 1, `n`, `n**2` and so on.
    fn power_sums(
        &self,
        target: i128,
        powers: &[Polynomial],
        span: RangeInclusive<i64>,
        known: &mut HashMap<(i128, RangeInclusive<i64>), Vec<BigInt>>,
    ) -> Vec<BigInt> {
        if let Some(sums) = known.get(&(target, span.clone())) {
            return sums.clone();
        }
        let mut sums = vec![BigInt::ZERO; powers.len()];
        let mut add = |sum_of: &dyn Fn(&Polynomial) -> BigInt| {
            sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += sum_of(power));
        };
        for (n, _) in self.in_head(&span).filter(|&(_, term)| term == target) {
            add(&|power| power.at(&[n.into()]));
        }
        for (rule, [low, high]) in self.by_rule(&span) {
            let [base, residue, factor, slope] =
                [rule.base, rule.residue, rule.factor, rule.slope].map(i128::from);
            let rest = target - i128::from(rule.offset);
            if factor != 0 && rest % factor == 0 {
                let earlier = self.power_sums(
                    rest / factor,
                    powers,
                    low + rule.lead..=high + rule.lead,
                    known,
                );
                let n = Polynomial::variable(0).scaled(base)
                    + Polynomial::constant(residue - base * i128::from(rule.lead));
                add(&|power| weighed(&power.substituted(|_| n.clone()), &earlier));
            } else if (factor, slope, rest) == (0, 0, 0) {
                let first = base * i128::from(low) + residue;
                add(&|power| power.sum_over(first, base as u64, high.abs_diff(low) + 1));
            } else if slope != 0
                && rest % slope == 0
                && (low.into()..=high.into()).contains(&(rest / slope))
            {
                add(&|power| power.at(&[base * (rest / slope) + residue]));
            }
        }
        known.entry((target, span)).or_insert(sums).clone()
    }
}

/// The sum of `term` over some numbers, from the sums of their powers.
fn weighed(term: &Polynomial, power_sums: &[BigInt]) -> BigInt {
    let exponent = |monomial: &[u8]| monomial.first().map_or(0, |&it| usize::from(it));
    term.terms().map(|(monomial, coefficient)| coefficient * &power_sums[exponent(monomial)]).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(60))]

        #[test]
        fn sums_agree_with_the_terms(
            forms in prop::collection::vec((0..3i64, 0..2i64, 0..3i64, 0..3i64), 2..5),
            head in prop::collection::vec(0..3i64, Recurrence::HEAD),
            (first, low, count, target) in (0..2i64, 1..300i64, 1..900i64, 0..4i128),
        ) {
            let base = forms.len() as i64;
            let rule = |(residue, &(factor, lead, slope, offset)): (i64, &(i64, i64, i64, i64))| {
                let slope = if factor == 0 { slope } else { 0 };
                SelfSimilar { base, residue, factor, lead, slope, offset, ..SelfSimilar::default() }
            };
            let law = Recurrence::new((0..).zip(&forms).map(rule).collect(), first, &head).unwrap();
            let span = low..=low + count;
            let mut terms = Vec::from_iter(span.clone().map(|n| law.at(n).unwrap() as u64));
            let square = Polynomial::monomial(vec![2]) + Polynomial::constant(-7);
            let hits = span.clone().filter(|&n| law.at(n) == Some(target));
            let sum = hits.map(|n| n * n - 7).sum::<i64>();
            prop_assert_eq!(law.sum_where(target, &square, span.clone()), Some(sum.into()));

            let unrolled = |[first, step, count, copies]: [u64; 4]| {
                (0..count * copies).map(move |index| first + index % count * step)
            };
            let mut found = Vec::from_iter(law.runs(span).unwrap().into_iter().flat_map(unrolled));
            found.sort_unstable();
            terms.sort_unstable();
            prop_assert_eq!(found, terms);
        }
    }
}
