//! As much of a game graph as one picture holds: all of it, or the part nearest the start.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::time::Duration;

use indexmap::IndexSet;

use crate::base::{Budget, Outcome, Result};
use crate::engines::label::SizeLimit;
use crate::graph::{Digraph, Graph, Vertex};
use crate::planner::{Labelling, Move, Solver, Target, Verdict};
use crate::position::{Part, Position};

pub(crate) struct Excerpt {
    pub digraph: Digraph,
    pub names: Vec<String>,
    /// The vertex that play starts from. A whole graph has none.
    pub start: Option<Vertex>,
    /// For each vertex, whether some of its moves are left out.
    pub is_cut: Vec<bool>,
    vertices: Vertices,
}

/// What the vertices stand for.
enum Vertices {
    Positions(Vec<Position>),
    OfGraph(Vec<Vertex>),
}

/// A position as the pieces left of each part of the start that has changed, by its number. Parts
/// keep their places, and pieces do not.
type Changes = BTreeMap<usize, Vec<Part>>;

impl Excerpt {
    /// With more options than this, the start is shown with some of them alone.
    const WIDEST_FAN: usize = 16;
    pub const PATIENCE: Duration = Duration::from_secs(10);

    /// The vertices nearest the start that fit in `extent`, whether or not the game ever ends.
    pub fn of(target: &Target, extent: SizeLimit, solver: &mut Solver) -> Result<Self> {
        match target {
            Target::Graph(graph) => Self::of_graph(graph, extent, &solver.budget),
            Target::Position(position) => Self::of_position(position, extent, solver),
        }
    }

