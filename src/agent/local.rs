//! An entrant on this machine, which starts its agent behind the pipe that suits it.

use std::collections::HashSet;
use std::sync::Mutex;

use async_trait::async_trait;

use super::bot::BotPipe;
use super::confine::Needs;
use super::launcher::Launcher;
use super::legs::TeamPipe;
use super::plays::PlaysPipe;
use super::process::{Log, ProcessPipe};
use super::spec::{AgentSpec, Runner};
use super::timed::{Pipe, Timed};
use crate::base::chance::Luck;
use crate::base::lock;
use crate::clock::Limit;
use crate::dialects::Wishes;
use crate::dialects::files::FILES;
use crate::games::Hints;
use crate::link::{Link, LinkError, Source};

const REMARK_LIMIT: usize = 128;

pub struct LocalSource {
    launcher: Launcher,
    spec: AgentSpec,
    limit: Limit,
    uses_files: bool,
    /// The warnings that have been given, so that each is given once.
    remarks: Mutex<HashSet<String>>,
}

impl Launcher {
    /// The entrant of `spec`, in an event with this limit, these hints and perhaps a `dialect` of its own.
    pub fn source(
        &self,
        mut spec: AgentSpec,
        limit: Limit,
        hints: &Hints,
        dialect: Option<&str>,
    ) -> LocalSource {
        let uses_files = spec.wishes.dialect.as_deref().or(dialect) == Some(FILES.name);
        if let Runner::Bot(bot) = &mut spec.runner {
            bot.take_hints(hints);
        }
        LocalSource { launcher: self.of_agent(&spec), spec, limit, uses_files, remarks: Mutex::default() }
    }

    fn link(&self, pipe: impl Pipe + 'static) -> Box<dyn Link> {
        Box::new(Timed::new(pipe, self.pulse.clone()).confined(self.confinement.clone()))
    }
}

#[async_trait]
impl Source for LocalSource {
    async fn start(&self, luck: Luck) -> Result<Box<dyn Link>, LinkError> {
        let launcher = &self.launcher;
        Ok(match &self.spec.runner {
            Runner::Bot(bot) => launcher.link(BotPipe::new(bot.make(luck, self.limit), launcher.is_modest)),
            Runner::Team(team) => launcher.link(TeamPipe::new(team.clone(), launcher.clone())),
            Runner::Program(program) if self.uses_files => {
                launcher.link(PlaysPipe::start(program, launcher).await?)
            }
            Runner::Program(program) => {
                let turn = launcher.take_turn().await;
                launcher
                    .link(ProcessPipe::new(launcher.start(program, &Needs::default(), &Log::new())?, turn))
            }
        })
    }

    fn wishes(&self) -> Wishes {
        self.spec.wishes.clone()
    }

    fn warn(&self, remark: String) {
        let mut given = lock(&self.remarks);
        if given.len() < REMARK_LIMIT && given.insert(remark.clone()) {
            tracing::warn!("{} {remark}", self.spec.name.as_ref().unwrap_or(&self.spec.label));
        }
    }

    /// A bot is made anew for each game, so that its play depends on the seed and not on `-j`.
    fn reuses_agents(&self) -> bool {
        !matches!(self.spec.runner, Runner::Bot(_))
    }
}
