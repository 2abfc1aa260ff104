//! A rule file as one [`Game`], whose states say which of the file's games they belong to.
//!
//! Games that call each other therefore share one search, which also finds cycles through several.

mod call;
mod compiled;
mod engine;
mod function;
mod keyed;
mod label;
mod parts;
mod registry;
mod saved_keys;
pub(super) mod state;
mod theorem;
mod walk;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::lines::LineEngine;
use super::module::Module;
use super::object::Object;
use crate::base::{Budget, Engine, Game, Options, Play, Result, Walk};
use crate::engines::search::{KeyedSearch, Portfolio};
use crate::position::{Numbers, Part, Ruleset, Theorem};
pub(crate) use call::{bits_of, call_of};
pub(super) use compiled::{Programs, Walkers};
pub(super) use function::GameFunction;
pub(crate) use label::{label_of, options_with_labels};
pub(super) use parts::Parts;
pub(super) use registry::Registry;
pub(super) use state::State;
use state::{Decoder, Encoder, StateView};
pub(super) use walk::{HOW_TO_END, returned_no_options};

impl State {
    /// The state of a variant with these arguments. `key` is a scratch buffer.
    #[inline]
    pub(super) fn new(
        variant: usize,
        arguments: &[Object],
        registry: &Registry,
        key: &mut Vec<u8>,
    ) -> Result<Self> {
        encode(variant, arguments, registry, key).map(|_| Self::of_key(key))
    }
}

/// Writes `key`, and returns the bytes that decoding it will allocate.
#[inline]
fn encode(
    variant: usize,
    arguments: &[Object],
    registry: &Registry,
    key: &mut Vec<u8>,
) -> Result<usize> {
    key.clear();
    let mut encoder = Encoder::new(key, registry);
    encoder.number(variant as u128);
    encoder.objects(arguments, 0)?;
    Ok(encoder.decoded_bytes())
}

/// Checks that a key can be decoded within the budget. Decoding itself cannot fail.
#[inline]
fn reserve(bytes: usize, budget: &Budget) -> Result<()> {
    const WORTH_CHECKING: usize = 1 << 14;
    if bytes < WORTH_CHECKING {
        Ok(())
    } else {
        budget.claim::<u8>(bytes).and_then(|()| budget.poll())
    }
}

impl Registry {
    /// The variant and the arguments that a key stands for.
    #[inline]
    pub(super) fn decode<'a>(
        &'a self,
        key: &'a [u8],
    ) -> (usize, impl Iterator<Item = Object> + 'a) {
        let mut decoder = Decoder { rest: key, registry: self };
        (decoder.number() as usize, decoder)
    }
}

impl Game for Module {
    type State = State;

    #[inline]
    fn options(&self, state: &State, options: &mut impl Options<State>) -> Walk {
        let budget = options.budget().clone();
        match state.view() {
            StateView::Key(key) => {
                self.walk_keys(key, &budget, &mut |parts| match parts.only_key() {
                    Some(key) => options.one(State::of_key(key)),
                    None => options.sum(&SmallVec::<[State; 2]>::from_iter(parts.states())),
                })
            }
            StateView::Foreign(part) => part.options(&budget, &mut |pieces| {
                options.sum(&pieces.iter().cloned().map(State::Foreign).collect::<Vec<_>>())
            }),
        }
    }

    fn write(&self, state: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments = match state.view() {
            StateView::Key(key) => Decoder { rest: key, registry: &self.registry },
            StateView::Foreign(part) => return write!(f, "{part}"),
        };
        let variant = self.registry.variant(arguments.number() as usize);
        let function = &self.games[variant.game].function;
        write!(f, "{}(", function.name)?;
        let mut comma = "";
        for index in 0.. {
            if function.parameters.variadic && index == function.parameters.positional {
                arguments.open();
            }
            if arguments.rest.is_empty() {
                break;
            }
            f.write_str(std::mem::replace(&mut comma, ", "))?;
            arguments.write(f)?;
        }
        for rule in &variant.written {
            write!(f, "{}{rule}", std::mem::replace(&mut comma, ", "))?;
        }
        f.write_str(")")
    }

    /// For callers that have no budget and cannot fail. Commands use [`label_of`] first.
    fn label(&self, from: &State, to: &[State]) -> Option<String> {
        let budget = Budget::new().with_time(std::time::Duration::from_secs(10));
        label::find(self, from, to, &budget).ok()?
    }
}

/// The engine that needs to know nothing but the moves.
fn search(module: Arc<Module>, play: Play) -> Box<dyn Engine<State>> {
    match play {
        Play::Normal => {
            let pruned = KeyedSearch::new(module.clone(), play);
            Box::new(Portfolio::new(module, pruned, |module| {
                Box::new(engine::RuleEngine::new(module, Play::Normal))
            }))
        }
        Play::Misere => Box::new(engine::RuleEngine::new(module, play)),
    }
}

impl Ruleset for Module {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<State>> {
        let engine = LineEngine::before(self.clone(), play, search);
        match play {
            Play::Normal => theorem::TheoremEngine::before(self, engine),
            Play::Misere => engine,
        }
    }

    fn theorem(&self, state: &State) -> Option<(Box<dyn Theorem>, Numbers)> {
        let theorem = self.new_theorem?();
        self.numbers(&*theorem, state).map(|numbers| (theorem, numbers))
    }

    fn option_cost(&self, state: &State) -> usize {
        self.theorem(state).map_or(1, |(theorem, numbers)| theorem.option_cost(&numbers))
    }

    fn foreign(&self, state: &State) -> Option<Part> {
        if let State::Foreign(part) = state { Some(part.clone()) } else { None }
    }

    fn adopt(&self, part: &Part) -> Option<State> {
        Some(match part.downcast::<Self>() {
            Some((module, state)) if **module == *self => state.clone(),
            _ => State::Foreign(part.clone()),
        })
    }
}

/// States are numbered by the file that made them, so a file equals only itself.
impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Module {}

/// By name, so that tables are laid out alike in every run.
impl Hash for Module {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.top_level.source.file.hash(hasher);
    }
}
