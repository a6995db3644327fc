//! What is known of one game, and of the pairing that led to it.

use std::ops::{AddAssign, Range};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::game::{Deal, Estimate, Game, Outcome, Reason, Ruling, Seat, Setup};
use crate::util::random::{BotSeed, derive_seed};
use crate::util::resource_usage::ResourceUsage;

/// An entrant's place in its event's list, from 0.
pub type EntrantId = usize;
/// Counted from 1 in a data folder.
pub type EventId = i64;
/// Unique in a data folder.
pub type GameId = u64;

/// One game on the schedule. The two fixtures of a round, with the seats exchanged, are a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixture {
    /// In seat order.
    pub players: [EntrantId; 2],
    pub round: u32,
}

impl Fixture {
    /// Which of the event's setups is played.
    pub fn setup(self, setups: usize) -> usize {
        Setup::of_round(self.round, setups)
    }

    /// The other fixture of the pair.
    pub fn other_leg(self) -> Self {
        Self { players: [self.players[1], self.players[0]], ..self }
    }

    /// The random seeds of this game, in an event with this seed.
    pub fn deal(self, seed: u64) -> Deal {
        let ([first, second], round) = (self.players.map(|id| id as u64), self.round);
        let pair_seed = derive_seed(&[seed, first.min(second), first.max(second), round.into()]);
        Deal { round, seed: derive_seed(&[pair_seed, first]), pair_seed }
    }

    /// The random seed of a bot in `seat`, which does not depend on when the game is played.
    pub fn bot_seed(self, seed: u64, seat: Seat) -> BotSeed {
        let [first, second] = self.players.map(|id| id as u64);
        BotSeed { event: seed, game: derive_seed(&[first, second, self.round.into(), seat as u64]) }
    }
}

/// Counts the deals that came before, for a game that is played again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DealNumber {
    /// How often this game was dealt.
    pub own: u32,
    /// How often its pair was dealt. The two games still share a deal if neither has been played.
    pub pair: u32,
}

/// Two entrants who are to play some rounds from both seats, or one who has a bye.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// From 0: the Swiss round, the knockout's stage, or the ladder's draw.
    pub stage: u32,
    /// Its place in the stage. A knockout's further pairs share that of their tie.
    pub position: usize,
    pub first: EntrantId,
    pub second: Option<EntrantId>,
    /// Each is a pair of games. They are numbered on through the event, so each stage has new openings.
    pub rounds: Range<u32>,
}

impl Pairing {
    pub fn players(&self) -> Option<[EntrantId; 2]> {
        Some([self.first, self.second?])
    }
}

/// An entrant's line in the standings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandingsRow {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
}

/// All that the standings need of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub id: GameId,
    pub fixture: Fixture,
    pub outcome: Outcome,
    pub efforts: [Effort; 2],
    /// A hash of its plays, which shows whether the two games of a pair were played alike. A walkover has none.
    pub line: Option<u64>,
}

impl Summary {
    /// Whether it was awarded without being played.
    pub fn is_walkover(&self) -> bool {
        self.line.is_none() && self.outcome.reason != Reason::Rules
    }
}

/// The time that a seat was charged, the turns that it took, and what it took of the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub us: u64,
    pub turns: u64,
    pub usage: ResourceUsage,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, more: Self) {
        self.us += more.us;
        self.turns += more.turns;
        self.usage += more.usage;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub summary: Summary,
    pub started: SystemTime,
    pub plays: Vec<Play>,
    pub evidence: [Evidence; 2],
}

/// A move or a try at one. Repeating each play in a new game, in order, replays it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    #[serde(rename = "move")]
    pub text: String,
    /// The thinking time charged for it, in microseconds.
    pub us: u64,
    #[serde(default, skip_serializing_if = "PlayKind::stood")]
    pub kind: PlayKind,
    /// It comes from the opening book, so no player chose it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub book: bool,
    /// The engine's own score, from its side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
    /// What a referee program answered, so that no replay needs the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Arc<str>>,
    /// What a game of chance was dealt from, in its first play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deal: Option<Box<Deal>>,
}

impl Play {
    pub fn new(text: String, spent: Duration) -> Self {
        Self { text, us: spent.as_micros() as u64, ..Self::default() }
    }

    /// Gives `game` the start that is recorded in `plays`, if one is, and returns the rest.
    pub fn repeat_start<'a>(plays: &'a [Self], game: &mut dyn Game) -> &'a [Self] {
        match plays {
            [start, rest @ ..] if start.kind == PlayKind::Start => {
                start.repeat_answer(game);
                rest
            }
            _ => plays,
        }
    }

    pub fn repeat(&self, game: &mut dyn Game) -> Ruling {
        self.repeat_answer(game);
        game.play(&self.text)
    }

    fn repeat_answer(&self, game: &mut dyn Game) {
        let _it_was_heard_before = self.answer.as_ref().map(|answer| game.hear(answer));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayKind {
    #[default]
    Stood,
    /// It showed its seat something hidden, or a referee program refused it, and the seat tried again.
    Refused,
    /// It was no move, and the turn passed.
    Passed,
    /// It was no move, but the deal, or a referee program's first position.
    Start,
}

impl PlayKind {
    pub fn stood(&self) -> bool {
        *self == Self::Stood
    }
}

/// One seat's side of a game, kept for disputes. Only its owner and the organiser may see it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Every line to and from the agent, and what happened to its connection, each with its time.
    pub transcript: String,
    pub stderr: String,
    /// Why the thinking times that the client reported look suspicious.
    pub flag: Option<String>,
}
