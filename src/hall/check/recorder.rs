//! Records an agent's connection, to tell afterwards what was last sent and what came back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;

use crate::agent::connection::{AgentConnection, AgentError, AgentFactory, AgentReport, Phase, TimedLine};
use crate::game::AgentSettings;
use crate::util::lock;
use crate::util::random::BotSeed;
use crate::util::short_text::ShortText;
use crate::util::text::{count, one_line};

/// The most lines kept of a command, of what came back, and of standard error.
const LINE_LIMIT: usize = 8;
const LINE_WIDTH: usize = 200;
const WARNING_LIMIT: usize = 16;

/// A command and the last lines that followed it, all made safe to show.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub sent: Vec<String>,
    pub received: Vec<String>,
    pub unfinished: Option<String>,
}

#[derive(Default)]
pub struct Recording {
    pub last: Exchange,
    /// The last lines that it has said since this was emptied, to whichever command.
    pub said: Vec<String>,
    /// The last lines of standard error in this game.
    pub stderr: Vec<String>,
    pub warnings: Vec<String>,
    /// The name that it gave when it was asked.
    pub name: Option<String>,
    /// How often the agent has been started.
    pub starts: u32,
    /// One of its processes has exited without being stopped by the hall.
    pub has_exited: bool,
    /// The connection has failed for another reason than a timeout.
    pub is_broken: bool,
}

/// A factory whose connections are recorded.
pub struct Recorder {
    factory: Arc<dyn AgentFactory>,
    recording: Arc<Mutex<Recording>>,
}

impl Recorder {
    pub fn new(factory: Arc<dyn AgentFactory>) -> Self {
        Self { factory, recording: Arc::default() }
    }

    pub fn with<T>(&self, look: impl FnOnce(&mut Recording) -> T) -> T {
        look(&mut lock(&self.recording))
    }
}

#[async_trait]
impl AgentFactory for Recorder {
    async fn start(&self, bot_seed: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        self.with(|recording| {
            let Recording { starts, warnings, has_exited, .. } = std::mem::take(recording);
            *recording = Recording { starts: starts + 1, warnings, has_exited, ..Recording::default() };
        });
        Ok(Box::new(RecordedConnection {
            connection: self.factory.start(bot_seed).await?,
            recording: self.recording.clone(),
        }))
    }

    fn agent_settings(&self) -> AgentSettings {
        self.factory.agent_settings()
    }

    fn warn(&self, warning: String) {
        let warnings = &mut lock(&self.recording).warnings;
        if warnings.len() < WARNING_LIMIT && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    fn reuses_agents(&self) -> bool {
        self.factory.reuses_agents()
    }
}

struct RecordedConnection {
    connection: Box<dyn AgentConnection>,
    recording: Arc<Mutex<Recording>>,
}

impl RecordedConnection {
    /// A connection that fails may be dropped at once, so its standard error is saved here.
    async fn watch<T>(&mut self, result: Result<T, AgentError>) -> Result<T, AgentError> {
        if let Err(error) = &result {
            self.take_report().await;
            let mut recording = lock(&self.recording);
            recording.has_exited |= matches!(error, AgentError::Exited(_) | AgentError::Disconnected(_));
            match error {
                AgentError::Timeout { unfinished } => {
                    recording.last.unfinished = unfinished.as_ref().map(|text| one_line(text, LINE_WIDTH));
                }
                _ => recording.is_broken = true,
            }
        }
        result
    }
}

#[async_trait]
impl AgentConnection for RecordedConnection {
    async fn send(&mut self, text: &str, allowed: Duration) -> Result<(), AgentError> {
        lock(&self.recording).last = Exchange { sent: first_lines(text), ..Exchange::default() };
        let sent = self.connection.send(text, allowed).await;
        self.watch(sent).await
    }

    async fn receive_or_time_out(&mut self, allowed: Duration) -> Result<TimedLine, AgentError> {
        let line = self.connection.receive_or_time_out(allowed).await;
        if let Ok(line) = &line {
            let recording = &mut *lock(&self.recording);
            keep_last(&mut recording.last.received, &line.text);
            keep_last(&mut recording.said, &line.text);
        }
        self.watch(line).await
    }

    fn spent(&self) -> Duration {
        self.connection.spent()
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        let ready = self.connection.ready(allowed).await;
        self.watch(ready).await
    }

    fn take_early_lines(&mut self) -> Vec<ShortText> {
        self.connection.take_early_lines()
    }

    async fn take_report(&mut self) -> AgentReport {
        let report = self.connection.take_report().await;
        keep_last(&mut lock(&self.recording).stderr, &report.stderr);
        report
    }

    fn enter(&mut self, phase: Phase) {
        self.connection.enter(phase);
    }

    fn is_paused_off_turn(&mut self) -> bool {
        self.connection.is_paused_off_turn()
    }

    fn send_last_line(&mut self, text: &str) {
        self.connection.send_last_line(text);
    }

    fn is_restartable(&self) -> bool {
        self.connection.is_restartable()
    }
}

fn first_lines(text: &str) -> Vec<String> {
    let mut lines = text.lines();
    let mut first: Vec<_> = lines.by_ref().take(LINE_LIMIT).map(|line| one_line(line, LINE_WIDTH)).collect();
    if let more @ 1.. = lines.count() {
        first.push(format!("[and {}]", count(more, "more line")));
    }
    first
}

fn keep_last(kept: &mut Vec<String>, text: &str) {
    kept.extend(text.lines().filter(|line| !line.trim().is_empty()).map(|line| one_line(line, LINE_WIDTH)));
    kept.drain(..kept.len().saturating_sub(LINE_LIMIT));
}
