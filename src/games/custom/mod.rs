//! A game of the organiser's own, which a referee program decides.

mod bots;
mod options;
mod protocol;
pub mod rules;

use super::GameSpec;
use super::spec::GamePage;
use super::starter::{Language, Starter, example};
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
    starters: STARTERS,
    ..GameSpec::new(
        "custom",
        "Custom game",
        OptionsReader::of::<options::CustomOptions>(),
        rules::load,
        AGENTS,
    )
};

const STARTERS: &[Starter] = &[
    Starter {
        agent: "harness.py",
        ..Starter::new(
            Language::Python,
            &[
                ("agent.py", example!("function/agent.py")),
                ("harness.py", example!("function/harness.py")),
                ("matchhall.toml", example!("function/matchhall.toml")),
            ],
        )
    },
    Starter::new(Language::Java, &[("Agent.java", example!("custom/Agent.java"))]),
    Starter::new(Language::Cpp, &[("agent.cpp", example!("custom/agent.cpp"))]),
    Starter::new(Language::Javascript, &[("agent.js", example!("custom/agent.js"))]),
    Starter::new(Language::Rust, &[("agent.rs", example!("custom/agent.rs"))]),
];
