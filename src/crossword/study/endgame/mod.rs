//! Solves a position in which the bag is empty. This stand-in looks one ply ahead.

use super::Crew;
use crate::crossword::{Generator, Move, Position, Ruleset, Turn, Valuation};

pub struct Solution {
    pub gain: i32,
    /// Never empty.
    pub line: Vec<Move>,
    pub depth: u32,
    pub nodes: u64,
    pub is_exact: bool,
}

pub fn solve(
    position: &Position,
    rules: [&Ruleset; 2],
    _plies: Option<u32>,
    _crew: Crew<'_>,
    mut on_depth: impl FnMut(&Solution),
) -> Result<Solution, String> {
    let turn = Turn {
        valuation: Valuation::EmptyBag { opponent: 10 },
        ..position.turn(rules[position.mover], None)
    };
    let best = Generator::default().best(&turn);
    let solution = Solution { gain: best.score, line: vec![best], depth: 1, nodes: 1, is_exact: false };
    on_depth(&solution);
    Ok(solution)
}
