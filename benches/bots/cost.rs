//! Runs a program on some input and reads what it cost.

use std::fs;
use std::io::{Write, read_to_string};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

pub struct Run {
    /// The CPU time of the main thread, from the program's start to its exit.
    pub cpu: Duration,
    pub output: String,
}

pub fn run(program: &str, arguments: &[&str], input: &str) -> Run {
    let child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("{program}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = read_to_string(child.stdout.take().unwrap()).unwrap();
    waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
    // `schedstat` counts nanoseconds, while `stat` counts ticks that are longer than a whole search.
    let schedstat = fs::read_to_string(format!("/proc/{}/schedstat", child.id())).unwrap();
    let cpu = Duration::from_nanos(schedstat.split(' ').next().unwrap().parse().unwrap());
    assert!(child.wait().unwrap().success(), "{program} failed");
    Run { cpu, output }
}
