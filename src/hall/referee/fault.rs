//! What can stop a game before its rules do, who pays for it, and the words for an agent's faults.

use crate::agent::connection::AgentError;
use crate::game::protocol::{Expect, Prompt};
use crate::game::{Cause, Reason};
use crate::util::text::quote;

#[derive(Debug)]
pub enum Fault {
    /// It costs the player the game.
    Player(Reason, Cause),
    /// The other seat has given up out of turn. A game that is not for two is stopped, with no loser.
    OpponentResigned,
    Hall(Void),
}

impl Fault {
    pub fn player(reason: Reason, cause: impl Into<Cause>) -> Self {
        Self::Player(reason, cause.into())
    }

    pub(super) fn of_connection(error: AgentError, when: When) -> Self {
        let reason = match error {
            AgentError::Timeout { .. } | AgentError::Stuck(_) => Reason::Timeout,
            AgentError::Exited(_) => Reason::Crash,
            AgentError::Disconnected(_) => Reason::Disconnect,
            AgentError::Hall(why) => return Self::Hall(Void(why)),
        };
        Self::player(reason, AgentFault::Connection(error, when))
    }

    pub(super) fn with_advice(self, advice: Option<&'static str>) -> Self {
        match (self, advice) {
            (Self::Player(reason, cause), Some(advice)) => {
                Self::player(reason, AgentFault::Advised(cause, advice))
            }
            (fault, _) => fault,
        }
    }
}

/// The hall itself failed, so the game has no result. Any lines after the first are a log.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Void(pub String);

impl Void {
    /// How often one game may be void and played again.
    pub const LIMIT: u32 = 3;

    /// Tells the organiser, and says what comes `next` for the game.
    pub fn notice(&self, names: &[&str], next: &str) -> String {
        let (why, log) = self.0.split_at(self.0.find('\n').unwrap_or(self.0.len()));
        format!("{} is void and {next}: {why}.{log}", names.join(" against "))
    }
}

/// The causes of a loss that the referee finds, whatever the game. `timeout.rs` has those of a timeout.
#[derive(Debug, thiserror::Error)]
pub(super) enum AgentFault {
    #[error("{0}{1}")]
    Connection(AgentError, When),
    #[error("refused {command} with {}; expected {expected}", quote(.line))]
    Refused { command: String, line: String, expected: &'static str },
    #[error("said more than {mib} MiB out of turn; expected one move a turn")]
    TalkedOutOfTurn { mib: usize },
    /// The referee program failed on a move that it had not listed.
    #[error("played {}; {expected}", quote(.text))]
    UnlistedMove { text: String, expected: String },
    #[error(
        "played {}; the referee failed on it, and again in a new process. If it is no move, print it to standard error",
        quote(.0)
    )]
    BrokeRefereeProgram(String),
    #[error("{}. {}", .0.words(), .1)]
    Advised(Cause, &'static str),
}

/// What the hall was doing when an agent's connection failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum When {
    #[error("")]
    Starting,
    #[error(" after its last game")]
    BetweenGames,
    #[error(" before the first move")]
    BeforeFirstMove,
    #[error(" before it could be sent {0}")]
    Sending(String),
    #[error(" while {0} awaited a reply")]
    Awaiting(String),
}

/// Quotes a prompt for a message. If it is a few commands, the last one asks for the reply. Otherwise the first line is used.
pub(super) fn name_of(prompt: &Prompt) -> String {
    let is_few = prompt.expect != Expect::Nothing && prompt.text.lines().nth(3).is_none();
    let mut lines = prompt.text.lines();
    quote(if is_few { lines.next_back() } else { lines.next() }.unwrap_or_default())
}
