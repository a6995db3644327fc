//! The hall's own CPU time for each move, with instant agents in separate processes and everything
//! on one core, beside the peers whose checkouts are named:
//!
//!     cargo bench --bench referee -- [--khex DIR] [--sap DIR] [--c-chess-cli FILE] [--fastchess FILE] \
//!         [--runs N] [--counts] [--all-cores] [khex | path | chess]
//!
//! It reads `/proc`, so it runs on Linux only.

mod chess;
#[path = "../common/mod.rs"]
mod common;
mod counts;
mod khex;
mod path;
mod support;

fn main() {
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    #[cfg(target_os = "linux")]
    if !is_named("--all-cores") {
        common::pin_to_one_core();
    }
    let is_wanted = |name| is_named(name) || !["khex", "path", "chess"].into_iter().any(is_named);
    if is_wanted("chess") {
        chess::run(
            common::path_after("--c-chess-cli").as_deref(),
            common::path_after("--fastchess").as_deref(),
        );
    }
    if is_wanted("khex") {
        khex::run(common::path_after("--khex").as_deref());
    }
    if is_wanted("path") {
        path::run(common::path_after("--sap").as_deref());
    }
}
