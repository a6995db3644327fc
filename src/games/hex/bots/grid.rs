//! A board's shape as bit masks: which cells touch, and which stones join their sides.

use super::bitboard::Bitboard;
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};

/// Each seat's stones.
pub type Position<const W: usize> = [Bitboard<W>; 2];

#[derive(Clone, Copy)]
pub struct Grid<const W: usize> {
    pub size: Size,
    pub all: Bitboard<W>,
    /// The side at which each seat starts: the top row for Black, and the left column for White.
    pub start: [Bitboard<W>; 2],
    pub goal: [Bitboard<W>; 2],
}

impl<const W: usize> Grid<W> {
    pub fn new(size: Size) -> Self {
        let row = |row| select(size, |cell| cell.row() == row);
        let column = |column| select(size, |cell| cell.column() == column);
        let last = size.get() - 1;
        Self {
            size,
            all: select(size, |_| true),
            start: [row(0), column(0)],
            goal: [row(last), column(last)],
        }
    }

    pub fn position(&self, board: &Board) -> Position<W> {
        Seat::BOTH.map(|seat| select(self.size, |cell| board.owner(cell) == Some(seat)))
    }

    pub fn cell(&self, index: usize) -> Option<Cell> {
        self.size.cells().nth(index)
    }

    pub fn empty(&self, [black, white]: Position<W>) -> Bitboard<W> {
        self.all - black - white
    }

    /// `cells` and their neighbours. Bits past the last cell may be set, so mask the result.
    #[inline]
    pub fn around(&self, cells: Bitboard<W>) -> Bitboard<W> {
        let and_left = cells | (cells - self.start[Seat::Second]).shifted_down(1);
        let and_right = cells | (cells - self.goal[Seat::Second]).shifted_up(1);
        and_left | and_right | and_left.shifted_up(self.size.get()) | and_right.shifted_down(self.size.get())
    }

    /// Grows `reached` over `stones`. Returns all that is reached, and what lies `around` it.
    #[inline]
    pub fn flood(&self, mut reached: Bitboard<W>, stones: Bitboard<W>) -> (Bitboard<W>, Bitboard<W>) {
        loop {
            let around = self.around(reached);
            let more = (around & stones) - reached;
            if more.is_empty() {
                return (reached, around);
            }
            reached |= more;
        }
    }

    pub fn joins(&self, seat: Seat, stones: Bitboard<W>) -> bool {
        self.flood(stones & self.start[seat], stones).0.intersects(self.goal[seat])
    }

    /// The empty cells with which `seat` would win at once.
    pub fn winning_cells(&self, seat: Seat, position: Position<W>) -> Bitboard<W> {
        let touching = |side: Bitboard<W>| self.flood(position[seat] & side, position[seat]).1 | side;
        touching(self.start[seat]) & touching(self.goal[seat]) & self.empty(position)
    }

    /// This is proportional to the squared distance from the centre, on a board that is drawn as a rhombus.
    pub fn centre_distance(&self, index: usize) -> usize {
        let size = self.size.get();
        let [x, y] = [index % size, index / size].map(|place| 2 * place as isize - (size as isize - 1));
        (x * x + x * y + y * y).unsigned_abs()
    }
}

fn select<const W: usize>(size: Size, is_wanted: impl Fn(Cell) -> bool) -> Bitboard<W> {
    size.cells().enumerate().filter(|&(_, cell)| is_wanted(cell)).map(|(index, _)| index).collect()
}

pub fn after<const W: usize>(mut position: Position<W>, seat: Seat, index: usize) -> Position<W> {
    position[seat] = position[seat].with(index);
    position
}
