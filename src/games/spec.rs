//! What the registry says of each game.

use std::sync::Arc;

use super::options::GameOptions;
use crate::bots::BotKind;
use crate::clock::Limit;
use crate::dialects::{Dialect, Wishes};
use crate::games::{Files, Hints, Rules, Scoring, Setup};

/// A result whose error is a sentence for the organiser.
pub(super) type Described<T> = Result<T, String>;

/// A game that the hall can host.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub seats: [&'static str; 2],
    pub scoring: Scoring,
    /// Whether a seat may not know all of the game, so that nobody may watch it. A referee program
    /// may say otherwise, so an event goes by `Plan::is_hidden`.
    pub is_hidden: bool,
    /// Whether its `Deal` decides what players must not know, such as the order of a bag.
    pub deals_secrets: bool,
    /// The limit when none is given.
    pub limit: Limit,
    /// Which of the `GameOptions` it takes.
    pub flags: &'static [&'static str],
    pub setups: fn(&GameOptions, Files) -> Described<Vec<Setup>>,
    pub hints: fn(&GameOptions) -> Hints,
    pub load: fn(&str) -> Described<Arc<dyn Rules>>,
    /// The usual one first.
    pub dialects: &'static [&'static Dialect],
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
    /// Whether it can be played without a program of the organiser's.
    pub fn has_own_rules(&self) -> bool {
        !self.flags.contains(&"referee")
    }

    /// The dialect that `wishes` name, or else the usual one.
    pub fn dialect(&self, wishes: &Wishes) -> &'static Dialect {
        let named = self.dialects.iter().find(|dialect| wishes.dialect.as_deref() == Some(dialect.name));
        named.unwrap_or(&self.dialects[0])
    }
}
