//! The module `math`, and the methods of numbers.

use std::f64::consts;

use super::{MANY, Native, method, native};
use crate::base::value::gcd;
use crate::base::{Error, Result};
use crate::rules::interpreter::{Arguments, Interpreter, Iter};
use crate::rules::object::Object;
use crate::rules::object::number::{self, overflow};
use crate::rules::syntax::tree::BinaryOp;

pub static CONSTANTS: &[(&str, f64)] =
    &[("pi", consts::PI), ("tau", consts::TAU), ("e", consts::E), ("inf", f64::INFINITY)];

pub static FUNCTIONS: &[Native] = &[
    native("isqrt", 1..=1, |_, a| exact(natural(&a[0])?.isqrt())),
    native("gcd", 0..=MANY, |_, a| fold(a, 0, |x, y| Some(gcd(x, y)))),
    native("lcm", 0..=MANY, |_, a| fold(a, 1, |x, y| (x / gcd(x, y).max(1)).checked_mul(y))),
    native("factorial", 1..=1, |_, a| falling(natural(&a[0])?, natural(&a[0])?)),
    native("perm", 1..=2, |_, a| {
        falling(natural(&a[0])?, natural(a.optional(1, "").unwrap_or(&a[0]))?)
    }),
    native("comb", 2..=2, comb),
    native("prod", 1..=1, prod).with(&["start"]),
    native("floor", 1..=1, |_, a| rounded(&a[0], f64::floor)),
    native("ceil", 1..=1, |_, a| rounded(&a[0], f64::ceil)),
    native("trunc", 1..=1, |_, a| rounded(&a[0], f64::trunc)),
    native("fabs", 1..=1, |_, a| real(&a[0], f64::abs)),
    native("sqrt", 1..=1, |_, a| real(&a[0], f64::sqrt)),
    native("cbrt", 1..=1, |_, a| real(&a[0], f64::cbrt)),
    native("exp", 1..=1, |_, a| real(&a[0], f64::exp)),
    native("log", 1..=2, log),
    native("log2", 1..=1, |_, a| real(&a[0], f64::log2)),
    native("log10", 1..=1, |_, a| real(&a[0], f64::log10)),
    native("sin", 1..=1, |_, a| real(&a[0], f64::sin)),
    native("cos", 1..=1, |_, a| real(&a[0], f64::cos)),
    native("tan", 1..=1, |_, a| real(&a[0], f64::tan)),
    native("asin", 1..=1, |_, a| real(&a[0], f64::asin)),
    native("acos", 1..=1, |_, a| real(&a[0], f64::acos)),
    native("atan", 1..=1, |_, a| real(&a[0], f64::atan)),
    native("atan2", 2..=2, |_, a| Ok(a[0].float()?.atan2(a[1].float()?).into())),
    native("hypot", 2..=2, |_, a| Ok(a[0].float()?.hypot(a[1].float()?).into())),
    native("copysign", 2..=2, |_, a| Ok(a[0].float()?.copysign(a[1].float()?).into())),
    native("pow", 2..=2, |_, a| {
        number::float_power(a[0].float()?, a[1].float()?).map(Object::from)
    }),
    native("isclose", 2..=2, is_close).with(&["rel_tol", "abs_tol"]),
    native("isfinite", 1..=1, |_, a| Ok(a[0].float()?.is_finite().into())),
    native("isinf", 1..=1, |_, a| Ok(a[0].float()?.is_infinite().into())),
];

pub static OF_INTEGERS: &[Native] = &[
    method("bit_length", 1..=1, |_, a| exact((128 - size(&a[0])?.leading_zeros()).into())),
    method("bit_count", 1..=1, |_, a| exact(size(&a[0])?.count_ones().into())),
];

pub static OF_FLOATS: &[Native] =
    &[method("is_integer", 1..=1, |_, a| Ok((a[0].float()?.fract() == 0.0).into()))];

fn size(number: &Object) -> Result<u128> {
    number.integer().map(i128::unsigned_abs)
}

pub fn natural(number: &Object) -> Result<u128> {
    u128::try_from(number.integer()?).map_err(|_| number.is_not("0 or more"))
}

pub fn exact(number: u128) -> Result<Object> {
    i128::try_from(number).map(Object::from).map_err(|_| overflow())
}

