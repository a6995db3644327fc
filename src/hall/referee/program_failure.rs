//! Decides who pays when a referee program fails on a move: the agent that made it, or nobody.

use super::program::Proof;
use super::{Fault, Referee, Void};
use crate::game::{Reason, Ruling};
use crate::util::text::quote;

/// What a move looks like in most games. If one of them stands, the program can rule on moves.
const LIKELY_MOVES: [&str; 6] = ["1", "0", "a1", "0 0", "1 1", "pass"];

impl Referee {
    /// `why` says how the program failed when it was sent `question`, about the move `text`.
    pub(super) async fn blame_failure(&mut self, question: &str, text: &str, why: String) -> Fault {
        let forfeit = match self.game.validate_move(text) {
            // Or a losing agent could void its game with any move that the referee did not foresee.
            Err(expected) => Some(expected),
            Ok(_) if !self.game.choices().is_empty() => None,
            Ok(_) => self.is_the_move_at_fault(question, text).await.then(|| {
                "the referee failed on it, and again in a new process. If it is no move, print it to standard error"
                    .to_owned()
            }),
        };
        let Some(words) = forfeit else { return Fault::Hall(Void(format!("moved, and {why}"))) };
        tracing::warn!("game {} is forfeited by an unlisted move, but {why}", self.live.game.id);
        Fault::Player(Reason::Illegal, format!("played {}; {words}", quote(text)))
    }

    /// The failure must come again, and the program must have shown that it works otherwise.
    async fn is_the_move_at_fault(&mut self, question: &str, text: &str) -> bool {
        let (proof, history) = (self.referee_program.proof(), self.referee_program.take_history());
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
            // A program that has never finished a game may fail at some point of every game, and one that takes
            // its chance from elsewhere cannot be led back here. A text that is no move fails as a first move too.
            _ => {
                let first_move = at_start.question(Some(text)).unwrap_or_default();
                self.referee_program.fails_at_start(start, &first_move, &mut *at_start).await
            }
        }
    }
}
