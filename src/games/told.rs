//! What the seats of a stored game were told each time that one was asked for a move.
//!
//! It holds only what went to the agents, and so no deal, seed or secret, and it needs no rules or referee program.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{GameSpec, Plan};
use crate::game::clock::{Clock, OwnLimits, TimeControl};
use crate::game::protocol::{GameStep, Protocol};
use crate::game::{
    AgentSettings, Drawing, Game, Hints, Knowledge, Rules, Ruling, Seat, SeatView, Status, Viewer,
};
use crate::tournament::{Fixture, Play, PlayKind};
use crate::util::short_text::ShortText;

/// The requests of a game end once they hold this many bytes.
const BYTE_LIMIT: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Told {
    pub game: String,
    pub control: TimeControl,
    #[serde(default, skip_serializing_if = "OwnLimits::is_empty")]
    pub own_limits: OwnLimits,
    #[serde(default)]
    pub hints: Hints,
    #[serde(default)]
    pub settings: AgentSettings,
    /// Whether the event had set-up commands or options that `settings` leaves out.
    #[serde(default)]
    pub lacks_settings: bool,
    briefing: Arc<str>,
    /// The moves of a game that hides none.
    moves: Vec<ShortText>,
    pub requests: Vec<Request>,
}

/// One request for a move.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub seat: Seat,
    /// How many turns were over.
    pub turn: usize,
    /// How many tries of this turn had been refused.
    pub tries: usize,
    /// The next seat's clock, in microseconds.
    pub other_us: u64,
    /// How many of the game's `moves` had been made.
    moves: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    news: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    view: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<String>,
    /// It is absent if the seat left the game instead, or if its move was thrown away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub us: u64,
    pub kind: PlayKind,
}

impl Answer {
    /// Takes its time from `clock`, as the referee did.
    pub fn charge(&self, clock: &mut Clock) {
        clock.charge(Duration::from_micros(self.us));
        if self.kind != PlayKind::Refused {
            clock.end_turn();
        }
    }
}

impl Request {
    fn new(seat_view: SeatView<'_>, has_views: bool) -> Self {
        Self {
            seat: seat_view.seat(),
            turn: 0,
            tries: 0,
            other_us: 0,
            moves: seat_view.moves().len(),
            news: seat_view.news(),
            refusal: seat_view.refusal().map(String::from),
            view: if has_views { seat_view.view() } else { String::new() },
            choices: if has_views { seat_view.choices() } else { Vec::new() },
            answer: None,
        }
    }

    /// About the size of its JSON.
    fn bytes(&self) -> usize {
        let texts = self.news.iter().chain(&self.refusal).chain([&self.view]).chain(&self.choices);
        100 + texts.map(|text| text.len() + 3).sum::<usize>()
    }
}

impl Told {
    pub fn new(
        plan: &Plan,
        rules: &dyn Rules,
        fixture: Fixture,
        own_limits: &OwnLimits,
        plays: &[Play],
    ) -> Self {
        let (mut game, plays) = plan.restart(rules, fixture, plays);
        let mut told = Self {
            game: plan.game_spec.name.to_owned(),
            control: plan.control,
            own_limits: own_limits.clone(),
            hints: plan.hints.clone(),
            settings: plan.agent_settings.clone(),
            lacks_settings: false,
            briefing: game.public_briefing(),
            moves: Vec::new(),
            requests: Vec::new(),
        };
        let has_views = told.sends_views(plan.game_spec, &*game);
        let mut clocks =
            Vec::from_iter(Seat::all(fixture.players.len()).map(|seat| Clock::new(told.control_of(seat))));
        // For each seat, the place of the request that it has yet to answer.
        let mut open: Vec<Option<usize>> = vec![None; clocks.len()];
        let (mut turn, mut tries, mut bytes, mut movers) = (0, 0, 0, Vec::new());
        for play in plays.iter().map(Some).chain([None]) {
            let (Status::ToMove(to_move), ..=BYTE_LIMIT) = (game.status(), bytes) else { break };
            if movers.is_empty() && !play.is_some_and(|play| play.book) {
                movers = game.movers_at_once().to_vec();
                movers.extend(movers.is_empty().then_some(to_move));
                for &seat in &movers {
                    let other_time = clocks[(seat as usize + 1) % clocks.len()].shown_time();
                    let (seen, other_us) =
                        (Request::new(SeatView::new(&*game, seat), has_views), other_time.as_micros() as u64);
                    // After another's forfeit, a seat is asked again only if its position has changed.
                    let unanswered = open[seat].map(|place| &told.requests[place]);
                    if unanswered.is_none_or(|old| (&old.view, &old.choices) != (&seen.view, &seen.choices)) {
                        (open[seat], bytes) = (Some(told.requests.len()), bytes + seen.bytes());
                        told.requests.push(Request { turn, tries, other_us, ..seen });
                    }
                }
            }
            let Some(play) = play else { break };
            let seat = play.seat.unwrap_or(to_move);
            play.repeat(&mut *game);
            if play.kind == PlayKind::Exit {
                (tries, movers) = (0, Vec::new());
                continue;
            }
            if let Some(place) = open[seat].take() {
                let answer = Answer { text: play.text.to_string(), us: play.us, kind: play.kind };
                told.requests[place].answer.insert(answer).charge(&mut clocks[seat]);
            }
            movers.retain(|&mover| mover != seat);
            (turn, tries) = match play.kind {
                PlayKind::Refused => (turn, tries + 1),
                _ => (turn + usize::from(movers.is_empty()), 0),
            };
        }
        Self { moves: game.moves().to_vec(), ..told }
    }

