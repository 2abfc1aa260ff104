//! Statements, and the targets of assignments.

use std::rc::Rc;

use super::calls::Inlined;
use super::iteration::{Consumer, Item};
use super::value::{ONE, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::ir::types::ContainerKind;
use crate::rules::ir::{self, Compare, Label, Operand, WordOp};
use crate::rules::syntax::tree::{Aggregate, Block, Comprehension, Expr, For, Slice, Stmt, Target};

/// The blocks that `return`, `break` and `continue` leave.
#[derive(Clone, Copy)]
pub struct Exits {
    function: Label,
    whole_loop: Label,
    iteration: Label,
}

impl Exits {
    pub fn of_function(function: Label) -> Self {
        Self { function, whole_loop: function, iteration: function }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn statements(
        &mut self,
        scope: &Rc<Inlined>,
        block: &[Stmt],
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        block.iter().try_for_each(|stmt| {
            let span = match stmt {
                Stmt::Expr(expr)
                | Stmt::Assign(_, expr)
                | Stmt::Update(.., expr)
                | Stmt::Assert(expr, _) => expr.span,
                Stmt::Return(expr)
                | Stmt::Yield(expr)
                | Stmt::YieldFrom(expr)
                | Stmt::While { test: expr, .. } => expr.span,
                Stmt::If(branches, _) => branches[0].0.span,
                Stmt::For(each) => each.iterable.span,
                Stmt::Delete(_) | Stmt::Break | Stmt::Continue => scope.function.span,
            };
            self.at(scope, stmt, span, |this| this.statement(scope, stmt, exits, consumer))
        })
    }

    fn statement(
        &mut self,
        scope: &Rc<Inlined>,
        stmt: &Stmt,
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        if let Some(gathered) = self.gather(scope, stmt, consumer) {
            return gathered;
        }
        match stmt {
            Stmt::Expr(expr) => self.expr(scope, expr).map(drop),
            Stmt::Assign(targets, value) => {
                let value = self.expr(scope, value)?;
                targets.iter().try_for_each(|target| self.assign_to(scope, target, value.clone()))
            }
            Stmt::Update(Target::Local(slot), op, operand) => {
                let place = scope.places[*slot];
                let (old, operand) =
                    (self.read(place, &scope.function.names[*slot])?, self.expr(scope, operand)?);
                self.in_place(*op, old, operand).map(|new| self.assign(place, new))
            }
            Stmt::Update(Target::Index(_, both), op, operand) => {
                let (owner, index) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                let (old, operand) = (self.index(&owner, &index)?, self.expr(scope, operand)?);
                self.in_place(*op, old, operand)
                    .and_then(|new| self.assign_item(owner, index, Some(new)))
            }
            Stmt::Update(..) => self.fail(),
            Stmt::Delete(target) => self.delete(scope, target),
            Stmt::If(branches, otherwise) => {
                self.branches(scope, branches, otherwise, exits, consumer)
            }
            Stmt::For(each) => self.for_loop(scope, each, exits, consumer),
            Stmt::While { test, body, otherwise } => {
                self.while_loop(scope, test, [body, otherwise], exits, consumer)
            }
            Stmt::Break => self.exit(exits.whole_loop, Val::NONE),
            Stmt::Continue => self.exit(exits.iteration, Val::NONE),
            Stmt::Return(value) => {
                let value = match scope.is_game && !scope.function.is_generator {
                    true => self.each_option(scope, value, true, consumer).map(|()| Val::NONE)?,
                    false => self.expr(scope, value)?,
                };
                if scope.function.is_generator && !value.is_none() {
                    return self.refuse("a generator that returns a value");
                }
                self.forget_locals(scope);
                self.exit(exits.function, value)
            }
            Stmt::Assert(test, _) => {
                let test = self.test(scope, test)?;
                self.check(
                    if scope.is_library() { ir::Stmt::Require } else { ir::Stmt::Assert },
                    test,
                )
            }
            Stmt::Yield(item) => consumer(self, Item::Written(scope, item)),
            Stmt::YieldFrom(items) if scope.is_game => {
                self.each_option(scope, items, false, consumer)
            }
            Stmt::YieldFrom(items) => self.each_of(scope, items, consumer),
        }
    }

    fn branches(
        &mut self,
        scope: &Rc<Inlined>,
        branches: &[(Expr, Block)],
        otherwise: &Block,
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        let Some(((test, block), others)) = branches.split_first() else {
            return self.statements(scope, otherwise, exits, consumer);
        };
        let holds = self.test(scope, test)?;
        self.at(scope, block, test.span, |this| {
            let joined = this.branch(holds, |this, holds| {
                match holds {
                    true => this.statements(scope, block, exits, consumer),
                    false => this.branches(scope, others, otherwise, exits, consumer),
                }
                .map(|()| Val::NONE)
            });
            joined.map(drop)
        })
    }

    fn iteration(
        &mut self,
        scope: &Rc<Inlined>,
        body: &Block,
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        self.plain_block(|this, iteration| {
            this.statements(scope, body, Exits { iteration, ..exits }, consumer)
        })
    }

    fn plain_block(&mut self, body: impl FnOnce(&mut Self, Label) -> Flow<()>) -> Flow<()> {
        self.block(|this, label| body(this, label).map(|()| Val::NONE)).map(drop)
    }

    fn for_loop(
        &mut self,
        scope: &Rc<Inlined>,
        each: &For,
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        self.plain_block(|this, whole_loop| {
            this.each_of(scope, &each.iterable, &mut |this, item| {
                this.item(item).and_then(|value| this.assign_to(scope, &each.target, value))?;
                this.iteration(scope, &each.body, Exits { whole_loop, ..exits }, consumer)
            })?;
            this.statements(scope, &each.otherwise, exits, consumer)
        })
    }

    fn while_loop(
        &mut self,
        scope: &Rc<Inlined>,
        test: &Expr,
        [body, otherwise]: [&Block; 2],
        exits: Exits,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        self.plain_block(|this, whole_loop| {
            this.plain_block(|this, done| {
                this.repeat(None, &mut |this, _| {
                    let holds = this.test(scope, test)?;
                    this.branch(holds, |this, holds| {
                        if holds { Ok(Val::NONE) } else { this.exit(done, Val::NONE) }
                    })?;
                    this.iteration(scope, body, Exits { whole_loop, ..exits }, consumer)
                })
            })?;
            this.statements(scope, otherwise, exits, consumer)
        })
    }

    /// Hands `consumer` the items of a comprehension.
    pub(super) fn comprehension(
        &mut self,
        scope: &Rc<Inlined>,
        loops: &Comprehension,
        consumer: Consumer<'_, 'a>,
    ) -> Flow<()> {
        self.plain_block(|this, label| {
            this.statements(scope, &loops.body, Exits::of_function(label), consumer)
        })?;
        scope.places[loops.slots.clone()].iter().for_each(|&place| self.unassign(place));
        Ok(())
    }

    pub(super) fn assign_to(
        &mut self,
        scope: &Rc<Inlined>,
        target: &Target,
        value: Val,
    ) -> Flow<()> {
        match target {
            Target::Local(slot) => {
                self.assign(scope.places[*slot], value);
                Ok(())
            }
            Target::Global(_) => self.refuse("an assignment to a global"),
            Target::Index(_, both) => {
                let (owner, index) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.assign_item(owner, index, Some(value))
            }
            Target::Slice(_, slice) => self.assign_slice(scope, slice, &value),
            Target::Unpack { span, targets, starred } => self.at(scope, target, *span, |this| {
                let values = this.unpack(&value, targets.len(), *starred)?;
                targets
                    .iter()
                    .zip(values)
                    .try_for_each(|(target, value)| this.assign_to(scope, target, value))
            }),
        }
    }

    fn delete(&mut self, scope: &Rc<Inlined>, target: &Target) -> Flow<()> {
        match target {
            Target::Local(slot) => {
                self.unassign(scope.places[*slot]);
                Ok(())
            }
            Target::Global(_) => self.refuse("an assignment to a global"),
            Target::Index(_, both) => {
                let (owner, index) = (self.expr(scope, &both[0])?, self.expr(scope, &both[1])?);
                self.assign_item(owner, index, None)
            }
            Target::Slice(_, slice) => self.assign_slice(scope, slice, &Val::record([])),
            Target::Unpack { targets, .. } => {
                targets.iter().try_for_each(|it| self.delete(scope, it))
            }
        }
    }

    /// `owner[index] = value`, or with no value `del owner[index]`.
    fn assign_item(&mut self, owner: Val, index: Val, value: Option<Val>) -> Flow<()> {
        let owner = self.present(owner)?;
        let container = self.changeable(&owner)?;
        match (container.kind(), value) {
            (ContainerKind::Dict, Some(value)) => {
                self.library("set_entry", [owner, index, value]).map(drop)
            }
            (ContainerKind::Dict, None) => self.library("dict_pop", [owner, index]).map(drop),
            (ContainerKind::List, Some(value)) => self.set_item(&container, &index, &value),
            (ContainerKind::List, None) => {
                let at = self.borrow(&owner).and_then(|items| self.locate(&items, &index))?;
                let next = self.word(WordOp::Add, at, ONE);
                self.splice(&container, [at, next], false, &Val::record([]))
            }
            (ContainerKind::Set, _) => self.fail(),
        }
    }

    fn assign_slice(&mut self, scope: &Rc<Inlined>, slice: &Slice, value: &Val) -> Flow<()> {
        let (owner, bounds, step) = self.slice_operands(scope, slice)?;
        let list = self.changeable(&owner)?;
        if step != 1 || list.kind() != ContainerKind::List {
            return self.refuse("an assignment to a slice with a step");
        }
        let (new, len) = (self.collect(Aggregate::Tuple, value)?, self.len(&owner)?);
        let ends = self.slice_bounds(bounds, 1, len);
        self.splice(&list, ends, bounds[1].is_none(), &new)
    }

    /// The `count` values for some targets. The starred one gets a list of what the others leave.
    fn unpack(&mut self, value: &Val, count: usize, starred: Option<usize>) -> Flow<Vec<Val>> {
        let items = match value.type_name() {
            "list" if starred.is_none() => self.borrow(value)?,
            _ => self.collect(Aggregate::Tuple, value)?,
        };
        let (len, count) = (self.len(&items)?, count as i64);
        let fits = match starred {
            Some(_) => self.compare(Compare::Ge, len, Operand::Int(count - 1)),
            None => self.compare(Compare::Eq, len, Operand::Int(count)),
        };
        self.require(fits)?;
        let star = starred.map_or(count, |star| star as i64);
        let value_of = |at: i64| match &items {
            Val::Slice(slice) if at < star => self.item_at(slice, Operand::Int(at)),
            _ if at == star => {
                let stop = (star + 1 < count).then_some(Operand::Int(star + 1 - count));
                let middle = self.part_of(&items, [Some(Operand::Int(star)), stop], 1)?;
                self.new_container(ContainerKind::List, middle, ZERO)
            }
            _ => {
                self.index(&items, &Val::int(Operand::Int(if at < star { at } else { at - count })))
            }
        };
        (0..count).map(value_of).collect()
    }
}
