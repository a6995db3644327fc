//! What a game offers to its agents: protocols, bots, and adapters for programs that do not read and write lines.

use futures::future::BoxFuture;

use super::Launcher;
use super::connection::{AgentConnection, AgentError};
use super::program::Program;
use super::team::Team;
use crate::game::BotType;
use crate::game::protocol::Protocol;

pub type Starting<'a> = BoxFuture<'a, Result<Box<dyn AgentConnection>, AgentError>>;

#[derive(Clone, Copy)]
pub struct AgentSupport {
    /// The usual one first.
    pub protocols: &'static [&'static Protocol],
    /// One of them is called `random`.
    pub bots: &'static [BotType],
    pub adapters: &'static [Adapter],
    pub teams: Option<&'static TeamAdapter>,
}

impl AgentSupport {
    /// For a game whose agents all talk on standard input and output.
    pub const fn new(protocols: &'static [&'static Protocol], bots: &'static [BotType]) -> Self {
        Self { protocols, bots, adapters: &[], teams: None }
    }
}

/// Makes a program that talks in some other way look as if it read and wrote the lines of `protocol`.
pub struct Adapter {
    pub protocol: &'static str,
    pub start: for<'a> fn(&'a Program, &'a Launcher) -> Starting<'a>,
}

/// The same for a folder that holds a program for each seat.
pub struct TeamAdapter {
    /// Each program's name ends in the role of its seat.
    pub roles: [&'static str; 2],
    pub start: fn(Team, &Launcher) -> Box<dyn AgentConnection>,
}
