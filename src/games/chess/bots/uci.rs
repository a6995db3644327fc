//! The engine's side of UCI, which every chess bot shares.

use std::time::Duration;

use super::player::{Limits, NumberOption, Player, SearchResult, TimeLimit, Turn};
use super::score::{MATE, is_mate};
use crate::game::BotSpec;
use crate::game::bot::{Bot, Response, Timer};
use crate::game::clock::Limit;
use crate::games::chess::rules::{Briefing, Position, STARTPOS};
use crate::util::random::Random;

/// If `go` gives no time, a move gets this fraction of the event's clock.
const MOVES_PER_CLOCK: u32 = 25;

pub struct UciBot {
    name: String,
    /// `None` plays any legal move.
    player: Option<Box<dyn Player>>,
    random: Random,
    /// The limits of a search, unless `go` gives lower ones or a time.
    own_limits: Limits,
    limits: Limits,
    /// `None` after a position that could not be read.
    position: Option<Position>,
    /// The last `position` command. The next is usually the same with two more moves, so only those are parsed.
    last_command: String,
    is_chess960: bool,
}

impl UciBot {
    pub fn boxed(
        spec: &BotSpec,
        player: Option<Box<dyn Player>>,
        random: Random,
        limit: Limit,
    ) -> Box<dyn Bot> {
        let limits = Limits {
            depth: spec.setting("depth").unwrap_or(u64::MAX),
            nodes: spec.setting("nodes").unwrap_or(u64::MAX),
            time: TimeLimit::Move(limit.share(MOVES_PER_CLOCK)),
        };
        Box::new(Self {
            name: spec.name.clone(),
            player,
            random,
            own_limits: limits,
            limits,
            position: Some(Position::default()),
            last_command: String::new(),
            is_chess960: false,
        })
    }

    fn execute(&mut self, line: &str) -> Response {
        if let Some(more) = line.strip_prefix(&self.last_command).and_then(|more| more.strip_prefix(' '))
            && self.last_command.contains(" moves ")
        {
            self.position = self.position.take().and_then(|position| position.after(more.split_whitespace()));
            self.last_command.extend([" ", more]);
            return Response::Silence;
        }
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["uci"] => return Response::Say(self.identity()),
            ["setoption", "name", name, "value", value] => self.set_option(name, value),
            ["isready"] => return Response::Say("readyok".to_owned()),
            ["ucinewgame"] => self.player.iter_mut().for_each(|player| player.new_game()),
            ["position", words @ ..] => {
                (self.position, self.last_command) = (read_position(words, self.is_chess960), line.to_owned())
            }
            ["go", ..] if self.player.is_none() => return Response::Say(self.think(&Duration::ZERO)),
            ["go", words @ ..] => {
                self.limits = self.read_limits(words);
                return Response::Think;
            }
            _ => {}
        }
        Response::Silence
    }

    fn identity(&self) -> String {
        let mut text = format!("id name {}\nid author Matchhall\n", self.name);
        text += "option name UCI_Chess960 type check default false\n";
        for NumberOption { name, default, min, max } in self.player.iter().flat_map(|player| player.options())
        {
            text += &format!("option name {name} type spin default {default} min {min} max {max}\n");
        }
        text + "uciok"
    }

    /// UCI has no reply to `setoption`, so an unknown name or a value out of range changes nothing.
    fn set_option(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("UCI_Chess960") {
            self.is_chess960 = value.eq_ignore_ascii_case("true");
            self.last_command.clear();
        } else if let (Some(player), Ok(value)) = (&mut self.player, value.parse()) {
            let takes_it = |option: &NumberOption| {
                option.name.eq_ignore_ascii_case(name) && (option.min..=option.max).contains(&value)
            };
            if let Some(place) = player.options().iter().position(takes_it) {
                player.set_option(place, value);
            }
        }
    }

    fn read_limits(&self, words: &[&str]) -> Limits {
        let number = |key: &str| words.iter().skip_while(|&&word| word != key).nth(1)?.parse::<i64>().ok();
        let count = |key| number(key).map(|number| number.max(0).unsigned_abs());
        let time = |key| count(key).map(Duration::from_millis);
        let [left, increment] = match self.position.as_ref().map(Position::mover) {
            Some(seat) => [["wtime", "winc"], ["btime", "binc"]][seat].map(time),
            None => return self.own_limits,
        };
        let (increment, moves_to_go) = (increment.unwrap_or_default(), count("movestogo"));
        let clock = left.map(|left| TimeLimit::Clock { left, increment, moves_to_go });
        Limits {
            depth: self.own_limits.depth.min(count("depth").unwrap_or(u64::MAX)),
            nodes: self.own_limits.nodes.min(count("nodes").unwrap_or(u64::MAX)),
            time: time("movetime").map(TimeLimit::Move).or(clock).unwrap_or(self.own_limits.time),
        }
    }
}

fn read_position(words: &[&str], is_chess960: bool) -> Option<Position> {
    let mut parts = words.splitn(2, |&word| word == "moves");
    let fen = match parts.next()? {
        ["fen", fields @ ..] => fields.join(" "),
        [STARTPOS] => STARTPOS.to_owned(),
        _ => return None,
    };
    Position::of(Briefing { is_chess960, start: &fen }).ok()?.after(parts.next().unwrap_or_default())
}

fn info(SearchResult { score, depth, nodes, .. }: SearchResult) -> String {
    let (unit, amount) =
        if is_mate(score) { ("mate", score.signum() * (MATE - score.abs() + 1) / 2) } else { ("cp", score) };
    format!("info depth {depth} score {unit} {amount} nodes {nodes}")
}

impl Bot for UciBot {
    fn hear(&mut self, text: &str) -> Response {
        text.lines().map(|line| self.execute(line)).last().unwrap_or(Response::Silence)
    }

    fn think(&mut self, timer: &dyn Timer) -> String {
        let mut moves = self.position.as_ref().map(Position::legal_moves).unwrap_or_default();
        self.random.shuffle(&mut moves);
        let (Some(position), Some(&any)) = (&self.position, moves.first()) else {
            return "bestmove 0000".to_owned();
        };
        let Some(player) = &mut self.player else { return format!("bestmove {}", position.uci(any)) };
        let turn =
            Turn { board: position.board(), earlier: position.earlier(), moves: &moves, limits: self.limits };
        let found = player.choose(&turn, &mut self.random, timer);
        format!("{}\nbestmove {}", info(found), position.uci(found.mv))
    }
}
