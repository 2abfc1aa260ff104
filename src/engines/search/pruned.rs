//! The pruned search as the engine of a game on the vertices of a graph.

use std::sync::Arc;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::driver::{Driver, Search};
use super::facts::Question;
use super::geometry::Geometry;
use super::journeys::Journeys;
use super::kayles::{ArcKayles, Kayles, NodeKayles};
use super::lattice::{Grid, Lattice};
use super::network::Network;
use super::space::Space;
use crate::base::budget::Budget;
use crate::base::engine::{Engine, Recall, Visit};
use crate::base::error::Result;
use crate::base::game::{self, Game, Walk};
use crate::base::value::{Nimber, Outcome, Play, Value};
use crate::graph::Digraph;

/// A game whose states are sets of vertices. The pieces that one move leaves share their terrain.
pub(crate) trait VertexGame: Game {
    fn game_board(&self, state: &Self::State) -> GameBoard<'_>;

    /// The vertices that are still in play. In Geography, the token's comes first.
    fn vertices(&self, state: &Self::State) -> impl Iterator<Item = usize>;
}

/// What a move deletes from a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Removal {
    /// A vertex and its neighbours, as in Node Kayles.
    Neighbourhood,
    /// Both ends of an edge, as in Arc Kayles and Cram.
    Edge,
}

/// What a game is played on, and how. Only Geography can be searched in misère play.
#[derive(Clone, Copy)]
pub(crate) enum GameBoard<'a> {
    Grid(Grid, Removal),
    /// The neighbours of each vertex, ascending.
    Graph(&'a [Vec<usize>], Removal),
    Geography(&'a Digraph),
}

impl GameBoard<'_> {
    /// The most vertices of a graph, and the largest span of a grid.
    pub const MAX_BITS: usize = 1024;

    /// The width of a grid, and the words in a set. Terrains of one game that agree in these share
    /// a table.
    pub(super) fn layout(self) -> (usize, usize) {
        let (width, places, sizes) = match self {
            Self::Grid(grid, _) => (grid.width(), grid.span(), [1, 2, 3]),
            Self::Graph(neighbours, _) => (0, neighbours.len(), [1, 2, 4]),
            Self::Geography(digraph) => (0, digraph.vertex_count(), [1, 2, 4]),
        };
        assert!(places <= Self::MAX_BITS, "the games refuse larger terrains");
        (width, sizes.into_iter().find(|words| places <= 64 * words).unwrap_or(16))
    }

    /// Where a vertex lies in a set.
    pub(super) fn place(self, vertex: usize) -> usize {
        if let Self::Grid(grid, _) = self { grid.place(vertex) } else { vertex }
    }

    /// Tells apart any two searches whose tables mean different things.
    fn subject(self, play: Play) -> String {
        let game =
            |removal| if removal == Removal::Edge { "Cram or Arc Kayles" } else { "Node Kayles" };
        let graph = |lists: &mut dyn Iterator<Item = String>| lists.collect::<Vec<_>>().join("");
        let subject = match self {
            Self::Grid(_, removal) => {
                let (width, words) = self.layout();
                let length = (64 * words + 1) / (width + 1);
                format!("{} within {width} by {length}", game(removal))
            }
            Self::Graph(lists, removal) => {
                format!(
                    "{} on {}",
                    game(removal),
                    graph(&mut lists.iter().map(|list| format!("{list:?}")))
                )
            }
            Self::Geography(digraph) => {
                let mut lists = digraph.vertices().map(|v| format!("{:?}", digraph.successors(v)));
                format!("Geography on {}", graph(&mut lists))
            }
        };
        if play == Play::Misere { format!("misère {subject}") } else { subject }
    }

    /// With `cramped`, the table has that many bytes for good.
    pub(super) fn search(self, play: Play, cramped: Option<usize>) -> Result<Box<dyn Search>> {
        let (width, words) = self.layout();
        match (self, words) {
            (Self::Grid(_, removal), 1) => kayles::<1, 8>(Lattice::new(width), removal, cramped),
            (Self::Grid(_, removal), 2) => kayles::<2, 8>(Lattice::new(width), removal, cramped),
            (Self::Grid(_, removal), 3) => kayles::<3, 8>(Lattice::new(width), removal, cramped),
            (Self::Grid(_, removal), _) => kayles::<16, 1>(Lattice::new(width), removal, cramped),
            (Self::Graph(lists, removal), 1) => {
                kayles::<1, 1>(Network::new(lists), removal, cramped)
            }
            (Self::Graph(lists, removal), 2) => {
                kayles::<2, 1>(Network::new(lists), removal, cramped)
            }
            (Self::Graph(lists, removal), 4) => {
                kayles::<4, 1>(Network::new(lists), removal, cramped)
            }
            (Self::Graph(lists, removal), _) => {
                kayles::<16, 1>(Network::new(lists), removal, cramped)
            }
            (Self::Geography(digraph), 1) => driver(Journeys::<1>::new(digraph, play), cramped),
            (Self::Geography(digraph), 2) => driver(Journeys::<2>::new(digraph, play), cramped),
            (Self::Geography(digraph), 4) => driver(Journeys::<4>::new(digraph, play), cramped),
            (Self::Geography(digraph), _) => driver(Journeys::<16>::new(digraph, play), cramped),
        }
    }
}

