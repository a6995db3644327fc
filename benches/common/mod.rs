//! What the benchmarks share. Each of them uses only a part.
#![allow(dead_code)]

mod spread;

use std::fs;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

use tempfile::TempDir;

#[allow(unused_imports)]
pub use self::spread::{Spread, runs};

pub const HALL: &str = env!("CARGO_BIN_EXE_matchhall");

/// A child process that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _already_ended = self.0.kill();
        let _reaped = self.0.wait();
    }
}

/// Makes a folder under `target`, so that commits go to a real disk.
pub fn scratch_folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub fn list_of_bots(count: usize) -> String {
    (0..count).map(|number| format!("bot:random,name=entrant-{number}\n")).collect()
}

/// Returns the word that follows `flag` on the command line.
pub fn value_after(flag: &str) -> Option<String> {
    std::env::args().skip_while(|argument| argument != flag).nth(1)
}

pub fn path_after(flag: &str) -> Option<PathBuf> {
    let path = value_after(flag)?;
    Some(fs::canonicalize(&path).unwrap_or_else(|error| panic!("{flag} {path}: {error}")))
}

/// Returns the CPU time of all the threads of a process so far, without its children's.
pub fn cpu_time(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let user_and_system = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
    let ticks: u32 = user_and_system.map(|ticks| ticks.parse::<u32>().unwrap()).sum();
    Duration::from_secs(ticks.into()) / rustix::param::clock_ticks_per_second() as u32
}

/// Reads a figure such as `VmHWM:` from /proc. It is `None` once the process has exited.
pub fn memory_kb(process: u32, key: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
}

#[cfg(target_os = "linux")]
pub fn pin_to_one_core() {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core).unwrap();
}
