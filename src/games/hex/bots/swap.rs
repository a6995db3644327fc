//! The swap rule as a bot sees it.

use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};
use crate::games::hex::rules::Swap;
use crate::util::random::Random;

pub fn from_setting(setting: u64) -> Option<Swap> {
    match setting {
        1 => Some(Swap::Pieces),
        2 => Some(Swap::Sides),
        _ => None,
    }
}

/// The stone on a board that holds one of Black's and nothing else.
pub fn lone_black_stone(board: &Board) -> Option<Cell> {
    let mut stones = board.size().cells().filter(|&cell| board.owner(cell).is_some());
    stones.next().filter(|&stone| board.owner(stone) == Some(Seat::First) && stones.next().is_none())
}

/// As a rule of thumb, a first stone is strong if it is off the edge or on the short diagonal.
pub fn looks_strong(size: Size, stone: Cell) -> bool {
    let inner = 1..size.get() - 1;
    inner.contains(&stone.column()) && inner.contains(&stone.row())
        || stone.column() + stone.row() == inner.end
}

/// Picks a first stone that is not worth swapping: one on a side of White's, but not in a corner.
pub fn weak_opening(size: Size, random: &mut Random) -> Option<Cell> {
    let is_weak = |&cell: &Cell| (1..size.get() - 1).contains(&cell.row()) && !looks_strong(size, cell);
    random.pick(&size.cells().filter(is_weak).collect::<Vec<_>>()).copied()
}
