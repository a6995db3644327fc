//! The one bot that can play a game which it does not know.

use super::{Bot, BotKind, Response, Timer};
use crate::base::chance::Chance;
use crate::dialects::custom::{GO, LEGAL};

pub const BOTS: &[BotKind] = &[BotKind {
    name: "random",
    about: "plays any move that the referee lists, and resigns if it lists none",
    settings: &[],
    make: |_, chance, _| Box::new(Random { chance, choice: None, seen: 0 }),
}];

struct Random {
    chance: Chance,
    /// One of the moves that it has `seen` since it last moved, each as likely as the others.
    choice: Option<String>,
    seen: usize,
}

impl Bot for Random {
    fn hear(&mut self, text: &str) -> Response {
        for line in text.lines() {
            match line.split_once(' ') {
                Some((LEGAL, legal)) => {
                    self.seen += 1;
                    if self.chance.below(self.seen) == 0 {
                        self.choice = Some(legal.to_owned());
                    }
                }
                Some((GO, _)) => return Response::Say(self.take_choice()),
                _ => {}
            }
        }
        Response::Silence
    }

    fn think(&mut self, _: &dyn Timer) -> String {
        self.take_choice()
    }
}

impl Random {
    fn take_choice(&mut self) -> String {
        self.seen = 0;
        self.choice.take().unwrap_or_else(|| "resign".to_owned())
    }
}
