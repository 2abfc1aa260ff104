//! A game graph as DOT, for Graphviz to lay out.

use std::io::{self, Write};

use super::Subject;
use super::marks::{Shape, value_text};
use super::palette::{FAINT, WINNING_MOVE};
use crate::base::error::printable;

pub(super) fn write(subject: &Subject<'_>, out: &mut dyn Write) -> io::Result<()> {
    let excerpt = &subject.excerpt;
    let title = [subject.title.to_owned(), subject.subtitle()].map(|line| label(&line)).join("\\n");
    writeln!(out, "digraph game {{\n  graph [label=\"{title}\", labelloc=t, fontname=Helvetica];")?;
    writeln!(out, "  node [style=filled, fontname=Helvetica];\n  edge [color=\"#{FAINT}\"];")?;
    let ids: Vec<_> = excerpt.names.iter().map(|name| identifier(name)).collect();
    for vertex in excerpt.digraph.vertices() {
        let index = vertex as usize;
        let shape = subject.shape(vertex);
        let outline = match shape {
            Shape::Losing => "ellipse",
            Shape::Winning => "box",
            Shape::Drawn => "hexagon",
            Shape::Blank => "box, style=\"rounded,filled\"",
        };
        let mut text = label(&excerpt.names[index]);
        text.extend(subject.verdict(vertex).map(|verdict| format!("\\n{}", value_text(verdict))));
        text.extend(excerpt.is_cut[index].then_some("\\n..."));
        let (fill, ink) = (shape.fill(), shape.fill().contrast());
        let colours = format!("fillcolor=\"#{fill}\", fontcolor=\"#{ink}\"");
        writeln!(out, "  {} [label=\"{text}\", shape={outline}, {colours}];", ids[index])?;
    }
    for (from, to) in excerpt.digraph.arcs() {
        write!(out, "  {} -> {}", ids[from as usize], ids[to as usize])?;
        if subject.is_winning_move(to) {
            write!(out, " [color=\"#{WINNING_MOVE}\", penwidth=2.5]")?;
        }
        writeln!(out, ";")?;
    }
    writeln!(out, "}}")
}

/// Only a quote can be escaped in an identifier, so a backslash is doubled to keep it from one.
fn identifier(name: &str) -> String {
    format!("\"{}\"", printable(&name.replace('\\', "\\\\")).replace('"', "\\\""))
}

/// A label also reads backslashes and HTML entities.
pub(super) fn label(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
