//! Expressions in a request: positions, claims and the ends of ranges.

use std::rc::Rc;
use std::sync::Arc;

use super::instance::Instance;
use super::interpreter::{Frame, Interpreter, Slots};
use super::object::Object;
use super::source::{Source, Span};
use super::syntax::lower_expression;
use super::syntax::tree::{BinaryOp, Comparison, Expr, Function, Kind, Known, Stmt, UnaryOp};
use super::{Context, Host, Role, Scope};
use crate::base::message::{command_on, message};
use crate::base::{Error, Result};
use crate::position::{Position, Term};

/// A checked expression in some variables.
pub(crate) struct Expression {
    function: Arc<Function>,
    /// How often it names each variable.
    used: Vec<u32>,
}

impl Expression {
    pub(super) fn new(
        scope: &Scope,
        source: &Arc<Source>,
        part: Span,
        variables: &[String],
        role: Role,
    ) -> Result<Self> {
        let lowered = lower_expression(source, part, variables, role, scope)?;
        Ok(Self { function: lowered.function.into(), used: lowered.used })
    }

    pub(super) fn function(&self) -> &Arc<Function> {
        &self.function
    }

    pub fn text(&self) -> &str {
        self.function.source.slice(self.function.span).trim_end()
    }

    /// Whether it reads variable number `variable`.
    pub fn uses(&self, variable: usize) -> bool {
        self.used.get(variable).is_some_and(|&count| count > 0)
    }

    /// Whether it is one call of a built-in game, with `variable` as the first argument and nowhere else.
    pub fn is_builtin_of(&self, variable: usize) -> bool {
        let [Stmt::Return(body)] = &*self.function.body else { return false };
        let Kind::Call(call) = &body.kind else { return false };
        let first = call.positional.first().map(|argument| &argument.kind);
        matches!(call.callee.kind, Kind::Known(Known::Host(builtin)) if builtin.is_game)
            && matches!(first, Some(&Kind::Local(slot)) if slot == variable)
            && self.used.get(variable) == Some(&1)
    }

    /// Whether it is one call of a rule file's game, whose arguments are linear in the variables that
    /// are `running`. The others are as in `at`.
    pub fn is_linear_call(&self, running: &[usize], at: &[Term]) -> bool {
        let [Stmt::Return(body)] = &*self.function.body else { return false };
        let Kind::Call(call) = &body.kind else { return false };
        let mut arguments = call.positional.iter().chain(call.keywords.iter().map(|pair| &pair.1));
        matches!(&call.callee.kind, Kind::Known(Known::Export(module, slot)) if module.is_game[*slot])
            && arguments.all(|argument| is_linear(argument, running, at))
    }

    /// Whether it has the form `a == b == c`, which Python reads as `a == b and b == c`.
    pub fn chains_equalities(&self) -> bool {
        let [Stmt::Return(body)] = &*self.function.body else { return false };
        let Kind::Compare(_, rest) = &body.kind else { return false };
        rest.len() > 1 && matches!(rest[0].0, Comparison::Eq | Comparison::Ne)
    }

    /// The texts of the two sides, if it is one comparison, perhaps after exceptions joined by
    /// `or`. They may need brackets to stand alone.
    pub fn sides(&self) -> Option<[&str; 2]> {
        let [Stmt::Return(body)] = &*self.function.body else { return None };
        let last = if let Kind::Or(cases) = &body.kind { cases.last()? } else { body };
        let Kind::Compare(left, rest) = &last.kind else { return None };
        let [(_, right)] = &**rest else { return None };
        Some([left.span, right.span].map(|span| self.function.source.slice(span)))
    }

    fn blame(&self, error: Error) -> Error {
        self.function.source.blame(error, self.function.span)
    }
}

fn is_linear(argument: &Expr, running: &[usize], at: &[Term]) -> bool {
    match &argument.kind {
        Kind::Literal(_) | Kind::Constant(..) | Kind::Invariant(_) | Kind::Local(_) => true,
        Kind::Tuple(items) => items.iter().all(|item| is_linear(item, running, at)),
        _ => degree(argument, running, at).is_some_and(|degree| degree <= 1),
    }
}

