//! Finds the laws behind a table. It knows nothing of games, and all that it finds is only observed.

mod arithmetic;
mod closed_form;
mod formula;
mod lists;
mod periodic;
mod probe;
mod recogniser;
mod recurrence;
mod sample;
mod self_similar;
mod shapes;
mod translation;
mod vocabulary;

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::{Budget, Result};
pub(crate) use formula::Formula;
pub(crate) use periodic::Periodic;
pub(crate) use recogniser::Recogniser;
pub(crate) use recurrence::Recurrence;
pub(crate) use sample::{List, Quantity, Sample};
pub(crate) use self_similar::SelfSimilar;
pub(crate) use translation::Translation;

#[derive(Clone)]
pub(crate) struct Pattern {
    pub of: Quantity,
    pub law: Law,
}

#[derive(Clone)]
pub(crate) enum Law {
    Formula(Formula),
    Period(Periodic),
    Translation(Translation),
    SelfSimilar(SelfSimilar),
    /// No table suggests one. It comes from the prover.
    Automaton(Arc<Recogniser>),
}

/// One quantity over a sample, with what has been found so far.
struct Series<'a> {
    sample: &'a Sample,
    /// The sides of the box that the sample fills, if it fills one.
    sides: Option<&'a [RangeInclusive<i64>]>,
    of: Quantity,
    numbers: &'a [i64],
    /// The patterns of the values come before those of the outcomes.
    found: &'a [Pattern],
}

/// Finds the laws of one kind that the series obeys and that chance would not explain.
type Detector = fn(&Series<'_>, &Budget) -> Result<Vec<Law>>;

const DETECTORS: [Detector; 4] =
    [periodic::detect, closed_form::detect, translation::detect, self_similar::detect];

/// Adds the patterns of `sample` to `found`, simplest first. What was found stands after an error.
pub(crate) fn find(sample: &Sample, found: &mut Vec<Pattern>, budget: &Budget) -> Result<()> {
    let sides = sample.as_box();
    let quantities = [(Quantity::Value, &sample.values), (Quantity::Outcome, &sample.losing)];
    let searched = quantities.into_iter().filter(|(_, numbers)| !numbers.is_empty()).try_for_each(
        |(of, numbers)| {
            DETECTORS.into_iter().try_for_each(|detect| {
                let series = Series { sample, sides: sides.as_deref(), of, numbers, found };
                let laws = detect(&series, budget)?;
                found.extend(laws.into_iter().map(|law| Pattern { of, law }));
                Ok(())
            })
        },
    );
    sort(found);
    searched
}

/// Simplest first. A law of the values says more than one of the outcomes, however short that is.
pub(crate) fn sort(patterns: &mut [Pattern]) {
    patterns.sort_by_key(|pattern| (pattern.of, pattern.law.size()));
}

/// Writes the value or the outcome of the family's position, at these texts for its variables.
pub(crate) type Subject<'a> = &'a dyn Fn(&[String]) -> String;

impl Law {
    /// Laws that give each number outright come before those that only relate numbers.
    fn size(&self) -> u32 {
        match self {
            Self::Formula(formula) => formula.size,
            Self::Period(periodic) => periodic.size(),
            Self::Translation(_) | Self::SelfSimilar(_) | Self::Automaton(_) => u32::MAX,
        }
    }

    /// Whether it says only that a sequence stops changing.
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Period(it) if it.period.length == 1 && it.period.saltus == 0)
    }

    /// The law as a Python claim that holds at every point of the sample, or an automaton in words.
    pub fn claim(&self, names: &[String], subject: Subject<'_>) -> String {
        match self {
            Self::Formula(formula) => format!("{} == {}", subject(names), formula.as_side()),
            Self::Period(periodic) => periodic.claim(&names[0], subject),
            Self::Translation(translation) => translation.claim(names, subject),
            Self::SelfSimilar(rule) => rule.claim(&names[0], subject),
            Self::Automaton(recogniser) => recogniser.claim(),
        }
    }

    /// The number at `point`, if the law gives it.
    pub fn predict(&self, point: &[i64]) -> Option<i128> {
        match self {
            Self::Formula(formula) => formula.at(point),
            Self::Period(periodic) => periodic.at(point[0]),
            Self::SelfSimilar(rule) => rule.whole.as_ref()?.at(point[0]),
            Self::Translation(_) | Self::Automaton(_) => None,
        }
    }
}

/// " + 3", " - 3", or nothing.
fn signed(offset: impl Into<i128>) -> String {
    match offset.into() {
        0 => String::new(),
        offset @ ..0 => format!(" - {}", offset.unsigned_abs()),
        offset => format!(" + {offset}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A box with these sides, filled with values that are 0 once in `spread` times.
    fn noise(sides: &[i64], spread: u64, mut seed: u64) -> Sample {
        let names = ["a", "b"][..sides.len()].iter().map(|&name| name.to_owned()).collect();
        let mut sample = Sample { names, ..Sample::default() };
        for index in 0..sides.iter().product() {
            seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            let value = ((seed >> 33) % spread) as i64;
            sample.coordinates.extend(if let [_, width] = sides {
                vec![index / width, index % width]
            } else {
                vec![index]
            });
            sample.values.push(value);
            sample.losing.push((value == 0).into());
        }
        sample
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(40))]

        #[test]
        fn random_tables_have_no_pattern(
            sides in prop_oneof![4 => (40..600i64).prop_map(|n| vec![n]), 1 => prop::collection::vec(8..20i64, 2)],
            spread in 2..9u64,
            seed: u64,
        ) {
            let (sample, mut found) = (noise(&sides, spread, seed), Vec::new());
            find(&sample, &mut found, &Budget::new()).unwrap();
            let claims: Vec<_> = found.iter().map(|pattern| pattern.law.claim(&sample.names, &|at| at.join(", "))).collect();
            prop_assert!(claims.is_empty(), "{claims:?}");
        }
    }
}
