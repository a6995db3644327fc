//! The protocols that agents speak: what to say at each point of a game, and how to read the answer.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::clock::{Clock, Limit};
use super::{AgentSettings, Estimate, Finish, SeatView};
use crate::util::short_text::ShortText;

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
        own_time: Duration,
        /// That of the next seat.
        other_time: Duration,
        other_increment: Duration,
        /// Under a repeating control, the moves until the seat's time is added again, counting this one.
        moves_to_go: Option<u32>,
    },
    /// Its try was not played, and it is to try again.
    Again,
    /// Its move was taken.
    Moved,
    GameOver(Finish),
}

impl GameStep {
    /// The turn of the seat with the clock `own`.
    pub fn turn(own: &Clock, other: &Clock) -> Self {
        Self::Turn {
            own_time: own.shown_time(),
            other_time: other.shown_time(),
            other_increment: other.limit().increment(),
            moves_to_go: own.moves_to_go(),
        }
    }

    /// A turn in which both seats have `time` left, and nothing is added.
    pub const fn turn_of(time: Duration) -> Self {
        Self::Turn { own_time: time, other_time: time, other_increment: Duration::ZERO, moves_to_go: None }
    }
}

/// What a prompt awaits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Nothing,
    Success,
    /// Success or refusal: neither is a fault.
    AnyReply,
    /// Success or refusal, but the entrant is warned of a refusal.
    WarnIfRefused,
}

/// Text for an agent: mostly a fixed word, at times a whole graph that many games share.
#[derive(Clone, Debug, PartialEq)]
pub enum Text {
    Fixed(&'static str),
    Owned(String),
    Shared(Arc<str>),
    /// The protocol keeps this buffer, and writes its next command in it.
    Reused(Arc<String>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Fixed(text) => text,
            Self::Owned(text) => text,
            Self::Shared(text) => text,
            Self::Reused(text) => text,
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
    /// What the agent has said since its last reply is no reply to this, and is dropped.
    pub drops_early_lines: bool,
}

impl Prompt {
    pub fn new(text: impl Into<Text>, expect: Expect) -> Self {
        Self { text: text.into(), expect, is_slow: false, drops_early_lines: false }
    }

    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }

    pub fn dropping_early_lines(self) -> Self {
        Self { drops_early_lines: true, ..self }
    }
}

/// The prompts of one step. Those of a turn mostly need no allocation.
pub type Prompts = SmallVec<[Prompt; 2]>;

/// What a line from an agent means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParsedLine {
    Success(ShortText),
    Refusal,
    /// A line that is no reply. It is kept in the transcript.
    Other,
    /// A report on a search. Only the last one of a move is kept in the transcript.
    Progress,
    /// A line that is not kept.
    Ignored,
}

pub struct Protocol {
    pub name: &'static str,
    /// Whether an agent can be asked its name.
    pub tells_name: bool,
    /// Whether the agent answers every command. If it does not, the hall waits before each game until the agent
    /// has read its input, and drops what it says out of turn.
    pub confirms_commands: bool,
    /// Whether one process can play game after game.
    pub plays_again: bool,
    /// Whether a new agent can be asked for a move in any position, without its earlier turns.
    pub tells_whole_position: bool,
    /// Whether a try that the seat has made before is answered with `GameStep::Again`, and left out of the record.
    pub retries_repeats: bool,
    /// The character that starts every successful reply, if there is one.
    pub success_sign: Option<char>,
    /// A command that a new agent must have read before it is sent any other. It has no reply.
    pub first_command: Option<&'static str>,
    /// The command that asks the agent to exit.
    pub quit_command: Option<&'static str>,
    /// What to try first if an agent gives no reply at all.
    pub start_advice: Option<&'static str>,
    pub open: Open,
}

pub type Open = fn(&AgentSettings, Limit) -> Box<dyn Conversation>;

