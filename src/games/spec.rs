//! What the hall needs to know of a game in order to host it.

use std::sync::Arc;
use std::time::Duration;

use super::notation::Notation;
use crate::agent::AgentSupport;
use crate::game::clock::Limit;
use crate::game::protocol::Protocol;
use crate::game::{AgentSettings, OptionsReader, Rules, Scoring};

/// Reads the `definition` of a setup.
pub type Load = fn(&str) -> Result<Arc<dyn Rules>, String>;

pub struct GameSpec {
    /// What `--game` calls it, and what is stored.
    pub name: &'static str,
    pub title: &'static str,
    pub options: OptionsReader,
    pub load: Load,
    pub agents: AgentSupport,
    pub seats: [&'static str; 2],
    pub scoring: Scoring,
    /// Whether a seat may not know all of the game, so that nobody may watch it. A referee program
    /// may say otherwise, so an event goes by `Plan::is_hidden`.
    pub is_hidden: bool,
    /// Whether its `Deal` decides what players must not know, such as the order of a bag.
    pub deals_secrets: bool,
    /// The time limit when none is given.
    pub limit: Limit,
    /// Which of the flags that several games share it takes, such as `openings` and `setup`.
    pub shared_flags: &'static [&'static str],
    pub notation: Option<&'static Notation>,
    /// Whether `matchhall bot` takes its options, to pass them on by `Options::command_for_bots`.
    pub bots_need_options: bool,
    /// Whether the older client, which never learns what the game is, can play it.
    pub suits_older_client: bool,
}

impl PartialEq for GameSpec {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl GameSpec {
    /// A game in the open, with no chance and no notation, at ten seconds a move.
    pub const fn new(
        name: &'static str,
        title: &'static str,
        options: OptionsReader,
        load: Load,
        agents: AgentSupport,
    ) -> Self {
        Self {
            name,
            title,
            options,
            load,
            agents,
            seats: ["First", "Second"],
            scoring: Scoring::EachGame,
            is_hidden: false,
            deals_secrets: false,
            limit: Limit::PerMove { time: Duration::from_secs(10) },
            shared_flags: &[],
            notation: None,
            bots_need_options: false,
            suits_older_client: false,
        }
    }

    /// The flags of its own options.
    pub fn own_flags(&self) -> Vec<clap::Arg> {
        (self.options.add_flags)(clap::Command::new("")).get_arguments().cloned().collect()
    }

    /// Whether it takes the flag of this name, which is given without its dashes.
    pub fn takes(&self, flag: &str) -> bool {
        self.shared_flags.contains(&flag) || self.own_flags().iter().any(|own| own.get_long() == Some(flag))
    }

    /// Whether it can be played without a program of the organiser's.
    pub fn has_own_rules(&self) -> bool {
        !self.takes("referee")
    }

    /// The protocol that `settings` name, or else the usual one.
    pub fn protocol(&self, settings: &AgentSettings) -> &'static Protocol {
        let named =
            self.agents.protocols.iter().find(|protocol| settings.dialect.as_deref() == Some(protocol.name));
        named.unwrap_or(&self.agents.protocols[0])
    }
}
