//! One life of an agent behind the client, in a task of its own.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::sync::mpsc::error::TrySendError;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::agent::LocalAgents;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory, Phase};
use crate::game::clock::TimeControl;
use crate::net::wire::{Message, Next, RunId};
use crate::util::random::BotSeed;

/// The most messages that may wait for an agent. A large graph comes as a few thousand.
const INPUT_LIMIT: usize = 8192;
const LONGEST_HOLD: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub struct Starter {
    source: Arc<LocalAgents>,
    /// How long an agent may take to read what it is sent.
    patience: Duration,
    seed: u64,
    output: mpsc::Sender<Message>,
}

/// Dropping this stops the agent.
pub struct Run {
    input: mpsc::Sender<Message>,
    _task: AbortOnDropHandle<()>,
}

impl Run {
    /// Passes on a `Line`, a `Probe` or an `Idle`. Returns false if the agent is hopelessly behind.
    pub fn give(&self, message: Message) -> bool {
        !matches!(self.input.try_send(message), Err(TrySendError::Full(_)))
    }
}

pub fn exited(run: RunId, detail: &str) -> Message {
    Message::Exited { run, detail: detail.to_owned(), stuck: false, stderr: String::new() }
}

impl Starter {
    pub fn new(source: LocalAgents, control: TimeControl, seed: u64, output: mpsc::Sender<Message>) -> Self {
        Self { source: Arc::new(source), patience: control.for_reading(), seed, output }
    }

    pub fn start(&self, run: RunId) -> Run {
        let (input, queue) = mpsc::channel(INPUT_LIMIT);
        Run { input, _task: AbortOnDropHandle::new(tokio::spawn(self.clone().live(run, queue))) }
    }

    async fn live(self, run: RunId, input: mpsc::Receiver<Message>) {
        let (error, stderr) = match self.source.start(BotSeed { event: self.seed, game: run }).await {
            Ok(link) => {
                let mut life = Life { starter: &self, run, link, lines_given: 0, next: None, held: None };
                let Err(error) = life.relay(input).await else { return };
                life.let_go().await;
                (error, life.link.take_report().await.stderr)
            }
            Err(error) => (error, String::new()),
        };
        let (stuck, detail) = match error {
            AgentError::Silent { .. } => (true, "ran out of time".to_owned()),
            AgentError::Stuck(detail) => (true, detail),
            AgentError::Exited(detail) | AgentError::Disconnected(detail) | AgentError::Hall(detail) => {
                (false, detail)
            }
        };
        self.emit(Message::Exited { run, detail, stuck, stderr }).await;
    }

    async fn emit(&self, message: Message) {
        let _session_over = self.output.send(message).await;
    }
}

struct Life<'a> {
    starter: &'a Starter,
    run: RunId,
    link: Box<dyn AgentConnection>,
    lines_given: u64,
    next: Option<Next>,
    /// The answer on which `next` was given. It waits a moment for the answer to that, to travel with it.
    held: Option<Message>,
}

impl Life<'_> {
    async fn relay(&mut self, mut input: mpsc::Receiver<Message>) -> Result<(), AgentError> {
        loop {
            tokio::select! {
                heard = self.link.receive(Duration::MAX) => self.pass_on(heard?.text).await?,
                () = sleep(LONGEST_HOLD), if self.held.is_some() => self.let_go().await,
                message = input.recv() => match message {
                    Some(message) => self.obey(message).await?,
                    None => return Ok(()),
                },
            }
        }
    }

    async fn obey(&mut self, message: Message) -> Result<(), AgentError> {
        // What the agent has already said must not seem to follow from this message.
        for text in self.link.take_early_lines() {
            self.pass_on(text).await?;
        }
        self.let_go().await;
        match message {
            Message::Line { text, next, .. } => {
                self.give(&text).await?;
                self.next = next;
            }
            Message::Probe { run, ready } => {
                if ready {
                    // An agent that has stood still since its last game must run to read.
                    self.link.enter(Phase::Seated);
                    self.link.ready(self.starter.patience).await?;
                }
                let us = self.link.spent().as_micros() as u64;
                let stderr = self.link.take_report().await.stderr;
                self.starter.emit(Message::Status { run, us, stderr }).await;
            }
            Message::Idle { .. } => self.link.enter(Phase::Idle),
            _ => {}
        }
        Ok(())
    }

    async fn give(&mut self, text: &str) -> Result<(), AgentError> {
        self.link.send(text, self.starter.patience).await?;
        self.lines_given += 1;
        Ok(())
    }

    async fn pass_on(&mut self, text: String) -> Result<(), AgentError> {
        if text.is_empty() {
            return Ok(());
        }
        let next = self.next.take_if(|next| text.trim_start_matches('\u{feff}').starts_with(next.sign));
        let (after, us) = (Some(self.lines_given), Some(self.link.spent().as_micros() as u64));
        self.let_go().await;
        self.held = Some(Message::Line { run: Some(self.run), text, after, us, next: None });
        match next {
            Some(next) => self.give(&next.text).await?,
            None => self.let_go().await,
        }
        Ok(())
    }

    async fn let_go(&mut self) {
        if let Some(line) = self.held.take() {
            self.starter.emit(line).await;
        }
    }
}
