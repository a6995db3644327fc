//! The languages that agents speak: what to say at each point of a game, and how to read the answer.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use super::clock::Limit;
use super::{AgentSettings, Estimate, Seat, SeatView};

pub const FLUSH: &str = "If it did print one, flush standard output after every reply";

/// A point in a game at which a seat hears something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameStep {
    /// The agent has not played since it started.
    Greet,
    /// It has answered the greeting, and is to be set up.
    Boot,
    NewGame,
    /// The seat is to move. Each clock is given without the grace.
    Turn {
        clocks: [Duration; 2],
    },
    /// Its try was not played, and it is to try again.
    Again,
    /// Its move was taken.
    Moved,
    GameOver {
        winner: Option<Seat>,
    },
}

/// What a prompt awaits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Nothing,
    Success,
    /// Success or refusal: neither is a fault.
    AnyReply,
    /// The same, but the entrant is warned of a refusal.
    Consent,
}

/// Text for an agent: mostly a fixed word, at times a whole graph that many games share.
#[derive(Clone, Debug)]
pub enum Text {
    Fixed(&'static str),
    Owned(String),
    Shared(Arc<str>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Fixed(text) => text,
            Self::Owned(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl From<&'static str> for Text {
    fn from(text: &'static str) -> Self {
        Self::Fixed(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Owned(text)
    }
}

/// One thing to send. The reply to the last prompt of a `Turn` or an `Again` is the move.
#[derive(Clone, Debug)]
pub struct Prompt {
    pub text: Text,
    pub expect: Expect,
    /// Obeying may take as long as starting did, as with loading a network or clearing a large table.
    pub is_slow: bool,
}

impl Prompt {
    pub fn new(text: impl Into<Text>, expect: Expect) -> Self {
        Self { text: text.into(), expect, is_slow: false }
    }

    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }
}

/// What a line from an agent means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    Success(String),
    Refusal,
    Chatter,
    /// A report on a search, which the next one makes stale. Only the last is worth keeping.
    Progress,
    /// One that is not worth keeping at all.
    Noise,
}

pub struct Protocol {
    pub name: &'static str,
    /// Whether an agent can be asked its name.
    pub tells_name: bool,
    /// Whether replies show that an agent is in step. If not, it is waited for before a game, and
    /// what it says out of turn is dropped.
    pub confirms_commands: bool,
    /// Whether one process can play game after game.
    pub plays_again: bool,
    pub open: fn(&AgentSettings, Limit) -> Box<dyn Conversation>,
}

/// The hall's side of all that is said in one life of an agent.
pub trait Conversation: Send + Sync {
    /// The command whose reply is the agent's name.
    fn ask_name(&mut self) -> Option<Prompt> {
        None
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Vec<Prompt>;

    fn read(&mut self, line: &str) -> Reading;

    /// How every successful reply starts, in a dialect that has one such sign.
    fn sign_of_success(&self) -> Option<char> {
        None
    }

    /// Whether an agent is told how long it may think.
    fn tells_time(&self) -> bool {
        true
    }

    /// Other words for a command that the agent was free to refuse, and did.
    fn rephrase(&self, _refused: &Prompt) -> Option<Prompt> {
        None
    }

    /// The score that came with the last move.
    fn take_estimate(&mut self) -> Option<Estimate> {
        None
    }

    /// What the entrant should be warned of. The words follow its name.
    fn take_remarks(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// What the awaited reply looks like, for an agent that gave none.
    fn reply_form(&self) -> &'static str;

    /// What to try, for an agent that gave no reply to `prompt`.
    fn remedy(&self, _prompt: &Prompt) -> &'static str {
        FLUSH
    }

    /// A command that cannot wait for the reply, after what has just been read.
    fn take_interruption(&mut self) -> Option<&'static str> {
        None
    }

    /// A sentence for an agent that failed at `prompt`, if what it `said` last suggests another dialect.
    fn advice(&self, _prompt: &Prompt, _said: &str) -> Option<&'static str> {
        None
    }

    /// The command that asks the agent to exit.
    fn farewell(&self) -> Option<&'static str> {
        None
    }
}
