//! Tables of which cells touch, made once for a board's size.

use super::ring::{self, Ring, STEPS};
use crate::game::Seat;
use crate::games::hex::board::Size;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Grid;

/// An index that stands for no cell, and for any place off the board. It is above every cell's index.
pub const NO_CELL: usize = 1023;

pub struct Shape<const W: usize> {
    pub grid: Grid<W>,
    /// Each cell's neighbour in each direction.
    pub neighbours: Vec<[u16; 6]>,
    pub adjacent: Vec<Bitboard<W>>,
    /// For each cell, the far end of each of its bridges, and the bridge's two cells together with that end.
    pub bridges: Vec<Vec<(usize, Bitboard<W>)>>,
    /// Each cell's ring on an empty board, where a side counts as a row of its owner's stones.
    pub side_rings: Vec<Ring>,
}

impl<const W: usize> Shape<W> {
    pub fn new(size: Size) -> Self {
        let cells = || 0..size.area();
        let neighbours = neighbours(size);
        let on_board = |cell: &usize| *cell != NO_CELL;
        let step =
            |cell: usize, direction: usize| Some(neighbours[cell][direction % 6].into()).filter(on_board);
        let bridge = |cell, direction| {
            let (left, right) = (step(cell, direction)?, step(cell, direction + 1)?);
            let end = step(left, direction + 1)?;
            Some((end, Bitboard::NONE.with(left).with(right).with(end)))
        };
        let side_ring = |cell: usize| {
            ring::from_fn(|direction| {
                let row = (cell / size.get()).wrapping_add_signed(STEPS[direction].1);
                let owner = if row < size.get() { Seat::Second } else { Seat::First };
                step(cell, direction).map_or(ring::stone(owner), |_| ring::EMPTY)
            })
        };
        Self {
            grid: Grid::new(size),
            adjacent: cells().map(|cell| (0..6).filter_map(|way| step(cell, way)).collect()).collect(),
            bridges: cells().map(|cell| (0..6).filter_map(|way| bridge(cell, way)).collect()).collect(),
            side_rings: cells().map(side_ring).collect(),
            neighbours,
        }
    }
}

fn neighbours(size: Size) -> Vec<[u16; 6]> {
    let side = size.get();
    let neighbour = |cell: usize, (across, down)| {
        let (column, row) =
            ((cell % side).wrapping_add_signed(across), (cell / side).wrapping_add_signed(down));
        if column < side && row < side { (row * side + column) as u16 } else { NO_CELL as u16 }
    };
    (0..size.area()).map(|cell| STEPS.map(|step| neighbour(cell, step))).collect()
}
