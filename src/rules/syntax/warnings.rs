//! Rules that are valid Python, and probably not what was meant.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr as Py};

use super::lower::Lowerer;
use crate::base::Result;
use crate::base::stack;
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::game::{HOW_TO_END, returned_no_options};

/// The calls of a game within itself, and its `return`s of a value.
#[derive(Default)]
struct GameUses<'a> {
    name: &'a str,
    calls: Vec<&'a ast::ExprCall>,
    returns: Vec<&'a Py>,
    /// Its calls whose result is thrown away, and those that are taken for a truth or a number.
    unused: Vec<&'a Py>,
    tested: Vec<&'a Py>,
    inner_functions: usize,
}

impl<'a> GameUses<'a> {
    fn is_call(&self, expr: &Py) -> bool {
        let callee = expr.as_call_expr().and_then(|call| call.func.as_name_expr());
        callee.is_some_and(|callee| callee.id.as_str() == self.name)
    }

    fn note_test(&mut self, test: &'a Py) {
        if self.is_call(test) {
            self.tested.push(test);
        }
    }
}

impl<'a> Visitor<'a> for GameUses<'a> {
    fn visit_stmt(&mut self, stmt: &'a ast::Stmt) {
        if let ast::Stmt::Return(exit) = stmt
            && self.inner_functions == 0
            && let Some(value) = exit.value.as_deref().filter(|it| !it.is_none_literal_expr())
        {
            self.returns.push(value);
        }
        match stmt {
            ast::Stmt::Expr(alone) if self.is_call(&alone.value) => self.unused.push(&alone.value),
            ast::Stmt::If(branch) => self.note_test(&branch.test),
            _ => {}
        }
        let is_inner = usize::from(stmt.is_function_def_stmt());
        self.inner_functions += is_inner;
        stack::with_room(|| visitor::walk_stmt(self, stmt));
        self.inner_functions -= is_inner;
    }

    fn visit_expr(&mut self, expr: &'a Py) {
        match expr {
            Py::Call(call) if self.is_call(expr) => self.calls.push(call),
            Py::UnaryOp(unary) => self.note_test(&unary.operand),
            Py::BoolOp(both) => self.note_test(&both.values[0]),
            Py::If(choice) => self.note_test(&choice.test),
            Py::Compare(compare) if compare.comparators[0].is_literal_expr() => {
                self.note_test(&compare.left);
            }
            _ => {}
        }
        stack::with_room(|| visitor::walk_expr(self, expr));
    }
}

impl Lowerer<'_> {
    pub(super) fn check_game(
        &mut self,
        def: &ast::StmtFunctionDef,
        is_generator: bool,
    ) -> Result<()> {
        let name = def.name.as_str();
        let mut uses = GameUses { name, ..GameUses::default() };
        uses.visit_body(&def.body);
        if is_generator {
            self.check_returns(&uses.returns)?;
        }
        if let Some(call) = uses.unused.first() {
            self.warn(*call, "this position is thrown away; to make it a move, `yield` it");
        }
        if let Some(call) = uses.tested.first() {
            self.warn(*call, "a call of a game is a position, not its value or its winner");
        }
        self.warn_about_dropped_parameters(def, &uses);
        Ok(())
    }

    /// A false value ends the game as a bare `return` does. One that is computed is checked later.
    fn check_returns(&mut self, values: &[&Py]) -> Result<()> {
        let truth = |value: &Py| match value {
            Py::BooleanLiteral(truth) => Some(truth.value),
            Py::NumberLiteral(number) => Some(number.value.as_int()?.as_u8() != Some(0)),
            Py::StringLiteral(text) => Some(!text.value.is_empty()),
            _ => None,
        };
        if let Some(value) = values.iter().find(|value| truth(value) == Some(true)) {
            let span = self.span(*value);
            return Err(self
                .source
                .blame(returned_no_options(self.source.slice(span)).note(SILENT_IN_PYTHON), span));
        }
        if let Some(value) = values.iter().find(|value| truth(value).is_some()) {
            self.warn(*value, &format!("what a game returns is ignored; {HOW_TO_END}"));
        }
        Ok(())
    }

    fn warn_about_dropped_parameters(&mut self, def: &ast::StmtFunctionDef, uses: &GameUses) {
        let name = uses.name;
        let names = |call: &ast::ExprCall, parameter: &str| {
            call.arguments.find_keyword(parameter).is_some()
        };
        let mut dropped = Vec::new();
        for rule in def.parameters.kwonlyargs.iter().filter(|it| it.default.is_some()) {
            let call = uses.calls.iter().find(|call| !names(call, rule.name()));
            dropped.extend(call.map(|call| (call, rule.name())));
        }
        // A move may mean to reset some of the state, but not if no move ever passes it on.
        let state = def.parameters.posonlyargs.iter().chain(&def.parameters.args);
        for (index, state) in state.enumerate().filter(|(_, it)| it.default.is_some()) {
            let passes = |call: &&ast::ExprCall| {
                let given = &call.arguments.args;
                index < given.len()
                    || given.iter().any(Py::is_starred_expr)
                    || names(call, state.name())
            };
            let call = uses.calls.first().filter(|_| !uses.calls.iter().any(passes));
            dropped.extend(call.map(|call| (call, state.name())));
        }
        for (call, parameter) in dropped {
            let warning = format!(
                "this call of `{name}` drops `{parameter}`, which falls back to its default after \
                 one move; to keep it, pass `{parameter}={parameter}`"
            );
            self.warn(*call, &warning);
        }
    }

    fn warn(&mut self, node: &impl ruff_text_size::Ranged, warning: &str) {
        self.warnings.push(format!("{}: {warning}", self.source.location(self.span(node))));
    }
}
