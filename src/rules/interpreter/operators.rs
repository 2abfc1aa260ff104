//! The operators, on every type.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Interpreter, Iter};
use crate::base::{Error, Result};
use crate::rules::object::{Items, Object, ViewKind, number, order, percent_format};
use crate::rules::syntax::tree::{BinaryOp, Comparison};

/// `a op b` for two small integers, unless `op` does not apply to them.
#[inline(always)]
pub fn small(op: Comparison, a: i64, b: i64) -> Option<bool> {
    Some(match op {
        Comparison::Eq | Comparison::Is => a == b,
        Comparison::Ne | Comparison::IsNot => a != b,
        Comparison::Lt => a < b,
        Comparison::Le => a <= b,
        Comparison::Gt => a > b,
        Comparison::Ge => a >= b,
        Comparison::In | Comparison::NotIn => return None,
    })
}

impl Interpreter<'_> {
    #[inline(always)]
    pub fn binary(&mut self, op: BinaryOp, left: Object, right: Object) -> Result<Object> {
        if let (Object::Int(a), Object::Int(b)) = (&left, &right)
            && let Some(result) = number::small(op, *a, *b)
        {
            std::mem::forget((left, right));
            return Ok(Object::Int(result));
        }
        self.binary_on_others(op, left, &right)
    }

    #[inline(never)]
    fn binary_on_others(
        &mut self,
        op: BinaryOp,
        mut left: Object,
        right: &Object,
    ) -> Result<Object> {
        use BinaryOp::{Add, Mod, Mul, Or};
        use Object::{Dict, Int, List, Position, Set, Str, Tuple, View};
        match (op, &mut left, right) {
            // An unshared left operand grows in place, so a long sum takes linear time.
            (Add, Tuple(items), Tuple(more)) => {
                self.reserve(items.len() + more.len())?;
                match Rc::get_mut(items) {
                    Some(items) => items.append_copies(more),
                    None => {
                        return Ok(Object::tuple(joined(items, more).marked(items.is_argument)));
                    }
                }
            }
            (Add, Position(sum), Position(more)) => {
                self.reserve(more.parts().len())?;
                let sum = Rc::make_mut(sum);
                *sum = std::mem::take(sum) + (**more).clone();
            }
            (Add, Position(_), Int(0)) => {}
            (Add, Int(0), Position(_)) => return Ok(right.clone()),
            (Add, List(items), List(more)) => {
                let (items, more) = (items.borrow(), more.borrow());
                self.reserve(items.len() + more.len())?;
                return Ok(Object::list(joined(&items, &more)));
            }
            (Add, Str(text), Str(more)) => {
                self.reserve_text(text.as_str().len() + more.as_str().len())?;
                return Ok([text.as_str(), more.as_str()].concat().into());
            }
            (Mul, Str(_) | Tuple(_) | List(_), _) => return self.repeat(&left, right),
            (Mul, _, Str(_) | Tuple(_) | List(_)) => return self.repeat(right, &left),
            (Mod, Str(template), _) => {
                return percent_format(template.as_str(), right, self.budget).map(Object::from);
            }
            (_, View(view), _) if view.is_set_like() => {
                return self.binary_on_views(op, &left, right);
            }
            (_, _, View(view)) if view.is_set_like() => {
                return self.binary_on_views(op, &left, right);
            }
            (_, Set(a), Set(b)) => {
                self.reserve(a.len() + if op == Or { b.len() } else { 0 })?;
                return a.combine(op, b).ok_or_else(|| mismatch(op, &left, right));
            }
            (Or, Dict(a), Dict(b)) => {
                self.reserve(3 * (a.borrow().len() + b.borrow().len()))?;
                let mut union = a.borrow().copy();
                union.update(&b.borrow());
                return Ok(union.into());
            }
            _ => {
                let result = number::binary(op, &left, right);
                return result.unwrap_or_else(|| Err(mismatch(op, &left, right)));
            }
        }
        Ok(left)
    }

    /// A set operator between the keys or items of a dict and any iterable.
    fn binary_on_views(&mut self, op: BinaryOp, left: &Object, right: &Object) -> Result<Object> {
        if !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Sub | BinaryOp::Xor) {
            return Err(mismatch(op, left, right));
        }
        let mut set = |side| self.collect(side).and_then(|items| self.set_of(items, false));
        let (left, right) = (set(left)?, set(right)?);
        self.binary_on_others(op, left, &right)
    }

    /// `left op= right`, which mutates a list, a set or a dict.
    #[inline]
    pub(super) fn in_place(&mut self, op: BinaryOp, left: Object, right: Object) -> Result<Object> {
        match (op, &left, &right) {
            (BinaryOp::Add, Object::List(items), _) => {
                let more = self.collect(&right)?;
                self.reserve(more.len())?;
                items.borrow_mut().append_copies(&more);
            }
            (BinaryOp::Mul, Object::List(items), _) => {
                let repeated = self.repeated(&items.borrow(), &right)?;
                items.replace(repeated);
            }
            (_, Object::Set(set), Object::Set(other))
                if !set.is_frozen && set.update(op, other)? => {}
            (BinaryOp::Or, Object::Dict(dict), Object::Dict(other)) => {
                let other = other.borrow().copy();
                dict.borrow_mut().update(&other);
            }
            _ => return self.binary(op, left, right),
        }
        Ok(left)
    }

    fn repeat(&self, sequence: &Object, times: &Object) -> Result<Object> {
        match sequence {
            Object::Tuple(items) => {
                Ok(Object::tuple(self.repeated(items, times)?.marked(items.is_argument)))
            }
            Object::List(items) => self.repeated(&items.borrow(), times).map(Object::list),
            _ => {
                let (text, times) = (sequence.text()?, repeat_count(times)?);
                self.reserve_text(text.len().saturating_mul(times))?;
                Ok(text.repeat(times).into())
            }
        }
    }

    fn repeated(&self, items: &[Object], times: &Object) -> Result<Items> {
        let total = items.len().saturating_mul(repeat_count(times)?);
        self.reserve(total)?;
        let mut repeated = Items::with_capacity(total);
        while repeated.len() < total {
            repeated.append_copies(items);
        }
        Ok(repeated)
    }

    pub fn compare(&mut self, op: Comparison, a: &Object, b: &Object) -> Result<bool> {
        let is = |wanted: fn(Ordering) -> bool| Ok(order::partial(op, a, b)?.is_some_and(wanted));
        match op {
            Comparison::Eq => order::equal(a, b),
            Comparison::Ne => order::equal(a, b).map(|equal| !equal),
            Comparison::Lt => is(Ordering::is_lt),
            Comparison::Le => is(Ordering::is_le),
            Comparison::Gt => is(Ordering::is_gt),
            Comparison::Ge => is(Ordering::is_ge),
            Comparison::Is => identical(a, b),
            Comparison::IsNot => identical(a, b).map(|same| !same),
            Comparison::In => self.contains(b, a),
            Comparison::NotIn => self.contains(b, a).map(|found| !found),
        }
    }

    fn contains(&mut self, collection: &Object, item: &Object) -> Result<bool> {
        match (collection, item.as_integer()) {
            (Object::Set(set), _) => set.contains(item),
            (Object::Str(text), _) => Ok(text.as_str().contains(item.text()?)),
            (Object::Dict(dict), _) => Ok(dict.borrow().get(item)?.is_some()),
            (Object::View(view), _) if matches!(view.kind, ViewKind::Keys) => {
                Ok(view.dict.borrow().get(item)?.is_some())
            }
            (Object::Range(range), Some(number)) => Ok(range.position(number).is_some()),
            _ => Ok(self.position_in(collection, item)?.is_some()),
        }
    }

    /// How many items of `iterable` come before the first that equals `wanted`.
    pub fn position_in(&mut self, iterable: &Object, wanted: &Object) -> Result<Option<usize>> {
        let (mut items, mut before) = (Iter::of(iterable.copy())?, 0);
        while let Some(item) = items.next(self)? {
            if order::equal(&item, wanted)? {
                return Ok(Some(before));
            }
            item.discard();
            before += 1;
        }
        Ok(None)
    }
}

