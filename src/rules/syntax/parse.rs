//! Runs ruff's parser so that no text, however long or deep, can overflow the stack.

use ruff_python_ast::token::TokenKind as Token;
use ruff_python_ast::{self as ast, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, lexer, parse_unchecked};
use ruff_text_size::{Ranged, TextRange};

use super::hints;
use crate::base::stack;
use crate::base::{Error, Result};
use crate::rules::source::{Source, Span};

/// How deeply brackets, operators and blocks may nest.
pub(super) const MAX_NESTING: usize = 100;

const MAX_BYTES: usize = 256 << 20;

pub(super) fn too_deep() -> Error {
    Error::input(format!("this is nested more than {MAX_NESTING} levels deep"))
}

pub(super) fn span(node: &impl Ranged) -> Span {
    let range = node.range();
    Span { start: range.start().into(), end: range.end().into() }
}

/// Parses `part` of `source` and passes the tree to `lower`. Spans count from the part's start.
pub(super) fn parse<T>(
    source: &Source,
    part: Span,
    mode: Mode,
    lower: impl FnOnce(&ast::Mod) -> Result<T>,
) -> Result<T> {
    // Ruff's tree for `a + b + ...` is as deep as it is long, and is dropped by recursion.
    const STACK_PER_LEVEL: usize = 512;
    let text = source.slice(part);
    let levels = depth_bound(text, mode).map_err(|error| match &source.file {
        Some(file) => error.note(format!("in {file}")),
        None => error,
    })?;
    stack::with_extra_room(levels * STACK_PER_LEVEL, || {
        let options = ParseOptions::from(mode).with_target_version(PythonVersion::latest());
        let parsed = parse_unchecked(text, options);
        let Some(error) = parsed.errors().first() else { return lower(parsed.syntax()) };
        let at: TextRange = error.location;
        let at = Span { start: part.start + span(&at).start, end: part.start + span(&at).end };
        Err(hints::syntax_error(source, part, at, &error.error.to_string()))
    })
}

/// A bound on the depth of the tree. It refuses nesting that would cost the parser much memory;
/// lowering holds the rest to [`MAX_NESTING`], and can point at the place.
fn depth_bound(text: &str, mode: Mode) -> Result<usize> {
    const SAFE_DEPTH: usize = 10 * MAX_NESTING;
    if text.len() <= SAFE_DEPTH {
        return Ok(text.len());
    }
    if text.len() > MAX_BYTES {
        return Err(Error::input(format!("this is longer than {} MiB", MAX_BYTES >> 20)));
    }
    let mut lexer = lexer::lex(text, mode);
    let (mut levels, mut open, mut prefix_operators) = (0, 0_usize, 0);
    let mut after_operand = false;
    loop {
        let token = lexer.next_token();
        match token {
            Token::EndOfFile => return Ok(levels),
            Token::Lpar | Token::Lsqb | Token::Lbrace | Token::Indent => open += 1,
            Token::Rpar | Token::Rsqb | Token::Rbrace | Token::Dedent => {
                open = open.saturating_sub(1);
            }
            Token::Comma | Token::Newline | Token::And | Token::Or => prefix_operators = 0,
            Token::Plus | Token::Minus | Token::Star if after_operand => prefix_operators = 0,
            Token::Plus | Token::Minus | Token::Star | Token::Tilde | Token::DoubleStar => {
                prefix_operators += 1;
            }
            Token::Not | Token::Lambda | Token::Else | Token::Await | Token::Yield => {
                prefix_operators += 1;
            }
            _ => {}
        }
        if open + prefix_operators > SAFE_DEPTH {
            return Err(too_deep());
        }
        after_operand = matches!(
            token,
            Token::Name | Token::Int | Token::Float | Token::String | Token::Rpar | Token::Rsqb
        );
        levels += usize::from(!after_operand && token != Token::Comma);
    }
}
