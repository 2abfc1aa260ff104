//! Formulas: fitted on the half of the table nearest the origin, and confirmed on the rest.
//!
//! 1. Each [shape](super::shapes) proposes a formula that fits a probe of a few dozen points.
//! 2. If the simplest fails elsewhere in the fitted half, that point joins the probe; go to 1.
//! 3. If nothing fits, an edge, the corner or the diagonal gets a formula of its own.
//! 4. The formula must hold in the other half, and explain more than chance would.

use super::formula::Formula;
use super::probe::Probe;
use super::sample::surprisal;
use super::shapes::SHAPES;
use super::vocabulary::{Vocabulary, largest, smallest};
use super::{Law, Quantity, Series};
use crate::base::{Budget, Result};

/// Fewer points than this say nothing.
const MIN_POINTS: usize = 12;
/// Points beyond this many only confirm.
const MAX_FITTED: usize = 1 << 15;
/// How many zeros, and how many other numbers, a probe starts with.
const PROBE_SIZE: usize = 24;
const RETRIES: usize = 8;
/// How far from the origin exceptions may reach.
const CORNER: i64 = 4;
/// The most points that a formula may simply list.
const MAX_LISTED: usize = 16;

pub(super) fn detect(series: &Series<'_>, budget: &Budget) -> Result<Vec<Law>> {
    if series.numbers.len() < MIN_POINTS {
        return Ok(Vec::new());
    }
    let order = by_distance_from_origin(series, budget)?;
    let vocabulary = Vocabulary::new(series.sample);
    let fitter =
        Fitter { series, special_cases: special_cases(series, &vocabulary), vocabulary, budget };
    let from_values = series.found.iter().find_map(|pattern| match &pattern.law {
        Law::Formula(formula) if series.of == Quantity::Outcome => Some(formula.with("==", 0)),
        _ => None,
    });
    let found = match fitter.law(&order)? {
        None => fitter.law_with_constant_tail(&order)?,
        found => found,
    };
    let simplest = found.into_iter().chain(from_values).min_by_key(|formula| formula.size);
    Ok(Vec::from_iter(simplest.map(Law::Formula)))
}

/// The indices of the points, by how far they lie from the origin as a share of the table's sides.
fn by_distance_from_origin(series: &Series<'_>, budget: &Budget) -> Result<Vec<usize>> {
    budget.claim::<(usize, u64)>(series.numbers.len())?;
    let mut order: Vec<_> = (0..series.numbers.len()).collect();
    if let Some(list) = &series.sample.list {
        // A law is fitted on short lists, and confirmed on longer ones.
        order.sort_by_cached_key(|&index| {
            let items = list.items(series.sample.point(index));
            (items.len(), items.iter().max().copied())
        });
    } else if series.sides.is_none_or(|sides| sides.len() > 1) {
        let bounds = series.sample.bounds();
        order.sort_by_cached_key(|&index| {
            let shares = series.sample.point(index).iter().zip(&bounds);
            let share = |(at, side): (&i64, &std::ops::RangeInclusive<i64>)| {
                (u128::from(at.abs_diff(*side.start())) << 32)
                    / u128::from(side.end().abs_diff(*side.start()).max(1))
            };
            shares.map(share).max().map(|share| share as u64)
        });
    }
    Ok(order)
}

/// Whether the formula explains far more bits than its size, or more and some of them held out.
fn is_significant(formula: &Formula, series: &Series<'_>, rest: &[usize]) -> bool {
    let unseen = surprisal(rest.iter().map(|&index| series.numbers[index]));
    let (explained, size) = (surprisal(series.numbers.iter().copied()), f64::from(formula.size));
    if explained >= 30.0 + 6.0 * size {
        return true;
    }
    if unseen > 0.0 {
        return unseen >= 4.0 && explained >= 10.0 + 3.0 * size;
    }
    // The table ends up constant. That is a law only if it gets there at once.
    let (bounds, settled) = (series.sample.bounds(), series.numbers[rest[0]]);
    let is_near_origin = |index| {
        series.sample.point(index).iter().zip(&bounds).all(|(at, side)| at - side.start() <= CORNER)
    };
    let exceptions: Vec<_> =
        (0..series.numbers.len()).filter(|&index| series.numbers[index] != settled).collect();
    formula.size <= 4
        && rest.len() >= 8 * exceptions.len()
        && exceptions.into_iter().all(is_near_origin)
}

/// A region where a law often has exceptions.
struct SpecialCase {
    condition: Formula,
    /// Whether it holds at only finitely many points.
    is_finite: bool,
}

fn special_cases(series: &Series<'_>, vocabulary: &Vocabulary<'_>) -> Vec<SpecialCase> {
    if let Some(list) = &vocabulary.list {
        let conditions = [list.largest().with("==", 0), list.largest().with("<=", 1)];
        return conditions.map(|condition| SpecialCase { condition, is_finite: false }).into();
    }
    let (coordinates, bounds) = (&vocabulary.coordinates, series.sample.bounds());
    let origin = i128::from(bounds.iter().map(|side| *side.start()).min().unwrap_or(0));
    let corner = (0..=CORNER.into()).map(|reach| {
        largest(coordinates).with(if reach == 0 { "==" } else { "<=" }, origin + reach)
    });
    let mut special_cases: Vec<_> =
        corner.map(|condition| SpecialCase { condition, is_finite: true }).collect();
    let mut lines = Vec::new();
    if coordinates.len() > 1 {
        lines.push(smallest(coordinates).with("==", origin));
    }
    if let [a, b] = &coordinates[..] {
        lines.extend([
            a.infix("==", b),
            a.with("==", (*bounds[0].start()).into()),
            b.with("==", (*bounds[1].start()).into()),
        ]);
    }
    special_cases
        .extend(lines.into_iter().map(|condition| SpecialCase { condition, is_finite: false }));
    special_cases
}

