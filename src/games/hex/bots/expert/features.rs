//! Describes a position to the network, always as if the mover joined top to bottom.

use super::groups::{FAR, two_distances};
use super::shape::{NO_CELL, Shape};
use crate::game::Seat;
use crate::games::hex::bots::grid::{Position, after};

/// How far a cell sees stones, and how far it sees the last two moves.
const STONE_RADIUS: isize = 2;
const MOVE_RADIUS: isize = 3;
/// The number of values that a measure is cut to. A line near a side has its own, and the middle lines share one.
const LEVELS: usize = 9;

const fn square(radius: isize) -> usize {
    (2 * radius as usize + 1).pow(2)
}

/// Where each kind of feature starts.
const STONES: usize = 0;
const MOVES: usize = STONES + 2 * square(STONE_RADIUS);
const LINES: usize = MOVES + 2 * square(MOVE_RADIUS);
const LEAD: usize = LINES + 2 * LEVELS;
const DISTANCES: usize = LEAD + LEVELS;
pub const FEATURES: usize = DISTANCES + 6 * LEVELS;

/// A position, with the seat that is to move.
#[derive(Clone, Copy)]
pub struct Turn<const W: usize> {
    pub position: Position<W>,
    pub mover: Seat,
    /// The opponent's last move, and the mover's move before it. Either may be `NO_CELL`.
    pub recent: [usize; 2],
}

impl<const W: usize> Turn<W> {
    pub fn after(self, cell: usize) -> Self {
        let position = after(self.position, self.mover, cell);
        Self { position, mover: self.mover.other(), recent: [cell, self.recent[0]] }
    }
}

/// The network's board has a border of unused spots, so that every cell has six neighbours.
pub struct Features {
    pub side: usize,
    /// The spot of each cell.
    pub spots: Vec<usize>,
    /// Each is a spot, and a feature that it has.
    pub present: Vec<(u16, u16)>,
}

impl Features {
    pub fn new<const W: usize>(shape: &Shape<W>, turn: Turn<W>) -> Self {
        let Turn { position, mover, recent } = turn;
        let mut features = Self::of_lines(shape.grid.size.get(), mover);
        let (seats, empty) = ([mover, mover.other()], shape.grid.empty(position));
        let mut shortest = [0; 2];
        for (who, seat) in seats.into_iter().enumerate() {
            for stone in position[seat].indices() {
                features.add_around(stone, STONE_RADIUS, STONES + who * square(STONE_RADIUS));
            }
            if recent[who] != NO_CELL {
                features.add_around(recent[who], MOVE_RADIUS, MOVES + who * square(MOVE_RADIUS));
            }
            let [from_start, from_goal] = two_distances(shape, position, seat);
            let through = |cell: usize| (from_start[cell] + from_goal[cell]).min(FAR);
            shortest[who] = empty.indices().map(through).min().unwrap_or(FAR);
            for cell in empty.indices() {
                let detour = if through(cell) == FAR { FAR } else { through(cell) - shortest[who] };
                for (kind, value) in [from_start[cell], from_goal[cell], detour].into_iter().enumerate() {
                    let level = if value == FAR { LEVELS - 1 } else { usize::from(value).min(LEVELS - 2) };
                    features.add(cell, DISTANCES + (3 * who + kind) * LEVELS + level);
                }
            }
        }
        let lead = (usize::from(shortest[1]) + LEVELS / 2).saturating_sub(shortest[0].into()).min(LEVELS - 1);
        empty.indices().for_each(|cell| features.add(cell, LEAD + lead));
        features
    }

    /// The number of spots in a row, and in all.
    pub fn extent(&self) -> (usize, usize) {
        (self.side + 1, (self.side + 1) * (self.side + 2) + 1)
    }

    fn of_lines(side: usize, mover: Seat) -> Self {
        let mut features = Self { side, spots: Vec::new(), present: Vec::with_capacity(24 * side * side) };
        let level = |line: usize| match side - 1 - line {
            to_end if to_end < line => LEVELS - 1 - to_end.min(LEVELS / 2),
            _ => line.min(LEVELS / 2),
        };
        for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
            let (x, y) = if mover == Seat::First { (column, row) } else { (row, column) };
            features.spots.push((y + 1) * (side + 1) + x + 1);
            features.add(row * side + column, LINES + level(x));
            features.add(row * side + column, LINES + LEVELS + level(y));
        }
        features
    }

    #[inline]
    fn add(&mut self, cell: usize, feature: usize) {
        self.present.push((self.spots[cell] as u16, feature as u16));
    }

    /// Gives each cell within `radius` a feature that says where it is from `cell`.
    fn add_around(&mut self, cell: usize, radius: isize, first_feature: usize) {
        let (spot, side) = (self.spots[cell] as isize, self.side as isize);
        let (x, y) = (spot % (side + 1) - 1, spot / (side + 1) - 1);
        for down in (-radius).max(-y)..radius.min(side - 1 - y) + 1 {
            let leftmost = (-radius).max(-radius - down).max(-x);
            for across in leftmost..radius.min(radius - down).min(side - 1 - x) + 1 {
                let feature = first_feature as isize + (down + radius) * (2 * radius + 1) + across + radius;
                self.present.push(((spot + down * (side + 1) + across) as u16, feature as u16));
            }
        }
    }
}
