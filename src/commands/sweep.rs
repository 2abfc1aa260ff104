//! Runs many independent jobs in parallel and delivers their results in order.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::base::platform::threads;
use crate::base::{Budget, Result};

/// How many jobs each thread may run ahead of the slowest, which bounds the results held back.
const LOOKAHEAD: usize = 256;

/// `list` hands over the jobs one by one. Each gets a budget whose clock starts when it does.
///
/// If delivery fails, `budget` is cancelled, so that the jobs under way end at once, and no more
/// are begun.
pub(crate) fn sweep<J: Send, R: Send>(
    budget: &Budget,
    list: impl FnOnce(&mut dyn FnMut(J) -> Result<()>) -> Result<()>,
    work: impl Fn(J, Budget) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let (jobs, queue) = mpsc::channel::<(J, Sender<R>)>();
    let queue = Mutex::new(queue);
    let has_failed = AtomicBool::new(false);
    let next_job = || queue.lock().ok()?.recv().ok().filter(|_| !has_failed.load(Relaxed));
    let fail = || {
        has_failed.store(true, Relaxed);
        budget.cancel();
    };
    let worker = || {
        while let Some((job, reply)) = next_job() {
            // Nobody listens once the sweep has failed.
            let _ = reply.send(work(job, budget.for_one_of_many()));
        }
    };
    threads::with_helpers(budget.threads(), worker, |workers| {
        if workers == 0 {
            return list(&mut |job| deliver(work(job, budget.for_one_of_many())));
        }
        let mut pending = VecDeque::new();
        let mut delivered = 0;
        let mut drain_to = |pending: &mut VecDeque<Receiver<R>>, most: usize| -> Result<()> {
            while let Some(first) = pending.front() {
                let patience = Duration::from_millis(if pending.len() > most { 100 } else { 0 });
                match first.recv_timeout(patience) {
                    Ok(result) => deliver(result).inspect_err(|_| fail())?,
                    Err(RecvTimeoutError::Timeout) if patience.is_zero() => break,
                    Err(RecvTimeoutError::Timeout) => {
                        budget.tell("answers", delivered, None);
                        continue;
                    }
                    // The job panicked, which the scope passes on.
                    Err(RecvTimeoutError::Disconnected) => {}
                }
                pending.pop_front();
                delivered += 1;
            }
            Ok(())
        };
        let most = LOOKAHEAD * workers;
        let listed = list(&mut |job| {
            let (reply, result) = mpsc::channel();
            let _ = jobs.send((job, reply));
            pending.push_back(result);
            drain_to(&mut pending, most)
        });
        drop(jobs);
        // The jobs listed before a fault in the list still count.
        if has_failed.load(Relaxed) { listed } else { drain_to(&mut pending, 0).and(listed) }
    })
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use super::*;
    use crate::base::Error;

    #[test]
    fn results_come_in_the_order_of_the_jobs() {
        let budget = Budget::new().with_threads(NonZero::new(4).unwrap());
        let mut squares = Vec::new();
        let work = |n: u64, _| {
            threads::sleep(Duration::from_micros(n % 3 * 50));
            n * n
        };
        let deliver = |square| {
            squares.push(square);
            Ok(())
        };
        sweep(&budget, |add| (0..2000).try_for_each(add), work, deliver).unwrap();
        assert!(squares.into_iter().eq((0..2000).map(|n| n * n)));
    }

    #[test]
    fn a_failed_delivery_ends_an_endless_list() {
        let deliver = |n| if n < 10 { Ok(()) } else { Err(Error::input("full")) };
        let swept = sweep(&Budget::new(), |add| (0u64..).try_for_each(add), |n, _| n, deliver);
        assert_eq!(swept.unwrap_err().message(), "full");
    }
}
