//! Python's operators and functions on integers. Each gives its result, and where it would fail.

use super::number::{Arithmetic, Count, Number, not_linear};
use crate::base::Result;
use crate::laws::automata::{Automaton, Numeration, Relation};
use crate::laws::logic::{Formula, Linear};
use crate::rules::ir::{Binary, Compare, Unary};

impl Arithmetic<'_> {
    pub(super) fn comparison(&mut self, how: Compare, a: &Number, b: &Number) -> Result<Formula> {
        Ok(match how {
            Compare::Eq => self.compare(a, Relation::Equal, b)?,
            Compare::Ne => !self.compare(a, Relation::Equal, b)?,
            Compare::Le => self.compare(a, Relation::AtMost, b)?,
            Compare::Gt => !self.compare(a, Relation::AtMost, b)?,
            Compare::Ge => self.compare(b, Relation::AtMost, a)?,
            Compare::Lt => !self.compare(b, Relation::AtMost, a)?,
        })
    }

    pub(super) fn unary(&mut self, op: Unary, a: &Number) -> Result<(Number, Formula)> {
        let zero = Number::constant(0);
        if op == Unary::Isqrt {
            return Ok((self.pairwise(a, &zero, |this, a, _| this.root(a))?, Formula::FALSE));
        }
        let [_, size] = self.sorted(&a.map(|sum| sum * -1), a)?;
        let is_zero = self.comparison(Compare::Eq, a, &zero)?;
        let fails = if op == Unary::V2 { is_zero } else { Formula::FALSE };
        let result = self.pairwise(&size, &zero, |this, size, _| this.of_size(op, size))?;
        Ok((result, fails))
    }

    /// `op` of a number whose absolute value is `size`.
    fn of_size(&mut self, op: Unary, size: Linear) -> Result<Number> {
        if let Some(size) = size.as_constant().map(i128::unsigned_abs) {
            return Ok(Number::constant(match op {
                Unary::BitLength => (u128::BITS - size.leading_zeros()).into(),
                Unary::BitCount => size.count_ones().into(),
                Unary::V2 => size.trailing_zeros().into(),
                _ => size as i128,
            }));
        }
        if op == Unary::Abs {
            return Ok(size.into());
        }
        let (number, power) = (self.track(&size)?, self.logic.fresh());
        let definition = match op {
            Unary::BitCount => return Ok(self.count(Count::Ones(number)).into()),
            Unary::V2 => {
                let lowest_bit = Automaton::lowest_bit(self.effort)?;
                self.member(lowest_bit, &[number, power])
            }
            _ => {
                let [n, p] = [number, power].map(Linear::variable);
                let bounds =
                    [self.logic.less(n.clone(), p.clone()), self.logic.at_most(p, n * 2 + 1)];
                let is_power = self.is_power(power, 2)?;
                self.logic.and([bounds[0], bounds[1], is_power])
            }
        };
        self.define(power, definition);
        Ok(self.exponent(power).into())
    }

    pub fn binary(&mut self, op: Binary, a: &Number, b: &Number) -> Result<(Number, Formula)> {
        let zero = Number::constant(0);
        let is_constant = |case: &(Formula, Linear)| case.1.terms.is_empty();
        let fails = match op {
            Binary::Min | Binary::Max => {
                let [least, most] = self.sorted(a, b)?;
                return Ok((if op == Binary::Min { least } else { most }, Formula::FALSE));
            }
            // Python allows more, but nothing is claimed where an operation is said to fail.
            Binary::FloorDiv | Binary::Mod | Binary::Shr if !b.cases.iter().all(is_constant) => {
                let least = Number::constant((op != Binary::Shr).into());
                let any = [
                    self.comparison(Compare::Lt, a, &zero)?,
                    self.comparison(Compare::Lt, b, &least)?,
                ];
                self.logic.or(any)
            }
            Binary::FloorDiv | Binary::Mod => self.comparison(Compare::Eq, b, &zero)?,
            Binary::Pow | Binary::Shl | Binary::Shr => self.comparison(Compare::Lt, b, &zero)?,
            _ => Formula::FALSE,
        };
        Ok((self.pairwise(a, b, |this, a, b| this.of_sums(op, a, b))?, fails))
    }

    /// Where `op` fails, the result is any number.
    fn of_sums(&mut self, op: Binary, a: Linear, b: Linear) -> Result<Number> {
        let is_mask = |mask: i128| mask >= 0 && mask & (mask + 1) == 0;
        let sum = match (op, a.as_constant(), b.as_constant()) {
            (Binary::Add, ..) => a + b,
            (Binary::Sub, ..) => a - b,
            (Binary::Mul, _, Some(factor)) => a * factor,
            (Binary::Mul, Some(factor), _) => b * factor,
            (Binary::Mul, ..) => return self.square(a, b),
            (Binary::Pow, None, Some(2)) => return self.square(a.clone(), a),
            (Binary::FloorDiv | Binary::Mod, _, Some(0)) => a,
            (Binary::FloorDiv, _, Some(divisor)) => self.quotient(a, divisor)?,
            (Binary::Mod, _, Some(divisor)) => return self.remainder(a, divisor),
            (Binary::FloorDiv, _, None) => return self.shifted(&a, &b),
            (Binary::Mod, _, None) => return self.remainder_by_variable(a, b),
            (Binary::Shr, _, None) => {
                let power = self.two_to(&b)?;
                return self.shifted(&a, &power);
            }
            (Binary::Pow | Binary::Shl | Binary::Shr, _, Some(..=-1)) => a,
            (Binary::Shl, _, Some(count @ ..100)) => a * (1 << count),
            (Binary::Shr, _, Some(count @ ..100)) => self.quotient(a, 1 << count)?,
            (Binary::Pow, _, Some(1)) => a,
            (Binary::Pow, Some(base), Some(exponent @ ..100)) => {
                Linear::constant(base.saturating_pow(exponent as u32))
            }
            (Binary::Pow, Some(2), None) => self.two_to(&b)?,
            (Binary::Shl, Some(factor), None) => self.two_to(&b)? * factor,
            (Binary::And, _, Some(mask)) if is_mask(mask) && mask < 16 => {
                return self.remainder(a, mask + 1);
            }
            (Binary::And, ..) => return self.bitwise(0b1000, a, b),
            (Binary::Or, ..) => return self.bitwise(0b1110, a, b),
            (Binary::Xor, ..) => return self.bitwise(0b0110, a, b),
            _ => return Err(not_linear()),
        };
        Ok(sum.into())
    }

    fn two_to(&mut self, exponent: &Linear) -> Result<Linear> {
        let power = Linear::variable(self.power_of(exponent).ok_or_else(not_linear)?);
        match exponent.constant {
            shift @ 0..100 => Ok(power * (1 << shift)),
            shift @ -100..0 => self.quotient(power, 1 << -shift),
            _ => Err(not_linear()),
        }
    }

    /// Whole multiples of the divisor are taken out first, which leaves a natural number to divide.
    pub(super) fn quotient(&mut self, dividend: Linear, divisor: i128) -> Result<Linear> {
        if divisor < 0 {
            return self.quotient(dividend * -1, -divisor);
        }
        let mut whole = Linear::constant(dividend.constant.div_euclid(divisor));
        for &(variable, coefficient) in &dividend.terms {
            whole = whole + Linear::variable(variable) * coefficient.div_euclid(divisor);
        }
        let rest = dividend - whole.clone() * divisor;
        if rest.as_constant().is_some() {
            return Ok(whole);
        }
        if rest.variables().any(|variable| self.counts.contains_key(&variable)) {
            return Err(not_linear());
        }
        let quotient = self.logic.fresh();
        let below = Linear::variable(quotient) * divisor;
        let bounds = [
            self.logic.at_most(below.clone(), rest.clone()),
            self.logic.less(rest, below + divisor),
        ];
        let definition = self.logic.and(bounds);
        self.define(quotient, definition);
        Ok(whole + Linear::variable(quotient))
    }

    fn remainder(&mut self, dividend: Linear, divisor: i128) -> Result<Number> {
        // A count of digits is replaced by its own remainder, which an automaton can tell.
        let count = dividend.variables().find_map(|it| Some((it, *self.counts.get(&it)?)));
        let Some((variable, count)) = count.filter(|_| (1..=16).contains(&divisor)) else {
            return Ok((dividend.clone() - self.quotient(dividend, divisor)? * divisor).into());
        };
        let mut all = Vec::new();
        for residue in 0..divisor {
            let (binary, class) = (Numeration::BINARY, [residue as usize, divisor as usize]);
            let effort = &mut *self.effort;
            let (set, tracks) = match count {
                Count::Exponent(it) => (Automaton::final_zeros(binary, class, effort)?, [it; 2]),
                Count::Ones(it) => (Automaton::digit_sum(binary, class, effort)?, [it; 2]),
                Count::Shifted(it, by) if divisor == 2 => (Automaton::disjoint(effort)?, [it, by]),
                Count::Shifted(..) | Count::Square(_) => return Err(not_linear()),
            };
            let is_odd_bit = matches!(count, Count::Shifted(..)) && residue == 1;
            let member = self.member(set, &tracks).negated_if(is_odd_bit);
            let has_residue = self.closed(member);
            let rest = dividend.substituted(variable, &Linear::constant(residue));
            for (guard, sum) in self.remainder(rest, divisor)?.cases {
                all.push((self.logic.and([has_residue, guard]), sum));
            }
        }
        self.number(all)
    }

    /// The operation whose result for the bits `x` and `y` is bit `2 * x + y` of `table`. A negative
    /// `n` has the opposite bits to the natural number `-1 - n`.
    fn bitwise(&mut self, table: u8, a: Linear, b: Linear) -> Result<Number> {
        let flipped = |sum: Linear, is_negative| if is_negative { sum * -1 + -1 } else { sum };
        let mut all = Vec::new();
        for signs in 0..4u8 {
            let operands = [flipped(a.clone(), signs & 2 != 0), flipped(b.clone(), signs & 1 != 0)];
            let mut guard = Formula::TRUE;
            for operand in &operands {
                let is_natural = self.constraint(Relation::AtMost, operand.clone() * -1)?;
                guard = self.logic.and([guard, is_natural]);
            }
            if guard == Formula::FALSE {
                continue;
            }
            let bit = |bits: u8| (table >> (bits ^ signs) ^ table >> signs) & 1;
            let set = Automaton::bitwise((0..4).map(|bits| bit(bits) << bits).sum(), self.effort)?;
            let tracks = [self.track(&operands[0])?, self.track(&operands[1])?, self.logic.fresh()];
            let definition = self.member(set, &tracks);
            self.define(tracks[2], definition);
            all.push((guard, flipped(Linear::variable(tracks[2]), table >> signs & 1 == 1)));
        }
        self.number(all)
    }
}
