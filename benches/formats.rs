//! Pairing, rating and reading a book at their largest:
//!
//!     cargo bench --bench formats
//!
//! The first two are timed by the hall itself, which logs them at the level `debug`.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use cozy_chess::Board;

const ENTRANTS: usize = 1000;
const POSITIONS: usize = 1_000_000;
const BOOK_PLIES: usize = 16;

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
    let folder = common::scratch_folder();
    let folder = folder.path();

    fs::write(folder.join("list"), common::list_of_bots(ENTRANTS)).unwrap();
    fs::write(folder.join("two"), common::list_of_bots(2)).unwrap();

    let (_, draws) = hall(folder, "local list 1 -b 3 -j 8 --format swiss --json", "drew");
    println!(
        "a Swiss round of {ENTRANTS}, the slowest to pair: {:.4} s",
        draws.into_iter().reduce(f64::max).unwrap()
    );

    fs::write(folder.join("book.epd"), book()).unwrap();
    let (whole, _) = hall(folder, "local two 1 --game chess --openings book.epd --shuffle --json", "");
    println!("checking and shuffling {POSITIONS} positions, and playing a pair: {whole:.2} s");

    hall(folder, "local list 1 -b 2 -j 8 --json", "");
    // Voiding a game opens the event again, so that the same command resumes it.
    let last = ENTRANTS * (ENTRANTS - 1);
    hall(folder, &format!("ctl void {last} --reason benchmark"), "");
    for (work, command) in [
        ("resuming", "local list 1 -b 2 -j 8 --json"),
        ("reporting", "report"),
        ("another game beside", "referee bot:random bot:random -b 2"),
    ] {
        let whole = hall(folder, command, "").0;
        println!("{work} 999,000 stored games: {whole:.2} s");
    }
    let (whole, ratings) = hall(folder, "export csv --standings --event-id 3", "rated");
    println!(
        "rating {ENTRANTS} entrants from 999,000 games: {:.2} s; with reading the games, {whole:.2} s",
        ratings[0]
    );
}
