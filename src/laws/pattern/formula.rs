//! A Python expression in the coordinates of a table, which can be evaluated and printed.
//!
//! Each operation defines its text and its evaluation side by side, so that the two agree.

use std::fmt;
use std::sync::Arc;

/// Python's levels of precedence, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Conditional,
    Logic,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Atom,
}

type Evaluate = Arc<dyn Fn(&[i64]) -> Option<i128> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Formula {
    text: String,
    level: Precedence,
    /// The number of operations and listed items: the smaller, the simpler.
    pub size: u32,
    /// What it says in words, where the Python alone is hard to read.
    pub gloss: Option<String>,
    evaluate: Evaluate,
}

impl Formula {
    /// Its value at a point, with 0 and 1 for false and true. `None` where Python would fail.
    #[inline]
    pub fn at(&self, point: &[i64]) -> Option<i128> {
        (self.evaluate)(point)
    }

    /// Its text as the right side of `==`.
    pub fn as_side(&self) -> String {
        self.as_operand(Precedence::Bitwise)
    }

    pub(super) fn new(
        text: String,
        level: Precedence,
        size: u32,
        evaluate: impl Fn(&[i64]) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        Self { text, level, size, gloss: None, evaluate: Arc::new(evaluate) }
    }

    pub(super) fn glossed(self, gloss: String) -> Self {
        Self { gloss: Some(gloss), ..self }
    }

    /// Whether it is a call that gives `True` or `False`.
    pub(super) fn is_test(&self) -> bool {
        self.level == Precedence::Atom && self.text.starts_with("all(")
    }

    pub(super) fn constant(number: i128) -> Self {
        let level = if number < 0 { Precedence::Sum } else { Precedence::Atom };
        Self::new(number.to_string(), level, 0, move |_| Some(number))
    }

    pub(super) fn truth(truth: bool) -> Self {
        Self::new(if truth { "True" } else { "False" }.to_owned(), Precedence::Atom, 0, move |_| {
            Some(truth.into())
        })
    }

    pub(super) fn coordinate(index: usize, name: &str) -> Self {
        Self::new(name.to_owned(), Precedence::Atom, 0, move |point| Some(point[index].into()))
    }

    /// Its text as an operand that must bind at least as tightly as `level`.
    pub(super) fn as_operand(&self, level: Precedence) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    /// `operation` of this, written as `text`.
    pub(super) fn map(
        &self,
        text: String,
        level: Precedence,
        cost: u32,
        operation: impl Fn(i128) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        let inner = self.evaluate.clone();
        Self {
            gloss: self.gloss.clone(),
            ..Self::new(text, level, self.size + cost, move |point| operation(inner(point)?))
        }
    }

    fn combine(
        &self,
        other: &Self,
        text: String,
        level: Precedence,
        operation: fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let (left, right) = (self.evaluate.clone(), other.evaluate.clone());
        let evaluate = move |point: &[i64]| operation(left(point)?, right(point)?);
        Self {
            gloss: self.gloss.clone().or(other.gloss.clone()),
            ..Self::new(text, level, self.size + other.size + 1, evaluate)
        }
    }

    /// `self SYMBOL other`. Arithmetic inside a bitwise operation, and a bitwise operation inside a
    /// comparison, get brackets that Python does not need but readers do.
    pub(super) fn infix(&self, symbol: &str, other: &Self) -> Self {
        use Precedence::{Atom, Bitwise, Comparison, Logic, Product, Sum};
        let (level, operation): (_, fn(i128, i128) -> Option<i128>) = match symbol {
            "+" => (Sum, i128::checked_add),
            "-" => (Sum, i128::checked_sub),
            "*" => (Product, i128::checked_mul),
            "//" => (Product, |a, b| (b > 0).then(|| a.div_euclid(b))),
            "%" => (Product, |a, b| (b > 0).then(|| a.rem_euclid(b))),
            "^" => (Bitwise, |a, b| Some(a ^ b)),
            "&" => (Bitwise, |a, b| Some(a & b)),
            "|" => (Bitwise, |a, b| Some(a | b)),
            "==" => (Comparison, |a, b| Some((a == b).into())),
            "!=" => (Comparison, |a, b| Some((a != b).into())),
            "<" => (Comparison, |a, b| Some((a < b).into())),
            "<=" => (Comparison, |a, b| Some((a <= b).into())),
            ">" => (Comparison, |a, b| Some((a > b).into())),
            ">=" => (Comparison, |a, b| Some((a >= b).into())),
            "and" => (Logic, |a, b| Some(a & b)),
            "or" => (Logic, |a, b| Some(a | b)),
            _ => unreachable!("no formula uses {symbol}"),
        };
        let (left, right) = match level {
            Sum => (Sum, Product),
            Product => (Product, Atom),
            Comparison => (Sum, Sum),
            Logic => (Comparison, Comparison),
            _ => (Atom, Atom),
        };
        let text = format!("{} {symbol} {}", self.as_operand(left), other.as_operand(right));
        self.combine(other, text, level, operation)
    }

