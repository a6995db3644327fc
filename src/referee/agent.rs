//! A program in a seat: speaks the dialect over a link, and keeps its agent in step with the game.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::blame::{Silence, blame, name_of};
use super::{Fault, Player, Transcript, Void};
use crate::base::chance::Luck;
use crate::base::text::{clean_name, one_line, quote};
use crate::clock::{Clock, TimeControl};
use crate::dialects::{Cue, Dialect, Expect, Prompt, Reading};
use crate::games::{Reason, Sight};
use crate::link::{Heard, Link, LinkError, LinkReport, Source};

/// Dropping what is said out of turn is on nobody's clock, so there is a limit to it in each game.
const OUT_OF_TURN_LIMIT: usize = 4 << 20;

/// One of an entrant's agents, started when it is first needed and again after any fault.
pub struct Agent {
    source: Arc<dyn Source>,
    dialect: &'static dyn Dialect,
    control: TimeControl,
    luck: Luck,
    running: Option<Running>,
}

struct Running {
    link: Box<dyn Link>,
    /// It has yet to show a sign of life, and gets time for that.
    is_starting: bool,
    is_booted: bool,
    /// A command timed out, and its reply may yet come.
    owes_a_reply: bool,
    /// It is no longer in step with the game.
    has_failed: bool,
    /// It has been asked for a move in this game.
    was_asked: bool,
    /// The bytes that it has said out of turn in this game.
    dropped: usize,
    /// A refusal that was no fault, but may explain one.
    refused: Option<String>,
}

impl Agent {
    pub fn new(source: Arc<dyn Source>, dialect: &'static dyn Dialect, control: TimeControl) -> Self {
        Self { source, dialect, control, luck: Luck::default(), running: None }
    }

    /// Whether this is a running agent of `source`, worth keeping for its next game.
    pub fn is_kept_by(&self, source: &Arc<dyn Source>) -> bool {
        self.running.is_some() && source.reuses_agents() && Arc::ptr_eq(&self.source, source)
    }

    /// Asks the agent its name, if the dialect can and it will tell.
    pub async fn introduce(&mut self, transcript: &mut Transcript) -> Result<Option<String>, Fault> {
        let Some(command) = self.dialect.name_command() else { return Ok(None) };
        let reply = self.chore(&Prompt::new(command, Expect::AnyReply), transcript).await;
        if reply.is_err() || !self.source.reuses_agents() {
            self.retire();
        }
        Ok(reply?.and_then(|heard| clean_name(&heard.text)))
    }

    /// Whether a reply that timed out may yet come. Only an agent that cannot be stopped owes one.
    pub fn owes_a_reply(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.owes_a_reply)
    }

    /// Waits for the reply that is owed, or for the link to end, and throws it away.
    pub async fn catch_up(&mut self) {
        let Some(running) = self.running.as_mut().filter(|running| running.owes_a_reply) else { return };
        while let Ok(heard) = running.link.receive(Duration::MAX).await
            && self.dialect.read(&heard.text) == Reading::Chatter
        {}
        running.owes_a_reply = false;
    }

    /// Stops an agent that is out of step. One that cannot be stopped is brought back in step later.
    fn retire(&mut self) {
        self.running.take_if(|running| running.link.is_restartable());
    }

    async fn running(&mut self) -> Result<&mut Running, Fault> {
        let running = match self.running.take() {
            Some(running) => running,
            None => {
                let link = self.source.start(self.luck).await.map_err(|error| blame(error, ""))?;
                Running {
                    link,
                    is_starting: true,
                    is_booted: false,
                    owes_a_reply: false,
                    has_failed: false,
                    was_asked: false,
                    dropped: 0,
                    refused: None,
                }
            }
        };
        Ok(self.running.insert(running))
    }

    async fn chore_time(&mut self) -> Result<Duration, Fault> {
        let is_starting = self.running().await?.is_starting;
        Ok(self.control.for_chores() + if is_starting { self.control.startup } else { Duration::ZERO })
    }

    async fn chore(&mut self, prompt: &Prompt, transcript: &mut Transcript) -> Result<Option<Heard>, Fault> {
        let allowed = self.chore_time().await?;
        self.exchange(prompt, allowed, None, transcript).await
    }

    async fn chores(&mut self, cue: Cue, sight: Sight<'_>, transcript: &mut Transcript) -> Result<(), Fault> {
        for prompt in self.dialect.prompts(cue, sight, self.control.limit) {
            self.chore(&prompt, transcript).await?;
        }
        Ok(())
    }

    /// Sends a prompt and awaits its reply. The time is a move's if `limit` is given.
    async fn exchange(
        &mut self,
        prompt: &Prompt,
        allowed: Duration,
        limit: Option<TimeControl>,
        transcript: &mut Transcript,
    ) -> Result<Option<Heard>, Fault> {
        let (dialect, time_to_send) = (self.dialect, self.control.for_reading());
        let running = self.running().await?;
        if prompt.expect != Expect::Nothing && !dialect.confirms_commands() {
            running.drop_early_lines(transcript).await?;
        }
        transcript.sent(&prompt.text).await;
        running.has_failed = true;
        let sent = running.link.send(&prompt.text, time_to_send).await;
        sent.map_err(|error| blame(error, &format!(" before it could be sent {}", name_of(prompt))))?;
        let reply = match prompt.expect {
            Expect::Nothing => None,
            _ => running.await_reply(prompt, dialect, allowed, limit, transcript).await?,
        };
        running.has_failed = false;
        Ok(reply)
    }

    async fn start_game(&mut self, sight: Sight<'_>, transcript: &mut Transcript) -> Result<(), Fault> {
        let dialect = self.dialect;
        let running = self.running().await?;
        running.dropped = 0;
        if running.has_failed {
            running.drop_early_lines(transcript).await?;
        }
        if !running.is_booted {
            self.chores(Cue::Boot, sight, transcript).await?;
            self.running().await?.is_booted = true;
        }
        self.chores(Cue::NewGame, sight, transcript).await?;
        if !dialect.confirms_commands() {
            let allowed = self.control.for_reading();
            let running = self.running().await?;
            running.link.ready(allowed).await.map_err(|error| blame(error, " before the first move"))?;
            running.is_starting = false;
        }
        Ok(())
    }
}

