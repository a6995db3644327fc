//! Computes once for each turn what the generator needs to know about each subrack.
//!
//! A subrack, or part, is a set of the rack's seven places. It fits in seven bits, so a set of subracks is a `u128`.

use super::{Turn, Valuation};
use crate::games::crossword::engine::lexicon::{key, set_bits};
use crate::games::crossword::engine::{BLANK, Equity, POINT, RACK_SIZE, Rack};

const PARTS: usize = 1 << RACK_SIZE;
/// No move is worth so little, and adding a score to it cannot overflow.
pub const NONE: Equity = Equity::MIN / 2;

/// For each set of places, the subracks that use at least one of them.
pub static TOUCHING: [u128; PARTS] = {
    let (mut table, mut at) = ([0; PARTS], 0);
    while at < PARTS * PARTS {
        table[at / PARTS] |= (((at / PARTS) & (at % PARTS) != 0) as u128) << (at % PARTS);
        at += 1;
    }
    table
};

#[derive(Clone, Copy, Default)]
pub struct Subrack {
    pub key: u64,
    /// What the rest of the rack is worth.
    pub leave: Equity,
    /// The sum of its tiles' scores. `top` holds the two highest.
    pub value: u16,
    pub top: [u8; 2],
    pub size: u8,
    pub blanks: u8,
}

/// A set of subracks of one size, with the most that any of them is worth.
#[derive(Clone, Copy)]
pub struct SubrackSet {
    pub parts: u128,
    /// The best sum of score and leave, for word multipliers of 1, 2 and 3.
    best: [Equity; 3],
    most_value: i32,
}

impl SubrackSet {
    const EMPTY: Self = Self { parts: 0, best: [NONE; 3], most_value: 0 };

    fn add(&mut self, places: usize, part: &Subrack) {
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
    pub parts: [Subrack; PARTS],
    /// For each size, the subracks that may be a word by themselves, and all subracks. Duplicates are left out.
    pub sets: [[SubrackSet; 2]; RACK_SIZE + 1],
}

impl Default for Subracks {
    fn default() -> Self {
        Self {
            rack: Rack::default(),
            parts: [Subrack::default(); PARTS],
            sets: [[SubrackSet::EMPTY; 2]; RACK_SIZE + 1],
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
                let Subrack { key: sum, value: total, top: [first, second], size, blanks, .. } =
                    self.parts[before % PARTS];
                self.parts[(before | 1 << place) % PARTS] = Subrack {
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
        // This is a separate loop so that the processor can overlap its cache misses.
        for places in 1..=whole {
            let rest = (whole ^ places) % PARTS;
            self.parts[places % PARTS].leave =
                turn.valuation
                    .of(rest == 0, self.parts[rest].value.into(), |leaves| leaves.at(ranks[rest] as usize));
        }
        (self.rack, self.sets) = (rack, [[SubrackSet::EMPTY; 2]; RACK_SIZE + 1]);
        // Among equal tiles a subrack must take the first ones, or it is a duplicate.
        let duplicates = set_bits(repeats as u64)
            .fold(0, |duplicates, place| duplicates | TOUCHING[1 << place] & !TOUCHING[1 << (place - 1)]);
        let all = u128::MAX >> (PARTS - 1 - whole) & !1 & !duplicates;
        let words = filter(all, |places| {
            let part = &self.parts[places];
            turn.rules.lexicon.table(part.size.into()).may_hold(part.key, part.blanks.into())
        });
        for (kind, parts) in [words, all].into_iter().enumerate() {
            for_each(parts, |places| {
                self.sets[usize::from(self.parts[places].size)][kind].add(places, &self.parts[places])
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
        set_bits(places as u64).map(|place| self.rack[place]).collect()
    }
}

#[inline]
pub fn for_each(mut parts: u128, mut visit: impl FnMut(usize)) {
    while parts != 0 {
        visit(parts.trailing_zeros() as usize % PARTS);
        parts &= parts - 1;
    }
}

/// Returns the subracks that pass a test. Nothing branches on the result, so the tests' cache misses overlap.
#[inline]
pub fn filter(parts: u128, test: impl Fn(usize) -> bool) -> u128 {
    let mut passed = [0u64; 2];
    for_each(parts, |places| passed[places / 64] |= u64::from(test(places)) << (places % 64));
    u128::from(passed[0]) | u128::from(passed[1]) << 64
}
