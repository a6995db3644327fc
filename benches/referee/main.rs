//! The hall's own CPU time for each move, with instant agents in separate processes and everything
//! on one core, beside the peers whose checkouts are named:
//!
//!     cargo bench --bench referee -- [--khex DIR]
//!
//! It reads `/proc`, so it runs on Linux only.

#[cfg(target_os = "linux")]
mod khex;
#[cfg(target_os = "linux")]
mod support;

#[cfg(target_os = "linux")]
fn main() {
    support::pin_to_one_core();
    khex::run(support::path_after("--khex").as_deref());
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark runs on Linux only.");
}
