//! Splits the rows of a table into cells, as people and spreadsheets write them.
//!
//! The `csv` crate does not serve here: columns may be set off by runs of blanks, and brackets keep
//! a name such as `(1, 2)` together as quotes do.

use std::borrow::Cow;

use super::Document;
use super::columns::known_ends;
use crate::base::Result;
use crate::graph::Separator;

/// One row of a table. Empty cells at its end are left out.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    pub cells: Vec<Cow<'a, str>>,
    /// Whether there were empty cells at its end.
    pub padded: bool,
}

impl Row<'_> {
    /// Whether it is the line of dashes under a header, as in Markdown.
    pub fn is_rule(&self) -> bool {
        let is_dashes =
            |cell: &Cow<str>| cell.contains('-') && cell.chars().all(|c| "-:=+".contains(c));
        self.cells.iter().all(is_dashes) && (self.text.contains("--") || self.text.contains('|'))
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

/// Reads the rows of a text, without comments and empty rows.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    document: &'a Document<'a>,
    pub rest: &'a str,
    pub separator: Separator,
    /// Another separator that is as plausible.
    pub rival: Option<Separator>,
    /// A usual row. Once that is known, a comment that could as well be a row is refused.
    pub typical: Option<Row<'a>>,
    /// Whether `'a'` is `a` in quotes. Otherwise they only keep `'a b'` together between blanks.
    pub has_single_quotes: bool,
}

impl<'a> Rows<'a> {
    pub fn new(document: &'a Document<'a>, text: &'a str, separator: Separator) -> Self {
        Self {
            document,
            rest: text,
            separator,
            rival: None,
            typical: None,
            has_single_quotes: true,
        }
    }

    /// Puts the next row in `row`, unless there is none.
    pub fn advance(&mut self, row: &mut Row<'a>) -> Result<bool> {
        while !self.rest.is_empty() {
            if self.split_plain(row).is_some() {
                return Ok(true);
            } else if self.separator == Separator::Brackets {
                return self.advance_in_brackets(row);
            }
            let line = first_line(self.rest);
            row.cells.clear();
            let is_comment = comment_start(line)
                .map_or(Ok(false), |comment_start| self.is_comment(line, comment_start))?;
            let length = if is_comment { line.len() } else { self.split(line, &mut row.cells)? };
            row.text = self.rest[..length].trim_end_matches('\r');
            self.rest = self.rest.get(length + 1..).unwrap_or(&self.rest[length..]);
            row.padded = false;
            while row.cells.pop_if(|cell| cell.is_empty()).is_some() {
                row.padded = true;
            }
            if !row.cells.is_empty() {
                return Ok(true);
            }
        }
        match self.separator {
            Separator::Brackets => self.advance_in_brackets(row),
            _ => Ok(false),
        }
    }

    fn advance_in_brackets(&mut self, row: &mut Row<'a>) -> Result<bool> {
        let is_gap = |c: char| c.is_whitespace() || c == ',';
        let rest = self.rest.trim_start_matches(is_gap);
        if trim(rest) == "]" {
            return Ok(false);
        }
        let found = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let Some((inside, after)) = found.filter(|(inside, _)| !inside.chars().all(is_gap)) else {
            let place = if rest.is_empty() { self.document.end() } else { first_line(rest) };
            return Err(self.document.error(place, "expected a row in brackets, or the last `]`"));
        };
        let cells = inside.split(is_gap).filter(|cell| !cell.is_empty());
        row.cells = cells.map(|cell| cell.trim_matches(['"', '\'']).into()).collect();
        (row.text, self.rest) = (&rest[..rest.len() - after.len()], after);
        Ok(true)
    }

    /// Whether `line`, which starts as a comment does, is one. Fails if it may as well be a row.
    fn is_comment(&self, line: &'a str, comment_start: CommentStart) -> Result<bool> {
        let is_csv = matches!(self.separator, Separator::Byte(byte) if byte != b'\t');
        let mut cells = Vec::new();
        if self.document.options.comments == Some(true)
            || comment_start == CommentStart::Apart && !is_csv
            || self.split(line, &mut cells).is_err()
            || cells.len() < 2
        {
            return Ok(true);
        } else if self.document.options.comments == Some(false)
            || comment_start == CommentStart::Joined && self.separator != Separator::Blanks
        {
            return Ok(false);
        }
        let fits = |typical: &Row| {
            !typical.cells.iter().all(|cell| is_number(cell))
                && (cells.len() == typical.cells.len() || cells[cells.len() - 1].ends_with('}'))
        };
        if self.typical.as_ref().is_some_and(fits) && known_ends(&cells).is_none() {
            return Err(self.document.comment_or_name(trim(line)));
        }
        Ok(true)
    }

