//! A board's shape as bit masks: which cells touch, and which stones join their sides.

use super::bitboard::Bits;
use crate::game::Seat;
use crate::games::hex::board::{Board, Cell, Size};

/// Each seat's stones.
pub type Position<const W: usize> = [Bits<W>; 2];

#[derive(Clone, Copy)]
pub struct Grid<const W: usize> {
    pub size: Size,
    pub all: Bits<W>,
    /// The side from which each seat sets out: the top row, and the left column.
    pub start: [Bits<W>; 2],
    pub goal: [Bits<W>; 2],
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

    pub fn cell(&self, spot: usize) -> Option<Cell> {
        self.size.cells().nth(spot)
    }

    pub fn empty(&self, [black, white]: Position<W>) -> Bits<W> {
        self.all - black - white
    }

    /// `cells` and their neighbours. Bits past the last cell may be set, so mask the result.
    #[inline]
    pub fn around(&self, cells: Bits<W>) -> Bits<W> {
        let and_left = cells | (cells - self.start[Seat::Second]).lowered(1);
        let and_right = cells | (cells - self.goal[Seat::Second]).raised(1);
        and_left | and_right | and_left.raised(self.size.get()) | and_right.lowered(self.size.get())
    }

    /// Grows `reached` over `stones`. Returns all that is reached, and what lies `around` it.
    #[inline]
    pub fn flood(&self, mut reached: Bits<W>, stones: Bits<W>) -> (Bits<W>, Bits<W>) {
        loop {
            let around = self.around(reached);
            let more = (around & stones) - reached;
            if more.is_empty() {
                return (reached, around);
            }
            reached |= more;
        }
    }

    pub fn joins(&self, seat: Seat, stones: Bits<W>) -> bool {
        self.flood(stones & self.start[seat], stones).0.meets(self.goal[seat])
    }

    /// The empty cells with which `seat` would win at once.
    pub fn winning_cells(&self, seat: Seat, position: Position<W>) -> Bits<W> {
        let touching = |side: Bits<W>| self.flood(position[seat] & side, position[seat]).1 | side;
        touching(self.start[seat]) & touching(self.goal[seat]) & self.empty(position)
    }

    /// Rises with the square of the distance from the centre, as a rhombus is drawn.
    pub fn remoteness(&self, spot: usize) -> usize {
        let size = self.size.get();
        let [x, y] = [spot % size, spot / size].map(|place| 2 * place as isize - (size as isize - 1));
        (x * x + x * y + y * y).unsigned_abs()
    }
}

fn select<const W: usize>(size: Size, is_wanted: impl Fn(Cell) -> bool) -> Bits<W> {
    size.cells().enumerate().filter(|&(_, cell)| is_wanted(cell)).map(|(spot, _)| spot).collect()
}

pub fn after<const W: usize>(mut position: Position<W>, seat: Seat, spot: usize) -> Position<W> {
    position[seat] = position[seat].with(spot);
    position
}