impl Running {
    async fn drop_early_lines(&mut self, transcript: &mut Transcript) -> Result<(), Fault> {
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

    /// The reply's text, or `None` for a refusal that is no fault.
    async fn await_reply(
        &mut self,
        prompt: &Prompt,
        dialect: &dyn Dialect,
        allowed: Duration,
        limit: Option<TimeControl>,
        transcript: &mut Transcript,
    ) -> Result<Option<Heard>, Fault> {
        let mut chatter = None;
        loop {
            let Heard { text, spent } = match self.link.receive(allowed).await {
                Ok(heard) => heard,
                Err(LinkError::Silent { unfinished }) => {
                    let silence = Silence { prompt, allowed, limit, chatter, unfinished };
                    self.owes_a_reply = true;
                    return Err(Fault::Player(
                        Reason::Timeout,
                        silence.explain(dialect, self.refused.as_deref()),
                    ));
                }
                Err(error) => {
                    return Err(blame(error, &format!(" while {} awaited a reply", name_of(prompt))));
                }
            };
            if text.is_empty() {
                continue;
            }
            transcript.heard(&text).await;
            let reply = match dialect.read(&text) {
                Reading::Success(reply) => Some(Heard { text: reply.to_owned(), spent }),
                Reading::Refusal(_) if prompt.expect == Expect::AnyReply => {
                    self.refused = Some(name_of(prompt));
                    None
                }
                Reading::Refusal(_) => {
                    let (command, form) = (name_of(prompt), dialect.reply_form());
                    let why = format!("refused {command} with {}; expected {form}", quote(&text));
                    return Err(Fault::Player(Reason::Protocol, why));
                }
                Reading::Chatter => {
                    chatter = Some(text);
                    continue;
                }
            };
            self.is_starting = false;
            return Ok(reply);
        }
    }
}

#[async_trait]
impl Player for Agent {
    async fn prepare(
        &mut self,
        sight: Sight<'_>,
        luck: Luck,
        transcript: &mut Transcript,
    ) -> Result<(), Fault> {
        self.luck = luck;
        let was_idle = self.running.as_ref().is_some_and(|running| running.link.is_restartable());
        match self.start_game(sight, transcript).await {
            // Leaving between games is no fault.
            Err(Fault::Player(Reason::Crash | Reason::Disconnect, why)) if was_idle => {
                transcript.note(&format!("the agent {why}, and is started again")).await;
                self.retire();
                self.start_game(sight, transcript).await
            }
            started => started,
        }
        .inspect_err(|_| self.running.iter_mut().for_each(|running| running.has_failed = true))
    }

    async fn choose(
        &mut self,
        cue: Cue,
        sight: Sight<'_>,
        clock: &Clock,
        transcript: &mut Transcript,
    ) -> Result<Heard, Fault> {
        let mut prompts = self.dialect.prompts(cue, sight, self.control.limit);
        let no_question = || Fault::Hall(Void("was asked for no move".to_owned()));
        let question = prompts.pop().ok_or_else(no_question)?;
        for prompt in prompts {
            self.chore(&prompt, transcript).await?;
        }
        let reply = self.exchange(&question, clock.left(), Some(self.control), transcript).await;
        if let Some(running) = &mut self.running {
            running.was_asked = true;
        }
        reply?.ok_or_else(no_question)
    }

    async fn inform(&mut self, cue: Cue, sight: Sight<'_>, transcript: &mut Transcript) -> Result<(), Fault> {
        let is_listening = self
            .running
            .as_ref()
            .is_some_and(|running| !running.has_failed || !running.link.is_restartable());
        if is_listening { self.chores(cue, sight, transcript).await } else { Ok(()) }
    }

    async fn leave(&mut self, forfeited: bool) -> LinkReport {
        let Some(running) = &mut self.running else { return LinkReport::default() };
        let report = running.link.take_report().await;
        running.has_failed |= forfeited;
        // A game that ended before it began may have left the agent in the middle of its briefing.
        let may_be_lost = !std::mem::take(&mut running.was_asked) && !self.dialect.confirms_commands();
        if running.has_failed || may_be_lost || !self.source.reuses_agents() {
            self.retire();
        }
        report
    }
}
