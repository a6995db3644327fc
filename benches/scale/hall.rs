//! A running hall, and what it takes of the machine.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

use crate::common::{HALL, Running, cpu_time, memory_kb, scratch_folder};

pub const ON_LOOPBACK: &str = "--bind 127.0.0.1 -p 0 --web-port 0";
const LONGEST_RUN: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Hall {
    child: Running,
    folder: TempDir,
}

pub struct End {
    pub at: Instant,
    pub games: usize,
    pub stones: usize,
    pub forfeits: usize,
    pub cpu: Duration,
    /// The most CPU time that one thread has taken.
    pub busiest_thread: Duration,
    pub peak_mb: u64,
}

impl Hall {
    pub fn start(words: &str, list: &str) -> Self {
        let folder = scratch_folder();
        fs::write(folder.path().join("list"), list).unwrap();
        let mut command = Command::new(HALL);
        command.args(words.split(' ')).arg("--json").current_dir(&folder).stderr(Stdio::null());
        command.stdout(File::create(folder.path().join("output")).unwrap());
        Self { child: Running(command.spawn().unwrap()), folder }
    }

    fn lines(&self) -> impl Iterator<Item = Value> {
        BufReader::new(File::open(self.folder.path().join("output")).unwrap())
            .lines()
            .filter_map(|line| serde_json::from_str(&line.ok()?).ok())
    }

    /// Returns the port for agents, and the port of the page.
    pub async fn ports(&self) -> [u16; 2] {
        for _ in 0..500 {
            if let Some(listening) = self.lines().next() {
                return ["port", "web_port"].map(|key| listening[key].as_u64().unwrap() as u16);
            }
            sleep(POLL_INTERVAL).await;
        }
        panic!("the hall did not start");
    }

    /// Returns a memory figure in kB. It is 0 once the hall has exited.
    pub fn status(&self, key: &str) -> u64 {
        memory_kb(self.child.0.id(), key).unwrap_or(0)
    }

    pub fn descriptors(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.child.0.id())).unwrap().count()
    }

    /// The most CPU time of the threads that are still there.
    fn busiest_thread(&self) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.0.id())).unwrap().flatten();
        let times = threads.filter_map(|thread| {
            fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse().ok()
        });
        Duration::from_nanos(times.max().expect("the kernel tells each thread's time"))
    }

    pub async fn end(&self) -> End {
        let (began, mut peak_kb, mut busiest_thread) = (Instant::now(), 0, Duration::ZERO);
        while let peak @ 1.. = self.status("VmHWM:") {
            assert!(began.elapsed() < LONGEST_RUN, "the event did not end, at {peak} kB");
            (peak_kb, busiest_thread) = (peak, busiest_thread.max(self.busiest_thread()));
            sleep(POLL_INTERVAL).await;
        }
        let at = Instant::now();
        let games = self.lines().filter(|line| line["event"] == "game");
        let games: Vec<_> =
            games.map(|game| (game["reason"] != "rules", game["moves"].as_array().unwrap().len())).collect();
        End {
            at,
            games: games.len(),
            stones: games.iter().map(|(_, stones)| stones).sum(),
            forfeits: games.iter().filter(|(is_forfeit, _)| *is_forfeit).count(),
            busiest_thread,
            cpu: cpu_time(self.child.0.id()),
            peak_mb: peak_kb / 1000,
        }
    }
}

/// Returns each metric, summed over its labels.
pub async fn metrics<const N: usize>(port: u16, names: [&str; N]) -> [u64; N] {
    let (mut stream, mut text) = (TcpStream::connect(("127.0.0.1", port)).await.unwrap(), String::new());
    stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").await.unwrap();
    stream.read_to_string(&mut text).await.unwrap();
    names.map(|name| {
        text.lines()
            .filter(|line| line.starts_with(name))
            .filter_map(|line| line.rsplit(' ').next()?.parse::<u64>().ok())
            .sum()
    })
}
