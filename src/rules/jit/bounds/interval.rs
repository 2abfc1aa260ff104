//! Intervals of words, and what each operation does to them.

use crate::rules::ir::{Binary, Compare, Unary, WordOp};

/// The numbers from `low` to `high`, both included. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const NATURAL: Self = Self::new(0, i64::MAX);
    pub const CONDITION: Self = Self::new(0, 1);
    /// The integers that are floats exactly.
    pub const EXACT_FLOATS: Self = Self::new(-1 << 53, 1 << 53);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(x: i64) -> Self {
        Self::new(x, x)
    }

    pub fn known(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether it is nonzero, if that is the same for all its numbers.
    pub fn truth(self) -> Option<bool> {
        if self.contains(0) { self.known().map(|_| false) } else { Some(true) }
    }

    pub fn contains(self, x: i64) -> bool {
        self.low <= x && x <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// Contains `other` too. An end that must move goes to the next of a few marks, so this can
    /// be repeated only a few times.
    pub fn widened(self, other: Self) -> Self {
        let low = [self.low, 0, -1].into_iter().find(|&low| low <= self.low.min(other.low));
        let high = [self.high, 1].into_iter().find(|&high| high >= self.high.max(other.high));
        Self::new(low.unwrap_or(i64::MIN), high.unwrap_or(i64::MAX))
    }

    /// The greatest absolute value that fits in a word.
    fn size(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// Those of its numbers that stand in the relation `compare` to some number of `other`.
    pub fn such_that(self, compare: Compare, other: Self) -> Option<Self> {
        self.intersection(match (compare, other.known()) {
            (Compare::Eq, _) => other,
            (Compare::Le, _) => Self::new(i64::MIN, other.high),
            (Compare::Ge, _) => Self::new(other.low, i64::MAX),
            (Compare::Lt, _) => Self::new(i64::MIN, other.high.checked_sub(1)?),
            (Compare::Gt, _) => Self::new(other.low.checked_add(1)?, i64::MAX),
            (Compare::Ne, Some(x)) if x == self.low => Self::new(x.checked_add(1)?, i64::MAX),
            (Compare::Ne, Some(x)) if x == self.high => Self::new(i64::MIN, x - 1),
            (Compare::Ne, _) => self,
        })
    }

    pub fn compare(self, compare: Compare, other: Self) -> Self {
        let is_possible = |compare| self.such_that(compare, other).is_some();
        Self::new((!is_possible(negated(compare))).into(), is_possible(compare).into())
    }

    /// The results of an operation that is monotone in each operand. They may pass 64 bits.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> (i128, i128) {
        let all = [self.low, self.high].map(|a| [other.low, other.high].map(|b| (a, b)));
        let results = all.as_flattened().iter().map(|&(a, b)| op(a.into(), b.into()));
        results.fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
    }

    /// The ends of the unbounded result of `Add`, `Sub`, `Mul` or `Shl`.
    fn unbounded(self, op: Binary, other: Self) -> (i128, i128) {
        match op {
            Binary::Add => self.corners(other, |a, b| a + b),
            Binary::Sub => self.corners(other, |a, b| a - b),
            Binary::Mul => self.corners(other, |a, b| a * b),
            _ => self.corners(other, |a, b| a << b.clamp(0, 63)),
        }
    }

    /// The result of `Add`, `Sub`, `Mul` or `Shl`, unless it may overflow.
    pub fn checked(self, op: Binary, other: Self) -> Option<Self> {
        let (low, high) = self.unbounded(op, other);
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    fn saturated((low, high): (i128, i128)) -> Self {
        let [low, high] = [low, high].map(|x| x.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        Self::new(low, high)
    }

    /// Like the others here, it contains each result where the operation does not fail.
    pub fn unary(self, op: Unary) -> Self {
        match op {
            Unary::Abs => Self::new(self.low.max(self.high.saturating_neg()).max(0), self.size()),
            Unary::BitLength | Unary::BitCount => {
                let size = self.low.unsigned_abs().max(self.high.unsigned_abs());
                Self::new(0, (u64::BITS - size.leading_zeros()).into())
            }
            Unary::V2 => Self::new(0, 63),
            Unary::Isqrt => Self::new(self.low.max(0).isqrt(), self.high.max(0).isqrt()),
        }
    }

    pub fn binary(self, op: Binary, b: Self) -> Self {
        let a = self;
        match op {
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl => {
                Self::saturated(a.unbounded(op, b))
            }
            Binary::Shr => Self::saturated(a.corners(b, |a, b| a >> b.clamp(0, 63))),
            Binary::FloorDiv if b.low >= 0 => {
                Self::saturated(a.corners(b, |a, b| a.div_euclid(b.max(1))))
            }
            Binary::FloorDiv => Self::new(!a.size(), a.size()),
            Binary::Mod if a.low >= 0 && b.low >= 0 => Self::new(0, a.high.min(b.high.max(1) - 1)),
            Binary::Mod => Self::new(b.low.min(-1) + 1, b.high.max(1) - 1),
            Binary::And | Binary::Or | Binary::Xor => a.bitwise(op, b),
            Binary::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Binary::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Binary::Gcd => Self::new(0, a.size().max(b.size())),
            Binary::Pow if a.low >= 0 => {
                let exponent = b.high.clamp(0, 64) as u32;
                Self::new(0, a.high.saturating_pow(exponent).max(1))
            }
            Binary::Pow => Self::ANY,
            Binary::NimProduct => Self::NATURAL,
        }
    }

    fn bitwise(self, op: Binary, b: Self) -> Self {
        let a = self;
        // All the bits that are not copies of a sign bit.
        let bits = [a.low, a.high, b.low, b.high].into_iter().fold(0, |bits, x| bits | x.max(!x));
        let mask = i64::MAX >> (bits.leading_zeros() - 1);
        match (op, a.low >= 0, b.low >= 0) {
            (Binary::And, true, true) => Self::new(0, a.high.min(b.high)),
            (Binary::And, true, _) => Self::new(0, a.high),
            (Binary::And, _, true) => Self::new(0, b.high),
            (_, true, true) => Self::new(0, mask),
            _ => Self::new(!mask, mask),
        }
    }

    pub fn word(self, op: WordOp, b: Self) -> Self {
        let is_count = Self::new(0, 63).covers(b);
        let result = match op {
            WordOp::Add => self.checked(Binary::Add, b),
            WordOp::Sub => self.checked(Binary::Sub, b),
            WordOp::Mul => self.checked(Binary::Mul, b),
            WordOp::Shl => self.checked(Binary::Shl, b).filter(|_| is_count),
            WordOp::Shr if self.low >= 0 && is_count => Some(self.binary(Binary::Shr, b)),
            WordOp::Shr if self.low >= 0 => Some(Self::new(0, self.high)),
            WordOp::Shr => (is_count && b.low > 0).then(|| Self::new(0, i64::MAX >> (b.low - 1))),
            WordOp::Below if self.low >= 0 && b.low >= 0 => Some(self.compare(Compare::Lt, b)),
            WordOp::Below => Some(Self::CONDITION),
            WordOp::CountOnes | WordOp::TrailingZeros => Some(Self::new(0, 64)),
        };
        result.unwrap_or(Self::ANY)
    }
}

/// The relation that holds where `compare` does not.
pub fn negated(compare: Compare) -> Compare {
    match compare {
        Compare::Eq => Compare::Ne,
        Compare::Ne => Compare::Eq,
        Compare::Lt => Compare::Ge,
        Compare::Le => Compare::Gt,
        Compare::Gt => Compare::Le,
        Compare::Ge => Compare::Lt,
    }
}

/// The same relation, with its operands swapped.
pub fn mirrored(compare: Compare) -> Compare {
    match compare {
        Compare::Eq | Compare::Ne => compare,
        Compare::Lt => Compare::Gt,
        Compare::Le => Compare::Ge,
        Compare::Gt => Compare::Lt,
        Compare::Ge => Compare::Le,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 11] =
        [i64::MIN, -(1 << 32), -7, -1, 0, 1, 2, 63, 64, (1 << 32) + 5, i64::MAX];

    /// Each interval between two edges, with the edges in it.
    fn intervals() -> Vec<(Interval, &'static [i64])> {
        let ends = (0..EDGES.len()).flat_map(|high| (0..=high).map(move |low| (low, high)));
        ends.map(|(low, high)| (Interval::new(EDGES[low], EDGES[high]), &EDGES[low..=high]))
            .collect()
    }

    fn check(
        name: impl std::fmt::Debug,
        bounds: impl Fn(Interval, Interval) -> Interval,
        apply: impl Fn(i64, i64) -> Option<i64>,
    ) {
        let results = EDGES.map(|x| EDGES.map(|y| apply(x, y)));
        let (all, at) = (intervals(), |x| EDGES.binary_search(x).unwrap());
        for (&(a, xs), &(b, ys)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let bounds = bounds(a, b);
            for row in &results[at(&xs[0])..][..xs.len()] {
                let holds =
                    row[at(&ys[0])..][..ys.len()].iter().flatten().all(|&x| bounds.contains(x));
                assert!(
                    holds && bounds.low <= bounds.high,
                    "{name:?} of {a:?} and {b:?}: {bounds:?}"
                );
            }
        }
    }

    #[test]
    fn every_result_is_within_its_bounds() {
        use Binary::*;
        for op in [Add, Sub, Mul, FloorDiv, Mod, Pow, Shl, Shr, And, Or, Xor, Min, Max, Gcd] {
            check(op, |a, b| a.binary(op, b), |x, y| op.apply(x, y));
        }
        for op in [Unary::Abs, Unary::BitLength, Unary::BitCount, Unary::V2, Unary::Isqrt] {
            check(op, |a, _| a.unary(op), |x, _| op.apply(x));
        }
        for op in [WordOp::Add, WordOp::Sub, WordOp::Mul, WordOp::Shl, WordOp::Shr, WordOp::Below] {
            check(op, |a, b| a.word(op, b), |x, y| Some(op.apply(x, y)));
        }
        for op in [Compare::Eq, Compare::Ne, Compare::Lt, Compare::Le, Compare::Gt, Compare::Ge] {
            check(op, |a, b| a.compare(op, b), |x, y| Some(op.holds(x, y).into()));
        }
    }
}
