//! Up to seven tiles, in order.

use std::ops::Deref;

use super::{Alphabet, Letter, Tile};
use crate::util::text::quote;

pub const RACK_SIZE: usize = 7;

/// The letters are sorted, with blanks first, and unused entries are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rack {
    letters: [Letter; RACK_SIZE],
    len: u8,
}

impl Rack {
    /// Reads letters in either case, with `?` for a blank.
    pub fn parse(text: &str, alphabet: &Alphabet) -> Result<Self, String> {
        match alphabet.read(text)? {
            tiles if tiles.len() > RACK_SIZE => {
                Err(format!("{} has {} tiles, and a rack holds {RACK_SIZE}", quote(text), tiles.len()))
            }
            tiles => Ok(tiles.into_iter().map(Tile::letter).collect()),
        }
    }

    pub fn is_full(self) -> bool {
        self.len() == RACK_SIZE
    }

    /// A full rack takes no more.
    pub fn add(&mut self, letter: Letter) {
        if !self.is_full() {
            let mut at = self.len();
            while at > 0 && self.letters[at - 1] > letter {
                self.letters[at] = self.letters[at - 1];
                at -= 1;
            }
            (self.letters[at], self.len) = (letter, self.len + 1);
        }
    }

    /// Returns the rest of the rack, or `None` if it lacks any tile of `taken`.
    pub fn without(self, taken: Self) -> Option<Self> {
        let mut taken = taken.iter().peekable();
        let left = self.iter().copied().filter(|letter| taken.next_if_eq(&letter).is_none()).collect();
        taken.peek().is_none().then_some(left)
    }

    pub fn value(self, alphabet: &Alphabet) -> i32 {
        self.iter().map(|&letter| alphabet.value(letter)).sum()
    }
}

impl Deref for Rack {
    type Target = [Letter];

    fn deref(&self) -> &[Letter] {
        &self.letters[..usize::from(self.len)]
    }
}

impl FromIterator<Letter> for Rack {
    fn from_iter<I: IntoIterator<Item = Letter>>(letters: I) -> Self {
        let mut rack = Self::default();
        letters.into_iter().for_each(|letter| rack.add(letter));
        rack
    }
}
