//! An agent behind a client, charged for its thinking and not for the network.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::lag::LagAccount;
use super::session::{MAILBOX_LIMIT, RELAYED_STDERR_LIMIT, Session, SessionCommand};
use super::wire::{LINE_LIMIT, Message, Next, RunId};
use crate::agent::connection::{AgentConnection, AgentError, AgentReport, Phase, TimedLine};
use crate::util::capped_log::CappedLog;
use crate::util::hall_clock::{Alarm, Moment};
use crate::util::lock;
use crate::util::short_text::ShortText;
use crate::util::text::one_line;

/// The most text in one message, which leaves room for JSON's escapes.
const CHUNK: usize = LINE_LIMIT / 8;
/// How long a finished game waits for an agent's standard error.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);

pub struct RemoteAgent {
    session: Arc<Session>,
    run: RunId,
    mailbox: mpsc::Receiver<Message>,
    /// A place kept in the session's queue, so that dropping the connection can always stop the agent.
    close: Option<mpsc::OwnedPermit<SessionCommand>>,
    sent: u64,
    /// The line that is sent ahead, together with the coming one.
    next: Option<Next>,
    /// The coming line was sent ahead, so the client gives it to the agent by itself.
    was_sent_ahead: bool,
    alarm: Alarm,
    sent_at: Moment,
    outages_at_send: Duration,
    /// Lines that the agent said before it had been sent this many are out of turn.
    in_turn_after: u64,
    unanswered_probes: u32,
    /// Probes from before the last send, whose answers are about an earlier stopwatch.
    stale_probes: u32,
    /// The client may still be starting the agent, which is nobody's thinking time.
    starting: bool,
    ended: Option<AgentError>,
    account: LagAccount,
    stderr: CappedLog,
    reported_at: Moment,
}

fn disconnected() -> AgentError {
    AgentError::Disconnected("lost its connection".to_owned())
}

impl RemoteAgent {
    pub async fn open(session: Arc<Session>) -> Result<Self, AgentError> {
        let (run, (incoming, mailbox)) = (session.next_run(), mpsc::channel(MAILBOX_LIMIT));
        let opening = async {
            let close = session.commands.clone().reserve_owned().await.ok()?;
            session.commands.send(SessionCommand::Open(run, incoming)).await.ok().map(|()| close)
        };
        let close = session
            .hall_clock
            .within(session.settings.reconnect, opening)
            .await
            .flatten()
            .ok_or_else(disconnected)?;
        let now = session.hall_clock.now();
        Ok(Self {
            run,
            mailbox,
            close: Some(close),
            sent: 0,
            next: None,
            was_sent_ahead: false,
            alarm: Alarm::new(),
            sent_at: now,
            outages_at_send: Duration::ZERO,
            in_turn_after: 0,
            unanswered_probes: 0,
            stale_probes: 0,
            starting: true,
            ended: None,
            account: LagAccount::new(session.settings.reconnect),
            stderr: CappedLog::new(RELAYED_STDERR_LIMIT),
            reported_at: session.hall_clock.hall_time(),
            session,
        })
    }

    /// This and `next_line` do the work of `AgentConnection`, for a caller that knows this type.
    pub async fn send_text(&mut self, text: &str) -> Result<(), AgentError> {
        if !std::mem::take(&mut self.was_sent_ahead) {
            self.post_lines(text).await?;
        }
        self.sent += 1;
        self.sent_at = self.session.hall_clock.now();
        self.outages_at_send = lock(&self.session.health).outages(self.sent_at);
        self.stale_probes += std::mem::take(&mut self.unanswered_probes);
        self.account.settle();
        Ok(())
    }

