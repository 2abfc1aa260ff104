//! Python's integers as formulas.
//!
//! A number is a list of cases, each a linear sum under a guard. So `abs(a - b)` is `a - b` if
//! `b <= a`, and else `b - a`. What is not linear, such as `a // 3`, is a new variable with a
//! definition, and each constraint that names it says "there is such a number, and...".

use std::sync::Arc;

use super::remainder::Unknown;
use crate::base::{Error, Result};
use crate::laws::automata::{Automaton, Effort, Map, Numeration, Relation, Track};
use crate::laws::logic::{Formula, Linear, Logic};

/// Wherever the number is used, just one guard holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Number {
    pub cases: Vec<(Formula, Linear)>,
}

impl Number {
    pub fn constant(constant: i128) -> Self {
        Linear::constant(constant).into()
    }

    pub fn variable(variable: Track) -> Self {
        Linear::variable(variable).into()
    }

    /// 1 where `condition` holds, and else 0.
    pub fn truth(condition: Formula) -> Self {
        let cases = [(condition, Linear::constant(1)), (!condition, Linear::constant(0))];
        Self { cases: cases.into_iter().filter(|case| case.0 != Formula::FALSE).collect() }
    }

    pub fn as_linear(&self) -> Option<&Linear> {
        if let [(_, sum)] = &self.cases[..] { Some(sum) } else { None }
    }

    /// `change` must keep distinct sums distinct.
    pub fn map(&self, change: impl Fn(Linear) -> Linear) -> Self {
        Self {
            cases: self.cases.iter().map(|(guard, sum)| (*guard, change(sum.clone()))).collect(),
        }
    }
}

impl From<Linear> for Number {
    fn from(sum: Linear) -> Self {
        Self { cases: vec![(Formula::TRUE, sum)] }
    }
}

/// A variable that no automaton can hold on a track. It must vanish before it is in a constraint.
#[derive(Clone, Copy)]
pub(super) enum Count {
    /// The exponent of the power of 2 on this track.
    Exponent(Track),
    /// The ones of the number on this track.
    Ones(Track),
    Square(Track),
    /// The number on the first track, divided by the power of 2 on the second.
    Shifted(Track, Track),
}

pub(crate) struct Arithmetic<'a> {
    pub logic: &'a mut Logic,
    pub effort: &'a mut Effort,
    definitions: Map<Track, Formula>,
    pub(super) counts: Map<Track, Count>,
    /// The variables that are powers of 2 wherever they are used.
    pub(super) powers: Vec<Track>,
    /// Those that are not yet bound by a quantifier.
    pub(super) unknowns: Vec<Unknown>,
}

/// The error of an operation that no automaton can do. Its caller knows the line.
pub(super) fn not_linear() -> Error {
    Error::input("is beyond linear arithmetic")
}

impl<'a> Arithmetic<'a> {
    const MAX_CASES: usize = 256;

    pub fn new(logic: &'a mut Logic, effort: &'a mut Effort) -> Self {
        let (definitions, counts, powers, unknowns) = Default::default();
        Self { logic, effort, definitions, counts, powers, unknowns }
    }

    /// From now on, `variable` is the one number that satisfies `definition`.
    pub fn define(&mut self, variable: Track, definition: Formula) {
        self.definitions.insert(variable, definition);
    }

    /// A variable that stands for the exponent of the power of 2 on the track `power`.
    pub fn exponent(&mut self, power: Track) -> Linear {
        self.powers.push(power);
        self.count(Count::Exponent(power))
    }

    pub(super) fn count(&mut self, count: Count) -> Linear {
        let variable = self.logic.fresh();
        self.counts.insert(variable, count);
        Linear::variable(variable)
    }

    /// The track of the power, if `sum` is its exponent plus a constant.
    pub fn power_of(&self, sum: &Linear) -> Option<Track> {
        match sum.terms[..] {
            [(variable, 1)] => match self.counts.get(&variable)? {
                &Count::Exponent(power) => Some(power),
                _ => None,
            },
            _ => None,
        }
    }

    /// `formula` with each defined variable bound by its definition.
    pub fn closed(&mut self, mut formula: Formula) -> Formula {
        while let Some((&variable, &definition)) =
            self.logic.free(formula).iter().rev().find_map(|it| self.definitions.get_key_value(it))
        {
            let both = self.logic.and([definition, formula]);
            formula = self.logic.exists(&[variable], both);
        }
        formula
    }

    /// The `variables` are a member of `set`, whose tracks count from 0.
    pub fn member(&mut self, set: Automaton, variables: &[Track]) -> Formula {
        let set = self.logic.set(&Arc::new(set));
        self.logic.renamed(set, |track| variables[track as usize])
    }

    /// `variable` is a power of `base`.
    pub fn is_power(&mut self, variable: Track, base: i128) -> Result<Formula> {
        let is_root = |&(root, exponent): &(i8, u32)| i128::from(root).pow(exponent) == base;
        let mut roots = (2..=10).flat_map(|root| (1..=8).map(move |exponent| (root, exponent)));
        let (root, exponent) = roots.find(is_root).ok_or_else(not_linear)?;
        let numeration = Numeration::new(root, 0).expect("it is a base");
        let places = Automaton::place_values(numeration, self.effort)?;
        let zeros = Automaton::final_zeros(numeration, [0, exponent as usize], self.effort)?;
        let both = [places, zeros].map(|set| self.member(set, &[variable]));
        Ok(self.logic.and(both))
    }

