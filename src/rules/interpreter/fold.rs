//! Folds a stream of items into one value, for comprehensions and for `sum`, `min` and their like.

use super::{Interpreter, Iter, Sink};
use crate::base::{Error, Result};
use crate::rules::object::{Dict, Items, Object, order};
use crate::rules::syntax::tree::{Aggregate, BinaryOp};

pub struct Fold {
    aggregate: Aggregate,
    items: Items,
    /// The sum, the best item or the verdict so far.
    result: Object,
}

impl Fold {
    #[inline]
    pub fn new(aggregate: Aggregate) -> Self {
        let result = match aggregate {
            Aggregate::Sum => Object::Int(0),
            Aggregate::Any => Object::False,
            Aggregate::All => Object::True,
            Aggregate::Dict => Dict::default().into(),
            _ => Object::Unbound,
        };
        Self::starting_at(result, aggregate)
    }

    #[inline]
    pub fn starting_at(result: Object, aggregate: Aggregate) -> Self {
        Self { aggregate, items: Items::default(), result }
    }

    /// Folds in all of `iterable`.
    pub fn over(mut self, vm: &mut Interpreter, iterable: &Object) -> Result<Object> {
        match self.aggregate {
            Aggregate::List | Aggregate::Tuple => vm.extend(&mut self.items, iterable)?,
            _ => drop(Iter::of(iterable.copy())?.feed(vm, &mut self)?),
        }
        self.finish(vm)
    }

    #[inline]
    pub fn finish(self, vm: &mut Interpreter) -> Result<Object> {
        match (self.aggregate, self.result) {
            (Aggregate::List, _) => Ok(Object::list(self.items)),
            (Aggregate::Tuple, _) => Ok(Object::tuple(self.items)),
            (Aggregate::Set, _) => vm.set_of(self.items, false),
            (Aggregate::FrozenSet, _) => vm.set_of(self.items, true),
            (_, Object::Unbound) => Err(Self::nothing_to_choose()),
            (_, result) => Ok(result),
        }
    }

    pub fn nothing_to_choose() -> Error {
        Error::input("there is no least or greatest of no items").help("give a `default=`")
    }

    /// Removes duplicates from the items of a set before their buffer would grow.
    fn deduplicate(&mut self, vm: &mut Interpreter) -> Result<()> {
        const WORTHWHILE: usize = 1 << 12;
        if self.items.len() == self.items.capacity() && self.items.len() >= WORTHWHILE {
            vm.normalise(&mut self.items)?;
            let kept = self.items.len();
            self.items.reserve(kept);
        }
        Ok(())
    }
}

impl Sink for Fold {
    #[inline]
    fn accept(&mut self, vm: &mut Interpreter, item: Object) -> Result<bool> {
        let result = &mut self.result;
        match self.aggregate {
            Aggregate::List | Aggregate::Tuple => self.items.push(item),
            Aggregate::Set | Aggregate::FrozenSet => {
                self.deduplicate(vm)?;
                self.items.push(item);
            }
            Aggregate::Dict => {
                let pair = vm.exactly(2, &item)?;
                super::subscript::set_item(result, &pair[0], pair[1].copy())?;
            }
            Aggregate::Sum => *result = vm.binary(BinaryOp::Add, std::mem::take(result), item)?,
            Aggregate::Min | Aggregate::Max => {
                let (low, high) = if self.aggregate == Aggregate::Min {
                    (&item, &*result)
                } else {
                    (&*result, &item)
                };
                if matches!(result, Object::Unbound) || order::less(low, high)? {
                    *result = item;
                }
            }
            Aggregate::Any | Aggregate::All => {
                let truth = vm.truth_of(&item)?;
                *result = truth.into();
                return Ok(truth == (self.aggregate == Aggregate::All));
            }
        }
        Ok(true)
    }
}
