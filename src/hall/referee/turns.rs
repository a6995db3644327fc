//! The turns of one game, from both seats' preparation to its end or to somebody's fault.

use std::time::Duration;

use super::{Fault, Referee, Side};
use crate::game::protocol::GameStep;
use crate::game::{Ending, Ruling, Seat, SeatView, Status, Viewer};
use crate::tournament::{Play, PlayKind};

impl Referee {
    pub(super) async fn run(&mut self, sides: &mut [Side<'_>; 2]) -> Result<Ending, (Seat, Fault)> {
        let prepare = async |seat, side: &mut Side<'_>| {
            let (seat_view, bot_seed) =
                (SeatView::new(&*self.game, seat), self.live.game.fixture.bot_seed(self.seed, seat));
            let prepared = side.player.prepare(seat_view, bot_seed, &mut side.transcript).await;
            prepared.map_err(|fault| (seat, fault))
        };
        // Both are awaited even if one fails, so that the other is ready for its next game.
        let [first, second] = sides;
        let (first, second) = tokio::join!(prepare(Seat::First, first), prepare(Seat::Second, second));
        first.and(second)?;
        // One seat is told that its move stood while the other is asked, which saves a round trip in each turn.
        let overlaps = self.verbose_output.is_none() && sides.iter().all(|side| side.player.can_overlap());
        let mut is_other_untold = false;
        loop {
            let seat = match self.game.status() {
                Status::ToMove(seat) => seat,
                Status::Over(ending) => {
                    self.referee_program.note_end_of_game();
                    return Ok(ending);
                }
            };
            let step = GameStep::Turn { clocks: sides.each_ref().map(|side| side.clock.shown_time()) };
            let [side, other] = match &mut *sides {
                [first, second] if seat == Seat::First => [first, second],
                [first, second] => [second, first],
            };
            let telling = async {
                if is_other_untold {
                    other.tell_moved(SeatView::new(&*self.game, seat.other())).await
                } else {
                    Ok(())
                }
            };
            let (told, choice) =
                tokio::join!(biased; telling, side.choose(step, SeatView::new(&*self.game, seat)));
            // The turn is played out even after the other's fault, so that this seat is ready for its next game.
            let mut turn = self.turn(choice, seat, side).await;
            is_other_untold = overlaps && told.is_ok() && self.game.status() == Status::ToMove(seat.other());
            if turn.is_ok() && !is_other_untold {
                turn = self.close_turn(seat, side).await;
            }
            told.map_err(|fault| (seat.other(), fault))?;
            turn.map_err(|fault| (seat, fault))?;
        }
    }

    /// Rules on a seat's first `choice`, and on each further try.
    async fn turn(
        &mut self,
        mut choice: Result<Play, Fault>,
        seat: Seat,
        side: &mut Side<'_>,
    ) -> Result<(), Fault> {
        // The time of a try that is not recorded is added to the next play.
        let mut us = 0;
        loop {
            let mut play = choice?;
            side.clock.charge(Duration::from_micros(play.us));
            side.effort.us += play.us;
            us += play.us;
            // The player's stopwatch has stopped, so this is on nobody's clock.
            if let Some(question) = self.game.question(Some(&play.text)) {
                play.answer = Some(Box::pin(self.consult(&question, &play.text)).await?);
            }
            let (ruling, score) = (self.game.play(&play.text), play.score);
            let record =
                |text, kind| self.live.game.note(Play { text, kind, us: std::mem::take(&mut us), ..play });
            match ruling {
                Ruling::Stood(text) => {
                    self.game.take_estimate(score);
                    self.referee_program.note_move_that_stood();
                    break record(text, PlayKind::Stood);
                }
                Ruling::Passed => break record(String::new(), PlayKind::Passed),
                Ruling::Again(Some(text)) => record(text, PlayKind::Refused),
                Ruling::Again(None) => {}
                Ruling::Lost(reason, cause) => return Err(Fault::Player(reason, cause)),
            }
            choice = side.choose(GameStep::Again, SeatView::new(&*self.game, seat)).await;
        }
        side.clock.end_turn();
        side.effort.turns += 1;
        Ok(())
    }

    async fn close_turn(&self, seat: Seat, side: &mut Side<'_>) -> Result<(), Fault> {
        let informed = side.tell_moved(SeatView::new(&*self.game, seat)).await;
        if let Some(verbose_output) = &self.verbose_output {
            verbose_output.say(self.game.view(Viewer::Referee)).await;
        }
        // A move that ended the game stands, whatever its maker does next.
        if matches!(self.game.status(), Status::Over(_)) { Ok(()) } else { informed }
    }
}

impl Side<'_> {
    async fn choose(&mut self, step: GameStep, seat_view: SeatView<'_>) -> Result<Play, Fault> {
        self.player.choose(step, seat_view, &self.clock, &mut self.transcript).await
    }

    async fn tell_moved(&mut self, seat_view: SeatView<'_>) -> Result<(), Fault> {
        self.player.inform(GameStep::Moved, seat_view, &mut self.transcript).await
    }
}
