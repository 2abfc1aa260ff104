//! The graphs of the DIMACS challenges: `p KIND N M`, and then `a U V` for an arc or `e U V` for an
//! edge. The PACE challenges write an edge with no letter.

use std::io::Write;

use super::Document;
use super::document::excerpt;
use super::export::Export;
use crate::base::Result;
use crate::graph::builder::{Draft, Links};
use crate::graph::names::Names;

const COMMENTS: &[char] = &['c', '#', '%'];

pub(super) fn detect(document: &Document) -> bool {
    let first = document.lines(COMMENTS).next().unwrap_or_default();
    let words: Vec<_> = first.split_whitespace().take(5).collect();
    let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    match words[..] {
        ["p", "edge" | "sp" | "max" | "min" | "col", _] => true,
        ["p", kind, n, m] => kind.len() > 1 && !is_count(kind) && is_count(n) && is_count(m),
        _ => false,
    }
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let mut lines = document.lines(COMMENTS);
    let header = lines.next().unwrap_or(document.end());
    let (order, declared) = sizes(document, header)?;
    let (mut links, mut found, mut has_arc) = (Links::new(document.budget), 0, false);
    for line in lines {
        let mut words = line.split_whitespace().peekable();
        let directed = match words.next_if(|word| word.starts_with(char::is_alphabetic)) {
            Some("a") => true,
            Some("e") | None => false,
            // Weights, sources, sinks and coordinates.
            Some("n" | "v" | "d" | "x") => continue,
            Some(other) => {
                let message = format!("expected `a` or `e`, and found {}", excerpt(other));
                return Err(document.error(other, message));
            }
        };
        let from = document.numbered_vertex(words.next(), line, order)?;
        links.add(from, document.numbered_vertex(words.next(), line, order)?, directed)?;
        (found, has_arc) = (found + 1, has_arc || directed);
    }
    if !has_arc && found > 0 && declared == 2 * found {
        // Several of the colouring benchmarks are like this.
        document
            .note(format!("the file has {found} edges, so its header seems to count each twice"));
    } else {
        document.check_count(header, declared, found, if has_arc { "arc" } else { "edge" })?;
    }
    Ok(links.draft(Names::Range(1..order + 1)))
}

fn sizes(document: &Document, header: &str) -> Result<(u32, u64)> {
    let mut words = header.split_whitespace();
    match (words.next(), words.next()) {
        (Some("p"), Some("cnf" | "wcnf")) => {
            Err(document.error(header, "this is a formula for a SAT solver, and not a graph"))
        }
        (Some("p"), Some(_)) => {
            let order = document.whole_number(words.next(), header, "the number of vertices")?;
            let size = document.whole_number(words.next(), header, "the number of arcs")?;
            Ok((document.check_declared(header, order)?, size))
        }
        _ => Err(document.error(header, "expected a line such as `p edge 5 7`")),
    }
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    let directed = graph.graph.is_directed();
    let (kind, letter, length) = if directed { ("sp", 'a', " 1") } else { ("edge", 'e', "") };
    graph.write_names('c', out)?;
    writeln!(out, "p {kind} {} {}", graph.order(), graph.link_count(directed))?;
    graph.each_link(directed, |from, to| writeln!(out, "{letter} {} {}{length}", from + 1, to + 1))
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn arcs_and_edges_are_told_by_their_letter() {
        assert_read(&[
            ("c flow\np max 3 1\nn 1 s\nn 2 t\na 1 2 7\n", "1>2 3"),
            ("p edge 2 1\r\ne 1 2\r\n", "1>2 2>1"),
            ("p edge 2 2\ne 1 2\n", "1>2 2>1"),
            ("p tw 2 1\n1 2\n", "1>2 2>1"),
            ("c d\np q\n", "c>d p>q"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("p sp 3 2\na 1 2 1\n", 1, "promises 2 arcs, and the file has 1"),
            ("p edge 3 1\ne 1 4\n", 2, "no vertex 4"),
            ("p edge 3 1\ne 1\n", 2, "ends before"),
            ("p edge 3 1\nq 1 2\n", 2, "`q`"),
            ("p edge 9000000000 0\n", 1, "too many"),
            ("p cnf 1 1\n1 0\n", 1, "formula"),
        ]);
    }
}
