//! Runs programs in a scratch folder and reads what they cost.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use tempfile::TempDir;

pub use crate::common::{HALL, Running};
use crate::common::{cpu_time, median, scratch_folder};

pub const CLIENT: &str = env!("CARGO_BIN_EXE_matchhall-client");
const REPEATS: usize = 5;
const LONGEST_RUN: Duration = Duration::from_secs(300);

pub fn free_port() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string()
}

pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + LONGEST_RUN;
    while !has_happened() {
        assert!(Instant::now() < deadline, "a run took too long");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Running {
    /// The CPU time of all its threads so far, without that of its children.
    pub fn cpu(&self) -> Duration {
        cpu_time(self.0.id())
    }

    /// It is not reaped, so that its CPU time can still be read.
    fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
        waitid(WaitId::Pid(Pid::from_child(&self.0)), options).unwrap().is_some()
    }

    pub fn cpu_at_exit(self) -> Duration {
        wait_until(|| self.has_exited());
        self.cpu()
    }
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(scratch_folder())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn script(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.0.path().join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn spawn(&self, words: &[&str], output: Stdio) -> Running {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).stdout(output).stderr(Stdio::null());
        Running(command.spawn().unwrap_or_else(|error| panic!("{}: {error}", words[0])))
    }

    /// Starts the program that is measured. `output` reads what it prints.
    pub fn start(&self, words: &[&str]) -> Running {
        self.spawn(words, File::create(self.0.path().join("output")).unwrap().into())
    }

    pub fn start_helper(&self, words: &[&str]) -> Running {
        self.spawn(words, Stdio::null())
    }

    pub fn output(&self) -> String {
        self.read("output")
    }

    pub fn wait_for(&self, program: &Running, text: &str) {
        wait_until(|| {
            assert!(!program.has_exited(), "a program exited before it printed {text:?}");
            self.output().contains(text)
        });
    }

    /// The moves in the hall's JSON output. Every game must have been played out.
    pub fn moves_played(&self) -> usize {
        let output = self.output();
        let lines = output.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let games =
            lines.filter(|line| line["event"] == "game").inspect(|game| assert_eq!(game["reason"], "rules"));
        games.map(|game| game["moves"].as_array().unwrap().len()).sum()
    }
}

/// One run's CPU time and the moves that it played.
pub type Cost = (Duration, usize);

/// Prints the medians of a few runs. Ours and the peer's take turns, so that both meet the same noise.
pub fn compare(
    work: &str,
    ours: impl Fn(&Scratch) -> Cost,
    name: &str,
    peer: Option<&Path>,
    theirs: impl Fn(&Scratch, &Path) -> Cost,
) {
    let per_move = |(cpu, moves): Cost| {
        assert!(moves > 0, "no move was played");
        cpu.as_secs_f64() * 1e6 / moves as f64
    };
    let run = |_| (per_move(ours(&Scratch::new())), peer.map(|peer| per_move(theirs(&Scratch::new(), peer))));
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..REPEATS).map(run).unzip();
    match (median(ours), theirs.into_iter().collect::<Option<_>>().map(median)) {
        (ours, Some(theirs)) => {
            println!("{work}: {ours:.1} µs; {name} {theirs:.1} µs; ratio {:.3}", ours / theirs)
        }
        (ours, None) => println!("{work}: {ours:.1} µs; {name} was not given, so there is no ratio"),
    }
}
