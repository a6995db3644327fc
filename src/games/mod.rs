//! The registry of games: for each, its rules, its dialect, its bots and its notation.

mod book;
mod kind;
mod options;
mod plan;
#[cfg(feature = "server")]
mod scoresheet;
#[cfg(test)]
pub mod tests;

use std::time::Duration;

use self::kind::Described;
pub use self::kind::Kind;
#[cfg(feature = "server")]
pub use self::options::BotOptions;
pub use self::options::GameOptions;
pub use self::plan::{Draft, Launch, Plan};
use crate::base::text::quote;
use crate::bots;
use crate::clock::Limit;
use crate::dialects::{self, Wishes};
#[cfg(feature = "server")]
use crate::games::crossword;
use crate::games::{Hints, Scoring, chess, custom, hex, khex, path};
#[cfg(feature = "server")]
use crate::notations::{Notation, gcg::GCG, pgn::PGN, sgf::SGF};

/// The first is the default, and the organiser's own comes last.
pub static KINDS: &[&Kind] = &[
    &KHEX,
    &HEX,
    &PATH,
    &CHESS,
    #[cfg(feature = "server")]
    &CROSSWORD,
    &CUSTOM,
];

/// Each with the games that are written in it.
#[cfg(feature = "server")]
pub static NOTATIONS: &[(&Notation, &[&Kind])] =
    &[(&PGN, &[&CHESS]), (&SGF, &[&KHEX, &HEX]), (&GCG, &[&CROSSWORD])];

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
    setups: |options, files| options.path.setups(files.bytes),
    hints: |options| options.path.hints(),
    load: path::load,
    dialects: &[&dialects::path::PATH],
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
    has_teams: false,
    bots: bots::crossword::BOTS,
};

pub static CUSTOM: Kind = Kind {
    name: "custom",
    title: "Custom game",
    seats: ["First", "Second"],
    scoring: Scoring::EachGame,
    is_hidden: true,
    deals_secrets: true,
    limit: TEN_SECONDS,
    flags: &["referee"],
    setups: |options, _| options.custom.setups(),
    hints: |_| Hints::new(),
    load: custom::load,
    dialects: &[&dialects::custom::LINES],
    has_teams: false,
    bots: bots::custom::BOTS,
};

impl Kind {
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

    #[cfg(feature = "server")]
    pub fn notation(&self) -> Option<&'static Notation> {
        NOTATIONS.iter().find(|(_, kinds)| kinds.contains(&self)).map(|&(notation, _)| notation)
    }
}
