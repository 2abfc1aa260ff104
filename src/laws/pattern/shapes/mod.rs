//! The shapes that a formula can have. Each proposes its simplest formula that fits a probe.

mod affine;
mod columns;
mod conditions;
mod irrational;
mod recurrence;
mod residues;
mod xor;

use super::formula::Formula;
use super::probe::Probe;

pub(super) const SHAPES: [fn(&Probe<'_>) -> Option<Formula>; 9] = [
    constant,
    affine::propose,
    residues::shifted,
    residues::tabulated,
    xor::propose,
    conditions::propose,
    columns::propose,
    irrational::propose,
    recurrence::propose,
];

fn constant(probe: &Probe<'_>) -> Option<Formula> {
    let first = *probe.targets.first()?;
    Some(if probe.is_truth() { Formula::truth(first != 0) } else { Formula::constant(first) })
}

fn simplest(formulas: impl IntoIterator<Item = Formula>) -> Option<Formula> {
    formulas.into_iter().min_by_key(|formula| formula.size)
}

/// Each two of `items`, the earlier first.
fn pairs<T>(items: &[T]) -> impl Iterator<Item = [&T; 2]> {
    items.iter().enumerate().flat_map(move |(index, b)| items[..index].iter().map(move |a| [a, b]))
}
