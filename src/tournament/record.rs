//! What is known of one game, and of the pairing that led to it.

use std::ops::{AddAssign, Range};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Fixture, Players};
use crate::game::clock::OwnLimits;
use crate::game::{Deal, Estimate, Game, Outcome, Reason, Ruling, Seat, Status};
use crate::util::resource_usage::ResourceUsage;
use crate::util::short_text::ShortText;

/// Counted from 1 in a data folder.
pub type EventId = i64;
/// Unique in a data folder.
pub type GameId = u64;

/// Counts the deals that came before, for a game that is played again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DealNumber {
    /// How often this game was dealt.
    pub own: u32,
    /// How often its set was dealt. Its games still share a deal if none has been played.
    pub pair: u32,
}

/// A table of entrants who are to play some rounds in all its seatings, or one entrant who has a bye.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// From 0: the Swiss round, the knockout's stage, or the ladder's draw.
    pub stage: u32,
    /// Its place in the stage. A knockout's further sets share that of their tie.
    pub position: usize,
    pub players: Players,
    /// Each is a set of games. They are numbered on through the event, so each stage has new openings.
    pub rounds: Range<u32>,
}

impl Pairing {
    pub fn is_bye(&self) -> bool {
        self.players.len() == 1
    }
}

/// An entrant's line in the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StandingsRow {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    /// For a game without scores, it is the share of the points.
    #[serde(default)]
    pub mean_score: Option<f64>,
    /// Half the 95% interval of that mean.
    #[serde(default)]
    pub mean_margin: Option<f64>,
}

/// All that the standings need of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub id: GameId,
    pub fixture: Fixture,
    pub outcome: Outcome,
    pub efforts: Vec<Effort>,
    /// A hash of its plays, which shows whether the two games of a pair were played alike. A walkover has none.
    pub line: Option<u64>,
    /// The version that had each seat. It is empty if no player was uploaded.
    pub versions: Vec<Option<u32>>,
    pub own_limits: OwnLimits,
}

impl Summary {
    pub fn version(&self, seat: Seat) -> Option<u32> {
        self.versions.get(seat as usize).copied().flatten()
    }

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

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub summary: Summary,
    pub started: SystemTime,
    pub plays: Vec<Play>,
    pub evidence: Vec<Evidence>,
    /// The seats that were shown a position to move in. This is known only until the game is stored.
    pub asked: Vec<Seat>,
}

/// A move or a try at one. Repeating each play in a new game, in order, replays it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    #[serde(rename = "move")]
    pub text: ShortText,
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
    /// The seat that left, in a play of the kind `Exit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
}

impl Play {
    pub fn new(text: impl Into<ShortText>, spent: Duration) -> Self {
        Self { text: text.into(), us: spent.as_micros() as u64, ..Self::default() }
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

    /// Whose play this is, in `game` as it stands before it.
    pub fn seat_in(&self, game: &dyn Game) -> Option<Seat> {
        match game.status() {
            Status::ToMove(seat) => self.seat.or(Some(seat)),
            Status::Over(_) => None,
        }
    }

    pub fn repeat(&self, game: &mut dyn Game) -> Ruling {
        if let Some(seat) = self.seat {
            game.play_on_without(seat);
        }
        self.repeat_answer(game);
        if self.kind == PlayKind::Exit { Ruling::Passed } else { game.play(&self.text) }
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
    /// It was no move, but a statement that the rules asked for, such as which stones are dead.
    Declared,
    /// It showed its seat something hidden, or a referee program refused it, and the seat tried again.
    Refused,
    /// It was no move, and the turn passed.
    Passed,
    /// It was no move, but the deal, or a referee program's first position.
    Start,
    /// It was no move: a seat forfeited or resigned, and the game was told so.
    Exit,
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
