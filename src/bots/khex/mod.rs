//! The Kriegspiel Hex bots, and the GTP that they share.

mod mcts;

use std::time::Duration;

use super::{Bot, BotKind, BotSpec, Response, Timer};
use crate::base::chance::Chance;
use crate::clock::{self, Limit};
use crate::games::Seat;
use crate::games::hexboard::{Board, Cell, Size};

pub const BOTS: &[BotKind] = &[
    BotKind {
        name: "random",
        about: "tries any cell that it does not know to be taken",
        settings: &[],
        make: |spec, chance, limit| Box::new(KhexBot::new(spec, Strategy::Random, chance, limit)),
    },
    BotKind {
        name: "mcts",
        about: "a tree search for ordinary Hex that starts over when it runs into a stone",
        settings: &["playouts"],
        make: |spec, chance, limit| {
            Box::new(KhexBot::new(spec, Strategy::Mcts { playouts: spec.setting("playouts") }, chance, limit))
        },
    },
];

#[derive(Clone, Copy)]
enum Strategy {
    Random,
    Mcts { playouts: Option<u64> },
}

struct KhexBot {
    name: String,
    strategy: Strategy,
    chance: Chance,
    /// Its own stones and the ones it ran into.
    known: Board,
    seat: Seat,
    tried: Option<Cell>,
    time: Duration,
    /// What remains of `time` in this move.
    left: Duration,
}

impl KhexBot {
    fn new(spec: &BotSpec, strategy: Strategy, chance: Chance, limit: Limit) -> Self {
        let (known, time) = (Board::new(Size::default()), limit.share(60));
        Self {
            name: spec.name.clone(),
            strategy,
            chance,
            known,
            seat: Seat::First,
            tried: None,
            time,
            left: time,
        }
    }

    fn obey(&mut self, command: &str, argument: &str) -> Result<Response, String> {
        match command {
            "name" => return Ok(success(&self.name)),
            "boardsize" => self.known = Board::new(argument.parse()?),
            "set_time" => self.time = clock::parse_positive(argument)?,
            "clear_board" => (self.known, self.tried) = (Board::new(self.known.size()), None),
            "genmove" => {
                self.seat = match argument {
                    "black" | "b" => Seat::First,
                    "white" | "w" => Seat::Second,
                    _ => return Err("expected black or white".to_owned()),
                };
                self.left = self.time;
                return Ok(self.choose());
            }
            "occupied" => {
                self.settle(self.seat.other())?;
                return Ok(self.choose());
            }
            "valid" => self.settle(self.seat)?,
            "quit" => {}
            _ => return Err("unknown command".to_owned()),
        }
        Ok(success(""))
    }

    fn settle(&mut self, owner: Seat) -> Result<(), &'static str> {
        self.known.place(self.tried.take().ok_or("no cell has been tried")?, owner);
        Ok(())
    }

    fn choose(&mut self) -> Response {
        match self.strategy {
            Strategy::Random => Response::Say(self.think(&Duration::ZERO)),
            Strategy::Mcts { .. } => Response::Think,
        }
    }
}

/// A reply ends with a blank line, which some controllers wait for.
fn success(text: &str) -> Response {
    Response::Say(format!("= {text}\n"))
}

impl Bot for KhexBot {
    fn hear(&mut self, text: &str) -> Response {
        let text = text.to_ascii_lowercase();
        let mut words = text.split_whitespace();
        let Some(command) = words.next() else { return Response::Silence };
        let response = self.obey(command, words.next().unwrap_or_default());
        response.unwrap_or_else(|why| Response::Say(format!("? {why}\n")))
    }

    fn think(&mut self, timer: &dyn Timer) -> String {
        self.tried = match self.strategy {
            Strategy::Random => self.chance.pick(&self.known.empty_cells().collect::<Vec<_>>()).copied(),
            Strategy::Mcts { playouts } => {
                // Half of what is left, because any try may collide and need another search.
                let stop = || timer.spent() >= self.left / 2;
                mcts::best_move(&self.known, self.seat, playouts, &mut self.chance, &stop)
            }
        };
        self.left = self.left.saturating_sub(timer.spent());
        self.tried.map_or_else(|| "= resign\n".to_owned(), |cell| format!("= {cell}\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::chance::Luck;

    fn ask(bot: &mut dyn Bot, command: &str) -> String {
        match bot.hear(command) {
            Response::Say(reply) => reply,
            _ => bot.think(&Duration::ZERO),
        }
    }

    fn bot(spec: &str, size: u8) -> Box<dyn Bot> {
        let mut bot = BotSpec::parse(spec, BOTS)
            .unwrap()
            .make(Luck::default(), Limit::PerMove { time: Duration::from_secs(1) });
        assert_eq!(ask(&mut *bot, &format!("boardsize {size}")), "= \n");
        bot
    }

    #[test]
    fn a_bot_never_tries_a_cell_twice() {
        for spec in ["random", "mcts,playouts=50"] {
            let mut bot = bot(spec, 3);
            let mut tries = vec![ask(&mut *bot, "genmove white")];
            tries.extend((0..8).map(|_| ask(&mut *bot, "occupied")));
            tries.sort();
            tries.dedup();
            assert_eq!(tries.len(), 9, "{spec}");
        }
    }

    #[test]
    fn mcts_opens_with_a_winning_move_on_small_boards() {
        for (size, winning) in [(3, "c1 a2 b2 c2 a3"), (4, "d1 c2 b3 a4")] {
            let reply = ask(&mut *bot("mcts", size), "genmove black");
            assert!(winning.contains(reply[2..].trim()), "{reply} on size {size}");
        }
    }

    #[test]
    fn commands_out_of_place_are_refused() {
        for command in ["valid", "occupied", "boardsize 27", "genmove", "dance"] {
            assert!(ask(&mut *bot("random", 3), command).starts_with('?'), "{command}");
        }
    }
}
