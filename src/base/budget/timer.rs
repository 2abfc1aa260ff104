//! Tells a loop that a few milliseconds have passed, for the price of one load.
//!
//! A count of steps cannot, since a step may take a nanosecond or a second, and the clock is too
//! slow to read at each. So one thread counts ticks for the whole process. It ends when no timer
//! has run out for a while, and the next timer starts it again.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::base::platform::threads;

const TICK: Duration = Duration::from_millis(4);
const MOST_IDLE_TICKS: u32 = 50;
/// Set in [`TICKS`] while no thread counts. Every timer has then run out.
const STOPPED: u64 = 1 << 63;

static TICKS: AtomicU64 = AtomicU64::new(STOPPED);
static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Runs out after one or two ticks.
///
/// It never does if the system refuses a thread, so a loop must count its steps as well.
#[derive(Clone, Copy)]
pub(crate) struct Timer {
    due: u64,
}

impl Timer {
    #[inline]
    pub fn start() -> Self {
        let ticks = TICKS.load(Relaxed);
        // Two ticks, since the first may come at once.
        Self { due: 2 + if ticks < STOPPED { ticks } else { start_counting() } }
    }

    #[inline(always)]
    pub fn has_run_out(self) -> bool {
        TICKS.load(Relaxed) >= self.due
    }

    pub fn restart(&mut self) {
        if self.has_run_out() {
            IS_WANTED.store(true, Relaxed);
            *self = Self::start();
        }
    }
}

#[cold]
fn start_counting() -> u64 {
    let ticks = TICKS.fetch_and(!STOPPED, Relaxed);
    if ticks >= STOPPED {
        stop_in_forks();
        threads::spawn_detached(count_ticks);
    }
    ticks & !STOPPED
}

fn count_ticks() {
    let mut idle = 0;
    while idle < MOST_IDLE_TICKS {
        threads::sleep(TICK);
        TICKS.fetch_add(1, Relaxed);
        idle = if IS_WANTED.swap(false, Relaxed) { 0 } else { idle + 1 };
    }
    TICKS.fetch_or(STOPPED, Relaxed);
}

/// The child of a fork inherits [`TICKS`] but not the counting thread, so it must start its own.
#[allow(unsafe_code)]
fn stop_in_forks() {
    extern "C" fn stop() {
        TICKS.fetch_or(STOPPED, Relaxed);
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: the handler only writes an atomic, which is allowed in the child of a fork.
    ONCE.call_once(|| unsafe { threads::after_fork(stop) });
}
