//! How much memory this machine has for the hall and its agents, and how much of that is left.

use std::path::PathBuf;

use super::cgroup;
use super::tree::read_number;

/// For each version of control groups: the controller, the file with the limit, and the keys in `memory.stat` of memory
/// that cannot be reclaimed.
const VERSIONS: [(&str, &str, [&str; 2]); 2] = [
    ("memory", "memory.limit_in_bytes", ["total_rss ", "total_shmem "]),
    ("", "memory.max", ["anon ", "shmem "]),
];

pub struct Memory {
    pub total_kib: u64,
    /// The control group of a container or a cluster job that allows less than the machine has.
    bound: Option<(PathBuf, [&'static str; 2])>,
}

impl Memory {
    /// Returns `None` on systems other than Linux.
    pub fn find() -> Option<Self> {
        let mut memory = Self { total_kib: read_number("/proc/meminfo", "MemTotal:")?, bound: None };
        for (controller, file, keys) in VERSIONS {
            for group in cgroup::own(controller).iter().flat_map(|own| own.ancestors()) {
                if let Some(bytes) =
                    read_number(group.join(file), "").filter(|bytes| bytes >> 10 < memory.total_kib)
                {
                    memory = Self { total_kib: bytes >> 10, bound: Some((group.join("memory.stat"), keys)) };
                }
            }
        }
        Some(memory)
    }

    pub fn available_kib(&self) -> u64 {
        let held =
            self.bound.iter().flat_map(|(file, keys)| keys.map(|key| read_number(file, key))).flatten();
        let in_bound = self.total_kib.saturating_sub(held.sum::<u64>() >> 10);
        read_number("/proc/meminfo", "MemAvailable:").map_or(in_bound, |kib| kib.min(in_bound))
    }
}
