//! The Hex board, which every kind of Hex shares. Black is the first seat.

mod cell;
mod picture;
mod stones;

use std::fmt;

pub use self::cell::{Cell, CellError, Size};
pub use self::stones::Stones;
use crate::game::Seat;

/// How each colour wins.
pub const JOINED: [&str; 2] = ["joined top to bottom", "joined left to right"];
pub const LEGEND: &str = "@ Black joins top to bottom, O White joins left to right";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    stones: [Stones; 2],
}

impl Board {
    pub fn new(size: Size) -> Self {
        Self { size, stones: Default::default() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn owner(&self, cell: Cell) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.stones[seat].contains(cell))
    }

    pub fn place(&mut self, cell: Cell, seat: Seat) {
        self.stones[seat].insert(cell);
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.owner(cell).is_none())
    }

    /// Whether `seat` joins its two sides: top and bottom for Black, left and right for White.
    pub fn is_won_by(&self, seat: Seat) -> bool {
        match seat {
            Seat::First => self.stones[seat].join_rows(self.size),
            _ => self.stones[seat].join_columns(self.size),
        }
    }
}

/// A rhombus, with `@` for Black, `O` for White and `.` for empty.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  ")?;
        for cell in self.size.cells().take(self.size.get()) {
            write!(f, " {}", cell.letter())?;
        }
        for cell in self.size.cells() {
            if cell.column() == 0 {
                write!(f, "\n{:>width$}", cell.row() + 1, width = cell.row() + 2)?;
            }
            f.write_str(self.owner(cell).map_or(" .", |seat| [" @", " O"][seat]))?;
        }
        Ok(())
    }
}
