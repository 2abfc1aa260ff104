//! Abstract values: what is known during lowering of a value at run time.

use std::rc::Rc;
use std::sync::Arc;

use super::calls::Closure;
use super::iteration::Stream;
use super::variables::Place;
use crate::rules::ir::signature::MAX_POINT_TUPLE;
use crate::rules::ir::types::{ContainerKind, ContainerType, MAX_RECORD};
use crate::rules::ir::{Operand, Type};
use crate::rules::object::{IntRange, Items, Object, order};

pub const ZERO: Operand = Operand::Int(0);
pub const ONE: Operand = Operand::Int(1);

#[derive(Clone)]
pub enum Val {
    /// A number or a character.
    Scalar(Type, Operand),
    /// One of several types of them: the type, and the words.
    Mixed(Type, [Operand; 2]),
    /// Any constant that has no other form here. Lowered code never changes it.
    Constant(Object),
    /// A tuple of known length.
    Record(Rc<[Val]>),
    Slice(Slice),
    /// The value if the condition holds, and else `None`.
    Optional(Operand, Rc<Val>),
    /// Start, stop and step.
    Range([Operand; 3]),
    Container(Container),
    /// What a container holds: a tuple or a frozenset, and how many items fit where that lies. With a
    /// capacity of 0 the items are shared, and are copied before a change.
    Contents(Rc<Val>, Operand),
    /// An inner function or a lambda.
    Function(Rc<Closure>),
    Iterator(Rc<Stream>),
    /// A position with a known number of parts: the target and the words of each.
    Sum(Rc<[(usize, Vec<Operand>)]>),
}

/// An immutable collection in memory.
#[derive(Clone, PartialEq)]
pub struct Slice {
    pub ty: Type,
    pub address: Operand,
    pub len: Operand,
}

/// A list, a set or a dict.
#[derive(Clone, PartialEq)]
pub enum Container {
    /// Every reference to it is known, so its contents are a variable like any other.
    Local(ContainerKind, Place),
    /// Its contents are at this address.
    Boxed(Arc<ContainerType>, Operand),
}

impl Container {
    pub fn kind(&self) -> ContainerKind {
        match self {
            Self::Local(kind, _) => *kind,
            Self::Boxed(ty, _) => ty.kind,
        }
    }
}

impl From<Object> for Val {
    fn from(object: Object) -> Self {
        let is_scalar =
            |item: &Object| matches!(item, Object::Int(_) | Object::True | Object::False);
        match object {
            Object::Int(number) => Self::int(Operand::Int(number)),
            Object::True | Object::False => Self::bool(Operand::Int(object.truth().into())),
            Object::Float(real) if !real.get().is_nan() => {
                Self::Scalar(Type::Float, Operand::Int(real.get().to_bits() as i64))
            }
            Object::Str(ref text)
                if let (1, Some(letter)) = (text.len(), text.as_str().chars().next()) =>
            {
                Self::Scalar(Type::Char, Operand::Int(u32::from(letter).into()))
            }
            Object::Range(range) => {
                Self::Range([range.start, range.stop, range.step].map(Operand::Int))
            }
            Object::Tuple(items)
                if items.len() <= MAX_POINT_TUPLE && items.iter().all(is_scalar) =>
            {
                Self::record(items.iter().cloned().map(Self::from))
            }
            _ => Self::Constant(object),
        }
    }
}

impl Val {
    pub const NONE: Self = Self::Constant(Object::None);

    pub fn int(operand: Operand) -> Self {
        Self::Scalar(Type::Int, operand)
    }

    pub fn bool(operand: Operand) -> Self {
        Self::Scalar(Type::Bool, operand)
    }

