//! Equality, Python's partial order, and the total order in which sets are kept.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::traversal::Traversal;
use super::{Object, SortedSet};
use crate::base::stack;
use crate::base::{Error, Result};
use crate::graph::Graph;
use crate::position::Position;
use crate::rules::SILENT_IN_PYTHON;
use crate::rules::syntax::tree::Comparison;

pub const ARRIVES_AS_TUPLE: &str =
    "a list or a range that is given to a game or a variable arrives as a tuple";

/// `a == b`
#[inline]
pub fn equal(a: &Object, b: &Object) -> Result<bool> {
    match (a, b) {
        (Object::Int(a), Object::Int(b)) => Ok(a == b),
        _ => Traversal::default().equal(a, b, 0),
    }
}

/// `a < b`
#[inline]
pub fn less(a: &Object, b: &Object) -> Result<bool> {
    match (a, b) {
        (Object::Int(a), Object::Int(b)) => Ok(a < b),
        _ => Ok(partial(Comparison::Lt, a, b)? == Some(Ordering::Less)),
    }
}

/// How `a` stands to `b` under `<`. Two sets may be unordered, and so may two floats.
pub fn partial(op: Comparison, a: &Object, b: &Object) -> Result<Option<Ordering>> {
    Traversal::default().partial(op, a, b, 0)
}

impl Traversal {
    fn equal(&mut self, a: &Object, b: &Object, depth: usize) -> Result<bool> {
        Ok(match (a, b) {
            (Object::Tuple(a), Object::Tuple(b)) => {
                Rc::ptr_eq(a, b) || self.all_equal(a, b, depth)?
            }
            (Object::List(a), Object::List(b)) => {
                Rc::ptr_eq(a, b) || self.all_equal(&a.borrow(), &b.borrow(), depth)?
            }
            (Object::Str(a), Object::Str(b)) => {
                self.count_text(a.as_str())?;
                a.as_str() == b.as_str()
            }
            (Object::Set(a), Object::Set(b)) => {
                Rc::ptr_eq(a, b) || self.all_equal(&a.items(), &b.items(), depth)?
            }
            (Object::Dict(a), Object::Dict(b)) => {
                let (a, b) = (a.borrow(), b.borrow());
                let depth = self.enter(a.len(), depth)?;
                for (key, value) in a.entries() {
                    match b.get(key)? {
                        Some(other) if self.equal(value, other, depth)? => {}
                        _ => return Ok(false),
                    }
                }
                a.len() == b.len()
            }
            (Object::Tuple(given), other @ (Object::List(_) | Object::Range(_)))
            | (other @ (Object::List(_) | Object::Range(_)), Object::Tuple(given))
                if given.is_argument =>
            {
                self.refuse_if_alike(given, other, depth).map(|()| false)?
            }
            (Object::View(_), _) | (_, Object::View(_)) => {
                self.equal(&as_set(a)?, &as_set(b)?, depth)?
            }
            (Object::Position(a), Object::Position(b)) => a == b,
            (Object::Float(_), _) | (_, Object::Float(_)) => numeric(a, b) == Some(Ordering::Equal),
            _ => rank(a) == rank(b) && total(a, b).is_eq(),
        })
    }

    /// Fails if the items are equal, since the answer then depends on the type `given` was passed
    /// as.
    fn refuse_if_alike(&mut self, given: &[Object], other: &Object, depth: usize) -> Result<()> {
        let is_alike = match other {
            _ if other.len() != Some(given.len() as u64) => false,
            Object::Range(range) => {
                (0..).zip(given).all(|(at, item)| item.as_integer() == Some(range.get(at).into()))
            }
            _ => other
                .with_items(|items| self.all_equal(given, items, depth))
                .unwrap_or(Ok(false))?,
        };
        if !is_alike {
            return Ok(());
        }
        let (kind, given) = (other.type_name(), Object::tuple(given).brief());
        Err(Error::input(format!("the tuple {given} never equals the {kind} {}", other.brief()))
            .note(ARRIVES_AS_TUPLE)
            .note(SILENT_IN_PYTHON)
            .help(format!("compare with a tuple, such as `{given}` or `tuple(...)`")))
    }

    fn all_equal(&mut self, a: &[Object], b: &[Object], depth: usize) -> Result<bool> {
        Ok(a.len() == b.len() && self.first_difference(a, b, depth)?.is_none())
    }

