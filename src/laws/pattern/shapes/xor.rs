//! The XOR of some coordinates or of simple functions of them, as in a sum of heaps.

use super::simplest;
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::Probe;
use crate::laws::pattern::vocabulary::Vocabulary;

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    if probe.is_truth() { zero_xor(probe) } else { xor_by_elimination(probe) }
}

/// P-positions where the same function of several coordinates has XOR 0.
fn zero_xor(probe: &Probe<'_>) -> Option<Formula> {
    let of_each = &probe.vocabulary.of_each;
    let alike = (0..of_each.first()?.len()).map(|function| {
        Vec::from_iter(of_each.iter().map(|functions| functions[function].clone()))
    });
    let coordinates = &probe.vocabulary.coordinates;
    let from_the_top = [0, 1].map(|less| {
        let gaps = coordinates.rchunks(2).rev().map(|pair| gap(pair, less));
        Vec::from_iter(gaps)
    });
    let groups = alike.flat_map(|terms| Vocabulary::groups(&terms)).chain(from_the_top);
    simplest(
        groups
            .map(|group| Formula::chain("^", &group).with("==", 0))
            .filter(|formula| probe.fits(formula)),
    )
}

/// The difference within a pair, less `less`. A lone coordinate stands for itself.
fn gap(pair: &[Formula], less: i128) -> Formula {
    match pair {
        [lower, upper] => upper.infix("-", lower).with("+", -less),
        _ => pair[0].clone(),
    }
}

/// Gaussian elimination over GF(2). Simple functions enter the basis first, so the result is short.
fn xor_by_elimination(probe: &Probe<'_>) -> Option<Formula> {
    const MAX_TERMS: usize = 8;
    let constants = [1, 2].map(Formula::constant);
    let neighbours = probe.vocabulary.coordinates.windows(2);
    let gaps = Vec::from_iter(neighbours.flat_map(|pair| [0, 1].map(|less| gap(pair, less))));
    let mut functions: Vec<_> = probe.vocabulary.of_each.iter().flatten().chain(&gaps).collect();
    functions.sort_by_key(|function| function.size);
    functions.extend(&constants);

    let mut basis = Vec::new();
    for (index, function) in functions.iter().enumerate() {
        let Some(column) = probe.column(function) else { continue };
        let mut terms = vec![false; functions.len()];
        terms[index] = true;
        let reduced = reduce(Combination { values: column.values, terms }, &basis);
        basis.extend(reduced.pivot().map(|pivot| (pivot, reduced)));
    }
    let target = Combination { values: probe.targets.clone(), terms: vec![false; functions.len()] };
    let rest = reduce(target, &basis);
    let used = functions.into_iter().zip(&rest.terms).filter(|(_, is_used)| **is_used);
    let terms: Vec<_> = used.map(|(term, _)| term.clone()).collect();
    (rest.pivot().is_none() && (2..=MAX_TERMS).contains(&terms.len()))
        .then(|| Formula::chain("^", &terms))
}

/// The XOR of some functions at each point, and which they are.
struct Combination {
    values: Vec<i128>,
    terms: Vec<bool>,
}

/// A point, and one bit of the value there.
type Pivot = (usize, i128);

impl Combination {
    fn pivot(&self) -> Option<Pivot> {
        let (point, value) = self.values.iter().enumerate().find(|(_, value)| **value != 0)?;
        Some((point, value & -value))
    }
}

fn reduce(mut combination: Combination, basis: &[(Pivot, Combination)]) -> Combination {
    for ((point, bit), row) in basis {
        if combination.values[*point] & bit != 0 {
            xor_into(&mut combination.values, &row.values);
            xor_into(&mut combination.terms, &row.terms);
        }
    }
    combination
}

fn xor_into<T: Copy + std::ops::BitXorAssign>(row: &mut [T], other: &[T]) {
    row.iter_mut().zip(other).for_each(|(item, &other)| *item ^= other);
}
