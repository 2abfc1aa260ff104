//! Enforces the memory limit.
//!
//! The resident size is measured, so that what users' own states allocate counts too.

use std::sync::OnceLock;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::platform::memory::{self, Usage};

/// Measures the growth of the process since it was made.
pub(super) struct MemoryMeter {
    baseline: u64,
    default_limit: OnceLock<u64>,
    address_space: OnceLock<Option<u64>>,
}

impl MemoryMeter {
    /// Below this, a job with no limit of its own does not ask the system what is free.
    const ALWAYS_FITS: u64 = 4 << 20;
    /// The address space that is kept for stacks, and for what is allocated between two checks.
    const SPARE_ADDRESSES: u64 = 24 << 20;

    pub fn new() -> Self {
        Self {
            baseline: memory::usage().resident,
            default_limit: OnceLock::new(),
            address_space: OnceLock::new(),
        }
    }

    /// What `ulimit -v` allows.
    pub fn address_space(&self) -> Option<u64> {
        *self.address_space.get_or_init(|| memory::ulimits().address_space)
    }

    /// Fails if `wanted` more bytes would exceed `limit / shares`. The default limit is 80% of
    /// the free memory.
    pub fn check(&self, wanted: u64, limit: Option<u64>, shares: u64) -> Result<()> {
        let Usage { resident, mapped } = memory::usage();
        let used = resident.saturating_sub(self.baseline);
        let needed = used.saturating_add(wanted);
        if limit.is_none() && needed < Self::ALWAYS_FITS {
            return Ok(());
        }
        if let Some(space) = self.address_space() {
            // A failed allocation aborts, so by default there is room for every list to double.
            let spare = if limit.is_none() { needed.saturating_mul(shares) } else { 0 };
            if [wanted, spare, Self::SPARE_ADDRESSES].into_iter().fold(mapped, u64::saturating_add)
                > space
            {
                let message = format!("the memory limit was reached after {}", in_units(used));
                let cause = format!("`ulimit -v` allows {} of address space", in_units(space));
                return Err(Error::new(ErrorKind::Memory, message).note(cause));
            }
        }
        let by_default = || *self.default_limit.get_or_init(|| (used + memory::free()) / 10 * 8);
        let limit = limit.unwrap_or_else(by_default);
        if needed <= limit / shares {
            return Ok(());
        }
        let message = format!("the memory limit of {} was reached", in_units(limit));
        let error = Error::new(ErrorKind::Memory, message);
        Err(if wanted > limit {
            error.note(format!("the next step alone needs at least {}", in_units(wanted)))
        } else {
            error
        })
    }
}

fn in_units(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)),
    }
}
