//! Finds the plays along one line, by looking up each run of empty squares in the word map.

use super::grid::{Grid, Line, Play, split_line_number};
use super::hand::{Hand, Places};
use crate::games::crossword::engine::lexicon::{WordTable, key, set_bits};
use crate::games::crossword::engine::{Direction, Letter, RACK_SIZE, Tile, Variant};

#[derive(Clone, Copy, Default)]
struct Gap {
    at: usize,
    allowed: u64,
    letter_multiplier: i32,
    /// What a tile's value is multiplied by in the word across.
    cross_multiplier: i32,
}

struct Finder<'a> {
    hand: &'a Hand<'a>,
    line: &'a Line,
    found: &'a mut Vec<Play>,
    gaps: [Gap; RACK_SIZE],
    size: usize,
    /// Where the word starts, and what it is multiplied by.
    start: usize,
    multiplier: i32,
    /// The subrack that is being tried, with blanks first.
    tiles: [Tile; RACK_SIZE],
    /// Its score holds the points that any word here gets, whatever the new tiles are.
    play: Play,
}

/// Adds the plays on line `number` to `found`, always in the same order.
pub fn find(grid: &Grid<'_>, player: usize, rack: Places, number: usize, found: &mut Vec<Play>) {
    let (hand, line, (direction, place)) =
        (&grid.hands[player], &grid.lines[number], split_line_number(number));
    let (rules, held) = (hand.rules, hand.part(rack));
    let (mut usable, mut crossed) = (0, 0);
    for at in set_bits((grid.open[number] & !line.occupied).into()) {
        usable |= u32::from(line.crosses[at].allowed[player] & held.letters != 0) << at;
        crossed |= u32::from(line.crosses[at].score.is_some()) << at;
    }
    let anchors = match direction.orient(rules.layout.start) {
        [start_line, at] if grid.is_empty() => u32::from(start_line == place) << at,
        _ => (crossed | line.occupied << 1 | line.occupied >> 1) & usable,
    };
    let starts = (1..held.tiles.len()).fold(anchors, |starts, _| starts | starts >> 1 & usable);
    let premiums = rules.layout.line(direction, place);
    let (gaps, tiles, play) = (Default::default(), Default::default(), Play::default());
    let mut finder = Finder { hand, line, found, gaps, size: 0, start: 0, multiplier: 1, tiles, play };
    for first in set_bits(starts.into()) {
        (finder.start, finder.multiplier) = (line.run_through(first).start, 1);
        let (mut at, mut squares, mut word_key, mut through, mut across) = (finder.start, 0, 0u64, 0, 0);
        for size in 0..=held.tiles.len() {
            while line.occupied >> at & 1 == 1 {
                word_key = word_key.wrapping_add(key(line.tiles[at].letter()));
                through += rules.alphabet.value(line.tiles[at].origin());
                at += 1;
            }
            // A single tile that makes a word both ways is generated only once, as the play across.
            let is_duplicate = size == 1 && direction == Direction::Down && squares & crossed != 0;
            if squares & anchors != 0 && at - finder.start > 1 && !is_duplicate {
                let score = through * finder.multiplier + across + rules.bingo * i32::from(size == RACK_SIZE);
                (finder.size, finder.play) = (size, Play { score, squares, line: number as u8, ..play });
                finder.fill(rules.lexicon.table(at - finder.start), word_key, hand.choices(rack, size));
            }
            if size == held.tiles.len() || usable >> at & 1 == 0 {
                break;
            }
            let (cross, letter_multiplier) = (&line.crosses[at], i32::from(premiums[at].letter));
            let word_multiplier = i32::from(premiums[at].word);
            let cross_multiplier = cross.score.map_or(0, |_| letter_multiplier * word_multiplier);
            finder.gaps[size] =
                Gap { at, allowed: cross.allowed[player], letter_multiplier, cross_multiplier };
            finder.multiplier *= word_multiplier;
            across += cross.score.unwrap_or(0) * word_multiplier;
            (squares, at) = (squares | 1 << at, at + 1);
        }
    }
}

impl Finder<'_> {
    #[inline]
    fn fill(&mut self, table: &WordTable, through: u64, choices: &[Places]) {
        for &used in choices {
            let part = self.hand.part(used);
            let word_key = part.key.wrapping_add(through);
            if table.may_hold(word_key, part.blanks)
                && self.gaps[..self.size].iter().all(|gap| gap.allowed & part.letters != 0)
            {
                self.tiles
                    .iter_mut()
                    .zip(part.tiles.iter())
                    .for_each(|(tile, &letter)| *tile = Tile::real(letter));
                self.play.used = used;
                self.designate_blanks(table, word_key, part.blanks, table.letters().start);
            }
        }
    }

    /// Tries each letter from `least` on for each blank, where that may complete a word.
    fn designate_blanks(&mut self, table: &WordTable, word_key: u64, blanks: usize, least: Letter) {
        if blanks == 0 {
            return self.try_words(table, word_key);
        }
        for letter in least..table.letters().end {
            let word_key = word_key.wrapping_add(key(letter));
            if table.may_hold(word_key, blanks - 1) {
                self.tiles[blanks - 1] = Tile::blank(letter);
                self.designate_blanks(table, word_key, blanks - 1, letter);
            }
        }
    }

    fn try_words(&mut self, table: &WordTable, word_key: u64) {
        let (mut words, line, start) = (table.anagrams(word_key), self.line, self.start);
        match self.hand.rules.variant {
            Variant::Classic => {
                for word in words {
                    let mut old = set_bits((line.occupied >> start & ((1 << word.len()) - 1)).into());
                    if old.all(|at| word[at] == line.tiles[start + at].letter()) {
                        self.arrange(&|gap| gap.allowed & 1 << word[gap.at - start], 0, 0, self.play.score);
                    }
                }
            }
            Variant::Wordsmog if words.next().is_some() => {
                self.arrange(&|gap| gap.allowed, 0, 0, self.play.score)
            }
            Variant::Wordsmog => {}
        }
    }

    /// Puts the tiles that are not `used` into the gaps from `depth` on, in every way that each gap `takes`.
    fn arrange(&mut self, takes: &impl Fn(&Gap) -> u64, depth: usize, used: u8, score: i32) {
        if depth == self.size {
            return self.found.push(Play { score, ..self.play });
        }
        let gap = &self.gaps[depth];
        let (letters, weight) = (takes(gap), self.multiplier * gap.letter_multiplier + gap.cross_multiplier);
        let mut tried = None;
        for place in set_bits(u64::from(!used) & ((1 << self.size) - 1)) {
            let tile = self.tiles[place];
            // Equal tiles are adjacent, and swapping them would only repeat a play.
            if letters >> tile.letter() & 1 == 1 && tried.replace(tile) != Some(tile) {
                self.play.tiles[depth] = tile;
                let value = self.hand.rules.alphabet.value(tile.origin());
                self.arrange(takes, depth + 1, used | 1 << place, score + value * weight);
            }
        }
    }
}
