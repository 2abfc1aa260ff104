//! Runs something for each item of an iterable, and folds items into one value.

use cranelift_codegen::ir::condcodes::IntCC;

use super::calls::bind;
use super::flow::Edges;
use super::statements::storable;
use super::value::{Class, Int, Sequence, Val};
use super::{Inlined, Translated, Translator, at, combinatorics, refuse};
use crate::rules::interpreter::Iter;
use crate::rules::object::{Object, SortedSet};
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Comprehension, Expr, Kind, Known};

/// A loop's item. It stays unevaluated where possible, since a move is translated from its syntax.
pub enum Item<'s> {
    Written(&'s Inlined<'s>, &'s Expr),
    Value(Val),
}

/// Generates the code for one item. It is called once for each place where an item comes from.
pub type Consumer<'c, 'a, 'b> = &'c mut dyn FnMut(&mut Translator<'a, 'b>, Item) -> Translated<()>;

/// The most items of a constant that are taken into compiled code.
const MAX_ITEMS: usize = 1 << 16;

impl<'a, 'b> Translator<'a, 'b> {
    pub(super) fn item(&mut self, item: Item) -> Translated<Val> {
        match item {
            Item::Written(scope, expr) => self.expr(scope, expr),
            Item::Value(value) => Ok(value),
        }
    }

    /// The items of something whose length is known.
    pub(super) fn items_of(&mut self, iterable: &Val) -> Translated<Vec<Val>> {
        match iterable {
            Val::Items(_, items) => Ok(items.to_vec()),
            Val::Constant(object) => self.constant_items(object),
            _ => refuse(format!("all the items of {} whose length changes", iterable.described())),
        }
    }

    pub(super) fn constant_items(&mut self, object: &Object) -> Translated<Vec<Val>> {
        let (mut rest, mut items) = (Iter::of(object.clone()), Vec::new());
        while items.len() <= MAX_ITEMS {
            let Ok(Ok(next)) = rest.as_mut().map(|rest| rest.next(&mut self.vm)) else {
                return refuse(format!("a loop over {} that fails", object.a_type()));
            };
            let Some(item) = next else { return Ok(items) };
            items.push(item.into());
        }
        refuse("a very long constant")
    }

    pub(super) fn each(
        &mut self,
        scope: &Inlined,
        iterable: &Expr,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        at(
            iterable.span,
            match &iterable.kind {
                Kind::Generator(function, first) => {
                    let first = self.expr(scope, first)?;
                    self.inline_generator(function, vec![first], Some(scope), consumer)
                }
                Kind::Call(call) if let Some(closure) = self.generator_function(&call.callee) => {
                    let parameters = bind(&closure, self.given(scope, call)?)?;
                    self.inline_generator(&closure.function, parameters, None, consumer)
                }
                Kind::Call(call)
                    if let Kind::Known(Known::Native(native)) = call.callee.kind
                        && combinatorics::NAMES.contains(&native.name) =>
                {
                    let given = self.given(scope, call)?;
                    self.each_arrangement(native, iterable, given, consumer)
                }
                _ => self
                    .expr(scope, iterable)
                    .and_then(|value| self.each_of(iterable, &value, consumer)),
            },
        )
    }

    /// Like `each`, for the options of a game. All are visited, so no list of them is built.
    pub(super) fn each_option(
        &mut self,
        scope: &Inlined,
        options: &Expr,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        match &options.kind {
            Kind::Comprehension(loops)
                if matches!(loops.aggregate, Aggregate::List | Aggregate::Tuple) =>
            {
                self.run_loops(scope, loops, consumer)
            }
            Kind::List(all) | Kind::Tuple(all) => {
                all.iter().try_for_each(|option| consumer(self, Item::Written(scope, option)))
            }
            _ => self.each(scope, options, consumer),
        }
    }

    pub(super) fn each_of(
        &mut self,
        node: &Expr,
        iterable: &Val,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        const UNROLLED: usize = 4;
        let mut give = |this: &mut Self, value: Val| consumer(this, Item::Value(value));
        let items = match iterable {
            Val::Range(start, stop, step) => {
                return self.range_loop(node, *start, *stop, *step, &mut give);
            }
            Val::Constant(Object::Range(range)) if range.len() > self.max_unrolled => {
                let (start, stop) = (Int::constant(range.start), Int::constant(range.stop));
                return self.range_loop(node, start, stop, Int::constant(range.step), &mut give);
            }
            _ => self.items_of(iterable)?,
        };
        if items.len() > UNROLLED.max(self.max_unrolled as usize)
            && let Some(table) = ConstantTable::of(&items)
        {
            let (start, stop) = (Int::constant(0), Int::constant(items.len() as i64));
            return self.range_loop(node, start, stop, Int::constant(1), &mut |this, index| {
                let item = this.row(&table, index.int()?);
                give(this, item)
            });
        }
        for item in items {
            if self.is_reachable {
                self.count_node()?;
                give(self, item)?;
            }
        }
        Ok(())
    }

