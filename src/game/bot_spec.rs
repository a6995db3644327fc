//! Reads `bot:NAME,key=value` and makes the bot.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::Hints;
use super::bot::Bot;
use super::clock::Limit;
use crate::util::random::{BotSeed, Random, derive_seed};
use crate::util::text::quote;

/// A bot on a game's list.
pub struct BotType {
    pub name: &'static str,
    /// It starts at 1. Raise it in a release in which the bot plays other games from the same seed.
    pub revision: u32,
    pub about: &'static str,
    /// Its numeric settings, besides `seed`.
    pub settings: &'static [&'static str],
    pub make: fn(&BotSpec, Random, Limit) -> Box<dyn Bot>,
}

/// A bot and its settings.
#[derive(Clone)]
pub struct BotSpec {
    bot_type: &'static BotType,
    settings: BTreeMap<String, u64>,
    pub name: String,
}

impl BotSpec {
    /// Reads what follows `bot:`.
    pub fn parse(text: &str, bot_types: &'static [BotType]) -> Result<Self, String> {
        let mut parts = text.split(',').map(str::trim);
        let wanted = parts.next().unwrap_or_default();
        let bot_type = bot_types
            .iter()
            .find(|bot_type| bot_type.name.eq_ignore_ascii_case(wanted))
            .ok_or_else(|| {
                let names: Vec<_> =
                    bot_types.iter().map(|bot_type| format!("bot:{}", bot_type.name)).collect();
                format!("this game has no bot {}; it has {}", quote(wanted), names.join(", "))
            })?;
        let mut spec = Self { bot_type, settings: BTreeMap::new(), name: format!("bot:{}", bot_type.name) };
        let mut given_name = None;
        for part in parts {
            match part.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("name", name)) => given_name = Some(name.to_owned()),
                Some((key, value)) if key == "seed" || bot_type.settings.contains(&key) => {
                    spec.set(key, value)?
                }
                _ => {
                    let keys = [bot_type.settings, &["seed", "name"]].concat().join("=..., ");
                    return Err(format!(
                        "bot:{} has no setting {}; it takes {keys}=...",
                        bot_type.name,
                        quote(part)
                    ));
                }
            }
        }
        spec.name = given_name.unwrap_or(spec.name);
        Ok(spec)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let number = u64::from_str(value).map_err(|_| {
            format!("bot:{}: {key} must be a whole number, not {}", self.bot_type.name, quote(value))
        })?;
        self.settings.insert(key.to_owned(), number);
        self.name += &format!(",{key}={number}");
        Ok(())
    }

    /// Takes an event's hints for the settings that were not given.
    pub fn take_hints(&mut self, hints: &Hints) {
        for (key, &value) in hints {
            self.settings.entry(key.clone()).or_insert(value);
        }
    }

    pub fn revision(&self) -> u32 {
        self.bot_type.revision
    }

    pub fn setting(&self, key: &str) -> Option<u64> {
        self.settings.get(key).copied()
    }

    /// Makes the bot. Its own `seed` replaces the event's.
    pub fn make(&self, bot_seed: BotSeed, limit: Limit) -> Box<dyn Bot> {
        let seed = derive_seed(&[self.setting("seed").unwrap_or(bot_seed.event), bot_seed.game]);
        (self.bot_type.make)(self, Random::new(seed), limit)
    }
}
