//! The list of every program that this process runs, so that none of their processes outlives it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use tokio::process::Command;

use super::processes::Processes;
use crate::util::os::AfterExit;
use crate::util::{lock, os, secret};

/// Every descendant of a program inherits this variable, and is known by it even after its parent has gone.
const MARK: &str = "MATCHHALL_PROCESS";
/// Kills what the file on its standard output lists, and then all that carries the mark `$1`.
const KILL_THE_REST: &str = r#"read -r targets <&1; kill -s KILL -- $targets
kill -s KILL -- $(grep -lF "$1" /proc/[0-9]*/environ | cut -d / -f 3)"#;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

pub type Programs = BTreeMap<u64, Arc<Mutex<Processes>>>;

pub struct Registry {
    /// This distinguishes the marks of this hall from those of any other.
    prefix: String,
    next_number: AtomicU64,
    programs: Mutex<Programs>,
    /// The list of targets, and the shell that kills them.
    cleaner: Option<(File, AfterExit)>,
}

impl Registry {
    fn new() -> Self {
        let prefix = format!("{}-", secret());
        let start_cleaner = || -> io::Result<_> {
            let list = tempfile::tempfile()?;
            let mark = format!("{MARK}={prefix}");
            let shell = AfterExit::start(KILL_THE_REST, mark.as_ref(), list.try_clone()?.into())?;
            Ok((list, shell))
        };
        let warn =
            |error: &io::Error| tracing::warn!("if this process is killed, its agents may live on: {error}");
        let cleaner = start_cleaner().inspect_err(warn).ok();
        Self { prefix, next_number: AtomicU64::new(0), programs: Mutex::default(), cleaner }
    }

    pub fn programs(&self) -> Programs {
        lock(&self.programs).clone()
    }

    /// The number of the program whose mark is in `environment`, as /proc gives it.
    pub fn number_in(&self, environment: &[u8]) -> Option<u64> {
        let start = format!("{MARK}={}", self.prefix);
        let mut variables = environment.split(|&byte| byte == 0);
        str::from_utf8(variables.find_map(|text| text.strip_prefix(start.as_bytes()))?).ok()?.parse().ok()
    }

    /// Writes the current process groups and escaped processes to the cleaner's list.
    pub fn publish(&self) {
        let Some((list, _)) = &self.cleaner else { return };
        let (programs, mut line) = (lock(&self.programs), String::new());
        for program in programs.values() {
            let program = lock(program);
            line.extend(program.leader.map(|leader| format!("-{leader} ")));
            line.extend(program.escaped.iter().map(|process| format!("{process} ")));
        }
        let _the_mark_is_left = os::write_at_start(list, (line + "\n").as_bytes());
    }
}

/// A program's place in the registry. Dropping it kills what is left of the program.
pub struct Registered {
    number: u64,
    pub(super) processes: Arc<Mutex<Processes>>,
}

impl Registered {
    /// Marks `command`, which is about to be started.
    pub fn new(command: &mut Command) -> Self {
        let number = REGISTRY.next_number.fetch_add(1, Ordering::Relaxed);
        command.env(MARK, format!("{}{number}", REGISTRY.prefix));
        let processes = Arc::new(Mutex::new(Processes::new()));
        lock(&REGISTRY.programs).insert(number, processes.clone());
        Self { number, processes }
    }

    pub fn set_leader(&self, id: Option<u32>) {
        let mut processes = lock(&self.processes);
        processes.leader = id;
        processes.members.extend(id);
        drop(processes);
        REGISTRY.publish();
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        let mut processes = lock(&self.processes);
        processes.kill();
        processes.leader = None;
        processes.escaped.clear();
        drop(processes);
        lock(&REGISTRY.programs).remove(&self.number);
        REGISTRY.publish();
    }
}
