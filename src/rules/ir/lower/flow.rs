//! Branches, blocks and loops, and the joining of variables where their paths meet.

use super::cases::known_len;
use super::containers::Write;
use super::value::{Val, ZERO};
use super::variables::{Joining, Place, Variables};
use super::{Flow, Lowering, NoValue, reached};
use crate::rules::ir::{For, Label, Op, Operand, Stmt, Type, Var};

/// The end of one path to a join. An empty block stands there until the join's code is known.
pub struct Edge {
    patch: Label,
    variables: Variables,
    value: Val,
}

impl Edge {
    fn differs_in_a_length(&self, other: &Self) -> bool {
        let both = |(place, value)| Some((value, other.variables.get(place)?));
        let mut pairs = self.variables.iter().filter_map(both).chain([(&self.value, &other.value)]);
        pairs.any(|(a, b)| {
            known_len(a, &self.variables)
                .zip(known_len(b, &other.variables))
                .is_some_and(|(a, b)| a != b)
        })
    }
}

/// New variables for values that differ between paths, with the value on each path.
struct Join {
    ty: Type,
    vars: Vec<Var>,
    values: Vec<Val>,
}

/// `range(start, stop, step)`
pub type Counter = (Operand, Operand, i64);

impl Lowering<'_> {
    fn edge(&mut self, value: Val) -> Edge {
        let patch = self.label();
        self.push(Stmt::Block(patch, Vec::new()));
        self.code.patches.insert(patch, Vec::new());
        Edge { patch, variables: std::mem::take(&mut self.variables), value }
    }

    /// Lowers `arm` for where `test` holds, and for where it does not.
    pub(super) fn branch(
        &mut self,
        test: Operand,
        mut arm: impl FnMut(&mut Self, bool) -> Flow<Val>,
    ) -> Flow<Val> {
        self.branch_dyn(test, &mut arm)
    }

    fn branch_dyn(
        &mut self,
        test: Operand,
        arm: &mut dyn FnMut(&mut Self, bool) -> Flow<Val>,
    ) -> Flow<Val> {
        if let Operand::Int(truth) = test {
            return arm(self, truth != 0);
        }
        if let Some(holds) = self.assume(test)? {
            return arm(self, holds);
        }
        let before = self.variables.clone();
        let (yes, first) = self.nested(|this| arm(this, true).map(|value| this.edge(value)));
        let first = reached(first)?;
        self.variables = before;
        let (no, second) = self.nested(|this| arm(this, false).map(|value| this.edge(value)));
        self.push(Stmt::If(test, yes, no));
        let edges = Vec::from_iter(first.into_iter().chain(reached(second)?));
        if self.facts.case_tests.is_some()
            && matches!(&edges[..], [a, b] if a.differs_in_a_length(b))
        {
            self.make_cases()?;
        }
        self.join(edges)
    }

    /// Lowers `body` for where `test` holds.
    pub(super) fn when(
        &mut self,
        test: Operand,
        mut body: impl FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        self.branch(test, |this, holds| if holds { body(this) } else { Ok(()) }.map(|()| Val::NONE))
            .map(drop)
    }

    /// A branch whose arms give conditions.
    pub(super) fn branch_on_tests(
        &mut self,
        test: Operand,
        mut arm: impl FnMut(&mut Self, bool) -> Flow<Operand>,
    ) -> Flow<Operand> {
        let joined = self.branch(test, |this, holds| arm(this, holds).map(Val::bool))?;
        Ok(joined.as_integer().expect("two bools join to a bool"))
    }

    /// `yes if test else no`
    pub(super) fn choose(&mut self, test: Operand, yes: &Val, no: &Val) -> Flow<Val> {
        match (yes, no) {
            (Val::Scalar(s, a), Val::Scalar(t, b)) if s == t => {
                Ok(Val::Scalar(s.clone(), self.op(Op::Select(test, *a, *b))))
            }
            _ => self.branch(test, |_, holds| Ok(if holds { yes } else { no }.clone())),
        }
    }

    /// Lowers `body`, which may [`exit`](Self::exit) by its label.
    pub(super) fn block(&mut self, body: impl FnOnce(&mut Self, Label) -> Flow<Val>) -> Flow<Val> {
        let label = self.label();
        let (mut code, end) = self.nested(|this| body(this, label));
        let Some(mut edges) = self.code.exits.remove(&label) else {
            self.code.function.body.append(&mut code);
            return end;
        };
        if let Some(value) = reached(end)? {
            let (mut last, edge) = self.nested(|this| this.edge(value));
            code.append(&mut last);
            edges.push(edge);
        }
        self.push(Stmt::Block(label, code));
        self.join(edges)
    }

    /// Leaves a block, which then gives `value`.
    pub(super) fn exit<T>(&mut self, label: Label, value: Val) -> Flow<T> {
        let edge = self.edge(value);
        self.code.exits.entry(label).or_default().push(edge);
        self.code.left.push(label);
        self.push(Stmt::Break(label));
        Err(NoValue::Diverges)
    }

    fn join(&mut self, mut edges: Vec<Edge>) -> Flow<Val> {
        if edges.len() < 2 {
            let Edge { variables, value, .. } = edges.pop().ok_or(NoValue::Diverges)?;
            self.variables = variables;
            return Ok(value);
        }
        let (mut joins, mut variables) = (Vec::new(), std::mem::take(&mut edges[0].variables));
        let mut lost = Vec::new();
        for (&place, first) in &mut variables {
            if edges[1..]
                .iter()
                .all(|edge| edge.variables.get(&place).is_some_and(|it| it.is_same(first)))
            {
                continue;
            }
            let others = edges[1..].iter().map(|edge| edge.variables.get(&place).cloned());
            let merged = match [Some(first.clone())].into_iter().chain(others).collect() {
                Some(values) => self.merge(values, self.places[place.0].joining, &mut joins)?,
                None => None,
            };
            match merged {
                Some(merged) => *first = merged,
                None => lost.push(place),
            }
        }
        lost.iter().for_each(|place| drop(variables.remove(place)));
        let values = Vec::from_iter(edges.iter().map(|edge| edge.value.clone()));
        let Some(value) = self.merge(values, Joining::Always, &mut joins)? else {
            return self.refuse("a value whose type depends on a condition");
        };
        for (at, edge) in edges.iter().enumerate() {
            let assignments = joins.iter().map(|join| (&join.vars[..], &join.values[at], &join.ty));
            let (patch, assigned) = self.nested(|this| this.set_all(assignments));
            reached(assigned)?;
            self.code.patches.insert(edge.patch, patch);
        }
        self.variables = variables;
        Ok(value)
    }

    /// One value for those of several paths, if they have a type in common.
    fn merge(
        &mut self,
        values: Vec<Val>,
        joining: Joining,
        joins: &mut Vec<Join>,
    ) -> Flow<Option<Val>> {
        if values[1..].iter().all(|value| value.is_same(&values[0])) {
            return Ok(values.into_iter().next());
        }
        // Field by field, so that what is constant stays so.
        let fields = |value: &Val| match value {
            Val::Record(fields) => Some(fields.to_vec()),
            Val::Range(bounds) => Some(bounds.map(Val::int).into()),
            _ => None,
        };
        let is_alike = |value: &Val| value.type_name() == values[0].type_name();
        if let Some(all) = values.iter().map(fields).collect::<Option<Vec<_>>>()
            && all.iter().all(|fields| fields.len() == all[0].len())
            && values.iter().all(is_alike)
        {
            let mut merged = Vec::new();
            for at in 0..all[0].len() {
                let field = all.iter().map(|fields| fields[at].clone()).collect();
                let Some(field) = self.merge(field, joining, joins)? else { return Ok(None) };
                merged.push(field);
            }
            return Ok(Some(match values[0] {
                Val::Range(_) => {
                    Val::Range(std::array::from_fn(|at| merged[at].as_integer().unwrap_or(ZERO)))
                }
                _ => Val::record(merged),
            }));
        }
        let Some(ty) = self.common_type(&values, Type::NEVER, joining)? else { return Ok(None) };
        let (vars, merged) = self.fresh(&ty)?;
        joins.push(Join { ty, vars, values });
        Ok(Some(merged))
    }

    /// The least type that includes `least` and all of `values`, if `joining` allows its cost.
    fn common_type(&mut self, values: &[Val], least: Type, joining: Joining) -> Flow<Option<Type>> {
        let is_position =
            least == Type::Position || values.iter().any(|it| it.type_name() == "position");
        let mut ty = least;
        for value in values.iter().filter(|value| !(is_position && value.is_zero())) {
            let own = if joining > Joining::Cheaply {
                self.boxed_type(value)?
            } else {
                self.type_of(value)
            };
            let Some(joined) = own.and_then(|own| ty.join(&own)) else { return Ok(None) };
            ty = joined;
        }
        let is_in_memory = |value: &Val| matches!(value, Val::Slice(slice) if slice.ty == ty);
        let is_cheap = !ty.has_addresses() || values.iter().all(is_in_memory);
        Ok((is_cheap || joining > Joining::Cheaply).then_some(ty))
    }

    fn fresh(&mut self, ty: &Type) -> Flow<(Vec<Var>, Val)> {
        self.spend(ty.width())?;
        let vars = Vec::from_iter((0..ty.width()).map(|_| self.var()));
        let value =
            self.value_of_words(ty, &Vec::from_iter(vars.iter().copied().map(Operand::Var)))?;
        Ok((vars, value))
    }

    fn set_all<'v>(
        &mut self,
        all: impl Iterator<Item = (&'v [Var], &'v Val, &'v Type)>,
    ) -> Flow<()> {
        let mut pairs = Vec::new();
        for (vars, value, ty) in all {
            pairs.extend(vars.iter().copied().zip(self.words(value, ty)?));
        }
        self.push(Stmt::Set(pairs));
        Ok(())
    }

    /// Lowers `body` as a loop. With no `counter`, only an exit ends it.
    pub(super) fn repeat(
        &mut self,
        counter: Option<Counter>,
        body: &mut dyn FnMut(&mut Self, Operand) -> Flow<()>,
    ) -> Flow<()> {
        let carried = self.enter_loop()?;
        let (head, first_place) = (self.variables.clone(), Place(self.places.len()));
        let (writes, allocations) = (self.writes.len(), self.code.allocations);
        let (label, var) = (self.label(), self.var());
        let (mut code, end) = self.nested(|this| {
            this.by_cases(!carried.is_empty(), &mut |this| {
                body(this, Operand::Var(var))?;
                this.repeat_loop(&head, &carried)
            })
        });
        reached(end)?;
        // What one iteration allocates is freed, unless the next could still reach it.
        let may_keep = |write: &Write| write.may_keep_addresses(first_place);
        if self.code.allocations > allocations
            && !carried.iter().any(|(_, join)| join.ty.has_addresses())
            && !self.writes[writes..].iter().any(may_keep)
        {
            code.insert(0, Stmt::Release(self.op(Op::Mark)));
        }
        self.variables = head;
        self.push(match counter {
            Some((start, stop, step)) => {
                Stmt::For(For { label, var, start, stop, step, body: code })
            }
            None => Stmt::Loop(label, code),
        });
        counter.map(drop).ok_or(NoValue::Diverges)
    }

    /// Gives new variables to the places that the loop is known to change.
    fn enter_loop(&mut self) -> Flow<Vec<(Place, Join)>> {
        let mut carried = Vec::new();
        for (place, value) in self.variables.clone() {
            let info = self.places[place.0];
            let key = (self.context.site, info.site);
            let Some(known) = self.facts.carried.get(&key).cloned() else { continue };
            let values = vec![value];
            let ty =
                known.map(|ty| self.common_type(&values, ty, info.joining)).transpose()?.flatten();
            self.facts.carried.insert(key, ty.clone());
            self.variables.remove(&place);
            if let Some(ty) = ty {
                let (vars, value) = self.fresh(&ty)?;
                self.variables.insert(place, value);
                carried.push((place, Join { ty, vars, values }));
            }
        }
        self.set_all(carried.iter().map(|(_, join)| (&join.vars[..], &join.values[0], &join.ty)))?;
        Ok(carried)
    }

    /// Passes the variables on to the next iteration, and notes those that were wrongly assumed.
    fn repeat_loop(&mut self, head: &Variables, carried: &[(Place, Join)]) -> Flow<()> {
        let (end, mut is_wrong) = (std::mem::take(&mut self.variables), false);
        for (place, before) in head {
            let after = end.get(place);
            if after.is_some_and(|after| after.is_same(before)) {
                continue;
            }
            let info = self.places[place.0];
            let key = (self.context.site, info.site);
            let assumed = carried.iter().find(|it| it.0 == *place).map(|(_, join)| &join.ty);
            // Unrolled copies of a loop share their facts, which therefore only ever widen.
            let ty =
                match (after, self.facts.carried.get(&key).cloned().unwrap_or(Some(Type::NEVER))) {
                    (Some(after), Some(least)) => {
                        self.common_type(&[before.clone(), after.clone()], least, info.joining)?
                    }
                    _ => None,
                };
            if assumed.is_none() || ty.as_ref() != assumed {
                self.facts.carried.insert(key, ty);
                is_wrong = true;
            }
        }
        self.is_stale |= is_wrong;
        if is_wrong {
            return Ok(());
        }
        self.set_all(carried.iter().map(|(place, join)| (&join.vars[..], &end[place], &join.ty)))
    }
}
