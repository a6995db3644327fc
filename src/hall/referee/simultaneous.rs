//! A turn in which several seats move at once.
//!
//! The moves stay here until all have come. Until then neither the game, nor its referee program, nor the page hears
//! of any, so nothing can tell one seat what another has chosen, or that it has.

use futures::future::join_all;

use super::fault::AgentFault;
use super::turns::{Faults, turn_step};
use super::{Fault, Referee, Side};
use crate::game::protocol::GameStep;
use crate::game::{Game, Reason, SeatView};
use crate::tournament::Play;

pub struct SealedMove {
    play: Play,
    /// The view and the legal moves that it was chosen from.
    position: (String, Vec<String>),
}

impl Referee {
    /// If a seat fails, no move is played. The others keep theirs for the turn that follows its forfeit.
    pub(super) async fn turn_at_once(&mut self, sides: &mut [Side<'_>]) -> Faults {
        let movers = self.game.movers_at_once().to_vec();
        let steps: Vec<_> = movers.iter().map(|&seat| turn_step(sides, seat)).collect();
        let asked = sides.iter_mut().filter(|side| movers.contains(&side.seat)).zip(steps);
        let answers = join_all(asked.map(|(side, step)| seal(side, step, &*self.game)));
        let mut faults: Faults =
            movers.iter().zip(answers.await).filter_map(|(&seat, done)| Some((seat, done.err()?))).collect();
        if !faults.is_empty() {
            return faults;
        }
        for side in &mut *sides {
            if let Some(SealedMove { play, .. }) = side.sealed.take()
                && movers.contains(&side.seat)
                && let Err(fault) = self.rule_on(Ok(play), side).await
            {
                return vec![(side.seat, fault)];
            }
        }
        for seat in movers {
            faults.extend(self.confirm_move(&mut sides[seat]).await.err().map(|fault| (seat, fault)));
        }
        self.show_position().await;
        faults
    }
}

/// Gets the seat's move, unless it has already chosen one in this very position. A move that is thrown away costs
/// no time.
async fn seal(side: &mut Side<'_>, step: GameStep, game: &dyn Game) -> Result<(), Fault> {
    let seat_view = SeatView::new(game, side.seat);
    let position = (seat_view.view(), seat_view.choices());
    side.sealed.take_if(|sealed| sealed.position != position);
    if side.sealed.is_some() {
        return Ok(());
    }
    let play = side.choose(step, game).await?;
    match seat_view.validate_move(&play.text) {
        Ok(text) => side.sealed = Some(SealedMove { play: Play { text: text.into(), ..play }, position }),
        Err(_) if play.text.eq_ignore_ascii_case("resign") => {
            return Err(Fault::player(Reason::Resign, "resigned"));
        }
        Err(expected) => {
            return Err(Fault::player(
                Reason::Illegal,
                AgentFault::UnlistedMove { text: play.text.into(), expected },
            ));
        }
    }
    Ok(())
}
