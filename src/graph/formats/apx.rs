//! Argumentation frameworks as facts for ASPARTIX: `arg(a).` and `att(a,b).`

use std::borrow::Cow;
use std::io::Write;

use super::Document;
use super::cells::{first_line, trim};
use super::document::excerpt;
use super::export::{Export, is_one_line};
use super::id_builder::IdBuilder;
use crate::base::Result;
use crate::graph::builder::Draft;

pub(super) fn detect(document: &Document) -> bool {
    let text = skip_blanks(document.text);
    let starts =
        |name| text.strip_prefix(name).is_some_and(|rest: &str| rest.trim_start().starts_with('('));
    starts("arg") || starts("att")
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let mut builder = IdBuilder::new(document);
    let mut rest = skip_blanks(document.text);
    while !rest.is_empty() {
        let Some((name, terms, after)) = fact(rest) else {
            let message = "expected a fact such as `arg(a).` or `att(a,b).`";
            return Err(document.error(trim(first_line(rest)), message));
        };
        let place = rest[..rest.len() - after.len()].trim_end();
        match (name, &terms[..]) {
            ("arg", [argument]) => builder.redeclare(argument)?,
            ("att", [attacker, victim]) => builder.link([attacker, victim], None, place)?,
            ("arg" | "att", _) => {
                return Err(document.error(place, "`arg` takes one argument, and `att` two"));
            }
            _ => {
                let message = format!("expected `arg` or `att`, and found {}", excerpt(name));
                return Err(document.error(place, message));
            }
        }
        rest = skip_blanks(after);
    }
    builder.finish(true)
}

/// Skips blanks and comments, but not an unclosed `%*`, which the caller refuses. `%***` is a line comment.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.as_bytes() {
            [b'%', b'*', third, ..] if *third != b'*' => match text.split_once("*%") {
                Some((_, after)) => after,
                None => return text,
            },
            [b'%' | b'#', ..] | [b'/', b'/', ..] => &text[first_line(text).len()..],
            _ => return text,
        };
    }
}

/// The name and terms of the fact at the start of `text`, and what follows it.
fn fact(text: &str) -> Option<(&str, Vec<Cow<'_, str>>, &str)> {
    let (name, mut rest) = text.split_once('(')?;
    let mut terms = Vec::new();
    loop {
        let (term, after) = term(rest.trim_start())?;
        terms.push(term);
        match after.trim_start().split_at_checked(1)? {
            (",", after) => rest = after,
            (")", after) => {
                let after = after.trim_start();
                return Some((name.trim(), terms, after.strip_prefix('.').unwrap_or(after)));
            }
            _ => return None,
        }
    }
}

/// A string, or anything on one line whose brackets match.
fn term(text: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some(inside) = text.strip_prefix('"') {
        let (mut content, mut chars) = (String::new(), inside.chars());
        loop {
            match chars.next().filter(|&c| c != '\n')? {
                '"' => return Some((content.into(), chars.as_str())),
                '\\' => content.push(chars.next()?),
                c => content.push(c),
            }
        }
    }
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i64::from(c == '(') - i64::from(c == ')');
        depth < 0 || c == '\n' || depth == 0 && c == ','
    })?;
    (end > 0).then(|| (text[..end].trim_end().into(), &text[end..]))
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("apx", is_one_line)?;
    graph.each_vertex(|v| writeln!(out, "arg({}).", constant(&graph.name(v))))?;
    graph.each_arc(|from, to| {
        writeln!(out, "att({},{}).", constant(&graph.name(to)), constant(&graph.name(from)))
    })
}

/// Quotes all but numbers and lowercase words, which ASP would read as variables or expressions.
fn constant(name: &str) -> Cow<'_, str> {
    let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && name != "not" || crate::graph::names::number(name).is_some() {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")).into()
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn facts_are_read_in_any_order_and_layout() {
        assert_read(&[
            ("% c\narg(a). arg( b ).\r\natt(a, b). % d\narg(c).arg(c).", "b>a c"),
            ("%* x\ny *% att(f(1,2),\"p \\\"q\\\"\").", "p \"q\">f(1,2)"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("arg(a).\natt(a,b).\n", 2, "`b` is not declared"),
            ("arg(a).\natt(a,", 2, "expected a fact"),
            ("%*****\narg(a).\n%* open\n", 3, "expected a fact"),
            ("arg(a).\natt(a).", 2, "`att` two"),
            ("arg(a).\nsupport(a,a).", 2, "`support`"),
        ]);
    }
}
