//! A game with the types of its arguments. Code is made for each.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::feedback::Universes;
use super::runtime::{keys, objects};
use super::types::Fixed;
use super::{Fault, Memory, Program, Type};
use crate::base::{Budget, Error, Result};
use crate::position::{Part, Position};
use crate::rules::game::{Registry, State};
use crate::rules::interpreter::{Arguments, Callable, Interpreter};
use crate::rules::module::Module;
use crate::rules::object::{Items, Object};
use crate::rules::{Builtin, Host};

/// The most integers that a position may hold, to count as a point.
pub(crate) const MAX_COORDINATES: usize = 24;

/// A longer tuple is taken for a table that does not change during play.
pub(super) const MAX_POINT_TUPLE: usize = 16;

pub(crate) type Point = SmallVec<[i64; 4]>;

/// As integers, `f(5, (2, True), "ab")` has the types `[Int, Record[Int, Bool], Constant]` and the
/// point `[5, 2, 1]`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub(super) game: Callee,
    pub types: Vec<Type>,
}

#[derive(Clone)]
pub(super) enum Callee {
    /// A variant of a game. The file holds its own compiled code, which must not keep it alive.
    Rule { module: Weak<Module>, variant: usize, name: Arc<str> },
    /// Its last arguments have these names. With `has_rest`, a tuple of more comes before them.
    Builtin { host: Arc<dyn Host>, builtin: Builtin, keywords: Vec<String>, has_rest: bool },
    /// A constant, which takes no arguments.
    Position(Position),
}

impl Callee {
    pub fn rule(module: &Module, variant: usize) -> Self {
        let name = (*module.games[module.registry.variant(variant).game].function.name).into();
        Self::Rule { module: module.this.clone(), variant, name }
    }

    /// `object` as a type of its own.
    pub fn constant(&self, object: &Object) -> Option<Type> {
        let term = object.to_term(&Budget::new()).ok()?;
        let key = match self {
            Self::Rule { module, .. } => {
                let (registry, mut key) = (&module.upgrade()?.registry, Vec::new());
                State::new(0, &[object.copy()], registry, &mut key).ok()?;
                key[1..].into()
            }
            _ => term.to_string().into_bytes().into(),
        };
        Some(Type::Constant(Fixed { term, key }.into()))
    }
}

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Rule { module: a, variant: x, .. },
                Self::Rule { module: b, variant: y, .. },
            ) => a.ptr_eq(b) && x == y,
            (
                Self::Builtin { builtin: a, keywords: x, has_rest: s, .. },
                Self::Builtin { builtin: b, keywords: y, has_rest: t, .. },
            ) => (a.name, x, s) == (b.name, y, t),
            (Self::Position(a), Self::Position(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Callee {}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Rule { variant, .. } => variant.hash(hasher),
            Self::Builtin { builtin, .. } => builtin.name.hash(hasher),
            Self::Position(position) => position.hash(hasher),
        }
    }
}

impl Signature {
    /// The signature of the state `key` with its integers as coordinates, and all else as constants.
    pub(in crate::rules) fn of_integers(module: &Module, key: &[u8]) -> Option<(Self, Point)> {
        fn shape(object: &Object, game: &Callee, point: &mut Point) -> Option<Type> {
            match object {
                Object::Int(_) | Object::False | Object::True => {
                    point.push(object.as_integer()? as i64);
                    Type::of(object)
                }
                Object::Tuple(items) if items.len() <= MAX_POINT_TUPLE => {
                    let fields = items.iter().map(|item| shape(item, game, point));
                    fields.collect::<Option<_>>().map(Type::Record)
                }
                _ => game.constant(object),
            }
        }
        let (variant, arguments) = module.registry.decode(key);
        let (game, mut point) = (Callee::rule(module, variant), Point::new());
        let types = arguments.map(|it| shape(&it, &game, &mut point)).collect::<Option<_>>()?;
        (point.len() <= MAX_COORDINATES).then_some((Self { game, types }, point))
    }

    /// The same, if `part` is a position of a rule file's game.
    pub fn of_part(part: &Part) -> Option<(Self, Point)> {
        let (module, state) = part.downcast::<Module>()?;
        Self::of_integers(module, state.key()?)
    }

    /// The signature of the state `key`, with collections of any size.
    pub(in crate::rules) fn of_any(module: &Module, key: &[u8]) -> Option<Self> {
        let (variant, arguments) = module.registry.decode(key);
        let game = Callee::rule(module, variant);
        let type_of = |argument: Object| match argument {
            Object::Graph(_) => game.constant(&argument),
            _ => Type::of(&argument).filter(Type::is_data),
        };
        Some(Self { types: arguments.map(type_of).collect::<Option<_>>()?, game })
    }

    /// The least signature that has the positions of both.
    pub(in crate::rules) fn join(&self, other: &Self) -> Option<Self> {
        if self.game != other.game || self.types.len() != other.types.len() {
            return None;
        }
        let types =
            self.types.iter().zip(&other.types).map(|(a, b)| a.join(b).filter(Type::is_data));
        Some(Self { game: self.game.clone(), types: types.collect::<Option<_>>()? })
    }

