//! The one bot that can play a game which it does not know.

use super::protocol::{GO, LEGAL};
use crate::game::BotType;
use crate::game::bot::{Bot, Response, Timer};
use crate::util::random::Random;

pub const BOTS: &[BotType] = &[BotType {
    name: "random",
    revision: 1,
    about: "plays any move that the referee lists, and resigns if it lists none",
    settings: &[],
    make: |_, random, _| Box::new(RandomBot { random, choice: None, seen: 0 }),
}];

struct RandomBot {
    random: Random,
    /// A uniform sample of the legal moves that the bot has `seen` since it last moved.
    choice: Option<String>,
    seen: usize,
}

impl Bot for RandomBot {
    fn hear(&mut self, text: &str) -> Response {
        for line in text.lines() {
            match line.split_once(' ') {
                Some((LEGAL, legal)) => {
                    self.seen += 1;
                    if self.random.below(self.seen) == 0 {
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

impl RandomBot {
    fn take_choice(&mut self) -> String {
        self.seen = 0;
        self.choice.take().unwrap_or_else(|| "resign".to_owned())
    }
}
