//! Every position of a game, labelled.

use std::borrow::Cow;
use std::fmt;

use super::game_graph::{GameGraph, part_graphs};
use super::{Solver, Summary, Target, Verdict};
use crate::base::{Budget, Error, Length, Outcome, Play, Result, Value};
use crate::engines::label::{MoveTable, Remoteness, SizeLimit, StateGraph, VertexValues};
use crate::graph::{Digraph, Vertex};
use crate::position::{AnyGame, Position};

/// The outcome, value and remoteness of every position of a game or vertex of a graph.
///
/// ```
/// let labelling = grundy::Solver::new().label(&"race(target=6)".parse()?)?;
/// let losing = labelling.iter().filter(|label| label.outcome() == grundy::Outcome::P);
/// let names: Vec<_> = losing.map(|label| label.name().into_owned()).collect();
/// assert_eq!(names, ["race(2, target=6)", "race(6, target=6)"]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Labelling {
    pub(crate) graph: GameGraph,
    pub(crate) play: Play,
    labels: Labels,
}

enum Labels {
    /// Each vertex is a whole position, and each arc a move.
    Positions { values: VertexValues, remoteness: Option<Remoteness> },
    /// The game splits. Each vertex is a part, with an arc to every piece that a move can leave.
    Parts { moves: MoveTable, verdicts: Vec<Verdict>, longest_game: Option<u64> },
}

impl Labelling {
    pub(crate) fn of(target: &Target, solver: &mut Solver) -> Result<Self> {
        let mut labelling = Self::without_remoteness(target, solver)?;
        if let Labels::Positions { remoteness, .. } = &mut labelling.labels {
            *remoteness =
                Some(Remoteness::of(labelling.graph.digraph(), solver.play, &solver.budget)?);
        }
        Ok(labelling)
    }

    /// Enough for a summary.
    pub(crate) fn without_remoteness(target: &Target, solver: &mut Solver) -> Result<Self> {
        let (play, budget) = (solver.play, &solver.budget);
        let graph = match target {
            Target::Graph(_) => GameGraph::of(target, budget)?,
            Target::Position(position) => {
                let part_graphs = part_graphs(position, budget)?;
                if part_graphs.iter().any(|part_graph| part_graph.moves.splits()) {
                    drop(part_graphs);
                    return Self::of_parts(position, solver);
                }
                GameGraph::product(part_graphs, budget)?
            }
        };
        let values = VertexValues::of(graph.digraph(), play, budget)?;
        Ok(Self { graph, play, labels: Labels::Positions { values, remoteness: None } })
    }

    fn of_parts(position: &Position, solver: &mut Solver) -> Result<Self> {
        let Solver { planner, play, budget, .. } = solver;
        let mut state_graph = StateGraph::default();
        let starts = position
            .parts()
            .iter()
            .map(|part| state_graph.extend(&AnyGame, part, SizeLimit::FULL, budget));
        let starts: Vec<_> = starts.collect::<Result<_>>()?;
        let StateGraph { numbering, moves } = state_graph;
        let verdicts = numbering
            .states()
            .iter()
            .map(|part| planner.verdict(&part.clone().into(), *play, budget));
        let verdicts = verdicts.collect::<Result<_>>()?;
        let digraph = moves.dependencies(budget)?;
        let longest_game = longest_game(&starts, &moves, &digraph, budget)?;
        let position = move |vertex: Vertex| numbering.states()[vertex as usize].clone().into();
        let graph = GameGraph::Reached(digraph, Box::new(position));
        Ok(Self { graph, play: *play, labels: Labels::Parts { moves, verdicts, longest_game } })
    }

