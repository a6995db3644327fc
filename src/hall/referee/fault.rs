//! Puts an agent's mishap into words that say what to change.

use std::time::Duration;

use super::{Fault, Void};
use crate::agent::connection::AgentError;
use crate::game::Reason;
use crate::game::clock::TimeControl;
use crate::game::protocol::{Expect, Prompt};
use crate::util::text::{quote, seconds};

/// All that is known of a reply that never came.
pub struct Silence<'a> {
    pub prompt: &'a Prompt,
    pub allowed: Duration,
    pub limit: Option<TimeControl>,
    pub chatter: Option<String>,
    pub unfinished: Option<String>,
}

impl Silence<'_> {
    pub fn explain(self, form: &str, remedy: &str, refused: Option<&str>) -> String {
        let time = match self.limit {
            Some(control) => {
                format!("its limit of {}, plus {} of grace", control.limit, seconds(control.grace))
            }
            None => seconds(self.allowed),
        };
        let clue = match (self.unfinished, self.chatter, refused) {
            (Some(text), ..) => format!("It wrote {} without a line end. ", quote(&text)),
            (_, Some(text), _) => format!("Its last line, {}, is no reply. ", quote(&text)),
            (.., Some(command)) => format!("It had refused {command}. "),
            _ => String::new(),
        };
        format!("did not answer {} within {time}; expected {form}. {clue}{remedy}", name_of(self.prompt),)
    }
}

/// Of a few commands sent as one, the last asks for the reply. A long text goes by its start.
pub fn name_of(prompt: &Prompt) -> String {
    let is_few = prompt.expect != Expect::Nothing && prompt.text.lines().nth(3).is_none();
    quote(
        if is_few { prompt.text.lines().next_back() } else { prompt.text.lines().next() }.unwrap_or_default(),
    )
}

pub fn blame(error: AgentError, when: &str) -> Fault {
    match error {
        AgentError::Silent { .. } => Fault::Player(Reason::Timeout, format!("ran out of time{when}")),
        AgentError::Stuck(what) => Fault::Player(Reason::Timeout, format!("{what}{when}")),
        AgentError::Exited(how) => Fault::Player(Reason::Crash, format!("{how}{when}")),
        AgentError::Disconnected(how) => Fault::Player(Reason::Disconnect, format!("{how}{when}")),
        AgentError::Hall(why) => Fault::Hall(Void(why)),
    }
}
