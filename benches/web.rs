//! What viewers cost an event, and how quickly the page answers with much stored:
//!
//!     cargo bench --bench web -- [--runs N]

mod common;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use common::{HALL, Running, Spread, runs};
use tempfile::TempDir;

const VIEWERS: usize = 300;
const USUAL_RUNS: usize = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// What the event's page fetches after a message, which it does once a second at most.
const EVENT_PAGE: [&str; 4] = [
    "events/1?",
    "events/1/crosstable?",
    "games?event=1&live=true&limit=8&",
    "games?event=1&live=false&limit=12&",
];

struct Hall {
    child: Running,
    port: u16,
}

impl Hall {
    fn start(folder: &Path, arguments: &str) -> Self {
        let output = folder.join("output");
        let mut command = Command::new(HALL);
        command.args(arguments.split(' ')).args(["--json", "--web-port", "0"]).current_dir(folder);
        let child = Running(command.stdout(File::create(&output).unwrap()).spawn().unwrap());
        let (mut hall, began) = (Self { child, port: 0 }, Instant::now());
        while hall.port == 0 {
            assert!(began.elapsed() < LONGEST_WAIT, "the hall did not start");
            sleep(Duration::from_millis(1));
            let line = BufReader::new(File::open(&output).unwrap()).lines().next().and_then(Result::ok);
            let line = line.and_then(|line| serde_json::from_str::<serde_json::Value>(&line).ok());
            hall.port = line.map_or(0, |line| line["web_port"].as_u64().unwrap() as u16);
        }
        hall
    }
}

fn request(port: u16, route: &str) -> Option<TcpStream> {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
    stream.set_read_timeout(Some(LONGEST_WAIT)).ok()?;
    stream.write_all(format!("GET /api/{route} HTTP/1.1\r\nHost: hall\r\n\r\n").as_bytes()).ok()?;
    Some(stream)
}

fn is_answered(port: u16, route: &str) -> bool {
    let mut response = Vec::new();
    request(port, route).is_some_and(|mut stream| stream.read_to_end(&mut response).is_ok())
        && response.starts_with(b"HTTP/1.1 200")
}

/// Follows the event as its page does, until the hall is gone.
fn view(port: u16, answers: &AtomicUsize) -> Option<()> {
    // A real viewer has a CPU of its own.
    #[cfg(target_os = "linux")]
    rustix::process::nice(19).ok()?;
    let mut due = Instant::now();
    for line in BufReader::new(request(port, "stream")?).lines() {
        if let Some(rest) = line.ok()?.split(r#""revision":""#).nth(1).filter(|_| Instant::now() >= due) {
            due = Instant::now() + Duration::from_secs(1);
            let revision = rest.split('"').next()?;
            let answered =
                EVENT_PAGE.iter().filter(|route| is_answered(port, &format!("{route}at={revision}")));
            answers.fetch_add(answered.count(), Ordering::Relaxed);
        }
    }
    Some(())
}

fn folder_with(entrants: usize) -> TempDir {
    let folder = common::scratch_folder();

    fs::write(folder.path().join("list"), common::list_of_bots(entrants)).unwrap();
    folder
}

/// The time until the standings are printed, and the viewers' answers. The hall itself never waits for a bot here.
fn event_with(viewers: usize) -> (Duration, usize) {
    let (folder, answers) = (folder_with(20), AtomicUsize::new(0));
    let (mut hall, began) =
        (Hall::start(folder.path(), "local list 40 --game hex -j 8 --seed 1"), Instant::now());
    let time = scope(|threads| {
        let port = hall.port;
        let answers = &answers;
        (0..viewers).for_each(|_| drop(threads.spawn(move || view(port, answers))));
        assert!(hall.child.0.wait().unwrap().success());
        // The page stays up for a last look, which is not the event's time.
        began.elapsed()
            - fs::metadata(folder.path().join("output")).unwrap().modified().unwrap().elapsed().unwrap()
    });
    (time, answers.into_inner())
}

fn main() {
    let [alone, watched, answers, ratio] = Spread::of_each((0..runs(USUAL_RUNS)).map(|_| {
        let (alone, (watched, answers)) = (event_with(0).0, event_with(VIEWERS));
        assert!(answers > VIEWERS, "the viewers were not served");
        [alone.as_secs_f64(), watched.as_secs_f64(), answers as f64, watched.div_duration_f64(alone)]
    }));
    println!(
        "15,200 games: {alone:.2} s alone, {watched:.2} s with {VIEWERS} viewers who got {answers} answers; ratio {ratio:.3}"
    );

    let folder = folder_with(150);
    assert!(Hall::start(folder.path(), "local list 5 -b 5 -j 8 --seed 1").child.0.wait().unwrap().success());
    let hall = Hall::start(folder.path(), "play --web");
    println!("150 entrants and 111,750 games; 20 requests to each route:");
    for route in [
        "hall",
        "events",
        "events/1",
        "events/1/crosstable",
        "events/1/entrants/75",
        "games?event=1",
        "games?event=1&entrant=75&opponent=76",
        "games?event=1&entrant=75&forfeits=true",
        "games/50000",
    ] {
        let time = |_| {
            let began = Instant::now();
            assert!(is_answered(hall.port, route), "{route}");
            began.elapsed().as_secs_f64() * 1e3
        };
        println!("  {route}: {:.1} ms", Spread::of((0..20).map(time)));
    }
}
