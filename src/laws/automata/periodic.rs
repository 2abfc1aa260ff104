//! The automata of a sequence that has a period, in base 2.

use super::{Automaton, Effort, Numeration};
use crate::base::Result;
use crate::base::period::Period;

impl Automaton {
    /// On track 0, the indices at which a sequence is `target`. `terms` are its preperiod and one
    /// period, and a saltus must lead away from `target`.
    pub fn periodic_indices(
        terms: &[i64],
        period: Period,
        target: i64,
        effort: &mut Effort,
    ) -> Result<Self> {
        let period = match period.saltus {
            0 => period,
            _ => Period { start: period.end(), length: 1, saltus: 0 },
        };
        let read = |&index: &u64, _, digit: usize| period.fold(2 * index + digit as u64).0;
        let accepts = |&index: &u64| terms.get(index as usize) == Some(&target);
        Self::explore(Numeration::BINARY, &[0], 0, read, |it| it, accepts, effort)
    }

    /// Each index `n` on track 0, with its term `v` on track 1.
    ///
    /// `length * v - saltus * n` stays the same from one period to the next. So a state holds that
    /// and the index within the first period, until it is too far from 0 to come back.
    pub fn periodic(terms: &[i64], period: Period, effort: &mut Effort) -> Result<Self> {
        let (length, saltus) = (i128::from(period.length), period.saltus);
        let wanted =
            |index: u64| length * i128::from(terms[index as usize]) - saltus * i128::from(index);
        let far =
            (0..period.end()).map(|it| wanted(it).abs()).fold(length + saltus.abs(), i128::max);
        let read = |&state: &Option<(u64, i128)>, track: usize, digit: usize| {
            let (index, level) = state?;
            Some(match track {
                0 => (period.fold(2 * index + digit as u64).0, 2 * level - saltus * digit as i128),
                _ => (index, level + length * digit as i128),
            })
        };
        let settle = |state: Option<(u64, i128)>| state.filter(|(_, level)| level.abs() <= far);
        let accepts =
            |state: &Option<_>| state.is_some_and(|(index, level)| level == wanted(index));
        Self::explore(Numeration::BINARY, &[0, 1], Some((0, 0)), read, settle, accepts, effort)
    }
}
