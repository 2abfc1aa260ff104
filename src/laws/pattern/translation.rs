//! Shifts that leave a table of two variables unchanged, or add a constant to it.

use std::ops::RangeInclusive;

use super::sample::surprisal;
use super::{Law, Quantity, Series, Subject, signed};
use crate::base::{Budget, Result};

/// The number at a point is `saltus` more than at the point `shift` before it, within `holds`.
#[derive(Clone)]
pub(crate) struct Translation {
    pub shift: [i64; 2],
    pub saltus: i64,
    /// For each coordinate, where the claim is made. An end that is the table's own is `None`.
    holds: [(Option<i64>, Option<i64>); 2],
}

impl Translation {
    pub(super) fn claim(&self, names: &[String], subject: Subject<'_>) -> String {
        let mut cases = Vec::new();
        for (name, (first, last)) in names.iter().zip(self.holds) {
            cases.extend(first.map(|first| format!("{name} < {first}")));
            cases.extend(last.map(|last| format!("{name} > {last}")));
        }
        let before: Vec<_> = names
            .iter()
            .zip(self.shift)
            .map(|(name, shift)| format!("{name}{}", signed(-shift)))
            .collect();
        cases.push(format!("{} == {}{}", subject(names), subject(&before), signed(self.saltus)));
        cases.join(" or ")
    }
}

const MAX_SHIFT: i64 = 64;

pub(super) fn detect(series: &Series<'_>, budget: &Budget) -> Result<Vec<Law>> {
    let Some(sides @ [_, _]) = series.sides else { return Ok(Vec::new()) };
    let plane = Plane::new(series, sides);
    let reach = plane.size.map(|side| (side / 3).min(MAX_SHIFT));
    let shifts =
        (0..=reach[0]).flat_map(|down| (-reach[1]..=reach[1]).map(move |across| [down, across]));
    let mut shifts: Vec<_> = shifts.filter(|&shift| shift > [0, 0]).collect();
    shifts.sort_by_key(|&[down, across]| (down + across.abs(), -across));
    let mut found: Vec<Translation> = Vec::new();
    for shift in shifts {
        budget.poll()?;
        // Two independent shifts generate all the others that matter.
        let is_parallel =
            found.iter().any(|known| known.shift[0] * shift[1] == known.shift[1] * shift[0]);
        if found.len() < 2 && !is_parallel {
            found.extend(plane.test(shift));
        }
    }
    let follows_from_values = |new: &Translation| {
        series.found.iter().any(|pattern| matches!(&pattern.law, Law::Translation(old) if old.shift == new.shift && old.saltus == 0))
    };
    found.retain(|new| !follows_from_values(new));
    Ok(found.into_iter().map(Law::Translation).collect())
}

struct Plane<'a> {
    series: &'a Series<'a>,
    origin: [i64; 2],
    size: [i64; 2],
    /// Some P-positions far from the edges. A wrong shift fails at one of them soonest.
    first_checks: Vec<[i64; 2]>,
}

impl<'a> Plane<'a> {
    fn new(series: &'a Series<'a>, sides: &[RangeInclusive<i64>]) -> Self {
        let origin = [0, 1].map(|axis| *sides[axis].start());
        let size = [0, 1].map(|axis| sides[axis].end() - origin[axis] + 1);
        let losing = (0..series.sample.len() as i64)
            .rev()
            .filter(|&index| series.sample.losing[index as usize] != 0);
        let first_checks =
            losing.map(|index| [index / size[1], index % size[1]]).take(64).collect();
        Self { series, origin, size, first_checks }
    }

    fn at(&self, [row, column]: [i64; 2]) -> Option<i64> {
        let is_inside = (0..self.size[0]).contains(&row) && (0..self.size[1]).contains(&column);
        is_inside.then(|| self.series.numbers[(row * self.size[1] + column) as usize])
    }

    fn test(&self, shift: [i64; 2]) -> Option<Translation> {
        let back = |point: [i64; 2]| [point[0] - shift[0], point[1] - shift[1]];
        let rise = |point| Some(self.at(point)? - self.at(back(point))?);
        let far = [self.size[0] - 1, self.size[1] - 1 + shift[1].min(0)];
        let saltus =
            rise(far).filter(|&saltus| saltus == 0 || self.series.of == Quantity::Value)?;
        // Exceptions may lie in a margin along the two edges at the origin.
        let depth = |point: [i64; 2]| point[1].min(back(point)[0]).min(back(point)[1]);
        let (mut margin, widest) = (0, self.size[0].min(self.size[1]) / 4);
        let points = || {
            (0..self.size[0])
                .rev()
                .flat_map(|row| (0..self.size[1]).rev().map(move |column| [row, column]))
        };
        for point in self.first_checks.iter().copied().chain(points()) {
            if rise(point).is_some_and(|rise| rise != saltus) {
                margin = Some(margin.max(depth(point) + 1)).filter(|&margin| margin <= widest)?;
            }
        }
        let covered = points().filter(|&point| depth(point) >= margin && rise(point).is_some());
        if surprisal(covered.filter_map(|point| self.at(point))) < 40.0 {
            return None;
        }
        let holds = [0, 1].map(|axis| {
            let (first, last) = (margin + shift[axis].max(0), self.size[axis] - 1 + shift[axis]);
            (
                (first > 0).then_some(self.origin[axis] + first),
                (shift[axis] < 0).then_some(self.origin[axis] + last),
            )
        });
        Some(Translation { shift, saltus, holds })
    }
}
