//! Finds where a word can go. A gap is an empty square, and a slot is a run of gaps with a bound on its equity.

use super::Turn;
use super::subracks::{SubrackSet, Subracks, TOUCHING};
use crate::games::crossword::engine::board::Line;
use crate::games::crossword::engine::lexicon::{Extension, key, set_bits};
use crate::games::crossword::engine::{Direction, POINT, RACK_SIZE, Variant};

/// Tiles that lie side by side on the board.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub key: u64,
    value: i32,
    pub len: u8,
    /// An index into `Gaps::extensions`.
    extension: u16,
}

/// The gaps of all lines. Where no word can join two gaps, a dummy that no tile fits separates them.
#[derive(Default)]
pub struct Gaps {
    pub gaps: Vec<Gap>,
    /// The first entry allows everything.
    extensions: Vec<Extension>,
}

#[derive(Clone, Copy, Default)]
pub struct Gap {
    /// The tiles just before this square, and just after it.
    pub before: Block,
    pub after: Block,
    pub direction: Direction,
    pub line: u8,
    pub at: u8,
    /// The set of rack places whose tile fits here. If it is empty, no word can cover this square.
    pub fitting: u8,
    /// The highest score of a tile that fits here.
    top: u8,
    pub letter_multiplier: u8,
    word_multiplier: u8,
    /// What a tile's value here is multiplied by in the word across it, or 0 if there is none.
    pub cross_multiplier: u8,
    /// The score of the tiles that are already in the word across.
    cross_score: i32,
    /// How many tiles a word that starts here needs to touch the rest.
    pub reach: u8,
}

impl Gaps {
    pub fn list(&mut self, turn: &Turn<'_>, subracks: &Subracks) {
        let layout = &turn.rules.layout;
        let directions = if turn.board.is_empty() && layout.is_symmetric() { 1 } else { 2 };
        self.gaps.clear();
        self.extensions.clear();
        self.extensions.push(Extension::ANY);
        for (direction, lines) in Direction::BOTH.into_iter().zip(layout.size).take(directions) {
            (0..lines).for_each(|line| self.add_line(turn, subracks, direction, line));
        }
    }

    #[inline]
    fn extension(&self, block: Block) -> &Extension {
        &self.extensions[usize::from(block.extension)]
    }

    fn add_line(&mut self, turn: &Turn<'_>, subracks: &Subracks, direction: Direction, number: usize) {
        let (layout, line) = (&turn.rules.layout, turn.board.line(direction, number));
        let empty = ((1 << layout.size[direction.other() as usize]) - 1) & !line.occupied;
        let beside = (line.occupied << 1 | line.occupied >> 1) & empty;
        let anchors = match direction.orient(layout.start) {
            [start_line, at] if turn.board.is_empty() => u32::from(start_line == number) << at,
            _ => line.crossed | beside,
        };
        // Only squares within a rack's length of an anchor matter.
        let near = (1..subracks.rack.len()).fold(anchors, |near, _| near | near << 1 | near >> 1);
        let (premiums, everything) = (layout.line(direction, number), subracks.fitting(u64::MAX));
        let (mut next, mut before) = (usize::MAX, Block::default());
        for at in set_bits((near & empty).into()) {
            if at != next {
                self.gaps.push(Gap::default());
                before = self.block(turn, line, line.run_through(at).start..at);
            }
            let (premium, mut after, mut fitting) = (premiums[at], Block::default(), everything);
            if anchors >> at & 1 == 1 || premium.word == 0 {
                after = self.block(turn, line, at + 1..line.run_through(at).end);
                fitting = subracks.fitting(
                    line.cross_sets[at] & self.extension(before).after & self.extension(after).before,
                );
            }
            self.gaps.push(Gap {
                before,
                after,
                direction,
                line: number as u8,
                at: at as u8,
                fitting,
                top: subracks.parts[usize::from(fitting) % 128].top[0],
                letter_multiplier: premium.letter,
                word_multiplier: premium.word,
                cross_multiplier: premium.letter * premium.word * (line.crossed >> at & 1) as u8,
                cross_score: i32::from(line.cross_scores[at]) * i32::from(premium.word),
                reach: (anchors >> at).trailing_zeros() as u8 + 1,
            });
            (next, before) = (at + 1 + usize::from(after.len), after);
        }
    }

