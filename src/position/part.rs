//! One position of one game, with the type of the game erased.

use std::any::Any;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::engine::PartEngine;
use super::reducer::ErasedReducer;
use super::ruleset::{Heap, Heaps, MisereClass, Ruleset};
use super::theorem::{Numbers, Theorem};
use crate::base::{Budget, Game, Length, Options, Play, Result, Visit, Walk, game};
use crate::engines::label::{MoveTable, RemotenessMemo, SizeLimit, StateGraph};
use crate::engines::misere::Reduce;
use crate::graph::{Graph, Vertex};

/// A summand of a [`Position`](super::Position).
#[derive(Clone)]
pub(crate) struct Part(Arc<dyn AnyPart>);

/// The parts that one move leaves.
pub(crate) type Pieces = SmallVec<[Part; 2]>;

/// Gives the remoteness of a part of one ruleset, unless the part can split.
pub(crate) type PartRemoteness = Box<dyn FnMut(&Part, &Budget) -> Result<Option<Length>> + Send>;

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

    /// Heaps of these sizes, in the game of which this part is a [heap](Ruleset::heap).
    pub fn with_heaps(&self, sizes: &[u64]) -> Pieces {
        sizes.iter().map(|&size| self.with_heap(size).expect("the part is a heap")).collect()
    }
}

impl std::ops::Deref for Part {
    type Target = dyn AnyPart;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// [`Game`] and [`Ruleset`] for one position, as a trait object.
pub(crate) trait AnyPart: PartProperties + Any + fmt::Display + Send + Sync {
    /// Equal for parts that have the [same rules](AnyPart::same_rules).
    fn rules_hash(&self) -> u64;
    fn state_hash(&self) -> u64;
    fn same_rules(&self, other: &Part) -> bool;
    fn same_state(&self, other: &Part) -> bool;
    fn options(&self, budget: &Budget, visit: Visit<'_, Part>) -> Walk;
    fn label(&self, to: &[Part]) -> Option<String>;
    /// A new engine for every part that has the same rules as this one.
    fn engine(&self, play: Play) -> PartEngine;
    /// Lists every part that can be reached from this one.
    fn part_graph(&self, limit: SizeLimit, budget: &Budget) -> Result<PartGraph>;
    /// A new memo for every part that has the same rules as this one.
    fn remoteness(&self, play: Play) -> PartRemoteness;
    /// A new reducer for every part that has the same rules as this one.
    fn reducer(&self) -> Box<dyn Reduce<Part>>;
    /// See [`Ruleset::canonical`].
    fn canonical(&self) -> Option<Part>;
    /// A heap of the same game, if this part is a [heap](Ruleset::heap).
    fn with_heap(&self, size: u64) -> Option<Part>;
}

/// Gives a part each of these methods of its [`Ruleset`], with the state filled in.
macro_rules! forward_to_ruleset {
    ($(fn $name:ident($($state:ident)?) -> $answer:ty;)*) => {
        pub(crate) trait PartProperties {
            $(fn $name(&self) -> $answer;)*
        }

        impl<R: Ruleset> PartProperties for Typed<R> {
            $(fn $name(&self) -> $answer {
                self.rules.$name($(&self.$state)?)
            })*
        }
    };
}

forward_to_ruleset! {
    fn nim_heaps(state) -> Option<Heaps>;
    fn heap(state) -> Option<Heap<'_>>;
    fn theorem(state) -> Option<(Box<dyn Theorem>, Numbers)>;
    fn misere_class() -> MisereClass;
    fn always_ends() -> bool;
    fn is_paired(state) -> bool;
    fn option_cost(state) -> usize;
    fn graph() -> Option<Arc<Graph>>;
    fn prints_as_vertex() -> bool;
    fn board(state) -> Option<String>;
    fn likely_start(state) -> Option<String>;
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

    fn engine(&self, play: Play) -> PartEngine {
        PartEngine::new(&self.rules, &self.state, play)
    }

    fn part_graph(&self, limit: SizeLimit, budget: &Budget) -> Result<PartGraph> {
        let mut state_graph = StateGraph::default();
        state_graph.extend(&self.rules, &self.state, limit, budget)?;
        let (StateGraph { numbering, moves }, rules) = (state_graph, self.rules.clone());
        let part =
            move |number: Vertex| Part::new(&rules, numbering.states()[number as usize].clone());
        Ok(PartGraph { moves, part: Box::new(part) })
    }

    fn remoteness(&self, play: Play) -> PartRemoteness {
        let mut memo = RemotenessMemo::new(play);
        Box::new(move |part, budget| {
            let (rules, state) = part.downcast::<R>().expect("it is asked only about its own game");
            memo.of(rules, state, budget)
        })
    }

    fn reducer(&self) -> Box<dyn Reduce<Part>> {
        Box::new(ErasedReducer::<R>(self.rules.clone().reducer()))
    }

    fn canonical(&self) -> Option<Part> {
        self.rules.canonical(&self.state).map(|state| Part::new(&self.rules, state))
    }

    fn with_heap(&self, size: u64) -> Option<Part> {
        R::heap_state(size).map(|state| Part::new(&self.rules, state))
    }
}

pub(super) fn pieces<R: Ruleset>(rules: &Arc<R>, states: &[R::State]) -> Pieces {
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
