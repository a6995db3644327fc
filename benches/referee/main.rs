//! The hall's own CPU time for each move, with instant agents in separate processes and everything
//! on one core, beside the peers whose checkouts are named:
//!
//!     cargo bench --bench referee -- [--khex DIR] [--sap DIR] [khex | path]
//!
//! It reads `/proc`, so it runs on Linux only.

#[cfg(target_os = "linux")]
mod khex;
#[cfg(target_os = "linux")]
mod path;
#[cfg(target_os = "linux")]
mod support;

#[cfg(target_os = "linux")]
fn main() {
    support::pin_to_one_core();
    let is_named = |name: &str| std::env::args().any(|argument| argument == name);
    if !is_named("path") {
        khex::run(support::path_after("--khex").as_deref());
    }
    if !is_named("khex") {
        path::run(support::path_after("--sap").as_deref());
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark runs on Linux only.");
}
