//! The data that games take as arguments, and how it is written.

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use super::Position;
use crate::graph::Graph;

/// An immutable Python value that can cross threads: an argument, a range's item or a result.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(Arc<str>),
    /// A tuple or a list.
    Tuple(Arc<[Term]>),
    /// A set or a frozenset: ascending, with no repeats.
    Set(Arc<[Term]>),
    /// One or more consecutive numbers, as a keyword argument of a built-in game. Anywhere else
    /// a range is a tuple.
    Range(Range<i64>),
    Graph(Arc<Graph>),
    Position(Position),
}

impl Term {
    /// The terms as numbers, if each is from 0 to 2^63 - 1, so that two can be added.
    pub fn naturals(terms: &[Self]) -> Option<Vec<u64>> {
        let natural = |term: &Self| match *term {
            Self::Int(number) => i64::try_from(number).ok()?.try_into().ok(),
            _ => None,
        };
        terms.iter().map(natural).collect()
    }

    pub fn integers(numbers: &[u64]) -> Vec<Self> {
        numbers.iter().map(|&number| Self::Int(number.into())).collect()
    }
}

/// Python's notation, such that it can be pasted between double quotes in any shell.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Str(text) => write!(f, "{}", Quoted(text)),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write!(f, "({})", Listed(items)),
            Self::Set(items) if items.is_empty() => f.write_str("set()"),
            Self::Set(items) => write!(f, "{{{}}}", Listed(items)),
            Self::Range(range) => write!(f, "range({}, {})", range.start, range.end),
            Self::Graph(graph) => f.write_str(graph.notation()),
            Self::Position(position) => write!(f, "{position}"),
        }
    }
}

/// Writes items with commas between them.
pub(crate) struct Listed<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for Listed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = self.0.iter();
        items.next().map_or(Ok(()), |first| write!(f, "{first}"))?;
        items.try_for_each(|item| write!(f, ", {item}"))
    }
}

/// Writes a Python string in single quotes, with nothing that a shell expands in double quotes.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('\'')?;
        for c in self.0.chars() {
            if c.is_control() || "'\"\\$`!%".contains(c) {
                write!(f, "\\x{:02x}", u32::from(c))?;
            } else {
                f.write_char(c)?;
            }
        }
        f.write_char('\'')
    }
}
