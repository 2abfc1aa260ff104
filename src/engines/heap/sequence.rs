//! The values of a heap game, computed as far as they are asked for or until their period is proved.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::method::{self, Method};
use super::rules::HeapRules;
use super::theorems::{ProofStatus, Theorem};
use super::values::{Cell, HeapValues, with_cells};
use crate::base::message::{message, setting};
use crate::base::period::{Observed, Proved};
use crate::base::platform::Instant;
use crate::base::store::{Checkpoint, Contents};
use crate::base::{Budget, Engine, Error, ErrorKind, Nimber, Play, Result, Value, Visit, Walk};

const CONTENTS: Contents = Contents { kind: "heap values", version: 1 };

/// The engine of a heap game. In misère play no move may leave several heaps.
pub(crate) struct Sequence {
    pub(super) rules: HeapRules,
    play: Play,
    method: Box<dyn Method>,
    theorem: Option<Theorem>,
    values: HeapValues,
    proved: Option<Proved>,
    /// The theorem is tried again once there are so many values.
    next_proof_attempt: usize,
    /// About so many heaps take one [`Self::SLICE`].
    heaps_per_slice: usize,
    /// What is left of [`Self::PERIOD_SEARCH_TIME`].
    period_search_left: Duration,
    /// The checkpoint, and how many values it has.
    saved: Option<(Checkpoint, usize)>,
}

impl Sequence {
    /// How long the method works between reports of progress and chances to save.
    const SLICE: Duration = Duration::from_millis(50);
    /// The total time spent on seeking a period for heaps that are too large to compute, if no time
    /// limit is set.
    const PERIOD_SEARCH_TIME: Duration = Duration::from_secs(5);

    pub fn new(rules: HeapRules, play: Play) -> Self {
        debug_assert!(play == Play::Normal || rules.most_heaps() <= 1);
        let (method, theorem) = method::choose(&rules, play);
        let (values, proved, saved) = Default::default();
        Self {
            rules,
            play,
            method,
            theorem,
            values,
            proved,
            next_proof_attempt: 32,
            heaps_per_slice: 64,
            period_search_left: Self::PERIOD_SEARCH_TIME,
            saved,
        }
    }

    /// How many values have been computed.
    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn proved(&self) -> Option<Proved> {
        self.proved
    }

    /// Whether [`Self::get`] can give the value of `heap`, and so of all smaller ones.
    #[inline]
    pub fn knows(&self, heap: u64) -> bool {
        heap < self.len() || self.proved.is_some()
    }

    /// The value of a heap that is [known](Self::knows).
    #[inline]
    pub fn get(&self, heap: u64) -> u64 {
        match self.proved {
            Some(Proved { period, .. }) if heap >= self.len() => {
                // No proved saltus passes its period, so this stays near `heap` at most.
                let (equivalent, periods) = period.fold(heap);
                self.values.get(equivalent as usize) as u64 + periods * period.saltus as u64
            }
            _ => self.values.get(heap as usize) as u64,
        }
    }

    /// How many of the computed `heaps` have each value.
    pub fn histogram(&self, heaps: RangeInclusive<u64>) -> Vec<u64> {
        fn histogram<T: Cell>(cells: &[T]) -> Vec<u64> {
            // Neighbouring heaps use different counters, so that equal values do not stall the
            // pipeline.
            const COPIES: usize = 4;
            let size = cells.iter().copied().max().map_or(0, |most| most.get() + 1);
            let (mut counts, (groups, rest)) =
                (vec![[0; COPIES]; size], cells.as_chunks::<COPIES>());
            let mut count = |(copy, cell): (usize, &T)| counts[cell.get()][copy] += 1;
            groups.iter().for_each(|group| group.iter().enumerate().for_each(&mut count));
            rest.iter().enumerate().for_each(count);
            counts.into_iter().map(|copies| copies.into_iter().sum()).collect()
        }
        let heaps = *heaps.start() as usize..=*heaps.end() as usize;
        with_cells!(&self.values, |cells| histogram(&cells[heaps]))
    }

    /// The period that the values of the computed `heaps` show, with its start counted from the first.
    pub fn observe(&self, heaps: RangeInclusive<u64>) -> Option<Observed> {
        /// Fewer values agree by chance too often.
        const LEAST_EVIDENCE: usize = 8;
        let heaps = *heaps.start() as usize..=*heaps.end() as usize;
        let evidence = (heaps.clone().count() / 4).max(LEAST_EVIDENCE);
        // Long runs are spared the table of differences that the search for a saltus needs.
        let has_no_saltus = self.rules == HeapRules::UnequalSplit
            || matches!(self.theorem, Some(Theorem::Window { .. } | Theorem::GuySmith { .. }));
        with_cells!(&self.values, |cells| match has_no_saltus {
            true => Observed::without_saltus(&cells[heaps], evidence),
            false => Observed::in_terms(&cells[heaps], evidence),
        })
    }

    /// Makes `heap` known. One too large to be computed is refused unless a period is soon proved.
    #[inline]
    pub fn reach(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        if self.knows(heap) { Ok(()) } else { self.reach_further(heap, budget) }
    }

