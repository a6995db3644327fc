//! The crossword game, with its engine and the engine's console.

mod bots;
pub mod console;
mod engine;
mod gcg_export;
mod options;
mod protocol;
mod rules;

use super::GameSpec;
use crate::agent::AgentSupport;
use crate::game::OptionsReader;

pub static SPEC: GameSpec = GameSpec {
    is_hidden: true,
    deals_secrets: true,
    bots_need_options: true,
    shared_flags: &["setup", "search"],
    notation: Some(&gcg_export::GCG),
    ..GameSpec::new(
        "crossword",
        "Crossword",
        OptionsReader::of::<options::CrosswordOptions>(),
        rules::load,
        AgentSupport::new(&[&protocol::UCGI], bots::BOTS),
    )
};
