//! Types as programs write them: aliases, and the tests of `isinstance`.

use foldhash::HashSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr as Py};
use ruff_text_size::{Ranged, TextRange};

use super::imports::Import;
use super::lower::Lowerer;
use super::tree::{Expr, Kind, Known, Stmt};
use crate::base::Result;
use crate::base::stack;
use crate::rules::library;

impl Lowerer<'_> {
    /// Lowers `target = value` into `block` if it is a type alias, and says whether it is.
    pub(super) fn alias(&mut self, target: &Py, value: &Py, block: &mut Vec<Stmt>) -> Result<bool> {
        let Py::Name(name) = target else { return Ok(false) };
        if !self.is_type(value)? {
            return Ok(false);
        }
        if self.functions.len() == 1 {
            self.aliases.insert(name.id.as_str().into());
        }
        // `tuple[int, ...]` and a `NewType` can be called.
        let callable = match value {
            Py::Subscript(generic) if self.is_builtin_type(&generic.value) => {
                self.expr(&generic.value)?
            }
            Py::Name(_) if self.imported(value)?.is_none() => self.expr(value)?,
            Py::Call(_) => {
                Expr::new(self.span(value), Kind::Known(Known::Native(&library::IDENTITY)))
            }
            _ => {
                self.locals().imports.insert(name.id.as_str().into(), Import::Annotation);
                return Ok(true);
            }
        };
        block.push(Stmt::Assign(Box::new([self.target(target)?]), callable));
        Ok(true)
    }

    fn is_type(&mut self, expr: &Py) -> Result<bool> {
        self.nested(expr, |this| match expr {
            Py::Subscript(generic) => this.names_type(&generic.value),
            Py::BinOp(union) if union.op == ast::Operator::BitOr => Ok(this
                .is_type(&union.right)?
                || union.right.is_none_literal_expr() && this.is_type(&union.left)?),
            Py::Call(call) => {
                let callee = this.source.slice(this.span(&*call.func));
                let declares = callee.ends_with("TypeVar") || callee.ends_with("NewType");
                Ok(declares && this.names_type(&call.func)?)
            }
            _ => this.names_type(expr),
        })
    }

    fn names_type(&mut self, expr: &Py) -> Result<bool> {
        Ok(self.is_builtin_type(expr) || self.is_annotation(expr)?)
    }

    fn is_annotation(&mut self, expr: &Py) -> Result<bool> {
        let is_alias = |name: &ast::ExprName| {
            self.aliases.contains(name.id.as_str())
                && self.globals.get(name.id.as_str()) == Some(&1)
        };
        let is_alias = self.functions.len() == 1 && expr.as_name_expr().is_some_and(is_alias);
        Ok(is_alias || matches!(self.imported(expr)?, Some(Import::Annotation)))
    }

    fn is_builtin_type(&mut self, expr: &Py) -> bool {
        expr.as_name_expr().map(|name| name.id.as_str()).is_some_and(|name| {
            library::TYPES.contains(&name)
                && !self.globals.contains_key(name)
                && self.meaning(name).is_none()
        })
    }
}

/// The calls of `isinstance` whose function also handles a list that arrives as a tuple.
///
/// It does so if it tests the same value for `tuple`, or converts the value once the test is true.
pub(super) fn tolerant_tests(body: &[ast::Stmt], text: &str) -> HashSet<TextRange> {
    let mut tests = IsinstanceScan { text, ..IsinstanceScan::default() };
    tests.visit_body(body);
    tests.end_function();
    tests.tolerant
}

#[derive(Default)]
struct IsinstanceScan<'a> {
    text: &'a str,
    /// The calls in the current function, each with the text of what it tests.
    calls: Vec<(TextRange, &'a str)>,
    handles_tuple: HashSet<&'a str>,
    tolerant: HashSet<TextRange>,
}

fn arguments_of(expr: &Py, is_callee: impl Fn(&Py) -> bool) -> &[Py] {
    expr.as_call_expr()
        .filter(|call| is_callee(&call.func))
        .map_or(&[], |call| &call.arguments.args)
}

fn is_named(expr: &Py, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|it| it.id.as_str() == name)
}

fn is_frozen_type(expr: &Py) -> bool {
    is_named(expr, "tuple") || is_named(expr, "frozenset")
}

impl<'a> IsinstanceScan<'a> {
    /// The text of the value that `expr` tests, and the type.
    fn test(&self, expr: &'a Py) -> Option<(&'a str, &'a Py)> {
        let [value, class] = arguments_of(expr, |it| is_named(it, "isinstance")) else {
            return None;
        };
        Some((&self.text[value.range()], class))
    }

    fn note_conversion(&mut self, test: &'a Py, result: &Py) {
        // If the branch sorts, a tuple that skips it would stay unsorted.
        if let [items] = arguments_of(result, is_frozen_type)
            && arguments_of(items, |it| is_named(it, "sorted")).is_empty()
        {
            self.handles_tuple.extend(self.test(test).map(|(value, _)| value));
        }
    }

    fn note_branch(&mut self, test: &'a Py, body: &[ast::Stmt]) {
        match body {
            [ast::Stmt::Assign(ast::StmtAssign { value, .. })]
            | [ast::Stmt::Return(ast::StmtReturn { value: Some(value), .. })] => {
                self.note_conversion(test, value);
            }
            _ => {}
        }
    }

    fn end_function(&mut self) {
        let tolerant = self.calls.iter().filter(|(_, value)| self.handles_tuple.contains(value));
        self.tolerant.extend(tolerant.map(|(call, _)| *call));
    }
}

impl<'a> Visitor<'a> for IsinstanceScan<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        if let ast::Stmt::If(branch) = stmt {
            self.note_branch(&branch.test, &branch.body);
            for clause in &branch.elif_else_clauses {
                clause.test.iter().for_each(|test| self.note_branch(test, &clause.body));
            }
        }
        let outer = stmt
            .is_function_def_stmt()
            .then(|| (std::mem::take(&mut self.calls), std::mem::take(&mut self.handles_tuple)));
        stack::with_room(|| visitor::walk_stmt(self, stmt));
        if let Some(outer) = outer {
            self.end_function();
            (self.calls, self.handles_tuple) = outer;
        }
    }

    fn visit_expr(&mut self, expr: &'a Py) {
        if let Py::If(choice) = expr {
            self.note_conversion(&choice.test, &choice.body);
        }
        if let Some((value, class)) = self.test(expr) {
            self.calls.push((expr.range(), value));
            let classes = class.as_tuple_expr().map_or(std::slice::from_ref(class), |it| &it.elts);
            if classes.iter().any(is_frozen_type) {
                self.handles_tuple.insert(value);
            }
        }
        stack::with_room(|| visitor::walk_expr(self, expr));
    }
}
