//! The values that a variable takes: `n=0..20`, `n=5` or `s in combinations(range(9), 3)`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::object::Object;
use super::source::{Source, Span};
use super::{Context, Evaluator, Expression, Role, Scope};
use crate::base::{Error, Result};
use crate::position::Term;

/// A variable and its values, which may depend on earlier variables.
pub(crate) struct Range {
    variable: String,
    values: Domain,
}

enum Domain {
    /// Both ends are included.
    Between(Box<[Expression; 2]>),
    One(Expression),
    In(Expression),
}

/// The values of a range at one setting of the earlier variables.
pub(crate) enum RangeValues {
    Span(RangeInclusive<i128>),
    Listed(Vec<Term>),
}

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    try while with yield";

impl Range {
    pub fn parse(scope: &Scope, text: &str, earlier: &[String]) -> Result<Self> {
        let source = Arc::new(Source { file: None, text: text.into() });
        let offset = |rest: &str| text.len() - rest.len();
        let named = text.trim_start();
        let rest = named.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = Span::new(offset(named), offset(rest));
        let (variable, rest) = (source.slice(name), rest.trim_start());
        let after_in = rest.strip_prefix("in").filter(|it| !it.starts_with(char::is_alphanumeric));
        let after_equals = rest.strip_prefix('=').filter(|it| !it.starts_with('='));
        let is_name = variable.starts_with(|c: char| !c.is_numeric());
        let Some(values) = after_in.or(after_equals).filter(|_| is_name) else {
            let error = source.error(source.whole(), "this is not a range");
            return Err(error.help("write `n=0..20`, or `\"s in combinations(range(9), 3)\"`"));
        };
        if earlier.iter().any(|other| other == variable) {
            return Err(source.error(name, format!("`{variable}` already has a range")));
        }
        if KEYWORDS.split(' ').any(|word| word == variable) {
            return Err(source.error(name, format!("`{variable}` is a word of Python, not a name")));
        }

        let start = offset(values);
        let part = |start, end| {
            Expression::new(scope, &source, Span::new(start, end), earlier, Role::Position)
        };
        let values = match find_dots(values).map(|dots| (start + dots.start, start + dots.end)) {
            Some((first, last)) => {
                check_ends(&source, variable, start, Span::new(first, last))?;
                Domain::Between(Box::new([part(start, first)?, part(last, text.len())?]))
            }
            None if after_in.is_some() => Domain::In(part(start, text.len())?),
            None => {
                refuse_other_notations(&source, variable, Span::new(start, text.len()))?;
                Domain::One(part(start, text.len())?)
            }
        };
        Ok(Self { variable: variable.into(), values })
    }

    pub fn variable(&self) -> &str {
        &self.variable
    }

    /// Its two ends, if it is written with them.
    pub fn ends(&self) -> Option<&[Expression; 2]> {
        if let Domain::Between(ends) = &self.values { Some(ends) } else { None }
    }

    /// Whether it depends on earlier variable number `variable`.
    pub fn uses(&self, variable: usize) -> bool {
        match &self.values {
            Domain::Between(ends) => ends.iter().any(|end| end.uses(variable)),
            Domain::One(values) | Domain::In(values) => values.uses(variable),
        }
    }

    /// Its values where the earlier variables are `at`.
    pub fn items(
        &self,
        evaluator: &mut Evaluator,
        at: &[Term],
        cx: &mut Context,
    ) -> Result<RangeValues> {
        match &self.values {
            Domain::Between(ends) => {
                let mut end = |end| evaluator.evaluate(end, at, cx, |_, value| value.integer());
                Ok(RangeValues::Span(end(&ends[0])?..=end(&ends[1])?))
            }
            Domain::One(value) => evaluator.evaluate(value, at, cx, |vm, value| match value {
                Object::Range(_) | Object::Iterator(_) => {
                    let (variable, one) = (&self.variable, "one value");
                    Err(value
                        .is_not(one)
                        .help(format!("to take each item, write `{variable} in ...`")))
                }
                _ => Ok(match value.to_term(vm.budget)? {
                    Term::Int(number) => RangeValues::Span(number..=number),
                    other => RangeValues::Listed(vec![other]),
                }),
            }),
            Domain::In(iterable) => evaluator.evaluate(iterable, at, cx, |vm, iterable| {
                if let Object::Range(range) = &iterable
                    && range.step == 1
                {
                    return Ok(RangeValues::Span(range.start.into()..=i128::from(range.stop) - 1));
                }
                let mut items = super::interpreter::Iter::of(iterable)?;
                let mut terms = Vec::new();
                while let Some(item) = items.next(vm)? {
                    terms.push(item.to_term(vm.budget)?);
                }
                Ok(RangeValues::Listed(terms))
            }),
        }
    }
}

/// The first run of two or more points, or an ellipsis, outside quotes and brackets.
fn find_dots(text: &str) -> Option<std::ops::Range<usize>> {
    let (mut quote, mut depth) = (None, 0);
    for (at, letter) in text.char_indices() {
        match (quote, letter) {
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) if depth == 0 && (letter == '…' || text[at..].starts_with("..")) => {
                return Some(at..text.len() - text[at..].trim_start_matches(['.', '…']).len());
            }
            (None, _) => {}
        }
    }
    None
}

fn check_ends(source: &Source, variable: &str, start: usize, dots: Span) -> Result<()> {
    let (low, high) =
        (source.text[start..dots.start as usize].trim(), &source.text[dots.end as usize..]);
    let (message, help) = if low.is_empty() || high.trim().is_empty() {
        ("a range needs both its ends", format!("write both, as in `{variable}=0..20`"))
    } else if source.slice(dots) != ".." || high.starts_with('=') {
        let high = high.trim_start_matches('=').trim();
        ("a range is written with two dots", format!("write `{variable}={low}..{high}`"))
    } else if find_dots(high).is_some() {
        (
            "a range has two ends and no step",
            format!("write `\"{variable} in range(start, stop, step)\"`"),
        )
    } else {
        return Ok(());
    };
    Err(source.error(dots, message).help(help))
}

/// `n=1-10` is a subtraction to Python, and `n=1,2` a tuple, but nobody means that.
fn refuse_other_notations(source: &Source, variable: &str, value: Span) -> Result<()> {
    let text = source.slice(value).trim();
    let is_number = |word: &str| word.trim().parse::<i128>().is_ok();
    let refuse = |help: String| -> Result<()> {
        Err(source.blame(Error::input(format!("`{text}` is not a range")).help(help), value))
    };
    for mark in ["-", "–", ":", " to "] {
        if let Some((low, high)) = text.split_once(mark)
            && is_number(low)
            && (is_number(high) || mark != "-")
        {
            return refuse(format!("write `{variable}={}..{}`", low.trim(), high.trim()));
        }
    }
    if text.contains(',') && text.split(',').all(is_number) {
        return refuse(format!("to take each of these, write `\"{variable} in ({text})\"`"));
    }
    Ok(())
}
