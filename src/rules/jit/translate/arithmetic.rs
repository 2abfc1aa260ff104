//! Python's arithmetic on 64 bits. Where that is not enough, the code stops for the interpreter.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, InstBuilder};

use super::emit::Emitter;
use super::value::{Class, Int};
use crate::rules::object::number;
use crate::rules::syntax::tree::BinaryOp;

/// What a helper gives where it has no result.
pub const NO_RESULT: i64 = i64::MIN;

/// Integers up to this size are floats exactly.
const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;

pub type Helper = extern "C" fn(i64, i64) -> i64;

extern "C" fn power(base: i64, exponent: i64) -> i64 {
    number::small(BinaryOp::Pow, base, exponent).unwrap_or(NO_RESULT)
}

extern "C" fn float_power(base: f64, exponent: f64) -> f64 {
    base.powf(exponent)
}

/// The least and greatest of `op` at the corners of the bounds, if all fit.
fn interval_bounds(a: Int, b: Int, op: fn(i64, i64) -> Option<i64>) -> Option<(i64, i64)> {
    let all = [op(a.low, b.low)?, op(a.low, b.high)?, op(a.high, b.low)?, op(a.high, b.high)?];
    all.into_iter().min().zip(all.into_iter().max())
}

impl Emitter<'_> {
    /// `a op b`, for any operator but `/`.
    pub fn integers(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        if let Some(result) = a.known().zip(b.known()).and_then(|(a, b)| number::small(op, a, b))
            && !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
        {
            return Int::constant(result);
        }
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => self.add_sub_mul(op, a, b),
            BinaryOp::FloorDiv => self.divide(a, b).0,
            BinaryOp::Mod => self.divide(a, b).1,
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => self.bitwise(op, a, b),
            BinaryOp::Shl => {
                let (one, count) = (self.number(1), self.require_within(b, 0, 62));
                let bit = |count: i64| 1 << count.clamp(0, 62);
                let value = self.value(count);
                let factor =
                    Int::between(self.ins().ishl(one, value), bit(count.low), bit(count.high));
                self.add_sub_mul(BinaryOp::Mul, a, factor)
            }
            BinaryOp::Shr => {
                let count = self.require_within(b, 0, i64::MAX);
                let count = self.least(count, Int::constant(63));
                let (x, count) = (self.value(a), self.value(count));
                Int::between(self.ins().sshr(x, count), a.low.min(0), a.high.max(0))
            }
            BinaryOp::Pow => match (a.known(), b.known()) {
                (_, Some(2)) => self.add_sub_mul(BinaryOp::Mul, a, a),
                (Some(2), _) => self.integers(BinaryOp::Shl, Int::constant(1), b),
                _ => self.helper(power, a, b),
            },
            BinaryOp::Div => unreachable!("`/` gives a float"),
        }
    }

    pub fn helper(&mut self, helper: Helper, a: Int, b: Int) -> Int {
        let arguments = [self.value(a), self.value(b)];
        let result = Int::any(self.call(helper as *const (), I64, arguments));
        self.require_within(result, NO_RESULT + 1, i64::MAX)
    }

    fn add_sub_mul(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let (x, y) = (self.value(a), self.value(b));
        let bounds = match op {
            BinaryOp::Add => interval_bounds(a, b, i64::checked_add),
            BinaryOp::Sub => interval_bounds(a, b, i64::checked_sub),
            _ => interval_bounds(a, b, i64::checked_mul),
        };
        if let Some((low, high)) = bounds {
            let result = match op {
                BinaryOp::Add => self.ins().iadd(x, y),
                BinaryOp::Sub => self.ins().isub(x, y),
                _ => self.ins().imul(x, y),
            };
            let result = Int::between(result, low, high);
            let is_invariant = self.is_invariant(a) && self.is_invariant(b);
            return if is_invariant { self.hoisted(result) } else { result };
        }
        let (result, overflows) = match op {
            BinaryOp::Add => self.ins().sadd_overflow(x, y),
            BinaryOp::Sub => self.ins().ssub_overflow(x, y),
            _ => self.ins().smul_overflow(x, y),
        };
        let (stop, next) = (self.stop, self.builder.create_block());
        self.ins().brif(overflows, stop, &[], next, &[]);
        self.builder.switch_to_block(next);
        Int::any(result)
    }

    /// The quotient rounded down, and the remainder with the sign of `b`.
    pub fn divide(&mut self, a: Int, b: Int) -> (Int, Int) {
        self.require(b);
        if b.known() == Some(0) {
            return (b, b);
        }
        // The one quotient that overflows would trap.
        let a = self.require_within(a, -i64::MAX, i64::MAX);
        let (x, y) = (self.value(a), self.value(b));
        let (whole, rest) = if a.low >= 0 && b.low >= 0 {
            self.divide_naturals(x, y, a.high.max(b.high))
        } else {
            let whole = self.ins().sdiv(x, y);
            let product = self.ins().imul(whole, y);
            let rest = self.ins().isub(x, product);
            let signs = self.ins().bxor(rest, y);
            let differ = self.ins().sshr_imm_s(signs, 63);
            let borrow = self.ins().select(rest, differ, rest);
            let back = self.ins().band(borrow, y);
            (self.ins().iadd(whole, borrow), self.ins().iadd(rest, back))
        };
        let (low, high) = match (b.low, b.known()) {
            (_, Some(by @ 1..)) => (a.low.div_euclid(by), a.high.div_euclid(by)),
            (0.., _) => (a.low.min(0), a.high.max(0)),
            _ => (-a.size(), a.size()),
        };
        let rest =
            Int::between(rest, b.low.saturating_add(1).min(0), b.high.saturating_sub(1).max(0));
        (Int::between(whole, low, high), rest)
    }

    /// Many processors divide 32 bits several times as fast as 64.
    fn divide_naturals(
        &mut self,
        x: ir::Value,
        y: ir::Value,
        largest: i64,
    ) -> (ir::Value, ir::Value) {
        let whole = if u32::try_from(largest).is_ok() {
            let [x, y] = [x, y].map(|wide| self.ins().ireduce(ir::types::I32, wide));
            let whole = self.ins().udiv(x, y);
            self.ins().uextend(I64, whole)
        } else {
            self.ins().udiv(x, y)
        };
        let product = self.ins().imul(whole, y);
        (whole, self.ins().isub(x, product))
    }

    fn bitwise(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let (x, y) = (self.value(a), self.value(b));
        let result = match op {
            BinaryOp::And => self.ins().band(x, y),
            BinaryOp::Or => self.ins().bor(x, y),
            _ => self.ins().bxor(x, y),
        };
        // All the bits that are not copies of a sign bit.
        let bits = [a.low, a.high, b.low, b.high].into_iter().fold(0, |bits, x| bits | x.max(!x));
        let mask = i64::MAX >> (bits.leading_zeros() - 1);
        let (low, high) = match (op, a.low >= 0, b.low >= 0) {
            (BinaryOp::And, true, true) => (0, a.high.min(b.high)),
            (BinaryOp::And, true, _) => (0, a.high),
            (BinaryOp::And, _, true) => (0, b.high),
            (_, true, true) => (0, mask),
            _ => (!mask, mask),
        };
        let is_int = a.class == Class::Int || b.class == Class::Int;
        Int::between(result, low, high).of_class(if is_int {
            Class::Int
        } else {
            a.class.or(b.class)
        })
    }

    pub fn compare(&mut self, code: IntCC, a: Int, b: Int) -> Int {
        let (always, never) = match code {
            IntCC::Equal => {
                (a.known().is_some() && a.known() == b.known(), a.high < b.low || b.high < a.low)
            }
            IntCC::SignedLessThan => (a.high < b.low, a.low >= b.high),
            IntCC::SignedGreaterThan => (a.low > b.high, a.high <= b.low),
            _ => {
                let opposite =
                    self.compare(ir::condcodes::CondCode::complement(code), a, b).known();
                (opposite == Some(0), opposite == Some(1))
            }
        };
        if always || never {
            return Int::truth(always);
        }
        let (x, y) = (self.value(a), self.value(b));
        let holds = self.ins().icmp(code, x, y);
        self.flag(holds)
    }

    fn flag(&mut self, byte: ir::Value) -> Int {
        Int::between(self.ins().uextend(I64, byte), 0, 1).of_class(Class::Bool)
    }

    /// `yes` if `condition` is not 0, and otherwise `no`.
    pub fn select(&mut self, condition: Int, yes: Int, no: Int) -> Int {
        let Some(test) = condition.value else { return if condition.low != 0 { yes } else { no } };
        let (x, y) = (self.value(yes), self.value(no));
        let chosen = self.ins().select(test, x, y);
        Int::between(chosen, yes.low.min(no.low), yes.high.max(no.high))
            .of_class(yes.class.or(no.class))
    }

    /// `min(a, b)`
    pub fn least(&mut self, a: Int, b: Int) -> Int {
        let is_less = self.compare(IntCC::SignedLessThan, b, a);
        self.select(is_less, b, a).within(i64::MIN, a.high.min(b.high))
    }

    /// `max(a, b)`
    pub fn greatest(&mut self, a: Int, b: Int) -> Int {
        let is_greater = self.compare(IntCC::SignedGreaterThan, b, a);
        self.select(is_greater, b, a).within(a.low.max(b.low), i64::MAX)
    }

    pub fn absolute(&mut self, a: Int) -> Int {
        let opposite = self.integers(BinaryOp::Sub, Int::constant(0), a);
        self.greatest(a.of_class(Class::Int), opposite).within(0, i64::MAX)
    }

    pub fn float_of(&mut self, int: Int) -> ir::Value {
        let exact = self.require_within(int, -EXACT, EXACT);
        let value = self.value(exact);
        self.ins().fcvt_from_sint(F64, value)
    }

    /// `x op y` for floats. Where Python has an error there is no finite result.
    pub fn floats(&mut self, op: BinaryOp, x: ir::Value, y: ir::Value) -> Option<ir::Value> {
        let result = match op {
            BinaryOp::Add => self.ins().fadd(x, y),
            BinaryOp::Sub => self.ins().fsub(x, y),
            BinaryOp::Mul => self.ins().fmul(x, y),
            BinaryOp::Div => self.ins().fdiv(x, y),
            BinaryOp::Pow => self.call(float_power as *const (), F64, [x, y]),
            _ => return None,
        };
        Some(self.require_below(result, f64::INFINITY))
    }

    pub fn require_below(&mut self, x: ir::Value, size: f64) -> ir::Value {
        let (absolute, size) = (self.ins().fabs(x), self.ins().f64const(size));
        let is_below = self.compare_floats(FloatCC::LessThan, absolute, size);
        self.require(is_below);
        x
    }

    pub fn compare_floats(&mut self, code: FloatCC, x: ir::Value, y: ir::Value) -> Int {
        let holds = self.ins().fcmp(code, x, y);
        self.flag(holds)
    }

    /// `int(x)`
    pub fn truncate(&mut self, x: ir::Value) -> Int {
        self.require_below(x, EXACT as f64);
        Int::between(self.ins().fcvt_to_sint_sat(I64, x), -EXACT, EXACT)
    }
}
