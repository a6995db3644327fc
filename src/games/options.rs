//! Every game's own options, gathered for the commands that take them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command, FromArgMatches};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

use super::keys::{Keys, default_value, find_flag};
use super::{GAMES, GameSpec, NamedGame};
use crate::game::book::BookOptions;
use crate::game::{AgentSettings, Files, Options, Purpose, SetupContext};

#[derive(Clone, Default, clap::Args, Deserialize)]
pub struct GameOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub own: OwnOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub book: BookOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub agent_settings: AgentSettings,
    #[arg(skip)]
    #[serde(skip)]
    pub purpose: Purpose,
    /// The folder in which names of files are looked up, unless it is the working folder.
    #[arg(skip)]
    #[serde(skip)]
    pub home: PathBuf,
}

impl GameOptions {
    pub fn context(&self, files: Files) -> SetupContext<'_> {
        SetupContext { purpose: self.purpose, files, home: &self.home }
    }

    /// These options, together with the game that `named` chooses in a library.
    pub fn with_game(&self, named: &NamedGame) -> Self {
        let mut options = self.clone();
        if let (Some(library), Some(game)) = (named.spec.library, &named.in_library) {
            options.own.by_game.insert(named.spec.name, (library.options)(game));
        }
        options
    }

    /// The command of the program that is to decide the game, or the game's name in its library.
    pub fn referee(&self) -> Option<&str> {
        self.own.by_game.values().find_map(|options| options.referee())
    }

    /// The flags that are given, apart from the agents' settings.
    pub(super) fn flags(&self) -> impl Iterator<Item = &str> {
        self.own.given.iter().map(String::as_str).chain(self.book.openings.as_ref().map(|_| "openings"))
    }
}

/// The game is not known until the command line has been read, so every game reads its own flags from it.
/// `FOR_BOTS` leaves out the games whose bots need no options.
#[derive(Clone, Default)]
pub struct OwnOptions<const FOR_BOTS: bool = false> {
    by_game: HashMap<&'static str, Arc<dyn Options>>,
    given: Vec<String>,
}

impl<const FOR_BOTS: bool> OwnOptions<FOR_BOTS> {
    /// Reads keys that are flags, with `_` for `-`. Those of another game are refused when the plan is made.
    pub fn from_keys(game: &GameSpec, values: Map<String, Value>) -> Result<Self, String> {
        let flags = (game.options.add_flags)(Command::new(""));
        let mut keys = Keys::new(&flags);
        let mut own = values.iter().filter_map(|(key, value)| Some((find_flag(&flags, key)?, value)));
        let options = own
            .try_for_each(|(flag, value)| keys.add(flag, value))
            .and_then(|()| keys.read(game.options.from_keys));
        let by_game = [(game.name, options.map_err(|error| error.to_string())?)].into();
        Ok(Self { by_game, given: values.keys().map(|key| key.replace('_', "-")).collect() })
    }

    pub fn of(&self, game: &GameSpec) -> Arc<dyn Options> {
        match self.by_game.get(game.name) {
            Some(options) => options.clone(),
            None => Self::from_keys(game, Map::new()).expect("every option has a default").of(game),
        }
    }
}

fn games(for_bots: bool) -> impl Iterator<Item = &'static GameSpec> {
    GAMES.iter().copied().filter(move |game| !for_bots || game.bots_need_options)
}

/// A flag that several games share is listed once.
fn all_flags(for_bots: bool) -> Vec<clap::Arg> {
    let mut flags = Vec::<clap::Arg>::new();
    for flag in games(for_bots).flat_map(|game| game.own_flags()) {
        if flags.iter().all(|known| known.get_id() != flag.get_id()) {
            flags.push(flag);
        }
    }
    flags
}

impl<const FOR_BOTS: bool> clap::Args for OwnOptions<FOR_BOTS> {
    fn augment_args(command: Command) -> Command {
        command.args(all_flags(FOR_BOTS))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const FOR_BOTS: bool> FromArgMatches for OwnOptions<FOR_BOTS> {
    fn from_arg_matches(flags: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given =
            |flag: &clap::Arg| flags.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
        let given = all_flags(FOR_BOTS)
            .into_iter()
            .filter(is_given)
            .filter_map(|flag| flag.get_long().map(String::from));
        let by_game = games(FOR_BOTS).map(|game| Ok((game.name, (game.options.from_flags)(flags)?)));
        Ok(Self { by_game: by_game.collect::<Result<_, clap::Error>>()?, given: given.collect() })
    }

    fn update_from_arg_matches(&mut self, flags: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(flags).map(|options| *self = options)
    }
}

impl<'de> Deserialize<'de> for OwnOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Value::deserialize(deserializer)?;
        let is_given = |flag: &clap::Arg| fields.get(flag.get_id().as_str()) != default_value(flag).as_ref();
        let given = all_flags(false)
            .into_iter()
            .filter(is_given)
            .filter_map(|flag| flag.get_long().map(String::from));
        let by_game = GAMES.iter().map(|game| Ok((game.name, (game.options.from_keys)(fields.clone())?)));
        Ok(Self {
            by_game: by_game.collect::<serde_json::Result<_>>().map_err(de::Error::custom)?,
            given: given.collect(),
        })
    }
}
