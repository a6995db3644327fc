//! A player's tiles in an endgame. A rack only shrinks, so every later rack is a set of the first rack's places.

use crate::games::crossword::engine::lexicon::{key, set_bits};
use crate::games::crossword::engine::{BLANK, RACK_SIZE, Rack, Ruleset};

/// A set of places on the first rack. Of equal tiles the last is played first, so equal racks are equal sets.
pub type Places = u8;
pub const PARTS: usize = 1 << RACK_SIZE;

#[derive(Clone, Copy, Default)]
pub struct Part {
    pub tiles: Rack,
    pub key: u64,
    /// The set of letters that it can lay.
    pub letters: u64,
    pub value: i32,
    pub blanks: usize,
    /// The places that these tiles have when they are the whole rack.
    pub as_rack: Places,
}

pub struct Hand<'a> {
    pub rules: &'a Ruleset,
    pub whole: Places,
    parts: [Part; PARTS],
    /// For each rack and each number of tiles, the different ways to take that number from it.
    choices: Vec<[Vec<Places>; RACK_SIZE + 1]>,
}

impl<'a> Hand<'a> {
    pub fn new(rack: Rack, rules: &'a Ruleset) -> Self {
        let whole = ((1 << rack.len()) - 1) as Places;
        let repeats = (1..rack.len()).fold(0, |set, at| set | Places::from(rack[at - 1] == rack[at]) << at);
        let is_rack = |places: Places| (places & repeats) >> 1 & !places == 0;
        let (mut parts, mut choices) = ([Part::default(); PARTS], Vec::new());
        for places in 0..=whole {
            let tiles: Rack = set_bits(places.into()).map(|at| rack[at]).collect();
            let part = &mut parts[usize::from(places)];
            (part.tiles, part.value) = (tiles, tiles.value(&rules.alphabet));
            for &letter in tiles.iter() {
                let mut free =
                    (0..rack.len()).filter(|&at| rack[at] == letter && part.as_rack >> at & 1 == 0);
                part.as_rack |= free.next().map_or(0, |at| 1 << at);
                part.key = part.key.wrapping_add(key(letter));
                part.letters |= if letter == BLANK { !1 } else { 1 << letter };
                part.blanks += usize::from(letter == BLANK);
            }
            let mut sizes = <[Vec<Places>; RACK_SIZE + 1]>::default();
            for taken in (1..=places).filter(|taken| taken & !places == 0 && is_rack(places ^ taken)) {
                sizes[taken.count_ones() as usize].push(taken);
            }
            choices.push(sizes);
        }
        Self { rules, whole, parts, choices }
    }

    #[inline]
    pub fn part(&self, places: Places) -> &Part {
        &self.parts[usize::from(places) % PARTS]
    }

    #[inline]
    pub fn value(&self, places: Places) -> i32 {
        self.part(places).value
    }

    pub fn choices(&self, rack: Places, size: usize) -> &[Places] {
        &self.choices[usize::from(rack)][size]
    }
}
