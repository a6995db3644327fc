//! The games' own options, gathered for the commands that take them.

use std::path::Path;

use super::book::BookOptions;
use crate::base::chance::new_seed;
use crate::dialects::Wishes;
#[cfg(feature = "server")]
use crate::dialects::ucgi;
use crate::games::path::generate::Recipe;
#[cfg(feature = "server")]
use crate::games::{Files, crossword};
use crate::games::{chess, custom, hex, hexboard, path};

const SMALL_BOARD: i64 = 5;
const SMALL_GRAPH: Recipe = Recipe { nodes: 20, edges: 40, distance: 4, seed: 1 };

/// Every game's own options.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameOptions {
    #[command(flatten)]
    pub(super) board: hexboard::Options,
    #[command(flatten)]
    pub(super) hex: hex::Options,
    #[command(flatten)]
    pub(super) path: path::Options,
    #[command(flatten)]
    pub(super) chess: chess::Options,
    #[cfg(feature = "server")]
    #[command(flatten)]
    pub(super) crossword: crossword::Options,
    #[command(flatten)]
    pub(super) custom: custom::Options,
    #[command(flatten)]
    pub(super) book: BookOptions,
    #[command(flatten)]
    pub(super) wishes: Wishes,
}

impl GameOptions {
    /// For a game in the browser: the page's few choices, and nothing that needs a file.
    pub fn casual(boardsize: Option<hexboard::Size>, swap: Option<hex::Swap>) -> Self {
        let mut options = Self::default();
        (options.board.boardsize, options.hex.swap) = (boardsize, swap);
        options.path.stand_in = Some(Recipe { edges: 36, seed: new_seed(), ..SMALL_GRAPH });
        options
    }

    /// For `check`: wherever nothing is given, something that makes for short games, and always the same.
    pub fn keep_short(&mut self) {
        self.board.stand_in = SMALL_BOARD.try_into().ok();
        self.path.stand_in = Some(SMALL_GRAPH);
    }

    /// Looks up the names of files in `folder`, instead of in the working folder.
    #[cfg(feature = "server")]
    pub fn look_in(&mut self, folder: &Path) {
        self.crossword.home = folder.to_owned();
    }

    /// The command of the program that is to decide the game.
    pub fn referee(&self) -> Option<&str> {
        self.custom.referee.as_deref()
    }

    /// The flags that are given, besides the wishes.
    pub(super) fn flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("boardsize", self.board.boardsize.is_some()),
            ("swap", self.hex.swap.is_some()),
            ("graph", !self.path.graphs.is_empty()),
            ("max-turns", self.path.max_turns.is_some()),
            ("rule", self.path.rule.is_some()),
            ("openings", self.book.openings.is_some()),
            ("draw", self.chess.draw.is_some()),
            ("resign", self.chess.resign.is_some()),
            ("referee", self.custom.referee.is_some()),
        ];
        #[cfg(feature = "server")]
        let flags = flags.into_iter().chain(self.crossword.flags());
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

/// The options that the hall tells only to the bots that it runs itself, so that any other must be given them.
#[cfg(feature = "server")]
#[derive(clap::Args)]
pub struct BotOptions {
    #[command(flatten)]
    crossword: crossword::Options,
}

#[cfg(feature = "server")]
impl BotOptions {
    /// The command that tells them to a bot, in a game that takes these `flags`.
    pub fn command(&self, flags: &[&str], files: Files) -> Result<Option<String>, String> {
        let setup = flags.contains(&"lexicon").then(|| self.crossword.setup(files)).transpose()?;
        Ok(setup.map(|setup| format!("{} {}", ucgi::RULES, setup.definition)))
    }
}
