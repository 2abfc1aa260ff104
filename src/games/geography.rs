//! Geography: a token on a graph that may never return to a vertex.

use std::fmt;
use std::sync::Arc;

use super::arena::{Arena, tuple};
use super::bit_set::BitSet;
use super::call::Parameter::{Items, Required, VertexName};
use super::{Call, Entry, Signature};
use crate::base::{Engine, Game, Options, Play, Result, Walk};
use crate::engines::search::{GameBoard, PrunedSearch, VertexGame};
use crate::graph::{Graph, Vertex};
use crate::position::{Position, Ruleset, Term};

pub(super) const ENTRY: Entry = Entry {
    signature: Signature {
        name: "geography",
        state: &[Required("G"), VertexName("v"), Items("visited")],
        rules: &[],
    },
    summary: "slide a token from `v` along an arc of the graph `G`, to a vertex not yet visited",
    example: "geography(graph([(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 2)], directed=False), 1)",
    build,
};

fn build(call: &Call<'_>) -> Result<Term> {
    let arena = Arena::to_search(call)?;
    let at = call.vertex("v", &arena.0)? as usize;
    let visited = arena.vertices(call, "visited")?.into_iter().chain([at]);
    let unvisited = BitSet::of(arena.order(), 0..arena.order()).without(visited);
    Ok(Term::Position(Position::of(Geography { arena }, State { at, unvisited })))
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    at: usize,
    unvisited: BitSet,
}

#[derive(PartialEq, Eq, Hash)]
struct Geography {
    arena: Arena,
}

impl Geography {
    fn successors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.arena.0.digraph().successors(vertex as Vertex).iter().map(|&next| next as usize)
    }
}

impl Game for Geography {
    type State = State;

    fn options(&self, state: &State, options: &mut impl Options<State>) -> Walk {
        let mut open = self.successors(state.at).filter(|&next| state.unvisited.contains(next));
        open.try_for_each(|at| options.one(State { at, unvisited: state.unvisited.without([at]) }))
    }

    fn write(&self, State { at, unvisited }: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arena = &self.arena;
        let visited =
            (0..arena.order()).filter(|vertex| vertex != at && !unvisited.contains(*vertex));
        let visited = tuple(visited.map(|vertex| arena.literal(vertex)));
        write!(f, "geography({arena}, {}, {visited})", arena.literal(*at))
    }

    fn label(&self, from: &State, to: &[State]) -> Option<String> {
        Some(format!("go from {} to {}", self.arena.name(from.at), self.arena.name(to[0].at)))
    }
}

impl VertexGame for Geography {
    fn game_board(&self, _: &State) -> GameBoard<'_> {
        GameBoard::Geography(self.arena.0.digraph())
    }

    fn vertices(&self, state: &State) -> impl Iterator<Item = usize> {
        std::iter::once(state.at).chain(state.unvisited.iter())
    }
}

impl Ruleset for Geography {
    fn graph(&self) -> Option<Arc<Graph>> {
        Some(self.arena.0.clone())
    }

    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<State>> {
        Box::new(PrunedSearch::new(self, play))
    }

    /// A vertex that can no longer be reached is as good as visited.
    fn canonical(&self, &State { at, ref unvisited }: &State) -> Option<State> {
        let reached = unvisited.clone().take_reached(at, |vertex| self.successors(vertex));
        Some(State { at, unvisited: reached.without([at]) })
    }
}
