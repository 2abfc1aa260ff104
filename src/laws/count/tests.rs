use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

fn count(census: &Census, selection: Selection, modulus: Option<u128>) -> Counts {
    Counter { selection, modulus, budget: &Budget::new() }.count(census).unwrap()
}

fn runs(values: &[u64], copies: u128) -> Vec<Run> {
    let mut counts = BTreeMap::<_, BigUint>::new();
    values.iter().for_each(|&value| *counts.entry(value).or_default() += copies);
    Run::of_each(counts)
}

/// Visits every selection, and gives how many have XOR 0 and how many do not.
fn by_listing(values: &[u64], selection: Selection, chosen: &mut Vec<usize>) -> [u64; 2] {
    if chosen.len() as u64 == selection.parts {
        let is_lost = chosen.iter().fold(0, |xor, &at| xor ^ values[at]) == 0;
        return [is_lost.into(), (!is_lost).into()];
    }
    let first = chosen.last().filter(|_| !selection.is_ordered).map_or(0, |&last| last);
    let mut total = [0, 0];
    for next in first..values.len() {
        if !(selection.is_distinct && chosen.contains(&next)) {
            chosen.push(next);
            let [losing, winning] = by_listing(values, selection, chosen);
            total = [total[0] + losing, total[1] + winning];
            chosen.pop();
        }
    }
    total
}

fn selections(most: u64) -> impl Strategy<Value = Selection> {
    (0..=most, any::<bool>(), any::<bool>())
        .prop_map(|(parts, is_ordered, is_distinct)| Selection { parts, is_ordered, is_distinct })
}

fn values() -> impl Strategy<Value = Vec<u64>> {
    let value = prop_oneof![4 => 0..8u64, 1 => (0..4u64).prop_map(|low| u64::MAX - low)];
    prop::collection::vec(value, 0..8)
}

fn moduli() -> impl Strategy<Value = u128> {
    let large = [10u128.pow(9), 1_000_000_007, 10u128.pow(18), (1 << 63) - 1, 3 << 100];
    prop_oneof![1..100u128, prop::sample::select(large.to_vec())]
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(200))]

    #[test]
    fn counts_are_those_of_a_listing(values in values(), selection in selections(4)) {
        let [losing, winning] = by_listing(&values, selection, &mut Vec::new()).map(BigUint::from);
        let census = Census::Values(runs(&values, 1));
        prop_assert_eq!(count(&census, selection, None), Counts { losing, winning });
    }

    #[test]
    fn a_remainder_is_that_of_the_exact_count(
        values in values(),
        copies in prop::sample::select(vec![1, 7, 1 << 40, (1 << 63) - 3, 10u128.pow(30)]),
        selection in selections(40),
        modulus in moduli(),
    ) {
        let census = Census::Values(runs(&values, copies));
        let Counts { losing, winning } = count(&census, selection, None);
        let reduced = Counts { losing: losing % modulus, winning: winning % modulus };
        prop_assert_eq!(count(&census, selection, Some(modulus)), reduced);
    }

    #[test]
    fn a_run_counts_as_its_values(
        first in prop_oneof![0..40u64, any::<u64>().prop_map(|it| it / 2)],
        length in 0..40u64,
        selection in selections(5),
    ) {
        let run = Run { first, last: first + length, count: 3u8.into() };
        let each = runs(&Vec::from_iter(first..=run.last), 3);
        let [by_run, by_each] = [vec![run], each].map(|it| count(&Census::Values(it), selection, None));
        prop_assert_eq!(by_run, by_each);
    }
}

/// Among all heaps below a power of 2, any heaps but the last leave one choice for it.
#[test]
fn one_sum_in_each_power_of_two_is_lost() {
    let census = Census::Values(vec![Run { first: 0, last: (1 << 60) - 1, count: 1u8.into() }]);
    let selection = Selection { parts: 10u64.pow(12), is_ordered: true, is_distinct: false };
    let modulus = 6 * 10u128.pow(17) + 6;
    let expected = BigUint::from(1u64 << 60).modpow(&(selection.parts - 1).into(), &modulus.into());
    assert_eq!(count(&census, selection, Some(modulus)).losing, expected);
}
