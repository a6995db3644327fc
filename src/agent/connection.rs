//! A running agent as lines in and timed lines out, whether it is a process, a bot or behind a client.

use std::any::Any;
use std::time::Duration;

use async_trait::async_trait;

use crate::game::AgentSettings;
use crate::game::clock::Limit;
use crate::util::hall_clock::Moment;
use crate::util::random::BotSeed;
use crate::util::resource_usage::ResourceUsage;
use crate::util::short_text::ShortText;

/// The most bytes kept of one line from an agent.
pub const AGENT_LINE_LIMIT: usize = 8 * 1024;
/// The most bytes kept of an agent's standard error in one game.
pub const STDERR_LIMIT: usize = 16 * 1024;

/// Dropping a connection stops its agent.
#[async_trait]
pub trait AgentConnection: Any + Send + Sync {
    /// Sends `text` and a line end, taking at most `allowed`, and then starts the agent's stopwatch.
    async fn send(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError>;

    /// Whether `send_ahead` spares a round trip.
    fn takes_next(&self) -> bool {
        false
    }

    /// Lets a client give the agent `next` by itself, as soon as the reply to the coming text starts with `sign`.
    /// `send` must still be called with `next` afterwards.
    fn send_ahead(&mut self, _sign: char, _next: &str) {}

    /// Returns the agent's next line, or decides that it has run out of time because its stopwatch has passed
    /// `allowed`. Cancel safe.
    async fn receive_or_time_out(&mut self, allowed: Duration) -> Result<TimedLine, AgentError>;

    /// The stopwatch's reading.
    fn spent(&self) -> Duration;

    /// Waits until the agent has read all that it was sent.
    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError>;

    /// Takes the lines that the agent has said and nobody has received.
    fn take_early_lines(&mut self) -> Vec<ShortText>;

    /// Takes the standard error, notes and resource usage since the last call. It is called when a game ends.
    async fn take_report(&mut self) -> AgentReport;

    /// Says what the agent does from now on, so that its process can be paused or resumed.
    fn enter(&mut self, _phase: Phase) {}

    /// Whether the agent may run during its opponent's turn.
    fn may_ponder(&self) -> bool {
        true
    }

    /// Whether the agent is paused in its opponents' turns, by a flag or for taking more than its share of the cores.
    fn is_paused_off_turn(&mut self) -> bool {
        false
    }

    /// Sends a last line if that takes no waiting.
    fn send_last_line(&mut self, _text: &str) {}

    /// False for an agent that goes on running when its connection is dropped.
    fn is_restartable(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A game begins.
    Seated,
    /// It is not the agent's turn, until it is next sent something.
    Waiting,
    /// It is between games.
    Idle,
}

#[derive(Debug)]
pub struct TimedLine {
    pub text: ShortText,
    /// What the agent is charged: its time since the last send.
    pub spent: Duration,
}

/// The words in each variant follow the entrant's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AgentError {
    /// Time ran out. The agent may have left a line unfinished.
    #[error("ran out of time")]
    Timeout { unfinished: Option<String> },
    /// The agent is running, but does not take what it is sent.
    #[error("{0}")]
    Stuck(String),
    #[error("{0}")]
    Exited(String),
    #[error("{0}")]
    Disconnected(String),
    /// The fault is the hall's, not the agent's.
    #[error("{0}")]
    Hall(String),
}

#[derive(Debug, Default)]
pub struct AgentReport {
    pub stderr: String,
    /// What happened to the connection.
    pub notes: Vec<(Moment, String)>,
    pub flag: Option<String>,
    pub usage: ResourceUsage,
}

/// Where an entrant's agents come from.
#[async_trait]
pub trait AgentFactory: Send + Sync {
    async fn start(&self, bot_seed: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError>;

    fn agent_settings(&self) -> AgentSettings {
        AgentSettings::default()
    }

    /// The limit that the organiser gave this entrant in place of the event's. A client never has one.
    fn own_limit(&self) -> Option<Limit> {
        None
    }

    /// Warns the entrant's owner. The words follow the entrant's name.
    fn warn(&self, _remark: String) {}

    /// Whether an agent is kept for the entrant's next game.
    fn reuses_agents(&self) -> bool {
        true
    }
}