    /// The fast path, for a row of plain words with one and the same separator between them.
    #[inline]
    fn split_plain(&mut self, row: &mut Row<'a>) -> Option<()> {
        const PLAIN: [bool; 256] = {
            let (mut plain, mut byte) = ([false; 256], 0u8);
            while byte < 128 {
                plain[byte as usize] =
                    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
                byte += 1;
            }
            plain
        };
        let (text, bytes) = (self.rest, self.rest.as_bytes());
        let mut separator = match self.separator {
            Separator::Byte(byte) if !PLAIN[usize::from(byte)] => Some(byte),
            Separator::Blanks => None,
            _ => return None,
        };
        row.cells.clear();
        let mut start = 0;
        loop {
            let length = bytes[start..].iter().position(|&byte| !PLAIN[usize::from(byte)]);
            let end = start + length.filter(|&length| length > 0)?;
            row.cells.push(text[start..end].into());
            match bytes[end..] {
                [b'\n', ..] | [b'\r', b'\n', ..] => {
                    (row.text, row.padded) = (&text[..end], false);
                    self.rest = &text[end + 1 + usize::from(bytes[end] == b'\r')..];
                    return Some(());
                }
                [blank @ (b' ' | b'\t'), ..] if separator.is_none() => separator = Some(blank),
                [byte, ..] if separator == Some(byte) => {}
                _ => return None,
            }
            start = end + 1;
        }
    }

    /// The next rows, up to `most` of them or the first that is malformed.
    pub fn sample(mut self, most: usize) -> Vec<Row<'a>> {
        let next = || {
            let mut row = Row::default();
            self.advance(&mut row).ok()?.then_some(row)
        };
        std::iter::from_fn(next).take(most).collect()
    }

    /// Splits the row that starts with `line`, and gives its length, which quotes can make greater.
    fn split(&self, line: &'a str, cells: &mut Vec<Cow<'a, str>>) -> Result<usize> {
        let has_tab = || memchr::memchr(b'\t', trim(line).as_bytes()).is_some();
        let (separator, collapse) = match self.separator {
            Separator::Byte(byte) => (byte, false),
            // A much shorter line gives the size.
            Separator::Bits(width) if is_bits(trim(line)) && 2 * trim(line).len() > width => {
                cells.extend(trim(line).split_inclusive(|_| true).map(Cow::from));
                return Ok(line.len());
            }
            _ => (if has_tab() { b'\t' } else { b' ' }, true),
        };
        let (mut rest, mut length, mut brackets) = (line, line.len(), true);
        // Markdown draws a line down the left of a table.
        if separator == b'|' {
            rest = rest.trim_start().strip_prefix('|').unwrap_or(rest);
        }
        loop {
            rest = rest.trim_start_matches(|c| is_blank(c) && (collapse || c != separator as char));
            if collapse && (rest.is_empty() || starts_comment(rest)) {
                return Ok(length);
            }
            let start = length - rest.len();
            let reach = if collapse { rest } else { &self.rest[start..] };
            let (cell, used) = match quoted(reach, separator).filter(|(cell, _)| {
                self.has_single_quotes
                    || !rest.starts_with('\'')
                    || separator == b' ' && cell.contains(' ')
            }) {
                Some(found) => found,
                None if rest.starts_with('"') => {
                    let message = "this quote is not closed where its cell ends";
                    return Err(self.document.error(rest, message));
                }
                None => {
                    let comments = self.document.options.comments;
                    let end = bare_end(
                        rest,
                        separator,
                        &mut brackets,
                        collapse || comments != Some(false),
                    );
                    let is_cut = !collapse && rest[end..].starts_with(' ') && separator != b' ';
                    if is_cut
                        && comments.is_none()
                        && self.typical.is_some()
                        && comment_start(line).is_none()
                    {
                        return Err(self.document.comment_or_name(trim(&rest[end..])));
                    }
                    (trim(&rest[..end]).into(), end)
                }
            };
            cells.push(cell);
            if used > rest.len() {
                length = start + used + first_line(&reach[used..]).len();
            }
            rest = &self.rest[start + used..length];
            if !collapse {
                let Some(after) = rest.strip_prefix(separator as char) else { return Ok(length) };
                rest = after;
            }
        }
    }
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// Joining files leaves a byte-order mark in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Whether a blank follows the `#`, `%` or `//` that starts a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentStart {
    /// `# moves`
    Apart,
    /// `#..`, which can be a name.
    Joined,
}

