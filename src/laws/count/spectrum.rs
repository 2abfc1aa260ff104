//! The Walsh-Hadamard transform of a histogram of values.
//!
//! A character gives a value the sign of the parity of some of its bits. Its *excess* is the number
//! of members of even sign less the number of odd.
//!
//! Characters are taken by their lowest bit j. Such a one adds up to 0 over each whole block of
//! 2^(j+1) values, so only the blocks in which the histogram changes matter, and they are
//! transformed in a basis of their span. A run of 10^18 Nim heaps is thus as quick as one heap.

use std::hash::Hash;
use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use crate::base::{Budget, Error, Result};

/// The values from `first` to `last`, each of which `count` members have.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub first: u64,
    pub last: u64,
    pub count: BigUint,
}

impl Run {
    /// The runs of a histogram.
    pub fn of_each(counts: impl IntoIterator<Item = (u64, BigUint)>) -> Vec<Self> {
        counts.into_iter().map(|(value, count)| Self { first: value, last: value, count }).collect()
    }

    pub(super) fn members(runs: &[Self]) -> BigUint {
        runs.iter().map(|run| &run.count * (u128::from(run.last - run.first) + 1)).sum()
    }
}

pub(super) struct Spectrum {
    pub members: BigInt,
    /// Each excess, with a weight in proportion to the characters that have it.
    pub excesses: Vec<(BigInt, u128)>,
}

impl Spectrum {
    /// The largest dimension of one transform.
    const MOST_BITS: u32 = 28;

    /// That of the one character under which all members are even.
    pub fn trivial(members: BigUint) -> Self {
        Self { excesses: vec![(members.clone().into(), 1)], members: members.into() }
    }

    /// `runs` are ascending and apart.
    pub fn of(runs: &[Run], budget: &Budget) -> Result<Self> {
        let members = Run::members(runs);
        let mut excesses = match i64::try_from(&members) {
            Ok(_) => excesses::<Wrapping<i64>>(runs, budget)?,
            Err(_) => excesses::<BigInt>(runs, budget)?,
        };
        let members = BigInt::from(members);
        match excesses.iter_mut().find(|(excess, _)| *excess == members) {
            Some((_, weight)) => *weight += 1,
            None => excesses.push((members.clone(), 1)),
        }
        let shared = excesses.iter().fold(0, |bits, (_, weight)| bits | weight).trailing_zeros();
        excesses.iter_mut().for_each(|(_, weight)| *weight >>= shared);
        Ok(Self { members, excesses })
    }

    /// The total weight, which is a power of 2.
    pub fn characters(&self) -> u128 {
        self.excesses.iter().map(|(_, weight)| weight).sum()
    }
}

/// A type that holds every excess. Terms on the way may wrap round.
trait Excess:
    Clone + Default + Eq + Hash + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn of_count(count: &BigUint) -> Self;
    fn of_length(length: u64) -> Self;
    fn widened(self) -> BigInt;
}

impl Excess for Wrapping<i64> {
    fn of_count(count: &BigUint) -> Self {
        Self::of_length(count.iter_u64_digits().next().unwrap_or(0))
    }

    fn of_length(length: u64) -> Self {
        Self(length as i64)
    }

    fn widened(self) -> BigInt {
        self.0.into()
    }
}

impl Excess for BigInt {
    fn of_count(count: &BigUint) -> Self {
        count.clone().into()
    }

    fn of_length(length: u64) -> Self {
        length.into()
    }

    fn widened(self) -> BigInt {
        self
    }
}

/// The excesses of all characters but the trivial one, with how many have each.
fn excesses<T: Excess>(runs: &[Run], budget: &Budget) -> Result<Vec<(BigInt, u128)>> {
    // The histogram as a sum of steps, each of which has a height at all values below its end.
    let mut steps = Vec::new();
    budget.claim::<(u128, T)>(2 * runs.len())?;
    for run in runs {
        let count = T::of_count(&run.count);
        add_at(&mut steps, u128::from(run.first), T::default() - count.clone());
        add_at(&mut steps, u128::from(run.last) + 1, count);
    }
    let bits = runs.last().map_or(0, |run| u64::BITS - run.last.leading_zeros());
    let (mut found, mut poller) = (HashMap::<T, u128>::new(), budget.poller());
    for lowest in 0..bits {
        let (mut blocks, size) = (Vec::new(), 2u128 << lowest);
        for (end, height) in &steps {
            poller.tick()?;
            // Within a block, the first half is even and the second odd.
            let within = end & (size - 1);
            let even_less_odd = T::of_length(within.min(size - within) as u64);
            add_at(&mut blocks, (end >> (lowest + 1)) as u64, height.clone() * even_less_odd);
        }
        let transformed = transform(blocks, budget)?;
        let weight = (1 << (bits - lowest - 1)) / transformed.len() as u128;
        for excess in transformed {
            poller.tick()?;
            *found.entry(excess).or_default() += weight;
        }
    }
    Ok(found.into_iter().map(|(excess, weight)| (excess.widened(), weight)).collect())
}

/// Adds a term to a list of ascending places that holds no zero.
fn add_at<P: PartialEq, T: Excess>(terms: &mut Vec<(P, T)>, place: P, term: T) {
    let sum = match terms.pop_if(|(last, _)| *last == place) {
        Some((_, earlier)) => earlier + term,
        None => term,
    };
    terms.extend((sum != T::default()).then_some((place, sum)));
}

/// The transform of a sparse function, for each character of the span of its places.
fn transform<T: Excess>(terms: Vec<(u64, T)>, budget: &Budget) -> Result<Vec<T>> {
    // The leading bits of an echelon basis tell all vectors of its span apart.
    let (mut basis, mut poller) = ([0; 64], budget.poller());
    for &(mut place, _) in &terms {
        poller.tick()?;
        while let Some(vector) = place.checked_ilog2().map(|bit| &mut basis[bit as usize]) {
            if *vector == 0 {
                *vector = place;
            }
            place ^= *vector;
        }
    }
    let leading: Vec<_> = (0..64).filter(|&bit| basis[bit] != 0).collect();
    if leading.len() > Spectrum::MOST_BITS as usize {
        return Err(Error::too_large(
            "the values are too scattered to count: their XORs make over 2^29 numbers",
        ));
    }
    budget.claim::<T>(1 << leading.len())?;
    let mut table = vec![T::default(); 1 << leading.len()];
    for (place, term) in terms {
        table[leading.iter().fold(0, |index, bit| index << 1 | (place >> bit & 1) as usize)] = term;
    }
    for half in (0..leading.len()).map(|bit| 1 << bit) {
        for (even, odd) in table.chunks_mut(2 * half).map(|block| block.split_at_mut(half)) {
            for (even, odd) in even.iter_mut().zip(odd) {
                poller.tick()?;
                let (a, b) = (std::mem::take(even), std::mem::take(odd));
                (*even, *odd) = (a.clone() + b.clone(), a - b);
            }
        }
    }
    Ok(table)
}
