//! The games of OpenSpiel, a Python package. They are custom games whose referee program is built in.

use std::process::Command;
use std::sync::Arc;

use serde::Deserialize;

use super::{GameSpec, Library, custom};
use crate::game::{Greeting, Options, OptionsReader, Setup, SetupContext};
use crate::util::os;
use crate::util::text::one_line;

/// The program is handed over in this variable, so there is no file that someone else could replace.
const SOURCE_VARIABLE: &str = "MATCHHALL_OPENSPIEL_REFEREE";
/// The most characters of a game's name and parameters that are shown.
const TITLE_LIMIT: usize = 200;

pub static SPEC: GameSpec = GameSpec {
    name: "openspiel",
    title: "OpenSpiel",
    options: OptionsReader::of::<OpenSpielOptions>(),
    library: Some(Library {
        options: |game| Arc::new(OpenSpielOptions { game: Some(game.to_owned()) }),
        command,
        how_to_install: "OpenSpiel needs Python, and then `pip install open-spiel`",
    }),
    ..custom::SPEC
};

fn command(game: &str) -> Command {
    // With `-c`, Python would import from the working folder, where entrants' files may lie. `-I` would stop that
    // too, but would also hide a package that was installed with `--user`.
    let start = format!(
        "import sys; sys.path = [folder for folder in sys.path if folder]; import os; \
         exec(compile(os.environ.pop('{SOURCE_VARIABLE}'), '<OpenSpiel referee>', 'exec'))"
    );
    let mut command = Command::new(os::PYTHON);
    command.args(["-c", &start, game]).env("PYTHONSAFEPATH", "1");
    command.env(SOURCE_VARIABLE, include_str!("referee.py")).env_remove("MATCHHALL_TOKEN");
    command
}

#[derive(clap::Args, Deserialize)]
#[group(skip)]
struct OpenSpielOptions {
    /// It is no flag, since it comes with `--game`.
    #[arg(skip)]
    #[serde(skip)]
    game: Option<String>,
}

impl Options for OpenSpielOptions {
    /// There are no setups until the referee program has described its game.
    fn setups(&self, _context: SetupContext<'_>) -> Result<Vec<Setup>, String> {
        let missing =
            "name one of OpenSpiel's games, as in openspiel:leduc_poker; `matchhall games` lists them";
        self.game.as_ref().map(|_| Vec::new()).ok_or_else(|| missing.to_owned())
    }

    fn referee(&self) -> Option<&str> {
        self.game.as_deref()
    }

    fn setups_with_referee(&self, greeting: &Greeting) -> Vec<Setup> {
        let setup = |game: &str| Setup {
            title: one_line(game, TITLE_LIMIT),
            ..custom::rules::setup(game, greeting.clone())
        };
        self.game.as_deref().map(setup).into_iter().collect()
    }
}
