//! The text of an expression or a rule file, for errors to point into.

use crate::base::Error;
use crate::base::error::Place;

/// A range of a [`Source`], in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A rule file, or an expression if it has no file name.
pub(super) struct Source {
    pub file: Option<String>,
    pub text: String,
}

impl Source {
    pub fn whole(&self) -> Span {
        Span::new(0, self.text.len())
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.bytes()]
    }

    /// `file.py:LINE`, for a message that has no caret.
    pub fn location(&self, span: Span) -> String {
        let line = 1 + self.text[..span.start as usize].matches('\n').count();
        format!("{}:{line}", self.file.as_deref().unwrap_or("expression"))
    }

    /// Points `error` at `span`, unless it already points somewhere.
    #[cold]
    pub fn blame(&self, error: Error, span: Span) -> Error {
        if error.has_place() {
            return error;
        }
        error.at(Place::in_source(self.file.as_deref(), &self.text, span.bytes()))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.blame(Error::input(message), span)
    }
}
