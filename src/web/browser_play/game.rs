//! One table in the parlour: who sits at it, and how a person's move gets from the page to the referee.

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
use crate::hall::referee::{Choice, Fault, Player, Transcript};
use crate::hall::server::is_same_secret;
use crate::tournament::GameId;
use crate::util::random::BotSeed;
use crate::util::secret;
use crate::util::text::{clean_name, quote, seconds};

/// How long a table waits for a person to join, or to move.
const PATIENCE: Duration = Duration::from_secs(600);
const LONGEST_RULING: Duration = Duration::from_secs(5);

type MoveAnswer = oneshot::Sender<Result<(), String>>;

pub struct BrowserGame {
    pub id: String,
    state: watch::Sender<State>,
}

/// What anyone with the table's address may know.
#[derive(Clone, Serialize)]
pub struct Look {
    title: &'static str,
    seats: [&'static str; 2],
    /// `None` for a person who is awaited.
    names: [Option<String>; 2],
    pub game_id: Option<GameId>,
    is_over: bool,
    /// Why the game has no result.
    pub failure: Option<String>,
}

struct State {
    look: Look,
    keys: [Option<String>; 2],
    /// The seat whose person the referee is waiting for, and then that person's move.
    asked: Option<Seat>,
    offer: Option<(String, MoveAnswer)>,
    has_resigned: [bool; 2],
    /// The board is on show, but no person has been asked for a move yet.
    is_starting: bool,
}

impl BrowserGame {
    pub(super) fn new(game_spec: &GameSpec, opener: Seat, rival: Option<String>) -> Self {
        let mut names = [None, None];
        names[opener.other()] = rival;
        let look = Look {
            title: game_spec.title,
            seats: game_spec.seats,
            names,
            game_id: None,
            is_over: false,
            failure: None,
        };
        let (keys, asked, offer, has_resigned, is_starting) = Default::default();
        Self {
            id: secret()[..12].to_owned(),
            state: watch::Sender::new(State { look, keys, asked, offer, has_resigned, is_starting }),
        }
    }

    pub fn look(&self) -> Look {
        self.state.borrow().look.clone()
    }

    pub(super) fn is_over(&self) -> bool {
        self.state.borrow().look.is_over
    }

    /// Returns the key to the seat.
    pub(super) fn take_seat(&self, seat: Seat, name: &str) -> String {
        let (key, name) = (secret(), clean_name(name).unwrap_or_else(|| "guest".to_owned()));
        self.state.send_modify(|state| {
            (state.look.names[seat], state.keys[seat]) = (Some(name), Some(key.clone()))
        });
        key
    }

    pub fn seat_guest(&self, name: &str) -> Option<String> {
        let look = self.look();
        Seat::BOTH
            .into_iter()
            .find(|&seat| look.names[seat].is_none() && !look.is_over)
            .map(|seat| self.take_seat(seat, name))
    }

    pub fn recognise(&self, given: &str) -> Option<Seat> {
        let keys = &self.state.borrow().keys;
        Seat::BOTH.into_iter().find(|&seat| keys[seat].as_ref().is_some_and(|key| is_same_secret(given, key)))
    }

    /// Returns once the referee has ruled. A person may resign at any time.
    pub async fn offer(&self, seat: Seat, text: &str) -> Result<(), String> {
        let (verdict, ruled) = oneshot::channel();
        if text == "resign" {
            self.state.send_modify(|state| state.has_resigned[seat] = true);
            return Ok(());
        }
        if seat == Seat::First {
            // Its opponent may still be loading.
            let is_ready = |state: &State| !state.is_starting || state.look.is_over;
            let _asked_tells = timeout(PATIENCE, self.state.subscribe().wait_for(is_ready)).await.is_ok();
        }
        let is_taken = self.state.send_if_modified(|state| {
            state
                .asked
                .take_if(|asked| *asked == seat)
                .inspect(|_| state.offer = Some((text.trim().to_owned(), verdict)))
                .is_some()
        });
        if !is_taken {
            return Err("it is not your turn".to_owned());
        }
        timeout(LONGEST_RULING, ruled).await.ok().and_then(Result::ok).unwrap_or(Ok(()))
    }

