//! Edge lists as a textbook or Python writes them: `{(a, b), (b, c)}`, or one pair to a line.

use super::Document;
use super::cells::first_line;
use super::document::excerpt;
use super::scanner::NameScanner;
use crate::base::Result;
use crate::graph::Vertex;
use crate::graph::builder::{Builder, Draft};
use crate::graph::names::normalised;

/// The start of a list.
struct Opening<'a> {
    /// At its first pair.
    scanner: NameScanner<'a>,
    /// The bracket that must follow the last.
    closing: Option<&'static str>,
    /// Inside the braces of `V = {a, b}`, if that comes first.
    vertices: Option<&'a str>,
}

/// What follows `name =` at the start of `text`.
fn assigned(text: &str) -> Option<&str> {
    let (name, _) = first_line(text).split_once('=')?;
    let is_name = name.trim().chars().all(|c| c.is_alphanumeric() || "_()".contains(c));
    is_name.then(|| &text[name.len() + 1..])
}

impl<'a> Opening<'a> {
    fn of(document: &'a Document<'a>) -> Option<Self> {
        let line = document.content().next()?;
        let text = &document.text[document.offset(line)..];
        let mut scanner =
            NameScanner { document, rest: assigned(text).unwrap_or(text), blanks_separate: false };
        let declared = assigned(text).and_then(|value| {
            let (vertices, rest) = value.trim_start().strip_prefix('{')?.split_once('}')?;
            Some((vertices, assigned(rest.trim_start_matches([' ', ',', ';', '\r', '\n']))?))
        });
        scanner.rest = declared.map_or(scanner.rest, |(_, rest)| rest);
        let brackets = [("[", "]"), ("{", "}")];
        let closing =
            brackets.into_iter().find(|(opening, _)| scanner.accept(opening)).map(|it| it.1);
        scanner.skip_blanks();
        let has_pair = scanner.rest.starts_with('(')
            || closing.is_some()
                && scanner.rest.starts_with('{')
                && !first_line(scanner.rest).contains(':');
        has_pair.then_some(Self { scanner, closing, vertices: declared.map(|it| it.0) })
    }
}

/// How many pairs `line` has, if it has nothing else.
fn pairs_on(document: &Document, line: &str) -> Option<usize> {
    let (mut scanner, mut count) = (NameScanner { document, rest: line, blanks_separate: true }, 0);
    while let Some(name) = scanner.next().ok()? {
        (name.starts_with('(') && name.ends_with(')') && name.contains(',')).then_some(())?;
        count += 1;
    }
    Some(count)
}

/// With no brackets around them, two pairs on a line are an arc between two cells.
pub(super) fn detect(document: &Document) -> bool {
    let is_bare_list = || {
        let counts = || document.content().map(|line| pairs_on(document, line));
        match counts().next().flatten() {
            Some(1) => counts().all(|count| count == Some(1)),
            Some(3..) => {
                document.content().next().is_some_and(|line| line.contains("),"))
                    && counts().all(|count| count.is_some())
            }
            _ => false,
        }
    };
    Opening::of(document).is_some_and(|it| {
        it.closing.is_some() || document.options.format.is_none() && is_bare_list()
    })
}

/// One spelling for `(0,1)` and `(0, 1)`.
fn vertex(builder: &mut Builder, name: &str) -> Result<Vertex> {
    match name.starts_with('(') {
        true => {
            builder.vertex(&normalised(&Vec::from_iter(name.split(',').map(str::trim)).join(", ")))
        }
        false => builder.vertex(&normalised(name)),
    }
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let Opening { mut scanner, closing, vertices } = Opening::of(document).expect("the text suits");
    let (mut builder, mut has_more) = (Builder::new(document.budget), false);
    let mut declared =
        NameScanner { document, rest: vertices.unwrap_or_default(), blanks_separate: false };
    while let Some(name) = declared.next()? {
        if ["...", "…"].contains(&&*name) {
            return Err(
                document.error(vertices.unwrap_or_default(), "name every vertex, with no dots")
            );
        }
        vertex(&mut builder, &name)?;
    }
    let order = builder.names.len();
    // Braces make an edge.
    while let Some((_, last)) = [("(", ")"), ("{", "}")].into_iter().find(|it| scanner.accept(it.0))
    {
        let mut end = || {
            scanner.skip_blanks();
            let place = scanner.rest;
            let name = scanner.item()?;
            let vertex = vertex(&mut builder, &name)?;
            if vertices.is_some() && vertex as usize >= order {
                let message = format!("{} is not among the vertices", excerpt(&name));
                return Err(document.error(first_line(place), message));
            }
            Ok(vertex)
        };
        let (from, to) = (end()?, end()?);
        builder.links.add(from, to, last == ")")?;
        while !scanner.accept(last) {
            has_more =
                scanner.item().map(|_| true).map_err(|_| scanner.expected(&format!("`{last}`")))?;
        }
    }
    if let Some(closing) = closing.filter(|closing| !scanner.accept(closing)) {
        return Err(scanner.expected(&format!("a pair or `{closing}`")));
    }
    scanner.finish()?;
    if has_more {
        document.note("arcs go from the first item in brackets to the second; ignored the others");
    }
    Ok(builder.draft())
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn pairs_read_the_same_however_they_are_written() {
        for text in [
            "(a, b)\n(b,c)\n",
            "# arcs\r\n(a, b),\r\n(b, c),\r\n",
            "E = {(a, b), (b, c)}",
            "V = {a, b, c}\r\nE(G) = {(a,b), (b,c)}\r\n",
            "(a, b), (b, c), (a, b)\n",
            "[\n  ('a', 'b'),  # first\n  ('b', 'c'),\n]\n",
            "[('a', 'b', {'weight': 2}), ('b', 'c', {})]",
        ] {
            assert_read(&[(text, "a>b b>c")]);
        }
    }

    #[test]
    fn braces_make_an_edge_and_declared_vertices_are_kept() {
        assert_read(&[("V = {a, b, c}, E = {{a, b}}", "a>b b>a c")]);
    }

    #[test]
    fn a_vertex_may_be_a_pair_itself() {
        for text in ["[((0,1), (0, 0))]", "((0, 1), (0, 0))\n", "(0, 1) (0, 0)\n"] {
            assert_read(&[(text, "(0, 1)>(0, 0)")]);
        }
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("[(1, 2),\n(2, 3)", 2, "a pair or `]`"),
            ("[(1, 2),\n(2, 3", 2, "expected `)`"),
            ("[(1, 2),\n(2,)]", 2, "expected a vertex"),
            ("(1, 2)\n(2, 3)\nThe end\n", 1, "nothing else"),
            ("V = {1, 2}\nE = {(1, 3)}", 2, "`3` is not among"),
            ("V = {1, ..., 9}\nE = {(1, 9)}", 1, "no dots"),
            ("E = 1 2\nF = 2 3\n", 1, "`=` is no arrow"),
            ("[(1, 2)]\n3 4", 2, "nothing more"),
        ]);
    }
}