    /// Makes sure that a start with too many options to show keeps a winning one.
    fn show_a_winning_move(&mut self, target: &Target, solver: &mut Solver) -> Result<()> {
        let shown = self.digraph.successors(0);
        let (Some(&last), true) = (shown.last(), self.is_cut[0]) else { return Ok(()) };
        let last = last as usize;
        match (target, &mut self.vertices) {
            (Target::Position(start), Vertices::Positions(positions)) if last > 0 => {
                if let Some(best) = solver.best_move(start, false)?.map(|best| best.result())
                    && !positions.contains(&best)
                {
                    (self.names[last], positions[last]) = (best.to_string(), best);
                }
            }
            (Target::Graph(graph), Vertices::OfGraph(vertices)) if last > 0 => {
                let labelling = Labelling::without_remoteness(target, solver)?;
                let mut options = graph.digraph().successors(vertices[0]).iter();
                if let Some(&best) = options.find(|&&v| labelling.at(v).outcome() == Outcome::P)
                    && !vertices.contains(&best)
                {
                    (self.names[last], vertices[last]) = (graph.name(best).into_owned(), best);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn is_whole(&self) -> bool {
        self.start.is_none() || !self.is_cut.contains(&true) && !self.is_part_of_graph()
    }

    fn is_part_of_graph(&self) -> bool {
        matches!(self.vertices, Vertices::OfGraph(_)) && self.start.is_some()
    }

    /// The verdict on each vertex in the whole game. Without a time limit of the user's, a game
    /// that is not solved soon has none.
    pub fn solve(&mut self, target: &Target, solver: &mut Solver) -> Result<Option<Vec<Verdict>>> {
        let mut work = |solver: &mut Solver| {
            self.show_a_winning_move(target, solver)?;
            self.verdicts(target, solver)
        };
        if solver.budget.is_timed() || matches!(target, Target::Graph(_)) {
            return work(solver).map(Some);
        }
        solver.briefly(Self::PATIENCE, work)
    }

    /// A value that is out of reach is left out.
    fn verdicts(&self, target: &Target, solver: &mut Solver) -> Result<Vec<Verdict>> {
        match &self.vertices {
            Vertices::Positions(positions) => {
                let verdict =
                    |it| solver.budget.poll().and_then(|()| solver.verdict_within_reach(it));
                positions.iter().map(verdict).collect()
            }
            Vertices::OfGraph(vertices) => {
                let labelling = Labelling::without_remoteness(target, solver)?;
                Ok(vertices.iter().map(|&vertex| labelling.at(vertex).verdict()).collect())
            }
        }
    }

    fn of_graph(graph: &Graph, extent: SizeLimit, budget: &Budget) -> Result<Self> {
        let whole = graph.digraph();
        let fits = whole.vertex_count() <= extent.states && whole.arc_count() <= extent.options;
        let reach = if fits {
            let rows = whole.vertices().map(|v| whole.successors(v).to_vec()).collect();
            let is_cut = vec![false; whole.vertex_count()];
            Reach { states: whole.vertices().collect(), rows, is_cut }
        } else {
            let start = whole.vertices().find(|&v| !whole.successors(v).is_empty()).unwrap_or(0);
            Reach::from(start, extent, |&vertex, limit| {
                Ok(whole.successors(vertex).iter().copied().take(limit).collect())
            })?
        };
        Ok(Self {
            digraph: reach.digraph(budget)?,
            names: reach.states.iter().map(|&vertex| graph.name(vertex).into_owned()).collect(),
            start: (!fits).then_some(0),
            is_cut: reach.is_cut,
            vertices: Vertices::OfGraph(reach.states.into_iter().collect()),
        })
    }

    fn of_position(position: &Position, extent: SizeLimit, solver: &mut Solver) -> Result<Self> {
        let (start, budget) = (position.parts(), &solver.budget.clone());
        let whole = |changes: &Changes| {
            budget.poll()?;
            budget.claim::<Part>(2 * start.len())?;
            Ok(Position::from_parts(&Vec::from_iter(places(start, changes).flatten().cloned())))
        };
        let reach = Reach::from(Changes::new(), extent, |changes, limit| {
            let moves = solver.legal_moves(&whole(changes)?, limit)?.moves;
            let mut poller = budget.poller();
            let result = |it: &Move| {
                poller.tick().map(|()| after(start, changes, it.component(), it.to().parts()))
            };
            moves.iter().map(result).collect()
        })?;
        let positions: Vec<_> = reach.states.iter().map(whole).collect::<Result<_>>()?;
        let name = |position: &Position| budget.poll().map(|()| position.to_string());
        Ok(Self {
            digraph: reach.digraph(budget)?,
            names: positions.iter().map(name).collect::<Result<_>>()?,
            start: Some(0),
            is_cut: reach.is_cut,
            vertices: Vertices::Positions(positions),
        })
    }
}

/// The pieces in each place.
fn places<'a>(start: &'a [Part], changes: &'a Changes) -> impl Iterator<Item = &'a [Part]> {
    let pieces =
        |(place, part)| changes.get(&place).map_or(std::slice::from_ref(part), |it| &it[..]);
    start.iter().enumerate().map(pieces)
}

/// The position after piece number `index`, counted over all places, has moved to `pieces`.
fn after(start: &[Part], changes: &Changes, mut index: usize, pieces: &[Part]) -> Changes {
    let mut changed = changes.clone();
    for (place, before) in places(start, changes).enumerate() {
        if index < before.len() {
            let mut left = [&before[..index], pieces, &before[index + 1..]].concat();
            if left.len() > 1 {
                left.sort_by_cached_key(|piece| (piece.to_string().len(), piece.to_string()));
            }
            if left == start[place..=place] {
                changed.remove(&place);
            } else {
                changed.insert(place, left);
            }
            break;
        }
        index -= before.len();
    }
    changed
}

/// What a breadth-first walk has met.
struct Reach<S> {
    states: IndexSet<S>,
    rows: Vec<Vec<Vertex>>,
    is_cut: Vec<bool>,
}

impl<S: Clone + Eq + Hash> Reach<S> {
    /// Takes the options of one vertex after another, all or none, until some no longer fit.
    fn from(
        start: S,
        extent: SizeLimit,
        mut options: impl FnMut(&S, usize) -> Result<Vec<S>>,
    ) -> Result<Self> {
        let mut reach = Self { states: [start].into(), rows: Vec::new(), is_cut: Vec::new() };
        let (mut arcs, mut is_full) = (0, false);
        while let Some(state) = reach.states.get_index(reach.rows.len()) {
            let mut next = options(state, if is_full { 1 } else { extent.states + 1 })?;
            let new = next.iter().filter(|&state| !reach.states.contains(state)).count();
            arcs += next.len();
            is_full |= reach.states.len() + new > extent.states || arcs > extent.options;
            reach.is_cut.push(is_full && !next.is_empty());
            if is_full {
                next.truncate(if reach.rows.is_empty() { Excerpt::WIDEST_FAN } else { 0 });
            }
            let row = next.into_iter().map(|state| reach.states.insert_full(state).0 as Vertex);
            reach.rows.push(row.collect());
        }
        Ok(reach)
    }

    fn digraph(&self, budget: &Budget) -> Result<Digraph> {
        let ends = self.rows.iter().scan(0, |end, row| {
            *end += row.len() as u32;
            Some(*end)
        });
        Digraph::from_rows([0].into_iter().chain(ends).collect(), self.rows.concat(), budget)
    }
}
