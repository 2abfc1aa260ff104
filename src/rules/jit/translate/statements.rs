//! Translates statements.

use cranelift_codegen::ir::condcodes::IntCC;

use super::flow::Edges;
use super::loops::{Consumer, Item};
use super::value::{Int, Sequence, Val};
use super::{Inlined, Translated, Translator, at, refuse};
use crate::rules::object::Object;
use crate::rules::syntax::tree::{Block, Expr, For, Kind, Literal, Stmt, Target};

/// The body of an inlined function or comprehension, with its pending exits.
pub struct Body<'s, 'c, 'a, 'b> {
    scope: &'s Inlined<'s>,
    consumer: Consumer<'c, 'a, 'b>,
    /// How many variables its caller has.
    outer: usize,
    returns: Edges,
    breaks: Edges,
    continues: Edges,
}

impl<'a, 'b> Translator<'a, 'b> {
    /// Translates a body whose yields go to `consumer`. Returns its exits, each with a result.
    pub(super) fn body(
        &mut self,
        scope: &Inlined,
        block: &Block,
        outer: usize,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<Edges> {
        let (returns, breaks, continues) = Default::default();
        let mut body = Body { scope, consumer, outer, returns, breaks, continues };
        self.block(&mut body, block)?;
        body.returns.extend(self.leave_with(outer, Val::Constant(Object::None)));
        Ok(body.returns)
    }

    fn block(&mut self, body: &mut Body<'_, '_, 'a, 'b>, block: &Block) -> Translated<()> {
        for stmt in block {
            if self.is_reachable {
                self.count_node()?;
                crate::base::stack::with_room(|| self.statement(body, stmt))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, body: &mut Body<'_, '_, 'a, 'b>, stmt: &Stmt) -> Translated<()> {
        let scope = body.scope;
        match stmt {
            Stmt::Expr(expr) => drop(self.expr(scope, expr)?),
            Stmt::Assign(targets, expr) => {
                let value = self.expr(scope, expr)?;
                at(
                    expr.span,
                    targets.iter().try_for_each(|it| self.assign(scope, it, value.clone())),
                )?;
            }
            Stmt::Update(target @ Target::Local(slot), op, operand) => {
                let old = at(operand.span, self.local(scope, *slot))?;
                if !matches!(old, Val::Int(_) | Val::Float(_) | Val::Constant(Object::Float(_)))
                    && !matches!(old.sequence(), Some((Sequence::Tuple, _)))
                {
                    return at(operand.span, refuse(format!("{} that changes", old.described())));
                }
                let right = self.expr(scope, operand)?;
                let new =
                    self.binary(*op, &old, &right).and_then(|new| self.assign(scope, target, new));
                at(operand.span, new)?;
            }
            Stmt::Update(_, _, operand) => return at(operand.span, refuse("an item that changes")),
            Stmt::Delete(_) => return refuse("`del`"),
            Stmt::If(branches, otherwise) => self.branches(body, branches, otherwise)?,
            Stmt::For(each) => self.for_loop(body, each)?,
            Stmt::While { test, body: block, otherwise } => {
                self.while_loop(body, test, block, otherwise)?
            }
            Stmt::Break => body.breaks.extend(self.leave()),
            Stmt::Continue => body.continues.extend(self.leave()),
            Stmt::Return(options) if scope.is_game && !scope.function.is_generator => {
                if !matches!(options.kind, Kind::Literal(Literal::None)) {
                    self.each_option(scope, options, body.consumer)?;
                }
                body.returns.extend(self.leave_with(body.outer, Val::Constant(Object::None)));
            }
            Stmt::Return(expr) => {
                let value = self.expr(scope, expr)?;
                if scope.function.is_generator {
                    // The interpreter may refuse a value that would be lost.
                    let truth = at(expr.span, self.truth(&value))?;
                    let is_false = self.emit.compare(IntCC::Equal, truth, Int::constant(0));
                    self.emit.require(is_false);
                }
                body.returns.extend(self.leave_with(body.outer, value));
            }
            Stmt::Assert(test, _) => {
                let value = self.expr(scope, test)?;
                let holds = at(test.span, self.truth(&value))?;
                self.emit.require(holds);
            }
            Stmt::Yield(expr) => at(expr.span, (body.consumer)(self, Item::Written(scope, expr)))?,
            Stmt::YieldFrom(options) if scope.is_game => {
                self.each_option(scope, options, body.consumer)?
            }
            Stmt::YieldFrom(items) => self.each(scope, items, body.consumer)?,
        }
        Ok(())
    }

    fn branches(
        &mut self,
        body: &mut Body<'_, '_, 'a, 'b>,
        branches: &[(Expr, Block)],
        otherwise: &Block,
    ) -> Translated<()> {
        let (count, mut done) = (self.variables.len(), Edges::new());
        for (test, block) in branches {
            if self.is_reachable {
                let (yes, no) = self.condition(body.scope, test)?;
                self.join(count, yes);
                self.block(body, block)?;
                done.extend(self.leave());
                self.join(count, no);
            }
        }
        self.block(body, otherwise)?;
        self.join(count, done);
        Ok(())
    }

    /// One iteration of a loop. Adds the edges that leave the loop to `breaks`.
    fn round(
        &mut self,
        body: &mut Body<'_, '_, 'a, 'b>,
        block: &Block,
        breaks: &mut Edges,
    ) -> Translated<()> {
        let count = self.variables.len();
        let outer = (std::mem::take(&mut body.breaks), std::mem::take(&mut body.continues));
        self.block(body, block)?;
        breaks.extend(std::mem::replace(&mut body.breaks, outer.0));
        self.join(count, std::mem::replace(&mut body.continues, outer.1));
        Ok(())
    }

    fn for_loop(&mut self, body: &mut Body<'_, '_, 'a, 'b>, each: &For) -> Translated<()> {
        let (scope, count, mut breaks) = (body.scope, self.variables.len(), Edges::new());
        self.each(scope, &each.iterable, &mut |this, item| {
            let item = this.item(item)?;
            this.assign(scope, &each.target, item)?;
            this.round(body, &each.body, &mut breaks)
        })?;
        self.block(body, &each.otherwise)?;
        self.join(count, breaks);
        Ok(())
    }

    fn while_loop(
        &mut self,
        body: &mut Body<'_, '_, 'a, 'b>,
        test: &Expr,
        block: &Block,
        otherwise: &Block,
    ) -> Translated<()> {
        let (count, mut breaks) = (self.variables.len(), Edges::new());
        let head = self.begin_loop(test);
        self.emit.consume_fuel(Int::constant(1));
        let (yes, no) = self.condition(body.scope, test)?;
        self.join(count, yes);
        self.round(body, block, &mut breaks)?;
        self.repeat(&head);
        self.join(count, no);
        self.block(body, otherwise)?;
        self.join(count, breaks);
        Ok(())
    }

    pub(super) fn assign(
        &mut self,
        scope: &Inlined,
        target: &Target,
        value: Val,
    ) -> Translated<()> {
        match target {
            Target::Local(slot) if scope.places[*slot] >= scope.first => {
                self.variables[scope.places[*slot]] = storable(value)?;
                Ok(())
            }
            Target::Unpack { targets, starred, .. } => {
                let mut items = self.items_of(&value)?;
                if let Some(star) = *starred
                    && let Some(spare) = (items.len() + 1).checked_sub(targets.len())
                {
                    let middle = items.drain(star..star + spare).collect();
                    items.insert(star, Val::Items(Sequence::List, middle));
                }
                if items.len() != targets.len() {
                    return refuse("the wrong number of values to unpack");
                }
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(scope, target, item))
            }
            Target::Index(..) | Target::Slice(..) => refuse("an item that changes"),
            Target::Local(_) | Target::Global(_) => refuse("a variable of another function"),
        }
    }
}

/// `value`, if it can be stored in a variable.
pub fn storable(value: Val) -> Translated<Val> {
    match value {
        Val::Items(Sequence::Iterator, _) => refuse("an iterator that is kept for later"),
        _ if !value.is_small(&mut 0) => refuse("a tuple with too many nested items"),
        _ => Ok(value),
    }
}
