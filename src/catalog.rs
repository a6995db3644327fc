//! The registry of games: for each, its rules, its dialect and its bots. Nothing else knows a
//! game by name.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::text::quote;
use crate::bots::{self, BotKind};
use crate::clock::{Limit, TimeControl};
use crate::dialects::{Dialect, gtp};
use crate::games::{Rules, Setup, khex};

/// The first is the default.
pub static KINDS: &[Kind] = &[Kind {
    name: "khex",
    title: "Kriegspiel Hex",
    seats: ["Black", "White"],
    limit: Limit::PerMove { time: Duration::from_secs(10) },
    setups: |options| Ok(vec![options.khex.setup()]),
    load: khex::load,
    dialect: &gtp::KriegspielGtp,
    bots: bots::khex::BOTS,
}];

/// Every game's own options.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameOptions {
    #[command(flatten)]
    pub khex: khex::Options,
}

/// A game that the hall can host.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub seats: [&'static str; 2],
    /// The limit when none is given.
    pub limit: Limit,
    pub setups: fn(&GameOptions) -> Result<Vec<Setup>, String>,
    pub load: fn(&str) -> Result<Arc<dyn Rules>, String>,
    pub dialect: &'static dyn Dialect,
    pub bots: &'static [BotKind],
}

impl Kind {
    pub fn find(name: &str) -> Result<&'static Self, String> {
        KINDS.iter().find(|kind| kind.name == name).ok_or_else(|| {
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
}

impl Plan {
    pub fn rounds(&self) -> u32 {
        self.games * self.setups.len() as u32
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
