//! What the player and the adversary are told.

use std::sync::Arc;

use super::{ADVERSARY, Leg, Step};
use crate::game::{Cost, Knowledge, Seat};

/// What the player hears when the adversary's move was ignored.
pub const NO_CHANGE: &str = "-1 -1 -1";

impl Knowledge for Leg {
    fn briefing(&self) -> Arc<str> {
        self.graph.text().clone()
    }

    fn news(&self, seat: Seat) -> Option<String> {
        Some(match (seat, self.last.as_ref()?) {
            (ADVERSARY, _) => self.graph.label(self.position).to_string(),
            (_, Step::Raised(edge, Cost(cost))) => format!("{edge} {cost}"),
            _ => NO_CHANGE.to_owned(),
        })
    }
}
