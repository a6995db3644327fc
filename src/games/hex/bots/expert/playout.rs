//! Fills a board quickly, with moves that the patterns favour.

use super::patterns::{ELSEWHERE, LAST_MOVE_ROWS, MOVE_ROWS, PLACE_ROWS, Patterns, Table, place_of};
use super::ring::{self, RINGS, Ring};
use super::shape::{NO_CELL, Shape};
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bitboard;
use crate::games::hex::bots::grid::{Grid, Position};
use crate::util::fast_random::FastRandom;

/// Each move is one of the last move's six neighbours, or one of four empty cells that are drawn at random.
pub const CANDIDATES: usize = 10;
/// The length of every array here. Taking an index modulo this spares the check of its bounds.
const SLOTS: usize = NO_CELL + 1;

/// A board that keeps the ring of every cell up to date.
#[derive(Clone)]
pub struct Playout {
    area: usize,
    neighbours: [[u16; 6]; SLOTS],
    places: [u8; SLOTS],
    rings: [Ring; SLOTS],
    /// The first `empty_count` of these are the empty cells, and `empty_slots` says where each of them is.
    empty: [u16; SLOTS],
    empty_slots: [u16; SLOTS],
    empty_count: usize,
    stones: [[u64; SLOTS / 64]; 2],
}

pub struct Candidates {
    pub cells: [u16; CANDIDATES],
    pub weights: [f32; CANDIDATES],
}

impl Candidates {
    /// Returns the number of a candidate, with a chance in proportion to its weight.
    #[inline]
    pub fn draw(&self, random: &mut FastRandom) -> usize {
        let mut sums = self.weights;
        for number in 1..CANDIDATES {
            sums[number] += sums[number - 1];
        }
        let mark = (random.next_u64() >> 40) as f32 / (1 << 24) as f32 * sums[CANDIDATES - 1];
        sums[..CANDIDATES - 1].iter().map(|&sum| usize::from(sum <= mark)).sum()
    }
}

impl Playout {
    pub fn new<const W: usize>(shape: &Shape<W>, position: Position<W>) -> Box<Self> {
        let mut playout = Self::empty_board(&shape.neighbours, shape.grid.size.get());
        playout.add([Bitboard::NONE; 2], position);
        playout
    }

    fn empty_board(neighbours: &[[u16; 6]], side: usize) -> Box<Self> {
        let mut playout = Box::new(Self {
            area: neighbours.len(),
            neighbours: [[NO_CELL as u16; 6]; SLOTS],
            places: [0; SLOTS],
            rings: [ring::from_fn(|_| ring::OFF_BOARD); SLOTS],
            empty: [0; SLOTS],
            empty_slots: [0; SLOTS],
            empty_count: neighbours.len(),
            stones: [[0; SLOTS / 64]; 2],
        });
        for (cell, &around) in neighbours.iter().enumerate() {
            let content =
                |way: usize| if around[way] == NO_CELL as u16 { ring::OFF_BOARD } else { ring::EMPTY };
            playout.neighbours[cell] = around;
            playout.places[cell] = place_of(cell, side) as u8;
            playout.rings[cell] = ring::from_fn(content);
            (playout.empty[cell], playout.empty_slots[cell]) = (cell as u16, cell as u16);
        }
        playout
    }

    /// `start` must be of the same size.
    pub fn go_back_to(&mut self, start: &Self) {
        self.rings[..start.area].copy_from_slice(&start.rings[..start.area]);
        self.empty[..start.area].copy_from_slice(&start.empty[..start.area]);
        self.empty_slots[..start.area].copy_from_slice(&start.empty_slots[..start.area]);
        (self.empty_count, self.stones) = (start.empty_count, start.stones);
    }

    /// Places the stones that `after` has and `before` has not.
    pub fn add<const W: usize>(&mut self, before: Position<W>, after: Position<W>) {
        for seat in Seat::BOTH {
            (after[seat] - before[seat]).indices().for_each(|cell| self.place(cell, seat));
        }
    }

    /// The cell must be empty.
    #[inline]
    pub fn place(&mut self, cell: usize, seat: Seat) {
        let cell = cell % SLOTS;
        self.empty_count -= 1;
        let (slot, moved) = (self.empty_slots[cell], self.empty[self.empty_count % SLOTS]);
        self.empty[usize::from(slot) % SLOTS] = moved;
        self.empty_slots[usize::from(moved) % SLOTS] = slot;
        self.stones[usize::from(seat != Seat::First)][cell / 64] |= 1 << (cell % 64);
        for direction in 0..6 {
            let ring = &mut self.rings[usize::from(self.neighbours[cell][direction]) % SLOTS];
            *ring = ring::with(*ring, ring::opposite(direction), ring::stone(seat));
        }
    }

    pub fn is_full(&self) -> bool {
        self.empty_count == 0
    }

    pub fn stones<const W: usize>(&self, seat: Seat) -> Bitboard<W> {
        Bitboard::from_words(|word| self.stones[seat][word])
    }

    /// The board must be full.
    pub fn winner<const W: usize>(&self, grid: &Grid<W>) -> Seat {
        if grid.joins(Seat::First, self.stones(Seat::First)) { Seat::First } else { Seat::Second }
    }

    /// The row of the patterns for a move on this cell.
    #[inline]
    pub fn move_row(&self, cell: u16) -> usize {
        MOVE_ROWS + usize::from(self.rings[usize::from(cell) % SLOTS]) % RINGS
    }

    /// The rows of the patterns for any reply to a move on this cell.
    #[inline]
    pub fn last_move_rows(&self, cell: usize) -> [usize; 2] {
        let cell = cell % SLOTS;
        [LAST_MOVE_ROWS + usize::from(self.rings[cell]) % RINGS, PLACE_ROWS + usize::from(self.places[cell])]
    }

    /// The board must not be full. `last` may be `NO_CELL`.
    #[inline]
    pub fn candidates(&self, table: &Table, last: usize, random: &mut FastRandom) -> Candidates {
        let (mut cells, mut weights) = ([0; CANDIDATES], [0.0; CANDIDATES]);
        let [by_ring, by_place] = self.last_move_rows(last);
        let (by_ring, by_place) = (&table[by_ring], &table[by_place]);
        for way in 0..6 {
            cells[way] = self.neighbours[last % SLOTS][way];
            weights[way] = by_ring[way] * by_place[way] * table[self.move_row(cells[way])][way];
        }
        let mut bits = random.next_u64();
        for number in 6..CANDIDATES {
            cells[number] = self.empty[((usize::from(bits as u16) * self.empty_count) >> 16) % SLOTS];
            weights[number] = table[self.move_row(cells[number])][ELSEWHERE];
            bits >>= 16;
        }
        Candidates { cells, weights }
    }

    pub fn fill(&mut self, patterns: &Patterns, mut seat: Seat, mut last: usize, random: &mut FastRandom) {
        while !self.is_full() {
            let candidates = self.candidates(patterns.table(seat), last, random);
            last = candidates.cells[candidates.draw(random)].into();
            self.place(last, seat);
            seat = seat.other();
        }
    }
}
