//! A game as one viewer may see it, frame by frame. The page draws its boards from this alone.

mod chart;
mod chart_queue;
mod contest;
mod export;
mod open_game;

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

pub use self::chart::{Chart, ChartJob};
pub use self::chart_queue::{ChartQueue, ChartState};
pub use self::contest::Contest;
pub use self::export::Exported;
pub use self::open_game::OpenGame;
use super::event_cache::EventCache;
use crate::game::clock::{Clock, OwnLimits, TimeControl};
use crate::game::{Estimate, Game, Seat, Status, Viewer};
use crate::tournament::{Effort, Fixture, Play, PlayKind};

/// A longer game gets this many frames, and then one for its end.
const FRAME_LIMIT: usize = 4000;

#[derive(Serialize)]
pub struct Replay {
    /// What never changes, such as a graph. Its `board` says how it is drawn.
    #[serde(rename = "scenery")]
    board_layout: Value,
    /// The start, and then one for each play or simultaneous turn that the viewer knows of.
    frames: Vec<Frame>,
    is_cut: bool,
    /// Whether the clocks count down. If not, they add up the time used.
    counts_down: bool,
    /// The same for each seat, if an entrant had a limit of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seats_count_down: Vec<bool>,
    /// It is `None` in a simultaneous turn, which has `movers` instead.
    to_move: Option<Seat>,
    /// Every seat of a simultaneous turn, whether or not it has answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    movers: Vec<Seat>,
    /// They are given only to a seat that is to move.
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<Vec<String>>,
    /// How many of the last plays belong to a simultaneous turn that is not complete. No frame shows them.
    #[serde(skip)]
    pub sealed_plays: usize,
    /// The time that the frames charge to each seat.
    #[serde(skip)]
    charged: Vec<Duration>,
}

#[derive(Serialize)]
struct Frame {
    /// How many turns are over, which is the same in every view.
    turn: usize,
    #[serde(flatten)]
    play: Option<SeenPlay>,
    /// The plays of a simultaneous turn, which has one frame for all of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    at_once: Vec<SeenPlay>,
    /// In milliseconds.
    clocks: Vec<u64>,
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
    /// Whether it may see the moves of `seat` in a hidden game.
    fn sees_moves_of(self, seat: Seat) -> bool {
        match self {
            Self::Viewer(Viewer::Seat(own)) => own == seat,
            Self::Viewer(Viewer::Referee) | Self::Review => true,
            Self::Public => false,
        }
    }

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

/// One seat's clock, as it runs through a replay.
struct SeatClock {
    clock: Clock,
    used: Duration,
    /// The time of this turn's tries so far.
    this_turn: Duration,
}

impl SeatClock {
    fn new(control: TimeControl) -> Self {
        Self { clock: Clock::new(control), used: Duration::ZERO, this_turn: Duration::ZERO }
    }

    /// Returns the time to show for `play`. Refused tries are charged only with their turn, since they may be secret.
    fn charge(&mut self, play: &Play) -> Duration {
        self.this_turn += Duration::from_micros(play.us);
        if play.kind == PlayKind::Refused {
            return Duration::from_micros(play.us);
        }
        let spent = std::mem::take(&mut self.this_turn);
        if !play.book {
            self.clock.charge(spent);
        }
        if !play.book && play.kind != PlayKind::Exit {
            self.clock.end_turn();
        }
        self.used += spent;
        spent
    }

    fn counts_down(&self) -> bool {
        self.clock.limit().counts_down()
    }

