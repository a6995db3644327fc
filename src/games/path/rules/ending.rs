//! The ways in which a leg ends, and their words.

use super::Label;
use crate::game::Cost;
use crate::util::text::count;

#[derive(Debug, thiserror::Error)]
pub enum LegEnd {
    #[error("arrived after {} and paid {}", count(*.turns, "turn"), .paid.brief(40))]
    Arrived { turns: u32, paid: Cost },
    #[error("had not arrived after {}; expected it at node {end}", count(*.turns, "turn"))]
    OutOfTurns { turns: u32, end: Label },
}
