//! A digraph with names.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::builder::Builder;
use super::interner::Interner;
use super::names::{Names, number};
use super::{Digraph, Vertex};
use crate::base::{Budget, Error, Result};

/// A digraph with the names of its vertices, and the repeats and undirected edges of its input.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(super) digraph: Digraph,
    pub(super) names: Names,
    /// Each further copy of an arc that was written more than once.
    pub(super) repeats: Vec<(Vertex, Vertex)>,
    /// The edges, other than loops, that were written once and stand for an arc each way.
    pub(super) undirected: Vec<(Vertex, Vertex)>,
    pub(super) notation: String,
}

impl Graph {
    /// The graph with these arcs, or edges if it is not `directed`, and `vertices` besides.
    pub fn from_pairs(
        pairs: &[(String, String)],
        vertices: &[String],
        directed: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut builder = Builder::new(budget);
        for name in vertices {
            builder.vertex(name)?;
        }
        for (from, to) in pairs {
            builder.link(from, to, directed)?;
        }
        builder.draft().finish(budget)
    }

    /// `digraph` with these names. A name that is taken already gets ` #2`, ` #3` and so on.
    pub fn named(
        digraph: Digraph,
        name: impl Fn(Vertex) -> String,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut names, mut copies) = (Interner::default(), HashMap::new());
        for v in digraph.vertices() {
            let name = name(v);
            let first = names.intern(&name, budget)?;
            while names.len() <= v as usize {
                let copy = copies.entry(first).and_modify(|copy| *copy += 1).or_insert(2);
                names.intern(&format!("{name} #{copy}"), budget)?;
            }
        }
        let (repeats, undirected, notation) = Default::default();
        Ok(Self { digraph, names: Names::Text(names), repeats, undirected, notation })
    }

    /// Whether it has an arc, other than a loop, that was not written as half of an edge.
    /// A graph with no such edge at all counts as directed.
    pub fn is_directed(&self) -> bool {
        let arcs = self.digraph.arcs().chain(self.repeats.iter().copied());
        self.undirected.is_empty()
            || arcs.filter(|(a, b)| a != b).count() != 2 * self.undirected.len()
    }

    /// Whether the names are the numbers from `first` on, in order.
    pub fn is_numbered_from(&self, first: u32) -> bool {
        self.digraph.vertices().all(|v| number(&self.name(v)) == Some(first + v))
    }

    pub fn digraph(&self) -> &Digraph {
        &self.digraph
    }

    pub fn name(&self, v: Vertex) -> Cow<'_, str> {
        self.names.name(v)
    }

    /// The vertex of this name.
    pub fn vertex(&self, name: &str) -> Result<Vertex> {
        self.names.find(name).ok_or_else(|| self.no_such_vertex(name))
    }

    fn no_such_vertex(&self, name: &str) -> Error {
        const LISTED: usize = 12;
        const COMPARED: usize = 200_000;
        let error = Error::input(format!("the graph has no vertex `{name}`"));
        let names = || self.digraph.vertices().map(|v| self.name(v));
        let error = match (self.names.len(), &self.names) {
            (0, _) => error.note("it has no vertices at all"),
            (..=LISTED, _) => {
                error.note(format!("its vertices are {}", names().collect::<Vec<_>>().join(", ")))
            }
            (_, Names::Range(range)) => {
                error.note(format!("its vertices are {} to {}", range.start, range.end - 1))
            }
            _ => error,
        };
        match self.names {
            Names::Text(_) => error.suggest(name, names().take(COMPARED)),
            _ => error,
        }
    }

    /// Every edge as it was written, whatever its direction, with loops and parallel edges.
    /// The lesser end comes first, and the list is sorted.
    pub fn edges(&self) -> Vec<(Vertex, Vertex)> {
        fn sorted(arcs: impl Iterator<Item = (Vertex, Vertex)>) -> Vec<(Vertex, Vertex)> {
            let mut edges: Vec<_> = arcs.map(|(a, b)| (a.min(b), a.max(b))).collect();
            edges.sort_unstable();
            edges
        }
        let mut edges = sorted(self.digraph.arcs().chain(self.repeats.iter().copied()));
        let mut doubled = sorted(self.undirected.iter().copied()).into_iter().peekable();
        edges.retain(|edge| doubled.next_if_eq(edge).is_none());
        edges
    }

    /// The expression that makes this graph, such as `graph('moves.dot')`.
    pub fn notation(&self) -> &str {
        &self.notation
    }

    #[must_use]
    pub fn with_notation(self, notation: String) -> Self {
        Self { notation, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(pairs: &[(&str, &str)], directed: bool) -> Graph {
        let pairs: Vec<_> = pairs.iter().map(|&(a, b)| (a.to_owned(), b.to_owned())).collect();
        Graph::from_pairs(&pairs, &[], directed, &Budget::new()).unwrap()
    }

    #[test]
    fn edges_keep_loops_and_parallels_that_arcs_merge() {
        let pairs = [("a", "b"), ("b", "a"), ("a", "b"), ("b", "b"), ("b", "b"), ("b", "c")];
        for (directed, arcs) in [(true, 4), (false, 5)] {
            let graph = graph(&pairs, directed);
            assert_eq!(graph.digraph().arc_count(), arcs);
            assert_eq!(graph.edges(), [(0, 1), (0, 1), (0, 1), (1, 1), (1, 1), (1, 2)]);
        }
    }

    #[test]
    fn a_mistyped_vertex_gets_the_near_miss() {
        let graph = graph(&[("start", "finish")], true);
        assert_eq!(graph.vertex("finish").unwrap(), 1);
        let error = graph.vertex("strat").unwrap_err().to_string();
        assert!(error.contains("`strat`") && error.contains("did you mean `start`"), "{error}");
    }
}
