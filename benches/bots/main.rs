//! The speed of the Hex bots, as the CPU time of the real `matchhall bot` on one core:
//!
//!     cargo bench --bench bots -- [--peer PROGRAM]
//!
//! `PROGRAM` is ChinoCribioli/Hex's `Hex.cpp`, already built with `N = 7`. The benchmark reads
//! `/proc`, so it runs on Linux only.

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod cost;
#[cfg(target_os = "linux")]
mod hex;

#[cfg(target_os = "linux")]
fn main() {
    common::pin_to_one_core();
    hex::minimax(std::env::args().skip_while(|argument| argument != "--peer").nth(1).as_deref());
    hex::mcts();
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark runs on Linux only.");
}
