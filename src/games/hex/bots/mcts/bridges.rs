//! Finds the reply that saves a bridge, by one look-up of the six cells around the last stone.

use crate::game::Seat;

/// What a seat does when its opponent plays inside one of its bridges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bridges {
    Saved,
    /// In Kriegspiel Hex nobody sees the intrusion, and relying on bridges loses most games.
    Ignored,
}

/// What each seat's stone leaves on a cell. An empty cell has 0.
pub const MARKS: [u8; 2] = [1, 2];
/// The length of a row of a `PaddedBoard` board.
const STRIDE: usize = 32;
/// This is a power of two above every padded index, so that a remainder needs no bounds check.
pub const PADDED_CELLS: usize = STRIDE * STRIDE;
/// The offsets of a cell's neighbours, in order around it.
const RING: [isize; 6] = {
    let down = STRIDE as isize;
    [1, down, down - 1, -1, -down, 1 - down]
};

/// The offset of the saving cell, or 0. It is indexed by the seat, by the way of choosing between two bridges, and by
/// the six neighbours' marks as a number in base 3.
static REPLIES: [[[i8; PADDED_CELLS]; 2]; 2] =
    [[replies(MARKS[0], 0), replies(MARKS[0], 3)], [replies(MARKS[1], 0), replies(MARKS[1], 3)]];

const fn replies(own: u8, first_turn: usize) -> [i8; PADDED_CELLS] {
    const fn mark(ring: usize, turn: usize) -> u8 {
        (ring / 3_usize.pow(turn as u32 % 6) % 3) as u8
    }
    let (mut steps, mut ring) = ([0; PADDED_CELLS], 0);
    while ring < 3_usize.pow(6) {
        let mut turn = first_turn;
        while turn < first_turn + 6 && steps[ring] == 0 {
            if mark(ring, turn) == 0 && mark(ring, turn + 1) == own && mark(ring, turn + 5) == own {
                steps[ring] = RING[turn % 6] as i8;
            }
            turn += 1;
        }
        ring += 1;
    }
    steps
}

/// Returns a cell's index on a `PaddedBoard`.
pub fn padded(column: usize, row: usize) -> usize {
    row * STRIDE + column
}

/// A board with a border of each seat's marks, so that a bridge to a side looks like any other bridge.
#[derive(Clone)]
pub struct PaddedBoard([u8; PADDED_CELLS + 2 * STRIDE]);

impl PaddedBoard {
    pub fn new(size: usize) -> Self {
        let mut board = Self([MARKS[Seat::First]; _]);
        for row in 0..size {
            board.0[STRIDE + padded(0, row) - 1..][..size + 2].fill(MARKS[Seat::Second]);
            board.0[STRIDE + padded(0, row)..][..size].fill(0);
        }
        board
    }

    #[inline(always)]
    pub fn mark(&mut self, padded: usize, mark: u8) {
        self.0[STRIDE + padded % PADDED_CELLS] = mark;
    }

    /// Returns the offset from the opponent's stone to the cell that saves a bridge of `seat`, or 0. If the stone is
    /// inside two bridges, `coin` chooses one.
    #[inline(always)]
    pub fn reply(&self, padded: usize, seat: Seat, coin: bool) -> isize {
        let centre = (STRIDE + padded % PADDED_CELLS) as isize;
        let at = |turn: usize| self.0[(centre + RING[turn]) as usize] as usize;
        let ring = (at(0) + 3 * at(1) + 9 * at(2)) + (27 * at(3) + 81 * at(4) + 243 * at(5));
        REPLIES[seat as usize][coin as usize][ring % PADDED_CELLS] as isize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(seat: Seat, stones: &[usize], entered: usize) -> usize {
        let mut board = PaddedBoard::new(5);
        stones.iter().for_each(|&stone| board.mark(stone, MARKS[seat]));
        entered.wrapping_add_signed(board.reply(entered, seat, false))
    }

    #[test]
    fn an_entered_bridge_is_saved_whether_it_leads_to_a_stone_or_a_side() {
        assert_eq!(reply(Seat::First, &[padded(2, 2), padded(3, 3)], padded(3, 2)), padded(2, 3));
        assert_eq!(reply(Seat::First, &[padded(2, 1)], padded(2, 0)), padded(3, 0));
        assert_eq!(reply(Seat::Second, &[padded(1, 2)], padded(0, 2)), padded(0, 3));
        assert_eq!(reply(Seat::Second, &[padded(2, 1)], padded(2, 0)), padded(2, 0));
    }
}
