//! One game in a browser: who has its seats, and how a person's move gets from the page to the referee.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use async_trait::async_trait;
use serde::Serialize;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, timeout, timeout_at};

use crate::agent::connection::AgentReport;
use crate::game::clock::Clock;
use crate::game::protocol::GameStep;
use crate::game::{Reason, Seat, SeatView};
use crate::games::GameSpec;
use crate::hall::referee::{Fault, Player, Transcript};
use crate::hall::server::is_same_secret;
use crate::tournament::{GameId, Play};
use crate::util::random::BotSeed;
use crate::util::secret;
use crate::util::text::{clean_name, quote, seconds};

/// How long a game waits for a person to join, or to move.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const LONGEST_RULING: Duration = Duration::from_secs(5);

type MoveAnswer = oneshot::Sender<Result<(), String>>;

pub struct BrowserGame {
    pub id: String,
    state: watch::Sender<State>,
}

/// What anyone with the game's address may know.
#[derive(Clone, Serialize)]
pub struct BrowserGameInfo {
    title: &'static str,
    seats: [&'static str; 2],
    /// A seat that nobody has taken yet has `None`.
    names: [Option<String>; 2],
    pub game_id: Option<GameId>,
    is_over: bool,
    /// Why the game has no result.
    pub failure: Option<String>,
}

struct State {
    info: BrowserGameInfo,
    keys: [Option<String>; 2],
    /// The seat whose person the referee is waiting for, and then that person's move.
    asked: Option<Seat>,
    submitted: Option<(String, MoveAnswer)>,
    has_resigned: [bool; 2],
    /// The board is already shown, but no person has been asked for a move yet.
    is_starting: bool,
}

impl BrowserGame {
    pub(super) fn new(game_spec: &GameSpec, creator: Seat, opponent: Option<String>) -> Self {
        let mut names = [None, None];
        names[creator.other()] = opponent;
        let info = BrowserGameInfo {
            title: game_spec.title,
            seats: game_spec.seats,
            names,
            game_id: None,
            is_over: false,
            failure: None,
        };
        let (keys, asked, submitted, has_resigned, is_starting) = Default::default();
        Self {
            id: secret()[..12].to_owned(),
            state: watch::Sender::new(State { info, keys, asked, submitted, has_resigned, is_starting }),
        }
    }

    pub fn info(&self) -> BrowserGameInfo {
        self.state.borrow().info.clone()
    }

    pub(super) fn is_over(&self) -> bool {
        self.state.borrow().info.is_over
    }

    /// Returns the key to the seat.
    pub(super) fn take_seat(&self, seat: Seat, name: &str) -> String {
        let (key, name) = (secret(), clean_name(name).unwrap_or_else(|| "guest".to_owned()));
        self.state.send_modify(|state| {
            (state.info.names[seat], state.keys[seat]) = (Some(name), Some(key.clone()))
        });
        key
    }

    pub fn take_open_seat(&self, name: &str) -> Option<String> {
        let info = self.info();
        Seat::BOTH
            .into_iter()
            .find(|&seat| info.names[seat].is_none() && !info.is_over)
            .map(|seat| self.take_seat(seat, name))
    }

    pub fn seat_with_key(&self, given: &str) -> Option<Seat> {
        let keys = &self.state.borrow().keys;
        Seat::BOTH.into_iter().find(|&seat| keys[seat].as_ref().is_some_and(|key| is_same_secret(given, key)))
    }

    /// Returns once the referee has ruled. A person may resign at any time.
    pub async fn submit_move(&self, seat: Seat, text: &str) -> Result<(), String> {
        let (ruling, ruled) = oneshot::channel();
        if text == "resign" {
            self.state.send_modify(|state| state.has_resigned[seat] = true);
            return Ok(());
        }
        if seat == Seat::First {
            // Its opponent may still be loading.
            let is_ready = |state: &State| !state.is_starting || state.info.is_over;
            let _checked_below =
                timeout(LONGEST_WAIT, self.state.subscribe().wait_for(is_ready)).await.is_ok();
        }
        let is_taken = self.state.send_if_modified(|state| {
            state
                .asked
                .take_if(|asked| *asked == seat)
                .inspect(|_| state.submitted = Some((text.trim().to_owned(), ruling)))
                .is_some()
        });
        if !is_taken {
            return Err("it is not your turn".to_owned());
        }
        timeout(LONGEST_RULING, ruled).await.ok().and_then(Result::ok).unwrap_or(Ok(()))
    }

