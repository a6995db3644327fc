//! What follows when a seat forfeits or resigns: the game ends, or it goes on without that seat.

use async_trait::async_trait;

use super::timeout_message::ending_after_timeout;
use super::turns::Faults;
use super::{Fault, Player, Referee, Side, Transcript, Void};
use crate::agent::connection::AgentReport;
use crate::game::clock::Clock;
use crate::game::protocol::GameStep;
use crate::game::{Ending, Exit, Finish, Reason, Seat, SeatView, Status};
use crate::tournament::{Play, PlayKind};
use crate::util::random::BotSeed;

impl Referee {
    /// Takes out each seat that has a fault. Returns the ending, if the game cannot go on.
    pub(super) async fn put_out(
        &mut self,
        faults: Faults,
        sides: &mut [Side<'_>],
    ) -> Result<Option<Ending>, Void> {
        let (live, mut ending) = (self.live.game.clone(), None);
        let are_at_once = !self.game.movers_at_once().is_empty();
        for (seat, fault) in faults {
            let (reason, cause) = match fault {
                // Of faults that came one after another, only the first counts if it ends the game.
                _ if ending.is_some() && !are_at_once => break,
                Fault::Player(reason, cause) => (reason, cause),
                Fault::OpponentResigned if sides.len() == 2 => {
                    return Ok(Some(Ending::lost(seat.other(), Reason::Resign, "resigned")));
                }
                Fault::OpponentResigned => {
                    return Ok(Some(Ending::drawn(Reason::Adjudicated, "as it was stopped")));
                }
                Fault::Hall(Void(why)) => return Err(Void(format!("{} {why}", live.names[seat]))),
            };
            let was_over = matches!(self.game.status(), Status::Over(_));
            if ending.is_none() && !self.game.play_on_without(seat) {
                ending = Some(match reason {
                    Reason::Timeout => ending_after_timeout(&*self.game, seat, cause),
                    _ => Ending::lost(seat, reason, cause),
                });
                continue;
            }
            self.exits.push((seat, Exit { reason, words: cause.words() }));
            // A process that has run out of time must not go on using the cores that the others need.
            sides[seat].dismiss(Finish::Loss, &*self.game, reason.is_forfeit() || self.is_duplicate).await;
            if ending.is_none() && !was_over {
                ending = self.tell_of_exit(seat).await;
            }
        }
        Ok(ending)
    }

    /// Returns the ending if the referee program fails. To void the game would let any seat undo its own forfeit.
    async fn tell_of_exit(&mut self, seat: Seat) -> Option<Ending> {
        let (mut exit, mut ending) =
            (Play { kind: PlayKind::Exit, seat: Some(seat), ..Play::default() }, None);
        if let Some(question) = self.game.question(None) {
            match self.referee_program.consult(&question, &mut *self.game).await {
                Ok(answer) => exit.answer = Some(answer),
                Err(why) => {
                    tracing::warn!(
                        "game {} ends at a forfeit, with no scores, because {why}",
                        self.live.game.id
                    );
                    ending = Some(Ending::drawn(Reason::Rules, "by the rules"));
                }
            }
        }
        self.live.game.note(exit);
        ending
    }
}

/// Stands for an entrant who is not there when a game starts, at a table where others can still play.
pub struct Absent(pub Exit);

impl Absent {
    fn fault(&self) -> Fault {
        Fault::player(self.0.reason, self.0.words.clone())
    }
}

#[async_trait]
impl Player for Absent {
    async fn prepare(&mut self, _: SeatView<'_>, _: BotSeed, _: &mut Transcript) -> Result<(), Fault> {
        Err(self.fault())
    }

    async fn choose(
        &mut self,
        _: GameStep,
        _: SeatView<'_>,
        _: &Clock,
        _: &mut Transcript,
    ) -> Result<Play, Fault> {
        Err(self.fault())
    }

    async fn inform(&mut self, _: GameStep, _: SeatView<'_>, _: &mut Transcript) -> Result<(), Fault> {
        Ok(())
    }

    async fn leave(&mut self, _must_restart: bool) -> AgentReport {
        AgentReport::default()
    }
}