    fn reach_further(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        self.resume(budget)?;
        if self.knows(heap) {
            return Ok(());
        }
        let fits = |more| budget.claim::<u8>(usize::try_from(more).unwrap_or(usize::MAX)).is_ok();
        if fits(heap - self.len()) {
            // Compute a little ahead, so that asking for one heap after another does not pay the
            // start-up each time.
            return self.run(heap.max(self.len() + self.len() / 32), true, budget);
        }
        let beyond = Error::too_large(format!("heap {heap} of {} is beyond reach", self.rules))
            .note("its value needs those of all smaller heaps, which do not fit in memory");
        if self.theorem.is_none() {
            return Err(beyond.note("no theorem here can prove a period of this game"));
        }
        let sought = match budget.is_timed() {
            true => self.run(heap, false, budget),
            false => self.run_within_period_search(heap, budget),
        };
        sought.map_err(|error| {
            let unproved = format!("the first {} heaps prove no period", self.len());
            match error.kind() {
                ErrorKind::Time if !budget.is_timed() => {
                    beyond.note(unproved).help(message!["search for longer with ", setting("time")])
                }
                ErrorKind::Time | ErrorKind::Memory => error.note(unproved),
                _ => error,
            }
        })
    }

    fn run_within_period_search(&mut self, last: u64, budget: &Budget) -> Result<()> {
        let started = Instant::now();
        let result = self.run(last, false, &budget.clone().with_time(self.period_search_left));
        self.period_search_left = self.period_search_left.saturating_sub(started.elapsed());
        result
    }

    /// Computes until a period is proved or `last` is known. What is found stands if it is stopped.
    pub fn seek_period(&mut self, last: Option<u64>, budget: &Budget) -> Result<()> {
        let result = self.run(last.unwrap_or(u64::MAX), last.is_some(), budget);
        self.try_theorem();
        result
    }

    fn run(&mut self, last: u64, expects_last: bool, budget: &Budget) -> Result<()> {
        let mut result = Ok(());
        while result.is_ok() && !self.knows(last) {
            result = self.advance(last, expects_last, budget);
        }
        result
    }

    /// Does one slice of the work towards heap `last`. It saves the checkpoint when that is due,
    /// and when the work ends or is stopped.
    pub fn advance(&mut self, last: u64, expects_last: bool, budget: &Budget) -> Result<()> {
        self.resume(budget)?;
        if self.knows(last) {
            return Ok(());
        }
        let result = (budget.report("heaps", self.len(), expects_last.then(|| last + 1)))
            .and_then(|()| self.compute_slice(last, budget));
        let is_over = result.is_err() || self.knows(last);
        if let Some((checkpoint, saved)) = &mut self.saved
            && *saved < self.values.len()
            && (is_over || checkpoint.is_due())
        {
            checkpoint.save(|out| self.values.write(out))?;
            *saved = self.values.len();
        }
        result
    }

    fn compute_slice(&mut self, last: u64, budget: &Budget) -> Result<()> {
        let (started, before) = (Instant::now(), self.values.len());
        let wanted = usize::try_from(last).unwrap_or(usize::MAX).saturating_add(1);
        let count = wanted.min(self.next_proof_attempt).min(before + self.heaps_per_slice);
        self.method.extend(&mut self.values, count, budget)?;
        let done = self.values.len() - before;
        let slices = started.elapsed().div_duration_f64(Self::SLICE);
        self.heaps_per_slice =
            ((done as f64 / slices) as usize).clamp(1, 4 * self.heaps_per_slice.min(count));
        if self.values.len() >= self.next_proof_attempt {
            self.try_theorem();
        }
        Ok(())
    }

    fn try_theorem(&mut self) {
        self.next_proof_attempt = (self.values.len() + self.values.len() / 2).max(32);
        let Some(theorem) = self.theorem.as_ref().filter(|_| self.proved.is_none()) else { return };
        match with_cells!(&self.values, |cells| theorem.apply(cells)) {
            ProofStatus::Proved(proved) => self.proved = Some(proved),
            ProofStatus::Needs(count) => {
                self.next_proof_attempt = count.min(self.next_proof_attempt as u64) as usize
            }
            ProofStatus::Nothing => {}
        }
    }

    /// Loads the checkpoint, unless work has begun.
    fn resume(&mut self, budget: &Budget) -> Result<()> {
        if self.len() > 0 {
            return Ok(());
        }
        let misere = if self.play == Play::Misere { "misère " } else { "" };
        // A formula gives its values faster than a file does.
        if matches!(self.rules, HeapRules::Interval(_)) {
            return Ok(());
        }
        let subject = format!("{misere}{}", self.rules);
        let Some(mut checkpoint) = Checkpoint::of(budget, CONTENTS, &subject)? else {
            return Ok(());
        };
        self.values = checkpoint
            .load(budget, |_, payload| HeapValues::read(payload, budget))?
            .unwrap_or_default();
        self.saved = Some((checkpoint, self.values.len()));
        self.try_theorem();
        Ok(())
    }
}

impl Engine<u64> for Sequence {
    fn method(&self) -> String {
        let computed = format!("{} heaps by {}", self.len(), self.method.name());
        match self.proved {
            Some(Proved { period, .. }) => format!("{computed}; proved period {}", period.length),
            None => computed,
        }
    }

    fn value(&mut self, &heap: &u64, budget: &Budget) -> Result<Value> {
        if let HeapRules::Interval(interval) = self.rules {
            return Ok(interval.value(heap, self.play).into());
        }
        self.reach(heap, budget).map(|()| self.get(heap).into())
    }

    fn options_worth(
        &mut self,
        &heap: &u64,
        Nimber(target): Nimber,
        budget: &Budget,
        visit: Visit<'_, u64>,
    ) -> Walk {
        if let HeapRules::Interval(interval) = self.rules {
            return interval.options_worth(heap, target, self.play, visit);
        }
        self.reach(heap, budget)?;
        super::moves::options_worth(self, heap, target, budget, visit)
    }
}
