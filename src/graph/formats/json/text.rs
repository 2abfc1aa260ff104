//! JSON values as slices of the text, so that a large list is never a tree in memory, and an
//! error can point at any part.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::base::{Error, Result};
use crate::graph::formats::Document;
use crate::graph::formats::document::{MAX_DEPTH, excerpt};

/// The text of one value, which is known to be well formed.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub &'a str);

/// The values of a document: one, or one to a line.
pub(super) fn values<'a>(document: &Document<'a>) -> Result<Vec<Json<'a>>> {
    let text = document.text;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut values, mut start) = (Vec::new(), 0);
    while let Some(value) = stream.next() {
        value.map_err(|error| malformed(document, &error))?;
        values.push(Json(text[start..stream.byte_offset()].trim_start()));
        start = stream.byte_offset();
    }
    Ok(values)
}

fn malformed(document: &Document, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return document.error(document.end(), "the JSON is malformed: it is cut short");
    }
    let line = document.text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.floor_char_boundary(error.column().saturating_sub(1));
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
    document.error(&line[column..column], format!("the JSON is malformed: {cause}"))
}

impl<'a> Json<'a> {
    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_scalar(self) -> bool {
        !self.is_list() && !self.is_object()
    }

    /// Whether it is `null`, or what stands for `NaN`.
    pub fn is_missing(self) -> bool {
        matches!(self.0, "null" | "{}")
    }

    /// The items of a list, or the keys and values of an object in turn.
    fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = if self.is_scalar() { "" } else { &self.0[1..self.0.len() - 1] };
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            stream.next()?.ok()?;
            let (part, after) = rest.split_at(stream.byte_offset());
            rest = after;
            Some(Self(part))
        })
    }

    /// The items of a list, or the values of an object.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let keys = usize::from(self.is_object());
        self.parts().skip(keys).step_by(keys + 1)
    }

    pub fn entries(self) -> Vec<(Cow<'a, str>, Self)> {
        let mut parts = self.parts();
        let next = || Some((parts.next()?.string().unwrap_or_default(), parts.next()?));
        if self.is_object() { std::iter::from_fn(next).collect() } else { Vec::new() }
    }

    /// The value of the first of `keys` that it has.
    pub fn field(self, keys: &[&str]) -> Option<Self> {
        let entries = self.entries();
        keys.iter().find_map(|key| Some(entries.iter().find(|(own, _)| own == key)?.1))
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') { serde_json::from_str(self.0).ok() } else { Some(inside.into()) }
    }

    /// The name of a vertex. A list stands for a tuple, and is named as Python prints that.
    pub fn name(self, document: &Document) -> Result<Cow<'a, str>> {
        let wrong = || document.error(self.0, format!("{} cannot name a vertex", excerpt(self.0)));
        self.as_name(0).ok_or_else(wrong)
    }

    fn as_name(self, depth: usize) -> Option<Cow<'a, str>> {
        match self.0.as_bytes()[0] {
            b'"' => self.string(),
            // pandas writes whole numbers as `1.0`.
            b'-' | b'0'..=b'9' => Some(self.0.strip_suffix(".0").unwrap_or(self.0).into()),
            b'[' if depth < MAX_DEPTH => {
                let part = |item: Self| match item.string() {
                    Some(text) => Some(format!("'{text}'").into()),
                    None => item.as_name(depth + 1),
                };
                let parts = self.items().map(part).collect::<Option<Vec<_>>>()?;
                Some(
                    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
                        .into(),
                )
            }
            _ => None,
        }
    }
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. Each becomes a `{}` of the same length.
pub(super) fn without_infinities(text: &str) -> Cow<'_, str> {
    const WORDS: [&str; 3] = ["NaN", "-Infinity", "Infinity"];
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text.into();
    }
    let (mut plain, mut rest, mut is_in_string) = (String::new(), text, false);
    while let Some(next) = rest.chars().next() {
        let word = WORDS.into_iter().find(|word| !is_in_string && rest.starts_with(word));
        let is_escape = is_in_string && next == '\\';
        let length = word.map_or(rest.ceil_char_boundary(1 + usize::from(is_escape)), str::len);
        plain += if word.is_some() { &"{}       "[..length] } else { &rest[..length] };
        is_in_string ^= next == '"';
        rest = &rest[length..];
    }
    plain.into()
}
