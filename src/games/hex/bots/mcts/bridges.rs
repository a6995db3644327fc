//! Finds the reply that saves a bridge, by one look-up of the six cells around the last stone.

use crate::game::Seat;

/// What a seat does when its rival enters one of its bridges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bridges {
    Saved,
    /// For Kriegspiel, where nobody sees it happen. Counting on bridges there loses most games.
    Ignored,
}

/// What each seat's stone leaves on a cell. An empty cell has 0.
pub const MARKS: [u8; 2] = [1, 2];
/// The length of a row of a `Framed` board.
const STRIDE: usize = 32;
/// A power of two above every site, so that a remainder needs no bounds check.
pub const SITES: usize = STRIDE * STRIDE;
/// The steps to a site's neighbours, in order around it.
const RING: [isize; 6] = {
    let down = STRIDE as isize;
    [1, down, down - 1, -1, -down, 1 - down]
};

/// The step to the saving cell or else 0: for each seat, for each way of choosing between two
/// bridges, and for each ring of marks read as a number in base 3.
static REPLIES: [[[i8; SITES]; 2]; 2] =
    [[replies(MARKS[0], 0), replies(MARKS[0], 3)], [replies(MARKS[1], 0), replies(MARKS[1], 3)]];

const fn replies(own: u8, first_turn: usize) -> [i8; SITES] {
    const fn mark(ring: usize, turn: usize) -> u8 {
        (ring / 3_usize.pow(turn as u32 % 6) % 3) as u8
    }
    let (mut steps, mut ring) = ([0; SITES], 0);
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

/// Where a cell lies on a `Framed` board.
pub fn site(column: usize, row: usize) -> usize {
    row * STRIDE + column
}

/// A board inside a frame of each seat's marks, which makes a bridge to a side one like any other.
#[derive(Clone)]
pub struct Framed([u8; SITES + 2 * STRIDE]);

impl Framed {
    pub fn new(size: usize) -> Self {
        let mut framed = Self([MARKS[Seat::First]; _]);
        for row in 0..size {
            framed.0[STRIDE + site(0, row) - 1..][..size + 2].fill(MARKS[Seat::Second]);
            framed.0[STRIDE + site(0, row)..][..size].fill(0);
        }
        framed
    }

    #[inline(always)]
    pub fn mark(&mut self, site: usize, mark: u8) {
        self.0[STRIDE + site % SITES] = mark;
    }

    /// The step from the rival's stone on `site` to the cell that saves a bridge of `seat`'s, or
    /// else 0. If it entered two, `coin` chooses.
    #[inline(always)]
    pub fn reply(&self, site: usize, seat: Seat, coin: bool) -> isize {
        let centre = (STRIDE + site % SITES) as isize;
        let at = |turn: usize| self.0[(centre + RING[turn]) as usize] as usize;
        let ring = (at(0) + 3 * at(1) + 9 * at(2)) + (27 * at(3) + 81 * at(4) + 243 * at(5));
        REPLIES[seat as usize][coin as usize][ring % SITES] as isize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(seat: Seat, stones: &[usize], entered: usize) -> usize {
        let mut board = Framed::new(5);
        stones.iter().for_each(|&stone| board.mark(stone, MARKS[seat]));
        entered.wrapping_add_signed(board.reply(entered, seat, false))
    }

    #[test]
    fn an_entered_bridge_is_saved_whether_it_leads_to_a_stone_or_a_side() {
        assert_eq!(reply(Seat::First, &[site(2, 2), site(3, 3)], site(3, 2)), site(2, 3));
        assert_eq!(reply(Seat::First, &[site(2, 1)], site(2, 0)), site(3, 0));
        assert_eq!(reply(Seat::Second, &[site(1, 2)], site(0, 2)), site(0, 3));
        assert_eq!(reply(Seat::Second, &[site(2, 1)], site(2, 0)), site(2, 0));
    }
}
