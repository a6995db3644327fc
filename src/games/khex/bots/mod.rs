//! The Kriegspiel Hex bots.

mod belief;
mod player;
mod sure_win;
#[cfg(test)]
mod tests;
mod world;

use player::{KhexPlayer, Strategy};

use super::hex::gtp::GtpBot;
use super::hex::mcts::{Bridges, Mcts};
use super::{Bot, BotKind, BotSpec};
use crate::base::chance::Chance;
use crate::clock::Limit;

pub const BOTS: &[BotKind] = &[
    BotKind {
        name: "random",
        about: "tries any cell that it does not know to be taken",
        settings: &[],
        make: |spec, chance, limit| bot(Strategy::Random, spec, chance, limit),
    },
    BotKind {
        name: "mcts",
        about: "a tree search for ordinary Hex, on the stones that it knows",
        settings: &["playouts"],
        make: |spec, chance, limit| bot(Strategy::Mcts(Mcts::new(1, Bridges::Ignored)), spec, chance, limit),
    },
    BotKind {
        name: "belief",
        about: "weighs each try over the places where the hidden stones may be",
        settings: &["playouts"],
        make: |spec, chance, limit| bot(Strategy::Belief, spec, chance, limit),
    },
];

fn bot(strategy: Strategy, spec: &BotSpec, chance: Chance, limit: Limit) -> Box<dyn Bot> {
    GtpBot::boxed(KhexPlayer::new(strategy, spec.setting("playouts")), spec, chance, limit)
}
