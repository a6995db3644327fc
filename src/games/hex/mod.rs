//! Hex, and the board, the GTP and the bots' parts that Kriegspiel Hex shares with it.

pub mod board;
pub mod bots;
pub mod gtp;
pub mod options;
mod protocol;
pub mod rules;
pub mod sgf;

use super::GameSpec;
use crate::agent::AgentSupport;
use crate::game::OptionsReader;

pub static SPEC: GameSpec = GameSpec {
    seats: ["Black", "White"],
    shared_flags: &["openings", "setup"],
    notation: Some(&sgf::SGF),
    ..GameSpec::new(
        "hex",
        "Hex",
        OptionsReader::of::<options::HexOptions>(),
        rules::load,
        AgentSupport::new(&[&protocol::HEX_GTP], bots::BOTS),
    )
};
