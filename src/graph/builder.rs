//! Collects the vertices and arcs of a graph while it is read.

use hashbrown::HashMap;

use super::digraph::check_size;
use super::interner::Interner;
use super::names::Names;
use super::{Digraph, Graph, Vertex};
use crate::base::{Budget, Poller, Result};

pub(super) type Arcs = Vec<(Vertex, Vertex)>;

/// A graph as a list of arcs, before they are sorted into a [`Digraph`].
pub(super) struct Draft {
    pub names: Names,
    /// The arcs in order, in as many batches as there were threads to read them.
    pub batches: Vec<Arcs>,
    /// The undirected edges, other than loops. Each is also in `batches`, as two arcs.
    pub undirected: Arcs,
}

impl Draft {
    pub fn reverse(&mut self) {
        self.batches.iter_mut().flatten().for_each(|(from, to)| std::mem::swap(from, to));
    }

    /// Makes each edge an arc that goes as it was written.
    pub fn direct(&mut self) {
        let mut returns = HashMap::<_, usize>::new();
        for (from, to) in self.undirected.drain(..) {
            *returns.entry((to, from)).or_default() += 1;
        }
        let mut is_return = |arc: &(Vertex, Vertex)| {
            returns.get_mut(arc).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        };
        self.batches.iter_mut().for_each(|arcs| arcs.retain(|arc| !is_return(arc)));
    }

    /// Makes each arc an edge. If the file `lists_both_ends`, opposite arcs are one edge.
    pub fn undirect(&mut self, lists_both_ends: bool, budget: &Budget) -> Result<()> {
        self.direct();
        let count: usize = self.batches.iter().map(Vec::len).sum();
        check_size(2 * count, "arcs")?;
        budget.claim::<[Vertex; 6]>(count)?;
        let mut edges = std::mem::take(&mut self.batches).concat();
        if lists_both_ends {
            edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
            edges.sort_unstable();
            edges.dedup();
        }
        self.undirected = edges.iter().copied().filter(|(from, to)| from != to).collect();
        self.batches = vec![edges, self.undirected.iter().map(|&(from, to)| (to, from)).collect()];
        Ok(())
    }

    pub fn finish(self, budget: &Budget) -> Result<Graph> {
        let Self { names, batches, undirected } = self;
        let (digraph, repeats) = Digraph::with_repeats(names.len(), batches, budget)?;
        Ok(Graph { digraph, names, repeats, undirected, notation: String::new() })
    }
}

/// The arcs and undirected edges of a graph whose vertices are known by number.
pub(super) struct Links<'a> {
    arcs: Arcs,
    undirected: Arcs,
    poller: Poller<'a>,
}

impl<'a> Links<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { arcs: Vec::new(), undirected: Vec::new(), poller: budget.counting("arcs", None) }
    }

    /// Adds an arc, or an edge, which is an arc each way.
    pub fn add(&mut self, from: Vertex, to: Vertex, directed: bool) -> Result<()> {
        self.arcs.push((from, to));
        if !directed && from != to {
            self.arcs.push((to, from));
            self.undirected.push((from, to));
        }
        check_size(self.arcs.len(), "arcs")?;
        self.poller.tick()
    }

    pub fn draft(self, names: Names) -> Draft {
        Draft { names, batches: vec![self.arcs], undirected: self.undirected }
    }
}

/// Builds a graph from names, and numbers its vertices in order of first appearance.
pub(super) struct Builder<'a> {
    pub names: Interner,
    pub links: Links<'a>,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { names: Interner::default(), links: Links::new(budget), budget }
    }

    pub fn vertex(&mut self, name: &str) -> Result<Vertex> {
        self.names.intern(name, self.budget)
    }

    pub fn link(&mut self, from: &str, to: &str, directed: bool) -> Result<()> {
        let (from, to) = (self.vertex(from)?, self.vertex(to)?);
        self.links.add(from, to, directed)
    }

    pub fn draft(self) -> Draft {
        self.links.draft(Names::Text(self.names))
    }
}
