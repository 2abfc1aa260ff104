//! Evaluates an [`IntExpr`].

use super::operators;
use crate::rules::instance::Instance;
use crate::rules::object::{Object, number};
use crate::rules::syntax::int_expr::{FastPath, IntExpr};
use crate::rules::syntax::tree::{Expr, Kind};

/// The variables that an [`IntExpr`] reads. Each method returns `None` on an error or on a value
/// that is not a 64-bit integer, and the caller then evaluates the general way.
pub(super) struct IntEvaluator<'a> {
    pub slots: &'a [Object],
    pub instance: &'a Instance,
}

impl IntEvaluator<'_> {
    #[inline(always)]
    pub fn object(&self, node: &FastPath) -> Option<Object> {
        match node {
            FastPath::Int(node) => self.operation(node).map(Object::Int),
            FastPath::Bool(node) => self.operation(node).map(|truth| (truth != 0).into()),
        }
    }

    #[inline(always)]
    pub fn truth(&self, node: &FastPath) -> Option<bool> {
        let (FastPath::Int(node) | FastPath::Bool(node)) = node;
        self.operation(node).map(|number| number != 0)
    }

    #[inline(always)]
    pub fn integer(&self, expr: &Expr) -> Option<i64> {
        match (&expr.kind, &expr.fast_path) {
            (Kind::Int(number), _) => Some(*number),
            (Kind::Local(slot), _) => small(&self.slots[*slot]),
            (_, Some(FastPath::Int(node))) => self.operation(node),
            _ => None,
        }
    }

    /// The commonest operands cost no call.
    #[inline(always)]
    fn operand(&self, node: &IntExpr) -> Option<i64> {
        match node {
            IntExpr::Constant(number) => Some(*number),
            IntExpr::Local(slot) if let Object::Int(number) = self.slots[*slot] => Some(number),
            IntExpr::Field(slot, at) if let Object::Tuple(items) = &self.slots[*slot] => {
                small(items.get(*at)?)
            }
            _ => self.operation(node),
        }
    }

    fn operation(&self, node: &IntExpr) -> Option<i64> {
        match node {
            IntExpr::Binary(op, both) => {
                number::small(*op, self.operand(&both[0])?, self.operand(&both[1])?)
            }
            IntExpr::Compare(op, both) => {
                operators::small(*op, self.operand(&both[0])?, self.operand(&both[1])?)
                    .map(i64::from)
            }
            IntExpr::Distance(both) => {
                self.operand(&both[0])?.checked_sub(self.operand(&both[1])?)?.checked_abs()
            }
            IntExpr::Min(both) => Some(self.operand(&both[0])?.min(self.operand(&both[1])?)),
            IntExpr::Max(both) => Some(self.operand(&both[0])?.max(self.operand(&both[1])?)),
            IntExpr::If(parts) => {
                self.operand(&parts[if self.operation(&parts[0])? != 0 { 1 } else { 2 }])
            }
            _ => self.load(node),
        }
    }

    #[inline(never)]
    fn load(&self, node: &IntExpr) -> Option<i64> {
        match node {
            IntExpr::Local(slot) => self.read(*slot, small),
            IntExpr::Global(slot) => small(&self.instance.get(*slot)?),
            IntExpr::Length(slot) => self.read(*slot, |sized| sized.len()?.try_into().ok()),
            IntExpr::Field(slot, at) => self.item(*slot, *at as i64),
            IntExpr::Item(slot, index) => self.item(*slot, self.operand(index)?),
            _ => None,
        }
    }

    fn item(&self, slot: usize, index: i64) -> Option<i64> {
        self.read(slot, |sequence| match sequence {
            Object::Tuple(items) => item(items, index),
            Object::List(items) => item(&items.borrow(), index),
            _ => None,
        })
    }

    #[inline(always)]
    fn read(&self, slot: usize, read: impl FnOnce(&Object) -> Option<i64>) -> Option<i64> {
        match &self.slots[slot] {
            Object::Cell(shared) => read(&shared.borrow()),
            own => read(own),
        }
    }
}

#[inline(always)]
fn small(object: &Object) -> Option<i64> {
    if let Object::Int(number) = object { Some(*number) } else { None }
}

#[inline(always)]
fn item(items: &[Object], index: i64) -> Option<i64> {
    let at = if index < 0 { index + items.len() as i64 } else { index };
    small(items.get(usize::try_from(at).ok()?)?)
}
