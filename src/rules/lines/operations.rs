//! The operations of a rule as formulas. One that is not linear in pieces stays opaque, and can
//! only be evaluated for one position at a time.

use super::NotLinear;
use super::formula::{Atom, FALSE, Formula, Formulas, TRUE};
use crate::rules::ir::{Binary, Compare, FloatOp, Op, Unary, WordOp};

/// One that takes a single operand ignores the second.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Unary(Unary),
    Binary(Binary),
    Word(WordOp),
    Float(FloatOp),
    CompareFloats(Compare),
    /// Reads a constant of the program.
    Load,
}

impl Operator {
    /// `None` where it fails.
    pub fn apply(self, x: i64, y: i64, data: &[i64]) -> Option<i64> {
        match self {
            Self::Unary(operator) => operator.apply(x),
            Self::Binary(operator) => operator.apply(x, y),
            Self::Word(operator) => Some(operator.apply(x, y)),
            Self::Float(operator) => operator.apply(x, y),
            Self::CompareFloats(comparison) => {
                let [x, y] = [x, y].map(|bits| f64::from_bits(bits as u64));
                Some(comparison.holds(x, y).into())
            }
            Self::Load => data.get(usize::try_from(x).ok()?).copied(),
        }
    }
}

/// The result of `op` on `operands`, and the condition on which it fails.
pub fn compute(
    op: &Op,
    operands: &[Formula],
    f: &mut Formulas,
) -> Result<(Formula, Formula), NotLinear> {
    let [x, y, z] = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or(FALSE));
    let result = match *op {
        Op::Both(..) => f.both(x, y),
        Op::Either(..) => f.either(x, y),
        Op::Select(..) => f.of(Atom::Select(x, y, z)),
        Op::Compare(comparison, ..) => compare(f, comparison, x, [y, y]),
        Op::Unary(Unary::Abs, _) => {
            let negated = f.times(-1, x);
            f.max(x, negated)
        }
        Op::Unary(operator, _) => return Ok(opaque(f, Operator::Unary(operator), x, y)),
        Op::Binary(operator, ..) => match piecewise_linear(f, operator, x, y) {
            Some(result) => result,
            None => return Ok(opaque(f, Operator::Binary(operator), x, y)),
        },
        Op::Word(operator, ..) => on_addresses(f, operator, x, y),
        Op::Float(FloatOp::FromInt, ..) if f.counters(x) != 0 => {
            let (negated, limit) = (f.times(-1, x), f.int(1 << f64::MANTISSA_DIGITS));
            let size = f.max(x, negated);
            let float = f.of(Atom::Apply(Operator::Float(FloatOp::FromInt), x, FALSE));
            return Ok((float, f.at_least(size, limit, 1)));
        }
        Op::Float(operator, ..) => return Ok(opaque(f, Operator::Float(operator), x, y)),
        Op::CompareFloats(comparison, ..) => return Ok(compare_floats(f, comparison, x, y)),
        // The program has checked the address.
        Op::Load { offset, .. } => {
            let address = f.add(x, offset, TRUE);
            f.of(Atom::Apply(Operator::Load, address, FALSE))
        }
        _ => return Err(NotLinear),
    };
    Ok((result, FALSE))
}

fn opaque(f: &mut Formulas, operator: Operator, x: Formula, y: Formula) -> (Formula, Formula) {
    (f.of(Atom::Apply(operator, x, y)), f.of(Atom::Fails(operator, x, y)))
}

/// Compares the integer `x` with a number that has this floor and this ceiling.
fn compare(
    f: &mut Formulas,
    comparison: Compare,
    x: Formula,
    [floor, ceiling]: [Formula; 2],
) -> Formula {
    match comparison {
        Compare::Eq => {
            let sides = (f.at_least(x, ceiling, 0), f.at_least(floor, x, 0));
            f.both(sides.0, sides.1)
        }
        Compare::Ne => {
            let equal = compare(f, Compare::Eq, x, [floor, ceiling]);
            f.not(equal)
        }
        Compare::Lt => f.at_least(ceiling, x, 1),
        Compare::Le => f.at_least(floor, x, 0),
        Compare::Gt => f.at_least(x, floor, 1),
        Compare::Ge => f.at_least(x, ceiling, 0),
    }
}

