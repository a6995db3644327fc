//! The rules of a game: whose turn it is, which moves stand, and how it ends.

use std::time::Duration;

use super::{
    Books, Cause, Cost, Deal, Drawing, Ending, Estimate, Knowledge, Reason, RefereedByProgram, Seat,
    TablebaseVerdict,
};
use crate::util::short_text::ShortText;

/// A setup that has been read, and starts any number of games.
pub trait Rules: Send + Sync {
    fn start(&self) -> Box<dyn Game>;

    /// Starts a game of chance, which must take all its randomness from `deal`.
    fn deal(&self, _deal: Deal) -> Box<dyn Game> {
        self.start()
    }

    /// Starts a game at an opening's position, if the game's books hold positions.
    fn start_at(&self, _position: &str) -> Option<Box<dyn Game>> {
        None
    }

    /// Starts a game in which the second seat's first try collides, so that `check` can test collisions.
    fn start_with_collision(&self) -> Option<Box<dyn Game>> {
        None
    }

    /// Starts the game with this `number`, from 0, of those that `check` plays first to test a rare rule.
    fn start_trial(&self, _number: usize) -> Option<Box<dyn Game>> {
        None
    }

    fn books(&self) -> Option<&dyn Books> {
        None
    }

    /// Builds now whatever its first game would have to wait for. It may block.
    fn warm_up(&self) {}

    /// Whether a hidden game has a `public_picture`, and so may be watched.
    fn has_public_board(&self) -> bool {
        false
    }

    fn length(&self) -> Length;
}

/// How many turns a long game has, all seats' together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length {
    pub turns: u32,
    /// Whether no game can have more.
    pub is_bound: bool,
}

/// One game in progress. `Knowledge` says what its agents are told, and `Drawing` how people see it.
pub trait Game: Knowledge + Drawing + Send + Sync {
    fn status(&self) -> Status;

    /// The seats that choose their moves at the same time, in order, if this turn is of that kind. The moves are
    /// then played in that order, and no view may change before the last.
    fn movers_at_once(&self) -> &[Seat] {
        &[]
    }

    /// Takes the move of the seat whose turn it is, as that seat wrote it.
    fn play(&mut self, text: &str) -> Ruling;

    /// The time that the seat to move has at least, if this turn is not to be lost for want of time spent earlier.
    fn assured_time(&self) -> Option<Duration> {
        None
    }

    /// Takes the engine's own score for the move that was just played, which may end the game by adjudication.
    fn take_estimate(&mut self, _estimate: Option<Estimate>) {}

    /// The position as the event's `Tablebase` takes it, if that may decide the game now.
    fn tablebase_question(&self) -> Option<String> {
        None
    }

    /// Takes the answer, which may end the game, and counts before any other adjudication of the same move.
    fn take_verdict(&mut self, _verdict: TablebaseVerdict) {}

    /// Takes a seat out of the game, and says whether the game goes on. If not, the seat has lost, and that is all.
    fn play_on_without(&mut self, _seat: Seat) -> bool {
        false
    }

    /// Whether `seat` could still win. If not, its opponent's loss on time is a draw.
    fn can_win(&self, _seat: Seat) -> bool {
        true
    }

    /// Rewrites a person's move as an agent would write it, or says what is wrong with it. It must use only
    /// what `seat`, which is to move, may know.
    fn validate_move(&self, seat: Seat, text: &str) -> Result<String, String>;

    /// A number for each seat, in a game that keeps a score.
    fn scores(&self) -> Option<Vec<f64>> {
        None
    }

    /// What the first seat has paid, in a game that is judged by cost.
    fn cost(&self) -> Option<Cost> {
        None
    }

    /// The game itself, if a referee program rules on its moves.
    fn refereed_by_program(&mut self) -> Option<&mut dyn RefereedByProgram> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    ToMove(Seat),
    Over(Ending),
}

/// What became of a move.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    /// It was played. The text is the move in the game's own notation.
    Stood(ShortText),
    /// It was a statement, such as which stones are dead. It is recorded and ends the turn, but is not one of the moves.
    Declared(ShortText),
    /// It was not played, and the same seat tries again. The try is given if it belongs in the record.
    Again(Option<ShortText>),
    /// It was ignored, and the turn passes.
    Passed,
    /// It lost the game.
    Lost(Reason, Cause),
}

impl Ruling {
    pub fn resigned() -> Self {
        Self::Lost(Reason::Resign, "resigned".into())
    }
}
