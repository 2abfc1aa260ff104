//! Labels the states of a game that can reach a cycle, one strong component at a time.
//!
//! What lies beyond a component matters only by its value, so a game that both splits and loops is
//! still solved part by part.

use std::hash::Hash;

use super::VertexValues;
use super::labels::Labels;
use super::memo_search::{Interruption, Shortcut, stored};
use super::state_graph::{MoveTable, SizeLimit, StateGraph};
use crate::base::engine::ProgressRank;
use crate::base::memo::Numbering;
use crate::base::{Budget, Error, Game, Memo, Nimber, Play, Result, Value};
use crate::graph::{Digraph, Vertex};

/// The states from which play can go on for ever.
pub(super) struct CyclicLabels<S> {
    labels: Memo<S, CyclicLabel>,
    components: u64,
}

struct CyclicLabel {
    value: Value,
    counter: u32,
    level: u32,
    /// Shared by the states that can all reach each other.
    component: u64,
}

impl<S> Default for CyclicLabels<S> {
    fn default() -> Self {
        Self { labels: Memo::default(), components: 0 }
    }
}

impl<S: Clone + Eq + Hash> CyclicLabels<S> {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline]
    pub fn value(&self, state: &S) -> Option<&Value> {
        self.labels.get(state).map(|label| &label.value)
    }

    pub fn level(&self, state: &S) -> u32 {
        self.labels.get(state).map_or(0, |label| label.level)
    }

    pub fn rank(&self, from: &S, to: &[S]) -> ProgressRank {
        let Some(from) = self.labels.get(from) else { return ProgressRank::IRREVERSIBLE };
        let mut pieces = to.iter().filter_map(|piece| self.labels.get(piece));
        match pieces.find(|to| to.component == from.component) {
            Some(to) => ProgressRank::reversible(from.level, from.counter, to.counter),
            None => ProgressRank::irreversible(from.level),
        }
    }

    /// Labels all that `start` reaches. States from which play always ends go into `ending`.
    pub fn label<G: Game<State = S>>(
        &mut self,
        game: &G,
        start: &S,
        play: Play,
        ending: &mut impl Labels<G>,
        shortcut: &mut impl Shortcut<S>,
        budget: &Budget,
    ) -> Result<Option<Interruption>> {
        // 1. List the states that are not labelled yet, with their moves.
        let mut state_graph = StateGraph::default();
        let is_labelled = |state: &S| {
            if ending.get(state).is_some() || self.value(state).is_some() {
                return Ok(true);
            }
            match shortcut.value(state, budget)?.map(stored) {
                Some(Ok(value)) => ending.insert(state, value, budget).map(|()| true),
                _ => Ok(false),
            }
        };
        state_graph.extend_up_to(game, start, is_labelled, SizeLimit::FULL, budget)?;
        if play == Play::Misere && state_graph.moves.splits() {
            return Ok(Some(Interruption::MisereSplit));
        }
        // 2. Find the strong components. Each comes after all that it leads to.
        let states = state_graph.numbering.states();
        let dependencies = state_graph.moves.dependencies(budget)?;
        let components = dependencies.strong_components(budget)?;
        budget.claim::<Value>(states.len())?;
        let mut labeller = ComponentLabeller {
            moves: &state_graph.moves,
            play,
            values: vec![0.into(); states.len()],
        };
        // The level of each state that can reach a cycle.
        let mut levels = vec![None; states.len()];
        let mut poller = budget.poller();
        // 3. Label each from the values beyond it.
        for members in components.iter() {
            poller.tick()?;
            let first = members[0];
            let state = &states[first as usize];
            if let Some(value) = ending.get(state) {
                labeller.values[first as usize] = u64::from(value).into();
                continue;
            }
            if let Some(label) = self.labels.get(state) {
                labeller.values[first as usize] = label.value.clone();
                levels[first as usize] = Some(label.level);
                continue;
            }
            let successors = dependencies.successors(first);
            let is_cycle = members.len() > 1 || successors.contains(&first);
            let is_member = |part| components.index_of(part) == components.index_of(first);
            let mut level = members
                .iter()
                .flat_map(|&member| dependencies.successors(member))
                .filter_map(|&part| levels[part as usize])
                .max();
            let labels = if is_cycle {
                let splits_off = labeller.splits_off_pieces(members, is_member);
                level = Some(level.unwrap_or(0) + u32::from(splits_off));
                labeller.label_cycle(members, is_member, splits_off, budget)?
            } else {
                vec![(labeller.label_single(first), 0)]
            };
            // A component is stored whole or not at all: later searches stop at labelled states.
            self.labels.reserve(members.len(), budget)?;
            self.components += 1;
            for (&member, (value, counter)) in members.iter().zip(labels) {
                let state = states[member as usize].clone();
                labeller.values[member as usize] = value.clone();
                levels[member as usize] = level;
                match value.finite().filter(|_| level.is_none()) {
                    Some(value) => ending.insert(&state, stored(value)?, budget)?,
                    None => {
                        let (level, component) = (level.unwrap_or(0), self.components);
                        let label = CyclicLabel { value, counter, level, component };
                        self.labels.insert(state, label, budget)?;
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Numbered states, with the values of the components labelled so far.
struct ComponentLabeller<'a> {
    moves: &'a MoveTable,
    play: Play,
    values: Vec<Value>,
}

/// A state of the component being labelled, or none, beside the value of all that has been split
/// off.
type Node = (Option<Vertex>, Value);

impl ComponentLabeller<'_> {
    fn value_of(&self, parts: &[Vertex]) -> Value {
        self.play.add(parts.iter().map(|&part| self.values[part as usize].clone()))
    }

    fn label_single(&self, state: Vertex) -> Value {
        let options: Vec<_> = self.moves.options(state).map(|parts| self.value_of(parts)).collect();
        if options.is_empty() { self.play.end_value().into() } else { Value::of_options(&options) }
    }

    /// Whether some move stays in a strong component and splits off other pieces.
    fn splits_off_pieces(&self, members: &[Vertex], is_member: impl Fn(Vertex) -> bool) -> bool {
        let mut options = members.iter().flat_map(|&member| self.moves.options(member));
        options.any(|parts| parts.len() > 1 && parts.iter().any(|&part| is_member(part)))
    }

    /// The value and counter of each member of a strong component.
    fn label_cycle(
        &self,
        members: &[Vertex],
        is_member: impl Fn(Vertex) -> bool + Copy,
        splits_off: bool,
        budget: &Budget,
    ) -> Result<Vec<(Value, u32)>> {
        let alone = members.iter().map(|&member| (Some(member), 0.into()));
        let mut labels = self.label_nodes(alone, is_member, budget)?;
        if splits_off {
            // A counter must be valid whatever has been split off. That of the member beside a Nim
            // heap of its own value is, since every P-position with the member in it reduces to
            // that.
            let heap = |value: &Value| value.finite().unwrap_or_default().into();
            let lost = members.iter().zip(&labels).map(|(&it, (value, _))| (Some(it), heap(value)));
            let lost = self.label_nodes(lost, is_member, budget)?;
            labels.iter_mut().zip(lost).for_each(|(label, (_, counter))| label.1 = counter);
        }
        Ok(labels)
    }

    /// The value and counter of each of some distinct nodes.
    fn label_nodes(
        &self,
        starts: impl ExactSizeIterator<Item = Node>,
        is_member: impl Fn(Vertex) -> bool,
        budget: &Budget,
    ) -> Result<Vec<(Value, u32)>> {
        let (count, mut nodes) = (starts.len() as Vertex, Numbering::<Node>::default());
        for start in starts {
            nodes.number(&start, budget)?;
        }
        let (mut arcs, mut from, mut poller) = (Vec::new(), 0, budget.poller());
        while let Some((state, beside)) = nodes.states().get(from as usize).cloned() {
            let mut add_arc = |to: Node| {
                arcs.push((from, nodes.number(&to, budget)?));
                poller.tick()
            };
            for parts in state.into_iter().flat_map(|state| self.moves.options(state)) {
                let (inside, outside): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|&&part| is_member(part));
                add_arc(match inside[..] {
                    [] => (None, beside.clone() + self.value_of(parts)),
                    [part] if outside.is_empty() => (Some(part), beside.clone()),
                    [part] => (Some(part), beside.clone() + self.value_of(&outside)),
                    _ => return Err(grows_without_end()),
                })?;
            }
            // The simplest game of a value stands for every game of that value.
            match (beside.finite(), beside.exits()) {
                (Some(Nimber(heap)), _) => {
                    (0..heap).try_for_each(|left| add_arc((state, left.into())))?
                }
                (_, exits) => {
                    exits
                        .into_iter()
                        .flatten()
                        .try_for_each(|&exit| add_arc((state, exit.into())))?;
                    add_arc((state, beside.clone()))?;
                }
            }
            from += 1;
        }
        let graph = Digraph::from_arcs(nodes.states().len(), arcs, budget)?;
        let values = VertexValues::of(&graph, Play::Normal, budget)?;
        let label = |node| (values.value(&graph, node), values.counter(node));
        Ok((0..count).map(label).collect())
    }
}

fn grows_without_end() -> Error {
    Error::too_large("the game grows without end")
        .note("a position can split into several parts that can each lead back to it")
}
