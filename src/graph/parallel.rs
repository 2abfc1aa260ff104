//! Splits the work on one large graph between threads.

use std::thread;

use crate::base::budget::Budget;

/// How many threads `steps` short steps are worth. Starting one costs as much as many thousands.
pub(crate) fn threads_for(steps: usize, budget: &Budget) -> usize {
    const STEPS_PER_THREAD: usize = 1 << 18;
    match steps / STEPS_PER_THREAD {
        0 | 1 => 1,
        most => most.min(budget.threads()),
    }
}

/// Does each job on a thread of its own, the first on this one, and gives the results in order.
pub(crate) fn map<J: Send, T: Send, C: FromIterator<T>>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> T + Sync,
) -> C {
    thread::scope(|scope| {
        let (mut jobs, work) = (jobs.into_iter(), &work);
        let first = jobs.next();
        let others: Vec<_> = jobs.map(|job| scope.spawn(move || work(job))).collect();
        let join = |other: thread::ScopedJoinHandle<T>| {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        first.map(work).into_iter().chain(others.into_iter().map(join)).collect()
    })
}
