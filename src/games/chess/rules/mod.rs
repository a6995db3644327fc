//! Chess. White is the first seat. Repetition and the fifty-move rule end a game without a claim.

mod adjudication;
mod book;
mod drawing;
mod ending;
mod knowledge;
mod position;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use cozy_chess::{Board, Move};

use self::adjudication::Adjudicator;
pub use self::adjudication::{Adjudication, DrawRule, ResignRule, parse_draw, parse_resign};
use self::ending::ChessEnd;
use self::position::MoveError;
pub use self::position::{Position, STARTPOS};
use crate::game::{Books, Ending, Estimate, Game, Length, Reason, Rules, Ruling, Seat, Status};

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    let options = serde_json::from_str(definition).map_err(|error| error.to_string())?;
    Ok(Arc::new(Chess::new(STARTPOS, options)?))
}

#[derive(Clone)]
struct Chess {
    start: Arc<str>,
    position: Position,
    moves: Vec<String>,
    /// The last move, and the board before it.
    last: Option<(Board, Move)>,
    adjudicator: Adjudicator,
    ending: Option<Ending>,
}

impl Chess {
    fn new(start: &str, options: Adjudication) -> Result<Self, String> {
        let (position, adjudicator) = (Position::read(start)?, Adjudicator::new(options));
        Ok(Self {
            start: start.into(),
            ending: ending(&position),
            position,
            moves: Vec::new(),
            last: None,
            adjudicator,
        })
    }
}

fn ending(position: &Position) -> Option<Ending> {
    Some(match position.finish()? {
        ChessEnd::Checkmate => Ending::won(position.mover().other(), ChessEnd::Checkmate),
        draw => Ending::drawn(Reason::Rules, draw),
    })
}

impl Rules for Chess {
    fn start(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn start_at(&self, position: &str) -> Option<Box<dyn Game>> {
        let Self { start, position, ending, .. } = Self::new(position, Adjudication::default()).ok()?;
        Some(Box::new(Self { start, position, ending, ..self.clone() }))
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(&book::ChessBooks)
    }

    /// The rules allow thousands of moves, but few games last a hundred.
    fn length(&self) -> Length {
        Length { turns: 200, is_bound: false }
    }
}

impl Game for Chess {
    fn status(&self) -> Status {
        self.ending.clone().map_or(Status::ToMove(self.position.mover()), Status::Over)
    }

    fn play(&mut self, text: &str) -> Ruling {
        match self.position.read_uci(text) {
            Ok(step) => {
                self.last = Some((self.position.board().clone(), step));
                self.position.play(step);
                self.ending = ending(&self.position);
                self.moves.push(text.to_ascii_lowercase());
                Ruling::Stood(text.to_ascii_lowercase())
            }
            Err(_) if text.eq_ignore_ascii_case("resign") => Ruling::resigned(),
            Err(MoveError::Illegal) => {
                let board = Box::new(self.position.board().clone());
                Ruling::Lost(Reason::Illegal, ChessEnd::IllegalMove { text: text.to_owned(), board }.into())
            }
            Err(MoveError::Malformed) => {
                Ruling::Lost(Reason::Protocol, ChessEnd::NoMove(text.to_owned()).into())
            }
        }
    }

    fn take_estimate(&mut self, estimate: Option<Estimate>) {
        let seat = self.position.mover().other();
        let number = u32::from(self.position.board().fullmove_number()) - seat as u32;
        if self.ending.is_none() {
            self.ending = self.adjudicator.take_estimate(seat, number, estimate);
        }
    }

    fn can_win(&self, seat: Seat) -> bool {
        self.position.can_mate(seat)
    }

    /// People may write SAN too.
    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        let step = self.position.read_uci(text).ok().or_else(|| self.position.read_san(text));
        step.map(|step| self.position.uci(step)).ok_or_else(|| {
            let legal: Vec<_> =
                self.position.legal_moves().into_iter().map(|step| self.position.san(step)).collect();
            format!("the legal moves are {}", legal.join(" "))
        })
    }
}
