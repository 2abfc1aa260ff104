//! A target as one graph with a name for each vertex.

use std::borrow::Cow;
use std::sync::Arc;

use super::Target;
use crate::base::{Budget, Error, Result};
use crate::engines::label::{SizeLimit, StateGraph, SumGame};
use crate::graph::{Digraph, Graph, Vertex};
use crate::position::{Part, PartGraph, Position};

pub(crate) enum GameGraph {
    Given(Arc<Graph>),
    /// The positions that can be reached from vertex 0.
    Reached(Digraph, PositionAt),
}

/// Gives the position at a vertex.
type PositionAt = Box<dyn Fn(Vertex) -> Position + Send + Sync>;

impl GameGraph {
    /// The graph whose vertices are whole positions. For a sum that is the product graph.
    pub fn of(target: &Target, budget: &Budget) -> Result<Self> {
        match target {
            Target::Graph(graph) => Ok(Self::Given(graph.clone())),
            Target::Position(position) => Self::product(part_graphs(position, budget)?, budget),
        }
    }

    pub(super) fn product(part_graphs: Vec<PartGraph>, budget: &Budget) -> Result<Self> {
        let mut factors: Vec<_> = part_graphs
            .into_iter()
            .map(|part_graph| factor(part_graph, budget))
            .collect::<Result<_>>()?;
        if factors.len() == 1 {
            let (digraph, position) = factors.remove(0);
            return Ok(Self::Reached(digraph, position));
        }
        let (digraphs, positions): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
        let sizes: Vec<_> =
            digraphs.iter().map(|digraph| digraph.vertex_count() as Vertex).collect();
        let digraph = cartesian_product(&digraphs, &sizes, budget)?;
        let position = move |vertex| {
            coordinates(vertex, &sizes)
                .zip(&positions)
                .map(|((at, _), position)| position(at))
                .sum()
        };
        Ok(Self::Reached(digraph, Box::new(position)))
    }

    /// The same graph, in which no two vertices have one name.
    pub fn with_distinct_names(self, budget: &Budget) -> Result<Arc<Graph>> {
        match self {
            Self::Given(graph) => Ok(graph),
            Self::Reached(digraph, position) => {
                Graph::named(digraph, |vertex| position(vertex).to_string(), budget).map(Arc::new)
            }
        }
    }

    pub fn digraph(&self) -> &Digraph {
        match self {
            Self::Given(graph) => graph.digraph(),
            Self::Reached(digraph, _) => digraph,
        }
    }

    /// The position at a vertex, unless the graph was given as such.
    pub fn position(&self, vertex: Vertex) -> Option<Position> {
        match self {
            Self::Given(_) => None,
            Self::Reached(_, position) => Some(position(vertex)),
        }
    }

    pub fn name(&self, vertex: Vertex) -> Cow<'_, str> {
        match self {
            Self::Given(graph) => graph.name(vertex),
            Self::Reached(_, position) => position(vertex).to_string().into(),
        }
    }
}

/// All that each part of `position` can reach.
pub(super) fn part_graphs(position: &Position, budget: &Budget) -> Result<Vec<PartGraph>> {
    position.parts().iter().map(|part| part.part_graph(SizeLimit::FULL, budget)).collect()
}

/// The graph of one part, with the pieces that split off from it multiplied out.
fn factor(PartGraph { moves, part }: PartGraph, budget: &Budget) -> Result<(Digraph, PositionAt)> {
    if !moves.splits() {
        let states = moves.len() as Vertex;
        let position =
            move |vertex| if vertex < states { part(vertex).into() } else { Position::default() };
        return Ok((moves.game_graph(budget)?, Box::new(position)));
    }
    let game = SumGame { moves, drops_finished: false };
    let mut state_graph = StateGraph::default();
    state_graph.extend(&game, &game.sum([0]), SizeLimit::FULL, budget)?;
    let digraph = state_graph.moves.game_graph(budget)?;
    let position = move |vertex: Vertex| {
        let pieces: Vec<Part> = state_graph.numbering.states()[vertex as usize]
            .iter()
            .map(|&piece| part(piece))
            .collect();
        Position::from_parts(&pieces)
    };
    Ok((digraph, Box::new(position)))
}

/// The vertex in each factor, with the step in the product that one step in that factor makes.
/// The first factor runs fastest.
fn coordinates(vertex: Vertex, sizes: &[Vertex]) -> impl Iterator<Item = (Vertex, Vertex)> {
    sizes.iter().scan(1, move |stride: &mut Vertex, &size| {
        let coordinate = (vertex / *stride % size, *stride);
        *stride *= size;
        Some(coordinate)
    })
}

fn cartesian_product(factors: &[Digraph], sizes: &[Vertex], budget: &Budget) -> Result<Digraph> {
    let too_large = || Error::too_large("the sum has more than 2^32 positions or moves to list");
    let vertices = sizes
        .iter()
        .try_fold(1, |count: Vertex, &size| count.checked_mul(size))
        .ok_or_else(too_large)?;
    let copies = factors
        .iter()
        .zip(sizes)
        .map(|(factor, size)| factor.arc_count() as u128 * u128::from(vertices / size));
    let arcs = u32::try_from(copies.sum::<u128>()).map_err(|_| too_large())?;
    budget.claim::<Vertex>(vertices as usize + arcs as usize)?;
    let (mut starts, mut targets) = (vec![0], Vec::with_capacity(arcs as usize));
    let mut poller = budget.counting("positions", Some(vertices.into()));
    for vertex in 0..vertices {
        poller.tick()?;
        for ((at, stride), factor) in coordinates(vertex, sizes).zip(factors) {
            targets.extend(
                factor.successors(at).iter().map(|next| vertex - at * stride + next * stride),
            );
        }
        starts.push(targets.len() as u32);
    }
    Digraph::from_rows(starts, targets, budget)
}
