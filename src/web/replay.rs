//! A game as one viewer may see it, frame by frame. The page draws its boards from this alone.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::event_cache::EventCache;
use crate::game::clock::{Clock, Limit};
use crate::game::{Estimate, Game, Seat, Status, Viewer};
use crate::tournament::{Fixture, Play, PlayKind};

/// A longer game gets this many frames, and then one for its end.
const FRAME_LIMIT: usize = 4000;

#[derive(Serialize)]
pub struct Replay {
    /// What never changes, such as a graph. Its `board` says how it is drawn.
    #[serde(rename = "scenery")]
    board_layout: Value,
    /// The start, and then one for each play that the viewer knows of.
    frames: Vec<Frame>,
    is_cut: bool,
    /// Whether the clocks count down. If not, they add up the time used.
    counts_down: bool,
    to_move: Option<Seat>,
    /// They are given only to the seat that is to move.
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Frame {
    /// How many turns are over, which is the same in every view.
    turn: usize,
    #[serde(flatten)]
    play: Option<SeenPlay>,
    /// In milliseconds.
    clocks: [u64; 2],
    picture: Value,
    /// The best moves for the seat that moves next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<Value>,
}

/// Who a replay is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Viewer(Viewer),
    /// Anyone who watches a live hidden game that has a public board.
    Public,
    /// Anyone, once the game is over. Nothing is hidden, and each turn has its best moves.
    Review,
}

impl Audience {
    fn picture(self, game: &dyn Game) -> Value {
        match self {
            Self::Viewer(viewer) => game.picture(viewer),
            Self::Public => game.public_picture(),
            Self::Review => game.picture(Viewer::Referee),
        }
    }

    fn best_moves(self, game: &dyn Game) -> Vec<Value> {
        if self == Self::Review { game.best_moves() } else { Vec::new() }
    }
}

#[derive(Serialize)]
struct SeenPlay {
    seat: Seat,
    #[serde(rename = "move")]
    text: Option<String>,
    kind: PlayKind,
    ms: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    book: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Estimate>,
}

impl Replay {
    pub fn new(cache: &EventCache, fixture: Fixture, plays: &[Play], audience: Audience) -> Self {
        let plan = &cache.event.plan;
        let (mut game, plays) = plan.restart(cache.rules(fixture.round), fixture, plays);
        let counts_down = matches!(plan.control.limit, Limit::PerGame { .. });
        let mut clocks = [Clock::new(plan.control), Clock::new(plan.control)];
        let (mut used, mut turn, mut this_turn) = ([Duration::ZERO; 2], 0, Duration::ZERO);
        let readings = |clocks: &[Clock; 2], used: [Duration; 2]| {
            Seat::BOTH.map(|seat| {
                if counts_down { clocks[seat].shown_time() } else { used[seat] }.as_millis() as u64
            })
        };
        let mut frames = vec![Frame {
            turn,
            play: None,
            clocks: readings(&clocks, used),
            picture: audience.picture(&*game),
            best: audience.best_moves(&*game),
        }];
        for (place, play) in plays.iter().enumerate() {
            let Status::ToMove(seat) = game.status() else { break };
            play.repeat(&mut *game);
            this_turn += Duration::from_micros(play.us);
            let is_secret = plan.is_hidden()
                && [Audience::Public, Audience::Viewer(Viewer::Seat(seat.other()))].contains(&audience);
            let mut spent = Duration::from_micros(play.us);
            if play.kind != PlayKind::Refused {
                spent = std::mem::take(&mut this_turn);
                if !play.book {
                    clocks[seat].charge(spent);
                    clocks[seat].end_turn();
                }
                (used[seat], turn) = (used[seat] + spent, turn + 1);
            } else if is_secret {
                continue;
            }
            if place < FRAME_LIMIT || place + 1 == plays.len() {
                let (text, score) =
                    if is_secret { (None, None) } else { (Some(play.text.clone()), play.score) };
                let play = Some(SeenPlay {
                    seat,
                    text,
                    kind: play.kind,
                    book: play.book,
                    ms: spent.as_millis() as u64,
                    score,
                });
                frames.push(Frame {
                    turn,
                    play,
                    clocks: readings(&clocks, used),
                    picture: audience.picture(&*game),
                    best: audience.best_moves(&*game),
                });
            }
        }
        let to_move = match game.status() {
            Status::ToMove(seat) => Some(seat),
            Status::Over(_) => None,
        };
        let is_viewers_turn = to_move.is_some_and(|seat| audience == Audience::Viewer(Viewer::Seat(seat)));
        Self {
            board_layout: game.board_layout(),
            frames,
            is_cut: plays.len() > FRAME_LIMIT + 1,
            counts_down,
            to_move,
            choices: is_viewers_turn.then(|| game.choices()),
        }
    }

    /// After a forfeit or a resignation the rules still name a seat to move, although the game is over.
    pub fn ended(self) -> Self {
        Self { to_move: None, choices: None, ..self }
    }
}
