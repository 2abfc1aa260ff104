//! Arithmetic on integers and floats.

use super::value::{ONE, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::ir::types::SCALARS;
use crate::rules::ir::{Binary, Compare, FloatOp, Op, Operand, Type, Unary};
use crate::rules::syntax::tree::{BinaryOp, UnaryOp};

pub fn is_number(value: &Val) -> bool {
    matches!(value, Val::Scalar(Type::Float, _)) || value.as_integer().is_some()
}

fn float(operand: Operand) -> Val {
    Val::Scalar(Type::Float, operand)
}

impl Lowering<'_> {
    pub(super) fn integer(&mut self, value: &Val) -> Flow<Operand> {
        let value = self.present(value.clone())?;
        if let Val::Mixed(_, [tag, word]) = value
            && !is_number(&value)
        {
            let is_integer =
                self.compare(Compare::Le, tag, Operand::Int(Type::Int.tag().unwrap_or(0) as i64));
            return self.require(is_integer).map(|()| word);
        }
        let refusal = || self.refuse(format_args!("{} in place of an integer", value.described()));
        value.as_integer().map_or_else(refusal, Ok)
    }

    /// Lowers `lower` for each type that a mixed value can have. Gives `None` for any other value.
    pub(super) fn by_type(
        &mut self,
        value: &Val,
        lower: &mut dyn FnMut(&mut Self, Val) -> Flow<Val>,
    ) -> Option<Flow<Val>> {
        let &Val::Mixed(Type::Mixed(bits), words @ [tag, word]) = value else { return None };
        let (first, others) = (bits.trailing_zeros(), bits & (bits - 1));
        let is_first = if others == 0 {
            ONE
        } else {
            self.compare(Compare::Eq, tag, Operand::Int(first.into()))
        };
        Some(self.branch(is_first, |this, is_first| match is_first {
            true => lower(this, Val::Scalar(SCALARS[first as usize].clone(), word)),
            false => {
                this.by_type(&Val::Mixed(Type::Mixed(others), words), lower).expect("it is mixed")
            }
        }))
    }

    /// The same for two values, of which either may be mixed.
    pub(super) fn by_types(
        &mut self,
        a: &Val,
        b: &Val,
        lower: &mut dyn FnMut(&mut Self, Val, Val) -> Flow<Val>,
    ) -> Option<Flow<Val>> {
        let first = self.by_type(a, &mut |this, a| lower(this, a, b.clone()));
        first.or_else(|| self.by_type(b, &mut |this, b| lower(this, a.clone(), b)))
    }

    pub(super) fn float(&mut self, value: &Val) -> Flow<Operand> {
        match value {
            Val::Scalar(Type::Float, bits) => Ok(*bits),
            _ => self.integer(value).map(|int| self.op(Op::Float(FloatOp::FromInt, int, ZERO))),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Val) -> Flow<Val> {
        let operand = self.present(operand)?;
        if let Some(result) = self.by_type(&operand, &mut |this, it| this.unary(op, it)) {
            return result;
        }
        match (op, &operand) {
            (UnaryOp::Minus, &Val::Scalar(Type::Float, bits)) => {
                Ok(float(self.integers(Binary::Xor, bits, Operand::Int(i64::MIN))))
            }
            (_, Val::Scalar(Type::Char, _)) => self.fail(),
            (UnaryOp::Plus, _) => self.integer(&operand).map(Val::int),
            _ => {
                let (from, x) =
                    (if op == UnaryOp::Minus { 0 } else { -1 }, self.integer(&operand)?);
                Ok(Val::int(self.integers(Binary::Sub, Operand::Int(from), x)))
            }
        }
    }

    /// `left op right`, for two numbers.
    pub(super) fn arithmetic(&mut self, op: BinaryOp, left: &Val, right: &Val) -> Flow<Val> {
        let (on_integers, on_floats) = match op {
            BinaryOp::Add => (Some(Binary::Add), Some(FloatOp::Add)),
            BinaryOp::Sub => (Some(Binary::Sub), Some(FloatOp::Sub)),
            BinaryOp::Mul => (Some(Binary::Mul), Some(FloatOp::Mul)),
            BinaryOp::Pow => (Some(Binary::Pow), Some(FloatOp::Pow)),
            BinaryOp::Div => (None, Some(FloatOp::Div)),
            BinaryOp::FloorDiv => (Some(Binary::FloorDiv), None),
            BinaryOp::Mod => (Some(Binary::Mod), None),
            BinaryOp::Shl => (Some(Binary::Shl), None),
            BinaryOp::Shr => (Some(Binary::Shr), None),
            BinaryOp::And => (Some(Binary::And), None),
            BinaryOp::Or => (Some(Binary::Or), None),
            BinaryOp::Xor => (Some(Binary::Xor), None),
        };
        match (left.as_integer(), right.as_integer(), on_integers, on_floats) {
            (Some(a), Some(b), Some(op), _) => {
                // `True & False` is a bool.
                let keeps_bools = matches!(op, Binary::And | Binary::Or | Binary::Xor)
                    && [left, right].iter().all(|it| it.type_name() == "bool");
                let ty = if keeps_bools { Type::Bool } else { Type::Int };
                let op = match (op, a, b) {
                    (Binary::Pow, a, Operand::Int(2)) => Op::Binary(Binary::Mul, a, a),
                    (Binary::Pow, Operand::Int(2), b) => {
                        Op::Binary(Binary::Shl, Operand::Int(1), b)
                    }
                    (op, a, b) => Op::Binary(op, a, b),
                };
                Ok(Val::Scalar(ty, self.op(op)))
            }
            (.., Some(op)) => {
                let op = Op::Float(op, self.float(left)?, self.float(right)?);
                Ok(float(self.op(op)))
            }
            _ => self.refuse(format_args!("`{}` on a float", op.symbol())),
        }
    }

    /// The library function `name` on numbers, if it is one that needs no call.
    pub(super) fn numeric(&mut self, name: &str, arguments: &[Val]) -> Flow<Option<Val>> {
        let integers = arguments.iter().map(Val::as_integer).collect::<Option<Vec<_>>>();
        let op = match (name, integers.as_deref(), arguments) {
            ("int" | "trunc" | "floor" | "ceil" | "round", Some(&[x]), _) => {
                return Ok(Some(Val::int(x)));
            }
            ("abs", Some(&[x]), _) => Op::Unary(Unary::Abs, x),
            ("bit_length", Some(&[x]), _) => Op::Unary(Unary::BitLength, x),
            ("bit_count", Some(&[x]), _) => Op::Unary(Unary::BitCount, x),
            ("v2", Some(&[x]), _) => Op::Unary(Unary::V2, x),
            ("isqrt", Some(&[x]), _) => Op::Unary(Unary::Isqrt, x),
            ("gcd", Some(&[a, b]), _) => Op::Binary(Binary::Gcd, a, b),
            ("nim_product", Some(&[a, b]), _) => Op::Binary(Binary::NimProduct, a, b),
            ("chr", Some(&[code]), _) => {
                const SURROGATES: Operand = Operand::Int(0xd800);
                let is_letter = self.is_between(ZERO, code, SURROGATES);
                return self.require(is_letter).map(|()| Some(Val::Scalar(Type::Char, code)));
            }
            ("divmod", Some(&[a, b]), _) => {
                let both =
                    [Binary::FloorDiv, Binary::Mod].map(|op| Val::int(self.integers(op, a, b)));
                return Ok(Some(Val::record(both)));
            }
            ("float", _, [x]) => return self.float(x).map(|x| Some(float(x))),
            ("abs" | "fabs" | "sqrt", _, [x]) => {
                let op = Op::Float(
                    if name == "sqrt" { FloatOp::Sqrt } else { FloatOp::Abs },
                    self.float(x)?,
                    ZERO,
                );
                return Ok(Some(float(self.op(op))));
            }
            ("int" | "trunc", _, [x]) => Op::Float(FloatOp::ToInt, self.float(x)?, ZERO),
            ("floor" | "ceil", _, [x]) => {
                let (overshoots, mend) = if name == "floor" {
                    (Compare::Gt, Binary::Sub)
                } else {
                    (Compare::Lt, Binary::Add)
                };
                let x = self.float(x)?;
                let whole = self.op(Op::Float(FloatOp::ToInt, x, ZERO));
                let back = self.op(Op::Float(FloatOp::FromInt, whole, ZERO));
                Op::Binary(mend, whole, self.op(Op::CompareFloats(overshoots, back, x)))
            }
            _ => return Ok(None),
        };
        Ok(Some(Val::int(self.op(op))))
    }
}
