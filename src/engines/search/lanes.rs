//! SIMD lanes: several machine words that are worked on together.
//!
//! The code is plain loops over short arrays, which the compiler turns into vector instructions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Sub};

/// As a mask, each lane is all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lanes<const L: usize>(pub [u64; L]);

impl<const L: usize> Lanes<L> {
    pub const ZERO: Self = Self([0; L]);

    #[inline(always)]
    pub fn splat(word: u64) -> Self {
        Self([word; L])
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..L {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| change(word))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn is_zero(self) -> Self {
        self.map(|word| u64::from(word == 0).wrapping_neg())
    }

    #[inline(always)]
    pub fn is_below(self, other: Self) -> Self {
        self.zip(other, |a, b| u64::from(a < b).wrapping_neg())
    }

    /// Takes `chosen` where this mask is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(self, chosen: Self, otherwise: Self) -> Self {
        (self & chosen) | (!self & otherwise)
    }
}

impl<const L: usize> Not for Lanes<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(Not::not)
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident = $combine:expr;)*) => {$(
        impl<const L: usize> $operator for Lanes<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $combine)
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd::bitand = BitAnd::bitand;
    BitOr::bitor = BitOr::bitor;
    BitXor::bitxor = BitXor::bitxor;
    Add::add = u64::wrapping_add;
    Sub::sub = u64::wrapping_sub;
    Mul::mul = u64::wrapping_mul;
}
