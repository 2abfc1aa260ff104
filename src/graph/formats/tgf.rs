//! The Trivial Graph Format: a line for each vertex, a line `#`, and a line for each arc.

use std::io::Write;

use hashbrown::HashSet;

use super::cells::{first_line, trim};
use super::export::{Export, is_one_line};
use super::id_builder::IdBuilder;
use super::{Document, Format};
use crate::base::Result;
use crate::graph::builder::Draft;
use crate::graph::options::Choice;

/// The text before the first lone `#` that follows a vertex, that mark, and the text after it.
fn sections<'a>(document: &Document<'a>) -> Option<(&'a str, &'a str, &'a str)> {
    let text = document.text;
    let start = document.offset(document.lines(&['#']).next()?);
    let is_alone = |&at: &usize| {
        text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
            && trim(first_line(&text[at..])) == "#"
    };
    let at =
        memchr::memchr_iter(b'#', &text.as_bytes()[start..]).map(|at| start + at).find(is_alone)?;
    Some((&text[start..at], &text[at..=at], &text[at + 1..]))
}

fn rows(section: &str) -> impl Iterator<Item = &str> + Clone {
    section.lines().map(trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The first word of a line, and the rest.
fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// An edge list may have an empty comment in it too, and then its rows are no vertices with labels.
pub(super) fn detect(document: &Document) -> Result<bool> {
    let Some((vertices, mark, arcs)) = sections(document) else { return Ok(false) };
    let is_bare = |line| split(line).1.is_empty() && !line.contains([',', ';', '|', '>', ':']);
    let mut ids = HashSet::new();
    if rows(vertices).all(is_bare) {
        return Ok(true);
    } else if !rows(vertices).all(|line| ids.insert(split(line).0)) {
        return Ok(false);
    }
    let is_declared =
        |line: &&str| ids.contains(split(line).0) && ids.contains(split(split(line).1).0);
    if 2 * rows(arcs).filter(is_declared).count() < rows(arcs).count() {
        return Ok(false);
    }
    let is_pair = |line| !split(line).1.is_empty() && split(split(line).1).1.is_empty();
    let is_arc = |line: &str| split(line).0 != split(line).1 && ids.contains(split(line).1);
    if rows(vertices).all(is_pair) && rows(vertices).any(is_arc) {
        let message = "the rows above this line could be vertices with labels, or arcs";
        let error = document.error(mark, message);
        let error = error.offer(Choice::Format(Format::Tgf), "them as vertices", "");
        return Err(error.offer(Choice::Format(Format::Edges), "them as arcs", ""));
    }
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    let is_labelled = |line: &str| is_number(split(line).0) && !split(line).1.is_empty();
    Ok(rows(arcs).next().is_some() || rows(vertices).all(is_labelled))
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let Some((vertices, _, arcs)) = sections(document) else {
        return Err(document
            .error(document.end(), "the file ends before the `#` that follows the vertices"));
    };
    let mut builder = IdBuilder::new(document);
    for (id, label) in rows(vertices).map(split) {
        let v = builder.declare(id, id)?;
        builder.label(v, label.into());
    }
    for line in rows(arcs) {
        let (from, rest) = split(line);
        if rest.is_empty() {
            return Err(document.error(line, "an arc needs two vertices, and this row has one"));
        }
        builder.link([from, split(rest).0], None, line)?;
    }
    builder.finish(true)
}

/// Names that are words serve as ids, which is what argumentation solvers expect.
pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("TGF", is_one_line)?;
    let is_word = |v| graph.name(v).chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_labelled = !graph.digraph().vertices().all(is_word);
    let id = |v: u32| if is_labelled { (v + 1).to_string().into() } else { graph.name(v) };
    graph.each_vertex(|v| match is_labelled {
        true => writeln!(out, "{} {}", id(v), graph.name(v)),
        false => writeln!(out, "{}", id(v)),
    })?;
    writeln!(out, "#")?;
    graph.each_arc(|from, to| writeln!(out, "{} {}", id(from), id(to)))
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn it_is_told_from_an_edge_list_with_comments() {
        assert_read(&[
            ("a\nb\nc\n#\na b\n\n", "a>b c"),
            ("1 First node\r\n2 Second\r\n#\r\n1 2 a label\r\n", "First node>Second"),
            ("1 same\n2 same\n#\n2 1\n", "2>1"),
            ("#\n# moves\n#\na b\n", "a>b"),
            ("a b\nb c\n#\nc d\n", "a>b b>c c>d"),
            ("a,b\n#\nb,c\n", "a>b b>c"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("a\nb\n#\na c\n", 4, "`c` is not declared"),
            ("a\nb\n#\na b\nb", 5, "two vertices"),
            ("a\na\n#\n", 2, "twice"),
            ("1 2\n2 1\n#\n1 2\n", 3, r#"input_format: "tgf""#),
        ]);
    }
}
