//! A token that slides along the arcs of a graph. Every finite game is one of these.

use std::fmt;
use std::sync::Arc;

use super::arena::Arena;
use super::call::Parameter::{Required, VertexName};
use super::{Call, Entry, Signature};
use crate::base::{Engine, Game, Options, Play, Result, Walk};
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
    Ok(Term::Position(Position::of(Token { arena: Arena(graph.clone()), is_bare: false }, vertex)))
}

/// Tokens on the vertices `names`, in a position that prints as those names alone.
pub(crate) fn tokens(graph: Arc<Graph>, names: &[String]) -> Result<Position> {
    let rules = Arc::new(Token { arena: Arena(graph), is_bare: true });
    names
        .iter()
        .map(|name| Ok(Position::from(Part::new(&rules, rules.arena.0.vertex(name)?))))
        .sum()
}

#[derive(PartialEq, Eq, Hash)]
struct Token {
    arena: Arena,
    /// Whether a position prints as just the name of its vertex.
    is_bare: bool,
}

impl Game for Token {
    type State = Vertex;

    fn options(&self, &vertex: &Vertex, options: &mut impl Options<Vertex>) -> Walk {
        self.arena.0.digraph().successors(vertex).iter().try_for_each(|&next| options.one(next))
    }

    fn write(&self, &vertex: &Vertex, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.arena.0.name(vertex);
        if self.is_bare {
            return f.write_str(&name);
        }
        write!(f, "token({}, {})", self.arena, Quoted(&name))
    }

    fn label(&self, &from: &Vertex, to: &[Vertex]) -> Option<String> {
        // A bare position already prints as the name of its vertex.
        (!self.is_bare).then(|| {
            format!("slide from {} to {}", self.arena.0.name(from), self.arena.0.name(to[0]))
        })
    }
}

impl Ruleset for Token {
    fn graph(&self) -> Option<Arc<Graph>> {
        Some(self.arena.0.clone())
    }

    fn prints_as_vertex(&self) -> bool {
        self.is_bare
    }

    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<Vertex>> {
        Box::new(WholeGraph::new(self.arena.0.clone(), play))
    }
}