    pub(super) async fn wait_for_players(&self) -> Result<[String; 2]> {
        let mut state = self.state.subscribe();
        let is_decided = |state: &State| {
            state.info.names.iter().all(Option::is_some) || state.has_resigned.contains(&true)
        };
        let _checked_below = timeout(LONGEST_WAIT, state.wait_for(is_decided)).await.is_ok();
        match self.info().names {
            [Some(first), Some(second)] => Ok([first, second]),
            _ => bail!("nobody took the other seat"),
        }
    }

    pub(super) fn begin(&self, game: GameId) {
        self.state.send_modify(|state| (state.info.game_id, state.is_starting) = (Some(game), true));
    }

    pub(super) fn close(&self, failure: Option<String>) {
        self.state.send_modify(|state| {
            (state.info.is_over, state.info.failure, state.asked) = (true, failure, None)
        });
    }
}

/// A player whose moves come from a browser.
pub(super) struct Person {
    browser_game: Arc<BrowserGame>,
    seat: Seat,
    /// Dropping this answers the request that sent the last move. That waits until the move is recorded, so
    /// that the answer shows it.
    ruling: Option<MoveAnswer>,
}

impl Person {
    pub fn new(browser_game: &Arc<BrowserGame>, seat: Seat) -> Self {
        Self { browser_game: browser_game.clone(), seat, ruling: None }
    }
}

#[async_trait]
impl Player for Person {
    async fn prepare(&mut self, _: SeatView<'_>, _: BotSeed, _: &mut Transcript) -> Result<(), Fault> {
        Ok(())
    }

    async fn choose(
        &mut self,
        _: GameStep,
        seat_view: SeatView<'_>,
        _: &Clock,
        _: &mut Transcript,
    ) -> Result<Play, Fault> {
        let (seat, state, asked) = (self.seat, &self.browser_game.state, Instant::now());
        let mut refusal: Option<(MoveAnswer, String)> = None;
        loop {
            state.send_modify(|state| (state.asked, state.is_starting) = (Some(seat), false));
            self.ruling = None;
            refusal.take().map(|(ruling, why)| ruling.send(Err(why)));
            let mut changes = state.subscribe();
            let has_answered =
                |state: &State| state.submitted.is_some() || state.has_resigned.contains(&true);
            if timeout_at(asked + LONGEST_WAIT, changes.wait_for(has_answered)).await.is_err() {
                return Err(Fault::player(
                    Reason::Timeout,
                    format!("made no move for {}", seconds(LONGEST_WAIT)),
                ));
            }
            let (mut submitted, has_resigned) = (None, state.borrow().has_resigned);
            state.send_modify(|state| (submitted, state.asked) = (state.submitted.take(), None));
            let Some((text, ruling)) = submitted else {
                let resigned = Fault::player(Reason::Resign, "resigned");
                return Err(if has_resigned[seat] { resigned } else { Fault::OpponentResigned });
            };
            match seat_view.validate_move(&text) {
                Ok(text) => {
                    self.ruling = Some(ruling);
                    return Ok(Play::new(text, asked.elapsed()));
                }
                Err(why) => refusal = Some((ruling, format!("{} cannot be played: {why}", quote(&text)))),
            }
        }
    }

    async fn inform(&mut self, _: GameStep, _: SeatView<'_>, _: &mut Transcript) -> Result<(), Fault> {
        self.ruling = None;
        Ok(())
    }

    async fn leave(&mut self, _forfeited: bool) -> AgentReport {
        AgentReport::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::clock::TimeControl;
    use crate::games::khex;
    use crate::util::hall_clock::HallClock;

    #[tokio::test(start_paused = true)]
    async fn a_person_has_ten_minutes_to_join_and_as_long_to_move() {
        let (browser_game, began) =
            (Arc::new(BrowserGame::new(&khex::SPEC, Seat::First, None)), Instant::now());
        assert_eq!(
            browser_game.wait_for_players().await.unwrap_err().to_string(),
            "nobody took the other seat"
        );
        assert_eq!(began.elapsed().as_secs(), 600);

        let (game, mut guest) =
            ((khex::SPEC.load)("3").unwrap().start(), Person::new(&browser_game, Seat::First));
        let clock = Clock::new(TimeControl {
            limit: khex::SPEC.limit,
            grace: Duration::ZERO,
            startup: Duration::ZERO,
        });
        let mut transcript = Transcript::new(HallClock::start(), None);
        let choice =
            guest.choose(GameStep::Again, SeatView::new(&*game, Seat::First), &clock, &mut transcript).await;
        assert!(matches!(choice, Err(Fault::Player(Reason::Timeout, _))));
        assert_eq!(began.elapsed().as_secs(), 1200);
    }
}
