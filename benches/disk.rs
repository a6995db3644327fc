//! The bytes that a game adds to the data folder, for each kind of game, between programs that play at random:
//!
//!     cargo bench --bench disk -- [--pairs N] [--engine FILE]
//!
//! With `--engine`, that UCI engine also plays a fiftieth as many games against itself.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{HALL, path_after, scratch_folder, value_after};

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
    let [played, pruned] = [&format!("local list {pairs} {flags} -j 1"), "ctl prune --older-than 0"]
        .map(|words| run(words).saturating_sub(empty) / (2 * pairs));
    println!("{}: {played} bytes a game, and {pruned} after prune", flags.trim());
}

fn size_of_folder(folder: &Path) -> u64 {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
}
