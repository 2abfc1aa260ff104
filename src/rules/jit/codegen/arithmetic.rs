//! Python's arithmetic on 64 bits. A check is left out wherever the bounds show that it passes.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::emit::{Emitter, Int};
use crate::rules::ir::{Binary, Compare, FloatOp, Unary, WordOp};
use crate::rules::jit::bounds::Interval;

/// What the functions below give where they have no result.
const NO_RESULT: i64 = i64::MIN;

extern "C" fn power(base: i64, exponent: i64) -> i64 {
    Binary::Pow.apply(base, exponent).unwrap_or(NO_RESULT)
}

extern "C" fn isqrt(number: i64, _: i64) -> i64 {
    Unary::Isqrt.apply(number).unwrap_or(NO_RESULT)
}

extern "C" fn gcd(a: i64, b: i64) -> i64 {
    Binary::Gcd.apply(a, b).unwrap_or(NO_RESULT)
}

extern "C" fn nim_product(a: i64, b: i64) -> i64 {
    Binary::NimProduct.apply(a, b).unwrap_or(NO_RESULT)
}

extern "C" fn float_power(base: f64, exponent: f64) -> f64 {
    base.powf(exponent)
}

impl Emitter<'_> {
    pub(super) fn unary(&mut self, op: Unary, a: Int) -> Value {
        match op {
            Unary::Abs => {
                let a = self.require_within(a, Interval::new(-i64::MAX, i64::MAX));
                self.magnitude(a)
            }
            Unary::BitLength => {
                let (size, bits) = (self.magnitude(a), self.number(64));
                let zeros = self.ins().clz(size);
                self.ins().isub(bits, zeros)
            }
            Unary::BitCount => {
                let size = self.magnitude(a);
                self.ins().popcnt(size)
            }
            Unary::V2 => {
                self.require(a.value);
                self.ins().ctz(a.value)
            }
            Unary::Isqrt => self.call_partial(isqrt, a, a),
        }
    }

    /// The absolute value, unsigned.
    fn magnitude(&mut self, a: Int) -> Value {
        if a.bounds.low >= 0 { a.value } else { self.ins().iabs(a.value) }
    }

    pub(super) fn binary(&mut self, op: Binary, a: Int, b: Int) -> Value {
        let (x, y) = (a.value, b.value);
        match op {
            Binary::Add | Binary::Sub | Binary::Mul => self.add_sub_mul(op, a, b),
            Binary::FloorDiv => self.divide(a, b).0,
            Binary::Mod => self.divide(a, b).1,
            Binary::And => self.ins().band(x, y),
            Binary::Or => self.ins().bor(x, y),
            Binary::Xor => self.ins().bxor(x, y),
            Binary::Min => self.ins().smin(x, y),
            Binary::Max => self.ins().smax(x, y),
            Binary::Shl => {
                let count = self.require_within(b, Interval::new(0, 63));
                let shifted = self.ins().ishl(x, y);
                if a.bounds.checked(op, count.bounds).is_none() {
                    let back = self.ins().sshr(shifted, y);
                    let is_whole = self.ins().icmp(IntCC::Equal, back, x);
                    self.require(is_whole);
                }
                shifted
            }
            Binary::Shr => {
                let (count, most) = (self.require_within(b, Interval::NATURAL), self.number(63));
                let count = if count.bounds.high > 63 { self.ins().smin(y, most) } else { y };
                self.ins().sshr(x, count)
            }
            Binary::Pow => match (a.bounds.known(), b.bounds.known()) {
                (_, Some(2)) => self.add_sub_mul(Binary::Mul, a, a),
                (Some(2), _) => {
                    let one = self.constant(1);
                    self.binary(Binary::Shl, one, b)
                }
                _ => self.call_partial(power, a, b),
            },
            Binary::Gcd => self.call_partial(gcd, a, b),
            Binary::NimProduct => self.call_partial(nim_product, a, b),
        }
    }

    fn call_partial(&mut self, function: extern "C" fn(i64, i64) -> i64, a: Int, b: Int) -> Value {
        let result = self.call(function as *const (), I64, &[a.value, b.value]);
        let is_missing = self.ins().icmp_imm_s(IntCC::Equal, result, NO_RESULT);
        self.fail_if(is_missing);
        result
    }

    fn add_sub_mul(&mut self, op: Binary, a: Int, b: Int) -> Value {
        let (x, y) = (a.value, b.value);
        if let Some(bounds) = a.bounds.checked(op, b.bounds) {
            let result = match op {
                Binary::Add => self.ins().iadd(x, y),
                Binary::Sub => self.ins().isub(x, y),
                _ => return self.ins().imul(x, y),
            };
            let is_invariant = self.is_invariant(a) && self.is_invariant(b);
            let is_hoisted = is_invariant && bounds.known().is_none();
            return if is_hoisted { self.hoisted(result) } else { result };
        }
        // A step of known sign overflows if it goes the wrong way. That is quicker to test than a flag.
        let (result, overflows) = match op {
            Binary::Add | Binary::Sub if b.bounds.low >= 0 || b.bounds.high <= 0 => {
                let is_sum = op == Binary::Add;
                let result = if is_sum { self.ins().iadd(x, y) } else { self.ins().isub(x, y) };
                let rises = is_sum == (b.bounds.low >= 0);
                let wrong = if rises { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                (result, self.ins().icmp(wrong, result, x))
            }
            Binary::Add => self.ins().sadd_overflow(x, y),
            Binary::Sub => self.ins().ssub_overflow(x, y),
            _ => self.ins().smul_overflow(x, y),
        };
        self.fail_if(overflows);
        result
    }

    pub(super) fn compare(&mut self, compare: Compare, a: Int, b: Int) -> Value {
        let quick = b.bounds.known().and_then(|it| self.compare_remainder(compare, a.value, it));
        let code = match compare {
            Compare::Eq => IntCC::Equal,
            Compare::Ne => IntCC::NotEqual,
            Compare::Lt => IntCC::SignedLessThan,
            Compare::Le => IntCC::SignedLessThanOrEqual,
            Compare::Gt => IntCC::SignedGreaterThan,
            Compare::Ge => IntCC::SignedGreaterThanOrEqual,
        };
        let holds = quick.unwrap_or_else(|| self.ins().icmp(code, a.value, b.value));
        self.ins().uextend(I64, holds)
    }

    pub(super) fn word(&mut self, op: WordOp, x: Value, y: Value) -> Value {
        match op {
            WordOp::Add => self.ins().iadd(x, y),
            WordOp::Sub => self.ins().isub(x, y),
            WordOp::Mul => self.ins().imul(x, y),
            WordOp::Shl => self.ins().ishl(x, y),
            WordOp::Shr => self.ins().ushr(x, y),
            WordOp::Below => {
                let holds = self.ins().icmp(IntCC::UnsignedLessThan, x, y);
                self.ins().uextend(I64, holds)
            }
            WordOp::CountOnes => self.ins().popcnt(x),
            WordOp::TrailingZeros => self.ins().ctz(x),
        }
    }

    pub(super) fn float(&mut self, op: FloatOp, a: Int, b: Int) -> Value {
        let [x, y] = [a, b].map(|it| self.ins().bitcast(F64, MemFlagsData::new(), it.value));
        let result = match op {
            FloatOp::Add => self.ins().fadd(x, y),
            FloatOp::Sub => self.ins().fsub(x, y),
            FloatOp::Mul => self.ins().fmul(x, y),
            FloatOp::Div => self.ins().fdiv(x, y),
            FloatOp::Pow => self.call(float_power as *const (), F64, &[x, y]),
            FloatOp::Abs => self.ins().fabs(x),
            FloatOp::Sqrt => self.ins().sqrt(x),
            FloatOp::FromInt => {
                self.require_within(a, Interval::EXACT_FLOATS);
                self.ins().fcvt_from_sint(F64, a.value)
            }
            FloatOp::ToInt => {
                self.require_size(x, (Interval::EXACT_FLOATS.high - 1) as f64);
                return self.ins().fcvt_to_sint_sat(I64, x);
            }
        };
        if op != FloatOp::FromInt {
            self.require_size(result, f64::MAX);
        }
        self.ins().bitcast(I64, MemFlagsData::new(), result)
    }

    fn require_size(&mut self, x: Value, most: f64) {
        let (size, most) = (self.ins().fabs(x), self.ins().f64const(most));
        let fits = self.ins().fcmp(FloatCC::LessThanOrEqual, size, most);
        self.require(fits);
    }

    pub(super) fn compare_floats(&mut self, compare: Compare, a: Value, b: Value) -> Value {
        let [x, y] = [a, b].map(|it| self.ins().bitcast(F64, MemFlagsData::new(), it));
        let code = match compare {
            Compare::Eq => FloatCC::Equal,
            Compare::Ne => FloatCC::NotEqual,
            Compare::Lt => FloatCC::LessThan,
            Compare::Le => FloatCC::LessThanOrEqual,
            Compare::Gt => FloatCC::GreaterThan,
            Compare::Ge => FloatCC::GreaterThanOrEqual,
        };
        let holds = self.ins().fcmp(code, x, y);
        self.ins().uextend(I64, holds)
    }
}