fn kayles<const N: usize, const L: usize>(
    graph: impl Geometry<N> + 'static,
    removal: Removal,
    cramped: Option<usize>,
) -> Result<Box<dyn Search>> {
    match removal {
        Removal::Neighbourhood => driver::<N, 1>(Kayles::<NodeKayles, _, L>::new(graph), cramped),
        Removal::Edge => driver::<N, 2>(Kayles::<ArcKayles, _, L>::new(graph), cramped),
    }
}

fn driver<const N: usize, const M: usize>(
    space: impl Space<N, M> + 'static,
    cramped: Option<usize>,
) -> Result<Box<dyn Search>> {
    Ok(Box::new(Driver::new(Box::new(space), cramped)?))
}

pub(crate) struct PrunedSearch<G> {
    game: Arc<G>,
    play: Play,
    searches: HashMap<(usize, usize), Box<dyn Search>>,
    /// The vertices of the position being asked about.
    places: Vec<usize>,
}

impl<G: VertexGame> PrunedSearch<G> {
    pub fn new(game: Arc<G>, play: Play) -> Self {
        Self { game, play, searches: HashMap::new(), places: Vec::new() }
    }

    /// The search that serves `state`, and the vertices of `pieces` on the same terrain.
    fn prepare(
        &mut self,
        state: &G::State,
        pieces: &[G::State],
        budget: &Budget,
    ) -> Result<(&mut dyn Search, &[usize])> {
        let terrain = self.game.game_board(state);
        self.places.clear();
        let vertices = pieces.iter().flat_map(|piece| self.game.vertices(piece));
        self.places.extend(vertices.map(|vertex| terrain.place(vertex)));
        let search = match self.searches.entry(terrain.layout()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut search = terrain.search(self.play, None)?;
                search.resume(&terrain.subject(self.play), budget)?;
                entry.insert(search)
            }
        };
        Ok((&mut **search, &self.places))
    }

    fn ask(
        &mut self,
        state: &G::State,
        pieces: &[G::State],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Nimber>> {
        let (search, vertices) = self.prepare(state, pieces, budget)?;
        Ok(search.answer(vertices, question, budget)?.map(|value| Nimber(value.into())))
    }

    fn are_worth(
        &mut self,
        state: &G::State,
        pieces: &[G::State],
        target: Nimber,
        budget: &Budget,
    ) -> Result<bool> {
        // A value is at most the number of options, which is far below this.
        let Ok(value) = u32::try_from(target.0) else { return Ok(false) };
        Ok(self.ask(state, pieces, Some(value), budget)? == Some(target))
    }
}

impl<G: VertexGame> Engine<G::State> for PrunedSearch<G> {
    fn method(&self) -> String {
        format!(
            "pruned search of {} nodes",
            self.searches.values().map(|search| search.nodes()).sum::<u64>()
        )
    }

    fn value(&mut self, state: &G::State, budget: &Budget) -> Result<Value> {
        let value = self.ask(state, std::slice::from_ref(state), None, budget)?;
        Ok(value.expect("the value was asked for").into())
    }

    fn outcome(&mut self, state: &G::State, budget: &Budget) -> Result<Outcome> {
        Ok(if self.are_worth(state, std::slice::from_ref(state), Nimber::ZERO, budget)? {
            Outcome::P
        } else {
            Outcome::N
        })
    }

    fn is_worth(&mut self, state: &G::State, target: Nimber, budget: &Budget) -> Result<bool> {
        self.are_worth(state, std::slice::from_ref(state), target, budget)
    }

    fn recall(&mut self, state: &G::State, budget: &Budget) -> Result<Recall> {
        let (search, vertices) = self.prepare(state, std::slice::from_ref(state), budget)?;
        Ok(search.recall(vertices))
    }

    /// Options that the table already knows come first, so that one move costs no new search.
    fn options_worth(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::State>,
    ) -> Walk {
        let (game, mut open) = (self.game.clone(), Vec::new());
        game::walk(&*game, state, budget, |pieces| {
            let (search, vertices) = self.prepare(state, pieces, budget)?;
            match search.recall(vertices).value {
                Some(value) if value == target => visit(pieces)?,
                Some(_) => {}
                None => open.push(pieces.to_vec()),
            }
            Ok(())
        })?;
        for pieces in open {
            if self.are_worth(state, &pieces, target, budget)? {
                visit(&pieces)?;
            }
        }
        Ok(())
    }
}
