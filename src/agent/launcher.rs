//! Starts agents a few at a time, and sees the last of them out.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::bot::BotPipe;
use super::os;
use super::process::{Child, Log, ProcessPipe};
use super::spec::{AgentSpec, Runner};
use super::team::{Manners, TeamPipe};
use super::timed::{Pipe, Timed};
use crate::base::chance::Luck;
use crate::clock::Limit;
use crate::games::Hints;
use crate::link::{Link, LinkError, Source};
use crate::pulse::Pulse;

/// The longest that one slow starter holds up the next.
const LONGEST_TURN: Duration = Duration::from_millis(300);
const LONGEST_FAREWELL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Launcher {
    pulse: Pulse,
    pub(super) manners: Manners,
    /// A hundred interpreters starting at once would starve the agents that are already playing.
    turns: Arc<Semaphore>,
    children: TaskTracker,
}

impl Launcher {
    pub fn new(pulse: Pulse, manners: Manners) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { pulse, manners, turns: Arc::new(Semaphore::new(cores)), children: TaskTracker::new() }
    }

    pub fn source(&self, mut spec: AgentSpec, limit: Limit, hints: &Hints) -> LocalSource {
        if let Runner::Bot(bot) = &mut spec.runner {
            bot.take_hints(hints);
        }
        LocalSource { launcher: self.clone(), spec, limit }
    }

    /// Waits until every agent that has been stopped is gone.
    pub async fn see_out(&self) {
        self.children.close();
        let _the_rest_are_killed_on_exit = timeout(LONGEST_FAREWELL, self.children.wait()).await;
    }

    /// Waits for a turn to start a process. The turn ends when the sender is dropped.
    pub(super) async fn take_turn(&self) -> oneshot::Sender<()> {
        let turn = self.turns.clone().acquire_owned().await;
        let (starting, started) = oneshot::channel();
        tokio::spawn(async move {
            let _either_way = timeout(LONGEST_TURN, started).await;
            drop(turn);
        });
        starting
    }

    pub(super) fn spawn(
        &self,
        command: Command,
        log: &Log,
    ) -> Result<(Child, ChildStdin, ChildStdout), LinkError> {
        Child::spawn(command, log, &self.children).map_err(|error| {
            let why = format!("could not be started: {error}");
            if os::is_shortage(&error) { LinkError::Hall(why) } else { LinkError::Exited(why) }
        })
    }
}

/// An entrant on this machine.
pub struct LocalSource {
    launcher: Launcher,
    spec: AgentSpec,
    limit: Limit,
}

impl LocalSource {
    pub async fn launch(&self, luck: Luck) -> Result<Timed, LinkError> {
        let pipe: Box<dyn Pipe> = match &self.spec.runner {
            Runner::Bot(bot) => Box::new(BotPipe::new(bot.make(luck, self.limit))),
            Runner::Team(team) => Box::new(TeamPipe::new(team.clone(), self.launcher.clone())),
            Runner::Program(program) => {
                let turn = self.launcher.take_turn().await;
                Box::new(ProcessPipe::new(self.launcher.spawn(program.command(), &Log::new())?, turn))
            }
        };
        Ok(Timed::new(pipe, self.launcher.pulse.clone()))
    }
}

#[async_trait]
impl Source for LocalSource {
    async fn start(&self, luck: Luck) -> Result<Box<dyn Link>, LinkError> {
        Ok(Box::new(self.launch(luck).await?))
    }

    /// A bot is made anew for each game, so that its play depends on the seed and not on `-j`.
    fn reuses_agents(&self) -> bool {
        !matches!(self.spec.runner, Runner::Bot(_))
    }
}
