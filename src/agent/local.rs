//! An entrant on this machine, which starts its agent behind the pipe that suits it.

use std::collections::HashSet;
use std::sync::Mutex;

use async_trait::async_trait;

use super::bot::BotPipe;
use super::confine::SandboxAccess;
use super::connection::{AgentConnection, AgentError, AgentFactory};
use super::launcher::Launcher;
use super::process::{Log, ProcessPipe};
use super::spec::{AgentSpec, Runner};
use super::support::Adapter;
use super::timeout::{Pipe, TimedPipe};
use crate::game::clock::Limit;
use crate::game::{AgentSettings, Hints};
use crate::util::lock;
use crate::util::random::BotSeed;

const WARNING_LIMIT: usize = 128;

pub struct LocalAgents {
    launcher: Launcher,
    spec: AgentSpec,
    limit: Limit,
    adapter: Option<&'static Adapter>,
    /// The warnings that have been given, so that each is given once.
    warnings: Mutex<HashSet<String>>,
    /// The warnings that the owner has yet to take, if it takes them in place of the log.
    kept: Option<Mutex<Vec<String>>>,
}

impl Launcher {
    /// Makes the factory of `spec`'s agents for an event. `dialect` is the protocol that the event names, if any.
    pub fn source(
        &self,
        mut spec: AgentSpec,
        limit: Limit,
        hints: &Hints,
        dialect: Option<&str>,
    ) -> LocalAgents {
        let protocol = spec.agent_settings.dialect.as_deref().or(dialect);
        let adapter = spec.adapters.iter().find(|adapter| Some(adapter.protocol) == protocol);
        if let Runner::Bot(bot) = &mut spec.runner {
            bot.take_hints(hints);
        }
        let limit = spec.own_limit.unwrap_or(limit);
        LocalAgents {
            launcher: self.of_agent(&spec),
            spec,
            limit,
            adapter,
            warnings: Mutex::default(),
            kept: None,
        }
    }

    pub fn timed_connection(&self, pipe: impl Pipe) -> Box<dyn AgentConnection> {
        // The cores of `--pin` are for rated games.
        let (pipe, takes_core) = (TimedPipe::new(pipe, self.hall_clock.clone()), !self.is_low_priority);
        Box::new(pipe.confined(self.confinement.clone(), takes_core))
    }
}

impl LocalAgents {
    pub fn keeping_warnings(self) -> Self {
        Self { kept: Some(Mutex::default()), ..self }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.kept.as_ref().map(|kept| std::mem::take(&mut *lock(kept))).unwrap_or_default()
    }

    pub fn is_bot(&self) -> bool {
        self.spec.is_bot()
    }

    /// The lines that start each of a team's programs. Any other agent has none.
    pub fn team_roles(&self) -> &[&str] {
        match &self.spec.runner {
            Runner::Team(team) => &team.adapter.roles,
            Runner::Bot(_) | Runner::Program(_) => &[],
        }
    }
}

#[async_trait]
impl AgentFactory for LocalAgents {
    async fn start(&self, bot_seed: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        let launcher = &self.launcher;
        Ok(match &self.spec.runner {
            Runner::Bot(bot) => launcher
                .timed_connection(BotPipe::new(bot.make(bot_seed, self.limit), launcher.is_low_priority)),
            Runner::Team(team) => (team.adapter.start)(team.clone(), launcher),
            Runner::Program(program) if let Some(adapter) = self.adapter => {
                (adapter.start)(program, launcher).await?
            }
            Runner::Program(program) => {
                let turn = launcher.wait_to_start().await;
                launcher.timed_connection(ProcessPipe::new(
                    launcher.start(program, &SandboxAccess::default(), &Log::new())?,
                    turn,
                ))
            }
        })
    }

    fn agent_settings(&self) -> AgentSettings {
        self.spec.agent_settings.clone()
    }

    fn own_limit(&self) -> Option<Limit> {
        self.spec.own_limit
    }

    fn warn(&self, warning: String) {
        let mut given = lock(&self.warnings);
        if given.len() < WARNING_LIMIT && given.insert(warning.clone()) {
            match &self.kept {
                Some(kept) => lock(kept).push(warning),
                None => tracing::warn!("{} {warning}", self.spec.name.as_ref().unwrap_or(&self.spec.label)),
            }
        }
    }

    /// A bot is made anew for each game, so that its play depends on the seed and not on `-j`.
    fn reuses_agents(&self) -> bool {
        !self.spec.is_bot() && !self.spec.is_for_one_game
    }
}
