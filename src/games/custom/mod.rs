//! A game of the organiser's own, which a referee program decides.

mod bots;
mod options;
mod protocol;
pub mod rules;

use super::GameSpec;
use super::spec::GamePage;
use crate::agent::AgentSupport;
use crate::game::OptionsReader;
use crate::game::protocol::Protocol;

/// The protocol and the bot fit any game that has a text view and lists its legal moves.
pub const AGENTS: AgentSupport = AgentSupport::new(PROTOCOLS, bots::BOTS);
const PROTOCOLS: &[&Protocol] = &[&protocol::LINES];

pub static SPEC: GameSpec = GameSpec {
    is_hidden: true,
    deals_secrets: true,
    page: GamePage { scripts: &[include_str!("board.js")], ..GamePage::NONE },
    ..GameSpec::new(
        "custom",
        "Custom game",
        OptionsReader::of::<options::CustomOptions>(),
        rules::load,
        AGENTS,
    )
};
