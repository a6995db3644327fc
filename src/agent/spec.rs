//! Reads an `AGENT`: a bot, a file or folder, or a command line.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::command::{SearchPath, command_line, label_of};
use super::program::{OwnFiles, Program};
use super::support::{Adapter, AgentSupport, TeamAdapter};
use super::team::Team;
use crate::game::clock::Limit;
use crate::game::{AgentSettings, BotSpec};
use crate::util::text::{clean_name, one_line, quote};

pub const BOT_PREFIX: &str = "bot:";

#[derive(Debug, thiserror::Error)]
pub struct ChangedPrograms {
    /// The files and the built-in bots that are no longer those that an event began with.
    pub names: Vec<String>,
    /// The event's name in a config file. There, `--fresh` would start the other events anew too.
    pub event_in_config: Option<String>,
}

impl fmt::Display for ChangedPrograms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = one_line(&self.names.join(", "), 400);
        let (event, anew) = match &self.event_in_config {
            Some(name) => (format!("the event {}", quote(name)), "under another name in the config"),
            None => ("this event".to_owned(), "with --fresh"),
        };
        if self.names.iter().all(|name| name.starts_with(BOT_PREFIX)) {
            write!(
                out,
                "this release has changed the play of {names} since {event} began, and its games would mix two players. Start"
            )?;
        } else {
            write!(
                out,
                "{names} changed after {event} began, and its games would mix two programs. Put it back as it was, start"
            )?;
        }
        write!(out, " anew {anew}, or go on knowingly with --accept-changes, which is recorded")
    }
}

#[derive(Clone)]
pub struct AgentSpec {
    /// The text from which the agent was resolved.
    pub text: String,
    /// Its name, unless the agent gives one.
    pub label: String,
    /// The name that the organiser gave it. It is then not asked for one.
    pub name: Option<String>,
    pub agent_settings: AgentSettings,
    /// It takes the place of the event's limit. It is none of the `agent_settings`, since a client may choose those.
    pub own_limit: Option<Limit>,
    /// It was handed in, and not listed by the organiser.
    pub is_submission: bool,
    /// Each game gets a new process.
    pub is_for_one_game: bool,
    /// Something that deletes the agent's files when it is dropped, and so must outlast its last game.
    pub _files: Option<Arc<dyn Send + Sync>>,
    pub adapters: &'static [Adapter],
    pub runner: Runner,
}

#[derive(Clone)]
pub enum Runner {
    Bot(BotSpec),
    Program(Program),
    Team(Team),
}

impl AgentSpec {
    /// Finds the agent, or says why it cannot be run. Paths are looked for beside `list` first. Without `support`,
    /// the game is one that this version does not know. `PROTOCOL:AGENT` is taken apart if `is_protocol` says so.
    pub fn resolve(
        text: &str,
        support: Option<&AgentSupport>,
        list: Option<&Path>,
        is_protocol: fn(&str) -> bool,
    ) -> Result<Self, String> {
        let (text, places) = (text.trim(), SearchPath { list });
        let (label, runner) = if let Some(bot) = text.strip_prefix(BOT_PREFIX) {
            let bot =
                BotSpec::parse(bot, support.ok_or("this version has no bots for the server's game")?.bots)?;
            (bot.name.clone(), Runner::Bot(bot))
        } else if let Some(path) = places.find(text) {
            return Self::from_path(text, &path, support);
        } else if let Some((protocol, agent)) = text.split_once(':').filter(|(name, _)| is_protocol(name)) {
            let mut spec =
                Self { text: text.to_owned(), ..Self::resolve(agent, support, list, is_protocol)? };
            spec.agent_settings.dialect.get_or_insert(protocol.to_owned());
            return Ok(spec);
        } else {
            let (label, program) = command_line(text, places)?;
            (label, Runner::Program(program))
        };
        Ok(Self::new(text, &label, runner, support))
    }

    pub fn of_bot(bot: BotSpec) -> Self {
        let name = bot.name.clone();
        Self::new(&name, &name, Runner::Bot(bot), None)
    }

    /// The agent in a file or folder. No part of its name reaches a shell.
    pub fn from_path(text: &str, path: &Path, support: Option<&AgentSupport>) -> Result<Self, String> {
        let label = label_of(path);
        let runner = match support.and_then(|support| support.teams) {
            _ if !path.is_dir() => Runner::Program(Program::from_file(path)?),
            None => Runner::Program(Program::from_folder(path)?),
            Some(teams @ TeamAdapter { roles: [first, second], .. }) => {
                match Team::find(path, &label, teams)? {
                    Some(team) => Runner::Team(team),
                    None => {
                        let no_team = |why| {
                            format!("{why}; a team's folder holds {label}_{first} and {label}_{second}")
                        };
                        Runner::Program(Program::from_folder(path).map_err(no_team)?)
                    }
                }
            }
        };
        Ok(Self::new(text, &label, runner, support))
    }

    /// Gives it a limit of its own, if there is one. That makes it another entrant, whose text says so.
    pub fn with_limit(self, own_limit: Option<Limit>) -> Self {
        let Some(limit) = own_limit else { return self };
        Self { text: format!("{} {}", self.text, serde_json::json!(limit)), own_limit, ..self }
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.runner, Runner::Bot(_))
    }

    pub fn bot_revision(&self) -> Option<u32> {
        if let Runner::Bot(bot) = &self.runner { Some(bot.revision()) } else { None }
    }

    /// Whether the files that it needs in a sandbox are known.
    pub fn fits_a_sandbox(&self) -> bool {
        !matches!(&self.runner, Runner::Program(program) if program.own_files == OwnFiles::Unknown)
    }

    pub fn new(text: &str, label: &str, runner: Runner, support: Option<&AgentSupport>) -> Self {
        let dialect = matches!(runner, Runner::Bot(_)).then(|| AgentSettings::USUAL.to_owned());
        let label = clean_name(label).unwrap_or_else(|| "agent".to_owned());
        Self {
            text: text.to_owned(),
            label,
            name: None,
            agent_settings: AgentSettings { dialect, ..AgentSettings::default() },
            own_limit: None,
            is_submission: false,
            is_for_one_game: false,
            _files: None,
            adapters: support.map_or(&[], |support| support.adapters),
            runner,
        }
    }
}
