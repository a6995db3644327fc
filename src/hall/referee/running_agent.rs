//! One life of an agent: sends it a prompt and picks the reply out of all that it says.

use std::time::Duration;

use super::fault::{Silence, blame, name_of};
use super::{Fault, Transcript};
use crate::agent::connection::{AgentConnection, AgentError, Heard};
use crate::game::Reason;
use crate::game::clock::TimeControl;
use crate::game::protocol::{Conversation, Expect, Prompt, Reading};
use crate::util::text::{one_line, quote};

/// Dropping what is said out of turn is on nobody's clock, so there is a limit to it in each game.
const OUT_OF_TURN_LIMIT: usize = 4 << 20;

pub struct Running {
    pub link: Box<dyn AgentConnection>,
    pub conversation: Box<dyn Conversation>,
    /// It has yet to show a sign of life, and gets time for that.
    pub is_starting: bool,
    pub is_booted: bool,
    /// A command timed out, and its reply may yet come.
    pub owes_a_reply: bool,
    /// It is no longer in step with the game.
    pub has_failed: bool,
    /// It has been asked for a move in this game.
    pub was_asked: bool,
    /// It was running before this game, and has said nothing in it. An exit now is one that began between games.
    pub may_be_leaving: bool,
    /// The bytes that it has said out of turn in this game.
    pub dropped: usize,
    /// How many turns in a row have gone by in no time, each with the opponent's.
    pub brisk_turns: u32,
    /// What it is to be told along with its next turn.
    pub deferred: Option<Prompt>,
    /// A refusal that was no fault, but may explain one.
    refused: Option<String>,
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(farewell) = self.conversation.farewell() {
            self.link.say_farewell(farewell);
        }
    }
}

impl Running {
    pub fn new(link: Box<dyn AgentConnection>, conversation: Box<dyn Conversation>) -> Self {
        Self {
            link,
            conversation,
            is_starting: true,
            is_booted: false,
            owes_a_reply: false,
            has_failed: false,
            was_asked: false,
            may_be_leaving: false,
            dropped: 0,
            brisk_turns: 0,
            deferred: None,
            refused: None,
        }
    }

    /// Waits for the reply that is owed, or for the link to end, and throws it away.
    pub async fn catch_up(&mut self) {
        while let Ok(heard) = self.link.receive(Duration::MAX).await
            && !matches!(self.conversation.read(&heard.text), Reading::Success(_) | Reading::Refusal)
        {
        }
        self.owes_a_reply = false;
    }

    pub async fn drop_early_lines(&mut self, transcript: &mut Transcript) -> Result<(), Fault> {
        let lines = self.link.take_early_lines();
        self.dropped += lines.iter().map(|line| line.len() + 1).sum::<usize>();
        if let [first, rest @ ..] = &lines[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" [and {} more]", rest.len()) };
            transcript.note(&format!("dropped, out of turn: {}{more}", one_line(first, 200))).await;
        }
        if self.dropped > OUT_OF_TURN_LIMIT {
            let why = format!(
                "said more than {} MiB out of turn; expected one move a turn",
                OUT_OF_TURN_LIMIT >> 20
            );
            return Err(Fault::Player(Reason::Protocol, why));
        }
        Ok(())
    }

    /// The reply's text, or `None` for a refusal that is no fault. The time is a move's if `limit` is given.
    pub async fn await_reply(
        &mut self,
        prompt: &Prompt,
        allowed: Duration,
        limit: Option<TimeControl>,
        transcript: &mut Transcript,
    ) -> Result<Option<Heard>, Fault> {
        // An interruption starts the link's stopwatch again, so the time before it is kept here.
        let (mut chatter, mut progress, mut before) = (None, None, Duration::ZERO);
        let end = loop {
            let Heard { text, spent } = match self.link.receive(allowed.saturating_sub(before)).await {
                Ok(heard) if heard.text.is_empty() => continue,
                Ok(heard) => heard,
                Err(error) => break Err(error),
            };
            match self.conversation.read(&text) {
                Reading::Success(reply) => {
                    break Ok((text, Some(Heard { text: reply, spent: before + spent })));
                }
                Reading::Refusal => break Ok((text, None)),
                Reading::Chatter => transcript.heard(chatter.insert(text)).await,
                Reading::Progress => transcript.echo('<', progress.insert(text)).await,
                Reading::Noise => transcript.echo('<', &text).await,
            }
            if let Some(command) = self.conversation.take_interruption() {
                transcript.sent(command).await;
                before += spent;
                if let Err(error) = self.link.send(command, allowed).await {
                    break Err(error);
                }
            }
        };
        if let Some(progress) = progress {
            transcript.keep_heard(&progress);
        }
        if let Ok((line, _)) = &end {
            transcript.heard(line).await;
            (self.is_starting, self.may_be_leaving) = (false, false);
        }
        let form = self.conversation.reply_form();
        let (fault, said) = match end {
            Ok((line, None)) if prompt.expect == Expect::Success => {
                let why = format!("refused {} with {}; expected {form}", name_of(prompt), quote(&line));
                (Fault::Player(Reason::Protocol, why), Some(line))
            }
            Ok((_, None)) => {
                self.refused = Some(name_of(prompt));
                return Ok(None);
            }
            Ok((_, reply)) => return Ok(reply),
            Err(AgentError::Silent { unfinished }) => {
                self.owes_a_reply = true;
                let silence = Silence { prompt, allowed, limit, chatter: chatter.clone(), unfinished };
                (
                    Fault::Player(
                        Reason::Timeout,
                        silence.explain(form, self.conversation.remedy(prompt), self.refused.as_deref()),
                    ),
                    chatter,
                )
            }
            Err(error) => (blame(error, &format!(" while {} awaited a reply", name_of(prompt))), chatter),
        };
        Err(self.with_advice(fault, prompt, &said.unwrap_or_default()))
    }

    pub fn with_advice(&self, fault: Fault, prompt: &Prompt, said: &str) -> Fault {
        match (fault, self.conversation.advice(prompt, said)) {
            (Fault::Player(reason, why), Some(advice)) => Fault::Player(reason, format!("{why}. {advice}")),
            (fault, _) => fault,
        }
    }
}
