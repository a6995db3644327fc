//! The speed of the Hex bots, as the CPU time of the real `matchhall bot` on one core:
//!
//!     cargo bench --bench bots -- [--peer PROGRAM]
//!
//! `PROGRAM` is ChinoCribioli/Hex's `Hex.cpp`, already built with `N = 7`. The benchmark reads
//! `/proc`, so it runs on Linux only.

#[path = "../common/mod.rs"]
mod common;
mod cost;
mod hex;

fn main() {
    #[cfg(target_os = "linux")]
    common::pin_to_one_core();
    hex::minimax(common::value_after("--peer").as_deref());
    hex::mcts();
}
