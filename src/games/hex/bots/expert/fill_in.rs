//! Fills in the cells that cannot change who wins, and finds the moves that need not be tried.
//!
//! A cell is dead if its colour never decides the winner. A reply kills a stone if it makes that stone's cell dead.
//! Two neighbours are captured by a player who can kill a stone on either by taking the other.

use std::sync::LazyLock;

use super::ring::{self, RINGS, Ring};
use super::shape::Shape;
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::Position;

#[derive(Clone, Copy, Default)]
struct RingFacts {
    is_dead: bool,
    /// For each seat, a bit for each direction in which its stone would make the cell dead.
    killers: [u8; 2],
}

static FACTS: LazyLock<Vec<RingFacts>> = LazyLock::new(|| (0..RINGS as Ring).map(facts_of).collect());

/// Makes the table now, so that no search spends its time on that.
pub fn prepare() {
    LazyLock::force(&FACTS);
}

fn facts_of(ring: Ring) -> RingFacts {
    if (0..6).any(|direction| ring::at(ring, direction) == ring::OFF_BOARD) {
        return RingFacts::default();
    }
    let is_dead = |ring| Seat::BOTH.into_iter().any(|seat| joins_nothing(ring, seat));
    let killers = |seat| {
        let empty = (0..6).filter(|&direction| ring::at(ring, direction) == ring::EMPTY);
        let deadly = empty.filter(|&direction| is_dead(ring::with(ring, direction, ring::stone(seat))));
        deadly.map(|direction| 1 << direction).sum()
    };
    RingFacts { is_dead: is_dead(ring), killers: Seat::BOTH.map(killers) }
}

/// Whether every route of `seat` through the cell could as well go round it.
fn joins_nothing(ring: Ring, seat: Seat) -> bool {
    let is_passable = |direction| ring::at(ring, direction) != ring::stone(seat.other());
    let is_joined =
        |from: usize, to| (from + 1..to).all(|between| ring::at(ring, between) == ring::stone(seat));
    (0..6).filter(|&from| is_passable(from)).all(|from| {
        (from + 1..6).all(|to| !is_passable(to) || is_joined(from, to) || is_joined(to, from + 6))
    })
}

/// A position with the same winner as the one that it was made from, whoever moves.
pub struct Filled<'a, const W: usize> {
    shape: &'a Shape<W>,
    pub position: Position<W>,
    rings: Vec<Ring>,
}

impl<'a, const W: usize> Filled<'a, W> {
    pub fn new(shape: &'a Shape<W>, position: Position<W>) -> Self {
        let mut filled = Self { shape, position, rings: shape.side_rings.clone() };
        for seat in Seat::BOTH {
            position[seat].indices().for_each(|cell| filled.place(cell, seat));
        }
        let mut unchecked = shape.grid.empty(position);
        while let Some(cell) = unchecked.first() {
            unchecked = unchecked.without(cell);
            let Some((seat, cells)) = filled.settled_with(cell) else { continue };
            for cell in cells {
                filled.place(cell, seat);
                unchecked = (unchecked | shape.adjacent[cell]) & shape.grid.empty(filled.position);
            }
        }
        filled
    }

    /// A reply by `seat` that would kill the opponent's stone on this empty cell.
    pub fn killer(&self, cell: usize, seat: Seat) -> Option<usize> {
        let direction = self.facts(cell).killers[seat].trailing_zeros() as usize;
        self.shape.neighbours[cell].get(direction).map(|&killer| killer.into())
    }

    fn facts(&self, cell: usize) -> RingFacts {
        FACTS[usize::from(self.rings[cell])]
    }

    /// The seat that gets `cell` if it is dead or captured, and the cells that it gets. A dead cell is named twice.
    fn settled_with(&self, cell: usize) -> Option<(Seat, [usize; 2])> {
        let facts = self.facts(cell);
        if facts.is_dead {
            // Either colour is right. The commoner one more often settles further cells.
            let count =
                |seat| (0..6).filter(|&way| ring::at(self.rings[cell], way) == ring::stone(seat)).count();
            return Seat::BOTH.into_iter().max_by_key(|&seat| count(seat)).map(|seat| (seat, [cell; 2]));
        }
        Seat::BOTH.into_iter().find_map(|seat| {
            (0..6).filter(|direction| facts.killers[seat] >> direction & 1 == 1).find_map(|direction| {
                let other = usize::from(self.shape.neighbours[cell][direction]);
                let is_mutual = self.facts(other).killers[seat] >> ring::opposite(direction) & 1 == 1;
                is_mutual.then_some((seat, [cell, other]))
            })
        })
    }

    fn place(&mut self, cell: usize, seat: Seat) {
        self.position[seat] |= Bitboard::NONE.with(cell);
        for (direction, &neighbour) in self.shape.neighbours[cell].iter().enumerate() {
            if let Some(ring) = self.rings.get_mut(usize::from(neighbour)) {
                *ring = ring::with(*ring, ring::opposite(direction), ring::stone(seat));
            }
        }
    }
}
