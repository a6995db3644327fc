//! What a sandboxed game with new Python processes costs, beyond starting those processes bare:
//!
//!     cargo bench --bench sandbox -- [--games N] [--runs N]
//!
//! It needs Linux, bubblewrap and /usr/bin/python3.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{HALL, Spread, runs};
use serde_json::Value;

const USUAL_RUNS: usize = 5;
/// It answers at once. If one process were given a second game, it would forfeit that.
const AGENT: &str = r#"import sys
cells = ["a1", "b1", "a2", "b2"]
boards = 0
for line in sys.stdin:
    command = line.split()[0]
    boards += command == "clear_board"
    is_move = command in ("genmove", "occupied") and boards == 1
    print("=", cells.pop() if is_move else "", end="\n\n", flush=True)
"#;
const COURSE: &str = "submissions = 'class'\nrun = 'python3 agent.py'\n";
/// Each file at the top of a submission is a mount of its own.
const OTHER_FILES: [&str; 3] = ["harness.py", "helpers.py", "notes.txt"];
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

fn main() {
    let games =
        common::value_after("--games").map_or(200, |games| games.parse().expect("--games takes a number"));
    let folder = common::scratch_folder();
    fs::write(folder.path().join("course.toml"), COURSE).unwrap();
    for student in ["class/ann", "class/bob"].map(|name| folder.path().join(name)) {
        fs::create_dir_all(&student).unwrap();
        fs::write(student.join("agent.py"), AGENT).unwrap();
        OTHER_FILES.iter().for_each(|file| fs::write(student.join(file), "").unwrap());
    }
    compare("on all cores", folder.path(), games / 2);
    #[cfg(target_os = "linux")]
    {
        common::pin_to_one_core();
        compare("on one core", folder.path(), games / 2);
    }
}

fn compare(title: &str, folder: &Path, pairs: usize) {
    let [bare, sandboxed, unconfined] = Spread::of_each((0..runs(USUAL_RUNS)).map(|_| {
        let bare = bare_ms(folder, 2 * pairs);
        [bare, game_ms(folder, pairs, &[]) - bare, game_ms(folder, pairs, &["--no-sandbox"]) - bare]
    }));
    println!(
        "{title}: two bare interpreters take {bare:.1} ms; a game takes {sandboxed:.1} ms more in the sandbox, and \
         {unconfined:.1} ms more without it"
    );
}

/// The wall time in which a game's two agents start together, find their input closed, and exit.
fn bare_ms(folder: &Path, games: usize) -> f64 {
    let mut python = Command::new("python3");
    python.arg("agent.py").current_dir(folder.join("class/ann")).stdin(Stdio::null());
    python.env_clear().env("PATH", SYSTEM_PATH).env("LANG", "C.UTF-8");
    let began = Instant::now();
    for _ in 0..games {
        for mut agent in [python.spawn().unwrap(), python.spawn().unwrap()] {
            assert!(agent.wait().unwrap().success());
        }
    }
    began.elapsed().as_secs_f64() * 1e3 / games as f64
}

/// The wall time of one game. The time of an event with one pair of games is taken off, to leave out the hall's start.
fn game_ms(folder: &Path, pairs: usize, flags: &[&str]) -> f64 {
    (event_ms(folder, pairs + 1, flags) - event_ms(folder, 1, flags)) / (2 * pairs) as f64
}

fn event_ms(folder: &Path, pairs: usize, flags: &[&str]) -> f64 {
    let _none_at_first = fs::remove_dir_all(folder.join("matchhall-data"));
    let mut hall = Command::new(HALL);
    hall.args(["local", "course.toml", &pairs.to_string(), "-b", "2", "-j", "1", "--json"]).args(flags);
    let began = Instant::now();
    let output = hall.current_dir(folder).env("PATH", SYSTEM_PATH).output().unwrap();
    let taken = began.elapsed();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    let played = lines.filter(|line| line["event"] == "game" && line["reason"] == "rules").count();
    assert_eq!(played, 2 * pairs, "{}", String::from_utf8_lossy(&output.stderr));
    taken.as_secs_f64() * 1e3
}
