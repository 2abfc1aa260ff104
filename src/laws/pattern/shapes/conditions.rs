//! P-positions given by equations, congruences and linear inequalities, joined by `and` or by `or`:
//! `abs(x - y) <= 1`, `a % 2 == 0 and b % 2 == 0`, `n % (k + 1) == 1`.

use super::{pairs, simplest};
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::{Column, Probe};
use crate::laws::pattern::vocabulary::{largest, smallest};

/// A condition that holds at every point of one outcome, and a bit for each point of the other
/// outcome at which it holds too.
struct Atom {
    condition: Formula,
    false_positives: u128,
}

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    if !probe.is_truth() {
        return None;
    }
    let lines = lines(probe);
    let lines: Vec<_> = lines.iter().filter_map(|line| probe.column(line)).collect();
    // By De Morgan, an `or` for the P-positions is an `and` for the others.
    simplest([true, false].into_iter().filter_map(|is_and| {
        let atoms =
            probe.features.iter().chain(&lines).flat_map(|column| atoms(probe, column, is_and));
        let atoms: Vec<_> = comparisons(probe, is_and).into_iter().chain(atoms).collect();
        Some(Formula::chain(if is_and { "and" } else { "or" }, &cover(&atoms)?))
    }))
}

/// The comparisons of two coordinates that keep all the P-positions, or else admit no others.
fn comparisons(probe: &Probe<'_>, keeps_losing: bool) -> Vec<Atom> {
    let conditions = pairs(&probe.vocabulary.coordinates)
        .flat_map(|[a, b]| ["==", "!=", "<=", ">=", ">"].map(|symbol| a.infix(symbol, b)));
    // As in Fibonacci Nim, a function of one coordinate may be a bound on the other.
    let others = probe
        .vocabulary
        .coordinates
        .iter()
        .rev()
        .filter(|_| probe.vocabulary.coordinates.len() == 2);
    let bounds = probe.vocabulary.arithmetic.iter().zip(others).flat_map(|(functions, other)| {
        functions.iter().flat_map(move |it| ["<", ">="].map(|symbol| other.infix(symbol, it)))
    });
    let conditions = conditions.chain(bounds);
    let atom = |condition: Formula| {
        let mut false_positives = 0;
        for (point, &target) in probe.points.iter().zip(&probe.targets) {
            let passes = (condition.at(point)? != 0) == keeps_losing;
            if (target != 0) != keeps_losing {
                false_positives = false_positives << 1 | u128::from(passes);
            } else if !passes {
                return None;
            }
        }
        Some(Atom { condition, false_positives })
    };
    conditions.filter_map(atom).collect()
}

/// `p * y - q * x` for small p and q.
fn lines(probe: &Probe<'_>) -> Vec<Formula> {
    let pair @ [a, b] = &probe.vocabulary.coordinates[..] else { return Vec::new() };
    let slopes = [(1, 2), (1, 3), (1, 4), (2, 3), (3, 4), (2, 5), (3, 5)];
    let axes = [[a.clone(), b.clone()], [b.clone(), a.clone()], [smallest(pair), largest(pair)]];
    axes.iter()
        .flat_map(|[x, y]| slopes.map(|(p, q)| y.with("*", p).infix("-", &x.with("*", q))))
        .collect()
}

/// The tightest conditions on `column` that keep all the P-positions, or else all the others. In the
/// second case each is written negated.
fn atoms(probe: &Probe<'_>, column: &Column<'_>, keeps_losing: bool) -> Vec<Atom> {
    const MAX_MODULUS: i128 = 64;
    let of_kind = |losing: bool| {
        let points = column.values.iter().zip(&probe.targets);
        points.filter(move |(_, target)| (**target != 0) == losing).map(|(x, _)| *x)
    };
    let (Some(least), Some(most)) = (of_kind(keeps_losing).min(), of_kind(keeps_losing).max())
    else {
        return Vec::new();
    };
    let mut atoms = Vec::new();
    let mut add = |keeps: &dyn Fn(i128) -> bool, write: &dyn Fn() -> Formula| {
        if !of_kind(!keeps_losing).all(keeps) {
            let false_positives = of_kind(!keeps_losing)
                .fold(0, |false_positives, x| false_positives << 1 | u128::from(keeps(x)));
            atoms.push(Atom { condition: write(), false_positives });
        }
    };
    let (x, equals) = (column.formula, if keeps_losing { "==" } else { "!=" });
    if least == most {
        add(&|x| x == least, &|| x.with(equals, least));
        return atoms;
    }
    add(&|x| x <= most, &|| if keeps_losing { x.with("<=", most) } else { x.with(">", most) });
    add(&|x| x >= least, &|| {
        if keeps_losing { x.with(">=", least) } else { x.with("<=", least - 1) }
    });
    let is_common = |modulus: &i128| of_kind(keeps_losing).all(|x| (x - least) % modulus == 0);
    if let Some(modulus) = (2..=MAX_MODULUS.min(most - least)).rev().find(is_common) {
        add(&|x| (x - least) % modulus == 0, &|| {
            x.with("%", modulus).with(equals, least.rem_euclid(modulus))
        });
    }
    atoms
}

/// The simplest one or two atoms with no false positive in common, or else a few picked greedily.
fn cover(atoms: &[Atom]) -> Option<Vec<Formula>> {
    const MAX_CONDITIONS: usize = 5;
    let singles = atoms.iter().filter(|atom| atom.false_positives == 0).map(|atom| vec![atom]);
    let pairs = pairs(atoms)
        .filter(|[a, b]| {
            a.false_positives & b.false_positives == 0
                && a.false_positives != 0
                && b.false_positives != 0
        })
        .map(Vec::from);
    let greedy = || {
        let (mut chosen, mut false_positives) = (Vec::new(), u128::MAX);
        let short = || atoms.iter().filter(|atom| atom.condition.size <= 2);
        while false_positives != 0 && chosen.len() < MAX_CONDITIONS {
            let next =
                short().min_by_key(|atom| (atom.false_positives & false_positives).count_ones())?;
            false_positives &= next.false_positives;
            chosen.push(next);
        }
        (false_positives == 0).then_some(chosen)
    };
    let size = |chosen: &Vec<&Atom>| chosen.iter().map(|atom| atom.condition.size + 1).sum::<u32>();
    let chosen = singles.chain(pairs).chain(greedy()).min_by_key(size)?;
    Some(chosen.into_iter().map(|atom| atom.condition.clone()).collect())
}
