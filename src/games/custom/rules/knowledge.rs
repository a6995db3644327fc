//! What the agents of a custom game are told, besides their views.

use super::Custom;
use crate::game::{Knowledge, Seat};

impl Knowledge for Custom {
    fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    fn choices(&self, seat: Seat) -> Vec<String> {
        self.legal[seat].clone()
    }
}