    /// A loop over `range(start, stop, step)`, with its test at the bottom.
    fn range_loop(
        &mut self,
        node: &Expr,
        start: Int,
        stop: Int,
        step: Int,
        body: &mut dyn FnMut(&mut Self, Val) -> Translated<()>,
    ) -> Translated<()> {
        // A loop this short is charged its fuel in advance, so its iterations count nothing.
        const SHORT: u64 = 1 << 24;
        // A small body is unrolled, or its speed would depend on its alignment in memory.
        const MAX_UNROLLED: usize = 4;
        const MAX_UNROLLED_SIZE: usize = 200;
        let (up, down) =
            ((start.low, stop.high.saturating_sub(1)), (stop.low.saturating_add(1), start.high));
        // A step of 0 has been ruled out.
        let (is_up, (low, high)) = match (step.low, step.high) {
            (0.., _) => (Int::truth(true), up),
            (_, ..=0) => (Int::truth(false), down),
            _ => (
                self.emit.compare(IntCC::SignedGreaterThan, step, Int::constant(0)),
                (up.0.min(down.0), up.1.max(down.1)),
            ),
        };
        let stop = self.emit.hoisted(stop);
        let is_before_stop = |this: &mut Self, x: Int| {
            let is_below = this.emit.compare(IntCC::SignedLessThan, x, stop);
            let is_above = this.emit.compare(IntCC::SignedGreaterThan, x, stop);
            this.emit.select(is_up, is_below, is_above)
        };
        let count = self.variables.len();
        let has_items = is_before_stop(self, start);
        let (enter, mut done) = self.fork(has_items);
        if self.join(count, enter) {
            let is_short = high.abs_diff(low) < SHORT;
            if is_short {
                let distance = self.emit.integers(BinaryOp::Sub, stop, start);
                let rounds = self.emit.absolute(distance);
                self.emit.consume_fuel(rounds);
            }
            self.variables.push(start.of_class(Class::Int).into());
            let head = self.begin_loop(node);
            let mark = self.emit.size();
            for _ in 0..MAX_UNROLLED {
                let counter = self.variables[count].int()?.within(low, high);
                if !is_short {
                    self.emit.consume_fuel(Int::constant(1));
                }
                body(self, counter.into())?;
                if !self.is_reachable {
                    break;
                }
                let next = self.emit.integers(BinaryOp::Add, counter, step);
                self.variables[count] = next.into();
                let has_more = is_before_stop(self, next);
                let (again, last) = self.fork(has_more);
                done.extend(last);
                if !self.join(count + 1, again) || self.emit.size() - mark > MAX_UNROLLED_SIZE {
                    break;
                }
            }
            self.repeat(&head);
        }
        self.join(count, done);
        Ok(())
    }

    /// Item `index` of `table`. The index must be known to lie inside it.
    pub(super) fn row(&mut self, table: &ConstantTable, index: Int) -> Val {
        match table {
            ConstantTable::Ints(class, array) => {
                self.emit.array_item(array.clone(), index).of_class(*class).into()
            }
            ConstantTable::Rows(kind, columns) => {
                Val::Items(*kind, columns.iter().map(|column| self.row(column, index)).collect())
            }
        }
    }

    pub(super) fn comprehension(
        &mut self,
        scope: &Inlined,
        loops: &Comprehension,
    ) -> Translated<Val> {
        self.fold(loops.aggregate, None, &mut |this, consumer| {
            this.run_loops(scope, loops, consumer)
        })
    }

    pub(super) fn run_loops(
        &mut self,
        scope: &Inlined,
        loops: &Comprehension,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        let count = self.variables.len();
        let ends = self.body(scope, &loops.body, count, consumer)?;
        self.join(count, ends);
        loops.slots.clone().for_each(|slot| self.variables[scope.places[slot]] = Val::Unusable);
        Ok(())
    }

