//! Puts a stopwatch on an agent that runs on this machine.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::FutureExt;

use super::confine::{Confinement, Core, ProcessControl};
use super::connection::{AgentConnection, AgentError, AgentReport, Heard, Phase};
use crate::util::hall_clock::{Alarm, HallClock, Moment};
use crate::util::resource_usage::ResourceUsage;

/// The most lines and bytes taken from an agent that talks out of turn, each time that it is asked.
const EARLY_LINE_LIMIT: usize = 8 * 1024;
const EARLY_BYTE_LIMIT: usize = 128 * 1024;
/// An agent is excused for waiting for a core, up to this many times its limit.
const EXCUSE_LIMIT: u32 = 20;

/// An agent's input and output, without any limit on time.
pub trait Pipe: Send + Sync {
    fn send(&mut self, text: &str) -> impl Future<Output = Result<(), AgentError>> + Send;

    /// Cancel safe.
    fn receive(&mut self) -> impl Future<Output = Result<String, AgentError>> + Send;

    /// Waits until the agent has read all that it was sent.
    fn ready(&mut self) -> impl Future<Output = Result<(), AgentError>> + Send {
        async { Ok(()) }
    }

    fn say_farewell(&mut self, _text: &str) {}

    /// What the agent has failed to do while `send` or `ready` wait.
    fn holdup(&self) -> String {
        "did not read its input".to_owned()
    }

    /// How long the last line had been complete before the pipe could be sure of it.
    fn waited(&self) -> Duration {
        Duration::ZERO
    }

    /// Output that lacks a line end so far.
    fn unfinished_line(&self) -> Option<String> {
        None
    }

    /// How long the agent is left running to read one message, so that it does not get the next one with it.
    fn time_to_read(&self) -> Duration {
        Duration::ZERO
    }

    /// The hold on its process, while it has one.
    fn process_control(&mut self) -> Option<&mut ProcessControl> {
        None
    }

    fn take_usage(&mut self) -> ResourceUsage {
        self.process_control().map(ProcessControl::take_usage).unwrap_or_default()
    }

    fn take_stderr(&mut self) -> impl Future<Output = String> + Send {
        async { String::new() }
    }
}

pub struct Timed<P> {
    pipe: P,
    hall_clock: HallClock,
    alarm: Alarm,
    sent_at: Moment,
    confinement: Arc<Confinement>,
    /// Its own while it is in a game, if agents are pinned.
    core: Option<Core>,
    /// It has been sent nothing since it was stopped between games.
    was_idle: bool,
}

impl<P: Pipe> Timed<P> {
    pub fn new(pipe: P, hall_clock: HallClock) -> Self {
        Self {
            pipe,
            alarm: Alarm::new(),
            sent_at: hall_clock.now(),
            hall_clock,
            confinement: Arc::default(),
            core: None,
            was_idle: false,
        }
    }

    pub(super) fn confined(self, confinement: Arc<Confinement>) -> Self {
        Self { confinement, ..self }
    }

    fn wake(&mut self) {
        if let Some(process_control) = self.pipe.process_control() {
            self.core.iter().for_each(|core| process_control.pin(core));
            process_control.work();
        }
    }

    /// The part of its time in which other programs kept the agent from a core.
    fn excused(&mut self, allowed: Duration) -> Duration {
        let delay =
            self.pipe.process_control().map(|process_control| process_control.delay()).unwrap_or_default();
        delay.min(allowed.saturating_mul(EXCUSE_LIMIT))
    }
}

#[async_trait]
impl<P: Pipe> AgentConnection for Timed<P> {
    async fn send(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError> {
        self.wake();
        if std::mem::take(&mut self.was_idle) {
            // It may have been stopped before it read how its last game ended. If it got that together with this,
            // whatever it does after a game would fall in its first move.
            self.ready(allowed).await?;
        }
        let sent = self.hall_clock.within(allowed, self.pipe.send(text)).await;
        self.sent_at = self.hall_clock.now();
        sent.unwrap_or_else(|| Err(AgentError::Stuck(self.pipe.holdup())))
    }

    async fn receive(&mut self, allowed: Duration) -> Result<Heard, AgentError> {
        // An agent that floods must not keep other games from their turn on this thread.
        tokio::task::consume_budget().await;
        let mut excused = Duration::ZERO;
        let line = loop {
            let deadline = self.sent_at + allowed + excused;
            let line = self.alarm.until(&self.hall_clock, deadline, self.pipe.receive()).await.transpose()?;
            let before = std::mem::replace(&mut excused, self.excused(allowed));
            if line.is_some() || excused <= before {
                break line;
            }
        };
        let heard =
            line.map(|text| Heard { text, spent: self.spent().saturating_sub(self.pipe.waited() + excused) });
        let in_time = heard.filter(|heard| heard.spent <= allowed);
        in_time.ok_or_else(|| AgentError::Silent { unfinished: self.pipe.unfinished_line() })
    }

    fn spent(&self) -> Duration {
        self.hall_clock.now() - self.sent_at
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        let ready = self.hall_clock.within(allowed, self.pipe.ready()).await;
        ready.unwrap_or_else(|| Err(AgentError::Stuck(self.pipe.holdup())))
    }

    fn take_early_lines(&mut self) -> Vec<String> {
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while lines.len() < EARLY_LINE_LIMIT
            && bytes < EARLY_BYTE_LIMIT
            && let Some(Ok(line)) = tokio::task::unconstrained(self.pipe.receive()).now_or_never()
        {
            bytes += line.len();
            lines.push(line);
        }
        lines
    }

    fn say_farewell(&mut self, text: &str) {
        self.pipe.say_farewell(text);
    }

    async fn take_report(&mut self) -> AgentReport {
        let mut stderr = self.pipe.take_stderr().await;
        stderr.extend(
            self.pipe
                .process_control()
                .and_then(|process_control| process_control.excess())
                .map(|excess| format!("\n[the agent {excess}]\n")),
        );
        AgentReport { stderr, usage: self.pipe.take_usage(), ..AgentReport::default() }
    }

    fn may_ponder(&self) -> bool {
        !self.confinement.stops_pondering()
    }

    fn enter(&mut self, phase: Phase) {
        match phase {
            Phase::Seated => self.core = self.core.take().or_else(|| self.confinement.take_core()),
            Phase::Waiting => {}
            Phase::Idle => (self.core, self.was_idle) = (None, true),
        }
        let grace = self.pipe.time_to_read();
        let Some(process_control) = self.pipe.process_control() else { return };
        match phase {
            Phase::Seated => process_control.work(),
            Phase::Waiting => process_control.wait(grace),
            Phase::Idle => process_control.rest(),
        }
    }
}
