//! Arithmetic as Python does it, within 128 bits.

use super::Object;
use crate::base::{Error, Result};
use crate::rules::syntax::tree::{BinaryOp, UnaryOp};

#[cold]
pub fn overflow() -> Error {
    Error::input("overflow: the result does not fit in 128 bits")
}

#[cold]
fn by_zero() -> Error {
    Error::input("division by zero")
}

/// Adds help to an error about a float that stands where an integer should.
pub fn suggest_integer(error: Error, float: f64) -> Error {
    let written = format!("{float:e}");
    match written.split_once('e').map(|(digits, power)| (digits, power.parse::<u32>())) {
        Some(("1", Ok(power @ 3..))) => {
            error.help(format!("`{written}` is a float; the integer is `10**{power}`"))
        }
        Some((digit, Ok(power @ 3..))) if digit.len() == 1 => {
            error.help(format!("`{written}` is a float; the integer is `{digit} * 10**{power}`"))
        }
        _ => error.help("`/` and numbers with a point give floats; `//` gives an integer"),
    }
}

/// The usual case of [`binary`]: the result of two small integers, if it is one too.
#[inline(always)]
pub fn small(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv => (b > 0).then(|| a.div_euclid(b)),
        BinaryOp::Mod => (b > 0).then(|| a.rem_euclid(b)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Shl => ((0..64).contains(&b) && (a << b) >> b == a).then(|| a << b),
        BinaryOp::Shr => (b >= 0).then(|| a >> b.min(63)),
        BinaryOp::Pow => a.checked_pow(u32::try_from(b).ok()?),
        BinaryOp::Div => None,
    }
}

/// `a op b`, if both are numbers that `op` applies to.
pub fn binary(op: BinaryOp, a: &Object, b: &Object) -> Option<Result<Object>> {
    let is_bool = |object| matches!(object, &Object::True | &Object::False);
    match (a.as_integer(), b.as_integer()) {
        (Some(x), Some(y)) => Some(integers(op, x, y).map(|result| match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor if is_bool(a) && is_bool(b) => {
                result.truth().into()
            }
            _ => result,
        })),
        _ => Some(floats(op, a.as_float()?, b.as_float()?)?.map(Object::from)),
    }
}

fn integers(op: BinaryOp, a: i128, b: i128) -> Result<Object> {
    let result = match op {
        BinaryOp::Div | BinaryOp::FloorDiv | BinaryOp::Mod if b == 0 => return Err(by_zero()),
        BinaryOp::Shl | BinaryOp::Shr if b < 0 => {
            return Err(Error::input("a shift count cannot be negative"));
        }
        BinaryOp::Div => return Ok(quotient(a, b).into()),
        BinaryOp::Pow if b < 0 => return float_power(a as f64, b as f64).map(Object::from),
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::FloorDiv => {
            a.checked_div(b).map(|whole| whole - i128::from(a % b != 0 && (a < 0) != (b < 0)))
        }
        BinaryOp::Mod => Some(modulo(a, b)),
        // Past 128, only the parity of the exponent can matter.
        BinaryOp::Pow => a.checked_pow(b.min(128 + b % 2) as u32),
        BinaryOp::Shl if a == 0 => Some(0),
        BinaryOp::Shl => (b < 128 && (a << b) >> b == a).then(|| a << b),
        BinaryOp::Shr => Some(a >> b.min(127)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
    };
    result.map(Object::from).ok_or_else(overflow)
}

/// The remainder with the sign of `b`, which is not 0.
pub fn modulo(a: i128, b: i128) -> i128 {
    let rest = a.wrapping_rem(b);
    if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
}

/// `a / b` rounded once, where turning each into a float first would round three times.
fn quotient(a: i128, b: i128) -> f64 {
    const EXACT: u128 = 1 << f64::MANTISSA_DIGITS;
    let (top, bottom) = (a.unsigned_abs(), b.unsigned_abs());
    if a == 0 || top.max(bottom) <= EXACT {
        return a as f64 / b as f64;
    }
    let (mut whole, mut rest, mut shift) = (top / bottom, top % bottom, 0);
    while whole < EXACT << 2 {
        let bit = rest << 1 >= bottom;
        rest = (rest << 1) - if bit { bottom } else { 0 };
        (whole, shift) = (whole << 1 | u128::from(bit), shift + 1);
    }
    let size = (whole | u128::from(rest != 0)) as f64 * 0.5_f64.powi(shift);
    if (a < 0) == (b < 0) { size } else { -size }
}

fn floats(op: BinaryOp, a: f64, b: f64) -> Option<Result<f64>> {
    Some(Ok(match op {
        BinaryOp::Div | BinaryOp::FloorDiv | BinaryOp::Mod if b == 0.0 => {
            return Some(Err(by_zero()));
        }
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::FloorDiv => float_divmod(a, b).0,
        BinaryOp::Mod => float_divmod(a, b).1,
        BinaryOp::Pow => return Some(float_power(a, b)),
        _ => return None,
    }))
}

fn float_divmod(a: f64, b: f64) -> (f64, f64) {
    let rest = a % b;
    let whole = ((a - rest) / b).round();
    let (whole, rest) = if rest != 0.0 && (rest < 0.0) != (b < 0.0) {
        (whole - 1.0, rest + b)
    } else {
        (whole, rest)
    };
    (if whole == 0.0 { whole.copysign(a / b) } else { whole }, rest.copysign(b))
}

pub fn float_power(base: f64, exponent: f64) -> Result<f64> {
    let power = base.powf(exponent);
    if power.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(power)
    } else if base == 0.0 {
        Err(by_zero())
    } else if power.is_nan() {
        Err(Error::input("a negative number has no real fractional power"))
    } else {
        Err(Error::input("overflow: the result does not fit in a float"))
    }
}

pub fn unary(op: UnaryOp, operand: &Object) -> Result<Object> {
    match (op, operand) {
        (UnaryOp::Minus, Object::Float(real)) => Ok((-real.get()).into()),
        (UnaryOp::Plus, Object::Float(_)) => Ok(operand.clone()),
        (UnaryOp::Invert, _) => Ok((!operand.integer()?).into()),
        (_, _) => {
            let number = operand.as_integer().ok_or_else(|| operand.is_not("a number"))?;
            let result = if op == UnaryOp::Minus { number.checked_neg() } else { Some(number) };
            result.map(Object::from).ok_or_else(overflow)
        }
    }
}

/// The integer that a whole float equals.
pub fn to_integer(whole: f64) -> Result<Object> {
    if whole.is_nan() {
        return Err(Error::input("NaN cannot become an integer"));
    }
    (whole.abs() < i128::MAX as f64).then(|| (whole as i128).into()).ok_or_else(overflow)
}
