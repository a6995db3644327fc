//! An agent behind a client, charged for its thinking and not for the network.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::lag::Account;
use super::session::{MAILBOX_LIMIT, Order, RELAYED_STDERR_LIMIT, Session};
use crate::base::capped::CappedLog;
use crate::base::lock;
use crate::base::text::one_line;
use crate::link::{Heard, Link, LinkError, LinkReport, Phase};
use crate::pulse::{Alarm, Moment};
use crate::wire::{LINE_LIMIT, Message, Next, RunId};

/// The most text in one message, which leaves room for JSON's escapes.
const CHUNK: usize = LINE_LIMIT / 8;
/// How long a finished game waits for an agent's standard error.
const LONGEST_REPORT: Duration = Duration::from_secs(1);

pub struct RemoteLink {
    session: Arc<Session>,
    run: RunId,
    mailbox: mpsc::Receiver<Message>,
    /// A place kept in the session's queue, so that dropping the link can always stop the agent.
    close: Option<mpsc::OwnedPermit<Order>>,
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
    ended: Option<LinkError>,
    account: Account,
    stderr: CappedLog,
    reported_at: Moment,
}

/// What a client says of its agent.
enum Word {
    Line(String),
    Status,
}

fn disconnected() -> LinkError {
    LinkError::Disconnected("lost its connection".to_owned())
}

impl RemoteLink {
    pub async fn open(session: Arc<Session>) -> Result<Self, LinkError> {
        let (run, (mail, mailbox)) = (session.next_run(), mpsc::channel(MAILBOX_LIMIT));
        let opening = async {
            let close = session.orders.clone().reserve_owned().await.ok()?;
            session.orders.send(Order::Open(run, mail)).await.ok().map(|()| close)
        };
        let close = session
            .pulse
            .within(session.terms.reconnect, opening)
            .await
            .flatten()
            .ok_or_else(disconnected)?;
        let now = session.pulse.now();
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
            reported_at: session.pulse.hall_time(),
            session,
        })
    }

    async fn post(&mut self, message: Message) -> Result<(), LinkError> {
        let Session { orders, pulse, terms, .. } = &*self.session;
        let place = match orders.try_reserve() {
            Ok(place) => Some(place),
            Err(_) => Box::pin(pulse.within(terms.reconnect, orders.reserve())).await.and_then(Result::ok),
        };
        place.map(|place| place.send(Order::Send(message))).ok_or_else(disconnected)
    }

    async fn post_lines(&mut self, mut text: &str) -> Result<(), LinkError> {
        let head = |text: &str| memchr::memrchr(b'\n', text.as_bytes().get(..CHUNK)?);
        while let Some(end) = head(text) {
            self.post(Message::line(Some(self.run), &text[..end])).await?;
            (self.sent, text) = (self.sent + 1, &text[end + 1..]);
        }
        self.is_foretold = self.next.is_some();
        let (run, next) = (Some(self.run), self.next.take());
        self.post(Message::Line { run, text: text.to_owned(), after: None, us: None, next }).await
    }

    async fn probe(&mut self, ready: bool) -> Result<(), LinkError> {
        self.post(Message::Probe { run: self.run, ready }).await?;
        self.unanswered_probes += 1;
        Ok(())
    }

    /// The client's next word with the time that it claims, or `None` at `deadline`.
    async fn next_word(&mut self, deadline: Moment) -> Result<Option<(Word, Option<Duration>)>, LinkError> {
        while self.ended.is_none() {
            let Some(mail) = self.alarm.until(&self.session.pulse, deadline, self.mailbox.recv()).await
            else {
                return Ok(None);
            };
            if let Some(word) = self.open_mail(mail) {
                return Ok(Some(word));
            }
            if self.session.pulse.now() > deadline {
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
                self.ended = Some(if stuck { LinkError::Stuck(detail) } else { LinkError::Exited(detail) });
            }
            Some(_) => {}
            None => self.ended = Some(disconnected()),
        }
        None
    }

    fn charge(&mut self, claimed: Option<Duration>) -> Duration {
        let now = self.session.pulse.now();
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
    async fn hear_probes_out(&mut self, time: Duration) -> Result<(), LinkError> {
        let deadline = self.session.pulse.now() + time;
        while self.unanswered_probes > 0 {
            if self.next_word(deadline).await?.is_none() || self.session.pulse.now() > deadline {
                return Err(self.silence());
            }
        }
        Ok(())
    }

    fn silence(&self) -> LinkError {
        if self.session.is_in_outage() { disconnected() } else { LinkError::Silent { unfinished: None } }
    }
}

#[async_trait]
impl Link for RemoteLink {
    async fn send(&mut self, text: &str, _allowed: Duration) -> Result<(), LinkError> {
        if !std::mem::take(&mut self.is_foretold) {
            self.post_lines(text).await?;
        }
        self.sent += 1;
        self.sent_at = self.session.pulse.now();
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
    async fn receive(&mut self, allowed: Duration) -> Result<Heard, LinkError> {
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
                _ if spent > allowed => return Err(LinkError::Silent { unfinished: None }),
                Word::Line(text) => return Ok(Heard { text, spent }),
                Word::Status => ask_at = self.session.pulse.now() + (allowed - spent),
            }
        }
    }

    fn spent(&self) -> Duration {
        self.session.pulse.now() - self.sent_at
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), LinkError> {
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

    async fn take_report(&mut self) -> LinkReport {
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
            notes.push((self.session.pulse.hall_time(), summary));
        }
        self.reported_at = self.session.pulse.hall_time();
        LinkReport { stderr: self.stderr.take(), notes, flag, ..LinkReport::default() }
    }

    fn enter(&mut self, phase: Phase) {
        if phase == Phase::Idle && self.session.is_relay {
            let _then_it_runs_on = self.session.orders.try_send(Order::Send(Message::Idle { run: self.run }));
        }
    }

    fn is_restartable(&self) -> bool {
        self.session.is_relay
    }
}

impl Drop for RemoteLink {
    fn drop(&mut self) {
        if let Some(close) = self.close.take() {
            close.send(Order::Close(self.run));
        }
    }
}
