//! Finds the engines that write or read castling as the other variant does.

use super::{Chess, ChessEnd, Position};
use crate::game::{Game, Rules};

/// White's only legal move is to castle, and its king stays on its square.
pub const FORCED_CASTLING: &str = "4k3/8/8/8/8/4p2p/4p2P/6KR w H - 0 1";
/// The start and the moves of the first games of `check` in Chess960, since few short games come to castling.
const TRIALS: [(&str, &[&str]); 2] = [
    (FORCED_CASTLING, &[]),
    // Black has castled, and its only legal move is by the rook that has come to f8.
    ("1k5r/5p1p/8/8/8/1B6/1B6/5RK1 b h - 0 1", &["b8h8", "b3f7"]),
];

impl Chess {
    pub(super) fn castling_trial(&self, number: usize) -> Option<Box<dyn Game>> {
        let (start, moves) = TRIALS.get(number).filter(|_| self.variant.is_chess960())?;
        let mut game = self.start_at(start)?;
        moves.iter().for_each(|text| drop(game.play(text)));
        Some(game)
    }

    /// The words for a well-formed move that breaks the rules.
    pub(super) fn illegal_move(&self, text: &str) -> ChessEnd {
        let (position, text) = (&self.position, text.to_owned());
        let right = position.miswritten_castling(&text).map(|step| position.uci(step));
        match (right, self.first_castling().filter(|_| position.is_chess960())) {
            (Some(right), _) if position.is_chess960() => ChessEnd::StandardCastling { text, right },
            (Some(right), _) => ChessEnd::Chess960Castling { text, right },
            (None, Some(castling)) => ChessEnd::IllegalAfterCastling { text, fen: position.fen(), castling },
            (None, None) => ChessEnd::IllegalMove { text, fen: position.fen() },
        }
    }

    fn first_castling(&self) -> Option<String> {
        let mut position = Position::read(&self.start).ok()?;
        for text in &self.moves {
            let step = position.read_uci(text).ok()?;
            if position.is_castling(step) {
                return Some(text.to_string());
            }
            position.play(step);
        }
        None
    }
}
