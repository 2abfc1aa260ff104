//! Builds the usual move on a tuple, `row[:i] + (x,) + row[i + 1 :]`, with no temporary tuples.

use std::rc::Rc;

use super::subscript::clamp_index;
use super::{Frame, Interpreter};
use crate::base::Result;
use crate::rules::object::{Items, Object};
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Expr, Kind, Slice};

impl Interpreter<'_> {
    /// `left + right`, where `right` has not been evaluated yet.
    #[inline(never)]
    pub(super) fn add_to_tuple(
        &mut self,
        frame: &mut Frame,
        mut left: Rc<Items>,
        right: &Expr,
    ) -> Result<Object> {
        let rest = match Rc::get_mut(&mut left) {
            Some(items) => {
                self.append(frame, right, items).map_err(|error| frame.blame(error, right.span))?
            }
            None => Some(self.value(frame, right)?),
        };
        match rest {
            Some(right) => self.binary(BinaryOp::Add, Object::Tuple(left), right),
            None => Ok(Object::Tuple(left)),
        }
    }

    /// Appends the items of `expr` if its syntax shows it is a tuple. Otherwise returns its value.
    #[inline(always)]
    fn append(
        &mut self,
        frame: &mut Frame,
        expr: &Expr,
        items: &mut Items,
    ) -> Result<Option<Object>> {
        match &expr.kind {
            Kind::Tuple(more) => self.push_values(frame, more, items)?,
            Kind::Comprehension(loops) if loops.aggregate == Aggregate::Tuple => {
                self.run_comprehension(frame, loops, items)?;
            }
            Kind::Slice(slice) if let Some((whole, part)) = self.tuple_slice(frame, slice) => {
                self.reserve(items.len() + part.len())?;
                items.append_copies(&whole[part]);
            }
            _ => return self.value(frame, expr).map(Some),
        }
        Ok(None)
    }

    /// The tuple and the indices, if `slice` is `local[a:b]` of a tuple with fast-path bounds.
    #[inline(always)]
    pub(super) fn tuple_slice(
        &self,
        frame: &Frame,
        slice: &Slice,
    ) -> Option<(Rc<Items>, std::ops::Range<usize>)> {
        let (Kind::Local(slot), [start, stop, None]) = (&slice.sequence.kind, &slice.bounds) else {
            return None;
        };
        let Object::Tuple(whole) = &frame.slots[*slot] else { return None };
        let bound = |bound: &Option<Expr>, default| match bound {
            Some(expr) => Some(clamp_index(frame.int_evaluator().integer(expr)?, whole.len())),
            None => Some(default),
        };
        let (start, stop) = (bound(start, 0)?, bound(stop, whole.len())?);
        Some((whole.clone(), start..stop.max(start)))
    }
}
