//! A set of cells as a bitboard, and whether it joins two sides.

use super::{Cell, Size};

/// One word for each row, one bit for each column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stones([u32; Size::MAX]);

impl Stones {
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row()] >> cell.column() & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.row()] |= 1 << cell.column();
    }

    pub fn join_rows(&self, size: Size) -> bool {
        let mut top = Self::default();
        top.0[0] = self.0[0];
        self.flood(top, size).0[size.get() - 1] != 0
    }

    pub fn join_columns(&self, size: Size) -> bool {
        let left = Self(self.0.map(|row| row & 1));
        self.flood(left, size).0.iter().any(|row| row >> (size.get() - 1) != 0)
    }

    /// Grows `reached` over these stones until it touches no more of them.
    fn flood(&self, mut reached: Self, size: Size) -> Self {
        let mut row = 0;
        while row < size.get() {
            let above = if row > 0 { reached.0[row - 1] } else { 0 };
            let below = reached.0.get(row + 1).copied().unwrap_or(0);
            let touched = reached.0[row] | above | above >> 1 | below | below << 1;
            let grown = spread(touched & self.0[row], self.0[row]);
            // What is new in this row may reach back into the one above.
            let climbs = row > 0 && (grown | grown << 1) & self.0[row - 1] & !above != 0;
            reached.0[row] = grown;
            row = if climbs { row - 1 } else { row + 1 };
        }
        reached
    }
}

/// The runs of `row` that hold any of `seeds`.
fn spread(mut seeds: u32, row: u32) -> u32 {
    loop {
        let wider = (seeds | seeds << 1 | seeds >> 1) & row;
        if wider == seeds {
            return seeds;
        }
        seeds = wider;
    }
}
