//! A game of the organiser's own, which a referee program decides.

mod bots;
mod options;
mod protocol;
pub mod rules;

use super::GameSpec;
use crate::agent::AgentSupport;
use crate::game::OptionsReader;

pub static SPEC: GameSpec = GameSpec {
    is_hidden: true,
    deals_secrets: true,
    ..GameSpec::new(
        "custom",
        "Custom game",
        OptionsReader::of::<options::CustomOptions>(),
        rules::load,
        AgentSupport::new(&[&protocol::LINES], bots::BOTS),
    )
};
