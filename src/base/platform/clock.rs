//! The clock in a browser, where the standard one panics.

use std::ops::{Add, Sub};
use std::time::Duration;

#[allow(unsafe_code)]
#[link(wasm_import_module = "grundy")]
unsafe extern "C" {
    /// JavaScript's `performance.now()`, which the host supplies.
    safe fn milliseconds() -> f64;
}

/// Stands in for [`std::time::Instant`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_secs_f64(milliseconds() / 1000.0))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}
