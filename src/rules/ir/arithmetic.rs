//! What the operations give on 64 bits. `None` means that one fails.

use super::{Binary, Compare, FloatOp, Op, Operand, Unary, WordOp};
use crate::base::value::{gcd, nim_product};
use crate::rules::object::number;
use crate::rules::syntax::tree::BinaryOp;

impl Unary {
    #[inline]
    pub fn apply(self, a: i64) -> Option<i64> {
        match self {
            Self::Abs => a.checked_abs(),
            Self::BitLength => Some((u64::BITS - a.unsigned_abs().leading_zeros()).into()),
            Self::BitCount => Some(a.unsigned_abs().count_ones().into()),
            Self::V2 => (a != 0).then(|| a.trailing_zeros().into()),
            Self::Isqrt => a.checked_isqrt(),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let exactly = |op| number::small(op, a, b).or_else(|| on_128_bits(op, a, b));
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::FloorDiv => exactly(BinaryOp::FloorDiv),
            Self::Mod => exactly(BinaryOp::Mod),
            Self::Pow => exactly(BinaryOp::Pow),
            Self::Shl => exactly(BinaryOp::Shl),
            Self::Shr => exactly(BinaryOp::Shr),
            Self::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::NimProduct => nim_product(a.try_into().ok()?, b.try_into().ok()?).try_into().ok(),
        }
    }
}

#[cold]
fn on_128_bits(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    use crate::rules::object::Object::Int;
    match number::binary(op, &Int(a), &Int(b))? {
        Ok(Int(result)) => Some(result),
        _ => None,
    }
}

impl Compare {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
        }
    }

    pub(super) fn holds_of_floats(self, a: i64, b: i64) -> bool {
        self.holds(float(a), float(b))
    }
}

impl WordOp {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Shl => a.wrapping_shl(b as u32),
            Self::Shr => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Below => ((a as u64) < b as u64).into(),
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        }
    }
}

pub(super) fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

impl FloatOp {
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        /// Integers up to this size are floats exactly.
        const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
        let (x, y) = (float(a), float(b));
        let result = match self {
            Self::Add => x + y,
            Self::Sub => x - y,
            Self::Mul => x * y,
            Self::Div => x / y,
            Self::Pow => x.powf(y),
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::FromInt => (a.unsigned_abs() <= EXACT).then_some(a as f64)?,
            Self::ToInt => return (x.abs() < EXACT as f64).then_some(x as i64),
        };
        result.is_finite().then_some(result.to_bits() as i64)
    }
}

impl Op {
    /// The result, if it is a constant or one of the operands.
    pub(super) fn folded(&self) -> Option<Operand> {
        use Operand::Int;
        Some(match *self {
            Self::Unary(op, Int(a)) => Int(op.apply(a)?),
            Self::Binary(op, Int(a), Int(b)) => Int(op.apply(a, b)?),
            Self::Compare(op, Int(a), Int(b)) => Int(op.holds(a, b).into()),
            Self::Compare(op, a, b) if a == b => Int(op.holds(0, 0).into()),
            Self::Word(op, Int(a), Int(b)) => Int(op.apply(a, b)),
            Self::Float(op, Int(a), Int(b)) => Int(op.apply(a, b)?),
            Self::CompareFloats(op, Int(a), Int(b)) => Int(op.holds_of_floats(a, b).into()),
            Self::Binary(Binary::Add | Binary::Sub | Binary::Or | Binary::Xor, a, Int(0))
            | Self::Binary(Binary::Add | Binary::Or | Binary::Xor, Int(0), a)
            | Self::Binary(Binary::Mul | Binary::FloorDiv, a, Int(1))
            | Self::Binary(Binary::Mul, Int(1), a)
            | Self::Word(WordOp::Add | WordOp::Sub | WordOp::Shl | WordOp::Shr, a, Int(0))
            | Self::Word(WordOp::Add, Int(0), a)
            | Self::Word(WordOp::Mul, a, Int(1))
            | Self::Both(Int(1), a)
            | Self::Both(a, Int(1))
            | Self::Either(Int(0), a)
            | Self::Either(a, Int(0))
            | Self::Select(Int(1), a, _)
            | Self::Select(Int(0), _, a)
            | Self::Select(a, Int(1), Int(0)) => a,
            Self::Binary(Binary::Mul, _, Int(0))
            | Self::Binary(Binary::Mul, Int(0), _)
            | Self::Word(WordOp::Mul, _, Int(0))
            | Self::Both(Int(0), _)
            | Self::Both(_, Int(0)) => Int(0),
            Self::Either(Int(1), _) | Self::Either(_, Int(1)) => Int(1),
            Self::Select(_, a, b) if a == b => a,
            _ => return None,
        })
    }
}
