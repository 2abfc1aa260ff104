//! `a % b`, where `b` is no constant.
//!
//! No automaton can divide, but it can check some facts about a remainder. They settle it if `b` is
//! a power of 2. Otherwise it is an *unknown*: any number that fits them. A move is then *possible*
//! if some such number allows it, and *certain* if each does. The true moves lie between the two.
//!
//! That is enough for a game such as "take any divisor". The certain moves, which take a power of 2,
//! reach each smaller value, and no possible move keeps the value.

use std::sync::Arc;

use super::number::{Arithmetic, Count, Number, not_linear};
use crate::base::Result;
use crate::laws::automata::{Automaton, Relation, Track};
use crate::laws::logic::{Formula, Linear};

/// A variable of which only `fits` is known. Some number always fits.
#[derive(Clone, Copy)]
pub(super) struct Unknown {
    pub variable: Track,
    fits: Formula,
}

impl Arithmetic<'_> {
    /// Any number will do unless `a >= 0` and `b > 0`.
    pub(super) fn remainder_by_variable(&mut self, a: Linear, b: Linear) -> Result<Number> {
        let variable = self.logic.fresh();
        let rest = Linear::variable(variable);
        let (whole, divisor) = (a.clone() - rest.clone(), self.track(&b)?);
        let multiple = self.track(&whole)?;
        let has_twos = Arc::new(Automaton::has_the_twos_of(self.effort)?);
        let has_twos = self.logic.set(&has_twos);
        let all = [
            self.logic.renamed(has_twos, |track| [multiple, divisor][track as usize]),
            self.logic.less(rest.clone(), b.clone()),
        ];
        let all = self.logic.and(all);
        let fits = self.closed(all);
        if self.is_power_of_two(&b) {
            self.define(variable, fits);
            return Ok(rest.into());
        }
        let mut few_times = vec![self.constraint(Relation::AtMost, b.clone() * 3 - whole.clone())?];
        for times in 0..3 {
            few_times.push(self.constraint(Relation::Equal, b.clone() * times - whole.clone())?);
        }
        let few_times = self.logic.or(few_times);
        let any = [
            !self.constraint(Relation::AtMost, a * -1)?,
            !self.constraint(Relation::AtMost, b * -1 + 1)?,
            self.logic.and([fits, few_times]),
        ];
        let fits = self.logic.or(any);
        self.unknowns.push(Unknown { variable, fits });
        Ok(rest.into())
    }

    /// `a // power`, of which only the last bit can be used. Any number will do unless `a >= 0`.
    pub(super) fn shifted(&mut self, a: &Linear, power: &Linear) -> Result<Number> {
        if !self.is_power_of_two(power) {
            return Err(not_linear());
        }
        let tracks = Count::Shifted(self.track(a)?, self.track(power)?);
        Ok(self.count(tracks).into())
    }

    fn is_power_of_two(&self, sum: &Linear) -> bool {
        match (&sum.terms[..], sum.constant) {
            (&[(variable, factor @ 1..)], 0) => {
                self.powers.contains(&variable) && factor.count_ones() == 1
            }
            _ => false,
        }
    }

    /// Where `formula` holds for some numbers that fit `unknowns`.
    pub(super) fn possibly(&mut self, unknowns: &[Unknown], formula: Formula) -> Formula {
        unknowns.iter().rev().fold(formula, |formula, unknown| {
            if !self.logic.free(formula).contains(&unknown.variable) {
                return formula;
            }
            let both = self.logic.and([unknown.fits, formula]);
            self.logic.exists(&[unknown.variable], both)
        })
    }

    /// Where it holds for all that fit.
    pub(super) fn certainly(&mut self, unknowns: &[Unknown], formula: Formula) -> Formula {
        !self.possibly(unknowns, !formula)
    }
}
