//! The module `operator`.

use super::{MANY, Native, builtins, native};
use crate::base::Result;
use crate::rules::interpreter::{Arguments, Callable, Interpreter, get_item};
use crate::rules::object::{Items, Object, number};
use crate::rules::syntax::tree::{BinaryOp, Comparison, UnaryOp};

pub static FUNCTIONS: &[Native] = &[
    native("add", 2..=2, |vm, a| binary(BinaryOp::Add, vm, a)),
    native("concat", 2..=2, |vm, a| binary(BinaryOp::Add, vm, a)),
    native("sub", 2..=2, |vm, a| binary(BinaryOp::Sub, vm, a)),
    native("mul", 2..=2, |vm, a| binary(BinaryOp::Mul, vm, a)),
    native("truediv", 2..=2, |vm, a| binary(BinaryOp::Div, vm, a)),
    native("floordiv", 2..=2, |vm, a| binary(BinaryOp::FloorDiv, vm, a)),
    native("mod", 2..=2, |vm, a| binary(BinaryOp::Mod, vm, a)),
    native("pow", 2..=2, |vm, a| binary(BinaryOp::Pow, vm, a)),
    native("lshift", 2..=2, |vm, a| binary(BinaryOp::Shl, vm, a)),
    native("rshift", 2..=2, |vm, a| binary(BinaryOp::Shr, vm, a)),
    native("and_", 2..=2, |vm, a| binary(BinaryOp::And, vm, a)),
    native("or_", 2..=2, |vm, a| binary(BinaryOp::Or, vm, a)),
    native("xor", 2..=2, |vm, a| binary(BinaryOp::Xor, vm, a)),
    native("eq", 2..=2, |vm, a| compare(Comparison::Eq, vm, a)),
    native("ne", 2..=2, |vm, a| compare(Comparison::Ne, vm, a)),
    native("lt", 2..=2, |vm, a| compare(Comparison::Lt, vm, a)),
    native("le", 2..=2, |vm, a| compare(Comparison::Le, vm, a)),
    native("gt", 2..=2, |vm, a| compare(Comparison::Gt, vm, a)),
    native("ge", 2..=2, |vm, a| compare(Comparison::Ge, vm, a)),
    native("contains", 2..=2, |vm, a| vm.compare(Comparison::In, &a[1], &a[0]).map(Object::from)),
    native("neg", 1..=1, |_, a| number::unary(UnaryOp::Minus, &a[0])),
    native("pos", 1..=1, |_, a| number::unary(UnaryOp::Plus, &a[0])),
    native("invert", 1..=1, |_, a| number::unary(UnaryOp::Invert, &a[0])),
    native("abs", 1..=1, builtins::abs),
    native("not_", 1..=1, |_, a| Ok((!a[0].truth()).into())),
    native("truth", 1..=1, |_, a| Ok(a[0].truth().into())),
    native("getitem", 2..=2, |_, a| get_item(&a[0], &a[1])),
    native("itemgetter", 1..=MANY, item_getter),
];

fn binary(op: BinaryOp, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    vm.binary(op, a[0].copy(), a[1].copy())
}

fn compare(op: Comparison, vm: &mut Interpreter, a: Arguments) -> Result<Object> {
    vm.compare(op, &a[0], &a[1]).map(Object::from)
}

fn item_getter(_: &mut Interpreter, a: Arguments) -> Result<Object> {
    static PICK: Native = native("itemgetter", 2..=2, |vm, a| {
        let indices = vm.collect(&a[0])?;
        let mut items =
            indices.iter().map(|index| get_item(&a[1], index)).collect::<Result<Items>>()?;
        Ok(if items.len() == 1 { items.remove(0) } else { Object::tuple(items) })
    });
    Ok(Callable::partial(Object::Native(&PICK), &[Object::tuple(a.positional)]))
}
