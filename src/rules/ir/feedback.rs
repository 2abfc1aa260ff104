//! What running a program has shown, and lowering cannot infer.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Type;
use crate::rules::object::Object;

#[derive(Clone, Default)]
pub(crate) struct Feedback {
    pub(super) universes: Universes,
    /// What the calls that are left to the interpreter have returned, by the place of the call.
    /// `None` stands for values that have no type in common.
    pub(super) results: HashMap<u64, Option<Returned>>,
    /// Whether the program is to be reasoned about, so that plain code is better than fast code.
    pub(super) is_for_proof: bool,
}

impl Feedback {
    pub fn for_proof() -> Self {
        Self { is_for_proof: true, ..Self::default() }
    }

    /// Makes room in the bit sets for the sets within `object`.
    pub(in crate::rules) fn admit(&mut self, object: &Object) {
        self.universes.admit(object);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Returned {
    pub ty: Type,
    /// The result was an iterator, and this is the type of a tuple of its items.
    pub is_iterator: bool,
    /// It was a list, a set or a dict that something else refers to.
    pub is_shared: bool,
}

impl Returned {
    pub fn join(&self, other: &Self) -> Option<Self> {
        let (ty, is_shared) = (self.ty.join(&other.ty)?, self.is_shared || other.is_shared);
        (self.is_iterator == other.is_iterator).then_some(Self { ty, is_shared, ..*self })
    }
}

/// The points that bit sets can hold: for numbers, for pairs and for triples. Once that would take
/// too many bits, such sets are sorted arrays, like all others.
#[derive(Clone, PartialEq)]
pub(crate) struct Universes([Option<Universe>; 3]);

impl Default for Universes {
    /// One word each. Cells have a margin, since rules make sets of neighbours.
    fn default() -> Self {
        let cube = |count, low, size| Some(Universe([Axis { low, size }].repeat(count).into()));
        Self([cube(1, 0, 64), cube(2, -1, 8), cube(3, 0, 4)])
    }
}

impl Universes {
    /// For values that hold no sets.
    pub const NONE: Self = Self([None, None, None]);

    #[inline]
    pub fn of(&self, item: &Type) -> Option<&Universe> {
        match item {
            Type::Int => self.0[0].as_ref(),
            Type::Record(fields)
                if fields.len() > 1 && fields.iter().all(|it| *it == Type::Int) =>
            {
                self.0.get(fields.len() - 1)?.as_ref()
            }
            _ => None,
        }
    }

    pub fn include(&mut self, point: &[i64]) {
        if let Some(universe) = self.0.get_mut(point.len().wrapping_sub(1)) {
            *universe = universe.take().and_then(|it| it.including(point));
        }
    }

    pub(super) fn admit(&mut self, object: &Object) {
        for item in super::types::entries(object) {
            match (object, point_of(&item)) {
                (Object::Set(_), Some(point)) => self.include(&point),
                _ => crate::base::stack::with_room(|| self.admit(&item)),
            }
        }
    }
}

/// The coordinates of a number, or of a tuple of several.
pub(super) fn point_of(item: &Object) -> Option<SmallVec<[i64; 3]>> {
    let number = |it: &Object| if let Object::Int(number) = it { Some(*number) } else { None };
    match item {
        Object::Tuple(fields) if fields.len() > 1 => fields.iter().map(number).collect(),
        _ => number(item).map(|it| [it].into_iter().collect()),
    }
}

/// A box of points, numbered in the order in which a set lists them.
#[derive(Clone, PartialEq)]
pub(crate) struct Universe(pub SmallVec<[Axis; 3]>);

/// Its size is a power of two, unless it is the first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axis {
    pub low: i64,
    pub size: i64,
}

impl Universe {
    const MAX_BITS: i64 = 1024;

    fn bits(&self) -> i64 {
        self.0.iter().map(|axis| axis.size).product()
    }

    pub fn words(&self) -> usize {
        (self.bits() as usize).div_ceil(64)
    }

    /// It grows by large steps, since each costs a compilation.
    fn including(mut self, point: &[i64]) -> Option<Self> {
        let is_line = point.len() == 1;
        for (axis, &x) in self.0.iter_mut().zip(point) {
            if x.unsigned_abs() > Self::MAX_BITS as u64 {
                return None;
            }
            let low = if x < axis.low { 2 * x } else { axis.low };
            let size = ((x + 1).max(axis.low + axis.size) - low) as u64;
            let size = match is_line {
                true if size <= 256 => size.next_multiple_of(64),
                _ => size.next_power_of_two(),
            };
            *axis = Axis { low, size: size as i64 };
        }
        (self.bits() <= Self::MAX_BITS).then_some(self)
    }

    #[inline]
    pub fn index(&self, point: &[i64]) -> Option<usize> {
        self.0.iter().zip(point).try_fold(0, |index, (axis, x)| {
            let steps = x.checked_sub(axis.low).filter(|steps| (0..axis.size).contains(steps))?;
            Some(index * axis.size as usize + steps as usize)
        })
    }

    /// The inverse of `index`. Coordinates past the last axis are 0.
    #[inline]
    pub fn point(&self, mut index: usize) -> [i64; 3] {
        let mut point = [0; 3];
        for (x, axis) in point.iter_mut().zip(&self.0).skip(1).rev() {
            *x = axis.low + (index as i64 & (axis.size - 1));
            index >>= axis.size.trailing_zeros();
        }
        point[0] = self.0[0].low + index as i64;
        point
    }

    /// The indices of the members of the set at `address`, in ascending order.
    #[inline]
    pub fn members<'a>(&self, memory: &'a [i64], address: i64) -> impl Iterator<Item = usize> + 'a {
        let words = &memory[address as usize..][..self.words()];
        let (mut at, mut word) = (0, words[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *words.get(at)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word.wrapping_sub(1);
            Some(64 * at + bit)
        })
    }
}
