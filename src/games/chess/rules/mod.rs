//! Chess. White is the first seat. Repetition and the fifty-move rule end a game without a claim.

mod adjudication;
mod book;
mod position;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color, File, Move, Rank, Square};
use serde_json::{Value, json};

use self::adjudication::Adjudicator;
pub use self::adjudication::{Adjudication, DrawRule, ResignRule, parse_draw, parse_resign};
use self::position::{Finish, MoveError};
pub use self::position::{Position, STARTPOS};
use crate::game::{
    Books, Drawing, Ending, Estimate, Game, Knowledge, Length, Reason, Rules, Ruling, Seat, Status, Viewer,
};
use crate::util::text::quote;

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

    fn last_move(&self) -> Option<String> {
        self.last.as_ref().map(|(before, step)| display_san_move(before, *step).to_string())
    }
}

fn ending(position: &Position) -> Option<Ending> {
    let why = match position.finish()? {
        Finish::Checkmate => {
            return Some(Ending::Won { winner: position.mover().other(), how: "gave checkmate".to_owned() });
        }
        Finish::Stalemate => "by stalemate",
        Finish::InsufficientMaterial => "by insufficient material",
        Finish::FiftyMoves => "by the fifty-move rule",
        Finish::Repetition => "by threefold repetition",
    };
    Some(Ending::Drawn { seat: None, reason: Reason::Rules, why: why.to_owned() })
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
        let (reason, fault) = match self.position.read_uci(text) {
            Ok(step) => {
                self.last = Some((self.position.board().clone(), step));
                self.position.play(step);
                self.ending = ending(&self.position);
                self.moves.push(text.to_ascii_lowercase());
                return Ruling::Stood(text.to_ascii_lowercase());
            }
            Err(_) if text.eq_ignore_ascii_case("resign") => return Ruling::resigned(),
            Err(MoveError::Illegal) => (Reason::Illegal, format!("is illegal in {}", self.position.board())),
            Err(MoveError::Malformed) => {
                (Reason::Protocol, "is no move; expected one such as e2e4, e1g1 or e7e8q".to_owned())
            }
        };
        Ruling::Lost(reason, format!("answered {}, which {fault}", quote(text)))
    }

    fn weigh(&mut self, estimate: Option<Estimate>) {
        let seat = self.position.mover().other();
        let number = u32::from(self.position.board().fullmove_number()) - seat as u32;
        if self.ending.is_none() {
            self.ending = self.adjudicator.weigh(seat, number, estimate);
        }
    }

    fn can_win(&self, seat: Seat) -> bool {
        self.position.can_mate(seat)
    }

    /// People may write SAN too.
    fn validate_move(&self, text: &str) -> Result<String, String> {
        let step = self.position.read_uci(text).ok().or_else(|| self.position.read_san(text));
        step.map(|step| self.position.uci(step)).ok_or_else(|| {
            let legal: Vec<_> =
                self.position.legal_moves().into_iter().map(|step| self.position.san(step)).collect();
            format!("the legal moves are {}", legal.join(" "))
        })
    }

    fn choices(&self) -> Vec<String> {
        self.position.legal_moves().into_iter().map(|step| self.position.uci(step)).collect()
    }
}

impl Knowledge for Chess {
    fn briefing(&self) -> Arc<str> {
        self.start.clone()
    }

    fn moves(&self) -> &[String] {
        &self.moves
    }
}

impl Drawing for Chess {
    fn view(&self, viewer: Viewer) -> String {
        let (board, mut ranks, mut files) = (self.position.board(), Rank::ALL, File::ALL);
        if viewer == Viewer::Seat(Seat::Second) {
            files.reverse()
        } else {
            ranks.reverse()
        }
        let mut text = String::new();
        for rank in ranks {
            text += &rank.to_string();
            for square in files.map(|file| Square::new(file, rank)) {
                let letter = board.piece_on(square).map_or('.', char::from);
                let is_white = board.color_on(square) == Some(Color::White);
                text.extend([' ', if is_white { letter.to_ascii_uppercase() } else { letter }]);
            }
            text.push('\n');
        }
        let last = self.last_move().map(|last| format!("; the last move was {last}")).unwrap_or_default();
        format!("{text}  {}\nWhite is in capitals{last}", files.map(|file| file.to_string()).join(" "))
    }

    fn board_layout(&self) -> Value {
        json!({"board": "chess"})
    }

    fn picture(&self, _viewer: Viewer) -> Value {
        let board = self.position.board();
        let check = self.position.is_in_check().then(|| board.king(board.side_to_move()).to_string());
        json!({"fen": board.to_string(), "check": check, "label": self.last_move()})
    }
}
