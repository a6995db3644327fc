//! What the agents of a game of Hex are told.

use std::sync::Arc;

use super::Hex;
use crate::game::{Knowledge, Seat};
use crate::util::short_text::ShortText;

impl Knowledge for Hex {
    fn briefing(&self) -> Arc<str> {
        self.size().to_string().into()
    }

    fn moves(&self) -> &[ShortText] {
        &self.moves
    }

    fn choices(&self, _seat: Seat) -> Vec<String> {
        self.read_move("swap").iter().map(|_| "swap".to_owned()).collect()
    }
}
