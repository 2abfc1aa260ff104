//! Splits what is not forced into pieces that have no bearing on each other.

use super::forcing::{Forcing, State};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::graph::{Digraph, Vertex};

/// A connected digraph of undecided vertices. One that must stay out has a loop, and no other arc
/// leads to it.
pub(super) struct Piece {
    /// What each vertex is in the whole digraph.
    pub vertices: Vec<Vertex>,
    pub digraph: Digraph,
}

/// The forced members, to which a kernel adds one kernel of each piece.
pub(super) struct Remainder {
    pub members: Vec<Vertex>,
    /// The smallest come first, since any one without a kernel settles the matter.
    pub pieces: Vec<Piece>,
}

const UNSEEN: Vertex = Vertex::MAX;

impl Remainder {
    /// `None` if the choices made contradict each other.
    pub fn of(forcing: &Forcing, budget: &Budget) -> Result<Option<Self>> {
        if forcing.is_contradictory() {
            return Ok(None);
        }
        let (mut places, mut pieces) = (Vec::new(), Vec::new());
        let mut poller = budget.poller();
        for root in forcing.having(State::Open) {
            places.resize(forcing.digraph.vertex_count(), UNSEEN);
            if places[root as usize] == UNSEEN {
                let vertices = connected(forcing, root, &mut places, budget)?;
                pieces
                    .push(Piece { digraph: arcs(forcing, &vertices, &places, budget)?, vertices });
            }
            poller.tick()?;
        }
        pieces.sort_by_key(|piece| piece.vertices.len());
        Ok(Some(Self { members: forcing.having(State::Member).collect(), pieces }))
    }
}

impl Piece {
    /// The vertices of the whole digraph that `own` stand for.
    pub fn lift(&self, own: &[Vertex]) -> impl Iterator<Item = Vertex> {
        own.iter().map(|&v| self.vertices[v as usize])
    }
}

/// The vertices of the piece of `root`, ascending. Each gets its place among them in `places`.
fn connected(
    forcing: &Forcing,
    root: Vertex,
    places: &mut [Vertex],
    budget: &Budget,
) -> Result<Vec<Vertex>> {
    let (mut found, mut done) = (vec![root], 0);
    let mut poller = budget.poller();
    places[root as usize] = 0;
    while let Some(&v) = found.get(done) {
        let is_open = |v: Vertex| forcing.state(v) == State::Open;
        let ahead = forcing.digraph.successors(v).iter().filter(|&&to| is_open(to));
        let behind = forcing.reversed.successors(v).iter().filter(|&&from| {
            is_open(v) && matches!(forcing.state(from), State::Open | State::Needy)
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
    forcing: &Forcing,
    vertices: &[Vertex],
    places: &[Vertex],
    budget: &Budget,
) -> Result<Digraph> {
    let rows = vertices.iter().map(|&v| {
        let open = |to: &Vertex| forcing.state(*to) == State::Open;
        let own_loop = (forcing.state(v) == State::Needy).then_some(v);
        let targets = forcing.digraph.successors(v).iter().copied().filter(open).chain(own_loop);
        targets.map(|to| places[to as usize])
    });
    Digraph::from_distinct(rows, budget)
}
