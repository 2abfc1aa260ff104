//! One position of one game, with the type of the game erased.

use std::any::Any;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::reducer;
use super::ruleset::{Heaps, MisereClass, Ruleset};
use super::theorem::{Numbers, Theorem};
use crate::base::budget::Budget;
use crate::base::engine::{Engine, Recall, Visit, VisitRanked};
use crate::base::error::Result;
use crate::base::game::{self, Game, Options, Walk};
use crate::base::value::{Length, Nimber, Outcome, Play, Value};
use crate::engines::label::{MoveTable, SizeLimit, StateGraph};
use crate::engines::misere::Reduce;
use crate::graph::Graph;
use crate::graph::Vertex;

/// A summand of a [`Position`](super::Position).
#[derive(Clone)]
pub(crate) struct Part(Arc<dyn AnyPart>);

/// The parts that one move leaves.
pub(crate) type Pieces = SmallVec<[Part; 2]>;

impl Part {
    pub fn new<R: Ruleset>(rules: &Arc<R>, state: R::State) -> Self {
        rules
            .foreign(&state)
            .unwrap_or_else(|| Self(Arc::new(Typed { rules: rules.clone(), state })))
    }

    /// The rules and the state, if this is a part of an `R`.
    pub fn downcast<R: Ruleset>(&self) -> Option<(&Arc<R>, &R::State)> {
        let typed = (&*self.0 as &dyn Any).downcast_ref::<Typed<R>>()?;
        Some((&typed.rules, &typed.state))
    }
}

impl std::ops::Deref for Part {
    type Target = dyn AnyPart;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// [`Game`] and [`Ruleset`] for one position, as a trait object.
pub(crate) trait AnyPart: Any + fmt::Display + Send + Sync {
    /// Equal for parts that have the [same rules](AnyPart::same_rules).
    fn rules_hash(&self) -> u64;
    fn state_hash(&self) -> u64;
    fn same_rules(&self, other: &Part) -> bool;
    fn same_state(&self, other: &Part) -> bool;
    fn options(&self, budget: &Budget, visit: Visit<'_, Part>) -> Walk;
    fn label(&self, to: &[Part]) -> Option<String>;
    /// A new engine for every part that has the same rules as this one.
    fn engine(&self, play: Play) -> Box<dyn Engine<Part>>;
    /// Lists every part that can be reached from this one.
    fn part_graph(&self, extent: SizeLimit, budget: &Budget) -> Result<PartGraph>;
    fn nim_heaps(&self) -> Option<Heaps>;
    fn misere_class(&self) -> MisereClass;
    fn theorem(&self) -> Option<(Box<dyn Theorem>, Numbers)>;
    /// A new reducer for every part that has the same rules as this one.
    fn reducer(&self) -> Box<dyn Reduce<Part>>;
    fn canonical(&self) -> Option<Part>;
    fn always_ends(&self) -> bool;
    fn is_paired(&self) -> bool;
    fn option_cost(&self) -> usize;
    fn graph(&self) -> Option<Arc<Graph>>;
    fn board(&self) -> Option<String>;
    fn likely_start(&self) -> Option<String>;
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.same_state(other) && self.same_rules(other)
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.state_hash());
        hasher.write_u64(self.rules_hash());
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The parts that can be reached from part number 0, and their options.
pub(crate) struct PartGraph {
    pub moves: MoveTable,
    /// The part that has a number.
    pub part: Box<dyn Fn(Vertex) -> Part + Send + Sync>,
}

/// All games as one, whose states are parts. It is slow, and for work that mixes games.
pub(crate) struct AnyGame;

impl Game for AnyGame {
    type State = Part;

    fn options(&self, part: &Part, options: &mut impl Options<Part>) -> Walk {
        let budget = options.budget().clone();
        part.options(&budget, &mut |pieces| options.sum(pieces))
    }

    fn write(&self, part: &Part, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        part.0.fmt(f)
    }
}

struct Typed<R: Ruleset> {
    rules: Arc<R>,
    state: R::State,
}

impl<R: Ruleset> fmt::Display for Typed<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.write(&self.state, f)
    }
}

impl<R: Ruleset> AnyPart for Typed<R> {
    fn rules_hash(&self) -> u64 {
        FixedState::default().hash_one((self.type_id(), &self.rules))
    }

    fn state_hash(&self) -> u64 {
        FixedState::default().hash_one(&self.state)
    }

    fn same_rules(&self, other: &Part) -> bool {
        other.downcast::<R>().is_some_and(|(rules, _)| *rules == self.rules)
    }

    fn same_state(&self, other: &Part) -> bool {
        other.downcast::<R>().is_some_and(|(_, state)| *state == self.state)
    }

    fn options(&self, budget: &Budget, visit: Visit<'_, Part>) -> Walk {
        game::walk(&self.rules, &self.state, budget, |states| visit(&pieces(&self.rules, states)))
    }

