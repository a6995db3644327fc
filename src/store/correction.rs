//! A later change to a game's result. The game's own record never changes.

use std::time::SystemTime;

use crate::game::{Outcome, Reason, Seat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    pub result: CorrectedResult,
    pub reason: String,
    pub at: SystemTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CorrectedResult {
    /// The game does not count, and is played again.
    Void,
    /// It counts as won by this seat, or as drawn.
    Winner(Option<Seat>),
}

/// `original` as it counts once the organiser has given it to `winner`.
pub fn overruled(original: Outcome, winner: Option<Seat>, reason: &str) -> Outcome {
    let detail = format!("overruled by the organiser: {reason}");
    Outcome { winner, reason: Reason::Adjudicated, detail, cost: original.cost }
}
