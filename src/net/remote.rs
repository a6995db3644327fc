//! An agent behind a client, charged for its thinking and not for the network.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::lag::Account;
use super::session::{MAILBOX_LIMIT, RELAYED_STDERR_LIMIT, Session, SessionCommand};
use super::wire::{LINE_LIMIT, Message, Next, RunId};
use crate::agent::connection::{AgentConnection, AgentError, AgentReport, Heard, Phase};
use crate::util::capped_log::CappedLog;
use crate::util::hall_clock::{Alarm, Moment};
use crate::util::lock;
use crate::util::text::one_line;

/// The most text in one message, which leaves room for JSON's escapes.
const CHUNK: usize = LINE_LIMIT / 8;
/// How long a finished game waits for an agent's standard error.
const LONGEST_REPORT: Duration = Duration::from_secs(1);

pub struct RemoteAgent {
    session: Arc<Session>,
    run: RunId,
    mailbox: mpsc::Receiver<Message>,
    /// A place kept in the session's queue, so that dropping the link can always stop the agent.
    close: Option<mpsc::OwnedPermit<SessionCommand>>,
    sent: u64,
    /// To go with the coming line.
    next: Option<Next>,
    /// The coming line went with the last, so the client gives it to the agent by itself.
    is_foretold: bool,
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
    account: Account,
    stderr: CappedLog,
    reported_at: Moment,
}

/// What a client says of its agent.
enum Word {
    Line(String),
    Status,
}

fn disconnected() -> AgentError {
    AgentError::Disconnected("lost its connection".to_owned())
}

