//! The games, each in a folder of its own, and the list of them.

mod agents;
#[cfg(all(test, feature = "server"))]
mod fuzz;
pub mod keys;
pub mod notation;
#[cfg(feature = "server")]
mod options;
#[cfg(feature = "server")]
mod plan;
mod spec;
#[cfg(feature = "server")]
mod stored_game;
#[cfg(all(test, feature = "server"))]
pub mod tests;

pub use self::agents::{add_settings, resolve_agent, resolve_agent_for_any_game};
#[cfg(feature = "server")]
pub use self::options::{GameOptions, OwnOptions};
#[cfg(feature = "server")]
pub use self::plan::{Plan, PlanSettings};
pub use self::spec::{FormField, GameSpec};
use crate::util::text::quote;

/// Declares each game's module, and lists the `SPEC` that it has.
macro_rules! games {
    ($($(#[$only:meta])? $name:ident,)*) => {
        $($(#[$only])? pub mod $name;)*
        pub static GAMES: &[&GameSpec] = &[$($(#[$only])? &$name::SPEC),*];
    };
}

// The first is the default, and the organiser's own comes last.
games! {
    khex,
    hex,
    path,
    chess,
    // A client that is built without the engine relays its agents as for any game that it does not know.
    #[cfg(feature = "server")]
    crossword,
    custom,
}

impl GameSpec {
    pub fn find(name: &str) -> Result<&'static Self, String> {
        GAMES.iter().copied().find(|game| game.name == name).ok_or_else(|| {
            let names: Vec<_> = GAMES.iter().map(|game| game.name).collect();
            format!("expected one of {}, not {}", names.join(", "), quote(name))
        })
    }

    /// Refuses the first of `flags` that this game does not take, and says which games do.
    fn check_flags(&self, mut flags: impl Iterator<Item = impl AsRef<str>>) -> Result<(), String> {
        let Some(flag) = flags.find(|flag| !self.takes(flag.as_ref())) else { return Ok(()) };
        let (name, flag) = (self.name, flag.as_ref());
        let owners: Vec<_> = GAMES.iter().filter(|game| game.takes(flag)).map(|game| game.name).collect();
        Err(format!(
            "the game is {name}, which takes no --{flag}; remove it, or choose --game {}",
            owners.join(" or ")
        ))
    }
}
