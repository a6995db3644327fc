//! Kriegspiel Hex: Hex in which a stone is seen only by its owner and by whoever runs into it.

mod bots;
mod protocol;
mod rules;

use super::GameSpec;
use super::hex::options::BoardOptions;
use super::hex::sgf::SGF;
use crate::agent::AgentSupport;
use crate::game::OptionsReader;

pub static SPEC: GameSpec = GameSpec {
    seats: ["Black", "White"],
    is_hidden: true,
    shared_flags: &["setup"],
    notation: Some(&SGF),
    suits_older_client: true,
    ..GameSpec::new(
        "khex",
        "Kriegspiel Hex",
        OptionsReader::of::<BoardOptions>(),
        rules::load,
        AgentSupport::new(&[&protocol::KRIEGSPIEL_GTP], bots::BOTS),
    )
};
