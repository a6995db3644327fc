//! The one option of a custom game, which names its referee program.

use serde::Deserialize;

use super::rules::setup;
use crate::game::{Greeting, Options, Setup, SetupContext};

#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
#[group(skip)]
pub struct CustomOptions {
    /// The program that decides the game, as a file, a folder or a quoted command line
    #[arg(long, value_name = "PROGRAM")]
    referee: Option<String>,
}

impl Options for CustomOptions {
    /// There are no setups until the referee program has described its game.
    fn setups(&self, _context: SetupContext<'_>) -> Result<Vec<Setup>, String> {
        let missing = "a custom game needs --referee PROGRAM, such as examples/connect4/referee.py";
        self.referee.as_ref().map(|_| Vec::new()).ok_or_else(|| missing.to_owned())
    }

    fn referee(&self) -> Option<&str> {
        self.referee.as_deref()
    }

    fn setups_with_referee(&self, game: &Greeting) -> Vec<Setup> {
        self.referee.iter().map(|command| setup(command, game.clone())).collect()
    }
}
