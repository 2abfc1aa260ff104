//! Abstract values: what is known at compile time of a value at run time.

use std::rc::Rc;

use cranelift_codegen::ir;

use super::{Translated, refuse};
use crate::rules::interpreter::Stream;
use crate::rules::object::{Items, Object, order};

#[derive(Clone)]
pub enum Val {
    /// It may be unassigned, or its type or length may vary.
    Unusable,
    Int(Int),
    Float(ir::Value),
    /// Never an `int` of 64 bits or a `bool`, and never changed by compiled code.
    Constant(Object),
    /// A sequence of known length.
    Items(Sequence, Rc<[Val]>),
    /// Start, stop and step.
    Range(Int, Int, Int),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequence {
    Tuple,
    List,
    /// It can be read only once, so it may not be kept in a variable.
    Iterator,
}

/// An integer or a bool, with bounds that let most checks be left out. Equal bounds make a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Int {
    pub value: Option<ir::Value>,
    pub low: i64,
    pub high: i64,
    pub class: Class,
}

/// `True` and 1 are equal, but they are written differently in a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Int,
    Bool,
    Either,
}

impl Class {
    pub fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }
}

impl Int {
    pub fn constant(number: i64) -> Self {
        Self { value: None, low: number, high: number, class: Class::Int }
    }

    pub fn truth(truth: bool) -> Self {
        Self::constant(truth.into()).of_class(Class::Bool)
    }

    pub fn between(value: ir::Value, low: i64, high: i64) -> Self {
        Self { value: (low != high).then_some(value), low, high, class: Class::Int }
    }

    pub fn any(value: ir::Value) -> Self {
        Self::between(value, i64::MIN, i64::MAX)
    }

    pub fn of_class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    pub fn known(self) -> Option<i64> {
        self.value.is_none().then_some(self.low)
    }

    /// The same number, now known to lie within `low..=high` too.
    pub fn within(self, low: i64, high: i64) -> Self {
        let (low, high) = (self.low.max(low), self.high.min(high));
        match self.value {
            // With no number in common, this place is never reached.
            Some(value) if low <= high => Self::between(value, low, high).of_class(self.class),
            _ => self,
        }
    }

    /// The greatest absolute value, or `i64::MAX` if that is less.
    pub fn size(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }
}

impl From<Object> for Val {
    fn from(object: Object) -> Self {
        match object {
            Object::Int(number) => Int::constant(number).into(),
            Object::True | Object::False => Int::truth(object.truth()).into(),
            Object::Unbound | Object::Iterator(_) => Self::Unusable,
            _ => Self::Constant(object),
        }
    }
}

impl From<Int> for Val {
    fn from(int: Int) -> Self {
        Self::Int(int)
    }
}

impl Val {
    pub fn int(&self) -> Translated<Int> {
        match self {
            Self::Int(int) => Ok(*int),
            _ => refuse(format!("{} where only an integer can be compiled", self.described())),
        }
    }

    pub fn described(&self) -> String {
        match self {
            Self::Unusable => "a value whose type or length changes".into(),
            Self::Int(_) => "an int".into(),
            Self::Float(_) => "a float".into(),
            Self::Constant(Object::Wide(_)) => "a number past 64 bits".into(),
            Self::Constant(object) => object.a_type(),
            Self::Items(Sequence::Tuple, _) => "a tuple".into(),
            Self::Items(Sequence::List, _) => "a list".into(),
            Self::Items(Sequence::Iterator, _) => "an iterator".into(),
            Self::Range(..) => "a range".into(),
        }
    }

    /// The object, if it is the same in every run.
    pub fn constant(&self) -> Option<Object> {
        match self {
            Self::Int(int) => match (int.known()?, int.class) {
                (number, Class::Int) => Some(Object::Int(number)),
                (number, Class::Bool) => Some((number == 1).into()),
                (_, Class::Either) => None,
            },
            Self::Constant(object) => Some(object.clone()),
            Self::Items(sequence, items) => {
                let mut items = items.iter().map(Self::constant).collect::<Option<Items>>()?;
                Some(match sequence {
                    // It may be an argument. If that matters, the interpreter takes over.
                    Sequence::Tuple => Object::tuple(items.marked(true)),
                    Sequence::List => Object::list(items),
                    Sequence::Iterator => {
                        items.reverse();
                        Stream::from_fn(move |_| Ok(items.pop()))
                    }
                })
            }
            Self::Unusable | Self::Float(_) | Self::Range(..) => None,
        }
    }

    /// The items of a tuple or a list.
    pub fn sequence(&self) -> Option<(Sequence, Rc<[Self]>)> {
        let all = |items: &[Object]| items.iter().cloned().map(Self::from).collect();
        match self {
            Self::Items(Sequence::Iterator, _) => None,
            Self::Items(sequence, items) => Some((*sequence, items.clone())),
            Self::Constant(Object::Tuple(items)) => Some((Sequence::Tuple, all(items))),
            Self::Constant(Object::List(items)) => Some((Sequence::List, all(&items.borrow()))),
            _ => None,
        }
    }

    /// Whether few sequences are nested in it, counting each repeat. `count` has those met so far.
    pub fn is_small(&self, count: &mut usize) -> bool {
        const MOST: usize = 1 << 12;
        let Self::Items(_, items) = self else { return true };
        *count += 1;
        *count <= MOST && items.iter().all(|item| item.is_small(count))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unusable, Self::Unusable) => true,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Range(a, b, c), Self::Range(x, y, z)) => (a, b, c) == (x, y, z),
            (Self::Items(kind, a), Self::Items(other_kind, b)) => {
                let all_same = || a.iter().zip(&**b).all(|(a, b)| a.is_same(b));
                kind == other_kind && a.len() == b.len() && (Rc::ptr_eq(a, b) || all_same())
            }
            (Self::Constant(a), Self::Constant(b)) => match order::address(a) {
                Some(address) => order::address(b) == Some(address),
                None => a.type_name() == b.type_name() && order::total(a, b).is_eq(),
            },
            _ => false,
        }
    }
}
