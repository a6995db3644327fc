//! The figures for `bot:minimax` and `bot:mcts`.

use std::time::Duration;

use crate::cost::run;

use crate::common::{HALL, median};
const REPEATS: usize = 5;
const PLAYOUTS: u32 = 1_000_000;
/// The moves of the game against itself that stands for the middle game.
const MOVES: usize = 40;

/// The median CPU time of a process that makes the first `moves` of a game, with time to spare.
fn cost_of(bot: &str, size: usize, moves: usize) -> Duration {
    let genmoves: String = ["genmove black\n", "genmove white\n"].into_iter().cycle().take(moves).collect();
    let commands = format!("boardsize {size}\nset_time 3600\n{genmoves}quit\n");
    let cost = |seed: usize| {
        let run = run(HALL, &["bot", bot, "--game", "hex", "--seed", &seed.to_string()], &commands);
        assert_eq!(run.output.matches('=').count(), commands.lines().count(), "{}", run.output);
        run.cpu
    };
    median((0..REPEATS).map(cost).collect())
}

pub fn minimax(peer: Option<&str>) {
    let ours = cost_of("minimax,depth=4", 7, 1);
    print!("minimax, 4 plies, first move on 7x7: {ours:.1?}; ");
    // `s` is the history of a game that the peer starts.
    match peer.map(|peer| run(peer, &["web"], "s\n")) {
        Some(peer) => {
            assert!(peer.output.starts_with('x'), "the peer gave no move: {}", peer.output);
            println!("the peer {:.1?}; {:.0} times as fast", peer.cpu, peer.cpu.div_duration_f64(ours));
        }
        None => println!("no --peer was given, so there is no ratio"),
    }
    println!("minimax, 4 plies, first move on 11x11: {:.1?}", cost_of("minimax,depth=4", 11, 1));
    println!("minimax, 4 plies, first {MOVES} moves on 11x11: {:.1?}", cost_of("minimax,depth=4", 11, MOVES));
}

pub fn mcts() {
    let cpu = cost_of(&format!("mcts,playouts={PLAYOUTS}"), 11, 1);
    println!("mcts, first move on 11x11: {:.0} playouts a second", f64::from(PLAYOUTS) / cpu.as_secs_f64());
    for size in 3..=5 {
        println!("mcts, first move on {size}x{size}: {:.1?}", cost_of("mcts", size, 1));
    }
}
