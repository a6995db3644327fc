//! Chess. White is the first seat. Repetition and the fifty-move rule end a game without a claim.

mod adjudication;
mod book;
mod castling;
mod drawing;
mod ending;
mod fen;
mod knowledge;
mod pgn_tokens;
mod position;
#[cfg(test)]
mod tests;
mod variant;

use std::sync::Arc;

use cozy_chess::{Board, Move};

pub use self::adjudication::{Adjudication, DrawRule, ResignRule};
use self::adjudication::{Adjudicator, ending_by_tables};
pub use self::castling::FORCED_CASTLING;
pub use self::ending::ChessEnd;
use self::position::MoveError;
pub use self::position::{Position, STARTPOS};
pub use self::variant::{Briefing, Variant, special_briefing};
use crate::game::{
    Books, Ending, Estimate, Game, Length, Reason, Rules, Ruling, Seat, Status, TablebaseVerdict,
};
use crate::util::short_text::ShortText;

pub fn load(definition: &str) -> Result<Arc<dyn Rules>, String> {
    let options = serde_json::from_str(definition).map_err(|error| error.to_string())?;
    Ok(Arc::new(Chess::of_variant(Variant::of(definition), STARTPOS, options)?))
}

#[derive(Clone)]
struct Chess {
    variant: Variant,
    /// The briefing.
    start: Arc<str>,
    position: Position,
    moves: Vec<ShortText>,
    /// The last move, and the board before it.
    last: Option<(Board, Move)>,
    adjudicator: Adjudicator,
    ending: Option<Ending>,
}

impl Chess {
    fn of_variant(variant: Variant, start: &str, options: Adjudication) -> Result<Self, String> {
        let (position, adjudicator) = (variant.position(start)?, Adjudicator::new(options));
        let shredder = variant.is_chess960().then(|| fen::write_shredder(position.board()));
        Ok(Self {
            variant,
            start: variant.briefing(shredder.as_deref().unwrap_or(start)).into(),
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
        let Self { start, position, ending, .. } =
            Self::of_variant(self.variant, position, Adjudication::default()).ok()?;
        Some(Box::new(Self { start, position, ending, ..self.clone() }))
    }

    fn start_trial(&self, number: usize) -> Option<Box<dyn Game>> {
        self.castling_trial(number)
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(self)
    }

    /// The rules allow thousands of moves, but few games last a hundred.
    fn length(&self) -> Length {
        let bound = self.adjudicator.most_plies().and_then(|plies| u32::try_from(plies).ok());
        Length { turns: bound.unwrap_or(200), is_bound: bound.is_some() }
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
                let text = ShortText::from(text).into_ascii_lowercase();
                self.moves.push(text.clone());
                Ruling::Stood(text)
            }
            Err(_) if text.eq_ignore_ascii_case("resign") => Ruling::resigned(),
            Err(MoveError::Illegal) => Ruling::Lost(Reason::Illegal, self.illegal_move(text).into()),
            Err(MoveError::Malformed) => {
                Ruling::Lost(Reason::Protocol, ChessEnd::NoMove(text.to_owned()).into())
            }
        }
    }

    fn take_estimate(&mut self, estimate: Option<Estimate>) {
        if self.ending.is_none() {
            self.ending = self.adjudicator.take_estimate(self.position.board(), estimate);
        }
    }

    fn tablebase_question(&self) -> Option<String> {
        self.adjudicator.tablebase_question(&self.position)
    }

    fn take_verdict(&mut self, verdict: TablebaseVerdict) {
        self.ending = ending_by_tables(&self.position, verdict).or(self.ending.take());
    }

    fn can_win(&self, seat: Seat) -> bool {
        self.position.can_mate(seat)
    }

    /// People may write SAN too.
    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        let step = self.position.read_written(text);
        step.map(|step| self.position.uci(step)).ok_or_else(|| {
            let legal: Vec<_> =
                self.position.legal_moves().into_iter().map(|step| self.position.san(step)).collect();
            format!("the legal moves are {}", legal.join(" "))
        })
    }
}
