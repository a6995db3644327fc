//! The plain Hex bots, and the parts that the Kriegspiel bots borrow from them.

pub(super) mod bits;
pub(super) mod dice;
pub(super) mod grid;
pub(super) mod gtp;
pub(super) mod mcts;
mod minimax;
mod player;
pub(super) mod routes;
mod swap;
#[cfg(test)]
pub(super) mod tests;

use gtp::GtpBot;
use mcts::{Bridges, Mcts};
use player::{HexPlayer, Strategy};

use super::{Bot, BotKind, BotSpec};
use crate::base::chance::Chance;
use crate::clock::Limit;

const DEFAULT_DEPTH: u64 = 4;

pub const BOTS: &[BotKind] = &[
    BotKind {
        name: "random",
        about: "plays any empty cell",
        settings: &["swap"],
        make: |spec, chance, limit| bot(Strategy::Random, spec, chance, limit),
    },
    BotKind {
        name: "minimax",
        about: "looks a few plies ahead, and counts the cells that each side still needs",
        settings: &["depth", "swap"],
        make: |spec, chance, limit| {
            let depth = spec.setting("depth").unwrap_or(DEFAULT_DEPTH).try_into().unwrap_or(usize::MAX);
            bot(Strategy::Minimax { depth }, spec, chance, limit)
        },
    },
    BotKind {
        name: "mcts",
        about: "a Monte Carlo tree search that knows bridges and proves wins",
        settings: &["playouts", "threads", "swap"],
        make: |spec, chance, limit| {
            let engine = Mcts::new(spec.setting("threads").unwrap_or(1), Bridges::Saved);
            bot(Strategy::Mcts { engine, playouts: spec.setting("playouts") }, spec, chance, limit)
        },
    },
];

fn bot(strategy: Strategy, spec: &BotSpec, chance: Chance, limit: Limit) -> Box<dyn Bot> {
    let rule = spec.setting("swap").and_then(swap::from_setting);
    GtpBot::boxed(HexPlayer::new(strategy, rule), spec, chance, limit)
}
