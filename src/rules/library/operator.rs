//! The module `operator`.

use super::{MANY, Native, builtins, native};
use crate::base::error::Result;
use crate::rules::machine::{Arguments, Callable, Machine};
use crate::rules::object::{Items, Object, number};
use crate::rules::syntax::tree::{BinaryOp, Comparison, UnaryOp};

pub static FUNCTIONS: &[Native] = &[
    native("add", 2..=2, |m, a| binary(BinaryOp::Add, m, a)),
    native("concat", 2..=2, |m, a| binary(BinaryOp::Add, m, a)),
    native("sub", 2..=2, |m, a| binary(BinaryOp::Sub, m, a)),
    native("mul", 2..=2, |m, a| binary(BinaryOp::Mul, m, a)),
    native("truediv", 2..=2, |m, a| binary(BinaryOp::Div, m, a)),
    native("floordiv", 2..=2, |m, a| binary(BinaryOp::FloorDiv, m, a)),
    native("mod", 2..=2, |m, a| binary(BinaryOp::Mod, m, a)),
    native("pow", 2..=2, |m, a| binary(BinaryOp::Pow, m, a)),
    native("lshift", 2..=2, |m, a| binary(BinaryOp::Shl, m, a)),
    native("rshift", 2..=2, |m, a| binary(BinaryOp::Shr, m, a)),
    native("and_", 2..=2, |m, a| binary(BinaryOp::And, m, a)),
    native("or_", 2..=2, |m, a| binary(BinaryOp::Or, m, a)),
    native("xor", 2..=2, |m, a| binary(BinaryOp::Xor, m, a)),
    native("eq", 2..=2, |m, a| compare(Comparison::Eq, m, a)),
    native("ne", 2..=2, |m, a| compare(Comparison::Ne, m, a)),
    native("lt", 2..=2, |m, a| compare(Comparison::Lt, m, a)),
    native("le", 2..=2, |m, a| compare(Comparison::Le, m, a)),
    native("gt", 2..=2, |m, a| compare(Comparison::Gt, m, a)),
    native("ge", 2..=2, |m, a| compare(Comparison::Ge, m, a)),
    native("contains", 2..=2, |m, a| m.compare(Comparison::In, &a[1], &a[0]).map(Object::from)),
    native("neg", 1..=1, |_, a| number::unary(UnaryOp::Minus, &a[0])),
    native("pos", 1..=1, |_, a| number::unary(UnaryOp::Plus, &a[0])),
    native("invert", 1..=1, |_, a| number::unary(UnaryOp::Invert, &a[0])),
    native("abs", 1..=1, builtins::abs),
    native("not_", 1..=1, |_, a| Ok((!a[0].truth()).into())),
    native("truth", 1..=1, |_, a| Ok(a[0].truth().into())),
    native("getitem", 2..=2, |m, a| m.item(&a[0], &a[1])),
    native("itemgetter", 1..=MANY, item_getter),
];

fn binary(op: BinaryOp, m: &mut Machine, a: Arguments) -> Result<Object> {
    m.binary(op, a[0].copy(), a[1].copy())
}

fn compare(op: Comparison, m: &mut Machine, a: Arguments) -> Result<Object> {
    m.compare(op, &a[0], &a[1]).map(Object::from)
}

fn item_getter(_: &mut Machine, a: Arguments) -> Result<Object> {
    static PICK: Native = native("itemgetter", 2..=2, |m, a| {
        let indices = m.collect(&a[0])?;
        let mut items =
            indices.iter().map(|index| m.item(&a[1], index)).collect::<Result<Items>>()?;
        Ok(if items.len() == 1 { items.remove(0) } else { Object::tuple(items) })
    });
    Ok(Callable::partial(Object::Native(&PICK), &[Object::tuple(a.positional)]))
}
