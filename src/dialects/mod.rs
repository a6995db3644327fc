//! The languages that agents speak: what to say at each point of a game, and how to read the answer.

pub mod gtp;
pub mod path;

use std::ops::Deref;
use std::sync::Arc;

use crate::clock::Limit;
use crate::games::Sight;

/// A point in a game at which a seat hears something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The agent has not played since it started.
    Boot,
    NewGame,
    /// The seat is to move.
    Turn,
    /// Its try was not played, and it is to try again.
    Again,
    /// Its move was taken.
    Moved,
    GameOver,
}

/// What a prompt awaits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Nothing,
    Success,
    /// Success or refusal: neither is a fault.
    AnyReply,
}

/// Text for an agent: mostly a fixed word, at times a whole graph that many games share.
#[derive(Clone, Debug)]
pub enum Text {
    Fixed(&'static str),
    Shared(Arc<str>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Fixed(text) => text,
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
        Self::Shared(text.into())
    }
}

/// One thing to send. The reply to the last prompt of a `Turn` or an `Again` is the move.
#[derive(Clone, Debug)]
pub struct Prompt {
    pub text: Text,
    pub expect: Expect,
}

impl Prompt {
    pub fn new(text: impl Into<Text>, expect: Expect) -> Self {
        Self { text: text.into(), expect }
    }
}

/// What a line from an agent means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading<'a> {
    Success(&'a str),
    Refusal(&'a str),
    Chatter,
}

pub trait Dialect: Send + Sync {
    /// The command that asks an agent its name, if there is one.
    fn name_command(&self) -> Option<&'static str>;

    fn prompts(&self, cue: Cue, sight: Sight<'_>, limit: Limit) -> Vec<Prompt>;

    fn read<'a>(&self, line: &'a str) -> Reading<'a>;

    /// What a reply looks like, for an agent that gave none.
    fn reply_form(&self) -> &'static str;

    /// Whether every command gets a reply. If not, nothing shows that an agent is in step, so
    /// it is waited for before a game, and what it says out of turn is dropped.
    fn confirms_commands(&self) -> bool;
}
