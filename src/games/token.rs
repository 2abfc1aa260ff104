//! A token that slides along the arcs of a graph. Every finite game is one of these.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::call::Parameter::{Required, VertexName};
use super::{Call, Entry, Signature};
use crate::base::engine::Engine;
use crate::base::error::Result;
use crate::base::game::{Game, Options, Walk};
use crate::base::value::Play;
use crate::engines::label::WholeGraph;
use crate::graph::{Graph, Vertex};
use crate::position::{Part, Position, Quoted, Ruleset, Term};

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "token", state: &[Required("G"), VertexName("v")], rules: &[] },
    summary: "slide a token from vertex `v` along an arc of the graph `G`",
    example: "token(graph([(1, 2), (2, 1), (2, 3)]), 2)",
    build,
};

fn build(call: &Call<'_>) -> Result<Term> {
    let graph = call.graph("G")?;
    let vertex = call.vertex("v", graph)?;
    Ok(Term::Position(Position::of(Token { graph: graph.clone(), is_bare: false }, vertex)))
}

/// Tokens on the vertices `names`, in a position that prints as those names alone.
pub(crate) fn tokens(graph: Arc<Graph>, names: &[String]) -> Result<Position> {
    let rules = Arc::new(Token { graph, is_bare: true });
    names.iter().map(|name| Ok(Position::from(Part::new(&rules, rules.graph.vertex(name)?)))).sum()
}

/// Whether `part` is one of such [`tokens`].
pub(crate) fn prints_as_vertex(part: &Part) -> bool {
    part.downcast::<Token>().is_some_and(|(rules, _)| rules.is_bare)
}

struct Token {
    graph: Arc<Graph>,
    is_bare: bool,
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.graph, &other.graph);
        // A file may change between two readings, so equal notation is not enough.
        let is_same_at =
            |v| a.name(v) == b.name(v) && a.digraph().successors(v) == b.digraph().successors(v);
        let is_copy = || {
            a.notation() == b.notation()
                && a.digraph().vertices() == b.digraph().vertices()
                && a.digraph().vertices().all(is_same_at)
        };
        self.is_bare == other.is_bare && (Arc::ptr_eq(a, b) || is_copy())
    }
}

impl Eq for Token {}

impl Hash for Token {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.graph.notation().hash(hasher);
    }
}

impl Game for Token {
    type State = Vertex;

    fn options(&self, &vertex: &Vertex, options: &mut impl Options<Vertex>) -> Walk {
        self.graph.digraph().successors(vertex).iter().try_for_each(|&next| options.one(next))
    }

    fn write(&self, &vertex: &Vertex, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.graph.name(vertex);
        if self.is_bare {
            return f.write_str(&name);
        }
        write!(f, "token({}, {})", self.graph.notation(), Quoted(&name))
    }

    fn label(&self, &from: &Vertex, to: &[Vertex]) -> Option<String> {
        // A bare position already prints as the name of its vertex.
        (!self.is_bare)
            .then(|| format!("slide from {} to {}", self.graph.name(from), self.graph.name(to[0])))
    }
}

impl Ruleset for Token {
    fn graph(&self) -> Option<Arc<Graph>> {
        Some(self.graph.clone())
    }

    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<Vertex>> {
        Box::new(WholeGraph::new(self.graph.clone(), play))
    }
}
