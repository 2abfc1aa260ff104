//! Edge lists that are written with arrows: `a -> b`, `a -> b -> c`, `a -> b, c`, `a -- b`.

use std::borrow::Cow;

use super::cells::{in_quotes, starts_comment, trim};
use super::document::excerpt;
use super::{Document, Format};
use crate::base::Result;
use crate::graph::Vertex;
use crate::graph::builder::{Builder, Draft};
use crate::graph::options::Choice;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Delimiter {
    Forward,
    Backward,
    Both,
    Comma,
    /// A semicolon, or the end of the line.
    Stop,
}

/// Longer spellings come before their beginnings. `--` needs a blank before it, to spare `a--1`.
const DELIMITERS: [(&str, Delimiter); 14] = [
    ("<->", Delimiter::Both),
    ("-->", Delimiter::Forward),
    (" -->", Delimiter::Forward),
    ("->", Delimiter::Forward),
    ("=>", Delimiter::Forward),
    ("→", Delimiter::Forward),
    (">", Delimiter::Forward),
    ("<--", Delimiter::Backward),
    ("<-", Delimiter::Backward),
    ("←", Delimiter::Backward),
    (" --", Delimiter::Both),
    ("↔", Delimiter::Both),
    (",", Delimiter::Comma),
    (";", Delimiter::Stop),
];

/// Whether most of the first lines have an arrow after their first name.
pub(super) fn detect(document: &Document) -> bool {
    let lines: Vec<_> = document.content().take(100).collect();
    let starts_with_arc = |line: &&&str| {
        let (name, delimiter, _) = next_name(line);
        !name.is_empty()
            && !name.contains(['\t', '<'])
            && delimiter != Delimiter::Stop
            && has_arrow(line)
            && (delimiter != Delimiter::Comma || line.contains(" -> "))
    };
    let arcs = lines.iter().filter(starts_with_arc).count();
    arcs > 0 && 2 * arcs >= lines.iter().filter(|line| line.contains([' ', '\t', ',', ';'])).count()
}

fn has_arrow(mut line: &str) -> bool {
    while !line.is_empty() {
        let (_, delimiter, rest) = next_name(line);
        if !matches!(delimiter, Delimiter::Comma | Delimiter::Stop) {
            return true;
        }
        line = rest;
    }
    false
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let mut builder = Builder::new(document.budget);
    let mut lines = document.content().peekable();
    let is_title = |line: &&str| !has_arrow(line) && line.contains(' ');
    let skip = |line: &str| document.skip(line, "a title");
    if document.options.header != Some(false) {
        let titles = std::iter::from_fn(|| lines.next_if(is_title)).take(12).map(skip).count();
        if titles == 0 && document.options.header == Some(true) {
            lines.next().map(skip);
        }
    }
    for line in lines {
        read_line(document, line, &mut builder)?;
    }
    let mut names = (0..builder.names.len()).map(|v| builder.names.name(v as Vertex));
    if let Some(name) = names.find(|name| name.contains([' ', '\t']) && !name.ends_with(')')) {
        let is_spaced = DELIMITERS.iter().any(|(delimiter, kind)| {
            !matches!(kind, Delimiter::Comma | Delimiter::Stop)
                && document.text.contains(&format!(" {} ", delimiter.trim()))
        });
        if !is_spaced && document.options.format.is_none() && !document.text.contains(['"', '“'])
        {
            let place = document.text.matches(name).next().unwrap_or(document.end());
            return Err(document
                .error(place, "either the arrows or the blanks could separate the names")
                .offer(Choice::Format(Format::Edges), "all between arrows as one name", name)
                .offer(
                    Choice::Columns("1,2".into()),
                    "the first two words of a row as an arc",
                    "",
                ));
        }
        document
            .note(format!("all that stands between arrows is one name, as {} is", excerpt(name)));
    }
    document.check_comments(&builder.names)?;
    super::edges::note_lookalikes(document, &builder.names);
    Ok(builder.draft())
}

fn read_line(document: &Document, line: &str, builder: &mut Builder) -> Result<()> {
    let (mut rest, mut before, mut group) = (line, Vec::new(), Vec::new());
    let mut arrow = None;
    while !rest.is_empty() || arrow.is_some() {
        let (name, delimiter, after) = next_name(rest);
        let is_link = !matches!(delimiter, Delimiter::Comma | Delimiter::Stop);
        if name.is_empty() && (is_link || arrow.is_some() && group.is_empty()) {
            return Err(document.error(line, "an arrow needs a vertex on each side"));
        }
        if delimiter == Delimiter::Stop
            && arrow.is_none()
            && rest.starts_with(&*name)
            && name.contains(' ')
            && !name.ends_with(')')
        {
            return Err(document.error(line, "this row has no arrow, as the others do"));
        }
        rest = after;
        if !name.is_empty() {
            group.push(builder.vertex(&name)?);
        }
        if delimiter == Delimiter::Comma {
            continue;
        }
        // In `a -> b, c -> d` the comma ends the first arc.
        let next = (is_link && arrow.is_some() && group.len() > 1).then(|| group.pop()).flatten();
        for (&left, &right) in
            before.iter().flat_map(|left| group.iter().map(move |right| (left, right)))
        {
            match arrow {
                Some(Delimiter::Backward) => builder.links.add(right, left, true)?,
                _ => builder.links.add(left, right, arrow == Some(Delimiter::Forward))?,
            }
        }
        before.clear();
        arrow = is_link.then_some(delimiter);
        match next {
            Some(next) => before.push(next),
            None if is_link => before.append(&mut group),
            None => {}
        }
        group.clear();
    }
    Ok(())
}

/// The name at the start of `text`, the mark after it, and the rest. `[label=x]` is passed over.
fn next_name(text: &str) -> (Cow<'_, str>, Delimiter, &str) {
    let text = text.trim_start();
    let quoted = in_quotes(text);
    let start = quoted.as_ref().map_or(0, |(_, length)| *length);
    let (mut depth, mut name_end, mut is_quoted) = (0usize, None, false);
    let mut found = (text.len(), Delimiter::Stop, text.len());
    for (at, c) in text[start..].char_indices().map(|(at, c)| (start + at, c)) {
        match c {
            '"' if is_quoted || text[..at].ends_with([' ', '\t']) => is_quoted = !is_quoted,
            _ if is_quoted || c.is_alphanumeric() => {}
            '(' | '[' | '{' => {
                if depth == 0 && c == '[' && text[..at].ends_with(' ') {
                    name_end.get_or_insert(at);
                }
                depth += 1;
            }
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ' ' | '\t' if starts_comment(&text[at + 1..]) => {
                found.0 = at;
                break;
            }
            _ => {
                if let Some((spelt, delimiter)) =
                    DELIMITERS.iter().find(|(spelt, _)| text[at..].starts_with(spelt))
                {
                    found = (at, *delimiter, at + spelt.len());
                    break;
                }
            }
        }
    }
    let (end, delimiter, after) = found;
    let bare = trim(&text[..name_end.unwrap_or(end)]);
    let name =
        quoted.filter(|(_, length)| *length == bare.len()).map_or(bare.into(), |(name, _)| name);
    (name, delimiter, &text[after..])
}
