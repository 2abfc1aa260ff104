//! Python's `//` and `%`, without a division wherever the divisor is a constant.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emit::{Emitter, Int};
use crate::rules::ir::Compare;
use crate::rules::jit::bounds::Interval;

/// The part of `x / divisor` after the point, in 64 bits (Lemire, Kaser and Kurz, 2019).
///
/// Let `unit` be `2^64 / divisor`, rounded up. While `x + divisor < unit`, the high word of
/// `x * unit` is the quotient, and the low word lies in `r * unit..(r + 1) * unit` for the remainder
/// `r`. So `x % 7 < 4` is `x * unit < 4 * unit`: one multiplication and one comparison.
#[derive(Clone, Copy)]
pub(super) struct Fraction {
    value: Value,
    unit: u64,
    divisor: i64,
}

impl Emitter<'_> {
    /// The quotient rounded down, and the remainder with the sign of `b`.
    pub(super) fn divide(&mut self, a: Int, b: Int) -> (Value, Value) {
        if b.bounds.contains(0) {
            self.require(b.value);
        }
        let (x, y) = (a.value, b.value);
        match b.bounds.known() {
            Some(by @ 1..) if by.count_ones() == 1 => {
                let whole = self.ins().sshr_imm_s(x, i64::from(by.ilog2()));
                return (whole, self.ins().band_imm_s(x, by - 1));
            }
            Some(by @ 1..) if let Some(both) = self.divide_by_multiplying(a, by) => return both,
            _ => {}
        }
        let whole = match (a.bounds.low >= 0, b.bounds.low >= 0) {
            // Many processors divide 32 bits several times as fast as 64.
            (true, true) if u32::try_from(a.bounds.high.max(b.bounds.high)).is_ok() => {
                let [x, y] = [x, y].map(|wide| self.ins().ireduce(I32, wide));
                let whole = self.ins().udiv(x, y);
                self.ins().uextend(I64, whole)
            }
            (true, true) => self.ins().udiv(x, y),
            // Below 0, `x // y` is `~(~x // y)`.
            (false, true) => {
                let sign = self.ins().sshr_imm_s(x, 63);
                let natural = self.ins().bxor(x, sign);
                let whole = self.ins().udiv(natural, y);
                self.ins().bxor(whole, sign)
            }
            (_, false) => self.divide_signed(a, y),
        };
        let product = self.ins().imul(whole, y);
        (whole, self.ins().isub(x, product))
    }

    fn divide_signed(&mut self, a: Int, y: Value) -> Value {
        // The one quotient that overflows would trap.
        let x = self.require_within(a, Interval::new(-i64::MAX, i64::MAX)).value;
        let whole = self.ins().sdiv(x, y);
        let product = self.ins().imul(whole, y);
        let (rest, signs) = (self.ins().isub(x, product), self.ins().bxor(x, y));
        let differ = self.ins().sshr_imm_s(signs, 63);
        let borrow = self.ins().select(rest, differ, rest);
        self.ins().iadd(whole, borrow)
    }

    /// See [`Fraction`]. A multiple of the divisor is added first if `a` may be negative.
    fn divide_by_multiplying(&mut self, a: Int, divisor: i64) -> Option<(Value, Value)> {
        let unit = u64::MAX / divisor as u64 + 1;
        let added = a.bounds.low.min(0).div_euclid(divisor).checked_neg()?;
        let bias = added.checked_mul(divisor)?;
        if a.bounds.high.checked_add(bias)?.checked_add(divisor)? as u64 >= unit {
            return None;
        }
        let (x, factor) = (self.ins().iadd_imm_s(a.value, bias), self.number(unit as i64));
        let whole = self.ins().umulhi(x, factor);
        let product = self.ins().imul_imm_s(whole, divisor);
        let (rest, value) = (self.ins().isub(x, product), self.ins().imul(x, factor));
        self.fractions.insert(rest, Fraction { value, unit, divisor });
        Some((self.ins().iadd_imm_s(whole, -added), rest))
    }

    /// `rest compare bound`, if `rest` is a remainder whose [`Fraction`] tells that.
    pub(super) fn compare_remainder(
        &mut self,
        compare: Compare,
        rest: Value,
        bound: i64,
    ) -> Option<Value> {
        let Fraction { value, unit, divisor } = *self.fractions.get(&rest)?;
        if !(0..divisor - 1).contains(&bound) {
            return None;
        }
        let start = (unit * bound as u64) as i64;
        let (from, width) = match compare {
            Compare::Lt | Compare::Ge => (0, start),
            Compare::Le | Compare::Gt => (0, start.wrapping_add_unsigned(unit)),
            Compare::Eq | Compare::Ne => (start, unit as i64),
        };
        let code = match compare {
            Compare::Lt | Compare::Le | Compare::Eq => IntCC::UnsignedLessThan,
            _ => IntCC::UnsignedGreaterThanOrEqual,
        };
        let offset = self.ins().iadd_imm_s(value, from.wrapping_neg());
        Some(self.ins().icmp_imm_s(code, offset, width))
    }
}
