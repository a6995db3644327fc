//! The bytes that a game adds to the data folder, for each kind of game, between programs that play at random:
//!
//!     cargo bench --bench disk -- [--pairs N] [--runs N] [--engine FILE]
//!
//! With `--engine`, that UCI engine also plays a fiftieth as many games against itself.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{HALL, Spread, path_after, runs, scratch_folder, value_after};

const USUAL_RUNS: usize = 3;
const GAMES: [(&str, &str); 5] =
    [("chess", "--clock 60+1"), ("khex", "-b 11"), ("hex", "-b 11"), ("go", "-b 9"), ("crossword", "")];

fn main() {
    let pairs = value_after("--pairs").map_or(500, |pairs| pairs.parse().expect("--pairs takes a number"));
    for (game, flags) in GAMES {
        measure(&format!("'{HALL}' bot random --game {game}"), pairs, &format!("--game {game} {flags}"));
    }
    if let Some(engine) = path_after("--engine") {
        measure(&format!("'{}'", engine.display()), pairs.div_ceil(50), "--game chess --clock 0.5+0.005");
    }
}

fn measure(agent: &str, pairs: u64, flags: &str) {
    let [played, pruned] = Spread::of_each((0..runs(USUAL_RUNS)).map(|_| kb_a_game(agent, pairs, flags)));
    println!("{}: {played:.2} kB a game, and {pruned:.2} after prune", flags.trim());
}

/// The growth of the folder for each game, before and after `prune`.
fn kb_a_game(agent: &str, pairs: u64, flags: &str) -> [f64; 2] {
    let scratch = scratch_folder();
    let data = scratch.path().join("matchhall-data");
    let run = |words: &str| {
        let output =
            Command::new(HALL).args(words.split_whitespace()).current_dir(&scratch).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        size_of_folder(&data)
    };
    fs::write(scratch.path().join("list"), format!("{agent}\n{agent}\n")).unwrap();
    let empty = run("referee bot:random bot:random -b 1");
    [&format!("local list {pairs} {flags} -j 1"), "ctl prune --older-than 0"]
        .map(|words| run(words).saturating_sub(empty) as f64 / (2000 * pairs) as f64)
}

fn size_of_folder(folder: &Path) -> u64 {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
}
