//! Solves a position whose bag is empty, by iterative deepening until no line reaches the depth limit.
//!
//! Going out gains twice the opponent's rack, and two passes in a row end the game, each player losing its own
//! rack. That gives the same values as waiting for six, so passes before the position matter only if one more
//! would be the sixth.

mod control;
mod finder;
mod grid;
mod hand;
mod lists;
mod node;
mod ordering;
mod search;
mod solver;
mod table;
#[cfg(test)]
mod tests;

use self::grid::Grid;
use self::hand::Hand;
use self::node::Node;
use self::solver::Solver;
use super::Workers;
use crate::games::crossword::engine::{Move, Position, Rack, Ruleset, SCORELESS_LIMIT};

/// This is less than any value, and can be added to or negated without overflow.
const NONE: i32 = i32::MIN / 2;
/// From this depth on, the best line seldom changes, and a search to the end is often less work than one more ply. So
/// that is tried after each depth, with `FULL_SEARCH_NODE_FACTOR` times the nodes that the depth took.
const FULL_SEARCH_DEPTH: u8 = 4;
const FULL_SEARCH_NODE_FACTOR: u64 = 12;

pub struct Solution {
    /// The mover's points less the opponent's from here on. Where the line is cut off, each loses its own rack.
    pub gain: i32,
    /// The best moves of both in turn. It is never empty.
    pub line: Vec<Move>,
    pub depth: u32,
    pub nodes: u64,
    pub is_exact: bool,
}

/// Calls `on_depth` with the solution of each depth that it finishes, and returns the last. Depth 1 is finished even if
/// the workers are stopped. The `rules` are indexed by the position's player numbers.
pub fn solve(
    position: &Position,
    rules: [&Ruleset; 2],
    plies: Option<u32>,
    workers: Workers<'_>,
    mut on_depth: impl FnMut(&Solution),
) -> Result<Solution, String> {
    let racks = racks(position)?;
    let hands = [0, 1].map(|player| Hand::new(racks[player], rules[player]));
    let at_depth = |depth| Node {
        racks: hands.each_ref().map(|hand| hand.whole),
        mover: position.mover,
        pass_ends: position.zeros + 1 >= SCORELESS_LIMIT,
        depth,
        hash: 0,
    };
    // The longest game has a pass before each tile.
    let tiles = at_depth(0).tiles();
    let last = plies.unwrap_or(u32::MAX).clamp(1, 2 * tiles + 1) as u8;
    let mut solver = Solver::new(Grid::new(&position.board, &hands));
    let first = solver.search(&at_depth(1), Workers { should_stop: &|| false, ..workers }, u64::MAX);
    let (mut best, mut effort) = (first.ok_or("the search found no move")?, 0);
    on_depth(&best);
    while !best.is_exact && best.depth < last.into() {
        let (depth, mut found) = (best.depth as u8, None);
        if depth >= FULL_SEARCH_DEPTH && u32::from(last) >= tiles {
            found =
                solver.search(&at_depth(last), workers, solver.nodes() + FULL_SEARCH_NODE_FACTOR * effort);
        }
        let before = solver.nodes();
        let Some(deeper) = found.or_else(|| solver.search(&at_depth(depth + 1), workers, u64::MAX)) else {
            break;
        };
        (best, effort) = (deeper, solver.nodes() - before);
        on_depth(&best);
    }
    Ok(Solution { nodes: solver.nodes(), ..best })
}

/// The opponent has all the tiles that the mover cannot see.
fn racks(position: &Position) -> Result<[Rack; 2], String> {
    let (mover, mut racks) = (position.mover, position.racks);
    position.bag.letters().for_each(|letter| racks[1 - mover].add(letter));
    position.check_can_move()?;
    if position.in_bag() > 0 {
        Err(format!(
            "an endgame needs an empty bag, and this one holds {}; give the mover's whole rack, or use simulate",
            position.in_bag()
        ))
    } else if racks[1 - mover].is_empty() {
        Err("the game is over: the opponent has no tiles left".to_owned())
    } else {
        Ok(racks)
    }
}
