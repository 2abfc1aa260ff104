//! The finite Grundy values.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// A finite Grundy value: the size of the Nim heap that a position plays like.
///
/// Nimbers add as games do, by XOR.
///
/// ```
/// use grundy::Nimber;
///
/// assert_eq!(Nimber::new(1) + Nimber::new(4) + Nimber::new(6), Nimber::new(3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub(crate) u64);

impl Nimber {
    /// The value of a position that the player to move loses.
    pub const ZERO: Self = Self(0);

    /// The value of a Nim heap of this size.
    pub const fn new(heap: u64) -> Self {
        Self(heap)
    }

    /// The size of the Nim heap with this value.
    pub const fn get(self) -> u64 {
        self.0
    }
}

impl Add for Nimber {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "nim addition is XOR")]
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl AddAssign for Nimber {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
