//! What an agent on this machine may take of it: a sandbox, a core, and its own turns to think in.

mod cgroup;
mod cores;
mod leash;
mod limits;
mod sandbox;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use clap::value_parser;

pub use self::cores::Core;
use self::cores::Cores;
pub use self::leash::{Leader, Leash};
pub use self::limits::Limits;
pub use self::sandbox::{DOOR_COMMAND, Needs, Sandbox};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Confinement (Linux)")]
pub struct ConfineOptions {
    /// Build and run each agent where it sees only its own files and the system's runtimes
    #[arg(long)]
    sandbox: bool,
    /// An agent's memory in the sandbox; 0 does without this limit [default: 1024]
    #[arg(long, value_name = "MIB", requires = "sandbox", value_parser = value_parser!(u64).range(..1 << 24))]
    memory: Option<u64>,
    /// Its processes and threads; 0 does without this limit [default: 128]
    #[arg(long, value_name = "N", requires = "sandbox", value_parser = value_parser!(u64).range(..1 << 20))]
    processes: Option<u64>,
    /// What it may write in each of its folder and /tmp [default: 64]
    #[arg(long, value_name = "MIB", requires = "sandbox", value_parser = value_parser!(u64).range(1..1 << 24))]
    files: Option<u64>,
    /// A folder that every sandbox may read, such as a Python environment; its bin goes on the path. May be repeated
    #[arg(long, value_name = "DIR", requires = "sandbox")]
    share: Vec<PathBuf>,
    /// Give each agent one core for the length of a game
    #[arg(long)]
    pin: bool,
    /// Stop each agent while it is not its turn
    #[arg(long)]
    no_ponder: bool,
}

impl ConfineOptions {
    /// How many games to play at once, so that each agent has a core, and in the sandbox its memory.
    pub fn usual_games(&self, has_submissions: bool) -> usize {
        let each_mib = if self.sandbox || has_submissions { self.memory.unwrap_or(1024) } else { 0 };
        let room = tree::machine_memory_kib().and_then(|kib| kib.checked_div(each_mib << 10));
        (crate::os::core_count().min(room.map_or(usize::MAX, |room| room as usize)) / 2).max(1)
    }
}

/// By default, none.
#[derive(Default)]
pub struct Confinement {
    pub sandbox: Option<Sandbox>,
    cores: Option<Arc<Cores>>,
    stops_pondering: bool,
}

impl Confinement {
    /// For so many games at once, with the `private` folders out of sight. Whatever cannot be
    /// enforced is an error.
    pub fn new(options: &ConfineOptions, games: usize, private: &[PathBuf]) -> Result<Self, String> {
        let wanted = [("sandbox", options.sandbox), ("pin", options.pin), ("no-ponder", options.no_ponder)];
        if let Some((flag, _)) = wanted.iter().find(|(_, is_wanted)| *is_wanted && !tree::can_be_seen()) {
            return Err(format!("--{flag} needs Linux, with /proc; nothing was run"));
        }
        let limits = Limits {
            memory_mib: options.memory.unwrap_or(1024),
            processes: options.processes.unwrap_or(128),
            files_mib: options.files.unwrap_or(64),
        };
        let refusal = |why| format!("--sandbox cannot be enforced, so nothing was run: {why}");
        let sandbox = options.sandbox.then(|| Sandbox::new(limits, &options.share, private).map_err(refusal));
        let confinement = Self {
            sandbox: sandbox.transpose()?,
            cores: options.pin.then(|| Cores::for_games(games)).transpose()?,
            stops_pondering: options.no_ponder,
        };
        match confinement.room() {
            room if room < 2 * games => Err(format!(
                "{} agents at once could take {} MiB each, and this machine has memory for {room}; lower -j or --memory",
                2 * games,
                limits.memory_mib
            )),
            _ => Ok(confinement),
        }
    }

    /// How many agents may be alive at once, so that none can starve another of memory.
    pub fn room(&self) -> usize {
        let each = self.sandbox.as_ref().map_or(0, |sandbox| sandbox.limits.memory_mib << 10);
        tree::machine_memory_kib()
            .and_then(|kib| kib.checked_div(each))
            .map_or(usize::MAX, |room| room as usize)
    }

    pub fn stops_pondering(&self) -> bool {
        self.stops_pondering
    }

    /// Whether an agent is stopped between its games, when it could only hinder the games of others.
    pub fn stops_idlers(&self) -> bool {
        self.stops_pondering || self.sandbox.is_some() || self.cores.is_some()
    }

    pub fn take_core(&self) -> Option<Core> {
        self.cores.as_ref().map(Cores::take)
    }
}
