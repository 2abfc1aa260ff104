//! A period whose length depends on the other coordinates, as it does on the parameters of a rule:
//! `n % (lo + hi) // lo`, `n % (2 * k + 1) % 2`, `(n - 1) % (lo + hi) < lo`.

use std::collections::HashMap;

use super::pairs;
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::Probe;

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    let coordinates = &probe.vocabulary.coordinates;
    if !(2..=4).contains(&coordinates.len()) {
        return None;
    }
    let mut best: Option<Formula> = None;
    for (index, n) in coordinates.iter().enumerate() {
        let mut others = coordinates.clone();
        others.remove(index);
        let multiples = others.iter().flat_map(|k| [k.clone(), k.with("*", 2)]);
        let sums = multiples.chain(pairs(&others).map(|[a, b]| a.infix("+", b)));
        let steps = Vec::from_iter(others.iter().flat_map(|k| [k.clone(), k.with("+", 1)]));
        for period in sums.flat_map(|sum| [0, 1, -1, 2].map(|more| sum.with("+", more))) {
            for remainder in [0, -1].map(|shift| n.with("+", shift).infix("%", &period)) {
                if is_function_of(probe, &remainder, index) {
                    let fitting = uses_of(&remainder, &steps, probe.is_truth());
                    let fitting = fitting.into_iter().filter(|formula| probe.fits(formula));
                    best = best.into_iter().chain(fitting).min_by_key(|formula| formula.size);
                }
            }
        }
    }
    best
}

/// A quick test: no two points that differ only by whole periods of coordinate `index` disagree.
fn is_function_of(probe: &Probe<'_>, remainder: &Formula, index: usize) -> bool {
    const POINTS: usize = 256;
    let mut seen = HashMap::new();
    let mut spread = probe.region().step_by(probe.region().len() / POINTS + 1);
    spread.all(|(point, target)| {
        let Some(remainder) = remainder.at(point) else { return false };
        let mut key = point.to_vec();
        key[index] = remainder as i64;
        *seen.entry(key).or_insert(target) == target
    })
}

fn uses_of(remainder: &Formula, steps: &[Formula], is_truth: bool) -> Vec<Formula> {
    let mut numbers = vec![remainder.clone()];
    numbers.extend(steps.iter().map(|step| remainder.infix("//", step)));
    let parities = Vec::from_iter(numbers.iter().map(|number| number.with("%", 2)));
    numbers.extend(parities);
    if !is_truth {
        return numbers;
    }
    let below = steps.iter().map(|step| remainder.infix("<", step));
    below.chain(numbers.iter().flat_map(|number| [0, 1].map(|it| number.with("==", it)))).collect()
}
