//! The ways to lose a game of Kriegspiel Hex, and their words. It is won as Hex is.

use crate::games::hex::board::Cell;
use crate::games::hex::rules::MoveError;
use crate::util::text::quote;

#[derive(Debug, thiserror::Error)]
pub enum KhexEnd {
    #[error("answered {}, which {error}; expected a cell from a1 to {last}", quote(.text))]
    WrongMove { text: String, error: MoveError, last: Cell },
    #[error("tried taken cells {0} times in one move; expected an empty cell")]
    TooManyTries(usize),
}
