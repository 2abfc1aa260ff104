//! The table in which patterns are sought.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// What a pattern is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Quantity {
    Value,
    /// Whether the player to move loses.
    Outcome,
}

/// Points with whole coordinates, and what is known at each.
#[derive(Default)]
pub(crate) struct Sample {
    /// How a claim refers to each coordinate: `n`, or `s[0]`.
    pub names: Vec<String>,
    /// The points, one after another.
    pub coordinates: Vec<i64>,
    /// Empty unless every value is known and finite.
    pub values: Vec<i64>,
    /// 1 where the player to move loses, and 0 elsewhere.
    pub losing: Vec<i64>,
    pub list: Option<List>,
}

/// A variable that is a list of whole numbers, of a length that varies. Its items are the last
/// coordinates of each point, followed by [`List::ABSENT`] up to the longest.
#[derive(Clone)]
pub(crate) struct List {
    /// How a claim refers to it.
    pub name: String,
    /// The coordinate of its first item.
    pub start: usize,
    pub may_be_empty: bool,
}

impl List {
    pub const ABSENT: i64 = -1;

    pub(super) fn items<'a>(&self, point: &'a [i64]) -> &'a [i64] {
        let items = &point[self.start..];
        &items[..items.partition_point(|&item| item != Self::ABSENT)]
    }
}

impl Sample {
    pub fn len(&self) -> usize {
        self.losing.len()
    }

    pub fn point(&self, index: usize) -> &[i64] {
        &self.coordinates[index * self.names.len()..][..self.names.len()]
    }

    /// The least and the greatest value of each coordinate.
    pub fn bounds(&self) -> Vec<RangeInclusive<i64>> {
        let along = |axis| self.coordinates.iter().skip(axis).step_by(self.names.len()).copied();
        (0..self.names.len())
            .map(|axis| along(axis).min().unwrap_or(0)..=along(axis).max().unwrap_or(0))
            .collect()
    }

    /// The bounds, if the points are plain variables that fill them in order, the last fastest.
    pub fn as_box(&self) -> Option<Vec<RangeInclusive<i64>>> {
        let bounds = self.bounds();
        let volume = bounds.iter().try_fold(1u64, |volume, side| {
            volume.checked_mul(side.end().abs_diff(*side.start()).checked_add(1)?)
        });
        let is_ordered = || (1..self.len()).all(|index| self.point(index - 1) < self.point(index));
        let is_plain = self.names.iter().all(|name| !name.contains('['));
        (is_plain && volume == Some(self.len() as u64) && is_ordered()).then_some(bounds)
    }
}

/// The information in `numbers`, in bits: the logarithm of the number of their distinct orderings.
/// A pattern that predicts few bits may fit by chance.
pub(super) fn surprisal(numbers: impl IntoIterator<Item = i64>) -> f64 {
    /// No test of significance needs more.
    const MAX_BITS: f64 = 1000.0;
    let (mut counts, mut bits) = (HashMap::<_, f64, foldhash::fast::RandomState>::default(), 0.0);
    for (seen, number) in (1u64..).zip(numbers) {
        let count = counts.entry(number).or_default();
        *count += 1.0;
        bits += (seen as f64 / *count).log2();
        if bits > MAX_BITS {
            break;
        }
    }
    bits
}
