//! What chess engines are told.

use std::sync::Arc;

use super::Chess;
use crate::game::{Knowledge, Seat};
use crate::util::short_text::ShortText;

impl Knowledge for Chess {
    fn briefing(&self) -> Arc<str> {
        self.start.clone()
    }

    fn moves(&self) -> &[ShortText] {
        &self.moves
    }

    fn choices(&self, _seat: Seat) -> Vec<String> {
        self.position.legal_moves().into_iter().map(|step| self.position.uci(step)).collect()
    }
}
