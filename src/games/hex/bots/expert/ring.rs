//! What stands on the six neighbours of a cell.

use crate::game::Seat;

/// The steps in column and row to each neighbour, in order around the cell. A direction is an index into this.
pub const STEPS: [(isize, isize); 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

/// Two bits for each direction. They hold `EMPTY`, a `stone` or `OFF_BOARD`.
pub type Ring = u16;
/// The number of rings.
pub const RINGS: usize = 1 << 12;

pub const EMPTY: u16 = 0;
pub const OFF_BOARD: u16 = 3;

#[inline]
pub fn stone(seat: Seat) -> u16 {
    seat as u16 + 1
}

#[inline]
pub fn opposite(direction: usize) -> usize {
    (direction + 3) % 6
}

/// The direction may go on round the cell, past 5.
pub fn at(ring: Ring, direction: usize) -> u16 {
    ring >> (2 * (direction % 6)) & 3
}

/// The neighbour must be empty in `ring`.
#[inline]
pub fn with(ring: Ring, direction: usize, content: u16) -> Ring {
    ring | content << (2 * direction)
}

pub fn from_fn(content: impl Fn(usize) -> u16) -> Ring {
    (0..6).fold(0, |ring, direction| with(ring, direction, content(direction)))
}

/// The ring after half a turn of the board.
pub fn turned(ring: Ring) -> Ring {
    ring >> 6 | (ring & 63) << 6
}

/// The ring after the board is mirrored in its long diagonal, and the stones change colour.
pub fn mirrored(ring: Ring) -> Ring {
    from_fn(|direction| [EMPTY, 2, 1, OFF_BOARD][usize::from(at(ring, 5 - direction))])
}
