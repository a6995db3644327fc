//! The registry of games: for each, its rules, its dialect and its bots. Nothing else knows a
//! game by name.

mod book;
mod plan;
#[cfg(test)]
pub mod tests;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::book::BookOptions;
pub use self::plan::{Draft, Launch, Plan};
use crate::base::text::quote;
use crate::bots::{self, BotKind};
use crate::clock::Limit;
use crate::dialects::{self, Dialect, Wishes};
#[cfg(feature = "server")]
use crate::games::crossword;
use crate::games::{Files, Hints, Rules, Scoring, Setup, chess, custom, hex, hexboard, khex, path};

/// The first is the default.
pub static KINDS: &[&Kind] = &[
    &KHEX,
    &HEX,
    &PATH,
    &CHESS,
    #[cfg(feature = "server")]
    &CROSSWORD,
    &CUSTOM,
];

const TEN_SECONDS: Limit = Limit::PerMove { time: Duration::from_secs(10) };

pub static KHEX: Kind = Kind {
    name: "khex",
    title: "Kriegspiel Hex",
    seats: ["Black", "White"],
    scoring: Scoring::EachGame,
    is_hidden: true,
    deals_secrets: false,
    limit: TEN_SECONDS,
    flags: &["boardsize", "setup"],
    setups: |options, _| Ok(vec![options.board.setup()]),
    hints: |_| Hints::new(),
    load: khex::load,
    dialects: &[&dialects::gtp::KRIEGSPIEL_GTP],
    notation: Some(Notation::Sgf),
    has_teams: false,
    bots: bots::khex::BOTS,
};

pub static HEX: Kind = Kind {
    name: "hex",
    title: "Hex",
    seats: ["Black", "White"],
    scoring: Scoring::EachGame,
    is_hidden: false,
    deals_secrets: false,
    limit: TEN_SECONDS,
    flags: &["boardsize", "swap", "openings", "setup"],
    setups: |options, _| Ok(vec![options.hex.setup(&options.board)]),
    hints: |options| options.hex.hints(),
    load: hex::load,
    dialects: &[&dialects::gtp::HEX_GTP],
    notation: Some(Notation::Sgf),
    has_teams: false,
    bots: bots::hex::BOTS,
};

pub static PATH: Kind = Kind {
    name: "path",
    title: "Shortest adversarial path",
    seats: dialects::path::ROLES,
    scoring: Scoring::LowerCostOfPair,
    is_hidden: false,
    deals_secrets: false,
    limit: Limit::PerGame { base: Duration::from_secs(120), increment: Duration::ZERO },
    flags: &["graph", "max-turns", "rule"],
    setups: |options, files| options.path.setups(files.text),
    hints: |options| options.path.hints(),
    load: path::load,
    dialects: &[&dialects::path::PATH],
    notation: None,
    has_teams: true,
    bots: bots::path::BOTS,
};

pub static CHESS: Kind = Kind {
    name: "chess",
    title: "Chess",
    seats: ["White", "Black"],
    scoring: Scoring::EachGame,
    is_hidden: false,
    deals_secrets: false,
    limit: TEN_SECONDS,
    flags: &["draw", "resign", "openings", "setup", "option", "depth", "nodes"],
    setups: |options, _| Ok(vec![options.chess.setup()]),
    hints: |_| Hints::new(),
    load: chess::load,
    dialects: &[&dialects::uci::UCI, &dialects::files::FILES],
    notation: Some(Notation::Pgn),
    has_teams: false,
    bots: bots::chess::BOTS,
};

/// A client that is built without the engine relays its agents as for any game that it does not know.
#[cfg(feature = "server")]
pub static CROSSWORD: Kind = Kind {
    name: "crossword",
    title: "Crossword",
    seats: ["First", "Second"],
    scoring: Scoring::EachGame,
    is_hidden: true,
    deals_secrets: true,
    limit: TEN_SECONDS,
    flags: &["lexicon", "tiles", "layout", "variant", "bingo", "challenge", "paired-bags", "setup", "search"],
    setups: |options, files| Ok(vec![options.crossword.setup(files)?]),
    hints: |_| Hints::new(),
    load: crossword::load,
    dialects: &[&dialects::ucgi::UCGI],
    notation: Some(Notation::Gcg),
    has_teams: false,
    bots: bots::crossword::BOTS,
};

