//! The board that the endgame search uses. A play can be undone, cross sets are cached, and each line has a hash of
//! everything that decides a player's plays on it.

use std::ops::Range;

use super::hand::{Hand, Places};
use crate::games::crossword::engine::board::run_through;
use crate::games::crossword::engine::lexicon::set_bits;
use crate::games::crossword::engine::{BLANK, Board, Direction, Placement, RACK_SIZE, SIDE_LIMIT, Tile};
use crate::util::random::mix;

/// The rows are numbered from 0, and the columns from `SIDE_LIMIT`.
pub const LINES: usize = 2 * SIDE_LIMIT;
const CROSSINGS: usize = 1 << 12;

/// A placement, in the form that is quickest to lay and to compare. With no tiles it is a pass.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Play {
    pub score: i32,
    /// The squares along its line that get a tile.
    pub squares: u32,
    pub line: u8,
    pub used: Places,
    pub tiles: [Tile; RACK_SIZE],
}

impl Play {
    /// The value to XOR into the hash of a position.
    #[inline]
    pub fn hash(&self) -> u64 {
        set_bits(self.squares.into()).zip(self.tiles).fold(0, |hash, (at, tile)| {
            let (line, other) = (usize::from(self.line), crossing(self.line.into(), at).0);
            hash ^ mix(((line.min(other) * LINES + line.max(other)) as u64) << 8 | code(tile))
        })
    }
}

/// What the word across an empty square means for a tile there.
#[derive(Clone, Copy, Default)]
pub struct Cross {
    /// The cross set for each player, limited to the letters that the player has.
    pub allowed: [u64; 2],
    /// The value of the tiles that are there already, if there are any.
    pub score: Option<i32>,
    /// The square's share of its line's hashes, before its place is mixed in.
    marks: [u64; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Line {
    pub hashes: [u64; 2],
    pub occupied: u32,
    pub tiles: [Tile; SIDE_LIMIT],
    pub crosses: [Cross; SIDE_LIMIT],
}

impl Line {
    #[inline]
    pub fn run_through(&self, at: usize) -> Range<usize> {
        run_through(self.occupied, at)
    }

    #[inline]
    fn replace(&mut self, at: usize, cross: Cross) -> Cross {
        let old = std::mem::replace(&mut self.crosses[at], cross);
        for player in 0..2 {
            self.hashes[player] ^= (old.marks[player] ^ cross.marks[player]).rotate_left(3 * at as u32);
        }
        old
    }
}

#[derive(Clone)]
pub struct Grid<'a> {
    pub hands: &'a [Hand<'a>; 2],
    pub lines: [Line; LINES],
    /// For each line, its squares that are on the board and not blocked.
    pub open: [u32; LINES],
    tiles: usize,
    /// The undo log: the line and square of each change, with the old value.
    changes: Vec<(u8, u8, Cross)>,
    /// A cache of cross sets, keyed by a hash of the tiles on each side of the square.
    known: Vec<(u64, Cross)>,
}