    /// `self SYMBOL number`.
    pub(super) fn with(&self, symbol: &str, number: i128) -> Self {
        match (symbol, number) {
            ("+", 0) | ("*" | "//", 1) => self.clone(),
            ("+", ..0) => self.with("-", -number),
            ("*", _) => Self::constant(number).infix("*", self),
            _ => self.infix(symbol, &Self::constant(number)),
        }
    }

    /// The terms joined by an associative operator, with no brackets between them.
    pub(super) fn chain(symbol: &str, terms: &[Self]) -> Self {
        let (first, rest) = terms.split_first().expect("a chain has a term");
        rest.iter().enumerate().fold(first.clone(), |chain, (index, term)| {
            let level = if index == 0 { chain.level } else { Precedence::Atom };
            Self { level, ..chain }.infix(symbol, term)
        })
    }

    /// `name(self)`.
    pub(super) fn call(&self, name: &str, function: fn(i128) -> Option<i128>) -> Self {
        self.map(format!("{name}({self})"), Precedence::Atom, 1, function)
    }

    /// `self.name()`, which reads worse than a call.
    pub(super) fn method(&self, name: &str, function: fn(i128) -> Option<i128>) -> Self {
        self.map(
            format!("{}.{name}()", self.as_operand(Precedence::Atom)),
            Precedence::Atom,
            2,
            function,
        )
    }

    /// `name(terms...)`, for a function that folds its arguments. A lone term stands for itself.
    pub(super) fn call_all(
        name: &str,
        terms: &[Self],
        function: fn(i128, i128) -> Option<i128>,
    ) -> Self {
        if let [only] = terms {
            return only.clone();
        }
        let text = format!("{name}({})", listed(terms));
        let folded = terms
            .iter()
            .cloned()
            .reduce(|sum, term| sum.combine(&term, String::new(), Precedence::Atom, function));
        let size = 1 + terms.iter().map(|term| term.size).sum::<u32>();
        Self { text, size, ..folded.expect("a call has arguments") }
    }

    /// `self if condition else otherwise`.
    pub(super) fn when(&self, condition: &Self, otherwise: &Self) -> Self {
        let text = format!(
            "{} if {} else {otherwise}",
            self.as_operand(Precedence::Logic),
            condition.as_operand(Precedence::Logic)
        );
        let [then, test, other] =
            [self, condition, otherwise].map(|formula| formula.evaluate.clone());
        let size = self.size + condition.size + otherwise.size + 1;
        let evaluate =
            move |point: &[i64]| if test(point)? != 0 { then(point) } else { other(point) };
        Self {
            gloss: otherwise.gloss.clone(),
            ..Self::new(text, Precedence::Conditional, size, evaluate)
        }
    }

    /// What `entries` gives for the tuple `keys`. For truths, that is a test for membership.
    pub(super) fn lookup(keys: &[Self], entries: Vec<(Vec<i128>, i128)>, is_truth: bool) -> Self {
        let tuple = |items: &[String]| {
            if let [only] = items { only.clone() } else { format!("({})", items.join(", ")) }
        };
        let written = |key: &[i128]| tuple(&Vec::from_iter(key.iter().map(i128::to_string)));
        let key = tuple(&Vec::from_iter(keys.iter().map(|key| key.as_operand(Precedence::Sum))));
        let is_counted_from_zero =
            (0..).zip(&entries).all(|(index, (key, _))| *key == [index]) && entries.len() > 1;
        let (text, level, items) = if is_truth {
            let members: Vec<_> = entries
                .iter()
                .filter(|(_, truth)| *truth != 0)
                .map(|(key, _)| written(key))
                .collect();
            (format!("{key} in {{{}}}", members.join(", ")), Precedence::Comparison, members.len())
        } else if is_counted_from_zero {
            let values = entries.iter().map(|(_, value)| value);
            (format!("({})[{key}]", listed(values)), Precedence::Atom, entries.len())
        } else {
            let pairs = entries.iter().map(|(key, value)| format!("{}: {value}", written(key)));
            (format!("{{{}}}[{key}]", listed(pairs)), Precedence::Atom, entries.len())
        };
        let size = 1 + items as u32 + keys.iter().map(|key| key.size).sum::<u32>();
        let keys = keys.to_vec();
        Self::new(text, level, size, move |point| {
            let key: smallvec::SmallVec<[i128; 4]> =
                keys.iter().map(|key| key.at(point)).collect::<Option<_>>()?;
            let found =
                entries.iter().find(|(entry, _)| entry[..] == key[..]).map(|&(_, value)| value);
            found.or(is_truth.then_some(0))
        })
    }
}

pub(super) fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
