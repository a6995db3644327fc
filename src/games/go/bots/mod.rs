//! The Go bots.

mod gtp;
mod mcts;
mod player;
mod playout;

use self::gtp::GtpBot;
use self::player::Strategy;
use crate::game::BotType;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "plays any legal point but its own eyes",
        settings: &[],
        make: |spec, random, limit| GtpBot::boxed(Strategy::Random, spec, random, limit),
    },
    BotType {
        name: "mcts",
        revision: 1,
        about: "a Monte Carlo tree search that knows captures and eyes",
        settings: &["playouts"],
        make: |spec, random, limit| {
            GtpBot::boxed(Strategy::Mcts { playouts: spec.setting("playouts") }, spec, random, limit)
        },
    },
];
