//! A small network that scores each cell for a seat's next try.
//!
//! Each fact about a cell has a row of weights: its place, where each known stone lies from it, its marks on both
//! seats' routes, and the stage of the game. The rows are added up, and the positive sums are weighted into a score.

use std::sync::LazyLock;

use super::route_marks::{MARK_COUNT, RouteMarks};
use crate::game::Seat;
use crate::games::hex::board::Size;

pub const WIDTH: usize = 16;
pub type Row = [f32; WIDTH];

/// The sides of the boards on which the networks are trained.
pub const SIDES: [usize; 3] = [5, 7, 11];
const FILES: [&[u8]; 3] =
    [include_bytes!("weights/5.bin"), include_bytes!("weights/7.bin"), include_bytes!("weights/11.bin")];
/// A file holds each weight times this, as a little-endian `i16`.
pub const FILE_SCALE: f32 = 1024.0;

/// A stone that is more rows or columns away than this counts as if it were this far.
const REACH: isize = 4;
const SPAN: usize = 2 * REACH as usize + 1;
/// Each count that describes the stage of the game is cut off below this.
const COUNTS: usize = 14;

// Where each kind of row starts. The places come last, since their number depends on the side.
pub const OUTPUT: usize = 0;
const STONES: usize = OUTPUT + 1;
const ROUTES: usize = STONES + 2 * SPAN * SPAN;
const STAGES: usize = ROUTES + 2 * MARK_COUNT;
pub const PLACES: usize = STAGES + 6 * COUNTS;

pub struct Network {
    pub side: usize,
    pub rows: Vec<Row>,
}

impl Network {
    pub fn for_size(size: Size) -> &'static Self {
        static NETWORKS: LazyLock<[Network; 3]> =
            LazyLock::new(|| [0, 1, 2].map(|number| Network::read(SIDES[number], FILES[number])));
        match size.get() {
            ..=5 => &NETWORKS[0],
            6..=8 => &NETWORKS[1],
            _ => &NETWORKS[2],
        }
    }

    pub fn read(side: usize, bytes: &[u8]) -> Self {
        let weights =
            bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / FILE_SCALE);
        Self { side, rows: Vec::from_iter(weights).as_chunks().0.to_vec() }
    }

    /// Adds a stone to the sums of all cells.
    pub fn add_stone(&self, sums: &mut [Row], places: &[Place], stone: Place, is_own: bool) {
        for (sum, place) in sums.iter_mut().zip(places) {
            add(sum, &self.rows[place.stone_row(stone, is_own)]);
        }
    }

    pub fn sum_of(&self, rows: &[usize]) -> Row {
        let mut sum = [0.0; WIDTH];
        rows.iter().for_each(|&row| add(&mut sum, &self.rows[row]));
        sum
    }

    /// The hidden layer for one cell. `sum` has the rows of its place and of the stones.
    #[inline]
    pub fn hidden(&self, mut sum: Row, stage: &Row, route_rows: [usize; 2]) -> Row {
        add(&mut sum, stage);
        add(&mut sum, &self.rows[route_rows[0]]);
        add(&mut sum, &self.rows[route_rows[1]]);
        for value in &mut sum {
            *value = if *value > 0.0 { *value } else { 0.0 };
        }
        sum
    }

    /// A score is the logarithm to base 2 of the cell's chance, plus a constant.
    #[inline]
    pub fn score(&self, hidden: &Row) -> f32 {
        // Four separate totals let the compiler add four numbers at once.
        let (mut totals, output) = ([0.0; 4], &self.rows[OUTPUT]);
        for unit in 0..WIDTH {
            totals[unit % 4] += hidden[unit] * output[unit];
        }
        (totals[0] + totals[2]) + (totals[1] + totals[3])
    }
}

#[inline]
pub fn add(sum: &mut Row, row: &Row) {
    for unit in 0..WIDTH {
        sum[unit] += row[unit];
    }
}

/// A cell on a board that is mirrored for White, so that each seat joins top to bottom.
#[derive(Clone, Copy)]
pub struct Place {
    row: isize,
    column: isize,
    /// This is -1 in the second half of the board. Its cells see the board turned around, so both halves share rows.
    direction: isize,
    /// The network's row for this place.
    pub own_row: usize,
}

impl Place {
    /// The places of a board's cells, for a network that was trained on `side`.
    pub fn all(size: Size, seat: Seat, side: usize) -> Vec<Self> {
        let last = size.get() - 1;
        // Only a line at the edge stands for the edge.
        let scaled = |line: usize| match line {
            0 => 0,
            _ if line == last => side - 1,
            _ => 1 + (2 * line - 1) * (side - 2) / (2 * (last - 1)),
        };
        let cells = size.cells().map(|cell| if seat == Seat::First { cell } else { cell.mirrored() });
        Vec::from_iter(cells.map(|cell| {
            let (row, column) = (cell.row(), cell.column());
            let index = scaled(row) * side + scaled(column);
            let turned = side * side - 1 - index;
            let direction = if index <= turned { 1 } else { -1 };
            Self {
                row: row as isize,
                column: column as isize,
                direction,
                own_row: PLACES + index.min(turned),
            }
        }))
    }

    #[inline]
    pub fn stone_row(self, stone: Self, is_own: bool) -> usize {
        let step = |distance: isize| ((self.direction * distance).clamp(-REACH, REACH) + REACH) as usize;
        STONES
            + (usize::from(is_own) * SPAN + step(stone.row - self.row)) * SPAN
            + step(stone.column - self.column)
    }
}

/// `routes` has the marks of the seat that is to move, and then its opponent's.
#[inline]
pub fn route_rows(routes: &[RouteMarks; 2], index: usize) -> [usize; 2] {
    [ROUTES + usize::from(routes[0].marks[index]), ROUTES + MARK_COUNT + usize::from(routes[1].marks[index])]
}

/// The rows for a seat that has made `moves`, and has `found` some of its opponent's stones.
pub fn stage_rows(seat: Seat, moves: usize, found: usize, routes: &[RouteMarks; 2]) -> [usize; 5] {
    let hidden = (moves + seat as usize).saturating_sub(found);
    // How far the opponent would be from winning if all its hidden stones lay on one shortest route.
    let margin = (routes[1].length + COUNTS / 2).saturating_sub(hidden);
    [(seat as usize, moves), (2, hidden), (3, routes[0].length), (4, routes[1].length), (5, margin)]
        .map(|(kind, count)| STAGES + kind * COUNTS + count.min(COUNTS - 1))
}
