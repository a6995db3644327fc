//! The chess bots, which all speak UCI.

mod hard;
mod player;
mod score;
mod simple;
#[cfg(test)]
mod tests;
mod uci;

use self::hard::Hard;
use self::simple::Simple;
use self::uci::UciBot;
use crate::game::BotType;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "plays any legal move",
        settings: &[],
        make: |spec, random, limit| UciBot::boxed(spec, None, random, limit),
    },
    BotType {
        name: "easy",
        revision: 1,
        about: "looks one ply ahead and follows up captures, with a shaky sense of position",
        settings: &["depth", "nodes"],
        make: |spec, random, limit| {
            let player = Simple::new(simple::EASY, spec.setting("depth"));
            UciBot::boxed(spec, Some(Box::new(player)), random, limit)
        },
    },
    BotType {
        name: "medium",
        revision: 1,
        about: "an alpha-beta search of three plies",
        settings: &["depth", "nodes"],
        make: |spec, random, limit| {
            let player = Simple::new(simple::MEDIUM, spec.setting("depth"));
            UciBot::boxed(spec, Some(Box::new(player)), random, limit)
        },
    },
    BotType {
        name: "hard",
        revision: 2,
        about: "an alpha-beta search as deep as its time allows",
        settings: &["depth", "nodes"],
        make: |spec, random, limit| UciBot::boxed(spec, Some(Box::new(Hard::fitted())), random, limit),
    },
];
