//! Loops over values of every kind. An iterator is inlined where it is read.

use std::rc::Rc;

use super::calls::{Activation, Inlined};
use super::value::{Container, ONE, Slice, Val, ZERO};
use super::variables::Place;
use super::{Flow, Lowering, NoValue, UNROLLING, reached};
use crate::rules::ir::types::{ContainerKind, MAX_RECORD};
use crate::rules::ir::{Binary, Operand, Type, WordOp};
use crate::rules::object::IntRange;
use crate::rules::syntax::tree::{Comparison, Expr, Kind, Known};

/// What a loop is given. An option is handed over as it is written, so that its label is not computed.
pub enum Item<'i> {
    Written(&'i Rc<Inlined>, &'i Expr),
    Value(Val),
}

/// Lowers the body of a loop. It is called for each place that yields.
pub type Consumer<'c, 'a> = &'c mut dyn FnMut(&mut Lowering<'a>, Item) -> Flow<()>;

/// The same, for a loop that needs only values.
pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Val) -> Flow<()>;

/// An iterator. It can be read only once.
pub struct Stream {
    /// This place is there until then.
    unread: Place,
    pub source: Source,
}

pub enum Source {
    Generator(Activation),
    /// A tuple or a range.
    Items(Val),
    /// A tuple of all that a generator yields, which was run ahead of time. That is the same only
    /// if the containers in `reads` have not changed since write number `since`.
    Listed {
        items: Val,
        reads: Vec<Val>,
        since: usize,
    },
}

impl<'a> Lowering<'a> {
    pub(super) fn iterator(&mut self, source: Source) -> Val {
        Val::Iterator(Stream { unread: self.temporary("iterator", Val::NONE), source }.into())
    }

    pub(super) fn item(&mut self, item: Item) -> Flow<Val> {
        match item {
            Item::Written(scope, expr) => self.expr(scope, expr),
            Item::Value(value) => Ok(value),
        }
    }

    /// Loops over the value of `iterable`.
    pub(super) fn each_of(
        &mut self,
        scope: &Rc<Inlined>,
        iterable: &Expr,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        // A set is in order already, so `sorted` of one need not be listed.
        if let Kind::Call(call) = &iterable.kind
            && let (Kind::Known(Known::Native(native)), [inner], []) =
                (&call.callee.kind, &*call.positional, &*call.keywords)
            && native.name == "sorted"
            && let Kind::Local(_) = inner.kind
            && let set = self.expr(scope, inner)?
            && set.is_set()
            && let items = self.freeze(&set)?
            && self.item_type(&items)?.is_ordered()
        {
            return self.each(&items, consumer);
        }
        if self.input.feedback.is_for_proof
            && let Kind::Call(call) = &iterable.kind
            && let (Kind::Known(Known::Native(native)), [number], []) =
                (&call.callee.kind, &*call.positional, &*call.keywords)
            && native.name == "divisors"
        {
            let number = self.expr(scope, number)?;
            return self.library("each_divisor", [number]).and_then(|it| self.each(&it, consumer));
        }
        self.expr(scope, iterable).and_then(|value| self.each(&value, consumer))
    }

    pub(super) fn each_value(&mut self, iterable: &Val, visit: Visit<'_, 'a>) -> Flow<()> {
        self.each(iterable, &mut |this, item| this.item(item).and_then(|value| visit(this, value)))
    }

    pub(super) fn each(&mut self, iterable: &Val, consumer: Consumer<'_, 'a>) -> Flow<()> {
        let iterable = self.present(iterable.clone())?;
        let mut visit = |this: &mut Self, value| consumer(this, Item::Value(value));
        match (&iterable, iterable.type_name()) {
            (Val::Iterator(stream), _) => self.read_stream(stream, consumer),
            (Val::Range(bounds), _) => self.each_number(*bounds, &mut visit),
            (_, "dict") => {
                self.library("dict_keys", [iterable]).and_then(|keys| self.each(&keys, consumer))
            }
            (Val::Container(container), _) => self.each_in_container(container, &mut visit),
            (Val::Constant(object), "list" | "set" | "frozenset") => {
                let items = self.constant_tuple(object);
                self.each_item(&items, &mut visit)
            }
            (_, "tuple" | "str" | "frozenset") => self.each_item(&iterable, &mut visit),
            _ => self.refuse(format_args!("a loop over {}", iterable.described())),
        }
    }

    fn read_stream(&mut self, stream: &Stream, consumer: Consumer<'_, 'a>) -> Flow<()> {
        if self.variables.remove(&stream.unread).is_none() {
            return self.refuse("an iterator that is read more than once");
        }
        match &stream.source {
            Source::Generator(activation) => {
                let context = self.context.clone();
                let mut consumer = |this: &mut Self, item: Item| {
                    this.within(context.clone(), |this| consumer(this, item))
                };
                self.inline(activation, &mut consumer).map(drop)
            }
            Source::Items(items) => self.each(items, consumer),
            Source::Listed { items, reads, since } => {
                let (labels, exits) = (self.code.function.labels, self.code.left.len());
                let end = reached(self.each(items, consumer))?;
                // Running ahead could cost far more than a loop that stops early.
                if self.code.left[exits..].iter().any(|label| (label.0 as usize) < labels) {
                    return self
                        .refuse("a loop that leaves a recursive or interpreted generator early");
                }
                if reads.iter().chain([items]).any(|value| self.may_have_changed(value, *since)) {
                    return self.refuse("a recursive or interpreted generator whose lists change");
                }
                end.ok_or(NoValue::Diverges)
            }
        }
    }