impl Protocol {
    /// A protocol in which the agent answers only with its moves.
    pub const fn new(name: &'static str, open: Open) -> Self {
        let (tells_name, confirms_commands, plays_again) = (false, false, true);
        Self {
            name,
            tells_name,
            confirms_commands,
            plays_again,
            tells_whole_position: false,
            retries_repeats: false,
            success_sign: None,
            first_command: None,
            quit_command: None,
            start_advice: None,
            open,
        }
    }
}

/// The hall's side of a protocol, from an agent's start until it is stopped.
pub trait Conversation: Send + Sync {
    /// The command whose reply is the agent's name.
    fn ask_name(&mut self) -> Option<Prompt> {
        None
    }

    /// A command whose reply `cannot_play` needs before any game, if the greeting does not say enough.
    fn ask_if_able(&mut self, _briefing: &str) -> Option<Prompt> {
        None
    }

    /// Why the agent, which has answered any greeting, cannot play a game with this briefing. The words follow its name.
    fn cannot_play(&self, _briefing: &str) -> Option<String> {
        None
    }

    /// Prompts that test a greeted agent before games with this briefing. It is started again after them.
    fn probe(&mut self, _briefing: &str) -> Vec<Prompt> {
        Vec::new()
    }

    /// Why the agent cannot play, if its `reply` to the last of those prompts shows that. The words follow its name.
    fn judge_probe(&self, _reply: &str) -> Option<String> {
        None
    }

    fn prompts(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Prompts;

    /// By default, every line that is not blank is the reply.
    fn read(&mut self, line: &str) -> ParsedLine {
        match line.trim_start_matches('\u{feff}').trim() {
            "" => ParsedLine::Other,
            text => ParsedLine::Success(text.into()),
        }
    }

    /// The reply that it stands for if the time for a reply runs out now. Mostly that is a fault.
    fn reply_to_silence(&self) -> Option<String> {
        None
    }

    /// False if this agent needs a new process for each game, although its protocol does not.
    fn can_play_again(&self) -> bool {
        true
    }

    /// Whether the agent is asked to think in its opponent's turn. Its lines are then read in that turn too.
    fn ponders(&self) -> bool {
        false
    }

    /// What starts that thinking. `turn` is the agent's next one, with the clocks as they stand.
    fn ponder(&mut self, _turn: GameStep, _seat_view: SeatView<'_>) -> Option<Prompt> {
        None
    }

    /// The agent is to ponder no more, and any pondering that has begun is worthless.
    fn give_up_pondering(&mut self) {}

    /// Whether an agent is told how long it may think.
    fn tells_time(&self) -> bool {
        true
    }

    /// Another command to try after the agent has refused an optional one.
    fn rephrase(&self, _refused: &Prompt) -> Option<Prompt> {
        None
    }

    /// What to send if the `reply` to a turn is not to be its move. The reply to the last prompt then is.
    fn follow_up(&mut self, _reply: &str, _seat_view: SeatView<'_>) -> Vec<Prompt> {
        Vec::new()
    }

    /// The score that came with the last move.
    fn take_estimate(&mut self) -> Option<Estimate> {
        None
    }

    /// What the entrant should be warned of. The words follow its name.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The command whose reply is next, if a prompt has several that are each answered.
    fn awaited_command(&self) -> Option<&'static str> {
        None
    }

    /// What the agent has refused by this `line`, if that is not the last prompt.
    fn refused(&self, _line: &str) -> Option<String> {
        None
    }

    /// What the awaited reply looks like, for an agent that gave none.
    fn reply_form(&self) -> &'static str;

    /// What to try, for an agent that gave no reply to `prompt`.
    fn remedy(&self, _prompt: &Prompt) -> &'static str {
        FLUSH
    }

    /// A command to send at once because of the last line, while the reply is still awaited.
    fn take_interruption(&mut self) -> Option<Text> {
        None
    }

    /// Advice for an agent that failed at `prompt`, if what it `said` last suggests that it speaks another protocol.
    fn advice(&self, _prompt: &Prompt, _said: &str) -> Option<&'static str> {
        None
    }
}
