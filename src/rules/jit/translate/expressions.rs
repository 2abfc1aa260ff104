//! Translates expressions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder};

use super::flow::Edges;
use super::loops::{ConstantTable, constant_set};
use super::statements::storable;
use super::value::{Class, Int, Sequence, Val};
use super::{Inlined, Translated, Translator, at, refuse};
use crate::base::Result;
use crate::base::stack::with_room;
use crate::rules::interpreter::{Interpreter, get_item, slice_indices};
use crate::rules::object::{Object, number};
use crate::rules::syntax::tree::{BinaryOp, Comparison, Expr, Kind, Known, Slice, Slot, UnaryOp};

impl Translator<'_, '_> {
    pub(super) fn expr(&mut self, scope: &Inlined, expr: &Expr) -> Translated<Val> {
        at(expr.span, self.count_node().and_then(|()| with_room(|| self.kind(scope, expr))))
    }

    fn kind(&mut self, scope: &Inlined, expr: &Expr) -> Translated<Val> {
        Ok(match &expr.kind {
            Kind::Int(number) => Int::constant(*number).into(),
            Kind::Literal(literal) => Object::from(literal).into(),
            Kind::Local(slot) => self.local(scope, *slot)?,
            Kind::Global(slot) => self.instance.get(*slot).unwrap_or_default().into(),
            Kind::Known(Known::Native(native)) => Object::Native(native).into(),
            Kind::Known(Known::Float(number)) => Object::from(*number).into(),
            Kind::Known(_) | Kind::Invariant(_) => {
                return refuse("a game or a graph from elsewhere");
            }
            Kind::Constant(_, literal) => self.expr(scope, literal)?,
            Kind::Unary(op, operand) => {
                self.expr(scope, operand).and_then(|it| self.unary(*op, &it))?
            }
            Kind::Not(operand) => {
                let truth = self.expr(scope, operand).and_then(|it| self.truth(&it))?;
                self.emit.compare(IntCC::Equal, truth, Int::constant(0)).into()
            }
            Kind::Binary(op, both) => {
                let (left, right) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.binary(*op, &left, &right)?
            }
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(scope, first)?, |left, (op, right)| {
                    self.expr(scope, right).and_then(|right| self.binary(*op, &left, &right))
                })?
            }
            Kind::Compare(first, rest) => self.comparisons(scope, first, rest)?.into(),
            Kind::And(operands) => self.short_circuit(false, scope, operands)?,
            Kind::Or(operands) => self.short_circuit(true, scope, operands)?,
            Kind::If(parts) => {
                self.choice(scope, parts, &mut |this, chosen| this.expr(scope, chosen))?
            }
            Kind::Tuple(items) => {
                Val::Items(Sequence::Tuple, self.storable_values(scope, items)?.into())
            }
            Kind::List(items) => {
                Val::Items(Sequence::List, self.storable_values(scope, items)?.into())
            }
            Kind::Set(items) => {
                constant_set(&Val::Items(Sequence::List, self.values(scope, items)?.into()), false)?
            }
            Kind::Comprehension(loops) => self.comprehension(scope, loops)?,
            Kind::Index(both) => {
                let (owner, index) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.index(&owner, &index)?
            }
            Kind::Slice(slice) => self.slice(scope, slice)?,
            Kind::Call(call) => self.call(scope, call)?,
            Kind::Named(named) => {
                let value = self.expr(scope, &named.1)?;
                self.assign(scope, &named.0, value.clone()).map(|()| value)?
            }
            Kind::Dict(_) => return refuse("a dict that is not a constant of the file"),
            Kind::Format(_) => return refuse("a string that changes"),
            Kind::Generator(..) => return refuse("a generator that is kept for later"),
            Kind::Function(_) | Kind::Method(..) | Kind::Starred(_) => {
                return refuse("an inner function");
            }
        })
    }

    pub(super) fn local(&self, scope: &Inlined, slot: Slot) -> Translated<Val> {
        match &self.variables[scope.places[slot]] {
            Val::Unusable => {
                refuse(format!("`{}`, whose type or length changes", scope.function.names[slot]))
            }
            value => Ok(value.clone()),
        }
    }

    /// The values of `exprs`, with the starred ones spread out.
    pub(super) fn values(&mut self, scope: &Inlined, exprs: &[Expr]) -> Translated<Vec<Val>> {
        let mut values = Vec::new();
        for expr in exprs {
            match &expr.kind {
                Kind::Starred(inner) => {
                    values.extend(self.expr(scope, inner).and_then(|it| self.items_of(&it))?)
                }
                _ => values.push(self.expr(scope, expr)?),
            }
        }
        Ok(values)
    }

    fn storable_values(&mut self, scope: &Inlined, exprs: &[Expr]) -> Translated<Vec<Val>> {
        self.values(scope, exprs)?.into_iter().map(storable).collect()
    }

    /// Evaluates a constant with the interpreter. If that fails, the code stops on reaching here.
    pub(super) fn fold_constant(
        &mut self,
        compute: impl FnOnce(&mut Interpreter) -> Result<Object>,
    ) -> Translated<Val> {
        match compute(&mut self.vm) {
            Ok(stream @ Object::Iterator(_)) => {
                Ok(Val::Items(Sequence::Iterator, self.constant_items(&stream)?.into()))
            }
            Ok(object) => Ok(object.into()),
            Err(error) if error.is_stop() => refuse("a constant that is too costly"),
            Err(_) => {
                self.emit.require(Int::truth(false));
                Ok(Int::constant(0).into())
            }
        }
    }

    /// A number that is 0 exactly if `value` is false.
    pub(super) fn truth(&mut self, value: &Val) -> Translated<Int> {
        match value {
            Val::Constant(object) => Ok(Int::truth(object.truth())),
            Val::Items(kind, items) => {
                Ok(Int::truth(*kind == Sequence::Iterator || !items.is_empty()))
            }
            _ => value.int(),
        }
    }

    /// The edges taken if `test` is true, and those taken if it is false.
    pub(super) fn condition(&mut self, scope: &Inlined, test: &Expr) -> Translated<(Edges, Edges)> {
        let (operands, is_and) = match &test.kind {
            Kind::Not(operand) => return self.condition(scope, operand).map(|(yes, no)| (no, yes)),
            Kind::And(operands) => (operands, true),
            Kind::Or(operands) => (operands, false),
            _ => {
                let truth =
                    self.expr(scope, test).and_then(|value| at(test.span, self.truth(&value)))?;
                return Ok(self.fork(truth));
            }
        };
        let (count, mut decided) = (self.variables.len(), Edges::new());
        for operand in operands {
            if self.is_reachable {
                let (yes, no) = self.condition(scope, operand)?;
                let (undecided, decisive) = if is_and { (yes, no) } else { (no, yes) };
                decided.extend(decisive);
                self.join(count, undecided);
            }
        }
        Ok(if is_and { (self.leave(), decided) } else { (decided, self.leave()) })
    }

    /// `yes if test else no`, with `translate` for whichever is chosen.
    pub(super) fn choice(
        &mut self,
        scope: &Inlined,
        [test, yes, no]: &[Expr; 3],
        translate: &mut dyn FnMut(&mut Self, &Expr) -> Translated<Val>,
    ) -> Translated<Val> {
        let (count, mut ends) = (self.variables.len(), Edges::new());
        let (if_true, if_false) = self.condition(scope, test)?;
        for (edges, chosen) in [(if_true, yes), (if_false, no)] {
            if self.join(count, edges) {
                let value = translate(self, chosen)?;
                ends.extend(self.leave_with(count, value));
            }
        }
        Ok(self.join_with_result(count, ends))
    }

    /// Ends an expression with `result` if `truth` is as `wanted`. Says whether it can go on.
    fn end_if(&mut self, truth: Int, wanted: bool, result: Val, ends: &mut Edges) -> bool {
        let count = self.variables.len();
        let (yes, no) = self.fork(truth);
        let (ending, other) = if wanted { (yes, no) } else { (no, yes) };
        self.join(count, ending);
        ends.extend(self.leave_with(count, result));
        self.join(count, other)
    }

    fn short_circuit(
        &mut self,
        wanted: bool,
        scope: &Inlined,
        operands: &[Expr],
    ) -> Translated<Val> {
        let (count, mut ends) = (self.variables.len(), Edges::new());
        for (at, operand) in operands.iter().enumerate() {
            let value = self.expr(scope, operand)?;
            let truth =
                if at + 1 == operands.len() { Int::truth(wanted) } else { self.truth(&value)? };
            if !self.end_if(truth, wanted, value, &mut ends) {
                break;
            }
        }
        Ok(self.join_with_result(count, ends))
    }

    fn comparisons(
        &mut self,
        scope: &Inlined,
        first: &Expr,
        rest: &[(Comparison, Expr)],
    ) -> Translated<Int> {
        let (count, mut ends) = (self.variables.len(), Edges::new());
        let mut left = self.expr(scope, first)?;
        for (at, (op, operand)) in rest.iter().enumerate() {
            let right = match (&operand.kind, op) {
                (Kind::Set(items), Comparison::In | Comparison::NotIn) if rest.len() == 1 => {
                    let items = self.values(scope, items)?;
                    left.int()?;
                    Val::Items(Sequence::Tuple, items.into())
                }
                _ => self.expr(scope, operand)?,
            };
            let holds = self.compare(*op, &left, &right)?;
            if at + 1 == rest.len() {
                ends.extend(self.leave_with(count, holds.into()));
            } else if !self.end_if(holds, false, Int::truth(false).into(), &mut ends) {
                break;
            }
            left = right;
        }
        self.join_with_result(count, ends).int()
    }

    pub(super) fn compare(&mut self, op: Comparison, left: &Val, right: &Val) -> Translated<Int> {
        use Comparison::{Eq, Ge, Gt, In, Is, IsNot, Le, Lt, Ne, NotIn};
        let is_none = |value: &Val| matches!(value, Val::Constant(Object::None));
        if let (Some(a), Some(b), false) =
            (left.constant(), right.constant(), matches!(op, Is | IsNot))
        {
            return self.fold_constant(|vm| vm.compare(op, &a, &b).map(Object::from))?.int();
        }
        let (code, float_code) = match op {
            Ne | IsNot | NotIn => {
                let opposite = match op {
                    Ne => Eq,
                    IsNot => Is,
                    _ => In,
                };
                let opposite = self.compare(opposite, left, right)?;
                return Ok(self.emit.compare(IntCC::Equal, opposite, Int::constant(0)));
            }
            _ if matches!(left, Val::Unusable) || matches!(right, Val::Unusable) => {
                return Val::Unusable.int();
            }
            Is | Eq if is_none(left) || is_none(right) => {
                return Ok(Int::truth(is_none(left) && is_none(right)));
            }
            Is => return refuse("`is`"),
            In => return self.contains(right, left),
            Eq => (IntCC::Equal, FloatCC::Equal),
            Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        };
        if let (Val::Int(a), Val::Int(b)) = (left, right) {
            return Ok(self.emit.compare(code, *a, *b));
        }
        if let (Eq, Some((kind, a)), Some((other_kind, b))) =
            (op, left.sequence(), right.sequence())
        {
            self.count_node()?;
            let start = Int::truth(a.len() == b.len());
            let are_alike = a.iter().zip(&*b).try_fold(start, |all, (a, b)| {
                self.compare(Eq, a, b).map(|equal| self.emit.integers(BinaryOp::And, all, equal))
            })?;
            if kind == other_kind {
                return Ok(are_alike);
            }
            // The tuple may have been given as a list, which the interpreter reports.
            let differ = self.emit.compare(IntCC::Equal, are_alike, Int::constant(0));
            self.emit.require(differ);
            return Ok(Int::truth(false));
        }
        let (x, y) = (self.float(left)?, self.float(right)?);
        Ok(self.emit.compare_floats(float_code, x, y))
    }

    pub(super) fn float(&mut self, value: &Val) -> Translated<ir::Value> {
        match value {
            Val::Float(value) => Ok(*value),
            Val::Constant(Object::Float(real)) => Ok(self.emit.ins().f64const(real.get())),
            _ => value.int().map(|int| self.emit.float_of(int)),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: &Val) -> Translated<Val> {
        match (operand.constant(), op, operand) {
            (Some(constant), ..) => self.fold_constant(|_| number::unary(op, &constant)),
            (_, UnaryOp::Minus, Val::Float(value)) => Ok(Val::Float(self.emit.ins().fneg(*value))),
            (_, UnaryOp::Plus, _) => Ok(operand.int()?.of_class(Class::Int).into()),
            _ => {
                let from = Int::constant(if op == UnaryOp::Minus { 0 } else { -1 });
                Ok(self.emit.integers(BinaryOp::Sub, from, operand.int()?).into())
            }
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Val, right: &Val) -> Translated<Val> {
        if let (Some(a), Some(b)) = (left.constant(), right.constant()) {
            return self.fold_constant(|vm| vm.binary(op, a, b));
        }
        match (op, left, right) {
            (BinaryOp::Add, ..)
                if let (Some((kind, a)), Some((other_kind, b))) =
                    (left.sequence(), right.sequence())
                    && kind == other_kind =>
            {
                self.nodes_left = self.nodes_left.saturating_sub((a.len() + b.len()) / 8);
                Ok(Val::Items(kind, a.iter().chain(&*b).cloned().collect()))
            }
            (_, Val::Int(a), Val::Int(b)) if op != BinaryOp::Div => {
                Ok(self.emit.integers(op, *a, *b).into())
            }
            _ => {
                let (x, y) = (self.float(left)?, self.float(right)?);
                let result = self.emit.floats(op, x, y).map(Val::Float);
                result.map_or_else(|| refuse(format!("`{}` on a float", op.symbol())), Ok)
            }
        }
    }

    fn index(&mut self, owner: &Val, index: &Val) -> Translated<Val> {
        if let (Val::Constant(owner), Some(index)) = (owner, index.constant()) {
            return self.fold_constant(|_| get_item(owner, &index));
        }
        let Some((_, items)) = owner.sequence().filter(|(_, items)| !items.is_empty()) else {
            return refuse(format!("an index into {}", owner.described()));
        };
        let len = items.len() as i64;
        let index = self.emit.require_within(index.int()?, -len, len - 1);
        let is_negative = self.emit.compare(IntCC::SignedLessThan, index, Int::constant(0));
        let from_end = self.emit.integers(BinaryOp::Add, index, Int::constant(len));
        let index = self.emit.select(is_negative, from_end, index).within(0, len - 1);
        if let Some(at) = index.known() {
            return Ok(items[at.clamp(0, len - 1) as usize].clone());
        }
        if let Some(table) = ConstantTable::of(&items) {
            return Ok(self.row(&table, index));
        }
        let mut chosen = items[0].int()?;
        for (at, item) in (1..).zip(&items[1..]) {
            self.count_node()?;
            let is_it = self.emit.compare(IntCC::Equal, index, Int::constant(at));
            chosen = self.emit.select(is_it, item.int()?, chosen);
        }
        Ok(chosen.into())
    }

    fn slice(&mut self, scope: &Inlined, slice: &Slice) -> Translated<Val> {
        let sequence = self.expr(scope, &slice.sequence)?;
        let mut bounds = [None; 3];
        for (bound, expr) in bounds.iter_mut().zip(&slice.bounds) {
            let Some(expr) = expr else { continue };
            *bound = self.expr(scope, expr)?.int()?.known();
            if bound.is_none() {
                return refuse("a slice whose length changes");
            }
        }
        let Some((kind, items)) = sequence.sequence() else {
            return refuse(format!("a slice of {}", sequence.described()));
        };
        let Ok(picked) = slice_indices(bounds, items.len() as u64) else {
            return refuse("a step of 0");
        };
        Ok(Val::Items(
            kind,
            (0..picked.len()).map(|at| items[picked.get(at) as usize].clone()).collect(),
        ))
    }
}
