//! A process and its descendants, as Linux's /proc shows them. Elsewhere there is nothing to see.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use crate::util::os;
use crate::util::resource_usage::ResourceUsage;

/// The most threads that are looked at.
const THREAD_LIMIT: usize = 1024;

pub struct ProcessTree {
    pub processes: Vec<u32>,
    pub threads: Vec<u32>,
}

impl ProcessTree {
    pub fn of(leader: u32) -> Self {
        let (mut tree, mut seen) = (Self { processes: vec![leader], threads: Vec::new() }, 0);
        while let Some(&process) = tree.processes.get(seen).filter(|_| tree.threads.len() < THREAD_LIMIT) {
            seen += 1;
            for thread in thread_ids(process).take(THREAD_LIMIT) {
                let children = read(&format!("/proc/{process}/task/{thread}/children"));
                tree.processes
                    .extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
                tree.threads.push(thread);
            }
        }
        tree.processes.truncate(seen);
        tree
    }

    /// The time includes that of reaped children, and the memory is the sum of each process's peak.
    pub fn usage(&self) -> ResourceUsage {
        let (mut ticks, mut peak_kib) = (0, 0);
        for &process in &self.processes {
            ticks += Stat::of(process).map_or(0, |stat| stat.ticks);
            peak_kib += number_after(&read(&format!("/proc/{process}/status")), "VmHWM:").unwrap_or(0);
        }
        ResourceUsage { cpu_us: ticks * 1_000_000 / os::ticks_a_second(), peak_kib }
    }
}

pub fn is_available() -> bool {
    cfg!(target_os = "linux") && fs::exists("/proc/thread-self/children").unwrap_or(false)
}

/// What the kernel says of a process or a thread in its file `stat`.
pub struct Stat {
    /// It is running, or waiting for a core.
    is_busy: bool,
    pub parent: u32,
    pub group: u32,
    ticks: u64,
    pub threads: u64,
    /// In ticks since the machine started.
    pub started: u64,
    pub resident_kib: u64,
}

impl Stat {
    pub fn of(process: u32) -> Option<Self> {
        Self::parse(&read(&format!("/proc/{process}/stat")))
    }

    fn parse(text: &str) -> Option<Self> {
        // The name, in brackets, may hold anything. The fields after it are numbered from 3, as in proc(5).
        let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            is_busy: *fields.first()? == "R",
            parent: field(4)?.try_into().ok()?,
            group: field(5)?.try_into().ok()?,
            ticks: (14..=17).filter_map(field).sum(),
            threads: field(20)?,
            started: field(22)?,
            resident_kib: field(24)? * os::page_kib(),
        })
    }
}

pub struct Thread {
    pub id: u32,
    pub is_busy: bool,
    /// How long it has waited for a core in all.
    pub delay: Duration,
}

pub fn threads_of(processes: &[u32]) -> Vec<Thread> {
    let all = processes.iter().flat_map(|&process| thread_ids(process).map(move |id| (process, id)));
    let examine = |(process, id)| {
        let read = |file| read(&format!("/proc/{process}/task/{id}/{file}"));
        let nanos = read("schedstat").split_whitespace().nth(1).and_then(|nanos| nanos.parse().ok());
        let delay = Duration::from_nanos(nanos.unwrap_or(0));
        Some(Thread { id, is_busy: Stat::parse(&read("stat"))?.is_busy, delay })
    };
    all.take(THREAD_LIMIT).filter_map(examine).collect()
}

/// The memory that only ending the processes would free. A page that they share counts once.
pub fn held_kib(processes: &[u32]) -> u64 {
    let held = |process: &u32| {
        let text = read(&format!("/proc/{process}/smaps_rollup"));
        // Before Linux 5.3, pages of files cannot be told from the others.
        let kib = |key| number_after(&text, key);
        let own = kib("Pss_Anon:").or_else(|| kib("Pss:"));
        [own, kib("Pss_Shmem:"), kib("SwapPss:")].into_iter().flatten().sum::<u64>()
    };
    processes.iter().map(held).sum()
}

/// Makes the kernel kill the largest agent before the hall, if memory runs out. Descendants inherit this.
pub fn raise_oom_score(process: u32) {
    let _only_on_linux = fs::write(format!("/proc/{process}/oom_score_adj"), "1000");
}

/// The entries of `folder` whose names are numbers.
pub fn numbered(folder: &str) -> Option<Vec<u32>> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    Some(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

fn thread_ids(process: u32) -> impl Iterator<Item = u32> {
    numbered(&format!("/proc/{process}/task")).into_iter().flatten()
}

/// The number after `key` at the start of a line.
fn number_after(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
}

/// Reads the number after `key` in a file of /proc or of a control group.
pub fn read_number(file: impl AsRef<Path>, key: &str) -> Option<u64> {
    number_after(&fs::read_to_string(file).ok()?, key)
}

/// Reads the first page, which is all that the kernel gives in one call. It is empty if the process has gone.
fn read(path: &str) -> String {
    let mut page = [0; 4096];
    let size = File::open(path).and_then(|mut file| file.read(&mut page)).unwrap_or(0);
    String::from_utf8_lossy(&page[..size]).into_owned()
}
