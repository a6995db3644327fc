//! The ways in which a game of chess ends, and their words.

use cozy_chess::Board;

use crate::util::text::quote;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ChessEnd {
    #[error("gave checkmate")]
    Checkmate,
    #[error("by stalemate")]
    Stalemate,
    #[error("by insufficient material")]
    InsufficientMaterial,
    #[error("by the fifty-move rule")]
    FiftyMoves,
    #[error("by threefold repetition")]
    Repetition,
    #[error("lost by adjudication, {cp} centipawns down by its own score")]
    AdjudicatedLoss { cp: u32 },
    #[error("by adjudication, with both scores within {cp} centipawns")]
    AdjudicatedDraw { cp: u32 },
    #[error("answered {}, which is illegal in {board}", quote(.text))]
    IllegalMove { text: String, board: Box<Board> },
    #[error("answered {}, which is no move; expected one such as e2e4, e1g1 or e7e8q", quote(.0))]
    NoMove(String),
}