/// `k <= n / 2` becomes a comparison of integers, if `k` changes in a loop.
fn compare_floats(
    f: &mut Formulas,
    comparison: Compare,
    x: Formula,
    y: Formula,
) -> (Formula, Formula) {
    let integer = |float| match f.as_atom(float).filter(|_| f.counters(float) != 0) {
        Some(Atom::Apply(Operator::Float(FloatOp::FromInt), integer, _)) => Some(integer),
        _ => None,
    };
    let (comparison, integer, float) = match (integer(x), integer(y)) {
        (Some(integer), _) => (comparison, integer, y),
        (_, Some(integer)) => (mirrored(comparison), integer, x),
        _ => return (f.of(Atom::Apply(Operator::CompareFloats(comparison), x, y)), FALSE),
    };
    let (whole, fails) = opaque(f, Operator::Float(FloatOp::ToInt), float, FALSE);
    let back = f.of(Atom::Apply(Operator::Float(FloatOp::FromInt), whole, FALSE));
    let rounded = [(Compare::Gt, -1), (Compare::Lt, 1)].map(|(misses, mend)| {
        let misses = f.of(Atom::Apply(Operator::CompareFloats(misses), back, float));
        f.add(whole, mend, misses)
    });
    (compare(f, comparison, integer, rounded), fails)
}

fn mirrored(comparison: Compare) -> Compare {
    match comparison {
        Compare::Lt => Compare::Gt,
        Compare::Le => Compare::Ge,
        Compare::Gt => Compare::Lt,
        Compare::Ge => Compare::Le,
        Compare::Eq | Compare::Ne => comparison,
    }
}

/// Addresses and lengths are far too small to wrap.
fn on_addresses(f: &mut Formulas, operator: WordOp, x: Formula, y: Formula) -> Formula {
    match (operator, f.constant(y)) {
        (WordOp::Add, _) => f.add(x, 1, y),
        (WordOp::Sub, _) => f.add(x, -1, y),
        (WordOp::Mul, Some(width @ 0..=0xffff)) => f.times(width, x),
        (WordOp::Below, Some(0..)) => {
            let sides = (f.at_least(x, FALSE, 0), f.at_least(y, x, 1));
            f.both(sides.0, sides.1)
        }
        _ => f.of(Atom::Apply(Operator::Word(operator), x, y)),
    }
}

/// The result of an operation that is linear in pieces, and so cannot fail.
fn piecewise_linear(f: &mut Formulas, operator: Binary, x: Formula, y: Formula) -> Option<Formula> {
    let remainder = |f: &mut Formulas, divisor: i64| {
        let quotient = f.of(Atom::Quotient(x, divisor));
        f.add(x, -divisor, quotient)
    };
    Some(match (operator, f.constant(y)) {
        (Binary::Add, _) => f.add(x, 1, y),
        (Binary::Sub, _) => f.add(x, -1, y),
        (Binary::Min, _) => f.of(Atom::Min(x, y)),
        (Binary::Max, _) => f.max(x, y),
        (Binary::Mul, Some(factor)) => f.times(factor, x),
        (Binary::Mul, None) => f.times(f.constant(x)?, y),
        (Binary::FloorDiv, Some(divisor @ 1..)) => f.of(Atom::Quotient(x, divisor)),
        (Binary::FloorDiv, Some(divisor @ -0xffff..=-1)) => {
            let negated = f.times(-1, x);
            f.of(Atom::Quotient(negated, -divisor))
        }
        (Binary::Mod, Some(divisor @ 1..)) => remainder(f, divisor),
        (Binary::Shl, Some(count @ 0..62)) => f.times(1 << count, x),
        (Binary::Shr, Some(count @ 0..62)) => f.of(Atom::Quotient(x, 1 << count)),
        (Binary::And, Some(mask @ 0..=0xffff)) if mask & (mask + 1) == 0 => remainder(f, mask + 1),
        (Binary::Gcd, Some(divisor @ 1..)) => {
            let rest = remainder(f, divisor);
            f.of(Atom::Apply(Operator::Binary(operator), rest, y))
        }
        _ => return None,
    })
}
