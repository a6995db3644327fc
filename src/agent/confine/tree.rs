//! A process and its descendants, as Linux's /proc shows them. Elsewhere there is nothing to see.

use std::fs::{self, File};
use std::io::Read;

use crate::base::usage::Usage;
use crate::os;

/// The most threads that are looked at.
const THREAD_LIMIT: usize = 1024;

pub struct Tree {
    pub processes: Vec<u32>,
    pub threads: Vec<u32>,
}

impl Tree {
    pub fn of(leader: u32) -> Self {
        let (mut tree, mut seen) = (Self { processes: vec![leader], threads: Vec::new() }, 0);
        while let Some(&process) = tree.processes.get(seen).filter(|_| tree.threads.len() < THREAD_LIMIT) {
            seen += 1;
            let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
            for thread in
                entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).take(THREAD_LIMIT)
            {
                let children = read(&format!("/proc/{process}/task/{thread}/children"));
                tree.processes
                    .extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
                tree.threads.push(thread);
            }
        }
        tree.processes.truncate(seen);
        tree
    }

    /// The time includes that of children who have been waited for, and the peaks are added up.
    pub fn usage(&self) -> Usage {
        let (mut ticks, mut peak_kib) = (0, 0);
        for process in &self.processes {
            let stat = read(&format!("/proc/{process}/stat"));
            // The name, in brackets, may hold anything.
            let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
            ticks += fields.skip(11).take(4).filter_map(|field| field.parse::<u64>().ok()).sum::<u64>();
            peak_kib += figure(&read(&format!("/proc/{process}/status")), "VmHWM:").unwrap_or(0);
        }
        Usage { cpu_us: ticks * 1_000_000 / os::ticks_a_second(), peak_kib }
    }
}

pub fn can_be_seen() -> bool {
    fs::exists("/proc/thread-self/children").unwrap_or(false)
}

pub fn machine_memory_kib() -> Option<u64> {
    figure(&read("/proc/meminfo"), "MemTotal:")
}

/// The number after `key` at the start of a line.
pub fn figure(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
}

/// The first page, which is all that the kernel gives at once. It is empty if the process has gone.
fn read(path: &str) -> String {
    let mut page = [0; 4096];
    let size = File::open(path).and_then(|mut file| file.read(&mut page)).unwrap_or(0);
    String::from_utf8_lossy(&page[..size]).into_owned()
}
