//! The interpreter's fast path: expressions that are plain arithmetic on 64-bit integers.
//!
//! Most of a rule is of this kind. It needs no objects and no errors, and takes a third of the
//! time. It has no side effects, so on overflow or another type it is evaluated again the general
//! way. For example, `row[0] - k` is `Binary(Sub, [Field(row, 0), Local(k)])`.

use std::sync::Arc;

use super::tree::{BinaryOp, Call, Comparison, Expr, Kind, Known, Slot, UnaryOp};

/// An integer of 64 bits, or a bool as 0 or 1.
#[derive(Clone)]
pub enum IntExpr {
    Constant(i64),
    Local(Slot),
    Global(Slot),
    /// `len` of a variable.
    Length(Slot),
    /// An item of the tuple or list in a variable.
    Item(Slot, Arc<Self>),
    /// The same, at an index that is fixed and counts from the start.
    Field(Slot, usize),
    /// `abs(a - b)`
    Distance(Arc<[Self; 2]>),
    Min(Arc<[Self; 2]>),
    Max(Arc<[Self; 2]>),
    Binary(BinaryOp, Arc<[Self; 2]>),
    Compare(Comparison, Arc<[Self; 2]>),
    /// The condition, the value if it holds, and the value if not.
    If(Arc<[Self; 3]>),
}

/// An [`IntExpr`] with the type of its result.
pub enum FastPath {
    Int(IntExpr),
    Bool(IntExpr),
}

/// A longer chain of `and`, `or` or comparisons would be too deep to recurse on.
const MAX_CHAIN: usize = 8;

impl FastPath {
    /// The fast path of an operation, from those of its operands.
    pub fn of(kind: &Kind) -> Option<Self> {
        integer(kind).map(Self::Int).or_else(|| truth(kind).map(Self::Bool))
    }
}

fn integer(kind: &Kind) -> Option<IntExpr> {
    Some(match kind {
        Kind::Unary(UnaryOp::Minus, operand) => {
            IntExpr::Binary(BinaryOp::Sub, [IntExpr::Constant(0), as_integer(operand)?].into())
        }
        Kind::Binary(op, both) if *op != BinaryOp::Div => {
            IntExpr::Binary(*op, pair(&both[0], &both[1])?)
        }
        Kind::Index(both) => match (&both[0].kind, as_integer(&both[1])?) {
            (Kind::Local(slot), IntExpr::Constant(at @ 0..)) => {
                IntExpr::Field(*slot, at.try_into().ok()?)
            }
            (Kind::Local(slot), index) => IntExpr::Item(*slot, index.into()),
            _ => return None,
        },
        Kind::If(parts) => {
            let [test, yes, no] = &**parts;
            IntExpr::If([as_condition(test)?, as_integer(yes)?, as_integer(no)?].into())
        }
        Kind::Call(call) => builtin(call)?,
        _ => return None,
    })
}

fn builtin(call: &Call) -> Option<IntExpr> {
    let (Kind::Known(Known::Native(native)), []) = (&call.callee.kind, &*call.keywords) else {
        return None;
    };
    Some(match (native.name, &*call.positional) {
        ("len", [Expr { kind: Kind::Local(slot), .. }]) => IntExpr::Length(*slot),
        ("abs", [x]) => IntExpr::Distance(match as_integer(x)? {
            IntExpr::Binary(BinaryOp::Sub, both) => both,
            x => [x, IntExpr::Constant(0)].into(),
        }),
        ("min", [a, b]) => IntExpr::Min(pair(a, b)?),
        ("max", [a, b]) => IntExpr::Max(pair(a, b)?),
        _ => return None,
    })
}

fn truth(kind: &Kind) -> Option<IntExpr> {
    let and = |a, b| IntExpr::If([a, b, IntExpr::Constant(0)].into());
    let or = |a, b| IntExpr::If([a, IntExpr::Constant(1), b].into());
    let all = |operands: &[Expr]| operands.iter().map(as_truth).collect::<Option<Vec<_>>>();
    match kind {
        Kind::Not(operand) => {
            let operands = [as_condition(operand)?, IntExpr::Constant(0)];
            Some(IntExpr::Compare(Comparison::Eq, operands.into()))
        }
        Kind::Compare(first, rest) if rest.len() <= MAX_CHAIN => {
            let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, right)| right));
            let links = lefts.zip(rest).map(|(left, (op, right))| match op {
                Comparison::In | Comparison::NotIn => None,
                _ => Some(IntExpr::Compare(*op, pair(left, right)?)),
            });
            links.collect::<Option<Vec<_>>>()?.into_iter().reduce(and)
        }
        Kind::And(operands) if operands.len() <= MAX_CHAIN => {
            all(operands)?.into_iter().reduce(and)
        }
        Kind::Or(operands) if operands.len() <= MAX_CHAIN => all(operands)?.into_iter().reduce(or),
        _ => None,
    }
}

fn pair(first: &Expr, second: &Expr) -> Option<Arc<[IntExpr; 2]>> {
    Some([as_integer(first)?, as_integer(second)?].into())
}

fn as_integer(expr: &Expr) -> Option<IntExpr> {
    match (&expr.kind, &expr.fast_path) {
        (Kind::Int(number), _) => Some(IntExpr::Constant(*number)),
        (Kind::Local(slot), _) => Some(IntExpr::Local(*slot)),
        (Kind::Global(slot), _) => Some(IntExpr::Global(*slot)),
        (_, Some(FastPath::Int(node))) => Some(node.clone()),
        _ => None,
    }
}

fn as_truth(expr: &Expr) -> Option<IntExpr> {
    if let Some(FastPath::Bool(node)) = &expr.fast_path { Some(node.clone()) } else { None }
}

fn as_condition(expr: &Expr) -> Option<IntExpr> {
    as_truth(expr).or_else(|| as_integer(expr))
}
