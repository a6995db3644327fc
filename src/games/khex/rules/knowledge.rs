//! What the agents of a game of Kriegspiel Hex are told.

use std::sync::Arc;

use super::Khex;
use crate::game::Knowledge;

impl Knowledge for Khex {
    fn briefing(&self) -> Arc<str> {
        self.board.size().to_string().into()
    }
}
