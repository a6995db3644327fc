//! Plays `bot:belief` against OpenSpiel's information-set MCTS.
//!
//! `--python PROGRAM` is a Python that has the package `open_spiel`. `--size N` sets the board, and `--exploration C`
//! the peer's constant for UCT. The peer's search is compiled with `g++`.

use std::fs;
use std::path::{Path, absolute};
use std::process::Command;

use crate::common::{scratch_folder, value_after};
use crate::duel::Duel;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/bots");

pub fn run() {
    let value = |flag, default: &str| value_after(flag).unwrap_or_else(|| default.to_owned());
    // A link is not followed, since a virtual environment's Python is one.
    let python =
        absolute(which::which(value("--python", "python3")).expect("--python names a program")).unwrap();
    let folder = scratch_folder();
    let [library, log] = ["ismcts.so", "moves.log"].map(|name| folder.path().join(name));
    compile(&python, &library);
    let [python, library, log] = [&python, &library, &log].map(|path| path.to_str().unwrap());
    let (agent, size) = (format!("{SOURCES}/ismcts.py"), value("--size", "5"));
    Duel {
        bot: "bot:belief",
        peer_name: &format!("OpenSpiel's ISMCTS on {size}x{size}"),
        peer_command: &[python, &agent, library, &value("--exploration", "0.6"), log],
        peer_settings: "",
        flags: &["--game", "khex", "--boardsize", &size],
        games: 1000,
        time: 0.1,
    }
    .run();
    let log = fs::read_to_string(log).unwrap();
    let simulations: usize = log.lines().map(|line| line.parse::<usize>().unwrap()).sum();
    println!("peer: {} simulations a move", simulations / log.lines().count());
}

/// The package holds OpenSpiel's headers beside its compiled library.
fn compile(python: &Path, library: &Path) {
    let found =
        Command::new(python).args(["-c", "import pyspiel; print(pyspiel.__file__)"]).output().unwrap();
    assert!(found.status.success(), "{} has no open_spiel; name another with --python", python.display());
    let pyspiel = String::from_utf8(found.stdout).unwrap();
    let pyspiel = Path::new(pyspiel.trim_end());
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++20", "-O2", "-DNDEBUG", "-shared", "-fPIC", "-o"]).arg(library);
    for headers in [".", "open_spiel/abseil-cpp", "open_spiel/json/include"] {
        compiler.arg("-I").arg(pyspiel.with_file_name(headers));
    }
    compiler.arg(format!("{SOURCES}/ismcts.cc")).arg(pyspiel);
    compiler.arg(format!("-Wl,-rpath,{}", pyspiel.parent().unwrap().display()));
    assert!(compiler.status().expect("g++ is installed").success(), "{compiler:?} failed");
}
