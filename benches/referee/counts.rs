//! Counts what Matchhall does in a whole run, over all its threads and without its agents, for each move.

use std::process::Command;

use crate::common::{Spread, runs};
use crate::support::{Cost, Scratch};

/// `perf` records one event in so many, which is few enough to leave the run as it is.
const PERIOD: usize = 97;
const USUAL_RUNS: usize = 3;
const SYSTEM_CALL: &str = "raw_syscalls:sys_enter";
const SWITCH: &str = "context-switches";

/// Does nothing without `--counts`, which needs `heaptrack`, and `perf` with the right to use tracepoints.
pub fn print(work: &str, ours: impl Fn(&Scratch) -> Cost) {
    if std::env::args().any(|argument| argument == "--counts") {
        let [calls, switches] = Spread::of_each((0..runs(USUAL_RUNS)).map(|_| kernel_events(&ours)));
        let allocations = Spread::of((0..runs(USUAL_RUNS)).map(|_| allocations(&ours)));
        println!(
            "{work}: {calls:.1} system calls, {switches:.1} context switches, {allocations:.2} allocations"
        );
    }
}

fn kernel_events(ours: impl Fn(&Scratch) -> Cost) -> [f64; 2] {
    let scratch =
        Scratch::under(&format!("perf record -q --no-period -c {PERIOD} -e {SYSTEM_CALL} -e {SWITCH} --"));
    let (_, moves) = ours(&scratch);
    let mut perf = Command::new("perf");
    let events =
        perf.args(["script", "-F", "pid,event"]).current_dir(scratch.path()).output().unwrap().stdout;
    let events = String::from_utf8(events).unwrap();
    // The first event comes before Matchhall has started another process.
    let hall = events.split_whitespace().next().expect("perf recorded no event");
    [SYSTEM_CALL, SWITCH].map(|name| {
        let is_ours = |line: &&str| line.split_whitespace().next() == Some(hall) && line.contains(name);
        (events.lines().filter(is_ours).count() * PERIOD) as f64 / moves as f64
    })
}

fn allocations(ours: impl Fn(&Scratch) -> Cost) -> f64 {
    let scratch = Scratch::under("heaptrack");
    let (_, moves) = ours(&scratch);
    let count = |line: &str| line.trim().strip_prefix("allocations:")?.trim().parse::<f64>().ok();
    scratch.read("errors").lines().find_map(count).expect("heaptrack gave no count") / moves as f64
}