    /// When the time seems to be up, asks the client how much of it the agent has really had.
    pub async fn next_line(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        let final_deadline = self.sent_at + allowed + self.account.most();
        let mut ask_at = self.sent_at + allowed;
        loop {
            let deadline = if self.unanswered_probes > 0 { final_deadline } else { ask_at };
            let Some(message) = self.next_message(deadline).await? else {
                if self.unanswered_probes > 0 || !self.session.is_relay {
                    return Err(self.timeout_or_disconnect());
                }
                Box::pin(self.probe(false)).await?;
                continue;
            };
            let (text, claimed_us) = match message {
                // A line that the agent wrote before the last send took none of this turn's time.
                Message::Line { text, after: Some(after), us, .. } if after < self.sent => {
                    (Some(text), us.map(|_| 0))
                }
                Message::Line { text, us, .. } => (Some(text), us),
                Message::Status { us, .. } => (None, Some(us)),
                _ => continue,
            };
            let spent = self.charge(claimed_us);
            match text {
                _ if spent > allowed => return Err(AgentError::Timeout { unfinished: None }),
                Some(text) => return Ok(TimedLine { text, spent }),
                None => ask_at = self.session.hall_clock.now() + (allowed - spent),
            }
        }
    }

    async fn post(&mut self, message: Message) -> Result<(), AgentError> {
        let Session { commands, hall_clock, settings, .. } = &*self.session;
        let place = match commands.try_reserve() {
            Ok(place) => Some(place),
            Err(_) => {
                Box::pin(hall_clock.within(settings.reconnect, commands.reserve())).await.and_then(Result::ok)
            }
        };
        place.map(|place| place.send(SessionCommand::Send(message))).ok_or_else(disconnected)
    }

    async fn post_lines(&mut self, mut text: &str) -> Result<(), AgentError> {
        let head = |text: &str| memchr::memrchr(b'\n', text.as_bytes().get(..CHUNK)?);
        while let Some(end) = head(text) {
            self.post(Message::line(Some(self.run), &text[..end])).await?;
            (self.sent, text) = (self.sent + 1, &text[end + 1..]);
        }
        self.was_sent_ahead = self.next.is_some();
        let (run, next) = (Some(self.run), self.next.take());
        self.post(Message::Line { run, text: text.into(), after: None, us: None, next }).await
    }

    async fn probe(&mut self, ready: bool) -> Result<(), AgentError> {
        self.post(Message::Probe { run: self.run, ready }).await?;
        self.unanswered_probes += 1;
        Ok(())
    }

    /// The client's next `Line` or `Status`, or `None` at `deadline`.
    async fn next_message(&mut self, deadline: Moment) -> Result<Option<Message>, AgentError> {
        while self.ended.is_none() {
            let Some(message) =
                self.alarm.until(&self.session.hall_clock, deadline, self.mailbox.recv()).await
            else {
                return Ok(None);
            };
            if self.note_message(message.as_ref()) {
                return Ok(message);
            }
            if self.session.hall_clock.now() > deadline {
                break;
            }
        }
        self.ended.clone().map_or(Ok(None), Err)
    }

    /// Returns whether `message` is a line or a status that answers the last send. `None` means that the session has ended.
    fn note_message(&mut self, message: Option<&Message>) -> bool {
        match message {
            Some(Message::Line { after, .. }) => return after.unwrap_or(self.sent) >= self.in_turn_after,
            Some(Message::Status { stderr, .. }) => {
                self.stderr.push(stderr.as_bytes());
                if self.stale_probes == 0 {
                    self.unanswered_probes = self.unanswered_probes.saturating_sub(1);
                    return true;
                }
                self.stale_probes -= 1;
            }
            Some(Message::Exited { detail, stuck, stderr, .. }) => {
                self.stderr.push(stderr.as_bytes());
                let detail = if detail.is_empty() { "exited".to_owned() } else { one_line(detail, 200) };
                self.ended =
                    Some(if *stuck { AgentError::Stuck(detail) } else { AgentError::Exited(detail) });
            }
            Some(_) => {}
            None => self.ended = Some(disconnected()),
        }
        false
    }

