//! The figures for `bot:minimax` and `bot:mcts`.

use crate::common::{HALL, Spread, runs};
use crate::cost::run;

const USUAL_RUNS: usize = 5;
const PLAYOUTS: u32 = 1_000_000;
/// The moves of the game against itself that stands for the middle game.
const MOVES: usize = 40;

/// The CPU time, in milliseconds, of a process that makes the first `moves` of a game, with time to spare.
fn cost_of(bot: &str, size: usize, moves: usize) -> Spread {
    let genmoves: String = ["genmove black\n", "genmove white\n"].into_iter().cycle().take(moves).collect();
    let commands = format!("boardsize {size}\nset_time 3600\n{genmoves}quit\n");
    let cost = |seed: usize| {
        let run = run(HALL, &["bot", bot, "--game", "hex", "--seed", &seed.to_string()], &commands);
        assert_eq!(run.output.matches('=').count(), commands.lines().count(), "{}", run.output);
        run.cpu.as_secs_f64() * 1e3
    };
    Spread::of((0..runs(USUAL_RUNS)).map(cost))
}

pub fn minimax(peer: Option<&str>) {
    let ours = cost_of("minimax,depth=4", 7, 1);
    print!("minimax, 4 plies, first move on 7x7: {ours:.1} ms; ");
    // `s` is the history of a game that the peer starts.
    match peer.map(|peer| run(peer, &["web"], "s\n")) {
        Some(peer) => {
            assert!(peer.output.starts_with('x'), "the peer gave no move: {}", peer.output);
            println!(
                "the peer {:.1?}; {:.0} times as fast",
                peer.cpu,
                peer.cpu.as_secs_f64() * 1e3 / ours.median()
            );
        }
        None => println!("no --peer was given, so there is no ratio"),
    }
    println!("minimax, 4 plies, first move on 11x11: {:.1} ms", cost_of("minimax,depth=4", 11, 1));
    println!(
        "minimax, 4 plies, first {MOVES} moves on 11x11: {:.1} ms",
        cost_of("minimax,depth=4", 11, MOVES)
    );
}

pub fn mcts() {
    let cost = cost_of(&format!("mcts,playouts={PLAYOUTS}"), 11, 1);
    println!("mcts, {PLAYOUTS} playouts for the first move on 11x11: {cost} ms");
    for size in 3..=5 {
        println!("mcts, first move on {size}x{size}: {:.1} ms", cost_of("mcts", size, 1));
    }
}
