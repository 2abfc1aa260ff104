//! Polynomials with whole coefficients, as the terms of sums that are too long to add up one by one.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use num_bigint::BigInt;

use crate::rules::ir::{Binary, Function, Op, Operand, Stmt};

/// The exponent of each variable, up to the last that occurs.
pub(crate) type Monomial = Vec<u8>;

/// No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(BTreeMap<Monomial, BigInt>);

impl Polynomial {
    pub fn constant(number: impl Into<BigInt>) -> Self {
        Self::default().plus(Monomial::new(), number.into())
    }

    pub fn variable(index: usize) -> Self {
        Self::monomial((0..=index).map(|it| u8::from(it == index)).collect())
    }

    pub fn monomial(monomial: Monomial) -> Self {
        Self::default().plus(monomial, 1.into())
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Monomial, &BigInt)> {
        self.0.iter()
    }

    pub fn degree(&self) -> usize {
        let degree = |monomial: &Monomial| monomial.iter().map(|&it| usize::from(it)).sum();
        self.0.keys().map(degree).max().unwrap_or(0)
    }

    fn as_constant(&self) -> Option<BigInt> {
        (self.degree() == 0).then(|| self.at(&[]))
    }

    fn plus(mut self, monomial: Monomial, coefficient: BigInt) -> Self {
        let sum = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        self.0.extend((sum != BigInt::ZERO).then_some((monomial, sum)));
        self
    }

    pub fn scaled(&self, factor: impl Into<BigInt>) -> Self {
        self * &Self::constant(factor)
    }

    /// The same with `by(index)` in place of each variable.
    pub fn substituted(&self, by: impl Fn(usize) -> Self) -> Self {
        let term = |(monomial, coefficient): (&Monomial, &BigInt)| {
            let factors = monomial.iter().enumerate();
            let factors = factors.flat_map(|(index, &it)| std::iter::repeat_n(index, it.into()));
            factors.fold(Self::constant(coefficient.clone()), |product, it| &product * &by(it))
        };
        self.terms().map(term).fold(Self::default(), Add::add)
    }

    pub fn at(&self, point: &[i128]) -> BigInt {
        let term = |(monomial, coefficient): (&Monomial, &BigInt)| {
            let powers = monomial.iter().zip(point).map(|(&it, &x)| BigInt::from(x).pow(it.into()));
            powers.product::<BigInt>() * coefficient
        };
        self.terms().map(term).sum()
    }

    /// The sum of a polynomial in one variable at `count` numbers, from `first` on and `step` apart.
    /// It is Newton's: each finite difference at the start, times a binomial coefficient.
    pub fn sum_over(&self, first: i128, step: u64, count: u64) -> BigInt {
        let known = (0..count).take(self.degree() + 1);
        let at = |index: u64| self.at(&[first + i128::from(step) * i128::from(index)]);
        let mut differences: Vec<_> = known.map(at).collect();
        let (mut sum, mut binomial) = (BigInt::ZERO, BigInt::from(1));
        for order in 0..differences.len() as u64 {
            binomial = binomial * (count - order) / (order + 1);
            sum += &differences[0] * &binomial;
            differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        sum
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        other.0.into_iter().fold(self, |sum, (monomial, it)| sum.plus(monomial, it))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        for (a, x) in self.terms() {
            for (b, y) in other.terms() {
                let exponent = |index| [a, b].iter().filter_map(|it| it.get(index)).sum();
                product = product.plus((0..a.len().max(b.len())).map(exponent).collect(), x * y);
            }
        }
        product
    }
}

/// A polynomial over a constant that divides it at all whole numbers, such as `n * (n + 1) // 2`.
#[derive(Clone)]
pub(crate) struct Summand {
    pub numerator: Polynomial,
    pub denominator: BigInt,
}

impl Summand {
    const MAX_DEGREE: usize = 16;
    const MAX_TERMS: usize = 500;

    /// What `function` returns, if that is one. Its parameters are the variables.
    pub fn of(function: &Function) -> Option<Self> {
        let parameters = (0..function.parameters).map(|it| Some(Polynomial::variable(it).into()));
        let mut values: Vec<Option<Self>> = parameters.collect();
        values.resize(function.variables().max(values.len()), None);
        for statement in &function.body {
            let read = |operand| match operand {
                Operand::Int(number) => Some(Polynomial::constant(number).into()),
                Operand::Var(var) => values[var.index()].clone(),
            };
            match *statement {
                Stmt::Let(var, Op::Binary(op, a, b)) => {
                    values[var.index()] = Some(read(a)?.binary(op, &read(b)?)?);
                }
                Stmt::Return(result) => return read(result),
                _ => return None,
            }
        }
        None
    }

    fn binary(&self, op: Binary, other: &Self) -> Option<Self> {
        let constant = || Some(other.numerator.as_constant()? / &other.denominator);
        let denominator = &self.denominator * &other.denominator;
        let result = match op {
            Binary::Add | Binary::Sub => {
                let sign = if op == Binary::Add { 1 } else { -1 };
                let numerator = self.numerator.scaled(other.denominator.clone())
                    + other.numerator.scaled(&self.denominator * sign);
                Self { numerator, denominator }
            }
            Binary::Mul => Self { numerator: &self.numerator * &other.numerator, denominator },
            Binary::Pow => (0..u8::try_from(constant()?).ok()?)
                .try_fold(Self::from(Polynomial::constant(1)), |it, _| {
                    it.binary(Binary::Mul, self)
                })?,
            Binary::FloorDiv => {
                let denominator =
                    &self.denominator * constant().filter(|it| *it != BigInt::ZERO)?;
                Some(Self { numerator: self.numerator.clone(), denominator })
                    .filter(Self::is_whole)?
            }
            _ => return None,
        };
        let numerator = &result.numerator;
        let is_small =
            numerator.degree() <= Self::MAX_DEGREE && numerator.0.len() <= Self::MAX_TERMS;
        is_small.then_some(result)
    }

    /// A polynomial is whole everywhere if it is so in the box whose sides are its degrees.
    fn is_whole(&self) -> bool {
        const MAX_POINTS: usize = 10_000;
        let monomials = || self.numerator.0.keys();
        let mut points = vec![Vec::new()];
        for index in 0..monomials().map(Vec::len).max().unwrap_or(0) {
            let degree =
                monomials().filter_map(|it| it.get(index)).max().map_or(0, |&it| it.into());
            let longer = |point: &Vec<i128>, x| [&point[..], &[x]].concat();
            points =
                points.iter().flat_map(|it| (0..=degree).map(move |x| longer(it, x))).collect();
            if points.len() > MAX_POINTS {
                return false;
            }
        }
        points.iter().all(|point| self.numerator.at(point) % &self.denominator == BigInt::ZERO)
    }
}

impl From<Polynomial> for Summand {
    fn from(numerator: Polynomial) -> Self {
        Self { numerator, denominator: 1.into() }
    }
}
