//! A Python expression in the coordinates of a table, which can be evaluated and printed.
//!
//! Each operation defines its text and its meaning side by side, so that the two cannot drift.

use std::fmt;
use std::sync::Arc;

/// Python's levels of precedence, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Conditional,
    Logic,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Atom,
}

type Meaning = Arc<dyn Fn(&[i64]) -> Option<i128> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Formula {
    text: String,
    level: Level,
    /// The number of operations and listed items: the smaller, the simpler.
    pub size: u32,
    /// What it says in words, where the Python alone is hard to read.
    pub gloss: Option<String>,
    meaning: Meaning,
}

impl Formula {
    /// Its value at a point, with 0 and 1 for false and true. `None` where Python would fail.
    #[inline]
    pub fn at(&self, point: &[i64]) -> Option<i128> {
        (self.meaning)(point)
    }

    /// Its text as the right side of `==`.
    pub fn as_side(&self) -> String {
        self.within(Level::Bitwise)
    }

    pub(super) fn new(
        text: String,
        level: Level,
        size: u32,
        meaning: impl Fn(&[i64]) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        Self { text, level, size, gloss: None, meaning: Arc::new(meaning) }
    }

    pub(super) fn glossed(self, gloss: String) -> Self {
        Self { gloss: Some(gloss), ..self }
    }

    pub(super) fn constant(number: i128) -> Self {
        Self::new(
            number.to_string(),
            if number < 0 { Level::Sum } else { Level::Atom },
            0,
            move |_| Some(number),
        )
    }

    pub(super) fn truth(truth: bool) -> Self {
        Self::new(if truth { "True" } else { "False" }.to_owned(), Level::Atom, 0, move |_| {
            Some(truth.into())
        })
    }

    pub(super) fn coordinate(index: usize, name: &str) -> Self {
        Self::new(name.to_owned(), Level::Atom, 0, move |point| Some(point[index].into()))
    }

    /// Its text as an operand that must bind at least as tightly as `level`.
    pub(super) fn within(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    /// `operation` of this, written as `text`.
    pub(super) fn map(
        &self,
        text: String,
        level: Level,
        cost: u32,
        operation: impl Fn(i128) -> Option<i128> + Send + Sync + 'static,
    ) -> Self {
        let inner = self.meaning.clone();
        Self {
            gloss: self.gloss.clone(),
            ..Self::new(text, level, self.size + cost, move |point| operation(inner(point)?))
        }
    }

    fn combine(
        &self,
        other: &Self,
        text: String,
        level: Level,
        operation: fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let (left, right) = (self.meaning.clone(), other.meaning.clone());
        let meaning = move |point: &[i64]| operation(left(point)?, right(point)?);
        Self {
            gloss: self.gloss.clone().or(other.gloss.clone()),
            ..Self::new(text, level, self.size + other.size + 1, meaning)
        }
    }

    /// `self SYMBOL other`. Arithmetic inside a bitwise operation, and a bitwise operation inside a
    /// comparison, get brackets that Python does not need but readers do.
    pub(super) fn infix(&self, symbol: &str, other: &Self) -> Self {
        use Level::{Atom, Bitwise, Comparison, Logic, Product, Sum};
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
        self.combine(
            other,
            format!("{} {symbol} {}", self.within(left), other.within(right)),
            level,
            operation,
        )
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
            let level = if index == 0 { chain.level } else { Level::Atom };
            Self { level, ..chain }.infix(symbol, term)
        })
    }

    /// `name(self)`.
    pub(super) fn call(&self, name: &str, function: fn(i128) -> Option<i128>) -> Self {
        self.map(format!("{name}({self})"), Level::Atom, 1, function)
    }

    /// `self.name()`, which reads worse than a call.
    pub(super) fn method(&self, name: &str, function: fn(i128) -> Option<i128>) -> Self {
        self.map(format!("{}.{name}()", self.within(Level::Atom)), Level::Atom, 2, function)
    }

    /// `name(terms...)`, for a function that folds its arguments.
    pub(super) fn call_all(
        name: &str,
        terms: &[Self],
        function: fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let text = format!("{name}({})", listed(terms));
        let folded = terms
            .iter()
            .cloned()
            .reduce(|sum, term| sum.combine(&term, String::new(), Level::Atom, function));
        let size = 1 + terms.iter().map(|term| term.size).sum::<u32>();
        Self { text, size, ..folded.expect("a call has arguments") }
    }

    /// `self if condition else otherwise`.
    pub(super) fn when(&self, condition: &Self, otherwise: &Self) -> Self {
        let text = format!(
            "{} if {} else {otherwise}",
            self.within(Level::Logic),
            condition.within(Level::Logic)
        );
        let [then, test, other] =
            [self, condition, otherwise].map(|formula| formula.meaning.clone());
        let size = self.size + condition.size + otherwise.size + 1;
        let meaning =
            move |point: &[i64]| if test(point)? != 0 { then(point) } else { other(point) };
        Self {
            gloss: otherwise.gloss.clone(),
            ..Self::new(text, Level::Conditional, size, meaning)
        }
    }

    /// What `entries` gives for the tuple `keys`. For truths, that is a test for membership.
    pub(super) fn lookup(keys: &[Self], entries: Vec<(Vec<i128>, i128)>, is_truth: bool) -> Self {
        let tuple = |items: &[String]| {
            if let [only] = items { only.clone() } else { format!("({})", items.join(", ")) }
        };
        let written = |key: &[i128]| tuple(&Vec::from_iter(key.iter().map(i128::to_string)));
        let key = tuple(&Vec::from_iter(keys.iter().map(|key| key.within(Level::Sum))));
        let is_counted_from_zero =
            (0..).zip(&entries).all(|(index, (key, _))| *key == [index]) && entries.len() > 1;
        let (text, level, items) = if is_truth {
            let members: Vec<_> = entries
                .iter()
                .filter(|(_, truth)| *truth != 0)
                .map(|(key, _)| written(key))
                .collect();
            (format!("{key} in {{{}}}", members.join(", ")), Level::Comparison, members.len())
        } else if is_counted_from_zero {
            (
                format!("({})[{key}]", listed(entries.iter().map(|(_, value)| value))),
                Level::Atom,
                entries.len(),
            )
        } else {
            let pairs = entries.iter().map(|(key, value)| format!("{}: {value}", written(key)));
            (format!("{{{}}}[{key}]", listed(pairs)), Level::Atom, entries.len())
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
