//! Fills a board at random, except that a seat whose bridge is entered may take its other cell.

use std::hint::select_unpredictable;

use super::bridges::{Bridges, Framed, MARKS, SITES, site};
use crate::game::Seat;
use crate::games::hex::bots::bitboard::Bits;
use crate::games::hex::bots::fast_random::Dice;
use crate::games::hex::bots::grid::{Grid, Position};

/// A board that is played on from a root position, and then put back.
pub struct Playout<const W: usize> {
    grid: Grid<W>,
    /// The board twice: by site for bridges, and by spot for tallies and bitboards.
    boards: (Framed, [u8; SITES]),
    root: (Framed, [u8; SITES]),
    spots: [u16; SITES],
    /// The sites of the root's `empty` cells. The first `played` have been taken, in that order.
    order: [u16; SITES],
    /// Where each site is in `order`.
    places: [u16; SITES],
    empty: usize,
    played: usize,
    first_mover: Seat,
    bridges: Bridges,
    dice: Dice,
}

impl<const W: usize> Playout<W> {
    pub fn new(
        grid: Grid<W>,
        position: Position<W>,
        first_mover: Seat,
        bridges: Bridges,
        dice: Dice,
    ) -> Self {
        let mut root = (Framed::new(grid.size.get()), [0; SITES]);
        let ([mut spots, mut order, mut places], mut empty) = ([[0; SITES]; 3], 0);
        for (spot, cell) in grid.size.cells().enumerate() {
            let site = site(cell.column(), cell.row());
            spots[site] = spot as u16;
            if let Some(seat) = Seat::BOTH.into_iter().find(|&seat| position[seat].contains(spot)) {
                root.0.mark(site, MARKS[seat]);
                root.1[spot] = MARKS[seat];
            } else {
                (order[empty], places[site]) = (site as u16, empty as u16);
                empty += 1;
            }
        }
        Self {
            grid,
            boards: root.clone(),
            root,
            spots,
            order,
            places,
            empty,
            played: 0,
            first_mover,
            bridges,
            dice,
        }
    }

    pub fn grid(&self) -> &Grid<W> {
        &self.grid
    }

    /// The mark on each cell of the board, or 0.
    pub fn marks(&self) -> &[u8] {
        &self.boards.1[..self.grid.size.area()]
    }

    pub fn position(&self) -> Position<W> {
        Seat::BOTH.map(|seat| self.stones(seat))
    }

    pub fn mover(&self) -> Seat {
        if self.played.is_multiple_of(2) { self.first_mover } else { self.first_mover.other() }
    }

    pub fn rewind(&mut self) {
        self.boards.clone_from(&self.root);
        self.played = 0;
    }

    /// Plays an empty cell for the mover.
    pub fn play(&mut self, spot: usize) {
        let size = self.grid.size.get();
        self.take(site(spot % size, spot / size), self.mover());
    }

    /// The cell that saves a bridge of the mover's which the last move entered.
    pub fn bridge_reply(&self) -> Option<usize> {
        let (last, step) = self.last_and_reply();
        (step != 0).then(|| self.spots[last.wrapping_add_signed(step)].into())
    }

    /// Fills the board and returns the winner: a full board has exactly one.
    pub fn finish(&mut self) -> Seat {
        let (mut mover, (mut site, mut step)) = (self.mover(), self.last_and_reply());
        while self.played < self.empty {
            let place = self.played + self.dice.below(self.empty - self.played);
            // A branch here would be mispredicted often enough to double the time.
            site = select_unpredictable(
                step == 0,
                self.order[place % SITES] as usize,
                site.wrapping_add_signed(step),
            );
            // Looking before the stone is placed spares the look a wait for those writes.
            step = self.reply(site, mover.other());
            self.take(site, mover);
            mover = mover.other();
        }
        if self.grid.joins(Seat::First, self.stones(Seat::First)) { Seat::First } else { Seat::Second }
    }

    fn last_and_reply(&self) -> (usize, isize) {
        let last = self.order[..self.played].last().map(|&site| site.into());
        last.map_or((0, 0), |site| (site, self.reply(site, self.mover())))
    }

    #[inline(always)]
    fn reply(&self, site: usize, seat: Seat) -> isize {
        match self.bridges {
            // The move's number is chance enough to choose between two bridges.
            Bridges::Saved => self.boards.0.reply(site, seat, self.played & 2 == 0),
            Bridges::Ignored => 0,
        }
    }

    #[inline(always)]
    fn take(&mut self, site: usize, seat: Seat) {
        let (site, next, mark) = (site % SITES, self.played % SITES, MARKS[seat as usize]);
        let (place, displaced) = (self.places[site], self.order[next]);
        (self.order[place as usize % SITES], self.places[displaced as usize % SITES]) = (displaced, place);
        (self.order[next], self.places[site]) = (site as u16, next as u16);
        self.boards.0.mark(site, mark);
        self.boards.1[self.spots[site] as usize % SITES] = mark;
        self.played += 1;
    }

    fn stones(&self, seat: Seat) -> Bits<W> {
        let (eights, _) = self.boards.1.as_chunks::<8>();
        // The product gathers the lowest bit of each of eight bytes in its top byte.
        let gather = |eight: &[u8; 8]| {
            let lowest = u64::from_le_bytes(*eight) >> MARKS[seat].ilog2() & 0x0101_0101_0101_0101;
            lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        Bits::from_words(|word| {
            eights[8 * word..][..8].iter().rfold(0, |bits, eight| bits << 8 | gather(eight))
        })
    }
}