    /// The time that the agent is charged, given the microseconds that its client says it has had.
    fn charge(&mut self, claimed_us: Option<u64>) -> Duration {
        let now = self.session.hall_clock.now();
        let elapsed = now - self.sent_at;
        let Some(claimed) = claimed_us.filter(|_| self.session.is_relay).map(Duration::from_micros) else {
            return elapsed;
        };
        if std::mem::take(&mut self.starting) {
            self.sent_at = self.sent_at + elapsed.saturating_sub(claimed);
            return claimed;
        }
        let health = lock(&self.session.health);
        let outage = health.outages(now).saturating_sub(self.outages_at_send);
        self.account.charge(elapsed, claimed, health.round_trip(), outage)
    }

    /// Waits for the answers to all probes. Lines that come meanwhile are out of turn.
    async fn await_probe_answers(&mut self, time: Duration) -> Result<(), AgentError> {
        let deadline = self.session.hall_clock.now() + time;
        while self.unanswered_probes > 0 {
            if self.next_message(deadline).await?.is_none() || self.session.hall_clock.now() > deadline {
                return Err(self.timeout_or_disconnect());
            }
        }
        Ok(())
    }

    fn timeout_or_disconnect(&self) -> AgentError {
        if self.session.is_in_outage() { disconnected() } else { AgentError::Timeout { unfinished: None } }
    }
}

#[async_trait]
impl AgentConnection for RemoteAgent {
    async fn send(&mut self, text: &str, _allowed: Duration) -> Result<(), AgentError> {
        self.send_text(text).await
    }

    fn takes_next(&self) -> bool {
        self.session.takes_next
    }

    fn send_ahead(&mut self, sign: char, next: &str) {
        self.next = self.takes_next().then(|| Next { sign, text: next.into() });
    }

    async fn receive_or_time_out(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        self.next_line(allowed).await
    }

    fn spent(&self) -> Duration {
        self.session.hall_clock.now() - self.sent_at
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        if self.session.is_relay {
            self.probe(true).await?;
            self.await_probe_answers(allowed + self.account.most()).await?;
            self.starting = false;
        }
        Ok(())
    }

    fn take_early_lines(&mut self) -> Vec<ShortText> {
        let mut lines = Vec::new();
        while let Ok(message) = self.mailbox.try_recv() {
            if self.note_message(Some(&message))
                && let Message::Line { text, .. } = message
            {
                lines.push(text);
            }
        }
        self.in_turn_after = self.sent + 1;
        lines
    }

    async fn take_report(&mut self) -> AgentReport {
        let mut notes = lock(&self.session.health).notes_since(self.reported_at);
        let mut flag = None;
        if self.session.is_relay {
            if self.ended.is_none() && !self.session.is_in_outage() && self.probe(false).await.is_ok() {
                // This waits in real time, because the session's clock stops in an outage, which would keep a finished game from being stored.
                let _it_comes_with_the_next_game =
                    timeout(REPORT_TIMEOUT, self.await_probe_answers(Duration::MAX)).await;
            }
            let (summary, is_suspicious) = self.account.close(&lock(&self.session.health));
            flag = is_suspicious.then(|| summary.clone());
            notes.push((self.session.hall_clock.hall_time(), summary));
        }
        self.reported_at = self.session.hall_clock.hall_time();
        AgentReport { stderr: self.stderr.take(), notes, flag, ..AgentReport::default() }
    }

    fn enter(&mut self, phase: Phase) {
        if phase == Phase::Idle && self.session.is_relay {
            let _then_it_runs_on =
                self.session.commands.try_send(SessionCommand::Send(Message::Idle { run: self.run }));
        }
    }

    fn is_restartable(&self) -> bool {
        self.session.is_relay
    }
}

impl Drop for RemoteAgent {
    fn drop(&mut self) {
        if let Some(close) = self.close.take() {
            close.send(SessionCommand::Close(self.run));
        }
    }
}
