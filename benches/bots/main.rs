//! The speed of the Hex bots, and the strength of the best bots against their peers:
//!
//!     cargo bench --bench bots -- speed [--peer PROGRAM]
//!     cargo bench --bench bots -- ismcts --python PYTHON [--games N] [--time SECONDS] [--jobs N]
//!     cargo bench --bench bots -- mohex --mohex PROGRAM [--size N] [--games N] [--time SECONDS] [--jobs N]
//!     cargo bench --bench bots -- stockfish --stockfish PROGRAM [--elo N] [--games N] [--time SECONDS] [--jobs N]
//!
//! The first word names a part, and is `speed` if it is left out. `PROGRAM` is ChinoCribioli/Hex's `Hex.cpp`, already
//! built with `N = 7`. The file of each other part describes its flags. The benchmark runs on Linux only.

#[path = "../common/mod.rs"]
mod common;
mod cost;
mod duel;
mod hex;
mod ismcts;
mod mohex;
mod stockfish;

use std::process::ExitCode;

const PARTS: &[(&str, fn())] =
    &[("speed", speed), ("ismcts", ismcts::run), ("mohex", mohex::run), ("stockfish", stockfish::run)];

fn main() -> ExitCode {
    let wanted = std::env::args().nth(1).filter(|word| !word.starts_with('-'));
    let wanted = wanted.as_deref().unwrap_or("speed");
    let Some((_, run)) = PARTS.iter().find(|(name, _)| *name == wanted) else {
        let names = Vec::from_iter(PARTS.iter().map(|(name, _)| *name));
        eprintln!("expected one of {}, not {wanted}", names.join(", "));
        return ExitCode::from(2);
    };
    run();
    ExitCode::SUCCESS
}

/// Measures the CPU time of the real `matchhall bot` on one core.
fn speed() {
    #[cfg(target_os = "linux")]
    common::pin_to_one_core();
    hex::minimax(common::value_after("--peer").as_deref());
    hex::mcts();
}
