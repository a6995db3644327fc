//! Runs programs in a scratch folder and reads what they cost.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use tempfile::TempDir;

pub use crate::common::{HALL, Running};
use crate::common::{Spread, cpu_time, runs, scratch_folder};

pub const CLIENT: &str = env!("CARGO_BIN_EXE_matchhall-client");
pub const USUAL_RUNS: usize = 5;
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

pub struct Scratch {
    folder: TempDir,
    /// The words that go before those of the program that is measured.
    wrapper: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self::under("")
    }

    pub fn under(wrapper: &str) -> Self {
        Self { folder: scratch_folder(), wrapper: wrapper.to_owned() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path().join(name), text).unwrap();
    }

    pub fn script(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path().join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn spawn(&self, words: &[&str], [output, errors]: [Stdio; 2]) -> Running {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.path()).stdout(output).stderr(errors);
        Running(command.spawn().unwrap_or_else(|error| panic!("{}: {error}", words[0])))
    }

    /// Starts the program that is measured. `output` reads what it prints.
    pub fn start(&self, words: &[&str]) -> Running {
        let words = Vec::from_iter(self.wrapper.split_whitespace().chain(words.iter().copied()));
        self.spawn(
            &words,
            ["output", "errors"].map(|name| File::create(self.path().join(name)).unwrap().into()),
        )
    }

    pub fn start_helper(&self, words: &[&str]) -> Running {
        self.spawn(words, [Stdio::null(), Stdio::null()])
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
        let lines = output.lines().filter(|line| line.starts_with('{'));
        let lines = lines.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let games =
            lines.filter(|line| line["event"] == "game").inspect(|game| assert_eq!(game["reason"], "rules"));
        games.map(|game| game["moves"].as_array().unwrap().len()).sum()
    }
}

/// One run's CPU time and the moves that it played.
pub type Cost = (Duration, usize);

/// Prints the medians of a few runs, and their spread. Ours and the peer's take turns, so that both meet the same noise.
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
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..runs(USUAL_RUNS)).map(run).unzip();
    let comparison = match theirs.into_iter().collect::<Option<Vec<_>>>() {
        Some(theirs) => {
            let ratios = Spread::of(ours.iter().zip(&theirs).map(|(ours, theirs)| ours / theirs));
            format!("{name} {:.1} µs; ratio {ratios:.3}", Spread::of(theirs))
        }
        None => format!("{name} was not given, so there is no ratio"),
    };
    println!("{work}: {:.1} µs; {comparison}", Spread::of(ours));
}