fn fold(a: Arguments, start: u128, join: fn(u128, u128) -> Option<u128>) -> Result<Object> {
    exact(
        a.iter()
            .try_fold(start, |total, number| join(total, size(number)?).ok_or_else(overflow))?,
    )
}

/// n (n - 1) ... with `k` factors.
fn falling(n: u128, k: u128) -> Result<Object> {
    let product = if k > n { Some(0) } else { (n - k + 1..=n).try_fold(1, u128::checked_mul) };
    exact(product.ok_or_else(overflow)?)
}

fn comb(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (n, k) = (natural(&a[0])?, natural(&a[1])?);
    let Some(others) = n.checked_sub(k) else { return Ok(Object::Int(0)) };
    // Dividing first means that only a result that is too large can overflow.
    let next = |ways: u128, chosen: u128| {
        let common = gcd(ways, chosen);
        (ways / common).checked_mul((n + 1 - chosen) / (chosen / common))
    };
    exact((1..=k.min(others)).try_fold(1, next).ok_or_else(overflow)?)
}

fn prod(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let mut factors = Iter::of(a[0].copy())?;
    let mut product = a.keyword("start").cloned().unwrap_or(Object::Int(1));
    while let Some(factor) = factors.next(vm)? {
        product = vm.binary(BinaryOp::Mul, product, factor)?;
    }
    Ok(product)
}

fn rounded(number: &Object, round: fn(f64) -> f64) -> Result<Object> {
    match number.as_integer() {
        Some(whole) => Ok(whole.into()),
        None => number::to_integer(round(number.float()?)),
    }
}

fn real(argument: &Object, function: fn(f64) -> f64) -> Result<Object> {
    let x = argument.float()?;
    match function(x) {
        y if y.is_finite() || y.is_infinite() && x.is_infinite() => Ok(y.into()),
        _ => Err(Error::input(format!("this has no finite real value at {}", argument.brief()))),
    }
}

fn log(vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    let natural = real(&a[0], f64::ln)?;
    match a.get(1) {
        Some(base) => vm.binary(BinaryOp::Div, natural, real(base, f64::ln)?),
        None => Ok(natural),
    }
}

fn is_close(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    let (x, y) = (a[0].float()?, a[1].float()?);
    let relative = a.keyword("rel_tol").map_or(Ok(1e-9), Object::float)?;
    let absolute = a.keyword("abs_tol").map_or(Ok(0.0), Object::float)?;
    let (gap, allowed) = ((x - y).abs(), absolute.max(relative * x.abs().max(y.abs())));
    Ok((x == y || gap.is_finite() && gap <= allowed).into())
}

/// `pow(base, exponent, modulus)`
pub fn modular_power(base: i128, exponent: i128, modulus: i128) -> Result<i128> {
    let size = modulus.checked_abs().ok_or_else(overflow)?;
    if size == 0 {
        return Err(Error::input("the modulus cannot be zero"));
    }
    let mut base = base.rem_euclid(size);
    if exponent < 0 {
        base = inverse(base, size)
            .ok_or_else(|| Error::input(format!("{base} has no inverse modulo {modulus}")))?;
    }
    let size = size as u128;
    let times = |a: u128, b: u128| match a.checked_mul(b) {
        Some(product) => product % size,
        None => by_doubling(a, b, 0, |x, y| (x + y) % size),
    };
    let power = by_doubling(base as u128, exponent.unsigned_abs(), 1 % size, times);
    Ok(number::modulo(power as i128, modulus))
}

/// `count` copies of `item` under an associative `join`.
fn by_doubling(
    mut item: u128,
    mut count: u128,
    unit: u128,
    join: impl Fn(u128, u128) -> u128,
) -> u128 {
    let mut total = unit;
    while count > 0 {
        if count & 1 == 1 {
            total = join(total, item);
        }
        (item, count) = (join(item, item), count >> 1);
    }
    total
}

fn inverse(number: i128, modulus: i128) -> Option<i128> {
    let ((mut a, mut x), (mut b, mut y)) = ((number, 1_i128), (modulus, 0_i128));
    while b != 0 {
        (a, x, b, y) = (b, y, a % b, x.wrapping_sub((a / b).wrapping_mul(y)));
    }
    (a == 1).then(|| x.rem_euclid(modulus))
}
