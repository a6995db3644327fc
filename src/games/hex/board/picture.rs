//! A board as a page draws it.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::{Board, Cell};
use crate::game::Seat;

impl Board {
    pub fn board_layout(&self) -> Value {
        json!({"board": "hex", "size": self.size.get()})
    }

    /// The cells row by row as `B`, `W` or `.`, and the places among them of a winning chain.
    pub fn picture(&self) -> Value {
        let cells: String =
            self.size.cells().map(|cell| self.owner(cell).map_or('.', |seat| ['B', 'W'][seat])).collect();
        let winner = Seat::BOTH.into_iter().find(|&seat| self.is_won_by(seat));
        json!({"cells": cells, "chain": winner.map(|seat| self.shortest_chain(seat)).unwrap_or_default()})
    }

    fn shortest_chain(&self, seat: Seat) -> Vec<usize> {
        let (cells, size): (Vec<Cell>, _) = (self.size.cells().collect(), self.size.get());
        let progress = |place: usize| [cells[place].row(), cells[place].column()][seat];
        let touch = |a: usize, b: usize| {
            let [right, down] =
                [Cell::column, Cell::row].map(|line| line(cells[a]) as i32 - line(cells[b]) as i32);
            right.abs().max(down.abs()).max((right + down).abs()) == 1
        };
        let own = (0..cells.len()).filter(|&place| self.owner(cells[place]) == Some(seat));
        let (mut queue, mut unreached): (VecDeque<_>, VecDeque<_>) =
            own.partition(|&place| progress(place) == 0);
        let mut came_from = vec![None; cells.len()];
        while let Some(place) = queue.pop_front() {
            if progress(place) == size - 1 {
                return std::iter::successors(Some(place), |&place| came_from[place]).collect();
            }
            for &next in unreached.iter().filter(|&&next| touch(place, next)) {
                came_from[next] = Some(place);
                queue.push_back(next);
            }
            unreached.retain(|&next| came_from[next].is_none());
        }
        Vec::new()
    }
}
