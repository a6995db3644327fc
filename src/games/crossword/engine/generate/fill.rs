//! Finds the words for one slot.

use super::slot::{Gap, Slot};
use super::subracks::Subracks;
use super::{MoveRecorder, Turn, subracks};
use crate::games::crossword::engine::board::Line;
use crate::games::crossword::engine::lexicon::{WordTable, key, set_bits};
use crate::games::crossword::engine::{
    Action, Equity, Letter, Move, POINT, Placement, RACK_SIZE, Tile, Variant,
};

pub struct Filler<'a, S> {
    turn: &'a Turn<'a>,
    recorder: &'a mut S,
    gaps: &'a [Gap],
    line: &'a Line,
    table: &'a WordTable,
    /// For each gap, the total multiplier of a tile's value over all the words that the tile is part of.
    weights: [i32; RACK_SIZE],
    base: i32,
    /// The tiles of the subrack that is being tried, with blanks first, and the value of its leave.
    tiles: [Tile; RACK_SIZE],
    leave: Equity,
    placement: Placement,
}

impl<'a, S: MoveRecorder> Filler<'a, S> {
    pub fn fill(turn: &'a Turn<'a>, subracks: &Subracks, slot: &Slot, gaps: &'a [Gap], recorder: &'a mut S) {
        let Gap { direction, line, at, before, .. } = gaps[0];
        let (mut weights, mut most_weight, mut all_weight) = ([0; RACK_SIZE], 0, 0);
        for (weight, gap) in weights.iter_mut().zip(gaps) {
            *weight = slot.multiplier * i32::from(gap.letter_multiplier) + i32::from(gap.cross_multiplier);
            (most_weight, all_weight) =
                (most_weight.max(*weight - slot.multiplier), all_weight + *weight - slot.multiplier);
        }
        let (base, min_equity, table) =
            (slot.base(turn.rules.bingo), recorder.min_equity(), turn.rules.lexicon.table(slot.len()));
        let most = |places: usize| {
            let part = &subracks.parts[places];
            let extra =
                most_weight * i32::from(part.top[0]) + (all_weight - most_weight) * i32::from(part.top[1]);
            equity(base + slot.multiplier * i32::from(part.value) + extra.min(slot.most_extra()), part.leave)
        };
        let word_key = |places: usize| subracks.parts[places].key.wrapping_add(slot.through.key);
        let promising = subracks::filter(slot.parts(subracks), |places| most(places) >= min_equity);
        let likely = subracks::filter(promising, |places| {
            table.may_hold(word_key(places), subracks.parts[places].blanks.into())
        });
        if likely == 0 {
            return;
        }
        let placement = Placement {
            direction,
            line,
            start: at - before.len,
            len: slot.len() as u8,
            count: slot.size as u8,
            ..Placement::default()
        };
        let line = turn.board.line(direction, line.into());
        let mut filler = Self {
            turn,
            recorder,
            gaps,
            line,
            table,
            weights,
            base,
            tiles: Default::default(),
            leave: 0,
            placement,
        };
        subracks::for_each(likely, |places| {
            if most(places) >= filler.recorder.min_equity() {
                set_bits(places as u64)
                    .zip(&mut filler.tiles)
                    .for_each(|(place, tile)| *tile = Tile::real(subracks.rack[place]));
                filler.leave = subracks.parts[places].leave;
                filler.designate_blanks(
                    word_key(places),
                    subracks.parts[places].blanks.into(),
                    table.letters().start,
                );
            }
        });
    }

    /// Tries each letter from `least` on for each blank, where that may complete a word.
    fn designate_blanks(&mut self, word_key: u64, blanks: usize, least: Letter) {
        let with = |letter: Letter| word_key.wrapping_add(key(letter));
        let letters = match blanks {
            0 => return self.try_words(word_key),
            1 => self.table.completions(word_key) >> least << least,
            _ => (least..self.table.letters().end).fold(0, |set, letter| {
                set | u64::from(self.table.may_hold(with(letter), blanks - 1)) << letter
            }),
        };
        for letter in set_bits(letters).map(|letter| letter as Letter) {
            self.tiles[blanks - 1] = Tile::blank(letter);
            self.designate_blanks(with(letter), blanks - 1, letter);
        }
    }

    fn try_words(&mut self, word_key: u64) {
        let (allowed, mut words) =
            (&self.line.cross_sets[self.placement.span()], self.table.anagrams(word_key));
        match self.turn.rules.variant {
            Variant::Classic => {
                for word in words.filter(|word| {
                    word.iter().zip(allowed).all(|(&letter, allowed)| allowed >> letter & 1 == 1)
                }) {
                    self.arrange(&|at| 1 << word[at], 0, 0, self.base);
                }
            }
            Variant::Wordsmog if words.next().is_some() => self.arrange(&|at| allowed[at], 0, 0, self.base),
            Variant::Wordsmog => {}
        }
    }

    /// Tries every arrangement of the tiles that are not `used` in the gaps from `depth` on. `takes` gives the letters
    /// that a square accepts.
    fn arrange(&mut self, takes: &impl Fn(usize) -> u64, depth: usize, used: u8, score: i32) {
        let Some(gap) = self.gaps.get(depth) else { return self.offer(score) };
        let (letters, mut tried) = (takes(usize::from(gap.at - self.placement.start)), None);
        for place in set_bits(u64::from(!used) & ((1 << self.gaps.len()) - 1)) {
            let tile = self.tiles[place];
            // Equal tiles are adjacent, and swapping them would only repeat a move.
            if letters >> tile.letter() & 1 == 1 && tried.replace(tile) != Some(tile) {
                self.placement.tiles[depth] = tile;
                let value = self.turn.rules.alphabet.value(tile.origin());
                self.arrange(takes, depth + 1, used | 1 << place, score + value * self.weights[depth]);
            }
        }
    }

    fn offer(&mut self, score: i32) {
        let equity = equity(score, self.leave - self.turn.opening_penalty(&self.placement));
        if equity >= self.recorder.min_equity() {
            self.recorder.record(Move { action: Action::Place(self.placement), score, equity });
        }
    }
}

/// A layout full of quadruple words can score more than an `Equity` holds.
#[inline]
pub fn equity(score: i32, leave: Equity) -> Equity {
    (i64::from(score) * i64::from(POINT) + i64::from(leave)).min(Equity::MAX.into()) as Equity
}
