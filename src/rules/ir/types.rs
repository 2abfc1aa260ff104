//! The types of values at run time, and their words.
//!
//! | type | words |
//! |---|---|
//! | a number or a character | itself |
//! | a mixed one | which of the [`SCALARS`] it is, and itself |
//! | a record | those of its fields |
//! | a string, a tuple or a sorted set | the address of its items, and their number |
//! | a bit set | the address of its bits, and a word that is not used |
//! | an optional value | whether it is there, and then its words |
//! | a list, a set or a dict | the address of its contents |
//! | contents | those of a tuple or a set, and how many items there is room for |
//!
//! So `((1, 2), (3, 4), (5, 6), (7, 8))` is a `Tuple(Record[Int, Int])`: the address of eight words,
//! and 4.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::position::Term;
use crate::rules::object::Object;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// It has no values, like the items of `()`. The number tells apart containers that start empty.
    Never(u64),
    None,
    Int,
    Bool,
    Float,
    /// A string of one character.
    Char,
    /// A value of any of several [`SCALARS`], with a bit set for each.
    Mixed(u8),
    Str,
    /// A tuple of known length.
    Record(Arc<[Self]>),
    Tuple(Arc<Self>),
    FrozenSet(Arc<Self>),
    /// A value, or `None`.
    Optional(Arc<Self>),
    Container(Arc<ContainerType>),
    /// What a container holds.
    Contents(Arc<Self>),
    /// A sum of games. Each item is the number of a target, and the address of its arguments.
    Position,
    /// An argument of a game that has one value only.
    Constant(Arc<Fixed>),
}

/// A list, a set or a dict. The items of a dict are its entries.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ContainerType {
    pub kind: ContainerKind,
    pub item: Type,
    /// It may be a copy of an object of the interpreter, which a change would not reach.
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ContainerKind {
    List,
    Set,
    Dict,
}

impl ContainerKind {
    /// The type of the immutable collection that holds its items.
    pub fn holding(self, item: Type) -> Type {
        if self == Self::Set { Type::FrozenSet(item.into()) } else { Type::Tuple(item.into()) }
    }
}

/// A constant, and how a key of its game writes it.
#[derive(Debug)]
pub(crate) struct Fixed {
    pub term: Term,
    /// For a game that has no keys, its text.
    pub key: Box<[u8]>,
}

impl PartialEq for Fixed {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Fixed {}

impl Hash for Fixed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

/// The types that one variable can mix, as `best` does after `best = inf`.
pub(super) static SCALARS: [Type; 4] = [Type::Bool, Type::Int, Type::Float, Type::Char];

/// Deeper types come only from loops that nest a value ever more deeply.
const MAX_DEPTH: usize = 12;

/// The most items that are kept one by one.
pub(super) const MAX_RECORD: usize = 64;

impl Type {
    pub const NEVER: Self = Self::Never(0);

    /// How many words a value takes.
    #[inline]
    pub fn width(&self) -> usize {
        match self {
            Self::Never(_) | Self::None | Self::Constant(_) => 0,
            Self::Int | Self::Bool | Self::Float | Self::Char => 1,
            Self::Mixed(_) => 2,
            Self::Container(_) => 1,
            Self::Str | Self::Tuple(_) | Self::FrozenSet(_) | Self::Position => 2,
            Self::Record(_) => self.inner_width(),
            Self::Optional(_) | Self::Contents(_) => 1 + self.inner_width(),
        }
    }

    /// The recursion is here, so that `width` can be inlined.
    #[inline(never)]
    fn inner_width(&self) -> usize {
        self.inner().iter().map(Self::width).sum()
    }

    /// Whether its values are ints or bools.
    pub fn is_integer(&self) -> bool {
        matches!(self.scalars(), 0b01..=0b11)
    }

    /// Its number among the [`SCALARS`].
    pub fn tag(&self) -> Option<usize> {
        SCALARS.iter().position(|it| it == self)
    }

    /// A bit for each of the [`SCALARS`] that it includes.
    pub fn scalars(&self) -> u8 {
        if let Self::Mixed(bits) = self { *bits } else { self.tag().map_or(0, |tag| 1 << tag) }
    }

    /// The types directly within it.
    fn inner(&self) -> &[Self] {
        match self {
            Self::Record(fields) => fields,
            Self::Tuple(inner) | Self::FrozenSet(inner) => std::slice::from_ref(inner),
            Self::Optional(inner) | Self::Contents(inner) => std::slice::from_ref(inner),
            Self::Container(container) => std::slice::from_ref(&container.item),
            _ => &[],
        }
    }

    /// Whether `test` holds of it or of any type within.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.inner().iter().any(|inner| inner.any(test))
    }

    fn depth(&self) -> usize {
        self.inner().iter().map(|inner| 1 + inner.depth()).max().unwrap_or(0)
    }

    pub fn has_addresses(&self) -> bool {
        use Type::{Container, FrozenSet, Position, Str, Tuple};
        self.any(&|it| matches!(it, Str | Tuple(_) | FrozenSet(_) | Container(_) | Position))
    }

    pub fn has_containers(&self) -> bool {
        self.any(&|it| matches!(it, Self::Container(_)))
    }

    pub fn has_writable_containers(&self) -> bool {
        self.any(&|it| matches!(it, Self::Container(container) if !container.is_read_only))
    }

    pub fn is_hashable(&self) -> bool {
        !self.any(&|it| matches!(it, Self::Container(_) | Self::Position | Self::Constant(_)))
    }