impl RemoteAgent {
    pub async fn open(session: Arc<Session>) -> Result<Self, AgentError> {
        let (run, (mail, mailbox)) = (session.next_run(), mpsc::channel(MAILBOX_LIMIT));
        let opening = async {
            let close = session.orders.clone().reserve_owned().await.ok()?;
            session.orders.send(SessionCommand::Open(run, mail)).await.ok().map(|()| close)
        };
        let close = session
            .hall_clock
            .within(session.terms.reconnect, opening)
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
            is_foretold: false,
            alarm: Alarm::new(),
            sent_at: now,
            outages_at_send: Duration::ZERO,
            in_turn_after: 0,
            unanswered_probes: 0,
            stale_probes: 0,
            starting: true,
            ended: None,
            account: Account::new(session.terms.reconnect),
            stderr: CappedLog::new(RELAYED_STDERR_LIMIT),
            reported_at: session.hall_clock.hall_time(),
            session,
        })
    }

    async fn post(&mut self, message: Message) -> Result<(), AgentError> {
        let Session { orders, hall_clock, terms, .. } = &*self.session;
        let place = match orders.try_reserve() {
            Ok(place) => Some(place),
            Err(_) => {
                Box::pin(hall_clock.within(terms.reconnect, orders.reserve())).await.and_then(Result::ok)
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
        self.is_foretold = self.next.is_some();
        let (run, next) = (Some(self.run), self.next.take());
        self.post(Message::Line { run, text: text.to_owned(), after: None, us: None, next }).await
    }

    async fn probe(&mut self, ready: bool) -> Result<(), AgentError> {
        self.post(Message::Probe { run: self.run, ready }).await?;
        self.unanswered_probes += 1;
        Ok(())
    }

    /// The client's next word with the time that it claims, or `None` at `deadline`.
    async fn next_word(&mut self, deadline: Moment) -> Result<Option<(Word, Option<Duration>)>, AgentError> {
        while self.ended.is_none() {
            let Some(mail) = self.alarm.until(&self.session.hall_clock, deadline, self.mailbox.recv()).await
            else {
                return Ok(None);
            };
            if let Some(word) = self.open_mail(mail) {
                return Ok(Some(word));
            }
            if self.session.hall_clock.now() > deadline {
                break;
            }
        }
        self.ended.clone().map_or(Ok(None), Err)
    }

    fn open_mail(&mut self, mail: Option<Message>) -> Option<(Word, Option<Duration>)> {
        match mail {
            Some(Message::Line { text, after, us, .. }) => {
                let after = after.unwrap_or(self.sent);
                let us = us.map(|us| if after < self.sent { 0 } else { us });
                return (after >= self.in_turn_after)
                    .then(|| (Word::Line(text), us.map(Duration::from_micros)));
            }
            Some(Message::Status { us, stderr, .. }) => {
                self.stderr.push(stderr.as_bytes());
                if self.stale_probes > 0 {
                    self.stale_probes -= 1;
                    return None;
                }
                self.unanswered_probes = self.unanswered_probes.saturating_sub(1);
                return Some((Word::Status, Some(Duration::from_micros(us))));
            }
            Some(Message::Exited { detail, stuck, stderr, .. }) => {
                self.stderr.push(stderr.as_bytes());
                let detail = if detail.is_empty() { "exited".to_owned() } else { one_line(&detail, 200) };
                self.ended = Some(if stuck { AgentError::Stuck(detail) } else { AgentError::Exited(detail) });
            }
            Some(_) => {}
            None => self.ended = Some(disconnected()),
        }
        None
    }

    fn charge(&mut self, claimed: Option<Duration>) -> Duration {
        let now = self.session.hall_clock.now();
        let elapsed = now - self.sent_at;
        let Some(claimed) = claimed.filter(|_| self.session.is_relay) else { return elapsed };
        if std::mem::take(&mut self.starting) {
            self.sent_at = self.sent_at + elapsed.saturating_sub(claimed);
            return claimed;
        }
        let health = lock(&self.session.health);
        let outage = health.outages(now).saturating_sub(self.outages_at_send);
        self.account.charge(elapsed, claimed, health.round_trip(), outage)
    }

    /// Waits for the answers to all probes. Lines that come meanwhile are out of turn.
    async fn hear_probes_out(&mut self, time: Duration) -> Result<(), AgentError> {
        let deadline = self.session.hall_clock.now() + time;
        while self.unanswered_probes > 0 {
            if self.next_word(deadline).await?.is_none() || self.session.hall_clock.now() > deadline {
                return Err(self.silence());
            }
        }
        Ok(())
    }

    fn silence(&self) -> AgentError {
        if self.session.is_in_outage() { disconnected() } else { AgentError::Silent { unfinished: None } }
    }
}

#[async_trait]
impl AgentConnection for RemoteAgent {
    async fn send(&mut self, text: &str, _allowed: Duration) -> Result<(), AgentError> {
        if !std::mem::take(&mut self.is_foretold) {
            self.post_lines(text).await?;
        }
        self.sent += 1;
        self.sent_at = self.session.hall_clock.now();
        self.outages_at_send = lock(&self.session.health).outages(self.sent_at);
        self.stale_probes += std::mem::take(&mut self.unanswered_probes);
        self.account.settle();
        Ok(())
    }

    fn takes_next(&self) -> bool {
        self.session.takes_next
    }

    fn foretell(&mut self, sign: char, next: &str) {
        self.next = self.takes_next().then(|| Next { sign, text: next.to_owned() });
    }

    /// When the time seems to be up, asks the client how much of it the agent has really had.
    async fn receive(&mut self, allowed: Duration) -> Result<Heard, AgentError> {
        let last_chance = self.sent_at + allowed + self.account.most();
        let mut ask_at = self.sent_at + allowed;
        loop {
            let deadline = if self.unanswered_probes > 0 { last_chance } else { ask_at };
            let Some((word, claimed)) = self.next_word(deadline).await? else {
                if self.unanswered_probes > 0 || !self.session.is_relay {
                    return Err(self.silence());
                }
                Box::pin(self.probe(false)).await?;
                continue;
            };
            let spent = self.charge(claimed);
            match word {
                _ if spent > allowed => return Err(AgentError::Silent { unfinished: None }),
                Word::Line(text) => return Ok(Heard { text, spent }),
                Word::Status => ask_at = self.session.hall_clock.now() + (allowed - spent),
            }
        }
    }

    fn spent(&self) -> Duration {
        self.session.hall_clock.now() - self.sent_at
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        if self.session.is_relay {
            self.probe(true).await?;
            self.hear_probes_out(allowed + self.account.most()).await?;
            self.starting = false;
        }
        Ok(())
    }

    fn take_early_lines(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while let Ok(mail) = self.mailbox.try_recv() {
            if let Some((Word::Line(text), _)) = self.open_mail(Some(mail)) {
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
                // In real time, or an outage would keep a finished game from being stored.
                let _it_comes_with_the_next_game =
                    timeout(LONGEST_REPORT, self.hear_probes_out(Duration::MAX)).await;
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
                self.session.orders.try_send(SessionCommand::Send(Message::Idle { run: self.run }));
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
