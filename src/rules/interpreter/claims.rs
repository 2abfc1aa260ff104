//! Rejects tests in a claim that Python allows but that are surely mistakes, such as `nim(n) == 0`.

use super::{Frame, Interpreter};
use crate::base::{Error, Result};
use crate::rules::library;
use crate::rules::object::Object;
use crate::rules::source::Source;
use crate::rules::syntax::tree::{Comparison, Expr, Kind, Known};

impl Frame<'_> {
    /// Whether this is a claim, a condition or another expression, and no part of a rule file.
    #[inline]
    pub(super) fn is_expression(&self) -> bool {
        self.function.source.file.is_none()
    }
}

impl Interpreter<'_> {
    /// The truth of an argument of `bool`, or of an item of `any` or `all`.
    #[inline]
    pub fn truth_of(&self, value: &Object) -> Result<bool> {
        let is_in_expression = self.oracle.is_some() && self.depth == 1;
        if is_in_expression {
            value.check_truth()?;
        }
        Ok(value.truth())
    }
}

impl Object {
    /// The hint for a function or a position that is used as a number or a bool.
    pub fn usage_hint(&self) -> Option<String> {
        Some(match self {
            Self::Position(_) => {
                "ask about it, as in `losing(position)` or `value(position)`".into()
            }
            Self::Native(native) if library::is_question(native.name) => {
                format!("ask it of a position, as in `{}(nim(n))`", native.name)
            }
            _ if let Some(name) = self.game_name() => {
                format!("ask about a position of it, as in `value({name}(...))`")
            }
            Self::Native(_) | Self::Function(_) | Self::Callable(_) => {
                "call it, with its arguments in brackets".into()
            }
            _ => return None,
        })
    }

    /// Fails for a function or a position, which would always count as true.
    #[inline]
    pub fn check_truth(&self) -> Result<()> {
        self.usage_hint().map_or(Ok(()), |help| Err(self.is_not("True or False").help(help)))
    }
}

/// An operand as it is written, and its value.
type Operand<'a> = (&'a Expr, &'a Object);

/// Checks `left op right`, whose result is `holds`. Only unequal operands can mislead.
pub(super) fn check_comparison(
    source: &Source,
    op: Comparison,
    left: Operand,
    right: Operand,
    holds: bool,
) -> Result<()> {
    use Comparison::{Eq, In, Is, IsNot, Ne, NotIn};
    let is_unequal = matches!((op, holds), (Eq | Is | In, false) | (Ne | IsNot | NotIn, true));
    if !is_unequal || matches!(left.1, Object::None) || matches!(right.1, Object::None) {
        return Ok(());
    }
    // Searching a computed collection for a position compares notation, which is meant.
    let is_computed = |(expr, value): Operand| !is_display(expr) && value.len().is_some();
    let allows_positions = is_computed(left) || is_computed(right);
    let on_values = || match (left.1, right.1) {
        (Object::Position(_), Object::Position(_)) => "value(a) == value(b)".into(),
        (Object::Position(_), _) => format!("value({})", source.slice(left.0.span)),
        (_, Object::Position(_)) => format!("value({})", source.slice(right.0.span)),
        _ => "value(a) == value(b)".into(),
    };
    let check = |value: &Object| match (value, value.usage_hint()) {
        (Object::Position(_), _) if allows_positions => Ok(()),
        (Object::Position(_), _) => {
            Err(Error::input(format!("`{}` cannot compare positions", op.symbol()))
                .note("games that are written differently may be equal")
                .help(format!("compare values, as in `{}`, or ask for the `outcome`", on_values())))
        }
        (_, Some(help)) => {
            let message = format!("`{}` cannot compare {}", op.symbol(), value.a_type());
            Err(Error::input(message).help(help))
        }
        (_, None) => Ok(()),
    };
    for (expr, value) in [left, right] {
        let items = is_display(expr).then(|| value.with_items(|it| it.iter().try_for_each(check)));
        items.flatten().unwrap_or_else(|| check(value))?;
    }
    match op {
        In | NotIn => {
            let each = |items: &[Object]| items.iter().try_for_each(|it| check_answer(left.0, it));
            right.1.with_items(each).filter(|_| is_display(right.0)).unwrap_or(Ok(()))
        }
        _ => check_answer(left.0, right.1).and_then(|()| check_answer(right.0, left.1)),
    }
}

fn is_display(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Tuple(_) | Kind::List(_) | Kind::Set(_))
}

/// Fails if `expr` is a question such as `outcome(p)`, and `other` is never its answer.
fn check_answer(expr: &Expr, other: &Object) -> Result<()> {
    let Kind::Call(call) = &expr.kind else { return Ok(()) };
    let Kind::Known(Known::Native(question)) = &call.callee.kind else { return Ok(()) };
    let text = if let Object::Str(text) = other { Some(text.as_str()) } else { None };
    let answers = match (question.name, text) {
        ("outcome", Some("N" | "P" | "D")) => return Ok(()),
        ("outcome", _) => "'N', 'P' or 'D'",
        ("value", Some(text)) if !text.starts_with("inf") => "a number",
        ("remoteness", Some(_)) => "a number",
        ("losing", Some(_)) => "True or False",
        _ => return Ok(()),
    };
    let message = format!("`{}` gives {answers}, and never {}", question.name, other.brief());
    Err(Error::input(message).help("write `outcome(p) == 'P'`, `losing(p)` or `value(p) == 0`"))
}