pub(super) fn comment_start(line: &str) -> Option<CommentStart> {
    let line = line.trim_start_matches(is_blank);
    let rest = line.strip_prefix(['#', '%']).or_else(|| line.strip_prefix("//"))?;
    Some(if rest.starts_with(|c| !is_blank(c)) {
        CommentStart::Joined
    } else {
        CommentStart::Apart
    })
}

pub(super) fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.replace(',', ".").parse::<f64>().is_ok()
}

pub(super) fn is_bits(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'0' || byte == b'1')
}

/// Whether `text`, which follows a blank, is a comment at the end of a row. `#2` is a name.
pub(super) fn starts_comment(text: &str) -> bool {
    let rest = text.strip_prefix('#').or_else(|| text.strip_prefix("//"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}

/// The content of the quotes at the start of `text`, and their length. Two quotes stand for one.
pub(crate) fn in_quotes(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let close = match text.chars().next()? {
        quote @ ('"' | '\'') => quote,
        '“' => '”',
        _ => return None,
    };
    let (width, mut doubled) = (close.len_utf8(), false);
    let mut end = width;
    loop {
        // Only plain double quotes can span lines.
        end += text[end..].find(|c| c == close || c == '\n' && close != '"')?;
        text[end..].strip_prefix(close)?;
        if !text[end + width..].starts_with(close) {
            break;
        }
        (end, doubled) = (end + 2 * width, true);
    }
    let content = &text[width..end];
    let undoubled = || content.replace(&format!("{close}{close}"), &close.to_string()).into();
    Some((if doubled { undoubled() } else { content.into() }, end + width))
}

/// The cell at the start of `text` and its length, if it is all in quotes.
fn quoted(text: &str, separator: u8) -> Option<(Cow<'_, str>, usize)> {
    let (cell, end) = in_quotes(text)?;
    let after =
        text[end..].trim_start_matches(|c| is_blank(c) && c != '\n' && c != separator as char);
    let ends = after.is_empty() || after.starts_with(['\n', separator as char]);
    (ends || starts_comment(after)).then_some((cell, text.len() - after.len()))
}

/// Where the unquoted cell at the start of `line` ends. After one that is never closed, `brackets`
/// are taken as plain text, so that a row is not searched to its end again and again.
fn bare_end(line: &str, separator: u8, brackets: &mut bool, has_comments: bool) -> usize {
    let mut depth = 0usize;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            _ if byte.is_ascii_alphanumeric() => {}
            b'(' | b'[' | b'{' if *brackets && separator != b'\t' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if byte == separator => return at,
            b' ' if has_comments && starts_comment(&line[at + 1..]) => return at,
            0xc2.. if separator == b' ' && line[at..].starts_with(is_blank) => return at,
            _ => {}
        }
    }
    if depth == 0 {
        return line.len();
    }
    *brackets = false;
    bare_end(line, separator, brackets, has_comments)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::Budget;
    use crate::graph::ReadOptions;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn the_fast_path_splits_as_the_general_one_does(text in "([ab]{0,2}[ \t,#]){0,3}a\r?\n") {
            let (options, budget) = (ReadOptions::default(), Budget::new());
            let document = Document::new("g", &text, &options, &budget);
            for separator in [Separator::Blanks, Separator::Byte(b','), Separator::Byte(b'\t')] {
                let rows = Rows::new(&document, &text, separator);
                let (mut row, mut cells) = (Row::default(), Vec::new());
                if rows.clone().split_plain(&mut row).is_some() {
                    rows.split(first_line(&text), &mut cells).unwrap();
                    prop_assert_eq!(row.cells, cells);
                }
            }
        }
    }
}
