//! P-positions that solve simultaneous linear equations: `a + b == d + e and b + c == e + f`.

use crate::base::value::gcd;
use crate::laws::pattern::formula::Formula;
use crate::laws::pattern::probe::Probe;

/// A multiple of each coordinate and then a constant, which add up to 0.
type Equation = Vec<i128>;

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    let coordinates = &probe.vocabulary.coordinates;
    if !probe.is_truth() || coordinates.len() < 2 {
        return None;
    }
    // Each P-position leaves those combinations of the equations so far that it satisfies.
    let size = coordinates.len() + 1;
    let unit = |at| (0..size).map(|other| i128::from(at == other)).collect::<Equation>();
    let mut equations = Vec::from_iter((0..size).map(unit));
    for (point, _) in probe.points.iter().zip(&probe.targets).filter(|(_, target)| **target != 0) {
        let error = |equation: &Equation| {
            let numbers = point[..size - 1].iter().chain(&[1]);
            equation.iter().zip(numbers).map(|(factor, &x)| factor * i128::from(x)).sum::<i128>()
        };
        let Some(broken) = equations.iter().position(|it| error(it) != 0) else { continue };
        let broken = equations.remove(broken);
        for equation in &mut equations {
            *equation = combined(equation, error(&broken), &broken, -error(equation))?;
        }
    }
    if equations.is_empty() || equations.len() == size {
        return None;
    }
    shorten(&mut equations);
    equations.sort_by_key(|equation| equation.iter().position(|&factor| factor != 0));
    let written = equations.iter().map(|equation| written(equation, coordinates));
    Some(Formula::chain("and", &written.collect::<Option<Vec<_>>>()?))
}

/// `p * a + q * b` in its lowest terms, unless those are too large to be a law.
fn combined(a: &Equation, p: i128, b: &Equation, q: i128) -> Option<Equation> {
    const LARGEST: i128 = 1 << 24;
    let sum = Vec::from_iter(a.iter().zip(b).map(|(a, b)| p * a + q * b));
    let shared = sum.iter().fold(0, |shared, &factor| gcd(shared, factor)).abs().max(1);
    sum.into_iter().map(|factor| Some(factor / shared).filter(|it| it.abs() < LARGEST)).collect()
}

/// Cancels a term of one equation by another, for as long as that makes it simpler.
fn shorten(equations: &mut [Equation]) {
    let weight =
        |it: &Equation| it.iter().map(|factor| factor.abs() + factor.signum().abs()).sum::<i128>();
    let (count, size) = (equations.len(), equations[0].len());
    loop {
        let pairs = (0..count).flat_map(|at| (0..count).map(move |other| (at, other)));
        let mut choices = pairs.flat_map(|pair| (0..size).map(move |term| (pair, term)));
        let simpler = choices.find_map(|((at, other), term)| {
            let (own, other) = (&equations[at], Some(&equations[other]).filter(|_| at != other)?);
            let new = combined(own, other[term], other, -own[term]).filter(|_| other[term] != 0)?;
            (weight(&new) < weight(own)).then_some((at, new))
        });
        let Some((at, new)) = simpler else { return };
        equations[at] = new;
    }
}

/// With its first coordinate on the left, and every multiple positive.
fn written(equation: &Equation, coordinates: &[Formula]) -> Option<Formula> {
    let (constant, factors) = equation.split_last()?;
    let sign = factors.iter().find(|&&factor| factor != 0)?.signum();
    let side = |wanted: i128| {
        let terms = factors.iter().zip(coordinates).filter(|(factor, _)| factor.signum() == wanted);
        terms.map(|(factor, x)| x.with("*", factor.abs())).reduce(|sum, term| sum.infix("+", &term))
    };
    let constant = -sign * constant;
    let right =
        side(-sign).map_or_else(|| Formula::constant(constant), |sum| sum.with("+", constant));
    Some(side(sign)?.infix("==", &right))
}
