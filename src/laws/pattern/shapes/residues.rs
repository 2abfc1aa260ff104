//! Remainders: `(31 - n) % 4`, `n // 3 % 2`, `(1, 0, 2, 3)[n % 4]`, `(a % 2, b % 2) in {(0, 0)}`.

use std::collections::BTreeMap;

use super::simplest;
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::Probe;

/// The most entries in a table of remainders. A longer one reads better as a period.
const MAX_ENTRIES: i128 = 16;

/// A base, counted up or down in steps of some length, modulo one more than the largest value.
pub(super) fn shifted(probe: &Probe<'_>) -> Option<Formula> {
    let largest = probe.region().map(|(_, target)| target).max();
    let modulus = largest.filter(|&largest| largest > 0 && !probe.is_truth())? + 1;
    let mut formulas = Vec::new();
    for column in probe.vocabulary.bases.iter().filter_map(|base| probe.column(base)) {
        for (sign, step) in
            [1, -1].into_iter().flat_map(|sign| (1..=MAX_ENTRIES).map(move |step| (sign, step)))
        {
            let offsets = (0..step).map(|within| {
                (probe.targets[0] * step + within - sign * column.values[0])
                    .rem_euclid(modulus * step)
            });
            for offset in offsets {
                let at = |x: &i128| (sign * x + offset).div_euclid(step).rem_euclid(modulus);
                if probe.matches(column.values.iter().map(at)) {
                    let counted = if sign > 0 {
                        column.formula.with("+", offset)
                    } else {
                        Formula::constant(offset).infix("-", column.formula)
                    };
                    formulas.push(counted.with("//", step).with("%", modulus));
                }
            }
        }
    }
    simplest(formulas)
}

/// Any function of the remainder of one base, or of the remainders of both coordinates.
pub(super) fn tabulated(probe: &Probe<'_>) -> Option<Formula> {
    let by_base = |base| (2..=MAX_ENTRIES).map(move |modulus| vec![(base, modulus)]);
    let mut keys: Vec<_> = probe.vocabulary.bases.iter().flat_map(by_base).collect();
    if let [a, b] = &probe.vocabulary.coordinates[..] {
        keys.extend((2..=4).flat_map(|i| (2..=4).map(move |j| vec![(a, i), (b, j)])));
    }
    simplest(keys.iter().filter_map(|key| {
        table(key, probe.points.iter().copied().zip(probe.targets.iter().copied()))?;
        let entries = table(key, probe.region().take(1 << 10))?;
        // An entry seen only once is a copy of the data, not a law.
        let is_confirmed = probe.region().len() >= 2 * entries.len();
        let remainders: Vec<_> =
            key.iter().map(|(base, modulus)| base.with("%", *modulus)).collect();
        is_confirmed
            .then(|| Formula::lookup(&remainders, entries.into_iter().collect(), probe.is_truth()))
    }))
}

/// The target for each remainder that occurs, unless some remainder has two.
fn table<'a>(
    key: &[(&Formula, i128)],
    points: impl Iterator<Item = (&'a [i64], i128)>,
) -> Option<BTreeMap<Vec<i128>, i128>> {
    let mut entries = BTreeMap::new();
    for (point, target) in points {
        let remainders =
            key.iter().map(|(base, modulus)| Some(base.at(point)?.rem_euclid(*modulus)));
        if *entries.entry(remainders.collect::<Option<_>>()?).or_insert(target) != target {
            return None;
        }
    }
    Some(entries)
}
