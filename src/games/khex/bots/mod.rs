//! The Kriegspiel Hex bots.

mod belief;
mod player;
#[cfg(test)]
mod tests;

use self::player::{KhexPlayer, Strategy};
use crate::game::bot::Bot;
use crate::game::clock::Limit;
use crate::game::{BotSpec, BotType};
use crate::games::hex::bots::gtp::GtpBot;
use crate::games::hex::bots::mcts::{Bridges, Mcts};
use crate::util::random::Random;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "tries any cell that it does not know to be taken",
        settings: &[],
        make: |spec, random, limit| bot(Strategy::Random, spec, random, limit),
    },
    BotType {
        name: "mcts",
        revision: 1,
        about: "a tree search for ordinary Hex, on the stones that it knows",
        settings: &["playouts"],
        make: |spec, random, limit| bot(Strategy::Mcts(Mcts::new(1, Bridges::Ignored)), spec, random, limit),
    },
    BotType {
        name: "belief",
        revision: 2,
        about: "weighs each try over the places where the hidden stones may be",
        settings: &["playouts"],
        make: |spec, random, limit| bot(Strategy::Belief, spec, random, limit),
    },
];

fn bot(strategy: Strategy, spec: &BotSpec, random: Random, limit: Limit) -> Box<dyn Bot> {
    GtpBot::boxed(KhexPlayer::new(strategy, spec.setting("playouts")), spec, random, limit)
}
