//! Sums of variables with whole coefficients.

use std::ops::{Add, Mul, Sub};

use crate::laws::automata::Track;

/// Its arithmetic saturates, and [`Linear::is_exact`] tells whether it may have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    /// By rising variable. No coefficient is 0.
    pub terms: Vec<(Track, i128)>,
    pub constant: i128,
}

impl Linear {
    /// What a number that has overflowed is replaced by. It stays so, whatever is done with it.
    const OVERFLOW: Self = Self { terms: Vec::new(), constant: i128::MAX };

    pub fn constant(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }.checked()
    }

    pub fn variable(variable: Track) -> Self {
        Self { terms: vec![(variable, 1)], constant: 0 }
    }

    pub fn is_exact(&self) -> bool {
        let numbers = self.terms.iter().map(|term| term.1).chain([self.constant]);
        numbers.map(i128::unsigned_abs).all(|number| number >> 100 == 0)
    }

    fn checked(self) -> Self {
        if self.is_exact() { self } else { Self::OVERFLOW }
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.terms.is_empty() && self.is_exact()).then_some(self.constant)
    }

    pub fn as_variable(&self) -> Option<Track> {
        match self.terms[..] {
            [(variable, 1)] if self.constant == 0 => Some(variable),
            _ => None,
        }
    }

    pub fn coefficient(&self, variable: Track) -> i128 {
        self.terms.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    pub fn variables(&self) -> impl Iterator<Item = Track> {
        self.terms.iter().map(|term| term.0)
    }

    /// The same with `by` in place of `variable`.
    pub fn substituted(&self, variable: Track, by: &Self) -> Self {
        self.clone() + (by.clone() - Self::variable(variable)) * self.coefficient(variable)
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        if !self.is_exact() || !other.is_exact() {
            return Self::OVERFLOW;
        }
        for (variable, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&variable, |term| term.0) {
                Ok(at) => self.terms[at].1 += coefficient,
                Err(at) => self.terms.insert(at, (variable, coefficient)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant += other.constant;
        self.checked()
    }
}

impl Add<i128> for Linear {
    type Output = Self;

    fn add(self, constant: i128) -> Self {
        self + Self::constant(constant)
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.mul(-1))
    }
}

impl Mul<i128> for Linear {
    type Output = Self;

    fn mul(mut self, factor: i128) -> Self {
        if !self.is_exact() {
            return Self::OVERFLOW;
        }
        self.terms.iter_mut().for_each(|term| term.1 = term.1.saturating_mul(factor));
        self.terms.retain(|term| term.1 != 0);
        self.constant = self.constant.saturating_mul(factor);
        self.checked()
    }
}
