//! The values that programs compute with. They belong to one thread.

mod convert;
mod dict;
mod format;
pub(super) mod number;
pub(super) mod order;
mod percent;
mod set;
mod spec;
mod text;
pub(super) mod traversal;

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::game::GameFunction;
use super::interpreter::{Callable, Closure, Stream};
use super::library::Native;
use crate::base::stack;
use crate::base::{Error, Result};
use crate::graph::Graph;
use crate::position::Position;
pub(super) use dict::{Dict, View, ViewKind};
pub(super) use order::Key;
pub(super) use percent::percent_format;
pub(super) use set::SortedSet;
pub(super) use spec::format_field;
pub(super) use text::Text;

/// A Python value. Every payload is one integer or pointer, so that it travels in two registers.
#[derive(Clone, Default)]
pub(super) enum Object {
    /// The content of a variable that has not been assigned.
    #[default]
    Unbound,
    None,
    False,
    True,
    Int(i64),
    Float(FloatBits),
    Native(&'static Native),
    /// An integer that does not fit in 64 bits.
    Wide(Rc<i128>),
    Str(Rc<Text>),
    Tuple(Rc<Items>),
    List(Rc<RefCell<Items>>),
    Set(Rc<SortedSet>),
    Dict(Rc<RefCell<Dict>>),
    View(Rc<View>),
    Range(Rc<IntRange>),
    Iterator(Rc<Stream>),
    Function(Rc<Closure>),
    Callable(Rc<Callable>),
    Game(Rc<GameFunction>),
    Position(Rc<Position>),
    Graph(Arc<Graph>),
    /// The content of a variable that an inner function shares.
    Cell(Rc<RefCell<Object>>),
}

/// The bits of a float.
#[derive(Clone, Copy)]
pub(super) struct FloatBits(u64);

impl FloatBits {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Object {
    pub fn tuple(items: impl Into<Items>) -> Self {
        Self::Tuple(Rc::new(items.into()))
    }

    pub fn pair(first: Self, second: Self) -> Self {
        Self::tuple(Items::from_iter([first, second]))
    }

    pub fn list(items: impl Into<Items>) -> Self {
        Self::List(Rc::new(RefCell::new(items.into())))
    }

    pub fn size(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// Whether dropping it does nothing.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        use Object::*;
        matches!(self, Unbound | None | False | True | Int(_) | Float(_) | Native(_))
    }

    /// Drops it, without a call in the usual case.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_plain() {
            std::mem::forget(self);
        }
    }

