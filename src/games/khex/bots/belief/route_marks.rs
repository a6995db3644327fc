//! Marks each empty cell by how it lies on a seat's routes from side to side.

use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::{Grid, Position};

/// The marks below this are for cells on a shortest route. Each is the number of other cells that could take its place.
const DETOUR: u8 = 5;
/// From `DETOUR`, the marks are for cells whose best route is one cell longer, two cells longer, and longer still.
const FAR: u8 = DETOUR + 2;
/// This is added for a cell that touches one of the seat's sides, or stones that are joined to one.
const JOINED: u8 = FAR + 1;
pub const MARK_COUNT: usize = 2 * JOINED as usize;

pub fn is_on_shortest_route(mark: u8) -> bool {
    mark % JOINED < DETOUR
}

#[derive(Clone, Default)]
pub struct RouteMarks {
    /// The fewest cells that the seat must still take. It is 0 if either seat has won.
    pub length: usize,
    pub marks: Vec<u8>,
}

#[derive(Default)]
pub struct RouteMarker<const W: usize> {
    /// From each of the two sides, layer `n` has the empty cells that are reached by taking `n` others.
    layers: [Vec<Bitboard<W>>; 2],
}

impl<const W: usize> RouteMarker<W> {
    pub fn mark(&mut self, grid: &Grid<W>, seat: Seat, stones: Position<W>, found: &mut RouteMarks) {
        let (own, empty) = (stones[seat], grid.empty(stones));
        let [from_start, from_goal] = &mut self.layers;
        found.length = spread(grid, own, empty, grid.start[seat], grid.goal[seat], from_start);
        found.marks.clear();
        found.marks.resize(grid.size.area(), FAR);
        if found.length == 0 {
            return;
        }
        spread(grid, own, empty, grid.goal[seat], grid.start[seat], from_goal);
        for (before, &layer) in from_start.iter().enumerate() {
            for extra in 0..=FAR - DETOUR {
                let after = (found.length + usize::from(extra)).checked_sub(before + 1);
                let Some(&other) = after.and_then(|after| from_goal.get(after)) else { continue };
                let cells = layer & other;
                let mark =
                    if extra == 0 { cells.len().clamp(1, DETOUR.into()) as u8 } else { DETOUR + extra } - 1;
                cells.indices().for_each(|index| found.marks[index] = mark);
            }
        }
        (from_start[0] | from_goal[0]).indices().for_each(|index| found.marks[index] += JOINED);
    }
}

/// Fills `layers` as far as the longest detour needs, and returns the length of a shortest route, or 0.
fn spread<const W: usize>(
    grid: &Grid<W>,
    own: Bitboard<W>,
    empty: Bitboard<W>,
    from: Bitboard<W>,
    to: Bitboard<W>,
    layers: &mut Vec<Bitboard<W>>,
) -> usize {
    let (mut reached, mut around) = grid.flood(own & from, own);
    around |= from;
    layers.clear();
    let mut length = reached.intersects(to).then_some(0);
    while length.is_none_or(|length| layers.len() < length + usize::from(FAR - DETOUR)) {
        let layer = (around & empty) - reached;
        if layer.is_empty() {
            break;
        }
        layers.push(layer);
        (reached, around) = grid.flood(reached | layer, own);
        length = length.or(reached.intersects(to).then_some(layers.len()));
    }
    length.unwrap_or(0)
}
