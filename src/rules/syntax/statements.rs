//! Lowers statements.

use ruff_python_ast::{self as ast, Expr as Py, Stmt as PyStmt};
use ruff_text_size::Ranged;

use super::imports::is_main_guard;
use super::lower::Lowerer;
use super::names::Resolution;
use super::tree::{Block, Expr, For, Kind, Literal, Stmt, Target};
use crate::base::{Error, Result};
use crate::rules::source::Span;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, body: &[PyStmt]) -> Result<Block> {
        let mut block = Vec::new();
        for stmt in body {
            self.nested(stmt, |this| this.statement(stmt, &mut block))?;
        }
        Ok(block.into())
    }

    fn statement(&mut self, stmt: &PyStmt, block: &mut Vec<Stmt>) -> Result<()> {
        match stmt {
            PyStmt::Pass(_) | PyStmt::TypeAlias(_) | PyStmt::Import(_) | PyStmt::ImportFrom(_) => {}
            PyStmt::Expr(stmt) => block.extend(self.expression_statement(&stmt.value)?),
            PyStmt::FunctionDef(def) => block.push(self.def(def)?),
            PyStmt::Assign(assign)
                if let [target] = &assign.targets[..]
                    && self.alias(target, &assign.value, block)? => {}
            PyStmt::AnnAssign(assign)
                if let Some(value) = &assign.value
                    && self.alias(&assign.target, value, block)? => {}
            PyStmt::Assign(assign) => {
                let value = self.expr(&assign.value)?;
                block.push(Stmt::Assign(self.targets(&assign.targets)?, value));
            }
            PyStmt::AnnAssign(assign) => {
                if let Some(value) = self.optional(assign.value.as_deref())? {
                    block.push(Stmt::Assign(Box::new([self.target(&assign.target)?]), value));
                }
            }
            PyStmt::AugAssign(update) => {
                let (target, op) =
                    (self.target(&update.target)?, self.operator(update.op, update)?);
                block.push(Stmt::Update(target, op, self.expr(&update.value)?));
            }
            PyStmt::Delete(delete) => {
                block.extend(self.targets(&delete.targets)?.into_iter().map(Stmt::Delete));
            }
            PyStmt::If(branch) => block.push(self.branches(branch)?),
            PyStmt::For(stmt) if !stmt.is_async => {
                let (iterable, target) = (self.iterable(&stmt.iter)?, self.target(&stmt.target)?);
                let (body, otherwise) = (self.loop_body(&stmt.body)?, self.block(&stmt.orelse)?);
                block.push(Stmt::For(Box::new(For { target, iterable, body, otherwise })));
            }
            PyStmt::While(stmt) => {
                let (test, body) = (self.expr(&stmt.test)?, self.loop_body(&stmt.body)?);
                block.push(Stmt::While { test, body, otherwise: self.block(&stmt.orelse)? });
            }
            PyStmt::Break(_) | PyStmt::Continue(_) if self.locals().loops == 0 => {
                return Err(self.error(stmt, "this is not inside a loop"));
            }
            PyStmt::Break(_) => block.push(Stmt::Break),
            PyStmt::Continue(_) => block.push(Stmt::Continue),
            PyStmt::Return(exit) => {
                block.push(Stmt::Return(self.returned_value(exit, exit.value.as_deref())?));
            }
            PyStmt::Assert(check) => {
                let message = self.optional(check.msg.as_deref())?;
                block.push(Stmt::Assert(self.expr(&check.test)?, message));
            }
            PyStmt::Nonlocal(stmt) => stmt.names.iter().try_for_each(|name| self.nonlocal(name))?,
            _ => return Err(self.unsupported_statement(stmt)),
        }
        Ok(())
    }

    fn expression_statement(&mut self, expr: &Py) -> Result<Option<Stmt>> {
        let stmt = match expr {
            Py::StringLiteral(_) | Py::EllipsisLiteral(_) => return Ok(None),
            Py::Yield(item) => Stmt::Yield(self.returned_value(item, item.value.as_deref())?),
            Py::YieldFrom(items) => {
                Stmt::YieldFrom(self.returned_value(items, Some(&items.value))?)
            }
            _ => return Ok(Some(Stmt::Expr(self.expr(expr)?))),
        };
        self.locals().is_generator = true;
        Ok(Some(stmt))
    }

    /// The value of a `return` or a `yield`.
    fn returned_value(&mut self, node: &impl Ranged, value: Option<&Py>) -> Result<Expr> {
        if !self.locals().is_function {
            return Err(self.error(node, "this is not inside a function"));
        }
        let none = Expr::new(self.span(node), Kind::Literal(Literal::None));
        Ok(self.optional(value)?.unwrap_or(none))
    }

    fn loop_body(&mut self, body: &[PyStmt]) -> Result<Block> {
        self.locals().loops += 1;
        let body = self.block(body)?;
        self.locals().loops -= 1;
        Ok(body)
    }

    fn branches(&mut self, stmt: &ast::StmtIf) -> Result<Stmt> {
        let (mut branches, mut otherwise) = (Vec::new(), Block::default());
        if !is_main_guard(&stmt.test) {
            branches.push((self.expr(&stmt.test)?, self.block(&stmt.body)?));
        }
        for clause in &stmt.elif_else_clauses {
            match &clause.test {
                Some(test) => branches.push((self.expr(test)?, self.block(&clause.body)?)),
                None => otherwise = self.block(&clause.body)?,
            }
        }
        Ok(Stmt::If(branches.into(), otherwise))
    }

    fn nonlocal(&mut self, name: &ast::Identifier) -> Result<()> {
        match self.meaning(name) {
            Some(Resolution::Local(_)) => Ok(()),
            _ => Err(self.error(name, format!("no enclosing function has a variable `{name}`"))),
        }
    }

    fn unsupported_statement(&self, stmt: &PyStmt) -> Error {
        let (what, help) = match stmt {
            PyStmt::ClassDef(_) => ("classes are", "keep the state in tuples, sets and strings"),
            PyStmt::Try(_) => ("`try` is", "test for the case with `if`"),
            PyStmt::Raise(_) => ("`raise` is", "write `assert condition, 'message'`"),
            PyStmt::With(_) => ("`with` is", "rules can only compute, and open no files"),
            PyStmt::Match(_) => ("`match` is", "write `if` and `elif`"),
            PyStmt::Global(_) => {
                ("`global` is", "make it a parameter: moves depend on those alone")
            }
            _ => ("`async` is", "remove it"),
        };
        self.unsupported(stmt, what).help(help)
    }

    fn targets(&mut self, targets: &[Py]) -> Result<Box<[Target]>> {
        targets.iter().map(|target| self.target(target)).collect()
    }

    pub(super) fn target(&mut self, target: &Py) -> Result<Target> {
        let span = self.span(target);
        match target {
            Py::Name(name) => self.variable(&name.id, span),
            Py::Tuple(ast::ExprTuple { elts, .. }) | Py::List(ast::ExprList { elts, .. }) => {
                self.nested(target, |this| this.unpacking(elts, span))
            }
            Py::Subscript(subscript) => match self.subscript(subscript)? {
                Kind::Index(operands) => Ok(Target::Index(span, operands)),
                Kind::Slice(slice) => Ok(Target::Slice(span, slice)),
                _ => unreachable!("a subscript is an index or a slice"),
            },
            _ => Err(self.unsupported(target, "assigning to this is")),
        }
    }

    fn unpacking(&mut self, items: &[Py], span: Span) -> Result<Target> {
        let starred = items.iter().position(Py::is_starred_expr);
        let targets = items.iter().enumerate().map(|(at, item)| match item {
            Py::Starred(inner) if starred == Some(at) => self.target(&inner.value),
            Py::Starred(_) => Err(self.error(item, "only one target can have a `*`")),
            _ => self.target(item),
        });
        Ok(Target::Unpack { span, targets: targets.collect::<Result<_>>()?, starred })
    }

    pub(super) fn variable(&mut self, name: &str, span: Span) -> Result<Target> {
        match self.name(name, span)? {
            Kind::Local(slot) => Ok(Target::Local(slot)),
            Kind::Global(slot) => Ok(Target::Global(slot)),
            _ => Err(self.source.error(span, format!("`{name}` cannot be assigned here"))),
        }
    }
}
