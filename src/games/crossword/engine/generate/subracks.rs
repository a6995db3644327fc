//! All that a turn needs to know of each part of the rack, worked out once.
//!
//! A part is a set of places on the rack, as seven bits, and so a set of parts is a `u128`.

use super::{Turn, Valuation};
use crate::games::crossword::engine::lexicon::{key, ones};
use crate::games::crossword::engine::{BLANK, Equity, POINT, RACK_SIZE, Rack};

const PARTS: usize = 1 << RACK_SIZE;
/// No move is worth so little, and adding a score to it cannot overflow.
pub const NONE: Equity = Equity::MIN / 2;

/// For each set of places, the parts that have one of them.
pub static TOUCHING: [u128; PARTS] = {
    let (mut table, mut at) = ([0; PARTS], 0);
    while at < PARTS * PARTS {
        table[at / PARTS] |= (((at / PARTS) & (at % PARTS) != 0) as u128) << (at % PARTS);
        at += 1;
    }
    table
};

#[derive(Clone, Copy, Default)]
pub struct Part {
    pub key: u64,
    /// What the rest of the rack is worth.
    pub leave: Equity,
    /// The sum of its tiles' values, the highest of them, and the next.
    pub value: u16,
    pub top: [u8; 2],
    pub size: u8,
    pub blanks: u8,
}

/// Some of the parts of one size, and the most that any of them brings.
#[derive(Clone, Copy)]
pub struct Choice {
    pub parts: u128,
    /// Value and leave, where the word is multiplied by 1, 2 and 3.
    best: [Equity; 3],
    most_value: i32,
}

impl Choice {
    const EMPTY: Self = Self { parts: 0, best: [NONE; 3], most_value: 0 };

    fn add(&mut self, places: usize, part: &Part) {
        self.parts |= 1 << places;
        self.most_value = self.most_value.max(part.value.into());
        for (multiplier, best) in (1..).zip(&mut self.best) {
            *best = (*best).max(multiplier * i32::from(part.value) * POINT + part.leave);
        }
    }

    #[inline]
    pub fn best(&self, multiplier: i32) -> i64 {
        let known = multiplier.min(3);
        i64::from(self.best[(known - 1) as usize % 3])
            + i64::from((multiplier - known) * self.most_value) * i64::from(POINT)
    }
}

pub struct Subracks {
    pub rack: Rack,
    pub parts: [Part; PARTS],
    /// By size: the parts that may be a word by themselves, and all. Of parts with the same letters, only one counts.
    pub choices: [[Choice; 2]; RACK_SIZE + 1],
}

impl Default for Subracks {
    fn default() -> Self {
        Self {
            rack: Rack::default(),
            parts: [Part::default(); PARTS],
            choices: [[Choice::EMPTY; 2]; RACK_SIZE + 1],
        }
    }
}

impl Subracks {
    pub fn fill(&mut self, turn: &Turn<'_>) {
        let (rack, alphabet) = (turn.rack, &turn.rules.alphabet);
        let (whole, mut ranks, mut repeats) = ((1 << rack.len()) - 1, [0; PARTS], 0);
        for (place, &letter) in rack.iter().enumerate() {
            let value = alphabet.value(letter) as u8;
            repeats |= usize::from(place > 0 && rack[place - 1] == letter) << place;
            for before in 0..1 << place {
                let Part { key: sum, value: total, top: [first, second], size, blanks, .. } =
                    self.parts[before % PARTS];
                self.parts[(before | 1 << place) % PARTS] = Part {
                    key: sum.wrapping_add(key(letter)),
                    leave: 0,
                    value: total + u16::from(value),
                    top: [first.max(value), second.max(first.min(value))],
                    size: size + 1,
                    blanks: blanks + u8::from(letter == BLANK),
                };
                if let Valuation::Leaves(leaves) = turn.valuation {
                    ranks[(before | 1 << place) % PARTS] =
                        ranks[before % PARTS] + leaves.ranks().step(size.into(), letter);
                }
            }
        }
        // A loop of its own, so that its trips to memory overlap.
        for places in 1..=whole {
            let rest = (whole ^ places) % PARTS;
            self.parts[places % PARTS].leave =
                turn.valuation
                    .of(rest == 0, self.parts[rest].value.into(), |leaves| leaves.at(ranks[rest] as usize));
        }
        (self.rack, self.choices) = (rack, [[Choice::EMPTY; 2]; RACK_SIZE + 1]);
        // Of equal tiles, a part takes the first.
        let twins = ones(repeats as u64)
            .fold(0, |twins, place| twins | TOUCHING[1 << place] & !TOUCHING[1 << (place - 1)]);
        let all = u128::MAX >> (PARTS - 1 - whole) & !1 & !twins;
        let words = those(all, |places| {
            let part = &self.parts[places];
            turn.rules.lexicon.shelf(part.size.into()).may_hold(part.key, part.blanks.into())
        });
        for (kind, parts) in [words, all].into_iter().enumerate() {
            each(parts, |places| {
                self.choices[usize::from(self.parts[places].size)][kind].add(places, &self.parts[places])
            });
        }
    }

    /// The places whose tile can go on a square that takes the letters `allowed`.
    #[inline]
    pub fn fitting(&self, allowed: u64) -> u8 {
        let allowed = allowed | u64::from(allowed != 0) << BLANK;
        self.rack
            .iter()
            .enumerate()
            .fold(0, |places, (place, &letter)| places | ((allowed >> letter & 1) as u8) << place)
    }

    pub fn tiles(&self, places: usize) -> Rack {
        ones(places as u64).map(|place| self.rack[place]).collect()
    }
}

/// Visits each of a set of parts.
#[inline]
pub fn each(mut parts: u128, mut visit: impl FnMut(usize)) {
    while parts != 0 {
        visit(parts.trailing_zeros() as usize % PARTS);
        parts &= parts - 1;
    }
}

/// Those of a set of parts that pass a test. Nothing here waits for a test's answer, so their trips to memory overlap.
#[inline]
pub fn those(parts: u128, test: impl Fn(usize) -> bool) -> u128 {
    let mut passed = [0u64; 2];
    each(parts, |places| passed[places / 64] |= u64::from(test(places)) << (places % 64));
    u128::from(passed[0]) | u128::from(passed[1]) << 64
}
