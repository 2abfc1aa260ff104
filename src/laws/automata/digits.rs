//! Sets that are defined by digits and not by arithmetic. Their tracks count from 0.

use super::{Automaton, Effort, Numeration};
use crate::base::Result;

impl Automaton {
    /// In base 2, the triples in which each bit of the last is bit `2 * a + b` of `table`, where `a`
    /// and `b` are those of the first two. Bit 0 of `table` is 0.
    pub fn bitwise(table: u8, effort: &mut Effort) -> Result<Self> {
        let read = |state: &Option<usize>, index, digit| match (*state)? {
            bits if index < 2 => Some(2 * bits + digit),
            bits => (usize::from(table) >> bits & 1 == digit).then_some(0),
        };
        Self::explore(
            Numeration::BINARY,
            &[0, 1, 2],
            Some(0),
            read,
            |it| it,
            Option::is_some,
            effort,
        )
    }

    /// The place values: in a base, its powers.
    pub fn place_values(numeration: Numeration, effort: &mut Effort) -> Result<Self> {
        let read = |sum: &usize, _, digit: usize| (sum + digit).min(2);
        Self::explore(numeration, &[0], 0, read, |it| it, |&sum| sum == 1, effort)
    }

    /// The numbers whose digits add up to `residue` modulo `modulus`.
    pub fn digit_sum(
        numeration: Numeration,
        [residue, modulus]: [usize; 2],
        effort: &mut Effort,
    ) -> Result<Self> {
        let read = |sum: &usize, _, digit: usize| (sum + digit) % modulus;
        Self::explore(numeration, &[0], 0, read, |it| it, |&sum| sum == residue, effort)
    }

    /// The positive numbers that end in `residue` zeros, modulo `modulus`.
    pub fn final_zeros(
        numeration: Numeration,
        [residue, modulus]: [usize; 2],
        effort: &mut Effort,
    ) -> Result<Self> {
        let read = |zeros: &Option<usize>, _, digit| match digit {
            0 => zeros.map(|zeros| (zeros + 1) % modulus),
            _ => Some(0),
        };
        Self::explore(numeration, &[0], None, read, |it| it, |&it| it == Some(residue), effort)
    }

    /// Each number with the one that has the same digits and a zero after them.
    pub fn shift(numeration: Numeration, effort: &mut Effort) -> Result<Self> {
        // The state is the digit that the first track must have next.
        let read = |state: &Option<usize>, index, digit| match index {
            0 => state.filter(|&owed| owed == digit),
            _ => state.and(Some(digit)),
        };
        Self::explore(numeration, &[0, 1], Some(0), read, |it| it, |&it| it == Some(0), effort)
    }

    /// In base 2, the pairs in which the first ends in as many zeros as the second, or more.
    pub fn has_the_twos_of(effort: &mut Effort) -> Result<Self> {
        // The state is the answer so far, and the bit of the first in this column.
        let read = |&(has, bit): &(bool, usize), index, digit| match index {
            0 => (has, digit),
            _ => (digit == 1 || has && bit == 0, 0),
        };
        Self::explore(Numeration::BINARY, &[0, 1], (true, 0), read, |it| it, |it| it.0, effort)
    }

    /// In base 2, the pairs that have no bit in common.
    pub fn disjoint(effort: &mut Effort) -> Result<Self> {
        let read = |state: &Option<usize>, index, digit| match (index, (*state)?) {
            (0, _) => Some(digit),
            (_, bit) => (bit & digit == 0).then_some(0),
        };
        Self::explore(Numeration::BINARY, &[0, 1], Some(0), read, |it| it, Option::is_some, effort)
    }

    /// In base 2, each positive number with the greatest power of 2 that divides it.
    pub fn lowest_bit(effort: &mut Effort) -> Result<Self> {
        // The state is whether the power has had its 1, and the bit of the number in this column.
        let read = |state: &Option<(bool, usize)>, index, digit| match (index, (*state)?) {
            (0, (is_past, _)) => (!is_past || digit == 0).then_some((is_past, digit)),
            (_, (is_past, bit)) => (digit <= bit).then_some((is_past || digit == 1, 0)),
        };
        let accepts = |state: &Option<_>| matches!(state, Some((true, _)));
        Self::explore(Numeration::BINARY, &[0, 1], Some((false, 0)), read, |it| it, accepts, effort)
    }
}
