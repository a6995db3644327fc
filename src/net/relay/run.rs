//! Runs an agent behind the client, from its start until it is stopped, in a task of its own.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::sync::mpsc::error::TrySendError;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;

use crate::agent::LocalAgents;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory, Phase};
use crate::net::wire::{Message, Next, RunId};
use crate::util::random::BotSeed;
use crate::util::short_text::ShortText;

/// The most messages that may wait for an agent. A large graph comes as a few thousand.
const INPUT_LIMIT: usize = 8192;
const LONGEST_HOLD: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub struct Starter {
    pub factory: Arc<LocalAgents>,
    /// How long an agent may take to read what it is sent.
    pub time_to_read: Duration,
    pub seed: u64,
    pub output: mpsc::Sender<Message>,
}

/// Dropping this stops the agent.
pub struct Run {
    input: mpsc::Sender<Message>,
    _task: AbortOnDropHandle<()>,
}

impl Run {
    /// `serve` gives the task that obeys the run's messages.
    pub fn new(serve: impl FnOnce(mpsc::Receiver<Message>) -> AbortOnDropHandle<()>) -> Self {
        let (input, queue) = mpsc::channel(INPUT_LIMIT);
        Self { input, _task: serve(queue) }
    }

    /// Passes on a `Line`, a `Probe` or an `Idle`. Returns false if the agent's queue is full.
    pub fn give(&self, message: Message) -> bool {
        !matches!(self.input.try_send(message), Err(TrySendError::Full(_)))
    }
}

pub fn exited(run: RunId, detail: &str) -> Message {
    Message::Exited { run, detail: detail.to_owned(), stuck: false, stderr: String::new() }
}

impl Starter {
    pub fn start(&self, run: RunId) -> Run {
        Run::new(|input| AbortOnDropHandle::new(tokio::spawn(self.clone().run_agent(run, input))))
    }

    pub async fn run_agent(self, run: RunId, input: mpsc::Receiver<Message>) {
        match self.factory.start(BotSeed { event: self.seed, game: run }).await {
            Ok(connection) => self.relay(run, connection, Vec::new(), input).await,
            Err(error) => self.report_exit(run, error, String::new()).await,
        }
    }

    pub async fn relay(
        &self,
        run: RunId,
        connection: Box<dyn AgentConnection>,
        said_early: Vec<ShortText>,
        input: mpsc::Receiver<Message>,
    ) {
        let mut relay =
            Relay { starter: self, run, connection, said_early, lines_given: 0, next: None, held: None };
        let Err(error) = relay.relay(input).await else { return };
        relay.send_held_line().await;
        self.report_exit(run, error, relay.connection.take_report().await.stderr).await;
    }

    pub async fn report_exit(&self, run: RunId, error: AgentError, stderr: String) {
        let stuck = matches!(error, AgentError::Timeout { .. } | AgentError::Stuck(_));
        self.emit(Message::Exited { run, detail: error.to_string(), stuck, stderr }).await;
    }

    async fn emit(&self, message: Message) {
        let _session_over = self.output.send(message).await;
    }
}

struct Relay<'a> {
    starter: &'a Starter,
    run: RunId,
    connection: Box<dyn AgentConnection>,
    /// What the agent said before this run. It is passed on after the first line, as from an agent that has just started.
    said_early: Vec<ShortText>,
    lines_given: u64,
    next: Option<Next>,
    /// The reply after which the agent was given `next`. It is held for a moment, so that both replies are sent together.
    held: Option<Message>,
}

impl Relay<'_> {
    async fn relay(&mut self, mut input: mpsc::Receiver<Message>) -> Result<(), AgentError> {
        loop {
            tokio::select! {
                line = self.connection.receive_or_time_out(Duration::MAX) => self.pass_on(line?.text).await?,
                () = sleep(LONGEST_HOLD), if self.held.is_some() => self.send_held_line().await,
                message = input.recv() => match message {
                    Some(message) => self.obey(message).await?,
                    None => return Ok(()),
                },
            }
        }
    }

    async fn obey(&mut self, message: Message) -> Result<(), AgentError> {
        // What the agent has already said must not seem to follow from this message.
        for text in self.connection.take_early_lines() {
            self.pass_on(text).await?;
        }
        self.send_held_line().await;
        match message {
            Message::Line { text, next, .. } => {
                self.give(&text).await?;
                self.next = next;
                for text in std::mem::take(&mut self.said_early) {
                    self.pass_on(text).await?;
                }
            }
            Message::Probe { run, ready } => {
                if ready {
                    // An agent that was paused after its last game must run again in order to read.
                    self.connection.enter(Phase::Seated);
                    self.connection.ready(self.starter.time_to_read).await?;
                }
                let us = self.connection.spent().as_micros() as u64;
                let stderr = self.connection.take_report().await.stderr;
                self.starter.emit(Message::Status { run, us, stderr }).await;
            }
            Message::Idle { .. } => self.connection.enter(Phase::Idle),
            _ => {}
        }
        Ok(())
    }

    async fn give(&mut self, text: &str) -> Result<(), AgentError> {
        self.connection.send(text, self.starter.time_to_read).await?;
        self.lines_given += 1;
        Ok(())
    }

    async fn pass_on(&mut self, text: ShortText) -> Result<(), AgentError> {
        if text.is_empty() {
            return Ok(());
        }
        let next = self.next.take_if(|next| text.trim_start_matches('\u{feff}').starts_with(next.sign));
        let (after, us) = (Some(self.lines_given), Some(self.connection.spent().as_micros() as u64));
        self.send_held_line().await;
        self.held = Some(Message::Line { run: Some(self.run), text, after, us, next: None });
        match next {
            Some(next) => self.give(&next.text).await?,
            None => self.send_held_line().await,
        }
        Ok(())
    }

    async fn send_held_line(&mut self) {
        if let Some(line) = self.held.take() {
            self.starter.emit(line).await;
        }
    }
}
