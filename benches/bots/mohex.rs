//! Plays `bot:expert` against MoHex.
//!
//! `--mohex PROGRAM` is the `mohex` of benzene, and `--size N` sets the board. MoHex keeps its default settings but for
//! the size of one table, and its `max_time`, which `--mohex-time SECONDS` sets. Each pair of games starts from a first
//! stone that is roughly fair.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Running, path_after, scratch_folder, value_after};
use crate::duel::Duel;

const DEFAULT_TIME: f64 = 0.2;
/// The bot uses nine tenths of its time. MoHex goes on for half as long again when it is unsure, and works on the root
/// before its clock starts. With this share as its `max_time`, its mean time for a move is still above the bot's.
const SHARE_OF_TIME: f64 = 0.65;
/// MoHex as it is published searches for at least this long, whatever its `max_time`.
const SHORTEST_SEARCH: Duration = Duration::from_secs(1);
/// This is over ten times as many as MoHex stores in its table.
const POSITIONS_PER_SECOND: f64 = 4096.0;

pub fn run() {
    let mohex = path_after("--mohex").expect("--mohex names the program of MoHex");
    let size = value_after("--size").map_or(9, |size| size.parse().expect("--size takes a whole number"));
    let seconds = |flag| value_after(flag).map(|time| time.parse::<f64>().expect("a time is in seconds"));
    let time = seconds("--mohex-time").unwrap_or(SHARE_OF_TIME * seconds("--time").unwrap_or(DEFAULT_TIME));
    assert!(
        time >= SHORTEST_SEARCH.as_secs_f64() || obeys_short_times(&mohex),
        "this MoHex searches for a second or more, so the times would not be equal. \
         Give --time 1.6, or build it as docs/reference/performance.md says"
    );
    let folder = scratch_folder();
    let book = folder.path().join("openings.txt");
    fs::write(&book, fair_first_stones(size)).unwrap();
    let (size, book) = (size.to_string(), book.to_str().unwrap());
    Duel {
        bot: "bot:expert",
        peer_name: &format!("MoHex on {size}x{size}"),
        peer_command: &[mohex.to_str().unwrap(), "--use-logfile=false", "--quiet"],
        peer_settings: &format!("setup = ['{}', 'param_mohex max_time {time}']\n", table_setting(time)),
        flags: &["--game", "hex", "--boardsize", &size, "--openings", book, "--grace", "30"],
        games: 200,
        time: DEFAULT_TIME,
    }
    .run();
}

/// Before each search, and off its own clock, MoHex spends some tenths of a second on making a table for 2^16
/// positions. This command gives it a table that fits the time, so that all its time goes into searching.
fn table_setting(seconds: f64) -> String {
    format!(
        "param_mohex fillin_map_bits {}",
        (POSITIONS_PER_SECOND * seconds).log2().ceil().clamp(10.0, 16.0)
    )
}

/// The first and last columns and the second row from each end, without the corners and the short diagonal.
fn fair_first_stones(size: u8) -> String {
    let cells = (1..size - 1).flat_map(|row| (0..size).map(move |column| (column, row)));
    let is_fair = |&(column, row): &(u8, u8)| {
        ([0, size - 1].contains(&column) || [1, size - 2].contains(&row)) && column + row != size - 1
    };
    cells.filter(is_fair).map(|(column, row)| format!("{}{}\n", char::from(b'a' + column), row + 1)).collect()
}

fn obeys_short_times(mohex: &Path) -> bool {
    let mut command = Command::new(mohex);
    command.args(["--use-logfile=false", "--quiet"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::null());
    let mut program = Running(command.spawn().unwrap());
    let (mut input, output) = (program.0.stdin.take().unwrap(), program.0.stdout.take().unwrap());
    let mut replies = BufReader::new(output).lines().map(Result::unwrap).filter(|line| !line.is_empty());
    let mut time_of = |command: &str| {
        let start = Instant::now();
        writeln!(input, "{command}").unwrap();
        assert!(replies.next().is_some_and(|reply| reply.starts_with('=')), "MoHex refused {command}");
        start.elapsed()
    };
    time_of("boardsize 9 9");
    time_of(&table_setting(0.01));
    time_of("param_mohex max_time 0.01");
    // The first search also pays for its memory.
    time_of("genmove black").min(time_of("genmove white")) < SHORTEST_SEARCH
}
