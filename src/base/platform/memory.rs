//! How much memory the process uses, and what the machine, the cgroup and `ulimit` leave to it.

use std::fs;
use std::path::Path;

/// The size of the process, in bytes.
#[derive(Default)]
pub(crate) struct Usage {
    pub resident: u64,
    pub mapped: u64,
}

/// Zero on a system that does not tell.
pub(crate) fn usage() -> Usage {
    #[cfg(target_arch = "wasm32")]
    {
        const PAGE: u64 = 64 << 10;
        let bytes = std::arch::wasm32::memory_size::<0>() as u64 * PAGE;
        Usage { resident: bytes, mapped: bytes }
    }
    #[cfg(not(target_arch = "wasm32"))]
    memory_stats::memory_stats().map_or_else(Usage::default, |stats| Usage {
        resident: stats.physical_mem as u64,
        mapped: stats.virtual_mem as u64,
    })
}

/// The bytes of memory that can still be used.
pub(crate) fn free() -> u64 {
    /// For a system that does not tell: 4 GiB, or half of a 32-bit address space.
    const ASSUMED: u64 = if usize::BITS < 64 { 2 << 30 } else { 4 << 30 };
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let on_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(ASSUMED);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let in_groups = free_in_cgroups(&groups, Path::new("/sys/fs/cgroup"));
    // `ulimit -d` counts what a growing list has reserved, which is up to twice what it uses.
    let for_data = ulimits().data.map(|limit| limit / 2);
    in_groups.into_iter().chain(for_data).fold(on_machine, u64::min)
}

/// The least that is left in the process's own group and those above it, given the lines of
/// `/proc/self/cgroup`. The file cache does not count as used, since it can be reclaimed.
fn free_in_cgroups(groups: &str, mount: &Path) -> Option<u64> {
    let free_in_line = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limits, used): (_, &[&str], _) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"], "anon "),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), &["memory.limit_in_bytes"], "total_rss ")
            }
            _ => return None,
        };
        let free_in_group = |group: &Path| {
            let read = |name: &str| fs::read_to_string(mount.join(group).join(name)).ok();
            let limit: u64 = limits.iter().filter_map(|it| read(it)?.trim().parse().ok()).min()?;
            let figures = read("memory.stat").unwrap_or_default();
            let used = figures.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        // In a container the path may not exist, and the mount itself is the group.
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(free_in_group).min()
    };
    groups.lines().filter_map(free_in_line).min()
}

/// In bytes.
#[derive(Default)]
pub(crate) struct Ulimits {
    /// `ulimit -v`.
    pub address_space: Option<u64>,
    /// `ulimit -d`.
    data: Option<u64>,
}

/// Other systems do not enforce these limits, or do not tell how much of them is used.
#[allow(unsafe_code)]
pub(crate) fn ulimits() -> Ulimits {
    #[cfg(target_os = "linux")]
    {
        let of = |resource| {
            let mut limit = libc::rlimit64 { rlim_cur: libc::RLIM64_INFINITY, rlim_max: 0 };
            // SAFETY: the call writes only to `limit`, which outlives it.
            unsafe { libc::getrlimit64(resource, &mut limit) };
            Some(limit.rlim_cur).filter(|&bytes| bytes != libc::RLIM64_INFINITY)
        };
        Ulimits { address_space: of(libc::RLIMIT_AS), data: of(libc::RLIMIT_DATA) }
    }
    #[cfg(not(target_os = "linux"))]
    Ulimits::default()
}

/// Keeps the allocator from spending a limited address space on pools, which take 64 MiB for each
/// thread. It affects the whole process.
#[cfg(feature = "cli")]
#[allow(unsafe_code)]
pub(crate) fn conserve_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = ulimits().address_space {
        let pools = 1 + (limit >> 29).min(1000) as i32;
        // SAFETY: the call takes no pointer, and may be made at any time.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, pools) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_counts_in_both_versions() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/memory.max", "9000\n"),
            ("jobs/memory.stat", "anon 2000\nfile 5000\nanon_thp 0\n"),
            ("jobs/7/memory.max", "max\n"),
            ("jobs/8/memory.max", "max\n"),
            ("jobs/8/memory.high", "3000\n"),
            ("memory/memory.limit_in_bytes", "800\n"),
            ("memory/memory.stat", "rss 1\ntotal_rss 300\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let free = |groups| free_in_cgroups(groups, mount.path());
        assert_eq!(free("0::/jobs/7\n"), Some(7000));
        assert_eq!(free("0::/jobs/8\n"), Some(3000));
        assert_eq!(free("5:cpu:/jobs\n4:memory:/docker/a:b\n0::/\n"), Some(500));
        assert_eq!(free("0::/\n"), None);
    }
}
