//! Splits the work on one large graph between threads.

use crate::base::Budget;
pub(crate) use crate::base::platform::threads::map;

/// How many threads `steps` short steps are worth. Starting one costs as much as many thousands.
pub(crate) fn threads_for(steps: usize, budget: &Budget) -> usize {
    const STEPS_PER_THREAD: usize = 1 << 18;
    match steps / STEPS_PER_THREAD {
        0 | 1 => 1,
        most => most.min(budget.threads()),
    }
}
