//! How much memory this machine has for the hall and its agents, and how much of that is left.

use std::fs;
use std::path::{Path, PathBuf};

use super::cgroup;
use super::tree::figure;

/// The files of a control group that hold its limit, each with the keys in `memory.stat` of what cannot be reclaimed.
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
    /// Only Linux tells.
    pub fn find() -> Option<Self> {
        let mut memory = Self { total_kib: read("/proc/meminfo".as_ref(), "MemTotal:")?, bound: None };
        for (controller, file, keys) in VERSIONS {
            for group in cgroup::own(controller).iter().flat_map(|own| own.ancestors()) {
                if let Some(bytes) =
                    read(&group.join(file), "").filter(|bytes| bytes >> 10 < memory.total_kib)
                {
                    memory = Self { total_kib: bytes >> 10, bound: Some((group.join("memory.stat"), keys)) };
                }
            }
        }
        Some(memory)
    }

    pub fn available_kib(&self) -> u64 {
        let held = self.bound.iter().flat_map(|(file, keys)| keys.map(|key| read(file, key))).flatten();
        let in_bound = self.total_kib.saturating_sub(held.sum::<u64>() >> 10);
        read("/proc/meminfo".as_ref(), "MemAvailable:").map_or(in_bound, |kib| kib.min(in_bound))
    }
}

fn read(file: &Path, key: &str) -> Option<u64> {
    figure(&fs::read_to_string(file).ok()?, key)
}
