//! The ways in which a game of Hex ends, and their words.

use crate::game::{Reason, Seat};
use crate::games::hex::board::{Cell, CellError, JOINED};
use crate::util::text::quote;

#[derive(Debug, thiserror::Error)]
pub enum HexEnd {
    #[error("{}", JOINED[*.0])]
    Joined(Seat),
    #[error("{}, after the swap of sides", JOINED[*.0])]
    JoinedAfterSwap(Seat),
    #[error("answered {}, which {error}; expected an empty cell from a1 to {last}", quote(.text))]
    WrongMove { text: String, error: MoveError, last: Cell },
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum MoveError {
    #[error("is allowed only as the second move")]
    SwapAtWrongTime,
    #[error("is not allowed without --swap")]
    NoSwapRule,
    #[error("is taken")]
    Taken,
    #[error("is off the board")]
    OffBoard,
    #[error("is no cell")]
    Malformed,
}

impl MoveError {
    pub fn reason(self) -> Reason {
        if matches!(self, Self::Malformed) { Reason::Protocol } else { Reason::Illegal }
    }
}

impl From<CellError> for MoveError {
    fn from(error: CellError) -> Self {
        match error {
            CellError::OffBoard => Self::OffBoard,
            CellError::Malformed => Self::Malformed,
        }
    }
}
