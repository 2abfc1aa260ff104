//! `isqrt(5 * n * n)` and the like, which state the laws of Wythoff's game and its relatives.
//!
//! Let α be the continued fraction [1; p, p, ...], which is (2 - p + √(p² + 4)) / 2. In its
//! numeration, ⌊nα⌋ is the number that ends in an even number of zeros, and that grows by `p * n`
//! when one more zero is put after it (Fraenkel, "How to beat your Wythoff games' opponent on three
//! fronts", 1982).

use super::number::{Arithmetic, Count, Number, not_linear};
use crate::base::Result;
use crate::laws::automata::{Automaton, Numeration, Relation};
use crate::laws::logic::{Linear, gcd};

impl Arithmetic<'_> {
    /// `a * b`, if both are multiples of one sum.
    pub(super) fn square(&mut self, a: Linear, b: Linear) -> Result<Number> {
        let split = |mut sum: Linear| {
            let factor =
                sum.terms.iter().fold(sum.constant.abs(), |it, term| gcd(it, term.1.abs()));
            sum.terms.iter_mut().for_each(|term| term.1 /= factor);
            sum.constant /= factor;
            (factor, sum)
        };
        let ((first, side), (second, other)) = (split(a), split(b));
        if side != other {
            return Err(not_linear());
        }
        let is_natural = self.constraint(Relation::AtMost, side.clone() * -1)?;
        let mut all = Vec::new();
        for (guard, size) in [(is_natural, side.clone()), (!is_natural, side * -1)] {
            let size = self.track(&size)?;
            all.push((guard, self.count(Count::Square(size)) * first * second));
        }
        self.number(all)
    }

    /// The integer square root of a multiple of a square.
    pub(super) fn root(&mut self, radicand: Linear) -> Result<Number> {
        let (size, factor) = match (&radicand.terms[..], radicand.constant) {
            ([], constant @ 0..) => return Ok(Number::constant(constant.isqrt())),
            (&[(square, factor @ 1..1000)], 0) => match self.counts.get(&square) {
                Some(&Count::Square(size)) => (Linear::variable(size), factor),
                _ => return Err(not_linear()),
            },
            _ => return Err(not_linear()),
        };
        // √factor is √(p² + 4) times a fraction.
        let fractions = (1..=9).flat_map(|p| (1..=4).map(move |below| (p, below)));
        let above = |(p, below): (i128, i128)| {
            let above = (factor * below * below / (p * p + 4)).isqrt();
            (above * above * (p * p + 4) == factor * below * below).then_some((p, above, below))
        };
        let (p, above, below) = { fractions }.find_map(above).ok_or_else(not_linear)?;
        let n = size * above;
        let whole = self.times_alpha(n.clone() * 2, p)? + n * (p - 2);
        Ok(self.quotient(whole, below)?.into())
    }

    /// ⌊nα⌋.
    fn times_alpha(&mut self, n: Linear, p: i128) -> Result<Linear> {
        let numeration = Numeration::new(p as i8, 1).ok_or_else(not_linear)?;
        let [low, high] = [(); 2].map(|()| self.logic.fresh());
        let even = Automaton::final_zeros(numeration, [0, 2], self.effort)?;
        let shift = Automaton::shift(numeration, self.effort)?;
        let is_zero = self.logic.equal(Linear::variable(low), Linear::default());
        let is_even = self.member(even, &[low]);
        let all = [
            self.logic.or([is_zero, is_even]),
            self.member(shift, &[low, high]),
            self.logic.equal(Linear::variable(high), Linear::variable(low) + n * p),
        ];
        let all = self.logic.and(all);
        let definition = self.logic.exists(&[high], all);
        self.define(low, definition);
        Ok(Linear::variable(low))
    }
}
