//! Folds a stream of items into one value, for comprehensions and for `sum`, `min` and their like.

use super::{Iter, Machine, Sink};
use crate::base::error::{Error, Result};
use crate::rules::object::{Dict, Items, Object, order};
use crate::rules::syntax::tree::{BinaryOp, Gather};

pub struct Fold {
    gather: Gather,
    items: Items,
    /// The sum, the best item or the verdict so far.
    result: Object,
}

impl Fold {
    #[inline]
    pub fn new(gather: Gather) -> Self {
        let result = match gather {
            Gather::Sum => Object::Int(0),
            Gather::Any => Object::False,
            Gather::All => Object::True,
            Gather::Dict => Dict::default().into(),
            _ => Object::Unbound,
        };
        Self::starting_at(result, gather)
    }

    #[inline]
    pub fn starting_at(result: Object, gather: Gather) -> Self {
        Self { gather, items: Items::default(), result }
    }

    /// Folds in all of `iterable`.
    pub fn over(mut self, machine: &mut Machine, iterable: &Object) -> Result<Object> {
        match self.gather {
            Gather::List | Gather::Tuple => machine.extend(&mut self.items, iterable)?,
            _ => drop(Iter::of(iterable.copy())?.pour(machine, &mut self)?),
        }
        self.finish(machine)
    }

    #[inline]
    pub fn finish(self, machine: &mut Machine) -> Result<Object> {
        match (self.gather, self.result) {
            (Gather::List, _) => Ok(Object::list(self.items)),
            (Gather::Tuple, _) => Ok(Object::tuple(self.items)),
            (Gather::Set, _) => machine.set_of(self.items, false),
            (Gather::FrozenSet, _) => machine.set_of(self.items, true),
            (_, Object::Unbound) => Err(Self::nothing_to_choose()),
            (_, result) => Ok(result),
        }
    }

    pub fn nothing_to_choose() -> Error {
        Error::input("there is no least or greatest of no items").help("give a `default=`")
    }

    /// Drops the repeats among the items of a set whenever they would otherwise take more room.
    fn drop_repeats(&mut self, machine: &mut Machine) -> Result<()> {
        const WORTHWHILE: usize = 1 << 12;
        if self.items.len() == self.items.capacity() && self.items.len() >= WORTHWHILE {
            machine.normalise(&mut self.items)?;
            let kept = self.items.len();
            self.items.reserve(kept);
        }
        Ok(())
    }
}

impl Sink for Fold {
    #[inline]
    fn accept(&mut self, machine: &mut Machine, item: Object) -> Result<bool> {
        let result = &mut self.result;
        match self.gather {
            Gather::List | Gather::Tuple => self.items.push(item),
            Gather::Set | Gather::FrozenSet => {
                self.drop_repeats(machine)?;
                self.items.push(item);
            }
            Gather::Dict => {
                let pair = machine.exactly(2, &item)?;
                super::subscript::set_item(result, &pair[0], pair[1].copy())?;
            }
            Gather::Sum => *result = machine.binary(BinaryOp::Add, std::mem::take(result), item)?,
            Gather::Min | Gather::Max => {
                let (low, high) =
                    if self.gather == Gather::Min { (&item, &*result) } else { (&*result, &item) };
                if matches!(result, Object::Unbound) || order::less(low, high)? {
                    *result = item;
                }
            }
            Gather::Any | Gather::All => {
                let truth = machine.truth_of(&item)?;
                *result = truth.into();
                return Ok(truth == (self.gather == Gather::All));
            }
        }
        Ok(true)
    }
}
