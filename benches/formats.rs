//! Pairing, rating and reading a book at their largest:
//!
//!     cargo bench --bench formats -- [--runs N]
//!
//! Pairing and rating are timed by the hall itself, which logs them at the level `debug`.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{Spread, runs};
use cozy_chess::Board;

const ENTRANTS: usize = 1000;
const POSITIONS: usize = 1_000_000;
const BOOK_PLIES: usize = 16;
const USUAL_RUNS: usize = 3;
const WORK: [&str; 7] = [
    "pairing a Swiss round of 1,000, the slowest round",
    "checking and shuffling a million positions, and playing a pair",
    "resuming an event of 999,000 games",
    "its report",
    "another game beside it",
    "rating its 1,000 entrants",
    "the same with reading the games",
];

/// Runs the hall. Returns its wall time, and the seconds of each log line that starts with `logged`.
fn hall(folder: &Path, arguments: &str, logged: &str) -> (f64, Vec<f64>) {
    let (mut command, began) = (Command::new(common::HALL), Instant::now());
    command.args(arguments.split(' ')).args(["--log-level", "debug", "--log-format", "json"]);
    let output = command.current_dir(folder).stdout(Stdio::null()).output().unwrap();
    let logs = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{logs}");
    let lines = logs.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let timed = lines.filter(|line| line["message"].as_str().unwrap().starts_with(logged));
    (began.elapsed().as_secs_f64(), timed.filter_map(|line| line["seconds"].as_f64()).collect())
}

/// Positions from games of arbitrary moves, none of them over.
fn book() -> String {
    let (mut lines, mut state) = (Vec::new(), 1u64);
    while lines.len() < POSITIONS {
        let mut board = Board::default();
        for _ in 0..BOOK_PLIES {
            let mut moves = Vec::new();
            board.generate_moves(|of_piece| {
                moves.extend(of_piece);
                false
            });
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let Some(place) = ((state >> 33) as usize).checked_rem(moves.len()) else { break };
            lines.push(format!("{board}\n"));
            board.play(moves[place]);
        }
    }
    lines[..POSITIONS].concat()
}

fn main() {
    let book = book();
    for (work, seconds) in WORK.iter().zip(Spread::of_each((0..runs(USUAL_RUNS)).map(|_| one_run(&book)))) {
        println!("{work}: {seconds:.4} s");
    }
}

/// The seconds of each part of `WORK`.
fn one_run(book: &str) -> [f64; WORK.len()] {
    let folder = common::scratch_folder();
    let folder = folder.path();
    fs::write(folder.join("list"), common::list_of_bots(ENTRANTS)).unwrap();
    fs::write(folder.join("two"), common::list_of_bots(2)).unwrap();
    fs::write(folder.join("book.epd"), book).unwrap();

    let (_, draws) = hall(folder, "local list 1 -b 3 -j 8 --format swiss --json", "drew");
    let (shuffling, _) = hall(folder, "local two 1 --game chess --openings book.epd --shuffle --json", "");

    let round_robin = "local list 1 -b 2 -j 8 --json";
    hall(folder, round_robin, "");
    // Voiding a game opens the event again, so that the same command resumes it.
    let last = ENTRANTS * (ENTRANTS - 1);
    hall(folder, &format!("ctl void {last} --reason benchmark"), "");
    let [resuming, reporting, beside] = [round_robin, "report", "referee bot:random bot:random -b 2"]
        .map(|command| hall(folder, command, "").0);
    let (reading, ratings) = hall(folder, "export csv --standings --event-id 3", "rated");
    [draws.into_iter().reduce(f64::max).unwrap(), shuffling, resuming, reporting, beside, ratings[0], reading]
}
