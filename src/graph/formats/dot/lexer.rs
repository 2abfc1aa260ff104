//! The tokens of DOT.

use std::borrow::Cow;

use crate::base::Result;
use crate::graph::formats::Document;
use crate::graph::formats::cells::first_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TokenKind<'a> {
    /// A name, a number, or a string without its quotes.
    Id(Cow<'a, str>),
    /// In lowercase, however it was written.
    Keyword(&'static str),
    Link {
        directed: bool,
    },
    Symbol(char),
    End,
}

pub(super) struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub text: &'a str,
}

const KEYWORDS: [&str; 6] = ["digraph", "edge", "graph", "node", "strict", "subgraph"];

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    document: &'a Document<'a>,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, rest: document.text }
    }

    pub fn next(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let start = self.rest;
        let kind = match start.as_bytes() {
            [] => return Ok(Token { kind: TokenKind::End, text: self.document.end() }),
            [b'-', kind @ (b'>' | b'-'), ..] => {
                self.take(2);
                TokenKind::Link { directed: *kind == b'>' }
            }
            [b'"', ..] => TokenKind::Id(self.joined_strings()?),
            [b'<', ..] => TokenKind::Id(self.html()?.into()),
            [b'-', b'0'..=b'9' | b'.', ..] | [b'.', b'0'..=b'9', ..] => self.word(),
            [first, ..] if is_letter(*first) => self.word(),
            [symbol, ..] => {
                self.take(1);
                TokenKind::Symbol(*symbol as char)
            }
        };
        Ok(Token { kind, text: &start[..start.len() - self.rest.len()] })
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.take(first_line(self.rest).len()),
                [b'/', b'*', ..] => match self.rest[2..].find("*/") {
                    Some(end) => self.take(end + 4),
                    None => {
                        return Err(self
                            .document
                            .error(&self.rest[..2], "this comment is never closed"));
                    }
                },
                _ => return Ok(()),
            };
        }
    }

    /// A name or a number. Graphviz splits `1a` in two with a warning, which nobody means.
    fn word(&mut self) -> TokenKind<'a> {
        let numeric = !self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let ends = |&(at, c): &(usize, char)| match c {
            '.' => !numeric,
            '-' => at > 0,
            _ if c.is_ascii() => !is_letter(c as u8),
            _ => c.is_whitespace(),
        };
        let word =
            self.take(self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at));
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        keyword.map_or(TokenKind::Id(word.into()), TokenKind::Keyword)
    }

    fn joined_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut joined = self.string()?;
        loop {
            let mut ahead = self.clone();
            ahead.skip_blanks()?;
            let Some(after) = ahead.rest.strip_prefix('+') else { return Ok(joined) };
            self.rest = after;
            self.skip_blanks()?;
            if !self.rest.starts_with('"') {
                return Err(self.document.error(&ahead.rest[..1], "`+` joins only quoted strings"));
            }
            joined.to_mut().push_str(&self.string()?);
        }
    }

    /// A backslash escapes a quote or a line break. Any other stays, and so does a pair of them.
    fn string(&mut self) -> Result<Cow<'a, str>> {
        let opening = self.take(1);
        let mut content = Cow::Borrowed("");
        loop {
            let Some(at) = memchr::memchr2(b'"', b'\\', self.rest.as_bytes()) else {
                return Err(self.document.error(opening, "this quote is never closed"));
            };
            content += self.take(at);
            let (meant, length) = match self.rest.as_bytes() {
                [b'"', ..] => {
                    self.take(1);
                    return Ok(content);
                }
                [_, b'"', ..] => ("\"", 2),
                [_, b'\\', ..] => ("\\\\", 2),
                [_, b'\n', ..] => ("", 2),
                [_, b'\r', b'\n', ..] => ("", 3),
                _ => ("\\", 1),
            };
            content += meant;
            self.take(length);
        }
    }

    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0usize;
        for at in memchr::memchr2_iter(b'<', b'>', self.rest.as_bytes()) {
            depth = if self.rest.as_bytes()[at] == b'<' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return Ok(&self.take(at + 1)[1..at]);
            }
        }
        Err(self.document.error(&self.rest[..1], "this `<` is never closed"))
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