    fn label(&self, to: &[Part]) -> Option<String> {
        self.rules.label(&self.state, &states(&*self.rules, to)?)
    }

    fn engine(&self, play: Play) -> Box<dyn Engine<Part>> {
        Box::new(Erased { engine: self.rules.clone().engine(play), rules: self.rules.clone() })
    }

    fn part_graph(&self, extent: SizeLimit, budget: &Budget) -> Result<PartGraph> {
        let mut state_graph = StateGraph::default();
        state_graph.extend(&self.rules, &self.state, extent, budget)?;
        let (StateGraph { numbering, moves }, rules) = (state_graph, self.rules.clone());
        let part =
            move |number: Vertex| Part::new(&rules, numbering.states()[number as usize].clone());
        Ok(PartGraph { moves, part: Box::new(part) })
    }

    fn nim_heaps(&self) -> Option<Heaps> {
        self.rules.nim_heaps(&self.state)
    }

    fn misere_class(&self) -> MisereClass {
        self.rules.misere_class()
    }

    fn theorem(&self) -> Option<(Box<dyn Theorem>, Numbers)> {
        self.rules.theorem(&self.state)
    }

    fn reducer(&self) -> Box<dyn Reduce<Part>> {
        Box::new(reducer::Erased::<R>(self.rules.clone().reducer()))
    }

    fn canonical(&self) -> Option<Part> {
        self.rules.canonical(&self.state).map(|state| Part::new(&self.rules, state))
    }

    fn always_ends(&self) -> bool {
        R::ALWAYS_ENDS
    }

    fn is_paired(&self) -> bool {
        self.rules.is_paired(&self.state)
    }

    fn option_cost(&self) -> usize {
        self.rules.option_cost(&self.state)
    }

    fn graph(&self) -> Option<Arc<Graph>> {
        self.rules.graph()
    }

    fn board(&self) -> Option<String> {
        self.rules.board(&self.state)
    }

    fn likely_start(&self) -> Option<String> {
        self.rules.likely_start(&self.state)
    }
}

fn pieces<R: Ruleset>(rules: &Arc<R>, states: &[R::State]) -> Pieces {
    states.iter().map(|state| Part::new(rules, state.clone())).collect()
}

/// The inverse of [`pieces`].
fn states<R: Ruleset>(rules: &R, pieces: &[Part]) -> Option<Vec<R::State>> {
    let state = |piece: &Part| match piece.downcast::<R>() {
        Some((its_rules, state)) if **its_rules == *rules => Some(state.clone()),
        _ => rules.adopt(piece),
    };
    pieces.iter().map(state).collect()
}

/// A typed engine that takes and gives parts. The type is erased once a question, never per move.
struct Erased<R: Ruleset> {
    rules: Arc<R>,
    engine: Box<dyn Engine<R::State>>,
}

impl<R: Ruleset> Erased<R> {
    fn state(part: &Part) -> &R::State {
        part.downcast::<R>().expect("an engine is asked only about its own game").1
    }
}

impl<R: Ruleset> Engine<Part> for Erased<R> {
    fn method(&self) -> String {
        self.engine.method()
    }

    fn value(&mut self, part: &Part, budget: &Budget) -> Result<Value> {
        self.engine.value(Self::state(part), budget)
    }

    fn outcome(&mut self, part: &Part, budget: &Budget) -> Result<Outcome> {
        self.engine.outcome(Self::state(part), budget)
    }

    fn is_worth(&mut self, part: &Part, target: Nimber, budget: &Budget) -> Result<bool> {
        self.engine.is_worth(Self::state(part), target, budget)
    }

    fn recall(&mut self, part: &Part, budget: &Budget) -> Result<Recall> {
        self.engine.recall(Self::state(part), budget)
    }

    fn options_worth(
        &mut self,
        part: &Part,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, Part>,
    ) -> Walk {
        let mut visit = |states: &[R::State]| visit(&pieces(&self.rules, states));
        self.engine.options_worth(Self::state(part), target, budget, &mut visit)
    }

    fn is_endless(&self, part: &Part) -> bool {
        self.engine.is_endless(Self::state(part))
    }

    fn ranked_options(
        &mut self,
        part: &Part,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, Part>,
    ) -> Walk {
        let mut visit = |states: &[R::State], rank| visit(&pieces(&self.rules, states), rank);
        self.engine.ranked_options(Self::state(part), target, budget, &mut visit)
    }

    fn level(&mut self, part: &Part, budget: &Budget) -> Result<u32> {
        self.engine.level(Self::state(part), budget)
    }

    fn remoteness(&mut self, part: &Part, budget: &Budget) -> Result<Option<Length>> {
        self.engine.remoteness(Self::state(part), budget)
    }

    fn splits(&mut self, part: &Part, budget: &Budget) -> Result<bool> {
        self.engine.splits(Self::state(part), budget)
    }

    fn as_any(&mut self) -> Option<&mut dyn Any> {
        self.engine.as_any()
    }
}
