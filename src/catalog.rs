//! The registry of games: for each, its rules, its dialect and its bots. Nothing else knows a
//! game by name.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::text::quote;
use crate::bots::{self, BotKind};
use crate::clock::{Limit, TimeControl};
use crate::dialects::{self, Dialect};
use crate::games::{Hints, ReadText, Rules, Scoring, Setup, khex, path};

/// The first is the default.
pub static KINDS: &[&Kind] = &[&KHEX, &PATH];

pub static KHEX: Kind = Kind {
    name: "khex",
    title: "Kriegspiel Hex",
    seats: ["Black", "White"],
    scoring: Scoring::EachGame,
    limit: Limit::PerMove { time: Duration::from_secs(10) },
    has_options: |options| options.khex.boardsize.is_some(),
    setups: |options, _| Ok(vec![options.khex.setup()]),
    hints: |_| Hints::new(),
    load: khex::load,
    dialect: &dialects::gtp::KriegspielGtp,
    has_teams: false,
    bots: bots::khex::BOTS,
};

pub static PATH: Kind = Kind {
    name: "path",
    title: "Shortest adversarial path",
    seats: dialects::path::ROLES,
    scoring: Scoring::LowerCostOfPair,
    limit: Limit::PerGame { base: Duration::from_secs(120), increment: Duration::ZERO },
    has_options: |options| options.path.are_given(),
    setups: |options, read| options.path.setups(read),
    hints: |options| options.path.hints(),
    load: path::load,
    dialect: &dialects::path::PathDialect,
    has_teams: true,
    bots: bots::path::BOTS,
};

/// Every game's own options.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameOptions {
    #[command(flatten)]
    pub khex: khex::Options,
    #[command(flatten)]
    pub path: path::Options,
}

/// A result whose error is a sentence for the organiser.
type Described<T> = Result<T, String>;

/// A game that the hall can host.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub seats: [&'static str; 2],
    pub scoring: Scoring,
    /// The limit when none is given.
    pub limit: Limit,
    /// Whether any of this game's own options is given.
    pub has_options: fn(&GameOptions) -> bool,
    pub setups: fn(&GameOptions, ReadText) -> Described<Vec<Setup>>,
    pub hints: fn(&GameOptions) -> Hints,
    pub load: fn(&str) -> Described<Arc<dyn Rules>>,
    pub dialect: &'static dyn Dialect,
    /// Whether a folder may hold a program for each seat, which talks over a socket.
    pub has_teams: bool,
    pub bots: &'static [BotKind],
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Kind {
    pub fn find(name: &str) -> Result<&'static Self, String> {
        KINDS.iter().copied().find(|kind| kind.name == name).ok_or_else(|| {
            let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
            format!("expected one of {}, not {}", names.join(", "), quote(name))
        })
    }
}

/// All that decides how an event is played. It is stored with the event.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    #[serde(rename = "game", with = "by_name")]
    pub kind: &'static Kind,
    pub setups: Vec<Setup>,
    /// The games that every two entrants play from each seat, on each setup.
    pub games: u32,
    pub control: TimeControl,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Hints::is_empty")]
    pub hints: Hints,
}

impl Plan {
    pub fn rounds(&self) -> u32 {
        self.games * self.setups.len() as u32
    }

    /// The plan of `kind` for `options`, which must all be its own.
    pub fn new(
        kind: &'static Kind,
        options: &GameOptions,
        read: ReadText,
        games: u32,
        control: TimeControl,
        seed: u64,
    ) -> Described<Self> {
        if let Some(other) = KINDS.iter().find(|other| **other != kind && (other.has_options)(options)) {
            return Err(format!(
                "the game is {}, but an option of {1}'s is given; remove it, or choose --game {1}",
                kind.name, other.name
            ));
        }
        Ok(Self {
            kind,
            setups: (kind.setups)(options, read)?,
            games,
            control,
            seed,
            hints: (kind.hints)(options),
        })
    }

    pub fn setup(&self, round: u32) -> &Setup {
        &self.setups[Setup::of_round(round, self.setups.len())]
    }

    /// The title of a round's setup, if there are several to tell apart.
    pub fn setup_title(&self, round: u32) -> Option<&str> {
        (self.setups.len() > 1).then(|| self.setup(round).title.as_str())
    }

    /// Reads each setup.
    pub fn rules(&self) -> Result<Vec<Arc<dyn Rules>>, String> {
        self.setups.iter().map(|setup| (self.kind.load)(&setup.definition)).collect()
    }
}

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Kind;

    pub fn serialize<S: Serializer>(kind: &&'static Kind, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(kind.name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'static Kind, D::Error> {
        Kind::find(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
