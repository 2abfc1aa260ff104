//! Argumentation frameworks as ICCMA 2023 has them: `p af N`, and then one attack to a line.

use std::io::Write;

use super::Document;
use super::cells::{first_line, trim};
use super::document::excerpt;
use super::edges::numbers::{bounds, read_plain_rows, renumber};
use super::edges::split_between_lines;
use super::export::Export;
use crate::base::Result;
use crate::graph::builder::{Arcs, Draft};
use crate::graph::names::Names;
use crate::graph::parallel;

/// How much text is read between polls of the budget.
const POLL_BYTES: usize = 1 << 16;

pub(super) fn detect(document: &Document) -> bool {
    let first = document.lines(&['#']).next();
    first.is_some_and(|line| line.split_whitespace().take(2).eq(["p", "af"]))
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let header = document.lines(&['#']).next().unwrap_or(document.end());
    if !detect(document) {
        return Err(document.error(header, "expected `p af` and the number of arguments"));
    }
    let count = document.whole_number(
        header.split_whitespace().nth(2),
        header,
        "the number of arguments",
    )?;
    let order = document.check_declared(header, count)?;
    let body = &document.text[document.offset(header) + header.len()..];
    let texts = split_between_lines(body, parallel::threads_for(body.len(), document.budget));
    let batches: Result<_> = parallel::map(texts, |text| attacks(document, text, order));
    Ok(Draft { names: Names::Range(1..order + 1), batches: batches?, undirected: Vec::new() })
}

fn attacks(document: &Document, mut text: &str, order: u32) -> Result<Arcs> {
    let (mut arcs, mut plain) = (Arcs::new(), Arcs::new());
    let mut poller = document.budget.poller();
    while !text.is_empty() {
        let length = read_plain_rows(text.as_bytes(), [b' ', b'\t'], 2, POLL_BYTES, &mut plain);
        let (least, greatest) = bounds(&plain);
        if least == 0 || greatest > order {
            // Read it again line by line, to locate the error.
            text.lines().try_for_each(|line| attack(document, line, order, &mut arcs))?;
        }
        renumber(&mut plain, |number| number - 1);
        arcs.append(&mut plain);
        let line = first_line(&text[length..]);
        attack(document, line, order, &mut arcs)?;
        text = text.get(length + line.len() + 1..).unwrap_or_default();
        if length < POLL_BYTES { poller.tick()? } else { document.budget.poll()? }
    }
    Ok(arcs)
}

fn attack(document: &Document, line: &str, order: u32, arcs: &mut Arcs) -> Result<()> {
    let mut words = trim(line).split_whitespace().take_while(|word| !word.starts_with('#'));
    let Some(first) = words.next() else { return Ok(()) };
    let attacker = document.numbered_vertex(Some(first), line, order)?;
    arcs.push((attacker, document.numbered_vertex(words.next(), line, order)?));
    words.next().map_or(Ok(()), |extra| {
        Err(document
            .error(extra, format!("an attack is two numbers, and {} is a third", excerpt(extra))))
    })
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "p af {}", graph.order())?;
    graph.write_names('#', out)?;
    graph.each_arc(|from, to| writeln!(out, "{} {}", to + 1, from + 1))
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused, reading};

    #[test]
    fn an_attack_is_a_move_turned_around() {
        assert_read(&[("# a\np af 4\n# b\n1 2\r\n\n 2\t3 # c\n", "2>1 3>2 4"), ("p af 0", "")]);
        assert!(reading("p af 1\n").notes[0].contains("stable extensions"));
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("p af 2\n1 2\n1 3\n2 1\n2 1\n2 1\n", 3, "no vertex 3"),
            ("p af 2\n0 1\n2 1\n2 1\n2 1\n", 2, "no vertex 0"),
            ("p af 2\n1 2\n2", 3, "ends before"),
            ("p af 2\n1 2 1\n", 2, "a third"),
            ("p af\n", 1, "number of arguments"),
            ("p af 3000000000\n", 1, "too many"),
        ]);
    }
}