    fn reading_ms(&self) -> u64 {
        if self.counts_down() { self.clock.shown_time() } else { self.used }.as_millis() as u64
    }
}

impl SeenPlay {
    fn new(seat: Seat, play: &Play, spent: Duration, is_secret: bool) -> Self {
        let has_move = !is_secret && play.kind != PlayKind::Exit;
        Self {
            seat,
            text: has_move.then(|| play.text.to_string()),
            kind: play.kind,
            ms: spent.as_millis() as u64,
            book: play.book,
            score: play.score.filter(|_| has_move),
        }
    }
}

impl Replay {
    pub fn new(
        cache: &EventCache,
        fixture: Fixture,
        own_limits: &OwnLimits,
        plays: &[Play],
        audience: Audience,
    ) -> Self {
        let plan = &cache.event.plan;
        let (mut game, plays) = plan.restart(cache.rules(fixture.round), fixture, plays);
        let clock = |seat| SeatClock::new(plan.control.with(own_limits.of(seat)));
        let mut clocks = Vec::from_iter(Seat::all(fixture.players.len()).map(clock));
        let frame = |game: &dyn Game, clocks: &[SeatClock], turn, play, at_once| Frame {
            turn,
            play,
            at_once,
            clocks: clocks.iter().map(SeatClock::reading_ms).collect(),
            picture: audience.picture(game),
            best: audience.best_moves(game),
        };
        let mut frames = vec![frame(&*game, &clocks, 0, None, Vec::new())];
        let (mut turn, mut steps, mut sealed) = (0, 0, Vec::new());
        let mut movers = game.movers_at_once().to_vec();
        for (place, play) in plays.iter().enumerate() {
            let Some(seat) = play.seat_in(&*game) else { break };
            play.repeat(&mut *game);
            let is_secret = plan.is_hidden() && !audience.sees_moves_of(seat);
            let seen = SeenPlay::new(seat, play, clocks[seat].charge(play), is_secret);
            let (seen, at_once) = if movers.is_empty() || play.kind == PlayKind::Exit {
                (Some(seen), Vec::new())
            } else {
                sealed.push(seen);
                if movers.last() != Some(&seat) {
                    continue;
                }
                (None, std::mem::take(&mut sealed))
            };
            movers = game.movers_at_once().to_vec();
            turn += usize::from(!matches!(play.kind, PlayKind::Refused | PlayKind::Exit));
            steps += 1;
            let is_secret_try = is_secret && play.kind == PlayKind::Refused;
            if !is_secret_try && (steps <= FRAME_LIMIT || place + 1 == plays.len()) {
                frames.push(frame(&*game, &clocks, turn, seen, at_once));
            }
        }
        let to_move = match game.status() {
            Status::ToMove(seat) if movers.is_empty() => Some(seat),
            _ => None,
        };
        let is_viewer = |seat: &Seat| audience == Audience::Viewer(Viewer::Seat(*seat));
        Self {
            board_layout: game.board_layout(),
            frames,
            is_cut: steps > FRAME_LIMIT + 1,
            counts_down: plan.control.limit.counts_down(),
            seats_count_down: clocks
                .iter()
                .filter(|_| !own_limits.is_empty())
                .map(SeatClock::counts_down)
                .collect(),
            to_move,
            choices: movers.iter().copied().chain(to_move).find(is_viewer).map(|seat| game.choices(seat)),
            movers,
            sealed_plays: sealed.len(),
            charged: clocks.iter().map(|clock| clock.used).collect(),
        }
    }

    /// Whether several seats are choosing their moves at the same time.
    pub fn is_in_simultaneous_turn(&self) -> bool {
        !self.movers.is_empty()
    }

    /// A turn that ended in a resignation or an illegal move is in no play, so its time is put on the last frame.
    pub fn with_all_time(mut self, efforts: &[Effort]) -> Self {
        let readings = self.frames.last_mut().into_iter().flat_map(|frame| &mut frame.clocks);
        for (seat, ((reading, effort), &charged)) in readings.zip(efforts).zip(&self.charged).enumerate() {
            let counts_down = self.seats_count_down.get(seat).copied().unwrap_or(self.counts_down);
            let rest = Duration::from_micros(effort.us).saturating_sub(charged).as_millis() as u64;
            *reading = if counts_down { reading.saturating_sub(rest) } else { *reading + rest };
        }
        self
    }

    /// After a forfeit or a resignation the rules still name a seat to move, although the game is over.
    pub fn ended(self) -> Self {
        Self { to_move: None, movers: Vec::new(), choices: None, ..self }
    }
}
