//! The turns of one game, from the seats' preparation to its end.

use std::pin::pin;
use std::time::Duration;

use futures::future::{join, join_all};

use super::ponder::choose_while_other_ponders;
use super::{Fault, Referee, Side, Void};
use crate::game::protocol::GameStep;
use crate::game::{Ending, Ruling, Seat, SeatView, Status, Viewer};
use crate::tournament::{Play, PlayKind};
use crate::util::short_text::ShortText;

/// What went wrong in one turn, in the order in which it counts.
pub(super) type Faults = Vec<(Seat, Fault)>;

impl Referee {
    pub(super) async fn run(&mut self, sides: &mut [Side<'_>]) -> Result<Ending, Void> {
        let mut faults = self.prepare(sides).await;
        // One seat is told that its move stood while the next is asked, which saves a round trip in each turn.
        let overlaps = self.verbose_output.is_none() && sides.iter().all(|side| side.player.can_overlap());
        let mut untold = None;
        loop {
            if !faults.is_empty()
                && let Some(ending) = Box::pin(self.put_out(faults, sides)).await?
            {
                return Ok(ending);
            }
            faults = match self.game.status() {
                Status::ToMove(seat) if self.game.movers_at_once().is_empty() => {
                    self.turn_of_one(seat, sides, overlaps, &mut untold).await
                }
                Status::ToMove(_) => Box::pin(self.turn_at_once(sides)).await,
                Status::Over(ending) => {
                    self.referee_program.note_end_of_game();
                    return Ok(ending);
                }
            };
        }
    }

    /// All are awaited even if one fails, so that the others are ready for their next games.
    async fn prepare(&self, sides: &mut [Side<'_>]) -> Faults {
        let (game, fixture) = (&*self.game, self.live.game.fixture);
        let preparations = join_all(sides.iter_mut().map(|Side { seat, player, transcript, .. }| {
            player.prepare(SeatView::new(game, *seat), fixture.bot_seed(self.seed, *seat), transcript)
        }));
        Seat::ALL
            .into_iter()
            .zip(preparations.await)
            .filter_map(|(seat, done)| Some((seat, done.err()?)))
            .collect()
    }

    /// `untold` is the seat that has yet to hear that its move stood, before this turn and after it.
    async fn turn_of_one(
        &mut self,
        seat: Seat,
        sides: &mut [Side<'_>],
        overlaps: bool,
        untold: &mut Option<Seat>,
    ) -> Faults {
        if let Some(time) = self.game.assured_time() {
            sides[seat].clock.top_up(time);
        }
        let (step, game) = (turn_step(sides, seat), &*self.game);
        let is_untold = untold.is_some();
        let is_pondered_on = sides.len() == 2 && sides[seat.other()].player.pondering_agent().is_some();
        let both = untold.take().and_then(|last| sides.get_disjoint_mut([seat as usize, last as usize]).ok());
        let (mut faults, choice) = match both {
            _ if is_pondered_on => Box::pin(choose_while_other_ponders(seat, sides, game, is_untold)).await,
            Some([side, last]) => {
                let (told, choice) = join(pin!(last.tell_moved(game)), pin!(side.choose(step, game))).await;
                (Vec::from_iter(told.err().map(|fault| (last.seat, fault))), choice)
            }
            None => (Vec::new(), sides[seat].choose(step, game).await),
        };
        // The turn is played out even after the other's fault, so that this seat is ready for its next game.
        let mut turn = self.rule_on(choice, &mut sides[seat]).await;
        let is_another_to_move = matches!(self.game.status(), Status::ToMove(next) if next != seat)
            && self.game.movers_at_once().is_empty();
        if turn.is_ok() && overlaps && faults.is_empty() && is_another_to_move {
            *untold = Some(seat);
        } else if turn.is_ok() {
            turn = self.confirm_move(&mut sides[seat]).await;
            self.show_position().await;
        }
        faults.extend(turn.err().map(|fault| (seat, fault)));
        faults
    }

    /// Rules on a seat's first `choice`, and on each further try.
    pub(super) async fn rule_on(
        &mut self,
        mut choice: Result<Play, Fault>,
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
                play.answer = Some(Box::pin(self.consult(&question, side.seat, &play.text)).await?);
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
                Ruling::Declared(text) => break record(text, PlayKind::Declared),
                Ruling::Passed => break record(ShortText::default(), PlayKind::Passed),
                Ruling::Again(Some(text)) => record(text, PlayKind::Refused),
                Ruling::Again(None) => {}
                Ruling::Lost(reason, cause) => return Err(Fault::Player(reason, cause)),
            }
            choice = side.choose(GameStep::Again, &*self.game).await;
        }
        side.clock.end_turn();
        side.effort.turns += 1;
        if self.tablebase.is_some() {
            Box::pin(self.ask_tablebase()).await;
        }
        Ok(())
    }

    pub(super) async fn confirm_move(&self, side: &mut Side<'_>) -> Result<(), Fault> {
        let informed = side.tell_moved(&*self.game).await;
        // A move that ended the game stands, whatever its maker does next.
        if matches!(self.game.status(), Status::Over(_)) { Ok(()) } else { informed }
    }

    pub(super) async fn show_position(&self) {
        if let Some(verbose_output) = self.verbose_output.as_ref().filter(|to| to.wants_positions) {
            verbose_output.say(self.game.view(Viewer::Referee)).await;
        }
    }
}

/// What `seat` is told when it is to move.
pub(super) fn turn_step(sides: &[Side<'_>], seat: Seat) -> GameStep {
    let next = sides.get(seat as usize + 1).unwrap_or(&sides[0]);
    GameStep::turn(&sides[seat].clock, &next.clock)
}
