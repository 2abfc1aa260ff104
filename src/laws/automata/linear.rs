//! The automaton of a linear constraint, in any numeration.
//!
//! 1. With `k` digits still to come, what has been read is worth `x * U[k] + y * U[k + 1]`, where
//!    `U` are the place values. The recurrence updates the pair without knowing `k`.
//! 2. The digits to come add less than `U[k]` to each number. If that settles the answer for every
//!    `k`, only the answers are kept. So a constant of 10^18 costs a few states for each of its
//!    digits, and the states are finitely many.
//!
//! For `a <= 5` in base 2, the digits 10 leave `x = 2`, which is open if one digit follows: both 4
//! and 5 pass, and so the state is "true for `k <= 1`". The digit 1 leaves `x = 1`, and for `k = 2`
//! that is anything from 4 to 7, so the pair is kept.

use super::{Automaton, Effort, Numeration, Track};
use crate::base::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    AtMost,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Open(i128, i128),
    /// Bit `k` is the answer if `k` digits follow, and the sign is that for all greater `k`.
    Settled(i128),
}

struct Constraint {
    numeration: Numeration,
    relation: Relation,
    bound: i128,
    /// The sums of the negative coefficients, and of the positive ones.
    negative: i128,
    positive: i128,
}

impl Automaton {
    /// The tuples whose sum with these coefficients is `bound`, or at most that. The tracks rise.
    pub fn linear(
        numeration: Numeration,
        terms: &[(Track, i128)],
        relation: Relation,
        bound: i128,
        effort: &mut Effort,
    ) -> Result<Self> {
        if bound.unsigned_abs() >> 80 != 0 || terms.iter().any(|it| it.1.unsigned_abs() >> 20 != 0)
        {
            return Err(Error::too_large("a coefficient is past 2**20, or a constant past 2**80"));
        }
        let constraint = Constraint {
            numeration,
            relation,
            bound,
            negative: terms.iter().map(|term| term.1.min(0)).sum(),
            positive: terms.iter().map(|term| term.1.max(0)).sum(),
        };
        let (p, q) = (i128::from(numeration.p), i128::from(numeration.q));
        let read = |&state: &State, index: usize, digit: usize| {
            let added = terms[index].1 * digit as i128;
            match state {
                State::Open(x, y) if index > 0 => State::Open(x + added, y),
                State::Open(x, _) if q == 0 => State::Open(p * x + added, 0),
                State::Open(x, y) => State::Open(q * y + added, x + p * y),
                State::Settled(answers) => State::Settled(answers >> u32::from(index == 0)),
            }
        };
        let settle = |state| match state {
            State::Open(x, y) => constraint.answers(x, y).map_or(state, State::Settled),
            State::Settled(_) => state,
        };
        let accepts = |&state: &State| match state {
            State::Open(x, y) => constraint.holds(x + y * numeration.radix() as i128),
            State::Settled(answers) => answers & 1 == 1,
        };
        let tracks: Vec<_> = terms.iter().map(|term| term.0).collect();
        Self::explore(numeration, &tracks, State::Open(0, 0), read, settle, accepts, effort)
    }
}

impl Constraint {
    fn holds(&self, sum: i128) -> bool {
        sum == self.bound || sum < self.bound && self.relation == Relation::AtMost
    }

    /// The answer for each number of digits to come, if none depends on what those digits are.
    fn answers(&self, x: i128, y: i128) -> Option<i128> {
        let (p, q) = (i128::from(self.numeration.p), i128::from(self.numeration.q));
        let advance = |(a, b): (i128, i128)| (b, p * b + q * a);
        let (second, third) = advance((1, self.numeration.radix() as i128));
        // The worth for this `k` and the next, if whole place values were added. It obeys the recurrence.
        let with = |added| (x + added + y * second, (x + added) * second + y * third);
        let (mut low, mut high) = (with(self.negative), with(self.positive));
        let mut answers = 0;
        for k in 0..127 {
            let (least, most) = (low.0 - self.negative, high.0 - self.positive);
            let is_above = least > self.bound;
            let is_below = most < self.bound + i128::from(self.relation == Relation::AtMost);
            if !is_above && !is_below && least != most {
                return None;
            }
            let answer = self.holds(most);
            if is_above && low.1 >= low.0 && low.0 >= 0
                || is_below && high.1 <= high.0 && high.0 <= 0
            {
                return Some(answers | -i128::from(answer) << k);
            }
            answers |= i128::from(answer) << k;
            (low, high) = (advance(low), advance(high));
        }
        None
    }
}