    pub fn name(&self) -> &str {
        match &self.game {
            Callee::Rule { name, .. } => name,
            Callee::Builtin { builtin, .. } => builtin.name,
            Callee::Position(_) => "position",
        }
    }

    /// The number of the variant, if this is a game of a rule file.
    #[inline]
    pub fn variant(&self) -> Option<usize> {
        if let Callee::Rule { variant, .. } = self.game { Some(variant) } else { None }
    }

    pub(in crate::rules) fn module(&self) -> Option<Arc<Module>> {
        if let Callee::Rule { module, .. } = &self.game { module.upgrade() } else { None }
    }

    /// How many words its arguments take.
    pub fn width(&self) -> usize {
        self.types.iter().map(Type::width).sum()
    }

    /// For each coordinate, whether it lies inside a tuple.
    pub fn is_nested(&self) -> Vec<bool> {
        let of = |ty: &Type| std::iter::repeat_n(matches!(ty, Type::Record(_)), ty.width());
        self.types.iter().flat_map(of).collect()
    }

    /// Sets `point` to the coordinates of the state `key`, and says whether it has this signature.
    #[inline]
    pub fn locate(&self, key: &[u8], point: &mut Point) -> bool {
        let decoded = self.decode(key, &Universes::NONE, &mut Memory::default(), point);
        matches!(decoded, Ok(true))
    }

    /// Puts the state `key` in `memory` and its words in `words`, and says whether it has this signature.
    #[inline]
    pub(in crate::rules) fn read_key(
        &self,
        key: &[u8],
        program: &Program,
        memory: &mut Memory,
        words: &mut Point,
    ) -> Result<bool, Fault> {
        self.decode(key, &program.universes, memory, words)
    }

    #[inline]
    fn decode(
        &self,
        key: &[u8],
        universes: &Universes,
        memory: &mut Memory,
        words: &mut Point,
    ) -> Result<bool, Fault> {
        let Some(variant) = self.variant() else { return Ok(false) };
        keys::decode(key, variant, &self.types, universes, memory, words)
    }

    /// Appends the key of the position in `words`. For a game of no rule file, it only tells positions apart.
    #[inline]
    pub(in crate::rules) fn write_key(
        &self,
        words: &[i64],
        program: &Program,
        memory: &[i64],
        key: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        keys::encode(
            self.variant().unwrap_or(0),
            &self.types,
            words,
            &program.universes,
            memory,
            key,
        )
    }

    /// The state at `point`, of a game in a rule file.
    #[cfg(feature = "jit")]
    pub(in crate::rules) fn state(&self, point: &[i64]) -> Result<State> {
        let (module, variant) = self.module().zip(self.variant()).ok_or_else(no_position)?;
        let arguments = self.arguments(point, &Universes::NONE, &[])?;
        state(variant, &arguments, &module.registry)
    }

    /// The position at `point`.
    pub fn position(&self, point: &[i64], budget: &Budget) -> Result<Position> {
        self.call(self.arguments(point, &Universes::NONE, &[])?, budget)
    }

    /// The position in `words`.
    pub(in crate::rules) fn position_in(
        &self,
        words: &[i64],
        program: &Program,
        memory: &[i64],
        budget: &Budget,
    ) -> Result<Position> {
        self.call(self.arguments(words, &program.universes, memory)?, budget)
    }

    fn arguments(&self, words: &[i64], universes: &Universes, memory: &[i64]) -> Result<Items> {
        objects::Reader { universes, memory }.all(&self.types, words).ok_or_else(no_position)
    }

    fn call(&self, arguments: Items, budget: &Budget) -> Result<Position> {
        match &self.game {
            Callee::Rule { module, variant, .. } => {
                let module = module.upgrade().ok_or_else(no_position)?;
                Ok(Part::new(&module, state(*variant, &arguments, &module.registry)?).into())
            }
            Callee::Builtin { host, builtin, keywords, has_rest } => {
                let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
                let mut positional = positional.to_vec();
                let rest = positional.pop_if(|_| *has_rest);
                positional.extend(rest.iter().flat_map(super::types::entries));
                let positional = &positional;
                let keywords =
                    Vec::from_iter(keywords.iter().map(String::as_str).zip(named.iter().cloned()));
                let arguments = Arguments { positional, keywords: &keywords };
                let called = Interpreter::new(&**host, budget)
                    .call_with(&Callable::Host(*builtin).into(), arguments);
                called?.into_position().map_err(|_| no_position())
            }
            Callee::Position(position) => Ok(position.clone()),
        }
    }
}

fn state(variant: usize, arguments: &[Object], registry: &Registry) -> Result<State> {
    State::new(variant, arguments, registry, &mut Vec::new())
}

fn no_position() -> Error {
    Error::input("compiled code gave something that is not a position")
}