    pub fn control_of(&self, seat: Seat) -> TimeControl {
        self.control.with(self.own_limits.of(seat))
    }

    /// What the seat after `seat` gains with each move.
    pub fn next_increment(&self, seat: Seat) -> Duration {
        self.control.with(self.own_limits.after(seat)).limit.increment()
    }

    /// Views are long, so they are kept only if a protocol of the game says something else when they change.
    fn sends_views(&self, game_spec: &GameSpec, game: &dyn Game) -> bool {
        let said = |protocol: &Protocol, text: &str| {
            let (view, choices) = (text.to_owned(), vec![text.to_owned()]);
            let request = Request { view, choices, ..Request::new(SeatView::new(game, Seat::First), false) };
            let (game, mut conversation) =
                (self.game_at(&request), (protocol.open)(&self.settings, self.control.limit));
            let turn = GameStep::turn_of(Duration::ZERO);
            let prompts = [GameStep::NewGame, turn].map(|step| conversation.prompts(step, game.seat_view()));
            Vec::from_iter(prompts.iter().flatten().map(|prompt| prompt.text.to_string()))
        };
        game_spec.agents.protocols.iter().any(|protocol| said(protocol, "a") != said(protocol, "b"))
    }

    /// Leaves out the organiser's commands and options, which may name files or hold keys.
    pub fn for_public(mut self) -> Self {
        let AgentSettings { dialect, depth, nodes, ponder, untimed, .. } = self.settings.clone();
        let public = AgentSettings { dialect, depth, nodes, ponder, untimed, ..AgentSettings::default() };
        self.lacks_settings = public != self.settings;
        Self { settings: public, ..self }
    }

    pub fn game_at<'a>(&'a self, request: &'a Request) -> ToldGame<'a> {
        ToldGame { told: self, request }
    }
}

/// Stands in for the game before a protocol. It knows one request, and no rules.
pub struct ToldGame<'a> {
    told: &'a Told,
    request: &'a Request,
}

impl ToldGame<'_> {
    pub fn seat_view(&self) -> SeatView<'_> {
        SeatView::new(self, self.request.seat)
    }
}

impl Knowledge for ToldGame<'_> {
    fn briefing(&self) -> Arc<str> {
        self.told.briefing.clone()
    }

    fn moves(&self) -> &[ShortText] {
        self.told.moves.get(..self.request.moves).unwrap_or(&self.told.moves)
    }

    fn news(&self, _seat: Seat) -> Option<String> {
        self.request.news.clone()
    }

    fn choices(&self, _seat: Seat) -> Vec<String> {
        self.request.choices.clone()
    }

    fn refusal(&self) -> Option<&str> {
        self.request.refusal.as_deref()
    }
}

impl Drawing for ToldGame<'_> {
    fn view(&self, _viewer: Viewer) -> String {
        self.request.view.clone()
    }
}

impl Game for ToldGame<'_> {
    fn status(&self) -> Status {
        Status::ToMove(self.request.seat)
    }

    fn play(&mut self, _text: &str) -> Ruling {
        Ruling::Passed
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        Ok(text.to_owned())
    }
}
