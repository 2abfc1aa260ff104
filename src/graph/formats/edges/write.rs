//! Writes edge lists.

use std::io::{self, Write};

use super::name_checks::whole_decimal;
use crate::base::Result;
use crate::graph::Vertex;
use crate::graph::formats::cells::is_number;
use crate::graph::formats::export::{Export, is_one_cell, word};
use crate::graph::text::escape_formula;

/// A first line that other programs skip, and that spares the reader every guess.
pub(in crate::graph::formats) const DECLARATION: &str = "# source target";

pub(in crate::graph::formats) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    check_names(graph, "an edge list")?;
    writeln!(out, "{DECLARATION}")?;
    let name = |v| word(&graph.name(v)).into_owned();
    each_row(graph, |from, to| match to {
        Some(to) => writeln!(out, "{} {}", name(from), name(to)),
        None => writeln!(out, "{}", name(from)),
    })
}

pub(in crate::graph::formats) fn write_csv(graph: &Export, out: &mut dyn Write) -> Result<()> {
    check_names(graph, "CSV")?;
    // A heading that is also a vertex would be taken for an arc.
    let is_free =
        |pair: &[&str; 2]| pair.iter().all(|heading| graph.graph.names.find(heading).is_none());
    let headings = [["source", "target"], ["from", "to"], ["from_id", "to_id"]];
    writeln!(out, "{}", headings.into_iter().find(is_free).unwrap_or(headings[0]).join(","))?;
    let name = |v| word(&escape_formula(&graph.name(v))).into_owned();
    each_row(graph, |from, to| writeln!(out, "{},{}", name(from), to.map(name).unwrap_or_default()))
}

/// Where arcs lead to numbers, `7.0` would be read back as `7` if that is a vertex or all are whole.
fn check_names(graph: &Export, format: &str) -> Result<()> {
    let names = || graph.digraph().vertices().map(|v| graph.name(v));
    let are_numbers = graph
        .digraph()
        .arcs()
        .all(|(_, to)| is_number(&graph.name(to)) || whole_decimal(&graph.name(to)).is_some());
    let are_whole = names().all(|name| !name.contains('.') || whole_decimal(&name).is_some());
    let changes = |whole: i64| are_whole || graph.graph.names.find(&whole.to_string()).is_some();
    graph.check_names(format, |name| {
        is_one_cell(name) && !(are_numbers && whole_decimal(name).is_some_and(changes))
    })
}

/// Each arc, and then each vertex that is in none.
fn each_row(
    graph: &Export,
    mut row: impl FnMut(Vertex, Option<Vertex>) -> io::Result<()>,
) -> Result<()> {
    graph.each_arc(|from, to| row(from, Some(to)))?;
    let in_degrees = graph.digraph().in_degrees(graph.budget)?;
    let is_lone =
        |v: Vertex| in_degrees[v as usize] == 0 && graph.digraph().successors(v).is_empty();
    graph.each_vertex(|v| if is_lone(v) { row(v, None) } else { Ok(()) })
}