fn joined(first: &[Object], second: &[Object]) -> Items {
    let mut items = Items::with_capacity(first.len() + second.len());
    items.append_copies(first);
    items.append_copies(second);
    items
}

fn repeat_count(times: &Object) -> Result<usize> {
    Ok(usize::try_from(times.small_integer()?.max(0)).unwrap_or(usize::MAX))
}

fn identical(a: &Object, b: &Object) -> Result<bool> {
    match order::address(a) {
        Some(address) => Ok(Some(address) == order::address(b)),
        None => Ok(a.type_name() == b.type_name() && order::equal(a, b)?),
    }
}

#[cold]
fn mismatch(op: BinaryOp, left: &Object, right: &Object) -> Error {
    let (symbol, a, b) = (op.symbol(), left.a_type(), right.a_type());
    let error = Error::input(format!("`{symbol}` cannot join {a} and {b}"));
    if let Some(name) = left.game_name().or(right.game_name()) {
        return error.help(format!("a position is a call of the game: `{name}(...)`"));
    }
    let is_frozen = |it: &Object| matches!(it, Object::Tuple(items) if items.is_argument);
    let has_list = matches!((left, right), (Object::List(_), _) | (_, Object::List(_)));
    let is_explained = has_list && (is_frozen(left) || is_frozen(right));
    let error = if is_explained { error.note(order::ARRIVES_AS_TUPLE) } else { error };
    for (this, other) in [(left, right), (right, left)] {
        let help = match (this, op, other) {
            (Object::Position(_), BinaryOp::Add, Object::Int(heap)) => {
                format!("a heap of {heap} is `nim({heap})`")
            }
            (Object::Position(_), BinaryOp::Mul, Object::Int(copies)) => {
                format!("for {copies} copies, write `sum([position] * {copies})`")
            }
            (Object::Position(_), _, Object::Position(_)) => "games are added with `+`".into(),
            (Object::Position(_), ..) => "for its Grundy value, write `value(position)`".into(),
            (Object::Native(_), ..) if let Some(help) = this.usage_hint() => help,
            (Object::Tuple(_), BinaryOp::Add, Object::List(_)) => {
                "turn the list into a tuple with `tuple(...)`".into()
            }
            _ => continue,
        };
        return error.help(help);
    }
    error
}
