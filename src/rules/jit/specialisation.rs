//! How the arguments of a game become a point with integer coordinates.

use smallvec::SmallVec;

use crate::base::Result;
use crate::rules::game::{Registry, State};
use crate::rules::object::{Items, Object};

/// The most integers that a compiled position may hold.
pub const MAX_COORDINATES: usize = 24;

pub type Point = SmallVec<[i64; 4]>;

/// A variant of a game with the shapes of its arguments. Code is generated for each.
///
/// `f(5, (2, True))` has the shapes `[Int, Tuple([Int, Bool])]` and the point `[5, 2, 1]`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Specialisation {
    pub variant: usize,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shape {
    Int,
    Bool,
    Tuple(Vec<Shape>),
    /// Any other value, which is a constant in the code. This is a key with it as the one argument.
    Fixed(State),
}

impl Shape {
    /// A longer tuple is taken for a table that does not change during play.
    pub const MAX_TUPLE_LEN: usize = 16;

    pub fn of(object: &Object, registry: &Registry) -> Result<Self> {
        Ok(match object {
            Object::Int(_) => Self::Int,
            Object::True | Object::False => Self::Bool,
            Object::Tuple(items) if items.len() <= Self::MAX_TUPLE_LEN => Self::Tuple(
                items.iter().map(|item| Self::of(item, registry)).collect::<Result<_>>()?,
            ),
            _ => Self::Fixed(State::new(0, &[object.copy()], registry, &mut Vec::new())?),
        })
    }

    /// For each coordinate, whether it lies inside a tuple.
    pub fn list_coordinates(shapes: &[Self], is_nested: bool, list: &mut Vec<bool>) {
        for shape in shapes {
            match shape {
                Self::Int | Self::Bool => list.push(is_nested),
                Self::Tuple(inner) => Self::list_coordinates(inner, true, list),
                Self::Fixed(_) => {}
            }
        }
    }

    /// The argument of this shape that takes the next of some coordinates.
    fn object(&self, coordinates: &mut dyn Iterator<Item = i64>, registry: &Registry) -> Object {
        match self {
            Self::Int => Object::Int(coordinates.next().unwrap_or(0)),
            Self::Bool => (coordinates.next() == Some(1)).into(),
            Self::Tuple(inner) => Object::tuple(
                inner.iter().map(|it| it.object(coordinates, registry)).collect::<Items>(),
            ),
            Self::Fixed(state) => Self::fixed(state, registry),
        }
    }

    pub fn fixed(state: &State, registry: &Registry) -> Object {
        state.key().and_then(|key| registry.decode(key).1.next()).unwrap_or_default()
    }
}

impl Specialisation {
    pub fn of(variant: usize, arguments: &[Object], registry: &Registry) -> Result<Self> {
        let shapes = arguments.iter().map(|argument| Shape::of(argument, registry));
        Ok(Self { variant, shapes: shapes.collect::<Result<_>>()? })
    }

    /// Sets `point` to the coordinates of `arguments`, and says whether they have this shape.
    #[inline]
    pub fn locate(&self, arguments: &[Object], point: &mut Point, registry: &Registry) -> bool {
        point.clear();
        locate(&self.shapes, arguments, point, registry)
    }

    /// The state at `point`.
    pub fn state(&self, point: &[i64], registry: &Registry) -> Result<State> {
        let mut coordinates = point.iter().copied();
        let arguments: Items =
            self.shapes.iter().map(|it| it.object(&mut coordinates, registry)).collect();
        State::new(self.variant, &arguments, registry, &mut Vec::new())
    }
}

fn locate(shapes: &[Shape], objects: &[Object], point: &mut Point, registry: &Registry) -> bool {
    let mut fits = |pair| {
        match pair {
            (&Shape::Int, &Object::Int(number)) => point.push(number),
            (Shape::Bool, Object::False) => point.push(0),
            (Shape::Bool, Object::True) => point.push(1),
            (Shape::Tuple(inner), Object::Tuple(items)) => {
                return locate(inner, items, point, registry);
            }
            (shape @ Shape::Fixed(_), _) => {
                return Shape::of(pair.1, registry).is_ok_and(|it| it == *shape);
            }
            _ => return false,
        }
        true
    };
    shapes.len() == objects.len() && shapes.iter().zip(objects).all(&mut fits)
}
