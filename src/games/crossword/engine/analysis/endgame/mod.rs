//! Solves a position whose bag is empty, by alpha-beta searches that try more and more moves until none is left out.
//!
//! Going out gains twice the opponent's rack, and two passes in a row end the game, each player losing its own
//! rack. That gives the same values as waiting for six, so passes before the position matter only if one more
//! would be the sixth.

mod cache;
mod candidates;
mod control;
mod finder;
mod forecast;
mod grid;
mod hand;
mod history;
mod last_tile;
mod lists;
mod node;
mod ordering;
mod play;
mod root;
mod search;
mod solver;
mod spellings;
mod stages;
mod table;
#[cfg(test)]
mod tests;
mod threats;

pub use self::solver::Solver;
use self::stages::Stages;
use super::Workers;
use crate::games::crossword::engine::{Move, Position, Ruleset};

/// This is less than any value, and can be added to or negated without overflow.
const NONE: i32 = i32::MIN / 4;
/// The window that holds every value.
pub const ANY_GAIN: [i32; 2] = [NONE, -NONE];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The mover's points less the opponent's along the line, with the racks that are left.
    pub gain: i32,
    /// The best moves found for both in turn, to the end of the game.
    pub line: Vec<Move>,
    /// Every move has been tried for this many plies.
    pub depth: u32,
    pub nodes: u64,
    /// The gain is proven.
    pub is_exact: bool,
}

/// How much work [`Solver::evaluate`] may do.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Every move is tried for this many plies, and each line is then played out.
    pub plies: Option<u32>,
    /// This many bits' worth of promising moves are tried beyond that. Each bit about doubles the work.
    pub breadth: u8,
    pub nodes: u64,
}

impl Limit {
    pub const NONE: Self = Self { plies: None, breadth: 0, nodes: u64::MAX };
}

/// Searches until the best move is proven, every move has been tried for `plies` plies, or the workers are stopped.
/// Calls `on_progress` with each new answer, and returns the last. The `rules` are indexed by the position's player
/// numbers.
pub fn solve(
    position: &Position,
    rules: [&Ruleset; 2],
    plies: Option<u32>,
    workers: Workers<'_>,
    on_progress: impl FnMut(&Solution),
) -> Result<Solution, String> {
    solve_with(Solver::new(rules), position, plies, workers, on_progress)
}

/// Like [`solve`], for a caller that watches the solver's node counter.
pub fn solve_with(
    mut solver: Solver<'_>,
    position: &Position,
    plies: Option<u32>,
    workers: Workers<'_>,
    mut on_progress: impl FnMut(&Solution),
) -> Result<Solution, String> {
    let root = solver.load(position)?;
    let mut best =
        Stages::new(solver, root, 1, &[]).run(plies, workers, |best| best.iter().for_each(&mut on_progress));
    best.pop().ok_or_else(|| "the search found no move".to_owned())
}

/// Like [`solve`], but values the `count` best moves and each of the `chosen` ones, and gives them in order, the best
/// first. A chosen phony is valued as if it stayed on the board. One that the rack or the board rules out is left out.
pub fn rank(
    position: &Position,
    rules: [&Ruleset; 2],
    count: usize,
    chosen: &[Move],
    plies: Option<u32>,
    workers: Workers<'_>,
    on_progress: impl FnMut(&[Solution]),
) -> Result<Vec<Solution>, String> {
    let mut solver = Solver::new(rules);
    let root = solver.load(position)?;
    Ok(Stages::new(solver, root, count, chosen).run(plies, workers, on_progress))
}
