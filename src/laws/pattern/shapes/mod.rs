//! The shapes that a formula can have. Each proposes its simplest formula that fits a probe.

mod affine;
mod columns;
mod conditions;
mod equations;
mod irrational;
mod parameters;
mod recurrence;
mod residues;
mod xor;

use super::formula::Formula;
use super::probe::Probe;

pub(super) const SHAPES: [fn(&Probe<'_>) -> Option<Formula>; 12] = [
    constant,
    test,
    affine::propose,
    residues::shifted,
    residues::tabulated,
    xor::propose,
    conditions::propose,
    equations::propose,
    parameters::propose,
    columns::propose,
    irrational::propose,
    recurrence::propose,
];

fn constant(probe: &Probe<'_>) -> Option<Formula> {
    let first = *probe.targets.first()?;
    Some(if probe.is_truth() { Formula::truth(first != 0) } else { Formula::constant(first) })
}

/// A feature that is itself true or false: `all(x % 2 == 0 for x in s)`.
fn test(probe: &Probe<'_>) -> Option<Formula> {
    let tests = probe.vocabulary.features.iter().filter(|it| probe.is_truth() && it.is_test());
    simplest(tests.filter(|formula| probe.fits(formula)).cloned())
}

fn simplest(formulas: impl IntoIterator<Item = Formula>) -> Option<Formula> {
    formulas.into_iter().min_by_key(|formula| formula.size)
}

/// Each two of `items`, the earlier first.
fn pairs<T>(items: &[T]) -> impl Iterator<Item = [&T; 2]> {
    items.iter().enumerate().flat_map(move |(index, b)| items[..index].iter().map(move |a| [a, b]))
}