/// The degree of a polynomial in the variables that are `running`.
fn degree(expr: &Expr, running: &[usize], at: &[Term]) -> Option<u32> {
    match &expr.kind {
        Kind::Int(_) => Some(0),
        Kind::Local(slot) if running.contains(slot) => Some(1),
        Kind::Local(slot) => matches!(at.get(*slot), Some(Term::Int(_))).then_some(0),
        Kind::Unary(UnaryOp::Minus, operand) => degree(operand, running, at),
        Kind::Binary(operator, operands) => {
            let (a, b) = (degree(&operands[0], running, at)?, degree(&operands[1], running, at)?);
            match operator {
                BinaryOp::Add | BinaryOp::Sub => Some(a.max(b)),
                BinaryOp::Mul => Some(a + b),
                _ => (a + b == 0).then_some(0),
            }
        }
        _ => None,
    }
}

/// Evaluates expressions in one thread.
///
/// In each method, `at` gives the values of the expression's variables, in order.
pub(crate) struct Evaluator {
    host: Arc<dyn Host>,
    /// An expression has no globals of its own.
    instance: Rc<Instance>,
}

impl Evaluator {
    pub fn new(scope: &Scope) -> Self {
        Self { host: scope.host.clone(), instance: Rc::default() }
    }

    pub fn term(&mut self, expression: &Expression, at: &[Term], cx: &mut Context) -> Result<Term> {
        self.evaluate(expression, at, cx, |vm, value| value.to_term(vm.budget))
    }

    pub fn position(
        &mut self,
        expression: &Expression,
        at: &[Term],
        cx: &mut Context,
    ) -> Result<Position> {
        self.evaluate(expression, at, cx, |_, value| value.into_position().map_err(not_a_position))
    }

    pub fn truth(
        &mut self,
        expression: &Expression,
        at: &[Term],
        cx: &mut Context,
    ) -> Result<bool> {
        self.evaluate(expression, at, cx, |_, value| match value.as_integer() {
            Some(number) => Ok(number != 0),
            None => value.check_truth().and(Err(value.is_not("True or False"))),
        })
    }

    /// Evaluates `expression` and passes the result through `convert`.
    pub(super) fn evaluate<T>(
        &mut self,
        expression: &Expression,
        at: &[Term],
        cx: &mut Context,
        convert: impl FnOnce(&mut Interpreter, Object) -> Result<T>,
    ) -> Result<T> {
        let function = &expression.function;
        let mut slots = Slots::new();
        for slot in 0..function.names.len() {
            let given = at.get(slot).filter(|_| expression.uses(slot));
            slots.push(given.map_or(Object::Unbound, Object::from_term));
        }
        let mut vm = Interpreter::new(&*self.host, cx.budget);
        vm.oracle = Some((&mut *cx.oracle, cx.play));
        let value = vm.run_function(&mut Frame::new(&mut slots, function, &self.instance))?;
        vm.poll_if_due()?;
        convert(&mut vm, value).map_err(|error| expression.blame(error))
    }
}

#[cold]
fn not_a_position(value: Object) -> Error {
    let help = match &value {
        _ if let Some(name) = value.game_name() => {
            return Error::input(format!("`{name}` is a game, and a position of it is needed"))
                .help(message![
                    format!("call it, as in `{name}(...)`; "),
                    command_on("games", name.to_string()),
                    " shows an example"
                ]);
        }
        Object::Int(heap @ 1..) => format!("a heap of {heap} is `nim({heap})`"),
        Object::Iterator(_) => "to make a function a game, put `@game` on the line above it".into(),
        Object::Graph(graph) => format!("put a token on it: `token({}, vertex)`", graph.notation()),
        _ if value.has_position() => "join positions with `+`, or with `sum(...)`".into(),
        _ => "a position is a call of a game, such as `nim(3, 4, 5)`".into(),
    };
    value.is_not("a position").help(help)
}
