//! Solves a position whose bag is empty, by searching ever deeper until no line reaches the horizon.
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
use self::solver::Team;
use super::Crew;
use crate::games::crossword::engine::{Move, Position, Rack, Ruleset, SCORELESS_LIMIT};

/// Less than any value, with room to add a score or to change its sign.
const NONE: i32 = i32::MIN / 2;
/// From this depth on the best line seldom changes, and to search straight to the end is often less work than one
/// more ply. So that is tried after each depth, with so many times the nodes that the depth took.
const LEAP_DEPTH: u8 = 4;
const LEAP_EFFORT: u64 = 12;

pub struct Solution {
    /// The mover's points less the opponent's from here on. Where the line is cut off, each loses its own rack.
    pub gain: i32,
    /// The best moves of both in turn. It is never empty.
    pub line: Vec<Move>,
    pub depth: u32,
    pub nodes: u64,
    pub is_exact: bool,
}

/// Tells `on_depth` of each depth that it finishes, and returns the last. The first is finished even if the crew is
/// stopped. The `rules` are by the position's player numbers.
pub fn solve(
    position: &Position,
    rules: [&Ruleset; 2],
    plies: Option<u32>,
    crew: Crew<'_>,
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
    let mut team = Team::new(Grid::new(&position.board, &hands));
    let first = team.search(&at_depth(1), Crew { should_stop: &|| false, ..crew }, u64::MAX);
    let (mut best, mut effort) = (first.ok_or("the search found no move")?, 0);
    on_depth(&best);
    while !best.is_exact && best.depth < last.into() {
        let (depth, mut found) = (best.depth as u8, None);
        if depth >= LEAP_DEPTH && u32::from(last) >= tiles {
            found = team.search(&at_depth(last), crew, team.nodes() + LEAP_EFFORT * effort);
        }
        let before = team.nodes();
        let Some(deeper) = found.or_else(|| team.search(&at_depth(depth + 1), crew, u64::MAX)) else { break };
        (best, effort) = (deeper, team.nodes() - before);
        on_depth(&best);
    }
    Ok(Solution { nodes: team.nodes(), ..best })
}

/// The opponent has all the tiles that the mover cannot see.
fn racks(position: &Position) -> Result<[Rack; 2], String> {
    let (mover, mut racks) = (position.mover, position.racks);
    position.bag.letters().for_each(|letter| racks[1 - mover].add(letter));
    if position.is_over {
        Err("the game is over".to_owned())
    } else if racks[mover].is_empty() {
        Err(format!("the mover has no tiles; give them with cgp, or with rack {} TILES", mover + 1))
    } else if position.in_bag() > 0 {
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