    /// Whether a write from number `since` on may have changed a container within `value`.
    fn may_have_changed(&mut self, value: &Val, since: usize) -> bool {
        let (mut has_changed, mut inner) = (false, Vec::new());
        value.visit_containers(&mut |container| {
            has_changed |= self.writes[since..].iter().any(|write| write.may_change(container));
            if let Container::Local(_, place) = container {
                inner.extend(self.variables.get(place).cloned());
            }
        });
        let ty = self.type_of(value);
        has_changed
            || ty.is_some_and(|ty| self.writes[since..].iter().any(|write| write.may_reach(&ty)))
            || inner.iter().any(|contents| self.may_have_changed(contents, since))
    }

    fn each_number(&mut self, bounds: [Operand; 3], visit: Visit<'_, 'a>) -> Flow<()> {
        if let [Operand::Int(start), Operand::Int(stop), Operand::Int(step)] = bounds
            && let range = (IntRange { start, stop, step })
            && range.len() <= UNROLLING[self.facts.unrolling].0 as u64
        {
            return (0..range.len())
                .try_for_each(|at| visit(self, Val::int(Operand::Int(range.get(at)))));
        }
        match bounds {
            [start, stop, Operand::Int(step)] => {
                self.repeat(Some((start, stop, step)), &mut |this, x| visit(this, Val::int(x)))
            }
            [start, _, step] => {
                let count = self.len(&Val::Range(bounds))?;
                self.repeat(Some((ZERO, count, 1)), &mut |this, at| {
                    let offset = this.integers(Binary::Mul, at, step);
                    let x = this.integers(Binary::Add, start, offset);
                    visit(this, Val::int(x))
                })
            }
        }
    }

    /// The items of a tuple or a string, if a loop over them is to be unrolled.
    fn unrolled(&mut self, items: &Val) -> Option<Rc<[Val]>> {
        let all = items.known_items()?;
        let has_one_type = |this: &mut Self| {
            all.iter()
                .map(|it| this.type_of(it))
                .collect::<Option<Vec<_>>>()
                .and_then(Type::join_all)
        };
        (all.len() <= UNROLLING[self.facts.unrolling].1
            || has_one_type(self)
                .is_none_or(|ty| ty.any(&|it| matches!(it, Type::Mixed(_) | Type::Position))))
        .then_some(all)
    }

    /// Loops over an immutable collection.
    fn each_item(&mut self, items: &Val, visit: Visit<'_, 'a>) -> Flow<()> {
        if let Some(all) = self.unrolled(items) {
            return all
                .iter()
                .try_for_each(|item| self.spend(1).and_then(|()| visit(self, item.clone())));
        }
        let slice = match items {
            Val::Slice(set) if self.is_bit_set(set) => return self.each_bit(set, visit),
            Val::Slice(slice) => slice.clone(),
            _ => self.slice_of(items)?,
        };
        self.each_in_memory(&slice, visit)
    }

    pub(super) fn each_in_memory(&mut self, slice: &Slice, visit: Visit<'_, 'a>) -> Flow<()> {
        let item = slice.ty.item();
        let (step, end) = (item.width().max(1), self.words_in(slice.len, item.width().max(1)));
        let end = self.word(WordOp::Add, slice.address, end);
        self.repeat(Some((slice.address, end, step as i64)), &mut |this, address| {
            this.load(&item, address).and_then(|value| visit(this, value))
        })
    }

    /// Loops over a list or a set, which the loop may change.
    fn each_in_container(&mut self, container: &Container, visit: Visit<'_, 'a>) -> Flow<()> {
        let (site, since, whole) =
            (self.context.site, self.writes.len(), Val::Container(container.clone()));
        if self.facts.changing_loops.contains(&site) {
            if container.kind() == ContainerKind::List {
                return self
                    .library("live_items", [whole])
                    .and_then(|items| self.each_value(&items, visit));
            }
            let before = self.freeze(&whole)?;
            return self.each_value(&before, &mut |this, item| {
                visit(this, item)?;
                this.comparison(Comparison::Eq, &whole, &before)
                    .and_then(|is_same| this.require(is_same))
            });
        }
        let items = self.borrow(&whole)?;
        if container.kind() == ContainerKind::List && self.unrolled(&items).is_some() {
            for at in 0..=MAX_RECORD {
                let Some(all) = self.borrow(&whole)?.known_items() else { break };
                let Some(item) = all.get(at) else { return Ok(()) };
                visit(self, item.clone())?;
            }
        } else {
            let end = reached(self.each_value(&items, visit))?;
            if !self.writes[since..].iter().any(|write| write.may_change(container)) {
                return end.ok_or(NoValue::Diverges);
            }
        }
        self.facts.changing_loops.insert(site);
        self.restart()
    }

    /// `reversed(range(...))`
    pub(super) fn backwards(&mut self, bounds @ [start, stop, step]: [Operand; 3]) -> Flow<Val> {
        let end = if matches!(step, ONE | Operand::Int(-1)) {
            stop
        } else {
            let count = self.len(&Val::Range(bounds))?;
            let distance = self.integers(Binary::Mul, count, step);
            self.integers(Binary::Add, start, distance)
        };
        let bounds = [end, start, ZERO].map(|bound| self.integers(Binary::Sub, bound, step));
        Ok(self.iterator(Source::Items(Val::Range(bounds))))
    }

    /// Whether reading the iterator `stream` has no effect, and gives the same at any time.
    pub(super) fn is_timeless(&mut self, stream: &Stream) -> bool {
        let inputs = match &stream.source {
            Source::Generator(activation) if activation.is_self_contained() => {
                &activation.parameters[..]
            }
            Source::Items(items) => std::slice::from_ref(items),
            _ => return false,
        };
        inputs.iter().all(|input| match input {
            Val::Iterator(inner) => self.is_timeless(inner),
            Val::Range(_) => true,
            _ => self.type_of(input).is_some_and(|ty| !ty.has_writable_containers()),
        })
    }
}
