//! A move, and what it is worth.

use std::cmp::{Ordering, Reverse};

use super::{Direction, RACK_SIZE, Rack, Tile};

/// Equity is counted in thousandths of a point.
pub type Equity = i32;
pub const POINT: Equity = 1000;

/// Tiles laid on the empty squares of one stretch of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub direction: Direction,
    /// The row of a word across, or the column of one down.
    pub line: u8,
    /// The word's start along its line and its length. Both include the tiles that are played through.
    pub start: u8,
    pub len: u8,
    pub(super) count: u8,
    /// Unused entries are 0, so that equal placements compare equal.
    pub(super) tiles: [Tile; RACK_SIZE],
}

impl Placement {
    /// The new tiles, in order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..usize::from(self.count)]
    }

    /// The places along its line that the word covers.
    pub fn span(&self) -> std::ops::Range<usize> {
        usize::from(self.start)..usize::from(self.start + self.len)
    }

    /// The row and column of each square of the word.
    pub fn squares(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (direction, line) = (self.direction, self.line.into());
        self.span().map(move |at| direction.orient([line, at]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Place(Placement),
    Exchange(Rack),
    Pass,
}

impl Action {
    /// The tiles that leave the rack.
    pub fn used(&self) -> Rack {
        match self {
            Self::Place(placement) => placement.tiles().iter().map(|tile| tile.origin()).collect(),
            Self::Exchange(tiles) => *tiles,
            Self::Pass => Rack::default(),
        }
    }
}

/// The better move is the greater. No two tie, so the best does not depend on the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub action: Action,
    pub score: i32,
    pub equity: Equity,
}

impl Move {
    /// A pass ranks below every other move.
    pub const PASS: Self = Self { action: Action::Pass, score: 0, equity: -10_000 * POINT };
}

impl Ord for Move {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.equity, self.score, Reverse(&self.action)).cmp(&(
            other.equity,
            other.score,
            Reverse(&other.action),
        ))
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
