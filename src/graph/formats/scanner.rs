//! Reads names from lists in the style of Python: bare or quoted, with commas and brackets.

use std::borrow::Cow;

use super::Document;
use super::cells::{first_line, in_quotes, starts_comment, trim};
use super::document::excerpt;
use crate::base::{Error, Result};

pub(super) struct NameScanner<'a> {
    pub document: &'a Document<'a>,
    pub rest: &'a str,
    pub blanks_separate: bool,
}

impl<'a> NameScanner<'a> {
    pub fn skip_blanks(&mut self) {
        loop {
            self.rest =
                self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
            if !starts_comment(self.rest) {
                return;
            }
            self.rest = &self.rest[first_line(self.rest).len()..];
        }
    }

    pub fn accept(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    pub fn expected(&self, what: &str) -> Error {
        let (place, found) = match trim(first_line(self.rest)) {
            "" => (self.document.end(), "the end of the file".to_owned()),
            line => (line, excerpt(line)),
        };
        self.document.error(place, format!("expected {what}, and found {found}"))
    }

    /// Fails unless the text ends here.
    pub fn finish(&mut self) -> Result<()> {
        self.skip_blanks();
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// The next name of a line.
    pub fn next(&mut self) -> Result<Option<Cow<'a, str>>> {
        self.skip_blanks();
        (!self.rest.is_empty()).then(|| self.name(&[])).transpose()
    }

    /// The next name of a line, with its single quotes unless they keep several words together.
    pub fn next_verbatim(&mut self) -> Result<Option<Cow<'a, str>>> {
        self.skip_blanks();
        let before = self.rest;
        let name = self.next()?;
        let keeps_quotes = |name: &Cow<str>| before.starts_with('\'') && !name.contains(' ');
        let written = || trim(&before[..before.len() - self.rest.len()]).into();
        Ok(name.map(|name| if keeps_quotes(&name) { written() } else { name }))
    }

    /// The next name inside a dictionary, a list or a pair.
    pub fn item(&mut self) -> Result<Cow<'a, str>> {
        self.name(&[':', ')', ']', '}'])
    }

    /// A name in quotes, or one that runs to a separator or to one of `ends` outside brackets.
    fn name(&mut self, ends: &[char]) -> Result<Cow<'a, str>> {
        let mut depth = 0usize;
        let is_end = |c: char| {
            let is_separator =
                matches!(c, ',' | ';' | '\t') || self.blanks_separate && c.is_whitespace();
            let is_end = depth == 0 && (is_separator || ends.contains(&c));
            depth =
                (depth + usize::from("([{".contains(c))).saturating_sub(")]}".contains(c).into());
            is_end
        };
        let (name, length) = in_quotes(self.rest).unwrap_or_else(|| {
            let length = self.rest.find(is_end).unwrap_or(self.rest.len());
            (trim(&self.rest[..length]).into(), length)
        });
        if depth > 0 || self.rest.starts_with('"') && name.len() == length {
            return Err(self
                .document
                .error(first_line(self.rest), "a bracket or quote here is never closed"));
        } else if length == 0 {
            return Err(self.expected("a vertex"));
        }
        self.rest = &self.rest[length..];
        Ok(name)
    }
}