    pub fn record(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(items.into_iter().collect())
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::Constant(Object::None))
    }

    /// Whether it is the constant 0, which is also the position with no parts.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Scalar(Type::Int, ZERO))
    }

    /// The operand of an int or a bool.
    pub fn as_integer(&self) -> Option<Operand> {
        match self {
            Self::Scalar(ty, operand) | Self::Mixed(ty, [_, operand]) if ty.is_integer() => {
                Some(*operand)
            }
            _ => None,
        }
    }

    /// Python's name for its type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Constant(object) => object.type_name(),
            Self::Scalar(Type::Float, _) => "float",
            Self::Scalar(Type::Bool, _) => "bool",
            Self::Scalar(Type::Char, _) | Self::Slice(Slice { ty: Type::Str, .. }) => "str",
            Self::Scalar(..) => "int",
            Self::Mixed(..) => "value of several types",
            Self::Slice(Slice { ty: Type::FrozenSet(_), .. }) => "frozenset",
            Self::Slice(Slice { ty: Type::Position, .. }) | Self::Sum(_) => "position",
            Self::Record(_) | Self::Slice(_) | Self::Contents(..) => "tuple",
            Self::Optional(..) => "optional value",
            Self::Range(_) => "range",
            Self::Container(container) => match container.kind() {
                ContainerKind::List => "list",
                ContainerKind::Set => "set",
                ContainerKind::Dict => "dict",
            },
            Self::Function(_) => "function",
            Self::Iterator(_) => "iterator",
        }
    }

    pub fn is_set(&self) -> bool {
        matches!(self.type_name(), "set" | "frozenset")
    }

    /// Its type with an article, for a message.
    pub fn described(&self) -> String {
        match self.type_name() {
            _ if matches!(self, Self::Constant(Object::Wide(_))) => "a number past 64 bits".into(),
            name if name.starts_with(['i', 'o']) => format!("an {name}"),
            name => format!("a {name}"),
        }
    }

    /// The object, if it is the same in every run and holds no container of the lowered code.
    pub fn constant(&self) -> Option<Object> {
        Some(match *self {
            Self::Scalar(ref ty, Operand::Int(word)) => match ty {
                Type::Int => Object::Int(word),
                Type::Bool => (word != 0).into(),
                Type::Float => f64::from_bits(word as u64).into(),
                Type::Char => char::from_u32(word as u32)?.into(),
                _ => return None,
            },
            Self::Constant(Object::Iterator(_)) => return None,
            Self::Constant(ref object) => object.clone(),
            // It may be an argument. If that matters, the interpreter takes over.
            Self::Record(ref items) => Object::tuple(
                items.iter().map(Self::constant).collect::<Option<Items>>()?.marked(true),
            ),
            Self::Range([Operand::Int(start), Operand::Int(stop), Operand::Int(step)]) => {
                Object::Range(IntRange { start, stop, step }.into())
            }
            _ => return None,
        })
    }

    /// The items of a tuple, a frozenset or a string, if they are few and their number is known.
    pub fn known_items(&self) -> Option<Rc<[Self]>> {
        match self {
            Self::Record(items) => Some(items.clone()),
            Self::Scalar(Type::Char, _) => Some([self.clone()].into()),
            Self::Constant(object) if object.len()? > MAX_RECORD as u64 => None,
            Self::Constant(Object::Str(text)) => {
                Some(text.as_str().chars().map(|letter| Object::from(letter).into()).collect())
            }
            Self::Constant(object) => {
                object.with_items(|items| items.iter().cloned().map(Self::from).collect())
            }
            _ => None,
        }
    }

    /// Calls `visit` with each container that it refers to without going through memory.
    pub fn visit_containers(&self, visit: &mut impl FnMut(&Container)) {
        match self {
            Self::Container(container) => visit(container),
            Self::Record(items) => items.iter().for_each(|item| item.visit_containers(visit)),
            Self::Optional(_, inner) | Self::Contents(inner, _) => inner.visit_containers(visit),
            _ => {}
        }
    }

    /// How many values are nested in it, counting each repeat, or at least `most`.
    pub fn size(&self, most: usize) -> usize {
        let Self::Record(items) = self else { return 1 };
        items
            .iter()
            .fold(1, |size, item| if size < most { size + item.size(most - size) } else { size })
    }

    /// Whether they are the same in every run.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(s, a), Self::Scalar(t, b)) => a == b && s == t,
            (Self::Constant(a), Self::Constant(b)) => match (a, b, order::address(a)) {
                (Object::Str(a), Object::Str(b), _) => a.as_str() == b.as_str(),
                (.., Some(address)) => order::address(b) == Some(address),
                _ => a.type_name() == b.type_name() && order::equal(a, b).unwrap_or(false),
            },
            (Self::Record(a), Self::Record(b)) => {
                Rc::ptr_eq(a, b)
                    || a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.is_same(b))
            }
            (Self::Mixed(s, a), Self::Mixed(t, b)) => a == b && s == t,
            (Self::Slice(a), Self::Slice(b)) => a == b,
            (Self::Optional(x, a), Self::Optional(y, b))
            | (Self::Contents(a, x), Self::Contents(b, y)) => x == y && a.is_same(b),
            (Self::Range(a), Self::Range(b)) => a == b,
            (Self::Container(a), Self::Container(b)) => a == b,
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(a, b),
            (Self::Iterator(a), Self::Iterator(b)) => Rc::ptr_eq(a, b),
            (Self::Sum(a), Self::Sum(b)) => a == b,
            _ => false,
        }
    }
}
