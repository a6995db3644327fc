//! Agents on this machine: finding them, starting them and timing them.

mod bot;
pub mod command;
pub mod confine;
pub mod connection;
mod launcher;
mod local;
#[cfg(feature = "server")]
mod named_files;
pub mod process;
pub mod program;
#[cfg(feature = "server")]
mod referee_process;
mod socket_options;
pub mod spec;
mod support;
pub mod team;
pub mod timeout;

pub use self::bot::Stopwatch;
pub use self::confine::{ConfineOptions, Load, OPEN_PORT_COMMAND, Submissions};
pub use self::launcher::Launcher;
pub use self::local::LocalAgents;
#[cfg(feature = "server")]
pub use self::named_files::NamedFile;
#[cfg(feature = "server")]
pub use self::referee_process::{Launch, RefereeProcess};
pub use self::socket_options::SocketOptions;
pub use self::spec::{AgentSpec, BOT_PREFIX, ChangedPrograms};
pub use self::support::{Adapter, AgentSupport, TeamAdapter};
