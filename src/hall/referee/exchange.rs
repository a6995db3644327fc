//! Sends an agent one prompt, and picks the reply out of all that it says.

use std::time::Duration;

use super::fault::{AgentFault, When, name_of};
use super::running_agent::RunningAgent;
use super::timeout_message::{MissingReply, TimeAllowed};
use super::{Fault, Transcript};
use crate::agent::connection::{AgentError, TimedLine};
use crate::game::Reason;
use crate::game::protocol::{Expect, ParsedLine, Prompt};
use crate::util::text::{one_line, quote};

/// No clock runs while the hall drops what was said out of turn, so each game has a limit on that.
const OUT_OF_TURN_MIB: usize = 4;

impl RunningAgent {
    /// Returns the reply, or `None` if none is expected or the agent has refused an optional command.
    pub async fn exchange(
        &mut self,
        prompt: &Prompt,
        allowed: TimeAllowed,
        transcript: &mut Transcript,
    ) -> Result<Option<TimedLine>, Fault> {
        if prompt.drops_early_lines || prompt.expect != Expect::Nothing && !self.protocol.confirms_commands {
            self.drop_early_lines(transcript).await?;
        }
        transcript.sent(&prompt.text).await;
        // This stays set if the exchange fails or is cancelled.
        self.has_failed = true;
        if let Err(error) = self.connection.send(&prompt.text, self.control.for_reading()).await {
            let fault = Fault::of_connection(error, When::Sending(self.awaited_command(prompt)));
            return Err(fault.with_advice(self.conversation.advice(prompt, "")));
        }
        let reply = match prompt.expect {
            Expect::Nothing => None,
            _ => self.await_reply(prompt, allowed, transcript).await?,
        };
        self.has_failed = false;
        Ok(reply)
    }

    async fn await_reply(
        &mut self,
        prompt: &Prompt,
        allowed: TimeAllowed,
        transcript: &mut Transcript,
    ) -> Result<Option<TimedLine>, Fault> {
        // An interruption starts the connection's stopwatch again, so the time before it is kept here.
        let (mut last_line, mut progress, mut before) = (None, None, Duration::ZERO);
        let end = loop {
            let line = match self.early_reply.take() {
                Some(text) => Ok(TimedLine { text, spent: Duration::ZERO }),
                None => self.connection.receive_or_time_out(allowed.left.saturating_sub(before)).await,
            };
            let TimedLine { text, spent } = match line {
                Ok(line) if line.text.is_empty() => continue,
                Ok(line) => line,
                Err(AgentError::Timeout { .. }) if let Some(text) = self.conversation.reply_to_silence() => {
                    self.is_starting = false;
                    return Ok(Some(TimedLine { text: text.into(), spent: allowed.left }));
                }
                Err(error) => break Err(error),
            };
            match self.conversation.read(&text) {
                ParsedLine::Success(reply) => {
                    break Ok((text, Some(TimedLine { text: reply, spent: before + spent })));
                }
                ParsedLine::Refusal => break Ok((text, None)),
                ParsedLine::Other => transcript.heard(last_line.insert(text)).await,
                ParsedLine::Progress => transcript.echo('<', progress.insert(text)).await,
                ParsedLine::Ignored => transcript.echo('<', &text).await,
            }
            if let Some(command) = self.conversation.take_interruption() {
                transcript.sent(&command).await;
                before += spent;
                if let Err(error) = self.connection.send(&command, allowed.left).await {
                    break Err(error);
                }
            }
        };
        if let Some(progress) = progress {
            transcript.keep_heard(&progress);
        }
        if let Ok((line, _)) = &end {
            transcript.heard(line).await;
            (self.is_starting, self.may_be_exiting) = (false, false);
        }
        let expected = self.conversation.reply_form();
        let fault = match end {
            Ok((_, Some(reply))) => return Ok(Some(reply)),
            Ok((line, None)) if prompt.expect == Expect::Success => {
                last_line = Some(line.clone());
                let command = self.conversation.refused(&line).unwrap_or_else(|| name_of(prompt));
                Fault::player(Reason::Protocol, AgentFault::Refused { command, line: line.into(), expected })
            }
            Ok((_, None)) => {
                self.refused_command = Some(name_of(prompt));
                return Ok(None);
            }
            Err(AgentError::Timeout { unfinished }) => {
                self.owes_a_reply = true;
                let cause = MissingReply {
                    command: self.awaited_command(prompt),
                    allowed,
                    expected,
                    remedy: self.conversation.remedy(prompt),
                    unfinished_line: unfinished,
                    last_line: last_line.as_deref().map(str::to_owned),
                    refused_command: self.refused_command.clone(),
                };
                Fault::player(Reason::Timeout, cause)
            }
            Err(error) => Fault::of_connection(error, When::Awaiting(self.awaited_command(prompt))),
        };
        Err(fault.with_advice(self.conversation.advice(prompt, &last_line.unwrap_or_default())))
    }

    fn awaited_command(&self, prompt: &Prompt) -> String {
        self.conversation.awaited_command().map_or_else(|| name_of(prompt), quote)
    }

    pub async fn catch_up(&mut self) {
        while let Ok(line) = self.connection.receive_or_time_out(Duration::MAX).await
            && !matches!(self.conversation.read(&line.text), ParsedLine::Success(_) | ParsedLine::Refusal)
        {
        }
        self.owes_a_reply = false;
    }

    pub async fn drop_early_lines(&mut self, transcript: &mut Transcript) -> Result<(), Fault> {
        let lines = self.connection.take_early_lines();
        self.bytes_out_of_turn += lines.iter().map(|line| line.len() + 1).sum::<usize>();
        if let [first, rest @ ..] = &lines[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" [and {} more]", rest.len()) };
            transcript.note(&format!("dropped, out of turn: {}{more}", one_line(first, 200))).await;
        }
        if self.bytes_out_of_turn > OUT_OF_TURN_MIB << 20 {
            return Err(Fault::player(
                Reason::Protocol,
                AgentFault::TalkedOutOfTurn { mib: OUT_OF_TURN_MIB },
            ));
        }
        Ok(())
    }
}
