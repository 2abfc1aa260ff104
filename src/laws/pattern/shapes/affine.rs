//! A constant plus multiples of one or two features: `v2(n) + 1`, `2 * n + 1 - n.bit_count() % 2`.

use super::{pairs, simplest};
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::{Column, Probe};

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    if probe.is_truth() {
        return None;
    }
    let features = &probe.features;

    simplest(features.iter().filter_map(|f| one(probe, f)))
        .or_else(|| simplest(pairs(features).filter_map(|[f, g]| two(probe, f, g))))
}

/// The change in `numbers` from the first point to point `index`.
fn rise(numbers: &[i128], index: usize) -> i128 {
    numbers[index] - numbers[0]
}

fn exact_quotient(dividend: i128, divisor: i128) -> Option<i128> {
    (dividend % divisor == 0).then(|| dividend / divisor)
}

fn one(probe: &Probe<'_>, f: &Column<'_>) -> Option<Formula> {
    let other = (1..f.values.len()).find(|&index| rise(&f.values, index) != 0)?;
    checked(probe, &[(exact_quotient(rise(&probe.targets, other), rise(&f.values, other))?, f)])
}

/// Two points besides the first settle both multiples, by Cramer's rule.
fn two(probe: &Probe<'_>, f: &Column<'_>, g: &Column<'_>) -> Option<Formula> {
    let i = (1..f.values.len()).find(|&index| rise(&f.values, index) != 0)?;
    let minor = |x: &[i128], y: &[i128], j| rise(x, i) * rise(y, j) - rise(x, j) * rise(y, i);
    let j = (1..f.values.len()).find(|&j| minor(&f.values, &g.values, j) != 0)?;
    let determinant = minor(&f.values, &g.values, j);
    let of_f = exact_quotient(minor(&probe.targets, &g.values, j), determinant)?;
    let of_g = exact_quotient(minor(&f.values, &probe.targets, j), determinant)?;
    checked(probe, &[(of_f, f), (of_g, g)])
}

/// The sum of `terms` with the constant that fits the first point, if it fits the others too.
fn checked(probe: &Probe<'_>, terms: &[(i128, &Column<'_>)]) -> Option<Formula> {
    const MAX_MULTIPLE: i128 = 1 << 20;
    if terms.iter().any(|&(multiple, _)| multiple == 0 || multiple.abs() > MAX_MULTIPLE) {
        return None;
    }
    let sum_at = |index: usize| {
        terms.iter().map(|(multiple, column)| multiple * column.values[index]).sum::<i128>()
    };
    let constant = probe.targets[0] - sum_at(0);
    if !probe.matches((0..probe.targets.len()).map(|index| sum_at(index) + constant)) {
        return None;
    }
    let with_sign = |sign: i128| {
        let terms = terms.iter().filter(move |(multiple, _)| multiple.signum() == sign);
        terms.map(|(multiple, column)| column.formula.with("*", multiple.abs()))
    };
    let added = with_sign(1).reduce(|sum, term| sum.infix("+", &term));
    let start = added.map_or_else(|| Formula::constant(constant), |sum| sum.with("+", constant));
    Some(with_sign(-1).fold(start, |sum, term| sum.infix("-", &term)))
}
