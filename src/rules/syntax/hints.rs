//! Syntax errors, with a hint at what was probably meant.

use crate::base::Error;
use crate::rules::source::{Source, Span};

/// The error for `part` of `source`, of which the parser said `complaint` at `at`.
pub(super) fn syntax_error(source: &Source, part: Span, at: Span, complaint: &str) -> Error {
    let text = source.slice(part);
    let found = source.text[at.start as usize..].chars().next();
    if let Some(error) = found.and_then(look_alike) {
        return source.blame(error, at);
    }
    let word = word_at(source, at);
    if let Some(error) = bad_number(source.slice(word)) {
        return source.blame(error, word);
    }
    if let Some(open) = unclosed_bracket(text).map(|open| part.start as usize + open)
        && open <= at.start as usize
        && !complaint.contains("quote")
    {
        let span = Span::new(open, open + 1);
        return source.error(span, format!("this `{}` is never closed", source.slice(span)));
    }
    let is_expression = source.file.is_none();
    if is_expression && at.start == part.end {
        return source.error(at, "the expression ends too soon");
    }
    let error = source.error(at, format!("invalid syntax: {}", in_plain_words(complaint)));
    let rest = &source.text[at.start as usize..];
    if rest.starts_with('=') && !rest.starts_with("==") {
        error.help("to compare two values, write `==`")
    } else if rest.starts_with('&') || rest.starts_with('|') || rest.starts_with('!') {
        error.help("conditions are written with `and`, `or` and `not`")
    } else if is_expression && rest.starts_with(char::is_alphanumeric) {
        error.help("arguments go in brackets with commas between, and games are joined by `+`")
    } else {
        error
    }
}

fn in_plain_words(complaint: &str) -> String {
    if complaint.starts_with("Unexpected token at the end") {
        return "the expression should have ended before this".into();
    }
    let mut letters = complaint.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// A character that word processors and typeset pages put in place of Python's.
fn look_alike(found: char) -> Option<Error> {
    let meant = match found {
        '‘' | '’' | '“' | '”' | '„' | '′' | '´' | '`' => "a straight quote, `'`",
        '−' | '–' | '—' => "`-`",
        '×' | '·' | '⋅' | '∗' => "`*`",
        '⊕' => "`+` between games, or `^` between numbers",
        '≤' => "`<=`",
        '≥' => "`>=`",
        '≠' => "`!=`",
        '²' | '³' => "a power with `**`",
        '（' | '）' | '，' => "plain brackets and commas",
        '\u{a0}' | '\u{2009}' | '\u{200b}' | '\u{202f}' | '\u{3000}' => "an ordinary space",
        _ => return None,
    };
    let message = format!("`{found}` (U+{:04X}) has no meaning here", u32::from(found));
    Some(Error::input(message).help(format!("write {meant}")))
}

/// The run of letters, digits and points around the start of `at`.
fn word_at(source: &Source, at: Span) -> Span {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_';
    let (before, after) = source.text.split_at(at.start as usize);
    let end = source.text.len() - after.trim_start_matches(in_word).len();
    Span::new(before.trim_end_matches(in_word).len(), end)
}

fn bad_number(word: &str) -> Option<Error> {
    let digits = word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len());
    let (number, rest) = word.split_at(digits);
    let unpadded = number.trim_start_matches('0');
    if number.is_empty() {
        return None;
    }
    let is_code = |tail: &str| {
        tail.bytes().all(|c| c.is_ascii_hexdigit()) && tail.contains(char::is_alphabetic)
    };
    let help = match rest.strip_prefix('.') {
        None if rest.is_empty() && !unpadded.is_empty() && unpadded != number => {
            let error = Error::input("a whole number cannot start with 0");
            return Some(
                error.help(format!("write `{unpadded}`; a code is written `'0.{number}'`")),
            );
        }
        Some(tail) if tail.starts_with('.') => {
            "inside an expression, write `range(a, b + 1)` for `a..b`".to_owned()
        }
        Some(tail) if is_code(tail) => format!("put a hexadecimal code in quotes: `'{word}'`"),
        None if let Some(other) = rest.strip_prefix('x').filter(|it| it.parse::<u32>().is_ok()) => {
            format!("for the sides of a board, write `{number}, {other}`")
        }
        None if rest.starts_with(char::is_alphabetic) && !word.starts_with("0x") => {
            format!("for a product, write `{number}*{rest}`")
        }
        _ => return None,
    };
    Some(Error::input(format!("`{word}` is not a number")).help(help))
}

/// Where the innermost bracket that is still open at the end of `text` stands.
fn unclosed_bracket(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    let mut skip_to = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (skip_to, byte) {
            (Some(end), _) if byte == end || byte == b'\n' => skip_to = None,
            (Some(b'\'' | b'"'), b'\\') => drop(bytes.next()),
            (Some(_), _) => {}
            (None, b'\'' | b'"') => skip_to = Some(byte),
            (None, b'#') => skip_to = Some(b'\n'),
            (None, b'(' | b'[' | b'{') => open.push(at),
            (None, b')' | b']' | b'}') => drop(open.pop()),
            (None, _) => {}
        }
    }
    open.pop()
}
