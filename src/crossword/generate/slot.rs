//! Where a word can go: the empty squares of each line, and a run of them with a bound on what it can bring.

use super::Turn;
use super::subracks::{Choice, Subracks, TOUCHING};
use crate::crossword::board::Line;
use crate::crossword::lexicon::{key, ones};
use crate::crossword::{Direction, POINT, RACK_SIZE};

/// Tiles that lie side by side on the board.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub key: u64,
    value: i32,
    pub len: u8,
}

/// An empty square.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    /// What lies just before it, and just after.
    pub before: Block,
    pub after: Block,
    pub direction: Direction,
    pub line: u8,
    pub at: u8,
    /// The places of the rack whose tile can go here. With none, no word gets past.
    pub fitting: u8,
    /// The highest value among those.
    top: u8,
    pub letter_multiplier: u8,
    word_multiplier: u8,
    /// What a tile's value here is multiplied by in the word across it, or 0 if there is none.
    pub cross_multiplier: u8,
    /// What the tiles already in that word bring.
    cross_score: i32,
    /// How many tiles a word that starts here needs to touch the rest.
    pub reach: u8,
}

/// Adds the empty squares of a line where a word can go, and one after them that nothing fits.
pub fn list_gaps(
    turn: &Turn<'_>,
    subracks: &Subracks,
    direction: Direction,
    number: usize,
    gaps: &mut Vec<Gap>,
) {
    let (layout, line) = (&turn.rules.layout, turn.board.line(direction, number));
    let squares = (1 << layout.size[direction.other() as usize]) - 1;
    let anchors = match direction.orient(layout.start) {
        [start_line, at] if turn.board.is_empty() => u32::from(start_line == number) << at,
        _ => (line.crossed | line.occupied << 1 | line.occupied >> 1) & !line.occupied & squares,
    };
    if anchors == 0 {
        return;
    }
    // Only squares that the rack can bridge to from an anchor matter.
    let near = (1..subracks.rack.len()).fold(anchors, |near, _| near | near << 1 | near >> 1);
    let (premiums, everything) = (layout.line(direction, number), subracks.fitting(u64::MAX));
    let (mut next, mut before) = (usize::MAX, Block::default());
    for at in ones((near & !line.occupied & squares).into()) {
        let (premium, is_crossed) = (premiums[at], line.crossed >> at & 1 == 1);
        let run = line.run_through(at);
        if at != next {
            gaps.push(Gap::default());
            before = block(turn, line, run.start..at);
        }
        let after = block(turn, line, at + 1..run.end);
        let fitting =
            if is_crossed || premium.word == 0 { subracks.fitting(line.allowed[at]) } else { everything };
        gaps.push(Gap {
            before,
            after,
            direction,
            line: number as u8,
            at: at as u8,
            fitting,
            top: subracks.parts[usize::from(fitting) % 128].top[0],
            letter_multiplier: premium.letter,
            word_multiplier: premium.word,
            cross_multiplier: premium.letter * premium.word * u8::from(is_crossed),
            cross_score: i32::from(line.cross_scores[at]) * i32::from(premium.word),
            reach: (anchors >> at).trailing_zeros() as u8 + 1,
        });
        (next, before) = (run.end, after);
    }
}

#[inline]
fn block(turn: &Turn<'_>, line: &Line, run: std::ops::Range<usize>) -> Block {
    line.tiles[run].iter().fold(Block::default(), |block, tile| Block {
        key: block.key.wrapping_add(key(tile.letter())),
        value: block.value + turn.rules.alphabet.value(tile.origin()),
        len: block.len + 1,
    })
}

/// A run of gaps that a word fills, with the tiles that it passes through.
#[derive(Clone, Copy)]
pub struct Slot {
    pub through: Block,
    pub size: usize,
    pub multiplier: i32,
    cross_score: i32,
    /// The parts of the rack that have a tile for each gap.
    fitting: u128,
    /// What letter premiums would add to the word, and new tiles to the words across, if each gap got the best
    /// tile that fits it.
    most_premium: i32,
    most_across: i32,
}

impl Slot {
    #[inline]
    pub fn starting_at(first: &Gap) -> Self {
        Self {
            through: first.before,
            size: 0,
            multiplier: 1,
            cross_score: 0,
            fitting: u128::MAX,
            most_premium: 0,
            most_across: 0,
        }
    }

    #[inline]
    pub fn extend(&mut self, gap: &Gap) {
        let Block { key, value, len } = self.through;
        self.through = Block {
            key: key.wrapping_add(gap.after.key),
            value: value + gap.after.value,
            len: len + gap.after.len,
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

    #[inline]
    fn choice<'a>(&self, subracks: &'a Subracks) -> &'a Choice {
        &subracks.choices[self.size % (RACK_SIZE + 1)][usize::from(self.through.len > 0)]
    }

    /// The parts of the rack that are worth trying here.
    #[inline]
    pub fn parts(&self, subracks: &Subracks) -> u128 {
        self.fitting & self.choice(subracks).parts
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

    /// The shadow: no move here has more equity.
    #[inline]
    pub fn bound(&self, subracks: &Subracks, bingo: i32) -> i64 {
        i64::from(self.base(bingo) + self.most_extra()) * i64::from(POINT)
            + self.choice(subracks).best(self.multiplier)
    }
}
