//! `graph(...)`: a graph from a file or from a list of pairs.

use std::fmt::Write;
use std::sync::Arc;

use super::call::Parameter::{Bool, Items, Required};
use super::{Call, Entry, Signature};
use crate::base::{Error, Result};
use crate::graph::Graph;
use crate::position::Term;

pub(super) const GRAPH: Entry = Entry {
    signature: Signature {
        name: "graph",
        state: &[Required("source")],
        rules: &[Items("vertices"), Bool("directed", true)],
    },
    summary: "the graph in a file, or of a list of pairs",
    example: "graph([('a', 'b'), ('b', 'c')])",
    build,
};

fn build(call: &Call<'_>) -> Result<Term> {
    let (vertices, directed) = (call.items("vertices")?, call.truth("directed")?);
    let pairs = match call.term("source") {
        Term::Str(path) if vertices.is_empty() && directed => {
            return call.files.open(path, call.budget).map(Term::Graph);
        }
        Term::Str(_) => {
            return Err(Error::input(
                "`vertices` and `directed` go with a list of pairs, not with a file",
            ));
        }
        Term::Tuple(pairs) | Term::Set(pairs) => pairs,
        other => return Err(call.wrong("source", "a file name or a list of pairs", other)),
    };
    let name = |term| call.as_vertex_name("source", term);
    let pairs = pairs.iter().map(|pair| match pair {
        Term::Tuple(ends) if ends.len() == 2 => Ok((name(&ends[0])?, name(&ends[1])?)),
        other => Err(call.wrong("source", "pairs such as ('a', 'b')", other)),
    });
    let pairs: Vec<_> = pairs.collect::<Result<_>>()?;
    let names: Vec<_> =
        vertices.iter().map(|term| call.as_vertex_name("vertices", term)).collect::<Result<_>>()?;

    let mut notation = format!("graph({}", call.term("source"));
    if !vertices.is_empty() {
        let _ = write!(notation, ", vertices={}", call.term("vertices"));
    }
    notation += if directed { ")" } else { ", directed=False)" };
    let graph = Graph::from_pairs(&pairs, &names, directed, call.budget)?;
    Ok(Term::Graph(Arc::new(graph.with_notation(notation))))
}
