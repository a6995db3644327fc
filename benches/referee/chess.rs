//! 400 games of chess over UCI, one at a time and with their records kept, beside c-chess-cli and fastchess.

use std::path::Path;

use crate::counts;
use crate::support::{Cost, HALL, Running, Scratch, compare};

const PAIRS: &str = "200";
const GAMES: &str = "400";

pub fn run(c_chess_cli: Option<&Path>, fastchess: Option<&Path>) {
    // The engine is a script, since each peer splits a command line in its own way.
    let engine = |scratch: &Scratch| {
        scratch.script("engine", &format!("#!/bin/sh\nexec '{HALL}' bot random --game chess\n"))
    };
    let ours = |scratch: &Scratch| {
        engine(scratch);
        scratch.write("list", "./engine\n./engine\n");
        let hall = scratch.start(&[
            HALL, "local", "list", PAIRS, "--game", "chess", "--clock", "60+1", "-j", "1", "--json",
        ]);
        (hall.cpu_at_exit(), scratch.moves_played())
    };
    let theirs = |words: String| {
        move |scratch: &Scratch, peer: &Path| {
            engine(scratch);
            let words: Vec<_> = peer.to_str().into_iter().chain(words.split(' ')).collect();
            their_cost(scratch, scratch.start(&words))
        }
    };
    let engines = "-engine cmd=./engine name=a -engine cmd=./engine name=b -each tc=60+1 -concurrency 1";
    let work = "chess, local, a move";
    counts::print(work, ours);
    compare(
        work,
        ours,
        "c-chess-cli",
        c_chess_cli,
        theirs(format!("{engines} -games {GAMES} -pgn games.pgn 2")),
    );
    compare(
        work,
        ours,
        "fastchess",
        fastchess,
        theirs(format!("{engines} -rounds {PAIRS} -repeat -pgnout file=games.pgn")),
    );
}

fn their_cost(scratch: &Scratch, peer: Running) -> Cost {
    let cpu = peer.cpu_at_exit();
    let plies = |line: &str| line.strip_prefix("[PlyCount \"")?.strip_suffix("\"]")?.parse::<usize>().ok();
    (cpu, scratch.read("games.pgn").lines().filter_map(plies).sum())
}
