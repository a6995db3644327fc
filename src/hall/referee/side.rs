//! One seat of a game in play, with its player, its clock and its transcript.

use super::simultaneous::SealedMove;
use super::{Agent, Fault, Player, Transcript};
use crate::agent::connection::AgentReport;
use crate::game::clock::Clock;
use crate::game::protocol::GameStep;
use crate::game::{Finish, Game, Seat, SeatView};
use crate::tournament::{Effort, Evidence, Play};

pub struct Side<'a> {
    pub seat: Seat,
    pub player: &'a mut dyn Player,
    pub clock: Clock,
    pub transcript: Transcript,
    pub effort: Effort,
    pub was_asked: bool,
    /// Its move in a simultaneous turn, while the others' are awaited.
    pub sealed: Option<SealedMove>,
    /// This is there once the player has left.
    pub report: Option<AgentReport>,
}

impl Side<'_> {
    pub async fn choose(&mut self, step: GameStep, game: &dyn Game) -> Result<Play, Fault> {
        self.was_asked = true;
        let seat_view = SeatView::new(game, self.seat);
        match self.player.as_agent() {
            Some(agent) => agent.ask_for_move(step, seat_view, &self.clock, &mut self.transcript).await,
            None => self.player.choose(step, seat_view, &self.clock, &mut self.transcript).await,
        }
    }

    pub async fn tell_moved(&mut self, game: &dyn Game) -> Result<(), Fault> {
        let seat_view = SeatView::new(game, self.seat);
        match self.player.as_agent().and_then(Agent::if_running) {
            Some(running) => running.inform(GameStep::Moved, seat_view, &mut self.transcript).await,
            None => self.player.inform(GameStep::Moved, seat_view, &mut self.transcript).await,
        }
    }

    /// Tells the player its result and lets it go, unless it has gone.
    pub async fn dismiss(&mut self, finish: Finish, game: &dyn Game, must_restart: bool) {
        if self.report.is_none() {
            let (over, seat_view) = (GameStep::GameOver(finish), SeatView::new(game, self.seat));
            let _the_result_stands = self.player.inform(over, seat_view, &mut self.transcript).await;
            self.report = Some(self.player.leave(must_restart).await);
        }
    }

    pub fn close(self) -> (Effort, Evidence) {
        let report = self.report.unwrap_or_default();
        let us = self.effort.us + self.player.unfinished_turn().as_micros() as u64;
        (Effort { us, usage: report.usage, ..self.effort }, self.transcript.close(report))
    }
}
