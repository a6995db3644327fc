//! The fewest cells that a seat must still take to connect, and which cells those can be.

use super::bitboard::Bitboard;
use super::grid::{Grid, Position};
use crate::game::Seat;

/// All of one seat's shortest routes.
#[derive(Clone, Copy)]
pub struct Routes<const W: usize> {
    /// The number of empty cells on each route.
    pub length: usize,
    /// The empty cells on any of them. Only a stone here shortens the way.
    pub cells: Bitboard<W>,
    /// The empty cells that are on every route. Only an opponent's stone here lengthens the way.
    pub bottlenecks: Bitboard<W>,
}

/// Measures routes by breadth-first search, a whole layer of cells at a time.
pub struct RouteFinder<const W: usize> {
    pub grid: Grid<W>,
    /// Layer `n` has the cells that are first reached by taking `n + 1` empty ones.
    layers: Vec<Bitboard<W>>,
}

impl<const W: usize> RouteFinder<W> {
    pub fn new(grid: Grid<W>) -> Self {
        Self { grid, layers: Vec::new() }
    }

    /// Returns `None` if the opponent has won.
    pub fn distance(&mut self, seat: Seat, position: Position<W>) -> Option<usize> {
        let (grid, own, empty) = (&self.grid, position[seat], self.grid.empty(position));
        let (mut reached, mut around) = grid.flood(own & grid.start[seat], own);
        around |= grid.start[seat];
        self.layers.clear();
        while !reached.intersects(grid.goal[seat]) {
            let (before, step) = (reached, (around & empty) - reached);
            if step.is_empty() {
                return None;
            }
            (reached, around) = grid.flood(reached | step, own);
            self.layers.push(reached - before);
        }
        Some(self.layers.len())
    }

    /// Returns `None` if the opponent has won.
    pub fn routes(&mut self, seat: Seat, position: Position<W>) -> Option<Routes<W>> {
        let length = self.distance(seat, position)?;
        let mut routes = Routes { length, cells: Bitboard::NONE, bottlenecks: Bitboard::NONE };
        let mut onward = self.grid.goal[seat];
        // Walking back from the goal, each shortest route has exactly one empty cell in each layer.
        for &layer in self.layers.iter().rev() {
            let stones = layer & position[seat];
            if onward.intersects(stones) {
                onward |= self.grid.flood(onward & stones, stones).1;
            }
            let step = (onward & layer) - stones;
            routes.cells |= step;
            if step.first().is_some_and(|index| step.without(index).is_empty()) {
                routes.bottlenecks |= step;
            }
            onward = self.grid.around(step);
        }
        Some(routes)
    }
}
