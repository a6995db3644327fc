//! What the agents of a game of Go are told.

use std::sync::Arc;

use super::{DEAD, Go, Phase};
use crate::game::{Knowledge, Seat};
use crate::games::go::board::Move;
use crate::util::short_text::ShortText;

/// The news in each phase after ordinary play.
pub const NAMING_DEAD: &str = "naming dead stones";
pub const CLEANING_UP: &str = "cleaning up";
/// It takes the place of `CLEANING_UP` while the seat has yet to capture stones that it called dead.
pub const CAPTURING: &str = "capturing dead stones";

impl Knowledge for Go {
    fn briefing(&self) -> Arc<str> {
        self.terms.to_string().into()
    }

    fn moves(&self) -> &[ShortText] {
        &self.moves
    }

    fn news(&self, seat: Seat) -> Option<String> {
        match self.phase {
            Phase::NamingDead(_) => Some(NAMING_DEAD.to_owned()),
            Phase::CleanUp if self.left_to_capture(seat) > 0 => Some(CAPTURING.to_owned()),
            Phase::CleanUp => Some(CLEANING_UP.to_owned()),
            Phase::Play | Phase::Over(_) => None,
        }
    }

    fn choices(&self, seat: Seat) -> Vec<String> {
        if let Phase::NamingDead(_) = self.phase {
            return vec![DEAD.to_owned()];
        }
        let moves = self.position.legal_points(seat).map(Move::Place).chain([Move::Pass]);
        moves.map(|step| step.to_string()).collect()
    }
}
