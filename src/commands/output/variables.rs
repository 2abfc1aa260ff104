//! The values of a family's variables, in text and in JSON.

use std::io::{self, Write};

use super::json::{Document, Json};
use super::words;
use crate::position::Term;

/// "a=1, b=2".
pub(crate) fn setting(at: &[(&str, &Term)]) -> String {
    words::shown(
        at.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", "),
    )
}

/// A document that begins with `at` if it is one answer of a sweep.
pub(crate) fn document_at<'a>(
    at: &[(&str, &Term)],
    out: &'a mut dyn Write,
) -> io::Result<Document<'a>> {
    let mut document = Document::new(out);
    document.known("at", (!at.is_empty()).then_some(Json(at)))?;
    Ok(document)
}

/// A variable's value in a cell of its own, where a string needs no quotes.
pub(crate) fn term_cell(term: &Term) -> String {
    match term {
        Term::Str(text) => text.to_string(),
        other => other.to_string(),
    }
}
