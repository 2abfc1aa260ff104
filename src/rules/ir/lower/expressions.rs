//! Expressions, and the operators on values of any type.

use std::rc::Rc;

use super::calls::Inlined;
use super::numbers::is_number;
use super::value::{ONE, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::instance::Instance;
use crate::rules::interpreter::{Callable, Frame};
use crate::rules::ir::Operand;
use crate::rules::ir::runtime::Name;
use crate::rules::ir::types::{ContainerKind, MAX_RECORD};
use crate::rules::object::{Items, Object, SortedSet, number, order};
use crate::rules::syntax::tree::{Aggregate, BinaryOp, Comparison, Expr, Kind, Known, Slice, Slot};

impl Lowering<'_> {
    pub(super) fn expr(&mut self, scope: &Rc<Inlined>, expr: &Expr) -> Flow<Val> {
        self.at(scope, expr, expr.span, |this| this.kind(scope, expr))
    }

    fn kind(&mut self, scope: &Rc<Inlined>, expr: &Expr) -> Flow<Val> {
        Ok(match &expr.kind {
            Kind::Int(number) => Val::int(Operand::Int(*number)),
            Kind::Literal(literal) => Object::from(literal).into(),
            Kind::Local(slot) => self.read(scope.places[*slot], &scope.function.names[*slot])?,
            Kind::Global(slot) => self.global(&scope.instance, *slot)?,
            Kind::Known(Known::Native(native)) => Object::Native(native).into(),
            Kind::Known(Known::Float(number)) => Object::from(*number).into(),
            Kind::Known(Known::Host(builtin)) => Object::from(Callable::Host(*builtin)).into(),
            Kind::Known(Known::Export(module, slot)) => {
                self.global(&Instance::of(module, self.input.budget)?, *slot)?
            }
            Kind::Invariant(invariant) => self.expr(scope, &invariant.0)?,
            Kind::Constant(_, literal) => {
                let mut frame = Frame::new(&mut [], &scope.function, &scope.instance);
                let folded = self.fold(false, |vm| vm.value(&mut frame, expr))?;
                folded.map_or_else(|| self.expr(scope, literal), Ok)?
            }
            Kind::Unary(op, operand) => match self.expr(scope, operand)? {
                value
                    if let Some(Ok(result)) =
                        value.constant().map(|it| number::unary(*op, &it)) =>
                {
                    result.into()
                }
                value => self.unary(*op, value)?,
            },
            Kind::Not(_) | Kind::Compare(..) => Val::bool(self.test(scope, expr)?),
            Kind::Binary(BinaryOp::Add, _) => self.long_sum(scope, expr)?,
            Kind::Binary(op, both) => {
                let (left, right) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.binary(*op, left, right)?
            }
            Kind::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(scope, first)?, |left, (op, right)| {
                    self.expr(scope, right).and_then(|right| self.binary(*op, left, right))
                })?
            }
            Kind::And(operands) => self.short_circuit(scope, operands, false)?,
            Kind::Or(operands) => self.short_circuit(scope, operands, true)?,
            Kind::If(parts) => {
                let test = self.test(scope, &parts[0])?;
                self.branch(test, |this, holds| {
                    this.expr(scope, &parts[if holds { 1 } else { 2 }])
                })?
            }
            Kind::Tuple(items) => self.display(scope, items)?,
            Kind::List(items) => {
                let items = self.display(scope, items)?;
                self.new_container(ContainerKind::List, items, ZERO)?
            }
            Kind::Set(items) => {
                let items = self.display(scope, items)?;
                // No claim changes a set, and as a constant it can be a rule of a game.
                let known = items.constant().filter(|_| self.input.module.is_none());
                let known = known.and_then(|it| it.with_items(|items| Items::from(items)));
                match known.and_then(|items| SortedSet::of(items, true).ok()) {
                    Some(set) => set.into(),
                    None => self.collect(Aggregate::Set, &items)?,
                }
            }
            Kind::Dict(entries) => {
                let dict = self.new_container(ContainerKind::Dict, Val::record([]), ZERO)?;
                for (key, value) in entries {
                    let key = key.as_ref().map(|key| self.expr(scope, key)).transpose()?;
                    match (key, self.expr(scope, value)?) {
                        (Some(key), value) => {
                            self.library("set_entry", [dict.clone(), key, value])?
                        }
                        (None, other) => self.library("merge_into", [dict.clone(), other])?,
                    };
                }
                dict
            }
            Kind::Comprehension(loops) => {
                self.aggregate(loops.aggregate, None, &mut |this, consumer| {
                    this.comprehension(scope, loops, consumer)
                })?
            }
            Kind::Generator(function, first) => {
                let (first, closure) =
                    (self.expr(scope, first)?, scope.close_over(function, Vec::new()));
                self.call_closure(&closure, vec![first], None)?
            }
            Kind::Function(definition) => {
                let defaults =
                    definition.defaults.iter().map(|(slot, it)| Ok((*slot, self.expr(scope, it)?)));
                Val::Function(
                    scope.close_over(&definition.function, defaults.collect::<Flow<_>>()?),
                )
            }
            Kind::Index(both) => {
                let (owner, index) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.index(&owner, &index)?
            }
            Kind::Slice(slice) => {
                let (owner, bounds, step) = self.slice_operands(scope, slice)?;
                self.sliced(owner, bounds, step)?
            }
            Kind::Call(call) => self.call(scope, call)?,
            Kind::Method(owner, methods) => {
                let (method, owner) = self.method(scope, owner, methods)?;
                self.library("builtin_partial", [method, owner])?
            }
            Kind::Named(named) => {
                let value = self.expr(scope, &named.1)?;
                self.assign_to(scope, &named.0, value.clone()).map(|()| value)?
            }
            Kind::Format(pieces) => self.formatted(scope, pieces)?,
            Kind::Starred(_) => unreachable!("`spread` takes it"),
        })
    }

    fn global(&mut self, instance: &Rc<Instance>, slot: Slot) -> Flow<Val> {
        let Some(object) = instance.get(slot) else { return self.fail() };
        if let Some(address) = order::address(&object).filter(|_| object.len().is_some()) {
            let name = Name::Global(instance.module().this.clone(), slot);
            self.constants.globals.entry(address).or_insert_with(|| (object.clone(), name));
        }
        Ok(object.into())
    }

    /// The condition that `expr` is true.
    pub(super) fn test(&mut self, scope: &Rc<Inlined>, expr: &Expr) -> Flow<Operand> {
        self.at(scope, &expr.kind, expr.span, |this| match &expr.kind {
            Kind::Not(operand) => this.test(scope, operand).map(|holds| this.not(holds)),
            Kind::And(operands) => this.tests(scope, operands, false),
            Kind::Or(operands) => this.tests(scope, operands, true),
            Kind::Compare(first, rest) => {
                this.expr(scope, first).and_then(|left| this.comparisons(scope, &left, rest))
            }
            _ => this.expr(scope, expr).and_then(|value| this.truth(&value)),
        })
    }

    /// Whether all of `operands` are true, or with `is_or` any.
    fn tests(&mut self, scope: &Rc<Inlined>, operands: &[Expr], is_or: bool) -> Flow<Operand> {
        let (first, rest) = operands.split_first().expect("there are operands");
        let first = self.test(scope, first)?;
        if rest.is_empty() {
            return Ok(first);
        }
        self.at(scope, &rest[0].span, rest[0].span, |this| {
            this.branch_on_tests(first, |this, holds| match holds == is_or {
                true => Ok(if holds { ONE } else { ZERO }),
                false => this.tests(scope, rest, is_or),
            })
        })
    }

    /// The first of `operands` whose truth is `wanted`, or else the last.
    fn short_circuit(&mut self, scope: &Rc<Inlined>, operands: &[Expr], wanted: bool) -> Flow<Val> {
        let (first, rest) = operands.split_first().expect("there are operands");
        let first = self.expr(scope, first)?;
        if rest.is_empty() {
            return Ok(first);
        }
        let truth = self.truth(&first)?;
        self.at(scope, &rest[0].span, rest[0].span, |this| {
            this.branch(truth, |this, holds| match &first {
                _ if holds != wanted => this.short_circuit(scope, rest, wanted),
                Val::Optional(_, inner) if holds => Ok((**inner).clone()),
                _ if first.is_same(&Val::bool(truth)) => {
                    Ok(Val::bool(if holds { ONE } else { ZERO }))
                }
                _ => Ok(first.clone()),
            })
        })
    }

    fn comparisons(
        &mut self,
        scope: &Rc<Inlined>,
        left: &Val,
        links: &[(Comparison, Expr)],
    ) -> Flow<Operand> {
        let ((op, operand), rest) = links.split_first().expect("there are operands");
        // `x in {a, b}` needs no set.
        let right = match (op, &operand.kind) {
            (Comparison::In | Comparison::NotIn, Kind::Set(items)) if rest.is_empty() => {
                let items = self.display(scope, items)?;
                self.check_hashable(left)
                    .and_then(|()| self.check_hashable(&items))
                    .map(|()| items)?
            }
            _ => self.expr(scope, operand)?,
        };
        let holds = self.comparison(*op, left, &right)?;
        if rest.is_empty() {
            return Ok(holds);
        }
        self.branch_on_tests(holds, |this, holds| {
            if holds { this.comparisons(scope, &right, rest) } else { Ok(ZERO) }
        })
    }

    /// The values of `exprs`, with the starred ones spread out. Once their number is not known,
    /// the rest are in one tuple.
    pub(super) fn spread(
        &mut self,
        scope: &Rc<Inlined>,
        exprs: &[Expr],
    ) -> Flow<(Vec<Val>, Option<Val>)> {
        let (mut values, mut rest) = (Vec::new(), Vec::new());
        for expr in exprs {
            let items = match &expr.kind {
                Kind::Starred(inner) => self.at(scope, expr, expr.span, |this| {
                    this.expr(scope, inner).and_then(|it| this.collect(Aggregate::Tuple, &it))
                })?,
                _ => Val::record([self.expr(scope, expr)?]),
            };
            match items.known_items().filter(|_| rest.is_empty()) {
                Some(known) => values.extend_from_slice(&known),
                None => rest.push(items),
            }
        }
        let rest = if rest.len() > 1 { Some(self.concatenate(&rest)?) } else { rest.pop() };
        Ok((values, rest))
    }

    /// The tuple of the items that are written out.
    fn display(&mut self, scope: &Rc<Inlined>, exprs: &[Expr]) -> Flow<Val> {
        let (values, rest) = self.spread(scope, exprs)?;
        let (is_bare, known) = (values.is_empty(), Val::record(values));
        // A tuple that holds another twice can double in size with each line.
        self.spend(known.size(self.nodes_left) / MAX_RECORD)?;
        match rest {
            Some(rest) if is_bare => Ok(rest),
            Some(rest) => self.concatenate(&[known, rest]),
            None => Ok(known),
        }
    }

    /// The sequence, the bounds and the step of a slice.
    pub(super) fn slice_operands(
        &mut self,
        scope: &Rc<Inlined>,
        slice: &Slice,
    ) -> Flow<(Val, [Option<Operand>; 2], i64)> {
        let owner = self.expr(scope, &slice.sequence).and_then(|owner| self.present(owner))?;
        let mut bounds = [None; 3];
        for (bound, expr) in bounds.iter_mut().zip(&slice.bounds) {
            let value = expr.as_ref().map(|it| self.expr(scope, it)).transpose()?;
            *bound = match value.filter(|it| !it.is_none()) {
                Some(Val::Optional(..)) => {
                    return self.refuse("a bound of a slice that may be `None`");
                }
                value => value.map(|it| self.integer(&it)).transpose()?,
            };
        }
        match bounds[2].unwrap_or(ONE) {
            ZERO => self.fail(),
            Operand::Int(step) => Ok((owner, [bounds[0], bounds[1]], step)),
            Operand::Var(_) => self.refuse("a slice whose step changes"),
        }
    }

    /// `a + b + c`. Tuples and strings are copied once, and not once for each `+`.
    fn long_sum(&mut self, scope: &Rc<Inlined>, mut expr: &Expr) -> Flow<Val> {
        let mut later = Vec::new();
        while let Kind::Binary(BinaryOp::Add, both) = &expr.kind {
            later.push(&both[1]);
            expr = &both[0];
        }
        let mut pieces = vec![self.expr(scope, expr)?];
        for operand in later.into_iter().rev() {
            let (kind, value) = (pieces[0].type_name(), self.expr(scope, operand)?);
            let is_constant =
                pieces.len() == 1 && pieces[0].constant().and(value.constant()).is_some();
            if matches!(kind, "tuple" | "str") && value.type_name() == kind && !is_constant {
                pieces.push(value);
            } else {
                let left =
                    if pieces.len() > 1 { self.concatenate(&pieces)? } else { pieces.remove(0) };
                pieces = vec![self.binary(BinaryOp::Add, left, value)?];
            }
        }
        if pieces.len() > 1 { self.concatenate(&pieces) } else { Ok(pieces.remove(0)) }
    }

    /// `left op right`
    pub(super) fn binary(&mut self, op: BinaryOp, left: Val, right: Val) -> Flow<Val> {
        let (left, right) = (self.present(left)?, self.present(right)?);
        if let (Some(a), Some(b)) = (self.constant(&left), self.constant(&right))
            && let Some(result) = self.fold(true, |vm| vm.binary(op, a, b))?
        {
            return Ok(result);
        }
        // Only the operators on bits tell a bool from an int.
        let is_plain = is_number(&left)
            && is_number(&right)
            && !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        // After `best = inf`, `best // 2` is seldom of the float. The interpreter takes that case.
        let is_of_floats = matches!(
            op,
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Pow
        );
        let mut by_type = |this: &mut Self, a: Val, b: Val| {
            let has_float = [&a, &b].iter().any(|it| it.type_name() == "float");
            if has_float && !is_of_floats { this.fail() } else { this.binary(op, a, b) }
        };
        if !is_plain && let Some(result) = self.by_types(&left, &right, &mut by_type) {
            return result;
        }
        let is_sequence = |value: &Val| matches!(value.type_name(), "tuple" | "list" | "str");
        match (op, left.type_name(), right.type_name()) {
            _ if is_number(&left) && is_number(&right) => self.arithmetic(op, &left, &right),
            (BinaryOp::Add, "tuple", "tuple") | (BinaryOp::Add, "str", "str") => {
                self.concatenate(&[left, right])
            }
            (BinaryOp::Add, "list", "list") => {
                let pieces = [self.borrow(&left)?, self.borrow(&right)?];
                self.new_list_from(&pieces)
            }
            (BinaryOp::Add, "position", _) | (BinaryOp::Add, _, "position") => {
                self.add_positions(left, right)
            }
            (BinaryOp::Mul, ..)
                if is_sequence(&left)
                    && let Some(times) = right.as_integer() =>
            {
                self.repeated(&left, times)
            }
            (BinaryOp::Mul, ..)
                if is_sequence(&right)
                    && let Some(times) = left.as_integer() =>
            {
                self.repeated(&right, times)
            }
            (_, kind, _) if left.is_set() && right.is_set() => {
                match self.combine_sets(op, &left, &right)? {
                    (combined, capacity) if kind == "set" => {
                        self.new_container(ContainerKind::Set, combined, capacity)
                    }
                    (combined, _) => Ok(combined),
                }
            }
            (BinaryOp::Or, "dict", "dict") => self.library("merged", [left, right]),
            (BinaryOp::Mod, "str", _) => self.percent_formatted(left, right),
            (_, "str", _) | (_, _, "str") => self.fail(),
            _ => self.refuse(format_args!(
                "`{}` on {} and {}",
                op.symbol(),
                left.described(),
                right.described()
            )),
        }
    }

    /// `left op= right`, which changes a list, a set or a dict.
    pub(super) fn in_place(&mut self, op: BinaryOp, left: Val, right: Val) -> Flow<Val> {
        let (left, right) = (self.present(left)?, self.present(right)?);
        let (items, capacity) = match (op, left.type_name()) {
            (BinaryOp::Add, "list") => return self.library("extend_by_all", [left, right]),
            (BinaryOp::Or, "dict") => return self.library("merge_into", [left, right]),
            (BinaryOp::Mul, "list") => {
                let (items, times) = (self.borrow(&left)?, self.integer(&right)?);
                (self.repeated(&items, times)?, ZERO)
            }
            (_, "set") if right.is_set() => self.combine_sets(op, &left, &right)?,
            _ => return self.binary(op, left, right),
        };
        let container = self.changeable(&left)?;
        self.set_contents(&container, items, capacity).map(|()| left)
    }
}
