//! Ends a game early based on the engines' own scores.

use serde::{Deserialize, Serialize};

use super::ChessEnd;
use crate::game::{Ending, Estimate, Reason, Seat};

/// This is stored as the definition of the event's setup.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adjudication {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<DrawRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resign: Option<ResignRule>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DrawRule {
    from_move: u32,
    count: u32,
    cp: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ResignRule {
    count: u32,
    cp: u32,
}

fn numbers<const N: usize>(text: &str) -> Option<[u32; N]> {
    text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn parse_draw(text: &str) -> Result<DrawRule, &'static str> {
    match numbers(text) {
        Some([from_move, count, cp]) if count > 0 => Ok(DrawRule { from_move, count, cp }),
        _ => Err("expected MOVE,COUNT,CP with a count of at least 1, such as 40,8,10"),
    }
}

pub fn parse_resign(text: &str) -> Result<ResignRule, &'static str> {
    match numbers(text) {
        Some([count, cp]) if count > 0 && cp > 0 => Ok(ResignRule { count, cp }),
        _ => Err("expected COUNT,CP with both at least 1, such as 3,600"),
    }
}

/// An engine can lose only by its own scores, so no engine gains by lying.
#[derive(Clone)]
pub struct Adjudicator {
    rules: Adjudication,
    /// For how many moves in a row each seat's score has been level, and hopeless.
    level: [u32; 2],
    hopeless: [u32; 2],
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Self {
        Self { rules, level: [0; 2], hopeless: [0; 2] }
    }

    /// Takes the score that came with `seat`'s move of this number. A move without one starts the counts again.
    pub fn take_estimate(&mut self, seat: Seat, number: u32, estimate: Option<Estimate>) -> Option<Ending> {
        let score = estimate.map(|estimate| estimate.score.centipawns());
        let extend = |run: &mut u32, holds: bool| {
            *run = if holds { *run + 1 } else { 0 };
            *run
        };
        if let Some(ResignRule { count, cp }) = self.rules.resign
            && extend(&mut self.hopeless[seat], score.is_some_and(|score| score <= -i64::from(cp))) >= count
        {
            return Some(Ending::lost(seat, Reason::Adjudicated, ChessEnd::AdjudicatedLoss { cp }));
        }
        let DrawRule { from_move, count, cp } = self.rules.draw?;
        extend(&mut self.level[seat], score.is_some_and(|score| score.abs() <= cp.into()));
        (number >= from_move && self.level.iter().all(|&run| run >= count))
            .then(|| Ending::drawn(Reason::Adjudicated, ChessEnd::AdjudicatedDraw { cp }))
    }
}