    /// The label of each position: those of a graph in its own order, those of a game from the start.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Label<'_>> {
        self.graph.digraph().vertices().map(|vertex| self.at(vertex))
    }

    pub(crate) fn at(&self, vertex: Vertex) -> Label<'_> {
        Label { labelling: self, vertex }
    }

    /// Whether the game splits, so that the labels are those of parts.
    pub(crate) fn is_of_parts(&self) -> bool {
        matches!(self.labels, Labels::Parts { .. })
    }

    pub(crate) fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.iter().for_each(|label| summary.add(&label.verdict()));
        summary
    }

    pub(crate) fn move_count(&self) -> usize {
        match &self.labels {
            Labels::Positions { .. } => self.graph.digraph().arc_count(),
            Labels::Parts { moves, .. } => moves.option_count(),
        }
    }

    /// The most moves that a game can last, or `None` if there is a cycle.
    pub(crate) fn longest_game(&self) -> Option<u64> {
        match &self.labels {
            Labels::Positions { values, .. } => values.longest_game().map(u64::from),
            Labels::Parts { longest_game, .. } => *longest_game,
        }
    }
}

/// The longest game from the sum of `starts`. Each piece of a split is played out in turn.
fn longest_game(
    starts: &[Vertex],
    moves: &MoveTable,
    digraph: &Digraph,
    budget: &Budget,
) -> Result<Option<u64>> {
    let mut longest = vec![0u64; moves.len()];
    let total = |parts: &[Vertex], longest: &[u64]| {
        parts.iter().try_fold(0u64, |sum, &part| sum.checked_add(longest[part as usize]))
    };
    let too_long = || Error::too_large("the game can last more than 2^64 moves");
    for component in digraph.strong_components(budget)?.iter() {
        let part = component[0];
        if component.len() > 1 || digraph.successors(part).contains(&part) {
            return Ok(None);
        }
        for pieces in moves.options(part) {
            let length = total(pieces, &longest)
                .and_then(|rest| rest.checked_add(1))
                .ok_or_else(too_long)?;
            longest[part as usize] = longest[part as usize].max(length);
        }
    }
    total(starts, &longest).ok_or_else(too_long).map(Some)
}

impl fmt::Debug for Labelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// What a [`Labelling`] says of one position.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    labelling: &'a Labelling,
    pub(crate) vertex: Vertex,
}

impl<'a> Label<'a> {
    /// The position as it prints, or the name of the vertex.
    pub fn name(&self) -> Cow<'a, str> {
        self.labelling.graph.name(self.vertex)
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.verdict().outcome
    }

    /// The value, which is `None` for misère play that can go on for ever.
    pub fn value(&self) -> Option<Value> {
        self.verdict().value
    }

    /// The number of moves left when the winner hurries and the loser stalls. It is `None` for a
    /// draw, and in a game that splits.
    pub fn remoteness(&self) -> Option<u32> {
        self.length().and_then(Length::moves)
    }

    #[inline]
    pub(crate) fn verdict(&self) -> Verdict {
        let Labelling { graph, play, labels } = self.labelling;
        match labels {
            Labels::Positions { values, .. } => {
                let is_endless = *play == Play::Misere && values.is_endless(self.vertex);
                Verdict::new(values.value(graph.digraph(), self.vertex), *play, is_endless)
            }
            Labels::Parts { verdicts, .. } => verdicts[self.vertex as usize].clone(),
        }
    }

    pub(crate) fn length(&self) -> Option<Length> {
        match &self.labelling.labels {
            Labels::Positions { remoteness, .. } => {
                Some(remoteness.as_ref()?.get(self.vertex).into())
            }
            Labels::Parts { .. } => None,
        }
    }

    /// The options, each as the vertices whose sum it is.
    pub(crate) fn options(&self) -> Box<dyn ExactSizeIterator<Item = &'a [Vertex]> + 'a> {
        match &self.labelling.labels {
            Labels::Positions { .. } => {
                Box::new(self.labelling.graph.digraph().successors(self.vertex).chunks(1))
            }
            Labels::Parts { moves, .. } => Box::new(moves.options(self.vertex)),
        }
    }
}

impl fmt::Debug for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?}", self.name(), self.verdict())
    }
}
