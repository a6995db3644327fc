//! Agents on this machine: finding them, starting them and timing them.

#[cfg(feature = "server")]
mod arbiter;
mod bot;
mod command;
mod confine;
pub mod files;
mod launcher;
mod legs;
#[cfg(feature = "server")]
pub mod list;
#[cfg(feature = "server")]
mod named_files;
mod plays;
mod process;
mod program;
#[cfg(feature = "server")]
pub mod sheet;
mod socket;
mod source;
mod spec;
#[cfg(feature = "server")]
pub mod submission;
mod team;
mod timed;
mod visitor;

#[cfg(feature = "server")]
pub use arbiter::ArbiterProcess;
pub use bot::Stopwatch;
pub use confine::{ConfineOptions, DOOR_COMMAND, Load, Submissions};
pub use launcher::Launcher;
#[cfg(feature = "server")]
pub use named_files::NamedFile;
pub use socket::Manners;
pub use source::LocalSource;
pub use spec::{AgentSpec, BOT_PREFIX, ChangedPrograms};
pub use visitor::Visitor;
