//! Folds a stream of items into one value, for comprehensions and for `sum`, `min` and their like.

use super::{Interpreter, Iter, Sink};
use crate::base::error::{Error, Result};
use crate::rules::object::{Dict, Items, Object, order};
use crate::rules::syntax::tree::{BinaryOp, Reducer};

pub struct Fold {
    reducer: Reducer,
    items: Items,
    /// The sum, the best item or the verdict so far.
    result: Object,
}

impl Fold {
    #[inline]
    pub fn new(reducer: Reducer) -> Self {
        let result = match reducer {
            Reducer::Sum => Object::Int(0),
            Reducer::Any => Object::False,
            Reducer::All => Object::True,
            Reducer::Dict => Dict::default().into(),
            _ => Object::Unbound,
        };
        Self::starting_at(result, reducer)
    }

    #[inline]
    pub fn starting_at(result: Object, reducer: Reducer) -> Self {
        Self { reducer, items: Items::default(), result }
    }

    /// Folds in all of `iterable`.
    pub fn over(mut self, vm: &mut Interpreter, iterable: &Object) -> Result<Object> {
        match self.reducer {
            Reducer::List | Reducer::Tuple => vm.extend(&mut self.items, iterable)?,
            _ => drop(Iter::of(iterable.copy())?.feed(vm, &mut self)?),
        }
        self.finish(vm)
    }

    #[inline]
    pub fn finish(self, vm: &mut Interpreter) -> Result<Object> {
        match (self.reducer, self.result) {
            (Reducer::List, _) => Ok(Object::list(self.items)),
            (Reducer::Tuple, _) => Ok(Object::tuple(self.items)),
            (Reducer::Set, _) => vm.set_of(self.items, false),
            (Reducer::FrozenSet, _) => vm.set_of(self.items, true),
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
        match self.reducer {
            Reducer::List | Reducer::Tuple => self.items.push(item),
            Reducer::Set | Reducer::FrozenSet => {
                self.deduplicate(vm)?;
                self.items.push(item);
            }
            Reducer::Dict => {
                let pair = vm.exactly(2, &item)?;
                super::subscript::set_item(result, &pair[0], pair[1].copy())?;
            }
            Reducer::Sum => *result = vm.binary(BinaryOp::Add, std::mem::take(result), item)?,
            Reducer::Min | Reducer::Max => {
                let (low, high) = if self.reducer == Reducer::Min {
                    (&item, &*result)
                } else {
                    (&*result, &item)
                };
                if matches!(result, Object::Unbound) || order::less(low, high)? {
                    *result = item;
                }
            }
            Reducer::Any | Reducer::All => {
                let truth = vm.truth_of(&item)?;
                *result = truth.into();
                return Ok(truth == (self.reducer == Reducer::All));
            }
        }
        Ok(true)
    }
}
