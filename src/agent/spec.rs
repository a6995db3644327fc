//! Reads an `AGENT`: a bot, a file or folder, or a command line.

use std::path::Path;

use super::command::{Places, command_line, label_of};
use super::program::{Belongings, Program};
use super::team::Team;
use crate::base::text::{clean_name, one_line};
use crate::bots::BotSpec;
use crate::catalog::{KINDS, Kind};
use crate::dialects::Wishes;

pub const BOT_PREFIX: &str = "bot:";

#[derive(Debug, thiserror::Error)]
#[error(
    "{} changed after this event began, and its games would mix two programs. Put it back as it was, start anew \
     with --fresh, or go on knowingly with --accept-changes, which is recorded",
    one_line(&.0.join(", "), 400)
)]
pub struct ChangedPrograms(pub Vec<String>);

#[derive(Clone)]
pub struct AgentSpec {
    /// As it was given.
    pub text: String,
    /// Its name, unless the agent gives one.
    pub label: String,
    /// The name that the organiser gave it. It is then not asked for one.
    pub name: Option<String>,
    pub wishes: Wishes,
    /// It was handed in, and not listed by the organiser.
    pub(super) is_submission: bool,
    pub(super) runner: Runner,
}

#[derive(Clone)]
pub(super) enum Runner {
    Bot(BotSpec),
    Program(Program),
    Team(Team),
}

impl AgentSpec {
    /// Finds the agent, or says why it cannot be run. Paths are looked for beside `list` first.
    pub fn resolve(text: &str, kind: Option<&Kind>, list: Option<&Path>) -> Result<Self, String> {
        let (text, places) = (text.trim(), Places { list });
        let (label, runner) = if let Some(bot) = text.strip_prefix(BOT_PREFIX) {
            let bot =
                BotSpec::parse(bot, kind.ok_or("this version has no bots for the server's game")?.bots)?;
            (bot.name.clone(), Runner::Bot(bot))
        } else if let Some(path) = places.find(text) {
            return Self::from_path(text, &path, kind);
        } else if let Some((dialect, agent)) = text.split_once(':').filter(|(dialect, _)| is_dialect(dialect))
        {
            let wishes = Wishes { dialect: Some(dialect.to_owned()), ..Wishes::default() };
            return Self { text: text.to_owned(), ..Self::resolve(agent, kind, list)? }.wishing(wishes, kind);
        } else {
            let (label, program) = command_line(text, places)?;
            (label, Runner::Program(program))
        };
        Ok(Self::new(text, &label, runner))
    }

    pub fn of_bot(bot: BotSpec) -> Self {
        let name = bot.name.clone();
        Self::new(&name, &name, Runner::Bot(bot))
    }

    /// The agent in a file or folder. No part of its name reaches a shell.
    pub(super) fn from_path(text: &str, path: &Path, kind: Option<&Kind>) -> Result<Self, String> {
        let label = label_of(path);
        let runner = if !path.is_dir() {
            Runner::Program(Program::from_file(path)?)
        } else if !kind.is_some_and(|kind| kind.has_teams) {
            Runner::Program(Program::from_folder(path)?)
        } else if let Some(team) = Team::find(path, &label)? {
            Runner::Team(team)
        } else {
            let no_team = |why| format!("{why}; a team's folder holds {label}_player and {label}_adversary");
            Runner::Program(Program::from_folder(path).map_err(no_team)?)
        };
        Ok(Self::new(text, &label, runner))
    }

    /// The same agent with wishes of its own, which `kind` must be able to grant.
    pub fn wishing(self, mut wishes: Wishes, kind: Option<&Kind>) -> Result<Self, String> {
        wishes.dialect = self.wishes.dialect.or(wishes.dialect);
        kind.map_or_else(|| wishes.check(), |kind| kind.check(&wishes))?;
        Ok(Self { wishes, ..self })
    }

    /// Finds the agent before its game is known: it must be fit for some game.
    pub fn resolve_for_any_game(text: &str) -> Result<Self, String> {
        let resolve = |kind| Self::resolve(text, Some(kind), None);
        KINDS.iter().find_map(|kind| resolve(kind).ok()).map_or_else(|| resolve(KINDS[0]), Ok)
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.runner, Runner::Bot(_))
    }

    /// Whether a sandbox can tell what to show it.
    pub fn fits_a_sandbox(&self) -> bool {
        !matches!(&self.runner, Runner::Program(program) if program.belongings == Belongings::Unknown)
    }

    pub(super) fn new(text: &str, label: &str, runner: Runner) -> Self {
        let dialect = matches!(runner, Runner::Bot(_)).then(|| Wishes::USUAL.to_owned());
        let label = clean_name(label).unwrap_or_else(|| "agent".to_owned());
        Self {
            text: text.to_owned(),
            label,
            name: None,
            wishes: Wishes { dialect, ..Wishes::default() },
            is_submission: false,
            runner,
        }
    }
}

fn is_dialect(name: &str) -> bool {
    KINDS.iter().flat_map(|kind| kind.dialects).any(|dialect| dialect.name == name)
}