    /// Folds the items that `source` gives. A sum may have a `start`.
    pub(super) fn fold(
        &mut self,
        aggregate: Aggregate,
        start: Option<Val>,
        source: &mut dyn FnMut(&mut Self, Consumer<'_, 'a, 'b>) -> Translated<()>,
    ) -> Translated<Val> {
        let (total, mut decided) = (self.variables.len(), Edges::new());
        self.variables.push(match aggregate {
            Aggregate::Sum => start.unwrap_or(Int::constant(0).into()),
            Aggregate::Min => Int::constant(i64::MAX).into(),
            Aggregate::Max => Int::constant(i64::MIN).into(),
            Aggregate::Any | Aggregate::All => Int::truth(aggregate == Aggregate::All).into(),
            Aggregate::Dict => return refuse("a dict"),
            Aggregate::List => Val::Items(Sequence::List, [].into()),
            _ => Val::Items(Sequence::Tuple, [].into()),
        });
        source(self, &mut |this, item| {
            let item = this.item(item)?;
            if !matches!(aggregate, Aggregate::Any | Aggregate::All) {
                this.variables[total] =
                    this.folded(aggregate, this.variables[total].clone(), item)?;
                return Ok(());
            }
            let (count, truth) = (this.variables.len(), this.truth(&item)?);
            let (yes, no) = this.fork(truth);
            let (decisive, other) = if aggregate == Aggregate::Any { (yes, no) } else { (no, yes) };
            this.join(count, decisive);
            decided.extend(this.leave_with(total, Int::truth(aggregate == Aggregate::Any).into()));
            this.join(count, other);
            Ok(())
        })?;
        let result = self.join_with_result(total, decided);
        Ok(match aggregate {
            // With no item the sentinel remains, and the interpreter reports the error.
            Aggregate::Min => {
                self.emit.require_within(result.int()?, i64::MIN, i64::MAX - 1).into()
            }
            Aggregate::Max => {
                self.emit.require_within(result.int()?, i64::MIN + 1, i64::MAX).into()
            }
            Aggregate::Set | Aggregate::FrozenSet => {
                constant_set(&result, aggregate == Aggregate::FrozenSet)?
            }
            _ => result,
        })
    }

    fn folded(&mut self, aggregate: Aggregate, total: Val, item: Val) -> Translated<Val> {
        Ok(match (aggregate, &total) {
            (Aggregate::Sum, _) => self.binary(BinaryOp::Add, &total, &item)?,
            (Aggregate::Min, _) => self.emit.least(total.int()?, item.int()?).into(),
            (Aggregate::Max, _) => self.emit.greatest(total.int()?, item.int()?).into(),
            (_, Val::Items(kind, items)) => {
                Val::Items(*kind, items.iter().cloned().chain([storable(item)?]).collect())
            }
            _ => return refuse("a collection whose length changes"),
        })
    }
}

pub fn constant_set(items: &Val, is_frozen: bool) -> Translated<Val> {
    let set = |items: &[Object]| SortedSet::of(items.into(), is_frozen).ok();
    match items.constant().and_then(|items| items.with_items(set)?) {
        Some(set) => Ok(set.into()),
        None => refuse("a set that changes"),
    }
}

/// Constants of one shape, as arrays that compiled code can index.
pub enum ConstantTable {
    Ints(Class, Box<[i64]>),
    Rows(Sequence, Vec<ConstantTable>),
}

impl ConstantTable {
    pub fn of(items: &[Val]) -> Option<Self> {
        const MAX_WIDTH: usize = 8;
        if let Val::Int(first) = items.first()? {
            let ints = items.iter().map(|item| item.int().ok()).collect::<Option<Vec<_>>>()?;
            let class = ints.iter().fold(first.class, |class, int| class.or(int.class));
            return Some(Self::Ints(
                class,
                ints.iter().map(|int| int.known()).collect::<Option<_>>()?,
            ));
        }
        let rows = items.iter().map(Val::sequence).collect::<Option<Vec<_>>>()?;
        let (kind, width) = (rows[0].0, rows[0].1.len());
        if width > MAX_WIDTH
            || rows.iter().any(|(its_kind, row)| (*its_kind, row.len()) != (kind, width))
        {
            return None;
        }
        let column =
            |at: usize| Self::of(&rows.iter().map(|(_, row)| row[at].clone()).collect::<Vec<_>>());
        Some(Self::Rows(kind, (0..width).map(column).collect::<Option<_>>()?))
    }
}
