//! Threads. The system may refuse any of them, and a browser refuses all, so each function says
//! what happens then.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread::{self, Builder, ScopedJoinHandle};
use std::time::Duration;

use rayon::prelude::*;

/// How many threads can run at once.
pub(crate) fn cores() -> NonZero<usize> {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// Waits for other threads. It returns at once where there can be none.
pub(crate) fn sleep(time: Duration) {
    if cfg!(not(target_family = "wasm")) {
        thread::sleep(time);
    }
}

/// Starts a thread with a small stack that nobody waits for, and tells whether it started.
pub(crate) fn spawn_detached(work: impl FnOnce() + Send + 'static) -> bool {
    Builder::new().stack_size(64 << 10).spawn(work).is_ok()
}

/// Has `handler` run in the child of every later fork, which inherits no thread but the caller's.
///
/// # Safety
///
/// The handler must be async-signal-safe.
#[allow(unsafe_code)]
pub(crate) unsafe fn after_fork(handler: extern "C" fn()) {
    #[cfg(unix)]
    // SAFETY: the caller vouches for the handler.
    let _ = unsafe { libc::pthread_atfork(None, None, Some(handler)) };
    #[cfg(not(unix))]
    let _ = handler;
}

/// Does each job on a thread of its own, and gives the results in order. This thread does the
/// first job, and then any for which a thread was refused.
pub(crate) fn map<J: Send, T: Send, C: FromIterator<T>>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> T + Sync,
) -> C {
    // A refused thread drops its closure, so the closure only borrows the job.
    let jobs: Vec<_> = jobs.into_iter().map(|job| Mutex::new(Some(job))).collect();
    let run = |index: usize| {
        let job = jobs[index].lock().ok().and_then(|mut job| job.take());
        work(job.expect("each job is taken once"))
    };
    thread::scope(|scope| {
        let spawn = |index| Builder::new().spawn_scoped(scope, move || run(index)).ok();
        let threads: Vec<_> =
            (0..jobs.len()).map(|index| if index == 0 { None } else { spawn(index) }).collect();
        let finish = |(index, thread): (_, Option<_>)| thread.map_or_else(|| run(index), join);
        threads.into_iter().enumerate().map(finish).collect()
    })
}

/// Runs `helper` on up to `count` new threads, and `main` on this one, and waits for all. `main`
/// is told how many started, which may be none.
pub(crate) fn with_helpers<T>(
    count: usize,
    helper: impl Fn() + Sync,
    main: impl FnOnce(usize) -> T,
) -> T {
    thread::scope(|scope| {
        main((0..count).filter(|_| Builder::new().spawn_scoped(scope, &helper).is_ok()).count())
    })
}

/// Threads that help with one job after another, and keep their thread-local data in between.
#[derive(Default)]
pub(crate) struct Helpers(Option<rayon::ThreadPool>);

impl Helpers {
    /// If any of the `count` threads is refused, there are none.
    pub fn new(count: usize) -> Self {
        let build = || rayon::ThreadPoolBuilder::new().num_threads(count).build().ok();
        Self((count > 0).then(build).flatten())
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// Runs `work` on each helper and on this thread, and waits for all.
    pub fn run(&self, work: impl Fn() + Sync) {
        let Some(pool) = &self.0 else { return work() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        });
    }
}

/// Runs `main` on this thread and `optional` on a new one, which has a stack for deep recursion.
/// If that is refused, `optional` does not run.
pub(crate) fn side_by_side<A, B: Send>(
    main: impl FnOnce() -> A,
    optional: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    thread::scope(|scope| {
        let thread = Builder::new().stack_size(8 << 20).spawn_scoped(scope, optional);
        (main(), thread.ok().map(join))
    })
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// A work-stealing pool, for jobs too short to start a thread for each.
#[derive(Clone, Copy)]
pub(crate) struct Pool {
    is_parallel: bool,
}

impl Pool {
    /// Runs `work` in a pool of so many `threads`, which end with the call. If they are refused,
    /// or only one is asked for, this thread does everything.
    pub fn run<T: Send>(threads: usize, work: impl FnOnce(Self) -> T + Send) -> T {
        match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
            Some(Ok(pool)) => pool.install(|| work(Self { is_parallel: true })),
            _ => work(Self { is_parallel: false }),
        }
    }

    pub fn is_parallel(self) -> bool {
        self.is_parallel
    }

    /// Does both, at the same time if it can.
    pub fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.is_parallel { rayon::join(first, second) } else { (first(), second()) }
    }

    /// Calls `work` with the index and the contents of each chunk of `size` items.
    pub fn for_each_chunk<T: Send>(
        self,
        items: &mut [T],
        size: usize,
        work: impl Fn((usize, &mut [T])) + Send + Sync,
    ) {
        if self.is_parallel {
            items.par_chunks_mut(size).enumerate().with_max_len(1).for_each(work);
        } else {
            items.chunks_mut(size).enumerate().for_each(work);
        }
    }
}
