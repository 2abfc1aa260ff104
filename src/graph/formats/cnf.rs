//! The kernel problem as a formula in DIMACS CNF, whose models are just the kernels.

use std::io::Write;

use super::export::Export;
use crate::base::{Play, Result};

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    let (digraph, directed) = (graph.digraph(), graph.graph.is_directed());
    writeln!(out, "c Each model is a kernel: a variable is true where its vertex is a member.")?;
    graph.write_names('c', out)?;
    writeln!(out, "p cnf {} {}", graph.order(), graph.order() + graph.link_count(directed))?;
    graph.each_link(directed, |from, to| match from == to {
        true => writeln!(out, "-{} 0", from + 1),
        false => writeln!(out, "-{} -{} 0", from + 1, to + 1),
    })?;
    graph.each_vertex(|v| {
        let is_removed = graph.play == Play::Misere && digraph.successors(v).is_empty();
        write!(out, "{}{}", if is_removed { "-" } else { "" }, v + 1)?;
        for to in digraph.successors(v).iter().filter(|&&to| to != v) {
            write!(out, " {}", to + 1)?;
        }
        writeln!(out, " 0")
    })
}