    fn first_difference(
        &mut self,
        a: &[Object],
        b: &[Object],
        depth: usize,
    ) -> Result<Option<usize>> {
        let depth = self.enter(a.len().min(b.len()), depth)?;
        for (at, pair) in a.iter().zip(b).enumerate() {
            let is_same = match pair {
                (Object::Int(a), Object::Int(b)) => a == b,
                (a, b) => self.equal(a, b, depth)?,
            };
            if !is_same {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    fn partial(
        &mut self,
        op: Comparison,
        a: &Object,
        b: &Object,
        depth: usize,
    ) -> Result<Option<Ordering>> {
        let mut sequences = |a: &[Object], b: &[Object]| match self.first_difference(a, b, depth)? {
            Some(at) => self.partial(op, &a[at], &b[at], depth + 1),
            None => Ok(Some(a.len().cmp(&b.len()))),
        };
        match (a, b) {
            (Object::Int(a), Object::Int(b)) => Ok(Some(a.cmp(b))),
            (Object::Tuple(a), Object::Tuple(b)) => sequences(a, b),
            (Object::List(a), Object::List(b)) => sequences(&a.borrow(), &b.borrow()),
            (Object::Str(a), Object::Str(b)) => Ok(Some(a.as_str().cmp(b.as_str()))),
            (Object::Set(a), Object::Set(b)) => {
                let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                Ok(small.is_subset(large).then(|| a.len().cmp(&b.len())))
            }
            (Object::View(_), _) | (_, Object::View(_)) => {
                self.partial(op, &as_set(a)?, &as_set(b)?, depth)
            }
            _ if a.as_float().is_some() && b.as_float().is_some() => Ok(numeric(a, b)),
            _ => Err(unordered(op, a, b)),
        }
    }
}

/// One side of a comparison that has a view of a dict on either.
fn as_set(side: &Object) -> Result<Object> {
    match side {
        Object::View(view) if view.is_set_like() => view.to_set(),
        Object::Set(_) => Ok(side.copy()),
        _ => Err(Error::input(
            "the keys or items of a dict compare only with sets, and its values with nothing",
        )
        .help("turn them into a `set` or a `list` first")),
    }
}

#[cold]
fn unordered(op: Comparison, a: &Object, b: &Object) -> Error {
    let message = format!("`{}` cannot compare {} with {}", op.symbol(), a.a_type(), b.a_type());
    let error = Error::input(message);
    match (a, b) {
        (Object::Tuple(given), Object::List(_)) | (Object::List(_), Object::Tuple(given))
            if given.is_argument =>
        {
            error.note(ARRIVES_AS_TUPLE).help("turn the list into a tuple with `tuple(...)`")
        }
        _ if let Some(help) = a.usage_hint().or_else(|| b.usage_hint()) => error.help(help),
        _ => error,
    }
}

/// Compares numbers exactly, even an int with a float.
fn numeric(a: &Object, b: &Object) -> Option<Ordering> {
    let mixed = |int: i128, float: f64| match (int as f64).partial_cmp(&float)? {
        Ordering::Equal if float >= i128::MAX as f64 => Some(Ordering::Less),
        Ordering::Equal => Some(int.cmp(&(float as i128))),
        unequal => Some(unequal),
    };
    match (a.as_integer(), b.as_integer()) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        (Some(a), None) => mixed(a, b.as_float()?),
        (None, Some(b)) => mixed(b, a.as_float()?).map(Ordering::reverse),
        (None, None) => a.as_float()?.partial_cmp(&b.as_float()?),
    }
}

/// Fails unless `object` can be an item of a set or a key of a dict.
///
/// This also bounds the work of [`hash`] and [`total`], which cannot fail.
#[inline]
pub fn check_hashable(object: &Object) -> Result<()> {
    if object.is_plain() { Ok(()) } else { hashable_at(object, &mut Traversal::default(), 0) }
}

/// Like [`check_hashable`], for a set that is only searched for, and so may be mutable.
pub fn check_items(set: &SortedSet) -> Result<()> {
    all_hashable(&set.items(), &mut Traversal::default(), 0)
}

#[inline]
fn all_hashable(items: &[Object], traversal: &mut Traversal, depth: usize) -> Result<()> {
    let depth = traversal.enter(items.len(), depth)?;
    items
        .iter()
        .filter(|item| !item.is_plain())
        .try_for_each(|item| hashable_at(item, traversal, depth))
}

fn hashable_at(object: &Object, traversal: &mut Traversal, depth: usize) -> Result<()> {
    let instead = match object {
        Object::Tuple(items) => return all_hashable(items, traversal, depth),
        Object::Str(text) => return traversal.count_text(text.as_str()),
        Object::Position(position) => return traversal.count(position.parts().len()),
        // Sets may nest to any depth, since whatever reads one makes room on the stack.
        Object::Set(set) if set.is_frozen => {
            return stack::with_room(|| all_hashable(&set.items(), traversal, depth.min(1)));
        }
        Object::Set(_) => "frozenset(...)",
        Object::List(_) | Object::View(_) | Object::Iterator(_) => "tuple(...)",
        Object::Dict(_) => "tuple(sorted(d.items()))",
        _ => return Ok(()),
    };
    let message =
        format!("{} cannot be in a set or be a key, since it can change", object.a_type());
    Err(Error::input(message).help(format!("use `{instead}`")))
}

/// Unlike types are ordered by this, and compare unequal.
fn rank(object: &Object) -> u8 {
    match object {
        Object::Unbound | Object::None => 0,
        Object::False | Object::True | Object::Int(_) | Object::Wide(_) | Object::Float(_) => 1,
        Object::Str(_) => 2,
        Object::Tuple(_) => 3,
        Object::Set(_) => 4,
        Object::Range(_) => 5,
        Object::Position(_) => 6,
        Object::Graph(_) => 7,
        _ => 8,
    }
}

/// The address of an object that is told from others by identity.
pub fn address(object: &Object) -> Option<*const ()> {
    Some(match object {
        Object::Native(native) => std::ptr::from_ref(*native).cast(),
        Object::Str(text) => Rc::as_ptr(text).cast(),
        Object::Tuple(items) => Rc::as_ptr(items).cast(),
        Object::List(items) => Rc::as_ptr(items).cast(),
        Object::Set(set) => Rc::as_ptr(set).cast(),
        Object::Dict(dict) => Rc::as_ptr(dict).cast(),
        Object::Iterator(stream) => Rc::as_ptr(stream).cast(),
        Object::Function(function) => Rc::as_ptr(function).cast(),
        Object::Callable(callable) => Rc::as_ptr(callable).cast(),
        Object::Game(game) => Rc::as_ptr(game).cast(),
        _ => return None,
    })
}

/// An order on all hashable values that agrees with `==`, and with `<` on all but sets.
#[inline]
pub fn total(a: &Object, b: &Object) -> Ordering {
    match (a, b) {
        (Object::Int(a), Object::Int(b)) => a.cmp(b),
        (Object::Tuple(a), Object::Tuple(b)) if Rc::ptr_eq(a, b) => Ordering::Equal,
        (Object::Tuple(a), Object::Tuple(b)) => lexicographic(a, b),
        _ => total_of_others(a, b),
    }
}

fn lexicographic(a: &[Object], b: &[Object]) -> Ordering {
    for (a, b) in a.iter().zip(b) {
        let order = total(a, b);
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len())
}

fn total_of_others(a: &Object, b: &Object) -> Ordering {
    let is_nan = |number: &Object| number.as_float().is_some_and(f64::is_nan);
    match (a, b) {
        (Object::Str(a), Object::Str(b)) => a.as_str().cmp(b.as_str()),
        (Object::Set(a), Object::Set(b)) if Rc::ptr_eq(a, b) => Ordering::Equal,
        (Object::Set(a), Object::Set(b)) => {
            stack::with_room(|| lexicographic(&a.items(), &b.items()))
        }
        (Object::Range(a), Object::Range(b)) => a.identity().cmp(&b.identity()),
        (Object::Position(a), Object::Position(b)) => positions(a, b),
        (Object::Graph(a), Object::Graph(b)) => graphs(a, b),
        _ => rank(a).cmp(&rank(b)).then_with(|| {
            numeric(a, b).unwrap_or_else(|| (is_nan(a), address(a)).cmp(&(is_nan(b), address(b))))
        }),
    }
}

/// Unequal positions print alike if their graphs or their rule files share a name.
fn positions(a: &Position, b: &Position) -> Ordering {
    let tie_break = |it: &Position| (FixedState::default().hash_one(it), std::ptr::from_ref(it));
    match a.to_string().cmp(&b.to_string()) {
        Ordering::Equal if a != b => tie_break(a).cmp(&tie_break(b)),
        order => order,
    }
}

/// Equal notation is not enough, since a file may change between two readings.
pub fn graphs(a: &Graph, b: &Graph) -> Ordering {
    fn names(graph: &Graph) -> impl Iterator<Item = Cow<'_, str>> {
        graph.digraph().vertices().map(|v| graph.name(v))
    }
    if std::ptr::eq(a, b) {
        return Ordering::Equal;
    }
    (a.notation().cmp(b.notation()))
        .then_with(|| a.digraph().arcs().cmp(b.digraph().arcs()))
        .then_with(|| names(a).cmp(names(b)))
        .then_with(|| a.edges().cmp(&b.edges()))
}

/// Hashes a hashable value so that equal ones agree.
pub fn hash(object: &Object, hasher: &mut impl Hasher) {
    match object {
        Object::Int(number) => number.hash(hasher),
        Object::Str(text) => text.as_str().hash(hasher),
        Object::Tuple(items) => {
            items.len().hash(hasher);
            items.iter().for_each(|item| hash(item, hasher));
        }
        Object::Set(set) => {
            stack::with_room(|| set.items().iter().for_each(|item| hash(item, hasher)));
        }
        Object::Float(real) if real.get().fract().abs() > 0.0 => real.get().to_bits().hash(hasher),
        Object::Float(real) => (real.get() as i128 as i64).hash(hasher),
        Object::Position(position) => position.hash(hasher),
        _ => (object.as_integer().unwrap_or(0) as i64).hash(hasher),
    }
}

/// A hashable value, for Rust's collections.
pub struct Key(pub Object);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        total(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hash(&self.0, hasher);
    }
}
