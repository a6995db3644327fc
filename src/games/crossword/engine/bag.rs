//! The tiles that have not been drawn, in a row. Each player draws from its own end, so what one draws hardly depends
//! on how many tiles the other has played.

use std::collections::VecDeque;

use super::{Alphabet, Letter, Rack};
use crate::util::random::Random;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bag(VecDeque<Letter>);

impl Bag {
    pub fn full(alphabet: &Alphabet) -> Self {
        Self(
            alphabet
                .letters()
                .flat_map(|letter| std::iter::repeat_n(letter, alphabet.count(letter)))
                .collect(),
        )
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        self.0.iter().copied()
    }

    pub fn shuffle(&mut self, random: &mut Random) {
        random.shuffle(self.0.make_contiguous());
    }

    /// Removes one such tile, and returns whether there was one.
    pub fn take(&mut self, letter: Letter) -> bool {
        self.0.iter().position(|&held| held == letter).and_then(|at| self.0.remove(at)).is_some()
    }

    /// The tiles go at one end, so shuffle the bag before the next draw.
    pub fn put_back(&mut self, tiles: Rack) {
        self.0.extend(tiles.iter());
    }

    /// Inserts each tile at a random place, and leaves the others in their order.
    pub fn mix_in(&mut self, tiles: Rack, random: &mut Random) {
        tiles.iter().for_each(|&letter| self.0.insert(random.below(self.0.len() + 1), letter));
    }

    /// Fills the rack of `player`, 0 or 1, as far as the tiles go.
    pub fn refill(&mut self, rack: &mut Rack, player: usize) {
        while !rack.is_full()
            && let Some(letter) = if player == 0 { self.0.pop_front() } else { self.0.pop_back() }
        {
            rack.add(letter);
        }
    }
}
