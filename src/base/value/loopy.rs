//! The generalised Sprague-Grundy values of Smith and Fraenkel, for games with cycles.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use super::{Mex, Nimber, Outcome};

/// What a position is worth in a sum.
///
/// ```
/// use grundy::{Nimber, Outcome, Value};
///
/// let loopy = Value::infinite([Nimber::new(1)]);
/// assert_eq!(loopy.outcome(), Outcome::D);
/// assert_eq!((loopy + Value::from(1)).outcome(), Outcome::N);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value(Kind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Finite(Nimber),
    /// The finite values among the options, ascending.
    Infinite(Box<[Nimber]>),
}

impl Value {
    /// The value of a position that equals no Nim heap, from the finite values among its options.
    pub fn infinite(options: impl IntoIterator<Item = Nimber>) -> Self {
        let mut options: Vec<_> = options.into_iter().collect();
        options.sort_unstable();
        options.dedup();
        Self(Kind::Infinite(options.into()))
    }

    /// The Nim heap that the position equals, if there is one.
    #[inline]
    pub fn finite(&self) -> Option<Nimber> {
        match self.0 {
            Kind::Finite(value) => Some(value),
            Kind::Infinite(_) => None,
        }
    }

    /// For an infinite value, the finite values that one can move to, ascending.
    pub fn exits(&self) -> Option<&[Nimber]> {
        match &self.0 {
            Kind::Finite(_) => None,
            Kind::Infinite(exits) => Some(exits),
        }
    }

    /// Who wins a position of this value.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        match &self.0 {
            Kind::Finite(Nimber::ZERO) => Outcome::P,
            Kind::Finite(_) => Outcome::N,
            Kind::Infinite(exits) if exits.first() == Some(&Nimber::ZERO) => Outcome::N,
            Kind::Infinite(_) => Outcome::D,
        }
    }

    /// The value of a position that has options of these values and lies on no cycle.
    pub(crate) fn of_options(options: &[Self]) -> Self {
        let finite = || options.iter().filter_map(Self::finite);
        let mex = Mex::of(finite());
        // A move to an infinite option does no harm if it can be answered by a move back to the mex.
        if options.iter().filter_map(Self::exits).all(|exits| exits.contains(&mex)) {
            mex.into()
        } else {
            Self::infinite(finite())
        }
    }
}

impl From<Nimber> for Value {
    #[inline]
    fn from(value: Nimber) -> Self {
        Self(Kind::Finite(value))
    }
}

impl From<u64> for Value {
    #[inline]
    fn from(heap: u64) -> Self {
        Nimber(heap).into()
    }
}

impl Add for Value {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match (self.0, other.0) {
            (Kind::Finite(a), Kind::Finite(b)) => (a + b).into(),
            (Kind::Finite(a), Kind::Infinite(exits)) | (Kind::Infinite(exits), Kind::Finite(a)) => {
                Self::infinite(exits.iter().map(|&exit| exit + a))
            }
            (Kind::Infinite(_), Kind::Infinite(_)) => Self::infinite([]),
        }
    }
}

impl Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Nimber::ZERO.into(), Add::add)
    }
}

/// A number, or `inf(0, 2)` for an infinite value with its exits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Finite(value) => value.fmt(f),
            Kind::Infinite(exits) => {
                let exits: Vec<_> = exits.iter().map(Nimber::to_string).collect();
                f.pad(&format!("inf({})", exits.join(", ")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inf(exits: &[u64]) -> Value {
        Value::infinite(exits.iter().copied().map(Nimber))
    }

    #[test]
    fn a_heap_shifts_the_exits_and_two_infinite_values_draw() {
        assert_eq!(inf(&[0, 2]) + 3.into(), inf(&[1, 3]));
        assert_eq!((inf(&[0]) + inf(&[0])).outcome(), Outcome::D);
        assert_eq!(inf(&[2, 0, 2]).to_string(), "inf(0, 2)");
    }

    #[test]
    fn an_infinite_option_is_harmless_only_if_it_can_be_reversed() {
        assert_eq!(Value::of_options(&[0.into(), inf(&[1])]), 1.into());
        assert_eq!(Value::of_options(&[0.into(), inf(&[2])]), inf(&[0]));
    }
}
