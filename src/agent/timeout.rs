//! Times an agent that runs on this machine, and decides when it has run out of time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use futures::FutureExt;

use super::confine::{Activity, Confinement, Core, ProcessControl};
use super::connection::{AgentConnection, AgentError, AgentReport, Phase, TimedLine};
use crate::util::hall_clock::{Alarm, HallClock, Moment};
use crate::util::resource_usage::ResourceUsage;
use crate::util::short_text::ShortText;

/// The most lines and bytes taken from an agent that talks out of turn, each time that it is asked.
const EARLY_LINE_LIMIT: usize = 8 * 1024;
const EARLY_BYTE_LIMIT: usize = 128 * 1024;
/// An agent is not charged for waiting for a core, up to this many times its limit.
const CORE_WAIT_LIMIT: u32 = 20;
/// So soon after an agent's last line, a stray line may as well come just after a look for it as just before.
const QUICK_ROUND: Duration = Duration::from_micros(100);

/// An agent's input and output, without any limit on time.
pub trait Pipe: Send + Sync + 'static {
    fn send(&mut self, text: &str) -> impl Future<Output = Result<(), AgentError>> + Send;

    /// Cancel safe.
    fn receive(&mut self) -> impl Future<Output = Result<ShortText, AgentError>> + Send;

    /// Whether any further line would have to be read from the operating system.
    fn needs_a_read(&self) -> bool {
        false
    }

    /// Waits until the agent has read all that it was sent.
    fn ready(&mut self) -> impl Future<Output = Result<(), AgentError>> + Send {
        async { Ok(()) }
    }

    fn send_last_line(&mut self, _text: &str) {}

    /// What the agent has failed to do while `send` or `ready` wait.
    fn describe_stall(&self) -> String {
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

    /// Pauses and resumes the agent's process, if it has one.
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

pub struct TimedPipe<P> {
    pipe: P,
    hall_clock: HallClock,
    alarm: Alarm,
    sent_at: Moment,
    /// When its last line was received, unless it has been woken since. The hall's clock would not do, since it can
    /// stand still.
    heard_at: Option<Instant>,
    has_talked_out_of_turn: bool,
    confinement: Arc<Confinement>,
    takes_core: bool,
    /// The core that it has to itself during a game, if agents are pinned.
    core: Option<Core>,
    /// It has been sent nothing since it was stopped between games.
    was_idle: bool,
}

impl<P: Pipe> TimedPipe<P> {
    pub fn new(pipe: P, hall_clock: HallClock) -> Self {
        Self {
            pipe,
            alarm: Alarm::new(),
            sent_at: hall_clock.now(),
            heard_at: None,
            has_talked_out_of_turn: false,
            hall_clock,
            confinement: Arc::default(),
            takes_core: false,
            core: None,
            was_idle: false,
        }
    }

    pub(super) fn confined(self, confinement: Arc<Confinement>, takes_core: bool) -> Self {
        Self { confinement, takes_core, ..self }
    }

    /// This and `next_line` do the work of `AgentConnection`, for a caller that knows this type.
    pub async fn send_text(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError> {
        self.wake();
        if std::mem::take(&mut self.was_idle) {
            // It may have been stopped before it read how its last game ended. If it got that together with this,
            // whatever it does after a game would fall in its first move.
            self.ready(allowed).await?;
        }
        let sent = self.hall_clock.within(allowed, self.pipe.send(text)).await;
        self.sent_at = self.hall_clock.now();
        sent.unwrap_or_else(|| Err(AgentError::Stuck(self.pipe.describe_stall())))
    }

    pub async fn next_line(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        // An agent that floods must not keep other games from their turn on this thread.
        tokio::task::consume_budget().await;
        let mut core_wait = Duration::ZERO;
        let line = loop {
            let deadline = self.sent_at + allowed + core_wait;
            let line = self.alarm.until(&self.hall_clock, deadline, self.pipe.receive()).await.transpose()?;
            let before = std::mem::replace(&mut core_wait, self.core_wait(allowed));
            if line.is_some() || core_wait <= before {
                break line;
            }
        };
        self.heard_at = line.is_some().then(Instant::now);
        let reply = line.map(|text| TimedLine {
            text,
            spent: self.spent().saturating_sub(self.pipe.waited() + core_wait),
        });
        let in_time = reply.filter(|reply| reply.spent <= allowed);
        in_time.ok_or_else(|| AgentError::Timeout { unfinished: self.pipe.unfinished_line() })
    }

    fn wake(&mut self) {
        self.heard_at = None;
        if let Some(process_control) = self.pipe.process_control() {
            self.core.iter().for_each(|core| process_control.pin(core));
            process_control.enter(Activity::Working(Instant::now()));
        }
    }

    /// The part of its time in which other programs kept the agent from a core.
    fn core_wait(&mut self, allowed: Duration) -> Duration {
        let delay =
            self.pipe.process_control().map(|process_control| process_control.delay()).unwrap_or_default();
        delay.min(allowed.saturating_mul(CORE_WAIT_LIMIT))
    }
}

#[async_trait]
impl<P: Pipe> AgentConnection for TimedPipe<P> {
    async fn send(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError> {
        self.send_text(text, allowed).await
    }

    async fn receive_or_time_out(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        self.next_line(allowed).await
    }

    fn spent(&self) -> Duration {
        self.hall_clock.now() - self.sent_at
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        let ready = self.hall_clock.within(allowed, self.pipe.ready()).await;
        ready.unwrap_or_else(|| Err(AgentError::Stuck(self.pipe.describe_stall())))
    }

    fn take_early_lines(&mut self) -> Vec<ShortText> {
        // The look would be a third of the system calls of a move between agents that answer at once.
        let is_quick = self.heard_at.is_some_and(|heard_at| heard_at.elapsed() < QUICK_ROUND);
        if is_quick && !self.has_talked_out_of_turn && self.pipe.needs_a_read() {
            return Vec::new();
        }
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while lines.len() < EARLY_LINE_LIMIT
            && bytes < EARLY_BYTE_LIMIT
            && let Some(Ok(line)) = tokio::task::unconstrained(self.pipe.receive()).now_or_never()
        {
            bytes += line.len();
            lines.push(line);
            self.has_talked_out_of_turn = true;
        }
        lines
    }

    fn send_last_line(&mut self, text: &str) {
        self.pipe.send_last_line(text);
    }

    async fn take_report(&mut self) -> AgentReport {
        let mut stderr = self.pipe.take_stderr().await;
        if let Some(excess) = self.pipe.process_control().and_then(|control| control.excess()) {
            stderr += &format!("\n[the agent {excess}]\n");
        }
        AgentReport { stderr, usage: self.pipe.take_usage(), ..AgentReport::default() }
    }

    fn may_ponder(&self) -> bool {
        !self.confinement.stops_pondering
    }

    fn is_paused_off_turn(&mut self) -> bool {
        self.pipe.process_control().is_some_and(|process_control| process_control.stops_off_turn())
    }

    fn enter(&mut self, phase: Phase) {
        match phase {
            Phase::Seated if self.takes_core && self.core.is_none() => {
                self.core = self.confinement.take_core()
            }
            Phase::Seated | Phase::Waiting => {}
            Phase::Idle => (self.core, self.was_idle) = (None, true),
        }
        self.heard_at = self.heard_at.filter(|_| phase == Phase::Waiting);
        let time_to_read = self.pipe.time_to_read();
        let Some(process_control) = self.pipe.process_control() else { return };
        process_control.enter(match phase {
            Phase::Seated => Activity::Working(Instant::now()),
            // What the agent does while it reads does not count as pondering.
            Phase::Waiting => Activity::Waiting(self.heard_at.unwrap_or_else(Instant::now) + time_to_read),
            Phase::Idle => Activity::Idle,
        });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use tokio::process::Command;
    use tokio::sync::oneshot;
    use tokio::time::{sleep, timeout};
    use tokio_util::task::TaskTracker;

    use super::super::process::{Child, Log, ProcessPipe};
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    async fn agent_that_has_said(text: &str) -> TimedPipe<ProcessPipe> {
        let child = Child::spawn(Command::new("cat"), &Log::new(), &TaskTracker::new()).unwrap();
        let mut agent = TimedPipe::new(ProcessPipe::new(child, oneshot::channel().0), HallClock::start());
        agent.send(text, PATIENCE).await.unwrap();
        assert_eq!(agent.next_line(PATIENCE).await.unwrap().text, "reply");
        agent
    }

    /// Has the agent write a line unasked, and waits until a look finds it.
    async fn assert_stray_line_is_found(agent: &mut TimedPipe<ProcessPipe>) {
        agent.pipe.send("in the pipe").await.unwrap();
        let found = async {
            loop {
                match agent.take_early_lines() {
                    lines if lines.is_empty() => sleep(Duration::from_millis(1)).await,
                    lines => break lines,
                }
            }
        };
        assert_eq!(timeout(PATIENCE, found).await.unwrap(), ["in the pipe"]);
    }

    #[tokio::test]
    async fn an_agent_that_has_talked_out_of_turn_is_looked_at_however_quick_the_round() {
        let mut agent = agent_that_has_said("reply\nalready read").await;
        // From here on, no time has passed since its last line.
        agent.heard_at = Some(Instant::now() + 2 * PATIENCE);
        assert_eq!(agent.take_early_lines(), ["already read"]);
        assert_stray_line_is_found(&mut agent).await;
    }

    #[tokio::test]
    async fn any_agent_is_looked_at_after_an_ordinary_round() {
        assert_stray_line_is_found(&mut agent_that_has_said("reply").await).await;
    }
}
