//! A few points of a table, against which a great many formulas can be tried quickly.

use std::collections::HashSet;

use super::formula::Formula;
use super::vocabulary::Vocabulary;
use super::{Quantity, Series};

pub(super) struct Probe<'a> {
    pub vocabulary: &'a Vocabulary<'a>,
    series: &'a Series<'a>,
    /// The indices of all the points that the formula must fit, from the origin outwards.
    region: &'a [usize],
    pub points: Vec<&'a [i64]>,
    pub targets: Vec<i128>,
    /// The features that are defined and differ on these points, simplest first.
    pub features: Vec<Column<'a>>,
}

/// A formula, and its value at each point of a probe.
pub(super) struct Column<'a> {
    pub formula: &'a Formula,
    pub values: Vec<i128>,
}

impl<'a> Probe<'a> {
    /// Products of two of these must not overflow.
    const MAX_MAGNITUDE: i128 = 1 << 60;

    pub fn new(
        vocabulary: &'a Vocabulary<'a>,
        series: &'a Series<'a>,
        region: &'a [usize],
        chosen: &[usize],
    ) -> Self {
        let points = chosen.iter().map(|&index| series.sample.point(index)).collect();
        let targets = chosen.iter().map(|&index| series.numbers[index].into()).collect();
        let mut probe = Self { vocabulary, series, region, points, targets, features: Vec::new() };
        let mut seen = HashSet::new();
        let columns = vocabulary.features.iter().filter_map(|formula| probe.column(formula));
        probe.features = columns.filter(|column| seen.insert(column.values.clone())).collect();
        probe
    }

    pub fn is_truth(&self) -> bool {
        self.series.of == Quantity::Outcome
    }

    pub fn column<'f>(&self, formula: &'f Formula) -> Option<Column<'f>> {
        let at = |point: &&[i64]| formula.at(point).filter(|it| it.abs() < Self::MAX_MAGNITUDE);
        Some(Column { formula, values: self.points.iter().map(at).collect::<Option<_>>()? })
    }

    pub fn fits(&self, formula: &Formula) -> bool {
        let mut points = self.points.iter().zip(&self.targets);
        points.all(|(point, &target)| formula.at(point) == Some(target))
    }

    /// Whether `numbers`, one for each point, are the targets.
    pub fn matches<T: Into<i128>>(&self, numbers: impl IntoIterator<Item = T>) -> bool {
        numbers.into_iter().zip(&self.targets).all(|(number, &target)| number.into() == target)
    }

    /// Every point of the region, with its target.
    pub fn region(&self) -> impl ExactSizeIterator<Item = (&'a [i64], i128)> + use<'a> {
        let series = self.series;
        self.region
            .iter()
            .map(move |&index| (series.sample.point(index), series.numbers[index].into()))
    }
}
