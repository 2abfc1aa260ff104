//! A bound on work that is counted in steps, so that what is proved does not depend on the clock.

use crate::base::{Budget, Error, ErrorKind, Result};

/// Counts steps against a limit, and polls the budget. A step is about one look-up in a hash table.
pub(crate) struct Effort {
    budget: Budget,
    spent: u64,
    limit: u64,
    next_check: u64,
}

impl Effort {
    const STEPS_PER_POLL: u64 = 1 << 12;

    pub fn new(steps: u64, budget: &Budget) -> Self {
        Self { budget: budget.clone(), spent: 0, limit: steps, next_check: 0 }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    /// Fails with [`ErrorKind::TooLarge`] once the steps are used up.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        if self.spent >= self.limit {
            return Err(Error::too_large("the automata grew too large"));
        }
        self.next_check = self.limit.min(self.spent + Self::STEPS_PER_POLL);
        self.budget.poll()
    }

    /// Gives `work` at most `steps` of the steps that are left. `None` means that it was too large.
    pub fn attempt<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let limit = self.limit;
        (self.limit, self.next_check) = (limit.min(self.spent.saturating_add(steps)), 0);
        let result = work(self);
        (self.limit, self.next_check) = (limit, 0);
        match result {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            result => result.map(Some),
        }
    }
}
