//! Splits the undecided vertices into independent subgraphs.

use super::propagator::{Propagator, VertexState};
use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

/// A connected digraph of undecided vertices. One that must stay out has a loop, and no other arc
/// leads to it.
pub(super) struct Subgraph {
    /// What each vertex is in the whole digraph.
    pub vertices: Vec<Vertex>,
    pub digraph: Digraph,
}

/// The forced members, to which a kernel adds one kernel of each subgraph.
pub(super) struct Remainder {
    pub members: Vec<Vertex>,
    /// The smallest come first, since any one without a kernel settles the matter.
    pub subgraphs: Vec<Subgraph>,
}

const UNSEEN: Vertex = Vertex::MAX;

impl Remainder {
    /// `None` if the choices made contradict each other.
    pub fn of(propagator: &Propagator, budget: &Budget) -> Result<Option<Self>> {
        if propagator.is_contradictory() {
            return Ok(None);
        }
        let (mut places, mut subgraphs) = (Vec::new(), Vec::new());
        let mut poller = budget.poller();
        for root in propagator.having(VertexState::Open) {
            places.resize(propagator.digraph.vertex_count(), UNSEEN);
            if places[root as usize] == UNSEEN {
                let vertices = connected(propagator, root, &mut places, budget)?;
                subgraphs.push(Subgraph {
                    digraph: arcs(propagator, &vertices, &places, budget)?,
                    vertices,
                });
            }
            poller.tick()?;
        }
        subgraphs.sort_by_key(|subgraph| subgraph.vertices.len());
        Ok(Some(Self { members: propagator.having(VertexState::Member).collect(), subgraphs }))
    }
}

impl Subgraph {
    /// The vertices of the whole digraph that `own` stand for.
    pub fn lift(&self, own: &[Vertex]) -> impl Iterator<Item = Vertex> {
        own.iter().map(|&v| self.vertices[v as usize])
    }
}

/// The vertices of the subgraph of `root`, ascending. Each gets its place among them in `places`.
fn connected(
    propagator: &Propagator,
    root: Vertex,
    places: &mut [Vertex],
    budget: &Budget,
) -> Result<Vec<Vertex>> {
    let (mut found, mut done) = (vec![root], 0);
    let mut poller = budget.poller();
    places[root as usize] = 0;
    while let Some(&v) = found.get(done) {
        let is_open = |v: Vertex| propagator.state(v) == VertexState::Open;
        let ahead = propagator.digraph.successors(v).iter().filter(|&&to| is_open(to));
        let behind = propagator.reversed.successors(v).iter().filter(|&&from| {
            is_open(v)
                && matches!(propagator.state(from), VertexState::Open | VertexState::Unabsorbed)
        });
        for &next in ahead.chain(behind) {
            if std::mem::replace(&mut places[next as usize], 0) == UNSEEN {
                found.push(next);
            }
        }
        done += 1;
        poller.tick()?;
    }
    found.sort_unstable();
    found.iter().zip(0..).for_each(|(&v, place)| places[v as usize] = place);
    Ok(found)
}

fn arcs(
    propagator: &Propagator,
    vertices: &[Vertex],
    places: &[Vertex],
    budget: &Budget,
) -> Result<Digraph> {
    let rows = vertices.iter().map(|&v| {
        let open = |to: &Vertex| propagator.state(*to) == VertexState::Open;
        let own_loop = (propagator.state(v) == VertexState::Unabsorbed).then_some(v);
        let targets = propagator.digraph.successors(v).iter().copied().filter(open).chain(own_loop);
        targets.map(|to| places[to as usize])
    });
    Digraph::from_distinct(rows, budget)
}
