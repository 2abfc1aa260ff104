//! Arithmetic that is exact, or modulo any positive number.

use num_bigint::{BigInt, Sign};

use crate::base::value::gcd;

pub(super) trait Ring {
    type Number: Clone + Default + PartialEq;

    fn modulus(&self) -> Option<BigInt>;

    fn of(&self, number: &BigInt) -> Self::Number;

    fn small(&self, number: i64) -> Self::Number {
        self.of(&number.into())
    }

    fn lift(&self, number: &Self::Number) -> BigInt;

    fn add(&self, a: &Self::Number, b: &Self::Number) -> Self::Number;

    fn times(&self, a: &Self::Number, b: &Self::Number) -> Self::Number;

    fn power(&self, base: &Self::Number, exponent: u64) -> Self::Number {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(self.small(1), |half, bit| {
            let even = self.times(&half, &half);
            if exponent >> bit & 1 == 1 { self.times(&even, base) } else { even }
        })
    }

    /// The inverse of a number that shares no prime with the modulus, which there must be.
    fn inverse(&self, unit: &BigInt) -> Self::Number {
        let inverse = self.modulus().and_then(|modulus| unit.modinv(&modulus));
        self.of(&inverse.expect("it is coprime to the modulus"))
    }

    /// Divides numbers that stand for multiples of `divisor`.
    ///
    /// The part of `divisor` whose primes the modulus has must divide the modulus, and the results
    /// hold only modulo what is left of it.
    fn divide(&self, numbers: &mut [Self::Number], divisor: u128) {
        let (mut unit, mut inverse) = (1, self.small(1));
        if let Some(modulus) = self.modulus() {
            let rest = u128::try_from(modulus % divisor).expect("it is less than the divisor");
            unit = divisor;
            while let shared @ 2.. = gcd(unit, rest) {
                unit /= shared;
            }
            inverse = self.inverse(&unit.into());
        }
        for number in numbers {
            if unit != divisor {
                *number = self.of(&(self.lift(number) / (divisor / unit)));
            }
            *number = self.times(number, &inverse);
        }
    }
}

/// Residues that fit in a machine word.
pub(super) struct Words(u64);

impl Words {
    pub fn modulo(modulus: Option<&BigInt>) -> Option<Self> {
        i64::try_from(modulus?).ok().map(|modulus| Self(modulus as u64))
    }
}

impl Ring for Words {
    type Number = u64;

    fn modulus(&self) -> Option<BigInt> {
        Some(self.0.into())
    }

    fn of(&self, number: &BigInt) -> u64 {
        self.small(i64::try_from(number % self.0).expect("it is less than the modulus"))
    }

    #[inline]
    fn small(&self, number: i64) -> u64 {
        number.rem_euclid(self.0 as i64) as u64
    }

    fn lift(&self, &number: &u64) -> BigInt {
        number.into()
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        (a + b).checked_sub(self.0).unwrap_or(a + b)
    }

    #[inline]
    fn times(&self, &a: &u64, &b: &u64) -> u64 {
        match a.checked_mul(b) {
            Some(product) => product % self.0,
            None => (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64,
        }
    }
}

/// Integers of any size, or their least residues that are not negative.
pub(super) struct Integers(pub Option<BigInt>);

impl Integers {
    fn reduce(&self, number: BigInt) -> BigInt {
        let Some(modulus) = &self.0 else { return number };
        let rest = number % modulus;
        if rest.sign() == Sign::Minus { rest + modulus } else { rest }
    }
}

impl Ring for Integers {
    type Number = BigInt;

    fn modulus(&self) -> Option<BigInt> {
        self.0.clone()
    }

    fn of(&self, number: &BigInt) -> BigInt {
        self.reduce(number.clone())
    }

    fn lift(&self, number: &BigInt) -> BigInt {
        number.clone()
    }

    fn add(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.reduce(a + b)
    }

    fn times(&self, a: &BigInt, b: &BigInt) -> BigInt {
        self.reduce(a * b)
    }
}
