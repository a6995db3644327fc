//! What the benchmarks share. Each of them uses only a part.
#![allow(dead_code)]

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

pub const HALL: &str = env!("CARGO_BIN_EXE_matchhall");

/// The path that follows `flag` on the command line.
pub fn path_after(flag: &str) -> Option<PathBuf> {
    let path = std::env::args().skip_while(|argument| argument != flag).nth(1)?;
    Some(fs::canonicalize(&path).unwrap_or_else(|error| panic!("{flag} {path}: {error}")))
}

pub fn median<T: PartialOrd + Copy>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values[values.len() / 2]
}

/// That of all the threads of a process so far, without its children's.
pub fn cpu_time(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let user_and_system = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
    let ticks: u32 = user_and_system.map(|ticks| ticks.parse::<u32>().unwrap()).sum();
    Duration::from_secs(ticks.into()) / rustix::param::clock_ticks_per_second() as u32
}

#[cfg(target_os = "linux")]
pub fn pin_to_one_core() {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core).unwrap();
}
