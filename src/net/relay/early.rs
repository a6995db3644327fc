//! Starts the agent as soon as the client is welcomed, so that its owner hears before the first game if it cannot start.
//! The first run takes that process over, so a slow agent is neither hurried nor started twice.

use std::future::pending;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::run::{Run, Starter};
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory};
use crate::net::wire::{EARLY_RUN, Message, RunId};
use crate::util::random::BotSeed;
use crate::util::short_text::ShortText;

/// The most lines that are read from an agent before its first run. Later ones wait in its pipe.
const LINE_LIMIT: usize = 64;

/// A run's number, and the messages for its agent.
type Claim = (RunId, mpsc::Receiver<Message>);

/// Dropping this stops the agent.
pub struct EarlyStart {
    claim: oneshot::Sender<Claim>,
    task: AbortOnDropHandle<()>,
}

impl EarlyStart {
    /// A bot gets none, since it always starts, and its play depends on the number of its run.
    pub fn of(starter: &Starter) -> Option<Self> {
        (!starter.factory.is_bot()).then(|| {
            let (claim, claimed) = oneshot::channel();
            Self { claim, task: AbortOnDropHandle::new(tokio::spawn(run_early(starter.clone(), claimed))) }
        })
    }

    pub fn into_run(self, run: RunId) -> Run {
        Run::new(|input| {
            let _task_has_ended = self.claim.send((run, input));
            self.task
        })
    }
}

async fn run_early(starter: Starter, mut claimed: oneshot::Receiver<Claim>) {
    let (mut running, mut lines) = (None, Vec::new());
    let watch = async {
        match starter.factory.team_roles() {
            [] => await_exit(&starter, &mut running, &mut lines).await,
            roles => try_roles(&starter, roles).await,
        }
    };
    let claim = tokio::select! {
        biased;
        (error, stderr) = watch => {
            running = None;
            // The run that follows tries again, and reports whatever is not the agent's own fault.
            if matches!(error, AgentError::Exited(_)) {
                starter.report_exit(EARLY_RUN, error, stderr).await;
            }
            claimed.await
        }
        claim = &mut claimed => claim,
    };
    let Ok((run, input)) = claim else { return };
    match running {
        Some(connection) => starter.relay(run, connection, lines, input).await,
        None => starter.run_agent(run, input).await,
    }
}

/// Starts the agent and sends it nothing. Returns why it has ended, and its standard error.
async fn await_exit(
    starter: &Starter,
    running: &mut Option<Box<dyn AgentConnection>>,
    lines: &mut Vec<ShortText>,
) -> (AgentError, String) {
    match starter.factory.start(BotSeed::default()).await {
        Ok(connection) => *running = Some(connection),
        Err(error) => return (error, String::new()),
    }
    while let Some(connection) = running.as_mut().filter(|_| lines.len() < LINE_LIMIT) {
        match connection.receive_or_time_out(Duration::MAX).await {
            Ok(line) => lines.push(line.text),
            Err(error) => {
                // A run that begins while the last words are read must not get this process.
                let Some(mut connection) = running.take() else { break };
                return (error, connection.take_report().await.stderr);
            }
        }
    }
    pending().await
}

/// A team's programs are started anew for each game, so each is only tried until it connects.
async fn try_roles(starter: &Starter, roles: &[&str]) -> (AgentError, String) {
    for role in roles {
        let Ok(mut connection) = starter.factory.start(BotSeed::default()).await else { break };
        let connected = async {
            connection.send(role, starter.time_to_read).await?;
            connection.ready(starter.time_to_read).await
        };
        if let Err(error) = connected.await {
            return (error, connection.take_report().await.stderr);
        }
    }
    pending().await
}