    /// Clones it, without a call in the usual cases.
    #[inline(always)]
    pub fn copy(&self) -> Self {
        match self {
            Self::Int(number) => Self::Int(*number),
            Self::Tuple(items) => Self::Tuple(items.clone()),
            _ => self.clone(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Unbound | Self::None | Self::Cell(_) => "NoneType",
            Self::False | Self::True => "bool",
            Self::Int(_) | Self::Wide(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Set(set) if set.is_frozen => "frozenset",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::View(_) => "dict view",
            Self::Range(_) => "range",
            Self::Iterator(_) => "iterator",
            Self::Native(_) | Self::Function(_) | Self::Callable(_) => "function",
            Self::Game(_) => "game",
            Self::Position(_) => "position",
            Self::Graph(_) => "graph",
        }
    }

    /// The name of the game that this is, if it is one.
    pub fn game_name(&self) -> Option<&str> {
        match self {
            Self::Game(game) => Some(&game.closure.function.name),
            Self::Callable(callable) => match **callable {
                Callable::Host(builtin) if builtin.is_game => Some(builtin.name),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type with its article, for a message.
    pub fn a_type(&self) -> String {
        match self.type_name() {
            "NoneType" => "None".into(),
            name if name.starts_with('i') => format!("an {name}"),
            name => format!("a {name}"),
        }
    }

    /// The error for a value that should have been `wanted`.
    #[cold]
    pub fn is_not(&self, wanted: &str) -> Error {
        let error = match self {
            Self::None => Error::input(format!("expected {wanted}, found None")),
            _ => Error::input(format!(
                "expected {wanted}, found the {} {}",
                self.type_name(),
                self.brief()
            )),
        };
        match self {
            Self::Float(real) => number::suggest_integer(error, real.get()),
            _ => error,
        }
    }

    #[inline]
    pub fn truth(&self) -> bool {
        match self {
            Self::True => true,
            Self::False | Self::None => false,
            Self::Int(number) => *number != 0,
            Self::Float(real) => real.get() != 0.0,
            _ => self.len() != Some(0),
        }
    }

    pub fn len(&self) -> Option<u64> {
        Some(match self {
            Self::Tuple(items) => items.len(),
            Self::List(items) => items.borrow().len(),
            Self::Str(text) => text.len(),
            Self::Set(set) => set.len(),
            Self::Dict(dict) => dict.borrow().len(),
            Self::View(view) => view.dict.borrow().len(),
            Self::Range(range) => return Some(range.len()),
            _ => return None,
        } as u64)
    }

    /// The value of an int or a bool.
    #[inline]
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Self::Int(number) => Some((*number).into()),
            Self::False => Some(0),
            Self::True => Some(1),
            Self::Wide(number) => Some(**number),
            _ => None,
        }
    }

    pub fn integer(&self) -> Result<i128> {
        self.as_integer().ok_or_else(|| self.is_not("an integer"))
    }

    /// An integer that serves as an index, a count or a bound.
    #[inline]
    pub fn small_integer(&self) -> Result<i64> {
        match self {
            Self::Int(number) => Ok(*number),
            _ => i64::try_from(self.integer()?)
                .map_err(|_| Error::input(format!("overflow: {} is too large here", self.brief()))),
        }
    }

    /// An integer that cannot be negative.
    pub fn count(&self) -> Result<usize> {
        usize::try_from(self.small_integer()?).map_err(|_| self.is_not("0 or more"))
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float(real) => Some(real.get()),
            _ => self.as_integer().map(|number| number as f64),
        }
    }

    pub fn float(&self) -> Result<f64> {
        self.as_float().ok_or_else(|| self.is_not("a number"))
    }

    pub fn text(&self) -> Result<&str> {
        match self {
            Self::Str(text) => Ok(text.as_str()),
            _ => Err(self.is_not("a string")),
        }
    }

    /// Whether it is a tuple or a frozenset that may have been given as a list, a range or a set.
    pub fn is_argument(&self) -> bool {
        match self {
            Self::Tuple(items) => items.is_argument,
            Self::Set(set) => set.is_argument(),
            _ => false,
        }
    }

    /// Whether it is a tuple, list or set with a position among its items.
    pub fn has_position(&self) -> bool {
        self.with_items(|items| items.iter().any(|it| matches!(it, Self::Position(_))))
            == Some(true)
    }

    /// Calls `read` with the items of a tuple, list or set. It must not run the program's code.
    #[inline]
    pub fn with_items<T>(&self, read: impl FnOnce(&[Self]) -> T) -> Option<T> {
        match self {
            Self::Tuple(items) => Some(read(items)),
            Self::List(items) => Some(read(&items.borrow())),
            Self::Set(set) => Some(read(&set.items())),
            _ => None,
        }
    }
}

impl From<bool> for Object {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl From<i128> for Object {
    #[inline]
    fn from(number: i128) -> Self {
        i64::try_from(number).map_or_else(|_| Self::Wide(Rc::new(number)), Self::Int)
    }
}

impl From<f64> for Object {
    fn from(number: f64) -> Self {
        Self::Float(FloatBits(number.to_bits()))
    }
}

impl From<Position> for Object {
    fn from(position: Position) -> Self {
        Self::Position(Rc::new(position))
    }
}

/// The items of a tuple, list or set, or the variables of a frame.
#[derive(Default)]
pub(super) struct Items {
    all: SmallVec<[Object; 6]>,
    /// Whether they were passed to a game or bound by a range, or are a slice of such. Lists and
    /// sets are frozen on the way, so the program may be mistaken about their type.
    pub is_argument: bool,
}

impl Items {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { all: SmallVec::with_capacity(capacity), is_argument: false }
    }

    #[inline]
    pub fn marked(mut self, is_argument: bool) -> Self {
        self.is_argument = is_argument;
        self
    }

    #[inline(always)]
    pub fn append_copies(&mut self, items: &[Object]) {
        self.all.extend(items.iter().map(Object::copy));
    }
}

impl Drop for Items {
    #[inline]
    fn drop(&mut self) {
        while let Some(item) = self.all.pop() {
            match item {
                Object::Tuple(shared) if Rc::strong_count(&shared) > 1 => drop(shared),
                _ if item.is_plain() => std::mem::forget(item),
                _ => return drop_deep(item, &mut self.all),
            }
        }
    }
}

/// Data can be nested without limit, and is dropped by recursion.
#[inline(never)]
fn drop_deep(last: Object, rest: &mut SmallVec<[Object; 6]>) {
    stack::with_room(|| {
        drop(last);
        rest.clear();
    });
}

impl Deref for Items {
    type Target = SmallVec<[Object; 6]>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl DerefMut for Items {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all
    }
}

impl FromIterator<Object> for Items {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Object>>(items: I) -> Self {
        Self { all: items.into_iter().collect(), is_argument: false }
    }
}

impl From<&[Object]> for Items {
    #[inline]
    fn from(items: &[Object]) -> Self {
        items.iter().map(Object::copy).collect()
    }
}

/// A `range`.
#[derive(Clone, Copy)]
pub(super) struct IntRange {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl IntRange {
    #[inline]
    pub fn len(&self) -> u64 {
        let Self { start, stop, step } = *self;
        match step {
            1 if start < stop => start.abs_diff(stop),
            _ if start == stop || (start < stop) != (step > 0) => 0,
            _ => (start.abs_diff(stop) - 1) / step.unsigned_abs() + 1,
        }
    }

    /// Item number `index`, which must exist. Wrapping on the way cannot change the result.
    #[inline]
    pub fn get(&self, index: u64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub fn position(&self, number: i128) -> Option<u64> {
        let (distance, step) = (number.checked_sub(self.start.into())?, i128::from(self.step));
        let index = u64::try_from(distance.checked_div(step)?).ok()?;
        (distance % step == 0 && index < self.len()).then_some(index)
    }

    /// Equal exactly for ranges that have the same items.
    pub fn identity(&self) -> (u64, i64, i64) {
        let len = self.len();
        (len, if len > 0 { self.start } else { 0 }, if len > 1 { self.step } else { 0 })
    }
}
