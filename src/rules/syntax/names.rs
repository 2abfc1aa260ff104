//! Which variable a name means.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExprContext};

use super::imports::{self, Import};
use super::tree::{Capture, Slot};
use crate::base::stack;

/// The variables of one function.
#[derive(Default)]
pub(super) struct Locals {
    /// The name of each slot.
    pub names: Vec<Box<str>>,
    pub captures: Vec<Capture>,
    /// Names that stand for a module or for something imported.
    pub imports: HashMap<Box<str>, Import>,
    pub defines_functions: bool,
    /// How many loops enclose the current statement.
    pub loops: usize,
    /// Whether `return` and `yield` are allowed.
    pub is_function: bool,
    pub is_generator: bool,
    variables: HashMap<Box<str>, Slot>,
    /// The variables of the enclosing comprehensions, innermost last.
    pub shadowing: Vec<Slot>,
}

impl Locals {
    pub fn add_slot(&mut self, name: &str) -> Slot {
        self.names.push(name.into());
        self.names.len() - 1
    }

    /// Gives `name` a slot unless it has one, and says whether it is new.
    pub fn declare(&mut self, name: &str) -> bool {
        let is_new = !self.variables.contains_key(name);
        if is_new {
            let slot = self.add_slot(name);
            self.variables.insert(name.into(), slot);
        }
        is_new
    }

    fn find(&self, name: &str) -> Option<Slot> {
        let shadow = self.shadowing.iter().rfind(|&&slot| *self.names[slot] == *name);
        shadow.or_else(|| self.variables.get(name)).copied()
    }
}

pub(super) enum Resolution {
    Local(Slot),
    Import(Import),
}

/// What `name` means in the last of some nested functions, which captures it if need be.
pub(super) fn resolve(functions: &mut [Locals], name: &str) -> Option<Resolution> {
    let (inner, outer) = functions.split_last_mut()?;
    if let Some(slot) = inner.find(name) {
        return Some(Resolution::Local(slot));
    }
    if let Some(import) = inner.imports.get(name) {
        return Some(Resolution::Import(import.clone()));
    }
    Some(match resolve(outer, name)? {
        Resolution::Local(outer) => {
            inner.declare(name);
            let slot = inner.names.len() - 1;
            inner.captures.push(Capture { outer, inner: slot });
            Resolution::Local(slot)
        }
        import => import,
    })
}

/// What the body of one function binds, leaving out the functions inside it.
#[derive(Default)]
pub(super) struct Bindings<'a> {
    /// Each name that is assigned, and in how many places.
    pub assigned: IndexMap<&'a str, usize>,
    pub nonlocal: HashSet<&'a str>,
    pub imports: Vec<&'a ast::Stmt>,
}

impl<'a> Bindings<'a> {
    pub fn of_body(body: &'a [ast::Stmt]) -> Self {
        let mut bindings = Self::default();
        bindings.visit_body(body);
        bindings
    }

    pub fn of_expressions(exprs: impl IntoIterator<Item = &'a ast::Expr>) -> Self {
        let mut bindings = Self::default();
        exprs.into_iter().for_each(|expr| bindings.visit_expr(expr));
        bindings
    }

    /// Defaults are evaluated in the enclosing scope.
    fn visit_defaults(&mut self, parameters: &'a ast::Parameters) {
        let defaults = parameters.iter().filter_map(|parameter| parameter.default());
        stack::with_room(|| defaults.for_each(|default| self.visit_expr(default)));
    }

    fn assign(&mut self, name: &'a str) {
        *self.assigned.entry(name).or_default() += 1;
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        match stmt {
            ast::Stmt::FunctionDef(def) => {
                self.visit_defaults(&def.parameters);
                self.assign(def.name.as_str());
            }
            ast::Stmt::ClassDef(class) => self.assign(class.name.as_str()),
            ast::Stmt::Nonlocal(stmt) => {
                self.nonlocal.extend(stmt.names.iter().map(ast::Identifier::as_str));
            }
            ast::Stmt::Import(_) | ast::Stmt::ImportFrom(_) => self.imports.push(stmt),
            ast::Stmt::If(branch) if imports::is_main_guard(&branch.test) => {
                branch.elif_else_clauses.iter().for_each(|rest| self.visit_elif_else_clause(rest));
            }
            _ => stack::with_room(|| visitor::walk_stmt(self, stmt)),
        }
    }

    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        match expr {
            ast::Expr::Name(name) if name.ctx != ExprContext::Load => self.assign(name.id.as_str()),
            ast::Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_defaults(parameters));
            }
            _ => stack::with_room(|| visitor::walk_expr(self, expr)),
        }
    }

    /// The targets of a comprehension are its own.
    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|test| self.visit_expr(test));
    }
}
