//! The games, bots and limits that a visitor may choose from.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{BrowserPlay, PlayLimits};
use crate::game::BotType;
use crate::games::{FormField, GAMES, GameSpec};

#[derive(Serialize)]
pub struct Offer {
    games: Vec<OfferedGame>,
    limits: PlayLimits,
}

#[derive(Serialize)]
struct OfferedGame {
    name: &'static str,
    title: &'static str,
    seats: [&'static str; 2],
    bots: Vec<OfferedBot>,
    suggested_bot: Option<&'static str>,
    fields: &'static [FormField],
    /// For each key that any game's form has, `has_KEY` says whether this game's has it.
    #[serde(flatten)]
    has_fields: BTreeMap<String, bool>,
}

#[derive(Serialize)]
struct OfferedBot {
    name: &'static str,
    about: &'static str,
    has_depth: bool,
}

/// The keys of every game's fields.
pub(super) fn field_keys() -> impl Iterator<Item = &'static str> {
    GAMES.iter().flat_map(|game| game.page.fields).map(|field| field.key)
}

impl OfferedGame {
    fn new(game: &'static GameSpec) -> Self {
        let bot = |bot: &BotType| OfferedBot {
            name: bot.name,
            about: bot.about,
            has_depth: bot.settings.contains(&"depth"),
        };
        let has = |key| (format!("has_{key}"), game.page.fields.iter().any(|field| field.key == key));
        Self {
            name: game.name,
            title: game.title,
            seats: game.seats,
            bots: game.agents.bots.iter().map(bot).collect(),
            suggested_bot: game.page.suggested_bot,
            fields: game.page.fields,
            has_fields: field_keys().map(has).collect(),
        }
    }
}

impl BrowserPlay {
    pub(in crate::web) fn offer(&self) -> Offer {
        let games = GAMES.iter().copied().filter(|game| game.has_own_rules());
        Offer { games: games.map(OfferedGame::new).collect(), limits: self.play_limits }
    }
}
