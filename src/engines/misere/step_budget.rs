//! Work counted in steps, so that methods which may never end can take turns.

use crate::base::budget::Timer;
use crate::base::{Budget, Error, Result};

/// A budget with a count of steps, each of some tens of nanoseconds. Unlike a clock, it gives up at
/// the same point in every run.
pub(crate) struct StepBudget<'a> {
    pub budget: &'a Budget,
    spent: u64,
    limit: u64,
    next_poll: u64,
    timer: Timer,
}

impl<'a> StepBudget<'a> {
    const STEPS_PER_POLL: u64 = 1 << 12;

    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            spent: 0,
            limit: u64::MAX,
            next_poll: Self::STEPS_PER_POLL,
            timer: Timer::start(),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent < self.next_poll && !self.timer.has_run_out() { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        if self.spent >= self.limit {
            return Err(Error::too_large("the steps allowed are spent"));
        }
        self.next_poll = self.limit.min(self.spent + Self::STEPS_PER_POLL);
        self.timer.restart();
        self.budget.report("steps", self.spent, None)
    }

    /// Gives `work` so many steps, and `None` if they were not enough. Running out unwinds `work`
    /// with an error from [`Self::spend`], which is caught here.
    pub fn attempt<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (outer, own) = (self.limit, self.spent.saturating_add(steps));
        self.limit = outer.min(own);
        self.next_poll = self.next_poll.min(self.limit);
        let result = work(self);
        self.limit = outer;
        match result {
            Err(_) if (own..outer).contains(&self.spent) => Ok(None),
            other => other.map(Some),
        }
    }
}
