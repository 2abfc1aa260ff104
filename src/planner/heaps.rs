//! Families that are one heap game over a range of heaps. Their values come straight from the
//! engine, with no expression evaluated and no position built for each.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::totals::Progression;
use super::{Family, Planner, Solver, Totals};
use crate::base::period::{Observed, Period, Proved};
use crate::base::{Budget, Error, ErrorKind, Play, Result, Walk};
use crate::engines::heap::Sequence;
use crate::laws::pattern::Periodic;
use crate::laws::polynomial::Summand;
use crate::position::{Part, PartEngine, Term};
use crate::rules::{Evaluator, Expression};

/// One heap game, with the size of the heap running over a range.
pub(crate) struct HeapFamily {
    /// Any heap of the game.
    sample: Part,
    /// The index of the variable that is the size.
    pub variable: usize,
    pub heaps: RangeInclusive<u64>,
}

/// What is known of the period of a heap game. Its start is a heap, and no less than the first.
pub(crate) enum Periodicity {
    Proved(Proved),
    /// In the heaps up to `last`.
    Observed {
        period: Observed,
        last: u64,
    },
    NoneFound {
        last: u64,
    },
}

impl HeapFamily {
    /// A range that ends here has no end.
    pub const ENDLESS: u64 = i64::MAX as u64;
    /// How long a period is sought in a range with no end, if no time limit is set.
    const DEFAULT_TIME: Duration = Duration::from_secs(10);

    /// The rows of `position` for `job`, if they are such a family and the heap engine serves it.
    /// If it cannot be evaluated, the answer is `None`, and the row-by-row path reports the error.
    pub fn recognise(
        family: &Family,
        position: &Expression,
        job: &[Term],
        solver: &mut Solver,
    ) -> Option<Self> {
        let (variable, span) = family.lone_span(job, solver)?;
        let heap = |end: i128| u64::try_from(end).ok().filter(|&heap| heap <= Self::ENDLESS);
        let heaps = heap(*span.start())?..=heap(*span.end())?;
        if heaps.is_empty() || !position.is_builtin_of(variable) {
            return None;
        }
        let mut at = job.to_vec();
        at[variable] = Term::Int(*span.start());
        let first =
            Evaluator::new(&solver.scope).position(position, &at, &mut solver.context()).ok()?;
        let [sample] = first.parts() else { return None };
        let heap = sample.heap().filter(|heap| !heap.rules.is_for_formula(heap.size))?;
        heap.has_sequence(solver.play).then(|| Self { sample: sample.clone(), variable, heaps })
    }

