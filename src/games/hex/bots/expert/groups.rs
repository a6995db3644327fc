//! One seat's groups of stones, and how far each empty cell is from its sides.

use super::shape::Shape;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;

/// The number of groups that are sides. They come first.
pub const SIDES: usize = 2;
/// The distance of a cell that cannot be reached.
pub const FAR: u16 = 1000;

/// The empty cells that touch each group. A side, with the stones that are joined to it, is a group too.
pub fn liberties<const W: usize>(shape: &Shape<W>, position: Position<W>, seat: Seat) -> Vec<Bitboard<W>> {
    let (grid, own) = (&shape.grid, position[seat]);
    let (empty, mut left, mut groups) = (grid.empty(position), own, Vec::with_capacity(16));
    let mut sides = [grid.start[seat], grid.goal[seat]].into_iter();
    loop {
        let side = sides.next();
        let Some(seed) = side.or_else(|| left.first().map(|cell| Bitboard::NONE.with(cell))) else {
            return groups;
        };
        let (stones, around) = grid.flood(seed & own, own);
        groups.push((around | seed) & empty);
        left = left - stones;
    }
}

/// Each cell's distance from each side, if the opponent always blocks the best way on. This is van Rijswijck's
/// two-distance: one more than that of the second nearest neighbour.
pub fn two_distances<const W: usize>(
    shape: &Shape<W>,
    position: Position<W>,
    seat: Seat,
) -> [Vec<u16>; SIDES] {
    let (groups, empty) = (liberties(shape, position, seat), shape.grid.empty(position));
    let mut reach = shape.adjacent.clone();
    for &group in &groups[SIDES..] {
        group.indices().for_each(|cell| reach[cell] |= group);
    }
    [0, 1].map(|side| {
        let mut distances = vec![FAR; reach.len()];
        let (mut layer, mut left, mut distance) = (groups[side], empty, 1);
        let (mut once, mut twice) = (Bitboard::NONE, Bitboard::NONE);
        while !layer.is_empty() {
            for cell in layer.indices() {
                distances[cell] = distance;
                twice |= once & reach[cell];
                once |= reach[cell];
            }
            left = left - layer;
            (layer, distance) = (twice & left, distance + 1);
        }
        distances
    })
}