    #[inline]
    fn block(&mut self, turn: &Turn<'_>, line: &Line, run: std::ops::Range<usize>) -> Block {
        let mut block = Block { len: run.len() as u8, ..Block::default() };
        for tile in &line.tiles[run] {
            block.key = block.key.wrapping_add(key(tile.letter()));
            block.value += turn.rules.alphabet.value(tile.origin());
        }
        if block.len > 1 && turn.rules.variant == Variant::Classic {
            block.extension = self.extensions.len() as u16;
            self.extensions.push(*turn.rules.lexicon.extension(block.key, block.len.into()));
        }
        block
    }
}

/// A run of gaps that a word fills, with the tiles that it passes through.
#[derive(Clone, Copy)]
pub struct Slot {
    pub through: Block,
    pub size: usize,
    pub multiplier: i32,
    cross_score: i32,
    /// The set of subracks that have a tile for each gap.
    fitting: u128,
    /// The most that letter premiums can add to the word, and that new tiles can add to the words across.
    most_premium: i32,
    most_across: i32,
    /// The set of lengths that a word through these tiles can have.
    lengths: u32,
}

impl Slot {
    #[inline]
    pub fn starting_at(first: &Gap, gaps: &Gaps) -> Self {
        Self {
            through: first.before,
            size: 0,
            multiplier: 1,
            cross_score: 0,
            fitting: u128::MAX,
            most_premium: 0,
            most_across: 0,
            lengths: gaps.extension(first.before).lengths(0),
        }
    }

    #[inline]
    pub fn extend(&mut self, gap: &Gap, gaps: &Gaps) {
        self.lengths &= gaps.extension(gap.after).lengths(self.len() + 1);
        let Block { key, value, len, extension } = self.through;
        self.through = Block {
            key: key.wrapping_add(gap.after.key),
            value: value + gap.after.value,
            len: len + gap.after.len,
            extension,
        };
        self.size += 1;
        self.multiplier *= i32::from(gap.word_multiplier);
        self.cross_score += gap.cross_score;
        self.fitting &= TOUCHING[usize::from(gap.fitting) % 128];
        self.most_premium += i32::from(gap.top) * (i32::from(gap.letter_multiplier) - 1);
        self.most_across += i32::from(gap.top) * i32::from(gap.cross_multiplier);
    }

    pub fn len(&self) -> usize {
        self.size + usize::from(self.through.len)
    }

    /// Whether its length is one that its tiles allow.
    #[inline]
    pub fn can_be_a_word(&self) -> bool {
        self.lengths >> self.len() & 1 == 1
    }

    #[inline]
    fn subrack_set<'a>(&self, subracks: &'a Subracks) -> &'a SubrackSet {
        &subracks.sets[self.size % (RACK_SIZE + 1)][usize::from(self.through.len > 0)]
    }

    /// Returns the set of subracks that are worth trying here.
    #[inline]
    pub fn parts(&self, subracks: &Subracks) -> u128 {
        self.fitting & self.subrack_set(subracks).parts
    }

    /// What any word here scores, whatever its new tiles are.
    #[inline]
    pub fn base(&self, bingo: i32) -> i32 {
        self.through.value * self.multiplier
            + self.cross_score
            + if self.size == RACK_SIZE { bingo } else { 0 }
    }

    /// The most that premiums and words across add to the new tiles' plain value in the word.
    #[inline]
    pub fn most_extra(&self) -> i32 {
        self.most_premium * self.multiplier + self.most_across
    }

    /// No move in this slot has more equity than this. MAGPIE calls such a bound a shadow.
    #[inline]
    pub fn bound(&self, subracks: &Subracks, bingo: i32) -> i64 {
        i64::from(self.base(bingo) + self.most_extra()) * i64::from(POINT)
            + self.subrack_set(subracks).best(self.multiplier)
    }
}