    fn sequence<'a>(&self, solver: &'a mut Solver) -> (&'a mut Sequence, &'a Budget) {
        (solver.planner.sequence(&self.sample, solver.play), &solver.budget)
    }

    /// How far the last heap lies from the first.
    pub fn distance(&self) -> u64 {
        self.heaps.end() - self.heaps.start()
    }

    /// Visits each heap with its value as soon as that is known, or only the heaps of value 0.
    pub fn for_each(
        &self,
        losing_only: bool,
        solver: &mut Solver,
        mut visit: impl FnMut(u64, u64) -> Walk,
    ) -> Walk {
        let (sequence, budget) = self.sequence(solver);
        let (first, last) = self.heaps.clone().into_inner();
        let (mut poller, mut last_visited) = (budget.poller(), first);
        sequence.reach(first, budget)?;
        for heap in first..=last {
            poller.tick()?;
            while !sequence.knows(heap) {
                sequence.advance(last, true, budget)?;
            }
            let value = sequence.get(heap);
            let is_past_a_period =
                |Proved { period, .. }| heap > last_visited.max(period.start) + period.length;
            if value == 0 || !losing_only {
                visit(heap, value)?;
                last_visited = heap;
            } else if sequence.proved().is_some_and(is_past_a_period) {
                // A whole period has had no 0, so no later one has.
                break;
            }
        }
        Ok(())
    }

    /// Adds the heaps to `totals`, or only those of value 0. If stopped, it adds those known.
    pub(super) fn add_up(
        &self,
        losing_only: bool,
        term: Option<&Summand>,
        totals: &mut Totals,
        solver: &mut Solver,
    ) -> Result<()> {
        let (sequence, budget) = self.sequence(solver);
        let (first, last) = self.heaps.clone().into_inner();
        let reached = sequence.reach(last, budget);
        let period = sequence.proved().map(|proved| proved.period);
        let irregular = period.map_or(sequence.len(), |period| period.start).min(last + 1);
        if first < irregular && totals.wants_values() {
            let counts = (0..).zip(sequence.histogram(first..=irregular - 1));
            for (value, count) in counts.take(if losing_only { 1 } else { usize::MAX }) {
                totals.add_run([value, 0, count], &1u8.into())?;
            }
        }
        if let Some((total, Summand { numerator, denominator })) = totals.total.as_mut().zip(term) {
            let sum = match losing_only {
                true => (first..irregular)
                    .filter(|&heap| sequence.get(heap) == 0)
                    .map(|heap| numerator.at(&[heap.into()]))
                    .sum(),
                false => numerator.sum_over(first.into(), 1, irregular.saturating_sub(first)),
            };
            *total += sum / denominator;
        }
        if let Some(Period { length, saltus, .. }) = period {
            for heap in (first.max(irregular)..=last).take(length as usize) {
                let (count, value) = ((last - heap) / length + 1, sequence.get(heap));
                let rows = Progression {
                    first: heap.into(),
                    step: length,
                    count,
                    value,
                    rise: saltus as u64,
                };
                totals.add_progression(rows, losing_only, term)?;
            }
        }
        reached
    }

    /// Computes until the period is proved or the range ends, or for a while if it has no end.
    ///
    /// Gives what was found, if any heap of the range was reached, and whether the work was stopped.
    pub fn periodicity(&self, solver: &mut Solver) -> (Option<Periodicity>, Result<()>) {
        let (sequence, budget) = self.sequence(solver);
        let (first, last) = self.heaps.clone().into_inner();
        let mut sought = match last {
            Self::ENDLESS if budget.is_timed() => sequence.seek_period(None, budget),
            Self::ENDLESS => {
                sequence.seek_period(None, &budget.clone().with_time(Self::DEFAULT_TIME))
            }
            _ => sequence.seek_period(Some(last), budget),
        };
        if let Some(Proved { period, theorem }) = sequence.proved() {
            let period = Period { start: period.start.max(first), ..period };
            let failure = sought.err().filter(|error| !error.is_stop());
            return (
                Some(Periodicity::Proved(Proved { period, theorem })),
                failure.map_or(Ok(()), Err),
            );
        }
        if !sequence.knows(first) {
            return (None, sought);
        }
        // Running out of time is how a range with no end is meant to end.
        if last == Self::ENDLESS && sought.as_ref().err().map(Error::kind) == Some(ErrorKind::Time)
        {
            sought = Ok(());
        }
        let last = last.min(sequence.len() - 1);
        let found = match sequence.observe(first..=last) {
            Some(Observed(period)) => {
                let period = Observed(Period { start: first + period.start, ..period });
                Periodicity::Observed { period, last }
            }
            None => Periodicity::NoneFound { last },
        };
        (Some(found), sought)
    }
}

impl Planner {
    fn sequence(&mut self, heap: &Part, play: Play) -> &mut Sequence {
        match self.part_engine(heap, play) {
            PartEngine::Heap(engine) => &mut engine.0,
            PartEngine::Other(_) => unreachable!("the caller checks that the game has a sequence"),
        }
    }

    /// All values of the game of `heap`, if a period is proved within `budget`.
    pub(super) fn heap_period(
        &mut self,
        heap: &Part,
        play: Play,
        budget: &Budget,
    ) -> Result<Periodic> {
        let sequence = self.sequence(heap, play);
        let reached = sequence.reach(HeapFamily::ENDLESS, budget);
        let Some(Proved { period, .. }) = sequence.proved() else {
            let rules = heap.heap().map(|it| it.rules.to_string()).unwrap_or_default();
            let unproved = Error::too_large(format!("no period of {rules} is proved"));
            return Err(reached
                .err()
                .filter(|it| it.kind() == ErrorKind::Interrupted)
                .unwrap_or(unproved));
        };
        let terms = (0..period.end()).map(|heap| sequence.get(heap) as i64).collect();
        Ok(Periodic { first: 0, period, terms })
    }
}
