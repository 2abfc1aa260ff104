//! The names of the vertices of a graph.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::Vertex;
use super::interner::Interner;

/// A distinct name for each vertex.
#[derive(Debug)]
pub(super) enum Names {
    /// Consecutive numbers.
    Range(Range<u32>),
    /// Ascending numbers.
    Numbers(Vec<u32>),
    Text(Interner),
}

impl Names {
    pub fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(interner) => interner.len(),
        }
    }

    pub fn name(&self, v: Vertex) -> Cow<'_, str> {
        match self {
            Self::Range(range) => (range.start + v).to_string().into(),
            Self::Numbers(numbers) => numbers[v as usize].to_string().into(),
            Self::Text(interner) => interner.name(v).into(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Vertex> {
        match self {
            Self::Range(range) => {
                number(name).filter(|n| range.contains(n)).map(|n| n - range.start)
            }
            Self::Numbers(numbers) => Some(numbers.binary_search(&number(name)?).ok()? as Vertex),
            Self::Text(interner) => interner.find(name).or_else(|| {
                let name = normalised(name);
                let looks_alike = |own: &str| !own.is_ascii() && normalised(own) == name;
                let mut all = 0..interner.len() as Vertex;
                interner.find(&name).or_else(|| all.find(|&v| looks_alike(interner.name(v))))
            }),
        }
    }
}

/// The number that prints as `name`. `007` and `+7` are names of their own.
pub(super) fn number(name: &str) -> Option<u32> {
    let plain = name == "0" || name.starts_with(|c| matches!(c, '1'..='9'));
    name.parse().ok().filter(|_| plain)
}

/// `name` in Unicode NFC, with no-break spaces as spaces, so that names that look the same are equal.
pub(super) fn normalised(name: &str) -> String {
    name.nfc().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c }).collect()
}