    pub(super) async fn await_both(&self) -> Result<[String; 2]> {
        let mut state = self.state.subscribe();
        let is_settled = |state: &State| {
            state.look.names.iter().all(Option::is_some) || state.has_resigned.contains(&true)
        };
        let _the_names_tell = timeout(PATIENCE, state.wait_for(is_settled)).await.is_ok();
        match self.look().names {
            [Some(first), Some(second)] => Ok([first, second]),
            _ => bail!("nobody took the other seat"),
        }
    }

    pub(super) fn begin(&self, game: GameId) {
        self.state.send_modify(|state| (state.look.game_id, state.is_starting) = (Some(game), true));
    }

    pub(super) fn close(&self, failure: Option<String>) {
        self.state.send_modify(|state| {
            (state.look.is_over, state.look.failure, state.asked) = (true, failure, None)
        });
    }
}

/// A person at a browser, in a seat.
pub(super) struct Guest {
    sitting: Arc<BrowserGame>,
    seat: Seat,
    /// Dropped once the last move is on the record, so that the page's next look shows it.
    verdict: Option<MoveAnswer>,
}

impl Guest {
    pub fn new(sitting: &Arc<BrowserGame>, seat: Seat) -> Self {
        Self { sitting: sitting.clone(), seat, verdict: None }
    }
}

#[async_trait]
impl Player for Guest {
    async fn prepare(&mut self, _: SeatView<'_>, _: BotSeed, _: &mut Transcript) -> Result<(), Fault> {
        Ok(())
    }

    async fn choose(
        &mut self,
        _: GameStep,
        seat_view: SeatView<'_>,
        _: &Clock,
        _: &mut Transcript,
    ) -> Result<Choice, Fault> {
        let (seat, state, asked) = (self.seat, &self.sitting.state, Instant::now());
        let mut refusal: Option<(MoveAnswer, String)> = None;
        loop {
            state.send_modify(|state| (state.asked, state.is_starting) = (Some(seat), false));
            self.verdict = None;
            refusal.take().map(|(verdict, why)| verdict.send(Err(why)));
            let mut watcher = state.subscribe();
            let has_word = |state: &State| state.offer.is_some() || state.has_resigned.contains(&true);
            if timeout_at(asked + PATIENCE, watcher.wait_for(has_word)).await.is_err() {
                return Err(Fault::Player(
                    Reason::Timeout,
                    format!("made no move for {}", seconds(PATIENCE)),
                ));
            }
            let (mut offer, has_resigned) = (None, state.borrow().has_resigned);
            state.send_modify(|state| (offer, state.asked) = (state.offer.take(), None));
            let Some((text, verdict)) = offer else {
                let resigned = Fault::Player(Reason::Resign, "resigned".to_owned());
                return Err(if has_resigned[seat] { resigned } else { Fault::OpponentResigned });
            };
            match seat_view.validate_move(&text) {
                Ok(text) => {
                    self.verdict = Some(verdict);
                    return Ok(Choice { text, spent: asked.elapsed(), estimate: None });
                }
                Err(why) => refusal = Some((verdict, format!("{} cannot be played: {why}", quote(&text)))),
            }
        }
    }

    async fn inform(&mut self, _: GameStep, _: SeatView<'_>, _: &mut Transcript) -> Result<(), Fault> {
        self.verdict = None;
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
        let (sitting, began) = (Arc::new(BrowserGame::new(&khex::SPEC, Seat::First, None)), Instant::now());
        assert_eq!(sitting.await_both().await.unwrap_err().to_string(), "nobody took the other seat");
        assert_eq!(began.elapsed().as_secs(), 600);

        let (game, mut guest) = ((khex::SPEC.load)("3").unwrap().start(), Guest::new(&sitting, Seat::First));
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
