//! How many sums of K members of a family the player to move loses.
//!
//! In normal play a sum is lost if its values XOR to 0. Each Walsh-Hadamard character gives every
//! member a sign, and so every sum the product of its signs. The mean of that product over all
//! characters is 1 for a lost sum and 0 for any other. So the count is the mean, over the
//! [`spectrum`], of a [`signed`] count that depends only on how many members have each sign.

mod quotient;
mod ring;
mod signed;
mod spectrum;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::base::message::{message, setting, setting_to};
use crate::base::{Budget, Error, Result};
use crate::engines::misere::{Element, Monoid};
use ring::{Integers, Ring, Words};
pub(crate) use spectrum::Run;
use spectrum::Spectrum;

/// Which sums are counted, and how they are told apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub parts: u64,
    pub is_ordered: bool,
    /// Whether no member may be used twice.
    pub is_distinct: bool,
}

/// All that a count needs to know of the members of a family.
pub(crate) enum Census {
    /// Normal play: the values, ascending.
    Values(Vec<Run>),
    /// Misère play of tame games: the values in normal play of all members, and of the fickle ones,
    /// which act like Nim heaps of at most one counter.
    Tame { all: Vec<Run>, fickle: Vec<Run> },
    /// Misère play: how many members each element of a quotient has.
    Quotient { monoid: Arc<Monoid>, members: Vec<(Element, BigUint)> },
}

impl Census {
    pub fn members(&self) -> BigUint {
        match self {
            Self::Values(runs) | Self::Tame { all: runs, .. } => Run::members(runs),
            Self::Quotient { members, .. } => members.iter().map(|(_, count)| count).sum(),
        }
    }
}

/// How many sums the player to move loses and wins.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub losing: BigUint,
    pub winning: BigUint,
}

/// Counts the sums of a selection, exactly or modulo a positive number.
pub(crate) struct Counter<'a> {
    pub selection: Selection,
    pub modulus: Option<u128>,
    pub budget: &'a Budget,
}

impl Counter<'_> {
    /// The longest exact count.
    const MOST_DIGITS: f64 = 100_000.0;
    /// Unless members are ordered and may repeat, each part takes a step for each character.
    const MOST_STEPS: u64 = 100_000_000;

    pub fn count(&self, census: &Census) -> Result<Counts> {
        let members = census.members();
        if self.selection.is_distinct && members < self.selection.parts.into() {
            return Ok(Counts { losing: BigUint::ZERO, winning: BigUint::ZERO });
        }
        self.check_size(&members)?;
        let losing = match census {
            Census::Values(runs) => self.with_xor_zero(runs)?,
            // Bouton's rule: among the sums of fickle parts alone, XOR 1 loses in place of XOR 0.
            Census::Tame { all, fickle } => {
                self.with_xor_zero(all)? + self.all(Run::members(fickle))?
                    - 2 * self.with_xor_zero(fickle)?
            }
            Census::Quotient { monoid, members } => self.by_quotient(monoid, members)?,
        };
        let winning = self.all(members)? - &losing;
        let ring = Integers(self.modulus.map(BigInt::from));
        let [losing, winning] = [losing, winning].map(|count| ring.of(&count).into_parts().1);
        Ok(Counts { losing, winning })
    }

    fn all(&self, members: BigUint) -> Result<BigInt> {
        self.mean(&Spectrum::trivial(members))
    }

    fn with_xor_zero(&self, runs: &[Run]) -> Result<BigInt> {
        self.mean(&Spectrum::of(runs, self.budget)?)
    }

    fn mean(&self, spectrum: &Spectrum) -> Result<BigInt> {
        // An even modulus has no inverse of 2, so it gains the bits that the mean will drop.
        let widened = |modulus: u128| {
            BigInt::from(modulus)
                * if modulus.is_multiple_of(2) { spectrum.characters() } else { 1 }
        };
        let modulus = self.modulus.map(widened);
        match Words::modulo(modulus.as_ref()) {
            Some(ring) => signed::mean(&ring, spectrum, self),
            None => signed::mean(&Integers(modulus), spectrum, self),
        }
    }

    fn by_quotient(&self, monoid: &Monoid, members: &[(Element, BigUint)]) -> Result<BigInt> {
        let mut modulus = self.modulus.map(BigInt::from);
        // The same for each number up to K, by which the recurrence divides.
        if let Some(modulus) = modulus.as_mut().filter(|_| !self.selection.is_power()) {
            for prime in self.small_primes() {
                let multiples = std::iter::successors(Some(self.selection.parts / prime), |n| {
                    Some(n / prime).filter(|&n| n > 0)
                });
                *modulus *= BigInt::from(prime).pow(multiples.sum::<u64>() as u32);
            }
        }
        match Words::modulo(modulus.as_ref()) {
            Some(ring) => quotient::losing(&ring, monoid, members, self),
            None => quotient::losing(&Integers(modulus), monoid, members, self),
        }
    }

    /// The primes up to the number of parts that divide the modulus.
    fn small_primes(&self) -> Vec<u64> {
        let (mut rest, mut primes) = (self.modulus.unwrap_or(1), Vec::new());
        let (parts, mut trial) = (u128::from(self.selection.parts), 2);
        while rest > 1 && trial <= parts {
            if rest % trial == 0 {
                primes.push(trial as u64);
                while rest % trial == 0 {
                    rest /= trial;
                }
            }
            trial = if trial * trial > rest { rest.max(trial + 1) } else { trial + 1 };
        }
        primes
    }

    /// Refuses a count that would take too many steps or digits.
    fn check_size(&self, members: &BigUint) -> Result<()> {
        if !self.selection.is_power() && self.selection.parts > Self::MOST_STEPS {
            let kind = if self.selection.is_distinct { "distinct" } else { "unordered" };
            return Err(Error::too_large(format!("{kind} sums are counted for up to 10^8 parts")));
        }
        if self.modulus.is_none() && self.selection.is_longer(members, Self::MOST_DIGITS) {
            return Err(Error::too_large("the exact count has over 100,000 digits").help(
                message![
                    "ask for its remainder with ",
                    setting("mod"),
                    ", as in ",
                    setting_to("mod", 1_000_000_007)
                ],
            ));
        }
        Ok(())
    }
}

impl Selection {
    /// Whether members are ordered and may repeat, so that all counts are powers.
    fn is_power(self) -> bool {
        self.is_ordered && !self.is_distinct
    }

    /// Whether the number of all sums has more than so many digits.
    fn is_longer(self, members: &BigUint, digits: f64) -> bool {
        let members = members.to_string().parse().map_or(f64::MAX, |it: f64| it.min(f64::MAX));
        let parts = self.parts as f64;
        if self.is_power() {
            return parts * members.log10() > digits;
        }
        // A falling factorial, or a binomial coefficient from its shorter side.
        let top = if self.is_distinct { members } else { members + parts - 1.0 };
        let factors = if self.is_ordered { parts } else { parts.min(top - parts) };
        let mut length = 0.0;
        (0..factors as u64).map(|at| at as f64).any(|at| {
            length += ((top - at) / if self.is_ordered { 1.0 } else { at + 1.0 }).log10();
            length > digits
        })
    }
}
