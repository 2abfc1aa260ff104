//! A target as a graph file.

use std::io::Write;

use crate::base::{Play, Result};
use crate::engines::label::{Remoteness, VertexValues};
use crate::graph::{Attribute, Export, Format, Graph};
use crate::planner::{GameGraph, Solver, Target, Verdict};

/// Writes the graph of `target`, with the labels of its vertices if the format has room.
pub(crate) fn export(
    solver: &Solver,
    target: &Target,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let (play, budget) = (solver.play, &solver.budget);
    let graph = &*GameGraph::of(target, budget)?.with_distinct_names(budget)?;
    note_numbering(solver, graph, format);
    if !format.holds_attributes() {
        return format.write(&Export { graph, attributes: &[], play, budget }, out);
    }
    let digraph = graph.digraph();
    let (values, lengths) =
        (VertexValues::of(digraph, play, budget)?, Remoteness::of(digraph, play, budget)?);
    let value = |v| {
        let is_endless = play == Play::Misere && values.is_endless(v);
        Some(Verdict::new(values.value(digraph, v), play, is_endless).value?.finite()?.to_string())
    };
    let attributes = &[
        Attribute {
            name: "outcome",
            is_number: false,
            of: &|v| Some(lengths.outcome(v).to_string()),
        },
        Attribute { name: "value", is_number: true, of: &value },
        Attribute {
            name: "remoteness",
            is_number: true,
            of: &|v| Some(lengths.get(v)?.to_string()),
        },
    ];
    format.write(&Export { graph, attributes, play, budget }, out)
}

fn note_numbering(solver: &Solver, graph: &Graph, format: Format) {
    if let Some(first) = format.numbers_from().filter(|&first| !graph.is_numbered_from(first)) {
        let names =
            if first == 0 { "their names are left out" } else { "comments give their names" };
        solver.note(format!("{} numbers the vertices from {first}, and {names}", format.name()));
    }
}
