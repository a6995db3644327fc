//! Decides who pays when a referee program fails on a move: the agent that made it, or nobody.

use std::sync::Arc;

use super::fault::AgentFault;
use super::program::Proof;
use super::{Fault, Referee, Void};
use crate::game::{Reason, Ruling, Seat};

/// What a move looks like in most games. If one of them stands, the program can rule on moves.
const LIKELY_MOVES: [&str; 6] = ["1", "0", "a1", "0 0", "1 1", "pass"];

impl Referee {
    /// Has the referee program rule on the move `text`, and returns its answer.
    pub(super) async fn consult(
        &mut self,
        question: &str,
        seat: Seat,
        text: &str,
    ) -> Result<Arc<str>, Fault> {
        let why = match self.referee_program.consult(question, &mut *self.game).await {
            Ok(answer) => return Ok(answer),
            Err(why) => why,
        };
        // Of several moves made at once, none can be blamed.
        let may_be_blamed = self.game.choices(seat).is_empty() && self.game.movers_at_once().is_empty();
        let cause = match self.game.validate_move(seat, text) {
            // Otherwise a losing agent could void its game with any move that the referee did not foresee.
            Err(expected) => AgentFault::UnlistedMove { text: text.to_owned(), expected },
            Ok(_) if may_be_blamed && self.is_the_move_at_fault(question, text).await => {
                AgentFault::BrokeRefereeProgram(text.to_owned())
            }
            Ok(_) => return Err(Fault::Hall(Void(format!("moved, and {why}")))),
        };
        tracing::warn!("game {} is forfeited by an unlisted move, but {why}", self.live.game.id);
        Err(Fault::player(Reason::Illegal, cause))
    }

    /// The failure must come again, and the program must have shown that it works otherwise.
    async fn is_the_move_at_fault(&mut self, question: &str, text: &str) -> bool {
        let proof = self.referee_program.pool.proof();
        let history = std::mem::take(&mut self.referee_program.history);
        let Some((start, first_answer)) = history.first() else {
            return false;
        };
        let new_game = || {
            let mut game = self.rules.deal(self.deal);
            let _it_was_heard_before = game.hear(first_answer);
            game
        };
        let mut rules_on_moves = proof > Proof::None;
        for likely in LIKELY_MOVES.into_iter().filter(|&likely| likely != text) {
            if !rules_on_moves {
                let mut game = new_game();
                let question = game.question(Some(likely)).unwrap_or_default();
                self.referee_program.fails_at_start(start, &question, &mut *game).await;
                rules_on_moves = matches!(game.play(likely), Ruling::Stood(_));
            }
        }
        let (mut here, mut at_start) = (new_game(), new_game());
        match self.referee_program.fails_again(&history, question, &mut *here).await {
            _ if !rules_on_moves => false,
            Some(false) => false,
            Some(true) if proof == Proof::FinishesGames => true,
            // A program that has never finished a game may fail in every game, and one with randomness of its own
            // does not repeat this position. So the text is tried as a first move: if it is no move, it fails there too.
            _ => {
                let first_move = at_start.question(Some(text)).unwrap_or_default();
                self.referee_program.fails_at_start(start, &first_move, &mut *at_start).await
            }
        }
    }
}