    /// Whether `<` puts any two values in order.
    pub fn is_ordered(&self) -> bool {
        !self.any(&|it| match it {
            Self::Container(container) => container.kind != ContainerKind::List,
            Self::None | Self::Optional(_) | Self::FrozenSet(_) => true,
            Self::Mixed(bits) => bits & Self::Char.scalars() != 0,
            _ => matches!(it, Self::Position | Self::Constant(_)),
        })
    }

    /// Whether a key can hold its values.
    pub fn is_data(&self) -> bool {
        !self.any(&|it| matches!(it, Self::Container(_) | Self::Position))
    }

    /// The type of the items of a collection in memory.
    pub fn item(&self) -> Self {
        match self {
            Self::Str => Self::Char,
            Self::Position => Self::Record([Self::Int, Self::Int].into()),
            _ => self.inner()[0].clone(),
        }
    }

    /// The least type that has the values of both.
    pub fn join(&self, other: &Self) -> Option<Self> {
        use Type::*;
        let joined = match (self, other) {
            _ if self == other => return Some(self.clone()),
            (Never(a), Never(b)) => Never(*a.max(b)),
            (Never(_), ty) | (ty, Never(_)) => ty.clone(),
            (None, ty @ Optional(_)) | (ty @ Optional(_), None) => ty.clone(),
            (None, ty) | (ty, None) => Optional(ty.clone().into()),
            (Optional(a), Optional(b)) => Optional(a.join(b)?.into()),
            (Optional(a), b) | (b, Optional(a)) => Optional(a.join(b)?.into()),
            (a, b) if a.scalars() != 0 && b.scalars() != 0 => Mixed(a.scalars() | b.scalars()),
            (Char | Str, Char | Str) => Str,
            (Record(a), Record(b)) if a.len() == b.len() => {
                Record(a.iter().zip(&**b).map(|(a, b)| a.join(b)).collect::<Option<_>>()?)
            }
            (Record(_) | Tuple(_), Record(_) | Tuple(_)) => {
                Tuple(Self::join_all(self.inner().iter().chain(other.inner()).cloned())?.into())
            }
            (FrozenSet(a), FrozenSet(b)) => FrozenSet(a.join(b)?.into()),
            (Contents(a), Contents(b)) => Contents(a.join(b)?.into()),
            (Container(a), Container(b)) if a.kind == b.kind => {
                let (item, is_read_only) =
                    (a.item.join(&b.item)?, a.is_read_only || b.is_read_only);
                Container(ContainerType { kind: a.kind, item, is_read_only }.into())
            }
            _ => return Option::None,
        };
        (joined.depth() <= MAX_DEPTH).then_some(joined)
    }

    pub fn join_all(types: impl IntoIterator<Item = Self>) -> Option<Self> {
        types.into_iter().try_fold(Self::NEVER, |all, ty| all.join(&ty))
    }

    /// Whether its values have the same words in the type `wider`.
    pub fn has_layout_of(&self, wider: &Self) -> bool {
        match (self, wider) {
            (Self::Never(_), _) | (Self::Mixed(_), Self::Mixed(_)) => true,
            (Self::Tuple(a), Self::Tuple(b)) | (Self::Optional(a), Self::Optional(b)) => {
                a.has_layout_of(b)
            }
            (Self::Record(a), Self::Record(b)) => {
                a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.has_layout_of(b))
            }
            (Self::Container(a), Self::Container(b)) => a.item == b.item,
            _ => self == wider,
        }
    }

    /// The type of `object`. A tuple of a few items is taken for a record, such as a cell.
    pub(in crate::rules) fn of(object: &Object) -> Option<Self> {
        Self::within_depth(object, MAX_DEPTH)
    }

    fn within_depth(object: &Object, depth: usize) -> Option<Self> {
        const FEW: usize = 3;
        let of = |item: &Object| Self::within_depth(item, depth.checked_sub(1)?);
        let join =
            |items: &[Object]| items.iter().try_fold(Self::NEVER, |all, it| all.join(&of(it)?));
        let container =
            |kind, item| Self::Container(ContainerType { kind, item, is_read_only: true }.into());
        Some(match object {
            Object::None => Self::None,
            Object::Int(_) => Self::Int,
            Object::False | Object::True => Self::Bool,
            Object::Float(real) if !real.get().is_nan() => Self::Float,
            Object::Str(text) if text.len() == 1 => Self::Char,
            Object::Str(_) => Self::Str,
            Object::Tuple(items) => match (items.len() > FEW).then(|| join(items)).flatten() {
                Some(item) if !matches!(item, Self::Mixed(_)) || items.len() > MAX_RECORD => {
                    Self::Tuple(item.into())
                }
                _ if items.len() > MAX_RECORD => return None,
                _ => Self::Record(items.iter().map(of).collect::<Option<_>>()?),
            },
            Object::Set(set) if set.is_frozen => Self::FrozenSet(join(&set.items())?.into()),
            Object::Set(set) => container(ContainerKind::Set, join(&set.items())?),
            Object::List(items) => container(ContainerKind::List, join(&items.borrow())?),
            Object::Dict(_) => container(ContainerKind::Dict, join(&entries(object))?),
            _ => return None,
        })
    }
}

/// The items of a tuple, a list or a set, or the pairs of a dict.
pub(super) fn entries(object: &Object) -> Vec<Object> {
    match object {
        Object::Dict(dict) => dict
            .borrow()
            .entries()
            .map(|(key, value)| Object::pair(key.copy(), value.copy()))
            .collect(),
        _ => object.with_items(<[Object]>::to_vec).unwrap_or_default(),
    }
}
