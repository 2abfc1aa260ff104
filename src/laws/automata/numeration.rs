//! Ways to write a number as digits.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result};

/// Place values that start at 1 and obey `U[k + 2] = p * U[k + 1] + q * U[k]`. A number is written
/// greedily, with as much as possible in the highest place.
///
/// | `p`, `q` | place values | |
/// |---|---|---|
/// | 2, 0 | 1, 2, 4, 8 | base 2 |
/// | 1, 1 | 1, 2, 3, 5 | Fibonacci (Zeckendorf) |
/// | 2, 1 | 1, 3, 7, 17 | Pell: the numerators of the convergents of √2 |
/// | 3, 1 | 1, 4, 13, 43 | Ostrowski, for the continued fraction [1; 3, 3, ...] |
/// | 4, -1 | 1, 4, 15, 56 | recognises the same sets as Ostrowski's system for √3 |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "[i8; 2]", into = "[i8; 2]")]
pub(crate) struct Numeration {
    pub(super) p: i8,
    pub(super) q: i8,
}

impl Numeration {
    pub const BINARY: Self = Self { p: 2, q: 0 };
    pub const FIBONACCI: Self = Self { p: 1, q: 1 };
    /// No system has more digits than this.
    pub const MAX_RADIX: usize = 10;

    /// The system with this recurrence, if addition in it can be done by an automaton.
    pub fn new(p: i8, q: i8) -> Option<Self> {
        let is_pisot = if q > 0 { p >= q } else { i16::from(p) + i16::from(q) >= 2 };
        Some(Self { p, q }).filter(|it| is_pisot && it.radix() <= Self::MAX_RADIX)
    }

    /// The base, if the place values are its powers.
    pub fn base(self) -> Option<usize> {
        (self.q == 0).then_some(self.p as usize)
    }

    /// How many digits there are. This is also the second place value.
    pub fn radix(self) -> usize {
        self.p as usize + usize::from(self.q > 0)
    }

    /// The place values that fit in 120 bits.
    pub fn places(self) -> impl Iterator<Item = u128> {
        let (p, q) = (i128::from(self.p), i128::from(self.q));
        let next = move |&(a, b): &(i128, i128)| (b < 1 << 120).then(|| (b, p * b + q * a));
        std::iter::successors(Some((1, self.radix() as i128)), next).map(|(a, _)| a as u128)
    }

    /// How many digits `number` has. Zero has none.
    pub fn length(self, number: u128) -> usize {
        self.places().take_while(|&place| place <= number).count()
    }

    /// The digits of `number`, with the last first.
    pub fn digits(self, mut number: u128) -> Vec<usize> {
        let places: Vec<_> = self.places().take_while(|&place| place <= number).collect();
        let mut digits = vec![0; places.len()];
        for (digit, place) in digits.iter_mut().zip(places).rev() {
            (*digit, number) = ((number / place) as usize, number % place);
        }
        digits
    }

    /// Parry's test for greedy digits. They are *tight* while they are as large as they can be.
    /// Says whether they are tight after `digit`, unless that is too large.
    pub(super) fn after(self, is_tight: bool, digit: usize) -> Option<bool> {
        let largest = match (is_tight, self.q) {
            (false, _) => self.radix() - 1,
            (true, 1..) => self.q as usize - 1,
            (true, _) => (self.p + self.q) as usize - 1,
        };
        (digit <= largest).then_some(digit == largest && !(is_tight && self.q > 0))
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.p, self.q) {
            (base, 0) => write!(f, "base {base}"),
            (1, 1) => f.write_str("Fibonacci"),
            (2, 1) => f.write_str("Pell"),
            (p, 1) => write!(f, "Ostrowski [1; {p}, {p}, ...]"),
            (p, q) => write!(f, "recurrence ({p}, {q})"),
        }
    }
}

impl TryFrom<[i8; 2]> for Numeration {
    type Error = Error;

    fn try_from([p, q]: [i8; 2]) -> Result<Self> {
        Self::new(p, q).ok_or_else(|| Error::input(format!("[{p}, {q}] is no known numeration")))
    }
}

impl From<Numeration> for [i8; 2] {
    fn from(numeration: Numeration) -> Self {
        [numeration.p, numeration.q]
    }
}