impl<'a> Grid<'a> {
    pub fn new(board: &Board, hands: &'a [Hand<'a>; 2]) -> Self {
        let (lines, known) = ([Line::default(); LINES], vec![Default::default(); CROSSINGS]);
        let mut grid = Self { hands, lines, open: [0; LINES], tiles: 0, changes: Vec::new(), known };
        let allowed = hands.each_ref().map(|hand| hand.part(hand.whole).letters);
        for (line, at) in (0..LINES).flat_map(|line| (0..SIDE_LIMIT).map(move |at| (line, at))) {
            let (direction, number) = split_line_number(line);
            if hands[0].rules.layout.is_open(direction.orient([number, at])) {
                grid.open[line] |= 1 << at;
                grid.lines[line].crosses[at].allowed = allowed;
            }
        }
        board.tiles().for_each(|([row, column], tile)| grid.set(row, column, tile));
        for line in 0..LINES {
            let occupied = grid.lines[line].occupied;
            set_bits(((occupied << 1 | occupied >> 1) & !occupied & grid.open[line]).into())
                .for_each(|at| grid.check(line, at));
        }
        grid.changes.clear();
        grid
    }

    pub fn is_empty(&self) -> bool {
        self.tiles == 0
    }

    /// Returns what `unmake_move` needs.
    pub fn make_move(&mut self, play: &Play) -> usize {
        let (mark, line) = (self.changes.len(), usize::from(play.line));
        set_bits(play.squares.into()).zip(play.tiles).for_each(|(at, tile)| self.set(line, at, tile));
        for (line, at) in words(play) {
            set_bits(self.ends(line, at).into()).for_each(|end| self.check(line, end));
        }
        mark
    }

    pub fn unmake_move(&mut self, play: &Play, mark: usize) {
        for (line, at, cross) in self.changes.drain(mark..).rev() {
            self.lines[usize::from(line)].replace(at.into(), cross);
        }
        self.lines[usize::from(play.line)].occupied ^= play.squares;
        for (line, at) in set_bits(play.squares.into()).map(|at| crossing(play.line.into(), at)) {
            self.lines[line].occupied ^= 1 << at;
            self.tiles -= 1;
        }
    }

    /// For each line, the squares where a tile would spoil this play or change its score.
    pub fn footprint(&self, play: &Play) -> [u32; LINES] {
        let (mut footprint, line) = ([0; LINES], usize::from(play.line));
        let mut add = |line: usize, squares: u32| {
            footprint[line] |= squares;
            set_bits(squares.into())
                .map(|at| crossing(line, at))
                .for_each(|(line, at)| footprint[line] |= 1 << at);
        };
        for at in set_bits(play.squares.into()) {
            add(line, 1 << at | self.ends(line, at));
            let (line, at) = crossing(line, at);
            add(line, self.ends(line, at));
        }
        footprint
    }

    /// The play must already be on the board.
    pub fn placement(&self, play: &Play) -> Placement {
        let (direction, number) = split_line_number(play.line.into());
        let word = self.lines[usize::from(play.line)].run_through(play.squares.trailing_zeros() as usize);
        Placement {
            direction,
            line: number as u8,
            start: word.start as u8,
            len: word.len() as u8,
            count: play.squares.count_ones() as u8,
            tiles: play.tiles,
        }
    }

    /// The open squares just before and after the run through `at`.
    #[inline]
    fn ends(&self, line: usize, at: usize) -> u32 {
        let run = self.lines[line].run_through(at);
        (1 << run.start >> 1 | 1 << run.end) & self.open[line]
    }

    #[inline]
    fn set(&mut self, line: usize, at: usize, tile: Tile) {
        self.tiles += 1;
        for (line, at) in [(line, at), crossing(line, at)] {
            self.lines[line].tiles[at] = tile;
            self.lines[line].occupied |= 1 << at;
            self.change(line, at, Cross { marks: [mix(code(tile)); 2], ..Cross::default() });
        }
    }

    #[inline]
    fn change(&mut self, line: usize, at: usize, cross: Cross) {
        let old = self.lines[line].replace(at, cross);
        self.changes.push((line as u8, at as u8, old));
    }

    /// Computes what the word along this line allows at `at`, and stores that in the line that crosses it there.
    fn check(&mut self, line: usize, at: usize) {
        let along = &self.lines[line];
        let run = along.run_through(at);
        let tile = |place: usize| if place == at { Tile::real(BLANK) } else { along.tiles[place] };
        let hash = run.clone().fold(1, |hash: u64, place| {
            (hash.rotate_left(23) ^ code(tile(place))).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let known = &mut self.known[(hash >> 40) as usize % CROSSINGS];
        if known.0 != hash {
            let letters: [_; SIDE_LIMIT] = std::array::from_fn(|place| tile(place).letter());
            let score = run.clone().map(|place| along.tiles[place].origin());
            let score: i32 = (run.clone().zip(score).filter(|&(place, _)| place != at))
                .map(|(_, letter)| self.hands[0].rules.alphabet.value(letter))
                .sum();
            let allowed = self.hands.each_ref().map(|hand| {
                let hooks =
                    hand.rules.lexicon.hooks(&letters[run.clone()], at - run.start, hand.rules.variant);
                hooks & hand.part(hand.whole).letters
            });
            // All squares that allow no letter hash alike, whatever their cross score.
            let marks = allowed.map(|set| mix(!mix(set) ^ if set == 0 { 0 } else { score as u64 }));
            *known = (hash, Cross { allowed, score: Some(score), marks });
        }
        let (cross, (line, at)) = (known.1, crossing(line, at));
        self.change(line, at, cross);
    }
}

/// A line's direction, and its number among those that have it.
#[inline]
pub fn split_line_number(line: usize) -> (Direction, usize) {
    line.checked_sub(SIDE_LIMIT).map_or((Direction::Across, line), |number| (Direction::Down, number))
}

/// Returns the other line through a square, and the square's place along it.
#[inline]
fn crossing(line: usize, at: usize) -> (usize, usize) {
    line.checked_sub(SIDE_LIMIT).map_or((SIDE_LIMIT + at, line), |number| (at, number))
}

/// Returns one square of the play's main word, and one of each word across it.
#[inline]
fn words(play: &Play) -> impl Iterator<Item = (usize, usize)> {
    let (line, squares) = (usize::from(play.line), u64::from(play.squares));
    set_bits(squares)
        .take(1)
        .map(move |at| (line, at))
        .chain(set_bits(squares).map(move |at| crossing(line, at)))
}

#[inline]
fn code(tile: Tile) -> u64 {
    u64::from(tile.letter()) | u64::from(tile.is_blank()) << 6
}
