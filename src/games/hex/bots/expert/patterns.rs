//! The learned weights by which a playout chooses its moves.

use super::ring::{self, RINGS, Ring};
use crate::game::Seat;

/// A place is one of seven bands of rows, and one of seven bands of columns.
const BANDS: usize = 7;

/// Where each kind of row starts in a seat's table. A reply in some direction from the last move has the product of
/// three weights: for the ring of the reply, for the ring of the last move, and for the last move's place.
pub const MOVE_ROWS: usize = 0;
pub const LAST_MOVE_ROWS: usize = RINGS;
pub const PLACE_ROWS: usize = 2 * RINGS;
pub const ROWS: usize = PLACE_ROWS + BANDS * BANDS;
/// A row has a weight for each direction. This column of the `MOVE_ROWS` is for a move that is no reply.
pub const ELSEWHERE: usize = 6;
pub const COLUMNS: usize = 8;

/// Half a turn of the board changes nothing, so three directions and `ELSEWHERE` are enough for a row. White uses
/// Black's parameters in a mirror. A parameter is the logarithm of a weight.
const PARAMETERS_PER_ROW: usize = 4;
pub const PARAMETERS: usize = ROWS * PARAMETERS_PER_ROW;

pub type Table = [[f32; COLUMNS]; ROWS];

pub struct Patterns {
    tables: [Box<Table>; 2],
}

impl Patterns {
    pub fn new(parameters: &[f32]) -> Self {
        let weights: Vec<_> = parameters.iter().map(|parameter| parameter.exp()).collect();
        let table = |seat| {
            let row = |row| parameters_of(seat, row).map(|index| index.map_or(0.0, |index| weights[index]));
            (0..ROWS).map(row).collect::<Vec<_>>().try_into().expect("there is a row for each number")
        };
        Self { tables: Seat::BOTH.map(table) }
    }

    #[inline]
    pub fn table(&self, seat: Seat) -> &Table {
        &self.tables[usize::from(seat != Seat::First)]
    }
}

/// The number of a cell's place. The three lines nearest to each side are a band each.
pub fn place_of(cell: usize, side: usize) -> usize {
    let band = |line: usize| match side - 1 - line {
        to_end if to_end < line => BANDS - 1 - to_end.min(BANDS / 2),
        _ => line.min(BANDS / 2),
    };
    band(cell / side) * BANDS + band(cell % side)
}

/// The parameter behind each weight in a row. There is none for a reply on a cell that is not empty.
pub fn parameters_of(seat: Seat, row: usize) -> [Option<usize>; COLUMNS] {
    let (start, number, is_black) = (row - row % RINGS, row % RINGS, seat == Seat::First);
    let (upright, turned) = if start == PLACE_ROWS {
        let place = if is_black { number } else { number % BANDS * BANDS + number / BANDS };
        (place, BANDS * BANDS - 1 - place)
    } else {
        let ring = if is_black { number as Ring } else { ring::mirrored(number as Ring) };
        (ring.into(), ring::turned(ring).into())
    };
    let index = |number, column| Some((start + number) * PARAMETERS_PER_ROW + column);
    let mut indices = [None; COLUMNS];
    for (direction, slot) in indices[..6].iter_mut().enumerate() {
        if start != LAST_MOVE_ROWS || ring::at(number as Ring, direction) == ring::EMPTY {
            let direction = if is_black { direction } else { 5 - direction };
            *slot = index(if direction < 3 { upright } else { turned }, direction % 3);
        }
    }
    indices[ELSEWHERE] = index(upright.min(turned), 3);
    indices
}
