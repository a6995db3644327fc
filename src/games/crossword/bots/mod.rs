//! The crossword bots, which all speak UCGI.

mod challenge;

use std::sync::Arc;
use std::time::Duration;

use super::engine::analysis::choose::Search;
use super::engine::analysis::last_turn::LastTurn;
use super::engine::notation::cgp::Cgp;
use super::engine::notation::ucgi;
use super::engine::{Action, Generator, Move, Position};
use super::protocol::{KNOWN, RULES, UNKNOWN};
use super::rules::{CHALLENGE, Edition};
use crate::game::bot::{Bot, Response, Timer};
use crate::game::clock::{Clock, Limit};
use crate::game::{BotSpec, BotType};
use crate::util::random::Random;

pub const BOTS: &[BotType] = &[
    BotType {
        name: "random",
        revision: 1,
        about: "plays any word that it can",
        settings: &[],
        make: |_, random, limit| CrosswordBot::boxed(Strategy::Random, random, limit),
    },
    BotType {
        name: "score",
        revision: 1,
        about: "plays whatever scores most",
        settings: &[],
        make: |_, random, limit| CrosswordBot::boxed(Strategy::Score, random, limit),
    },
    BotType {
        name: "equity",
        revision: 1,
        about: "weighs each score with the tiles that it keeps",
        settings: &[],
        make: |_, random, limit| CrosswordBot::boxed(Strategy::Equity, random, limit),
    },
    BotType {
        name: "sim",
        revision: 2,
        about: "simulates its best moves for as long as it may, and solves the end of the game",
        settings: &["iterations", "plies"],
        make: |spec, random, limit| CrosswordBot::boxed(Strategy::Sim(search_of(spec)), random, limit),
    },
];

const PLY_LIMIT: u64 = 25;
/// A bot plans its clock for one move for every `TILES_A_ROUND` in the bag, and for `LAST_MOVES` more.
const TILES_A_ROUND: usize = 9;
const LAST_MOVES: u32 = 3;
/// The search leaves this much of a move's time for sending the move, but from a twentieth to a fifth of it.
const RESERVE: Duration = Duration::from_millis(10);

fn search_of(spec: &BotSpec) -> Search {
    let plies = spec.setting("plies").map(|plies| plies.min(PLY_LIMIT) as usize);
    Search { iterations: spec.setting("iterations"), plies }
}

#[derive(Clone, Copy)]
enum Strategy {
    Random,
    Score,
    Equity,
    Sim(Search),
}

struct CrosswordBot {
    strategy: Strategy,
    random: Random,
    /// UCGI sends no clock, so the bot keeps its own.
    clock: Clock,
    edition: Option<Arc<Edition>>,
    /// The definition of the rules, from when it arrives until `think` loads it.
    unread: Option<String>,
    cgp: String,
    /// The position at the bot's previous turn, and its move, which is `None` if it challenged.
    last: Option<(Position, Option<Action>)>,
}

impl CrosswordBot {
    fn boxed(strategy: Strategy, random: Random, limit: Limit) -> Box<dyn Bot> {
        let (edition, unread, cgp, last) = Default::default();
        Box::new(Self { strategy, random, clock: Clock::without_grace(limit), edition, unread, cgp, last })
    }

    fn execute(&mut self, line: &str) -> Response {
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            (RULES, setup) if setup.starts_with('{') => {
                self.unread = Some(setup.to_owned());
                return Response::Think;
            }
            (RULES, digest) => {
                self.edition = Edition::recall(digest);
                return Response::Say(self.acknowledgement());
            }
            ("cgp", cgp) => cgp.clone_into(&mut self.cgp),
            ("generate" | "simulate", _) => return Response::Think,
            _ => {}
        }
        Response::Silence
    }

    fn acknowledgement(&self) -> String {
        if self.edition.is_some() { KNOWN } else { UNKNOWN }.to_owned()
    }

    fn answer(&mut self, timer: &dyn Timer) -> Result<String, String> {
        let edition = self.edition.clone().ok_or("the rules have not been given")?;
        let rules = edition.rules();
        // The first request is a practice move with no clock, so the slow tables are built now.
        rules.lexicon.warm_up();
        if matches!(self.strategy, Strategy::Sim(_)) {
            Search::warm_up();
        }
        let position = Cgp::split(&self.cgp)?.position(rules)?;
        let last = self.last.replace((position.clone(), None));
        // No command announces a new game, so the bot notices that its score is 0 again.
        if position.scores[0] == 0 && last.as_ref().is_some_and(|(last, _)| last.scores[0] > 0) {
            self.clock = Clock::without_grace(self.clock.limit());
        }
        let seen = last.as_ref().map(|(last, _)| &last.board);
        if edition.challenge().is_left_to_players() && challenge::has_new_phony(&position.board, seen, rules)
        {
            return Ok(CHALLENGE.to_owned());
        }
        let best = self.choose(&position, last.as_ref(), &edition, timer);
        self.clock.charge(timer.spent());
        self.clock.end_turn();
        let text = ucgi::write(&best.action, &position.board, rules);
        self.last = Some((position, Some(best.action)));
        Ok(text)
    }

    fn choose(
        &mut self,
        position: &Position,
        last: Option<&(Position, Option<Action>)>,
        edition: &Edition,
        timer: &dyn Timer,
    ) -> Move {
        let (rules, mut generator) = (edition.rules(), Generator::default());
        match self.strategy {
            Strategy::Random => {
                let mut all = Vec::new();
                generator.generate(&position.turn(rules, None), &mut all);
                let is_word = |played: &Move| matches!(played.action, Action::Place(_));
                if all.iter().any(is_word) {
                    all.retain(is_word);
                }
                // The generator's order may change, so the moves are sorted to make a seed repeatable.
                let place = self.random.below(all.len());
                *all.select_nth_unstable(place).1
            }
            Strategy::Score => generator.best(&position.turn(rules, None)),
            Strategy::Equity => generator.best(&position.turn(rules, Some(edition.leaves()))),
            Strategy::Sim(search) => {
                let (time, last_turn) = (self.time(position), LastTurn::find(last, position, rules));
                let time = (time - RESERVE.clamp(time / 20, time / 5)).max(Duration::from_nanos(1));
                let time_used = || timer.spent().div_duration_f64(time);
                search.best(position, last_turn.as_ref(), &edition.player(), self.random.seed(), &time_used)
            }
        }
    }

    fn time(&self, position: &Position) -> Duration {
        match self.clock.limit() {
            Limit::PerMove { time } => time,
            Limit::PerGame { increment, .. } => {
                let (left, moves) =
                    (self.clock.left(), (position.in_bag() / TILES_A_ROUND) as u32 + LAST_MOVES);
                (left / moves.min(self.clock.moves_to_go().unwrap_or(moves)) + increment).min(left / 2)
            }
        }
    }
}

impl Bot for CrosswordBot {
    fn hear(&mut self, text: &str) -> Response {
        text.lines().map(|line| self.execute(line)).last().unwrap_or(Response::Silence)
    }

    fn think(&mut self, timer: &dyn Timer) -> String {
        if let Some(setup) = self.unread.take() {
            self.edition = Edition::load(&setup).ok();
            return self.acknowledgement();
        }
        match self.answer(timer) {
            Ok(text) => format!("bestmove {text}"),
            Err(why) => format!("info string {why}\nbestmove resign"),
        }
    }
}
