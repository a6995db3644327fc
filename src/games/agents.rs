//! Finds an agent for a game, and checks that the game has the settings that the agent asks for.

use std::path::Path;

use super::{GAMES, GameSpec};
use crate::agent::AgentSpec;
use crate::game::AgentSettings;
use crate::util::text::quote;

/// Paths are looked for beside `list` first. `game` is `None` if this version does not know the server's.
pub fn resolve_agent(text: &str, game: Option<&GameSpec>, list: Option<&Path>) -> Result<AgentSpec, String> {
    let is_protocol =
        |name: &str| GAMES.iter().flat_map(|game| game.agents.protocols).any(|known| known.name == name);
    let agent = AgentSpec::resolve(text, game.map(|game| &game.agents), list, is_protocol)?;
    add_settings(agent, AgentSettings::default(), game)
}

/// Finds an agent before its game is known. It must be fit for some game.
pub fn resolve_agent_for_any_game(text: &str) -> Result<AgentSpec, String> {
    let resolve = |game| resolve_agent(text, Some(game), None);
    GAMES.iter().find_map(|game| resolve(game).ok()).map_or_else(|| resolve(GAMES[0]), Ok)
}

/// Gives an agent settings of its own. A protocol that its command names is kept.
pub fn add_settings(
    mut agent: AgentSpec,
    mut settings: AgentSettings,
    game: Option<&GameSpec>,
) -> Result<AgentSpec, String> {
    settings.dialect = agent.agent_settings.dialect.take().or(settings.dialect);
    game.map_or_else(|| settings.check(), |game| game.check(&settings))?;
    agent.agent_settings = settings;
    Ok(agent)
}

impl GameSpec {
    /// Says why this game cannot be played with `settings`.
    pub fn check(&self, settings: &AgentSettings) -> Result<(), String> {
        let names: Vec<_> = self.agents.protocols.iter().map(|protocol| protocol.name).collect();
        match settings
            .dialect
            .as_deref()
            .filter(|name| *name != AgentSettings::USUAL && !names.contains(name))
        {
            Some(name) => {
                Err(format!("the dialect of {} is {}, not {}", self.name, names.join(" or "), quote(name)))
            }
            None => self.check_flags(settings.flags()).and_then(|()| settings.check()),
        }
    }
}
