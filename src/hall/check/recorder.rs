//! Listens in on an agent's link, to tell afterwards what was last sent and what came back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;

use crate::agent::connection::{AgentConnection, AgentError, AgentFactory, AgentReport, Heard, Phase};
use crate::game::AgentSettings;
use crate::util::lock;
use crate::util::random::BotSeed;
use crate::util::text::{count, one_line};

/// The most lines kept of a command, of what came back, and of standard error.
const LINE_LIMIT: usize = 8;
const LINE_WIDTH: usize = 200;
const REMARK_LIMIT: usize = 16;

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
    pub remarks: Vec<String>,
    /// How often the agent has been started.
    pub lives: u32,
    /// The link has failed for another reason than silence.
    pub is_broken: bool,
}

/// A source whose links are recorded.
pub struct Recorder {
    source: Arc<dyn AgentFactory>,
    recording: Arc<Mutex<Recording>>,
}

impl Recorder {
    pub fn new(source: Arc<dyn AgentFactory>) -> Self {
        Self { source, recording: Arc::default() }
    }

    pub fn with<T>(&self, look: impl FnOnce(&mut Recording) -> T) -> T {
        look(&mut lock(&self.recording))
    }
}

#[async_trait]
impl AgentFactory for Recorder {
    async fn start(&self, bot_seed: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        self.with(|recording| {
            let (lives, remarks) = (recording.lives + 1, std::mem::take(&mut recording.remarks));
            *recording = Recording { lives, remarks, ..Recording::default() };
        });
        Ok(Box::new(RecordedConnection {
            link: self.source.start(bot_seed).await?,
            recording: self.recording.clone(),
        }))
    }

    fn agent_settings(&self) -> AgentSettings {
        self.source.agent_settings()
    }

    fn warn(&self, remark: String) {
        let remarks = &mut lock(&self.recording).remarks;
        if remarks.len() < REMARK_LIMIT && !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    fn reuses_agents(&self) -> bool {
        self.source.reuses_agents()
    }
}

struct RecordedConnection {
    link: Box<dyn AgentConnection>,
    recording: Arc<Mutex<Recording>>,
}

impl RecordedConnection {
    /// A link that fails may be dropped at once, so its standard error is saved here.
    async fn watch<T>(&mut self, result: Result<T, AgentError>) -> Result<T, AgentError> {
        if let Err(error) = &result {
            self.take_report().await;
            let mut recording = lock(&self.recording);
            match error {
                AgentError::Silent { unfinished } => {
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
        let sent = self.link.send(text, allowed).await;
        self.watch(sent).await
    }

    async fn receive(&mut self, allowed: Duration) -> Result<Heard, AgentError> {
        let heard = self.link.receive(allowed).await;
        if let Ok(heard) = &heard {
            let recording = &mut *lock(&self.recording);
            keep_last(&mut recording.last.received, &heard.text);
            keep_last(&mut recording.said, &heard.text);
        }
        self.watch(heard).await
    }

    fn spent(&self) -> Duration {
        self.link.spent()
    }

    async fn ready(&mut self, allowed: Duration) -> Result<(), AgentError> {
        let ready = self.link.ready(allowed).await;
        self.watch(ready).await
    }

    fn take_early_lines(&mut self) -> Vec<String> {
        self.link.take_early_lines()
    }

    async fn take_report(&mut self) -> AgentReport {
        let report = self.link.take_report().await;
        keep_last(&mut lock(&self.recording).stderr, &report.stderr);
        report
    }

    fn enter(&mut self, phase: Phase) {
        self.link.enter(phase);
    }

    fn say_farewell(&mut self, text: &str) {
        self.link.say_farewell(text);
    }

    fn is_restartable(&self) -> bool {
        self.link.is_restartable()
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
