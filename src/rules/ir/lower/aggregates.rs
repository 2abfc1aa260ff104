//! Reduces a loop to one value, for comprehensions and for `sum`, `tuple` and their like.

use super::iteration::{Consumer, Visit};
use super::sets::empty_set;
use super::value::{Container, ONE, Slice, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::ir::types::ContainerKind;
use crate::rules::ir::{Binary, Compare, Type};
use crate::rules::syntax::tree::{Aggregate, BinaryOp};

/// Runs a loop.
type Producer<'p, 'a> = &'p mut dyn FnMut(&mut Lowering<'a>, Consumer<'_, 'a>) -> Flow<()>;

impl<'a> Lowering<'a> {
    /// Reduces the items of `iterable`. A collection that has the right form is shared.
    pub(super) fn collect(&mut self, aggregate: Aggregate, iterable: &Val) -> Flow<Val> {
        let iterable = self.present(iterable.clone())?;
        let items = match (aggregate, iterable.type_name()) {
            (Aggregate::Tuple | Aggregate::List, "tuple" | "list") => self.freeze(&iterable)?,
            (Aggregate::Set | Aggregate::FrozenSet, "set" | "frozenset") => {
                self.freeze(&iterable)?
            }
            (Aggregate::Dict, "dict") => self.freeze(&iterable)?,
            (Aggregate::Tuple | Aggregate::List, "str") => match iterable.known_items() {
                Some(letters) => Val::Record(letters),
                None => Val::Slice(Slice {
                    ty: Type::Tuple(Type::Char.into()),
                    ..self.slice_of(&iterable)?
                }),
            },
            _ => {
                return self.aggregate(aggregate, None, &mut |this, consumer| {
                    this.each(&iterable, consumer)
                });
            }
        };
        match aggregate {
            Aggregate::List => self.new_container(ContainerKind::List, items, ZERO),
            Aggregate::Set => self.new_container(ContainerKind::Set, items, ZERO),
            Aggregate::Dict => self.new_container(ContainerKind::Dict, items, ZERO),
            _ => Ok(items),
        }
    }

    /// Reduces what `produce` yields. A sum begins with `start`.
    pub(super) fn aggregate(
        &mut self,
        aggregate: Aggregate,
        start: Option<Val>,
        produce: Producer<'_, 'a>,
    ) -> Flow<Val> {
        let mut each = |this: &mut Self, visit: Visit<'_, 'a>| {
            let context = this.context.clone();
            produce(this, &mut |this, item| {
                let value = this.item(item)?;
                this.within(context.clone(), |this| visit(this, value))
            })
        };
        match aggregate {
            Aggregate::Any | Aggregate::All => {
                let is_any = aggregate == Aggregate::Any;
                let [early, late] = if is_any { [ONE, ZERO] } else { [ZERO, ONE] }.map(Val::bool);
                self.block(|this, done| {
                    each(this, &mut |this, item| {
                        let truth = this.truth(&item)?;
                        let end = |this: &mut Self| this.exit(done, early.clone());
                        this.branch(
                            truth,
                            |this, holds| if holds == is_any { end(this) } else { Ok(Val::NONE) },
                        )
                        .map(drop)
                    })?;
                    Ok(late)
                })
            }
            Aggregate::Sum => {
                let total = self.temporary("sum", start.unwrap_or(Val::int(ZERO)));
                each(self, &mut |this, item| {
                    let sum = this
                        .current(total)
                        .and_then(|total| this.binary(BinaryOp::Add, total, item))?;
                    this.variables.insert(total, sum);
                    Ok(())
                })?;
                self.take(total)
            }
            Aggregate::Min | Aggregate::Max => {
                // It is `None` at first, and then a tuple of the best item.
                let best = self.temporary("best", Val::NONE);
                each(self, &mut |this, item| {
                    let (is_there, one) = match this.current(best)? {
                        Val::Optional(is_there, one) => (is_there, (*one).clone()),
                        one => (if one.is_none() { ZERO } else { ONE }, one),
                    };
                    let better = this.branch(is_there, |this, is_there| match is_there {
                        true => this
                            .index(&one, &Val::int(ZERO))
                            .and_then(|old| this.better(aggregate, old, item.clone())),
                        false => Ok(item.clone()),
                    })?;
                    this.variables.insert(best, Val::record([better]));
                    Ok(())
                })?;
                self.take(best).and_then(|one| self.index(&one, &Val::int(ZERO)))
            }
            _ => self.build_collection(aggregate, &mut each),
        }
    }

    /// `min(old, new)` or `max(old, new)`
    fn better(&mut self, aggregate: Aggregate, old: Val, new: Val) -> Flow<Val> {
        let (op, beats) = if aggregate == Aggregate::Min {
            (Binary::Min, Compare::Lt)
        } else {
            (Binary::Max, Compare::Gt)
        };
        if let (&Val::Scalar(Type::Int, a), &Val::Scalar(Type::Int, b)) = (&old, &new) {
            return Ok(Val::int(self.integers(op, a, b)));
        }
        let is_better = self.order(beats, new.clone(), old.clone())?;
        self.choose(is_better, &new, &old)
    }

    /// The items are gathered in a container that nothing else sees, and that so needs no address.
    fn build_collection(
        &mut self,
        aggregate: Aggregate,
        each: &mut dyn FnMut(&mut Self, Visit<'_, 'a>) -> Flow<()>,
    ) -> Flow<Val> {
        let (kind, empty) = match aggregate {
            Aggregate::Set | Aggregate::FrozenSet => (ContainerKind::Set, empty_set()),
            Aggregate::Dict => (ContainerKind::Dict, Val::record([])),
            _ => (ContainerKind::List, Val::record([])),
        };
        let place = self.temporary("gathered", Val::Contents(empty.into(), ZERO));
        let gathered = Container::Local(kind, place);
        each(self, &mut |this, item| match kind {
            ContainerKind::List => this.append(&gathered, item),
            ContainerKind::Set => this.add(&gathered, &item),
            ContainerKind::Dict => {
                this.library("set_pair", [Val::Container(gathered.clone()), item]).map(drop)
            }
        })?;
        let (items, capacity) = self.contents(&gathered)?;
        self.variables.remove(&place);
        match aggregate {
            Aggregate::Tuple | Aggregate::FrozenSet => Ok(items),
            _ => self.new_container(kind, items, capacity),
        }
    }
}
