//! Finds the words for one slot.

use super::slot::{Gap, Slot};
use super::subracks::Subracks;
use super::{Sink, Turn, subracks};
use crate::games::crossword::engine::board::Line;
use crate::games::crossword::engine::lexicon::{DataKind, key, ones};
use crate::games::crossword::engine::{
    Action, Equity, Letter, Move, POINT, Placement, RACK_SIZE, Tile, Variant,
};

pub struct Filler<'a, S> {
    turn: &'a Turn<'a>,
    sink: &'a mut S,
    gaps: &'a [Gap],
    line: &'a Line,
    shelf: &'a DataKind,
    /// What a tile's value is multiplied by in each gap, over all the words that it is in.
    weights: [i32; RACK_SIZE],
    base: i32,
    /// Of the part of the rack that is being tried, blanks first: its tiles and its leave.
    tiles: [Tile; RACK_SIZE],
    leave: Equity,
    placement: Placement,
}

impl<'a, S: Sink> Filler<'a, S> {
    pub fn fill(turn: &'a Turn<'a>, subracks: &Subracks, slot: &Slot, gaps: &'a [Gap], sink: &'a mut S) {
        let Gap { direction, line, at, before, .. } = gaps[0];
        let (mut weights, mut most_weight, mut all_weight) = ([0; RACK_SIZE], 0, 0);
        for (weight, gap) in weights.iter_mut().zip(gaps) {
            *weight = slot.multiplier * i32::from(gap.letter_multiplier) + i32::from(gap.cross_multiplier);
            (most_weight, all_weight) =
                (most_weight.max(*weight - slot.multiplier), all_weight + *weight - slot.multiplier);
        }
        let (base, floor, shelf) =
            (slot.base(turn.rules.bingo), sink.floor(), turn.rules.lexicon.shelf(slot.len()));
        let most = |places: usize| {
            let part = &subracks.parts[places];
            let extra =
                most_weight * i32::from(part.top[0]) + (all_weight - most_weight) * i32::from(part.top[1]);
            equity(base + slot.multiplier * i32::from(part.value) + extra.min(slot.most_extra()), part.leave)
        };
        let heap = |places: usize| subracks.parts[places].key.wrapping_add(slot.through.key);
        let promising = subracks::those(slot.parts(subracks), |places| most(places) >= floor);
        let likely = subracks::those(promising, |places| {
            shelf.may_hold(heap(places), subracks.parts[places].blanks.into())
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
            sink,
            gaps,
            line,
            shelf,
            weights,
            base,
            tiles: Default::default(),
            leave: 0,
            placement,
        };
        subracks::each(likely, |places| {
            if most(places) >= filler.sink.floor() {
                ones(places as u64)
                    .zip(&mut filler.tiles)
                    .for_each(|(place, tile)| *tile = Tile::real(subracks.rack[place]));
                filler.leave = subracks.parts[places].leave;
                filler.name_blanks(heap(places), subracks.parts[places].blanks.into(), shelf.letters().start);
            }
        });
    }

    /// Gives each of the blanks a letter, from `least` on, with which the heap is a word.
    fn name_blanks(&mut self, heap: u64, blanks: usize, least: Letter) {
        let with = |letter: Letter| heap.wrapping_add(key(letter));
        let letters = match blanks {
            0 => return self.try_words(heap),
            1 => self.shelf.completions(heap) >> least << least,
            _ => (least..self.shelf.letters().end).fold(0, |set, letter| {
                set | u64::from(self.shelf.may_hold(with(letter), blanks - 1)) << letter
            }),
        };
        for letter in ones(letters).map(|letter| letter as Letter) {
            self.tiles[blanks - 1] = Tile::blank(letter);
            self.name_blanks(with(letter), blanks - 1, letter);
        }
    }

    fn try_words(&mut self, heap: u64) {
        let (allowed, mut words) = (&self.line.allowed[self.placement.span()], self.shelf.anagrams(heap));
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

    /// Puts the tiles that are not `used` into the gaps from `depth` on, in every way that each square of the word `takes`.
    fn arrange(&mut self, takes: &impl Fn(usize) -> u64, depth: usize, used: u8, score: i32) {
        let Some(gap) = self.gaps.get(depth) else { return self.offer(score) };
        let (letters, mut tried) = (takes(usize::from(gap.at - self.placement.start)), None);
        for place in ones(u64::from(!used) & ((1 << self.gaps.len()) - 1)) {
            let tile = self.tiles[place];
            // Equal tiles lie side by side, and to swap them makes no other move.
            if letters >> tile.letter() & 1 == 1 && tried.replace(tile) != Some(tile) {
                self.placement.tiles[depth] = tile;
                let value = self.turn.rules.alphabet.value(tile.origin());
                self.arrange(takes, depth + 1, used | 1 << place, score + value * self.weights[depth]);
            }
        }
    }

    fn offer(&mut self, score: i32) {
        let equity = equity(score, self.leave - self.turn.opening_penalty(&self.placement));
        if equity >= self.sink.floor() {
            self.sink.take(Move { action: Action::Place(self.placement), score, equity });
        }
    }
}

/// A layout full of quadruple words can score more than an `Equity` holds.
#[inline]
pub fn equity(score: i32, leave: Equity) -> Equity {
    (i64::from(score) * i64::from(POINT) + i64::from(leave)).min(Equity::MAX.into()) as Equity
}