    /// `sum == 0` or `sum <= 0`.
    pub fn constraint(&mut self, relation: Relation, sum: Linear) -> Result<Formula> {
        let has_count = sum.variables().any(|variable| self.counts.contains_key(&variable));
        let sum = if has_count { self.on_powers(relation, &sum)? } else { sum };
        let constraint = self.logic.linear(relation, sum);
        Ok(self.closed(constraint))
    }

    /// A constraint on exponents as one on their powers: `i + 1 <= j` is `2 * 2**i <= 2**j`.
    fn on_powers(&self, relation: Relation, sum: &Linear) -> Result<Linear> {
        let power = |variable| {
            self.power_of(&Linear::variable(variable)).map(Linear::variable).ok_or_else(not_linear)
        };
        let (left, right, scale) = match sum.terms[..] {
            [(i, scale @ 1..)] => (power(i)?, Linear::constant(1), scale),
            [(j, scale)] => (Linear::constant(1), power(j)?, -scale),
            [(i, scale @ 1..), (j, other)] | [(j, other), (i, scale @ 1..)] if other == -scale => {
                (power(i)?, power(j)?, scale)
            }
            _ => return Err(not_linear()),
        };
        if relation == Relation::Equal && sum.constant % scale != 0 {
            return Ok(Linear::constant(1));
        }
        match (-sum.constant).div_euclid(scale) {
            gap @ 0..80 => Ok(left - right * (1 << gap)),
            gap @ -80..0 => Ok(left * (1 << -gap) - right),
            _ => Err(not_linear()),
        }
    }

    /// A variable that equals `sum` wherever that is not negative.
    pub fn track(&mut self, sum: &Linear) -> Result<Track> {
        if sum.variables().any(|variable| self.counts.contains_key(&variable)) {
            return Err(not_linear());
        }
        Ok(sum.as_variable().unwrap_or_else(|| {
            let variable = self.logic.fresh();
            let definition = self.logic.equal(Linear::variable(variable), sum.clone());
            self.define(variable, definition);
            variable
        }))
    }

    /// Joins the cases that have the same sum.
    pub fn number(&mut self, all: Vec<(Formula, Linear)>) -> Result<Number> {
        self.effort.spend(10 * all.len())?;
        let mut groups: Vec<(Vec<Formula>, Linear)> = Vec::new();
        for (guard, sum) in all.into_iter().filter(|case| case.0 != Formula::FALSE) {
            match groups.iter_mut().find(|group| group.1 == sum) {
                Some(group) => group.0.push(guard),
                None => groups.push((vec![guard], sum)),
            }
            if groups.len() > Self::MAX_CASES {
                return Err(Error::input(format!("has over {} cases", Self::MAX_CASES)));
            }
        }
        if groups.iter().any(|group| !group.1.is_exact()) {
            return Err(Error::input("has a number past 2**100"));
        }
        if groups.len() <= 1 {
            return Ok(groups.pop().map(|group| group.1).unwrap_or_default().into());
        }
        let cases = groups.into_iter().map(|(guards, sum)| (self.logic.or(guards), sum));
        Ok(Number { cases: cases.collect() })
    }

    /// The number that is each of these under its condition.
    pub fn select(&mut self, choices: &[(Formula, &Number)]) -> Result<Number> {
        if let [(_, first), rest @ ..] = choices
            && rest.iter().all(|choice| choice.1 == *first)
        {
            return Ok((*first).clone());
        }
        let mut all = Vec::new();
        for &(condition, number) in choices {
            for (guard, sum) in &number.cases {
                all.push((self.logic.and([condition, *guard]), sum.clone()));
            }
        }
        self.number(all)
    }

    /// `operation` of each pair of cases.
    pub fn pairwise(
        &mut self,
        left: &Number,
        right: &Number,
        mut operation: impl FnMut(&mut Self, Linear, Linear) -> Result<Number>,
    ) -> Result<Number> {
        let mut all = Vec::new();
        for (first, a) in &left.cases {
            for (second, b) in &right.cases {
                let both = self.logic.and([*first, *second]);
                if both != Formula::FALSE {
                    for (guard, sum) in operation(self, a.clone(), b.clone())?.cases {
                        all.push((self.logic.and([both, guard]), sum));
                    }
                }
            }
        }
        self.number(all)
    }

    /// `left == right` or `left <= right`.
    pub fn compare(
        &mut self,
        left: &Number,
        relation: Relation,
        right: &Number,
    ) -> Result<Formula> {
        let mut any = Vec::new();
        for (first, a) in &left.cases {
            for (second, b) in &right.cases {
                self.effort.spend(10)?;
                let constraint = self.constraint(relation, a.clone() - b.clone())?;
                any.push(self.logic.and([*first, *second, constraint]));
            }
        }
        Ok(self.logic.or(any))
    }

    pub fn is_true(&mut self, number: &Number) -> Result<Formula> {
        match &number.cases[..] {
            [(guard, one), (_, zero)]
                if (one.as_constant(), zero.as_constant()) == (Some(1), Some(0)) =>
            {
                Ok(*guard)
            }
            _ => Ok(!self.compare(number, Relation::Equal, &Number::constant(0))?),
        }
    }

    /// The lesser and the greater.
    pub fn sorted(&mut self, a: &Number, b: &Number) -> Result<[Number; 2]> {
        let rises = self.compare(a, Relation::AtMost, b)?;
        Ok([self.select(&[(rises, a), (!rises, b)])?, self.select(&[(rises, b), (!rises, a)])?])
    }
}