pub static CUSTOM: Kind = Kind {
    name: "custom",
    title: "Custom game",
    seats: ["First", "Second"],
    scoring: Scoring::EachGame,
    is_hidden: true,
    deals_secrets: false,
    limit: TEN_SECONDS,
    flags: &["referee"],
    setups: |options, _| options.custom.setups(),
    hints: |_| Hints::new(),
    load: custom::load,
    dialects: &[&dialects::custom::LINES],
    notation: None,
    has_teams: false,
    bots: bots::custom::BOTS,
};

/// Every game's own options.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameOptions {
    #[command(flatten)]
    pub board: hexboard::Options,
    #[command(flatten)]
    pub hex: hex::Options,
    #[command(flatten)]
    pub path: path::Options,
    #[command(flatten)]
    pub chess: chess::Options,
    #[cfg(feature = "server")]
    #[command(flatten)]
    pub crossword: crossword::Options,
    #[command(flatten)]
    pub custom: custom::Options,
    #[command(flatten)]
    pub book: BookOptions,
    #[command(flatten)]
    pub wishes: Wishes,
}

impl GameOptions {
    /// The flags that are given, besides the wishes.
    fn flags(&self) -> impl Iterator<Item = &'static str> {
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

/// A format in which other programs read a game's records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Gcg,
    Pgn,
    Sgf,
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gcg => "gcg",
            Self::Pgn => "pgn",
            Self::Sgf => "sgf",
        })
    }
}

/// A result whose error is a sentence for the organiser.
type Described<T> = Result<T, String>;

/// A game that the hall can host.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub seats: [&'static str; 2],
    pub scoring: Scoring,
    /// Whether a seat may not know all of the game, so that nobody may watch it. A referee program
    /// may say otherwise, so an event goes by `Plan::is_hidden`.
    pub is_hidden: bool,
    /// Whether its `Deal` decides what players must not know, such as the order of a bag.
    pub deals_secrets: bool,
    /// The limit when none is given.
    pub limit: Limit,
    /// Which of the `GameOptions` it takes.
    pub flags: &'static [&'static str],
    pub setups: fn(&GameOptions, Files) -> Described<Vec<Setup>>,
    pub hints: fn(&GameOptions) -> Hints,
    pub load: fn(&str) -> Described<Arc<dyn Rules>>,
    /// The usual one first.
    pub dialects: &'static [&'static Dialect],
    pub notation: Option<Notation>,
    /// Whether a folder may hold a program for each seat, which talks over a socket.
    pub has_teams: bool,
    pub bots: &'static [BotKind],
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Kind {
    /// Whether it can be played without a program of the organiser's.
    pub fn has_own_rules(&self) -> bool {
        !self.flags.contains(&"referee")
    }

    /// The dialect that `wishes` name, or else the usual one.
    pub fn dialect(&self, wishes: &Wishes) -> &'static Dialect {
        let named = self.dialects.iter().find(|dialect| wishes.dialect.as_deref() == Some(dialect.name));
        named.unwrap_or(&self.dialects[0])
    }

    /// Says why this game cannot grant `wishes`.
    pub fn check(&self, wishes: &Wishes) -> Described<()> {
        let names: Vec<_> = self.dialects.iter().map(|dialect| dialect.name).collect();
        match wishes.dialect.as_deref().filter(|name| *name != Wishes::USUAL && !names.contains(name)) {
            Some(name) => {
                Err(format!("the dialect of {} is {}, not {}", self.name, names.join(" or "), quote(name)))
            }
            None => self.take_all(wishes.flags()).and_then(|()| wishes.check()),
        }
    }

    fn take_all(&self, mut flags: impl Iterator<Item = &'static str>) -> Described<()> {
        let Some(flag) = flags.find(|flag| !self.flags.contains(flag)) else { return Ok(()) };
        let owners: Vec<_> =
            KINDS.iter().filter(|kind| kind.flags.contains(&flag)).map(|kind| kind.name).collect();
        Err(format!(
            "the game is {}, which takes no --{flag}; remove it, or choose --game {}",
            self.name,
            owners.join(" or ")
        ))
    }

    pub fn find(name: &str) -> Result<&'static Self, String> {
        KINDS.iter().copied().find(|kind| kind.name == name).ok_or_else(|| {
            let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
            format!("expected one of {}, not {}", names.join(", "), quote(name))
        })
    }
}
