//! The plain Hex bots, and the parts that the Kriegspiel bots borrow from them.

pub mod bitboard;
mod expert;
pub mod grid;
pub mod gtp;
pub mod mcts;
mod minimax;
mod player;
pub mod routes;
mod swap;
#[cfg(test)]
pub mod tests;

use self::expert::Expert;
use self::gtp::GtpBot;
use self::mcts::{Bridges, Mcts};
use self::player::{HexPlayer, Strategy};
use crate::game::bot::Bot;
use crate::game::clock::Limit;
use crate::game::{BotSpec, BotType};
use crate::util::random::Random;

const DEFAULT_DEPTH: u64 = 4;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "plays any empty cell",
        settings: &["swap"],
        make: |spec, random, limit| bot(Strategy::Random, spec, random, limit),
    },
    BotType {
        name: "minimax",
        revision: 1,
        about: "looks a few plies ahead, and counts the cells that each side still needs",
        settings: &["depth", "swap"],
        make: |spec, random, limit| {
            let depth = spec.setting("depth").unwrap_or(DEFAULT_DEPTH).try_into().unwrap_or(usize::MAX);
            bot(Strategy::Minimax { depth }, spec, random, limit)
        },
    },
    BotType {
        name: "mcts",
        revision: 1,
        about: "a Monte Carlo tree search that knows bridges and proves wins",
        settings: &["playouts", "threads", "swap"],
        make: |spec, random, limit| {
            let engine = Mcts::new(spec.setting("threads").unwrap_or(1), Bridges::Saved);
            bot(Strategy::Mcts { engine, playouts: spec.setting("playouts") }, spec, random, limit)
        },
    },
    BotType {
        name: "expert",
        revision: 1,
        about: "the strongest: a tree search with learned patterns, virtual connections and a solver",
        settings: &["playouts", "threads", "swap"],
        make: |spec, random, limit| {
            let expert = Expert::new(spec.setting("threads").unwrap_or(1), spec.setting("playouts"));
            bot(Strategy::Expert(expert), spec, random, limit)
        },
    },
];

fn bot(strategy: Strategy, spec: &BotSpec, random: Random, limit: Limit) -> Box<dyn Bot> {
    let rule = spec.setting("swap").and_then(swap::from_setting);
    GtpBot::boxed(HexPlayer::new(strategy, rule), spec, random, limit)
}