struct Fitter<'a> {
    series: &'a Series<'a>,
    vocabulary: Vocabulary<'a>,
    special_cases: Vec<SpecialCase>,
    budget: &'a Budget,
}

impl Fitter<'_> {
    /// A formula that is fitted on the first of the points in `order` and holds at the rest.
    fn law(&self, order: &[usize]) -> Result<Option<Formula>> {
        for depth in 0..=2 {
            // A near miss may have had too few points, so it gets a second try with more.
            for quarters in [2, 3] {
                let (fitted, rest) =
                    order.split_at((order.len() / 4).min(MAX_FITTED / 2) * quarters);
                let Some(formula) = self.fit_with_exceptions(fitted, depth, 0)? else { break };
                if self.first_failure(&formula, rest)?.is_none() {
                    if is_significant(&formula, self.series, rest) {
                        return Ok(Some(formula));
                    }
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Like `law`, for a sequence that ends in a constant, as a race does past its target.
    fn law_with_constant_tail(&self, order: &[usize]) -> Result<Option<Formula>> {
        let (numbers, [n]) = (self.series.numbers, &self.vocabulary.coordinates[..]) else {
            return Ok(None);
        };
        let end = numbers[numbers.len() - 1];
        let head = numbers.iter().rposition(|&number| number != end).map_or(0, |last| last + 1);
        let has_end = head >= 2 * MIN_POINTS && numbers.len() - head >= MIN_POINTS / 2;
        if self.series.sides.is_none() || !has_end {
            return Ok(None);
        }
        let constant = match self.series.of {
            Quantity::Value => Formula::constant(end.into()),
            Quantity::Outcome => Formula::truth(end != 0),
        };
        let has_ended = n.with(">=", self.series.sample.point(head)[0].into());
        Ok(self.law(&order[..head])?.map(|usual| constant.when(&has_ended, &usual)))
    }

    /// The simplest formula for `region` with exactly `depth` special cases, from number `first` on.
    fn fit_with_exceptions(
        &self,
        region: &[usize],
        depth: usize,
        first: usize,
    ) -> Result<Option<Formula>> {
        let Some(deeper) = depth.checked_sub(1) else { return self.fit(region) };
        let mut formulas = Vec::new();
        for (number, case) in self.special_cases.iter().enumerate().skip(first) {
            let holds =
                |&index: &usize| case.condition.at(self.series.sample.point(index)) == Some(1);
            let (inside, outside): (Vec<_>, Vec<_>) = region.iter().copied().partition(holds);
            // A corner within a corner adds nothing, so only a line is followed by another case.
            if inside.is_empty() || outside.len() < MIN_POINTS / 2 || case.is_finite && deeper > 0 {
                continue;
            }
            let Some(usual) = self.fit_with_exceptions(&outside, deeper, number + 1)? else {
                continue;
            };
            let listed = (case.is_finite && inside.len() <= MAX_LISTED).then(|| self.list(&inside));
            let exceptional =
                self.fit(&inside)?.into_iter().chain(listed).min_by_key(|formula| formula.size);
            formulas
                .extend(exceptional.map(|exceptional| exceptional.when(&case.condition, &usual)));
        }
        Ok(formulas.into_iter().min_by_key(|formula| formula.size))
    }

    fn list(&self, region: &[usize]) -> Formula {
        let entry = |&index: &usize| {
            let point = self.series.sample.point(index).iter().map(|&at| at.into());
            (point.collect(), self.series.numbers[index].into())
        };
        let mut entries: Vec<_> = region.iter().map(entry).collect();
        entries.sort_unstable();
        Formula::lookup(&self.vocabulary.coordinates, entries, self.series.of == Quantity::Outcome)
    }

    /// The simplest formula of any one shape that fits all of `region`.
    fn fit(&self, region: &[usize]) -> Result<Option<Formula>> {
        // Zeros are the P-positions among values and the rest among outcomes. Either may be rare.
        let (zeros, others): (Vec<_>, Vec<_>) =
            region.iter().partition(|&&index| self.series.numbers[index] == 0);
        let mut chosen = [spread(&zeros), spread(&others)].concat();
        for _ in 0..RETRIES {
            self.budget.poll()?;
            let probe = Probe::new(&self.vocabulary, self.series, region, &chosen);
            let proposals = SHAPES.iter().filter_map(|shape| shape(&probe));
            let fitting = proposals.filter(|formula| probe.fits(formula));
            let Some(simplest) = fitting.min_by_key(|formula| formula.size) else { break };
            match self.first_failure(&simplest, region)? {
                Some(index) => chosen.push(index),
                None => return Ok(Some(simplest)),
            }
        }
        Ok(None)
    }

    fn first_failure(&self, formula: &Formula, region: &[usize]) -> Result<Option<usize>> {
        let mut poller = self.budget.poller();
        for &index in region {
            poller.tick()?;
            if formula.at(self.series.sample.point(index))
                != Some(self.series.numbers[index].into())
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// Up to [`PROBE_SIZE`] of `indices`, spaced by the golden ratio so as not to align with a period.
fn spread(indices: &[usize]) -> Vec<usize> {
    if indices.len() <= PROBE_SIZE {
        return indices.to_vec();
    }
    let share = |step: u64| u128::from(step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (0..PROBE_SIZE as u64)
        .rev()
        .map(|step| indices[((share(step) * indices.len() as u128) >> 64) as usize])
        .collect()
}
