//! Assigns to variables, items, slices and patterns.

use super::eval::local;
use super::{Frame, Interpreter, Iter, subscript};
use crate::base::{Error, Result};
use crate::rules::object::{Items, Object};
use crate::rules::source::Span;
use crate::rules::syntax::tree::{BinaryOp, Expr, Target};

impl Interpreter<'_> {
    #[inline]
    pub(super) fn assignment(
        &mut self,
        frame: &mut Frame,
        targets: &[Target],
        value: &Expr,
    ) -> Result<()> {
        let value = self.value(frame, value)?;
        let (last, others) = targets.split_last().expect("an assignment has a target");
        others.iter().try_for_each(|target| self.assign(frame, target, value.clone()))?;
        self.assign(frame, last, value)
    }

    #[inline(always)]
    pub(super) fn assign(
        &mut self,
        frame: &mut Frame,
        target: &Target,
        value: Object,
    ) -> Result<()> {
        if let Target::Local(slot) = target {
            frame.store(*slot, value);
            return Ok(());
        }
        self.assign_elsewhere(frame, target, value)
    }

    fn assign_elsewhere(
        &mut self,
        frame: &mut Frame,
        target: &Target,
        value: Object,
    ) -> Result<()> {
        let (span, result) = match target {
            Target::Local(_) => return self.assign(frame, target, value),
            Target::Global(slot) => {
                frame.instance.set(*slot, value);
                return Ok(());
            }
            Target::Index(span, operands) => {
                let (owner, index) = self.both(frame, operands)?;
                (span, subscript::set_item(&owner, &index, value))
            }
            Target::Slice(span, slice) => {
                let (list, bounds) = self.slice_operands(frame, slice)?;
                let items = self.collect(&value);
                (span, items.and_then(|items| subscript::set_slice(&list, bounds, Some(items))))
            }
            Target::Unpack { span, targets, starred } => {
                (span, self.unpack(frame, targets, *starred, &value))
            }
        };
        result.map_err(|error| frame.blame(error, *span))
    }

    #[inline]
    pub(super) fn both(&mut self, frame: &mut Frame, both: &[Expr; 2]) -> Result<(Object, Object)> {
        Ok((self.value(frame, &both[0])?, self.value(frame, &both[1])?))
    }

    fn unpack(
        &mut self,
        frame: &mut Frame,
        targets: &[Target],
        starred: Option<usize>,
        value: &Object,
    ) -> Result<()> {
        let mut assign_all = |vm: &mut Self, items: &[Object]| {
            let mut pairs = targets.iter().zip(items);
            pairs.try_for_each(|(target, item)| vm.assign(frame, target, item.copy()))
        };
        match (value, starred) {
            (Object::Tuple(items), None) if items.len() == targets.len() => assign_all(self, items),
            (_, None) => {
                let items = self.exactly(targets.len(), value)?;
                assign_all(self, &items)
            }
            (_, Some(star)) => {
                let mut items = self.collect(value)?;
                let spare = (items.len() + 1).checked_sub(targets.len());
                let spare = spare.ok_or_else(|| wrong_count(targets.len() - 1, value))?;
                let middle: Items = items.drain(star..star + spare).collect();
                items.insert(star, Object::list(middle));
                assign_all(self, &items)
            }
        }
    }

    /// The items of `value`, of which there must be `count`.
    pub fn exactly(&mut self, count: usize, value: &Object) -> Result<Items> {
        let mut rest = Iter::of(value.clone()).map_err(|_| wrong_count(count, value))?;
        let mut items = Items::default();
        while items.len() <= count
            && let Some(item) = rest.next(self)?
        {
            items.push(item);
        }
        if items.len() == count { Ok(items) } else { Err(wrong_count(count, value)) }
    }

    /// `target op= operand`
    pub(super) fn update(
        &mut self,
        frame: &mut Frame,
        target: &Target,
        op: BinaryOp,
        operand: &Expr,
    ) -> Result<()> {
        let updated = |vm: &mut Self, frame: &mut Frame, old: Result<Object>| {
            let (old, right) = (old?, vm.value(frame, operand)?);
            vm.in_place(op, old, right)
        };
        let (span, result): (Span, _) = match target {
            Target::Local(slot) => {
                let new = updated(self, frame, local(frame, *slot));
                (operand.span, new.map(|new| frame.store(*slot, new)))
            }
            Target::Global(slot) => {
                let new = updated(self, frame, frame.instance.global(*slot));
                (operand.span, new.map(|new| frame.instance.set(*slot, new)))
            }
            Target::Index(span, operands) => {
                let (owner, index) = self.both(frame, operands)?;
                let new = updated(self, frame, subscript::get_item(&owner, &index));
                (*span, new.and_then(|new| subscript::set_item(&owner, &index, new)))
            }
            Target::Slice(span, _) | Target::Unpack { span, .. } => {
                (*span, Err(Error::input("this cannot be updated in place").help("use `=`")))
            }
        };
        result.map_err(|error| frame.blame(error, span))
    }

    pub(super) fn delete(&mut self, frame: &mut Frame, target: &Target) -> Result<()> {
        let (span, result) = match target {
            Target::Local(_) | Target::Global(_) => {
                return self.assign(frame, target, Object::Unbound);
            }
            Target::Unpack { targets, .. } => {
                return targets.iter().try_for_each(|target| self.delete(frame, target));
            }
            Target::Index(span, operands) => {
                let (owner, index) = self.both(frame, operands)?;
                (span, subscript::delete_item(&owner, &index))
            }
            Target::Slice(span, slice) => {
                let (list, bounds) = self.slice_operands(frame, slice)?;
                (span, subscript::set_slice(&list, bounds, None))
            }
        };
        result.map_err(|error| frame.blame(error, *span))
    }
}

#[cold]
fn wrong_count(wanted: usize, value: &Object) -> Error {
    Error::input(format!("cannot unpack {} into {wanted} values", value.brief()))
}
