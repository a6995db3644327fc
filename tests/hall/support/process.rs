//! One of our programs, running or ended.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{PATIENCE, assert_says};

pub fn pid(pid: u32) -> Pid {
    Pid::from_raw(pid as i32).unwrap()
}

/// Killed when dropped.
pub struct Process {
    child: Child,
    /// Each line, and whether it came on standard output.
    lines: Receiver<(bool, String)>,
    unused: Vec<(bool, String)>,
    stdout: String,
    stderr: String,
}

fn forward(stream: impl Read + Send + 'static, is_stdout: bool, lines: Sender<(bool, String)>) {
    let each_line = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || each_line.map(|line| (is_stdout, line)).try_for_each(|line| lines.send(line)));
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        forward(child.stdout.take().unwrap(), true, sender.clone());
        forward(child.stderr.take().unwrap(), false, sender);
        Self { child, lines, unused: Vec::new(), stdout: String::new(), stderr: String::new() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(pid(self.id()), signal).unwrap();
    }

    pub fn type_in(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The most memory that it has held, in KiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap();
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    }

    #[track_caller]
    fn next_line(&mut self, deadline: Instant) -> Option<(bool, String)> {
        match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok((is_stdout, line)) => {
                *if is_stdout { &mut self.stdout } else { &mut self.stderr } += &format!("{line}\n");
                Some((is_stdout, line))
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("waited in vain after:\n{}{}", self.stdout, self.stderr),
        }
    }

    /// The next line that holds `part`. It uses up the lines before it on its own stream only,
    /// since the two streams arrive in no fixed order.
    #[track_caller]
    pub fn await_line(&mut self, part: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        let mut found = self.unused.iter().position(|(_, line)| line.contains(part));
        while found.is_none() {
            let Some(line) = self.next_line(deadline) else {
                panic!("ended without saying {part:?}:\n{}{}", self.stdout, self.stderr)
            };
            found = line.1.contains(part).then_some(self.unused.len());
            self.unused.push(line);
        }
        let later = self.unused.split_off(found.unwrap() + 1);
        let (stream, line) = self.unused.pop().unwrap();
        self.unused.retain(|(is_stdout, _)| *is_stdout != stream);
        self.unused.extend(later);
        line
    }

    #[track_caller]
    pub fn await_event(&mut self, event: &str) -> Value {
        serde_json::from_str(&self.await_line(&format!(r#"{{"event":"{event}""#))).unwrap()
    }

    /// Closes its input and waits for it to exit.
    #[track_caller]
    pub fn end(mut self) -> Ended {
        let deadline = Instant::now() + PATIENCE;
        drop(self.child.stdin.take());
        while self.next_line(deadline).is_some() {}
        let status = self.child.wait().unwrap().code();
        Ended { status, stdout: std::mem::take(&mut self.stdout), stderr: std::mem::take(&mut self.stderr) }
    }

    pub fn kill(self) -> Ended {
        self.signal(Signal::KILL);
        self.end()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _already_ended = self.child.kill();
        let _already_reaped = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks for `status` and one line of error that holds each of `parts`.
    #[track_caller]
    pub fn fails(&self, status: i32, parts: &[&str]) {
        assert_eq!((self.status, self.stderr.lines().count()), (Some(status), 1), "{self:?}");
        assert_says(&self.stderr, parts);
    }

    pub fn events(&self, event: &str) -> Vec<Value> {
        let lines = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
        lines.filter(|line| line["event"] == event).collect()
    }

    pub fn games(&self) -> Vec<Value> {
        self.events("game")
    }

    #[track_caller]
    pub fn only_game(&self) -> Value {
        let [game] = self.games().try_into().unwrap();
        game
    }

    /// Why each game ended, in alphabetical order.
    pub fn reasons(&self) -> Vec<String> {
        let mut reasons: Vec<_> =
            self.games().iter().map(|game| game["reason"].as_str().unwrap().to_owned()).collect();
        reasons.sort();
        reasons
    }

    /// The last line's standings, as each name's wins, draws, losses and forfeits.
    #[track_caller]
    pub fn standings(&self) -> HashMap<String, [u64; 4]> {
        let last: Value = serde_json::from_str(self.stdout.lines().last().unwrap()).unwrap();
        let counts =
            |row: &Value| ["wins", "draws", "losses", "forfeits"].map(|key| row[key].as_u64().unwrap());
        let rows = last["rows"].as_array().expect("standings come last");
        rows.iter().map(|row| (row["name"].as_str().unwrap().to_owned(), counts(row))).collect()
    }

    #[track_caller]
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.standings().into_keys().collect();
        names.sort();
        names
    }

    /// Checks that every two of so many entrants played `each` games from each seat.
    #[track_caller]
    pub fn assert_balanced(&self, entrants: usize, each: usize) {
        let mut seatings = HashMap::<String, usize>::new();
        for game in self.games() {
            assert_ne!(game["players"][0], game["players"][1]);
            *seatings.entry(game["players"].to_string()).or_default() += 1;
        }
        assert_eq!((self.standings().len(), seatings.len()), (entrants, entrants * (entrants - 1)));
        assert!(seatings.values().all(|&games| games == each), "{seatings:?}");
    }
}
