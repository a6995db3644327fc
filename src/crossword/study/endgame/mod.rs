//! Solves a position whose bag is empty, by searching ever deeper until no line reaches the horizon.
//!
//! Going out gains twice the opponent's rack, and two passes in a row end the game, each player losing its own
//! rack. That gives the same values as waiting for six, so passes before the position matter only if one more
//! would be the sixth.

mod finder;
mod grid;
mod hand;
mod lists;
mod order;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::sync::atomic::Ordering::Relaxed;

use self::grid::Grid;
use self::hand::Hand;
use self::search::{Node, Round, Searcher, Verdict};
use self::table::{PROVEN, Table};
use super::Crew;
use crate::crossword::{Move, Position, Rack, Ruleset, SCORELESS_LIMIT};

/// Less than any value, with room to add a score or to change its sign.
const NONE: i32 = i32::MIN / 2;
/// Until it has searched so many nodes, an endgame is not worth a second thread.
const SOLO_NODES: u64 = 4000;
/// Each has lists of its own, and more would only be in each other's way.
const THREAD_LIMIT: usize = 16;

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
    let grid = Grid::new(&position.board, &hands);
    let mut root = Node {
        racks: hands.each_ref().map(|hand| hand.whole),
        mover: position.mover,
        pass_ends: position.zeros + 1 >= SCORELESS_LIMIT,
        depth: 1,
        hash: 0,
    };
    let (mut searchers, mut table) = (vec![Searcher::new(grid.clone())], Table::new());
    let (last, mut best) = (plies.unwrap_or(u32::MAX).min(u32::from(PROVEN) - 1), None);
    loop {
        let (room, has_answer) = (table.room() / searchers.len() as u64, best.is_some());
        let should_stop = |nodes: u64| has_answer && (nodes > room || (crew.should_stop)());
        let is_shared = searchers.len() > 1;
        let round = Round { table: &table, is_shared, is_over: false.into(), should_stop: &should_stop };
        let found = race(&mut searchers, &round, &root);
        let nodes = searchers.iter().map(|searcher| searcher.nodes).sum();
        if let Some((Verdict { value: gain, is_proven: is_exact }, line)) = found {
            let solution = Solution { gain, line, depth: root.depth.into(), nodes, is_exact };
            on_depth(&solution);
            if is_exact || solution.depth >= last {
                return Ok(solution);
            }
            (best, root.depth) = (Some(solution), root.depth + 1);
        } else if searchers.iter().any(|searcher| searcher.nodes > room) {
            // The same depth is begun again, and the table leads straight back to where it was.
            table.grow();
        }
        if let Some(solution) = best.take_if(|_| (crew.should_stop)()) {
            return Ok(Solution { nodes, ..solution });
        } else if nodes > SOLO_NODES {
            searchers.resize_with(crew.threads.clamp(1, THREAD_LIMIT), || Searcher::new(grid.clone()));
        }
    }
}

/// All search the same tree, keeping out of each other's way, until one has finished.
fn race(searchers: &mut [Searcher<'_>], round: &Round<'_>, root: &Node) -> Option<(Verdict, Vec<Move>)> {
    let run = |searcher: &mut Searcher<'_>| {
        let found = searcher.solve(round, root);
        round.is_over.store(true, Relaxed);
        found
    };
    let (first, others) = searchers.split_first_mut()?;
    std::thread::scope(|scope| {
        let others: Vec<_> = others.iter_mut().map(|other| scope.spawn(|| run(other))).collect();
        others.into_iter().fold(run(first), |found, other| {
            found.or(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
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

/// SplitMix64, which stands in for tables of random numbers.
#[inline]
fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
