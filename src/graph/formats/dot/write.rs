//! Writes DOT.

use std::io::Write;

use crate::base::Result;
use crate::graph::formats::export::Export;

pub(in crate::graph::formats) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("DOT", can_quote)?;
    let directed = graph.graph.is_directed();
    let (keyword, arrow) = if directed { ("digraph", "->") } else { ("graph", "--") };
    let id = |v| format!("\"{}\"", graph.name(v).replace('"', "\\\""));
    writeln!(out, "{keyword} {{")?;
    graph.each_vertex(|v| {
        let attributes = graph.literals(v).map(|(name, value)| format!("{name}={value}"));
        let attributes: Vec<_> = label(&graph.name(v)).into_iter().chain(attributes).collect();
        writeln!(out, "  {} [{}];", id(v), attributes.join(", "))
    })?;
    graph.each_link(directed, |from, to| writeln!(out, "  {} {arrow} {};", id(from), id(to)))?;
    Ok(writeln!(out, "}}")?)
}

/// DOT has no way to write an odd backslash before a quote or a line break.
fn can_quote(name: &str) -> bool {
    let unpaired = name.replace("\\\\", "");
    !name.contains(['\0', '\r'])
        && !unpaired.ends_with('\\')
        && !unpaired.contains("\\\"")
        && !unpaired.contains("\\\n")
}

/// A name is drawn as a label, in which backslashes and HTML entities have meanings.
fn label(name: &str) -> Option<String> {
    let text = || name.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    name.contains(['\\', '&']).then(|| format!("label=\"{}\"", text()))
}
