//! Agents on this machine: finding them, starting them and timing them.

mod bot;
mod command;
pub mod files;
mod launcher;
#[cfg(feature = "server")]
pub mod list;
mod os;
mod plays;
mod process;
mod program;
#[cfg(feature = "server")]
pub mod sheet;
mod spec;
mod team;
mod timed;

pub use bot::Stopwatch;
pub use launcher::{Launcher, LocalSource};
pub use os::{StopSignals, give_way, raise_open_file_limit};
pub use spec::{AgentSpec, BOT_PREFIX};
pub use team::{Manners, Visitor};
pub use timed::Timed;
