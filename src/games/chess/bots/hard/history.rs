//! Statistics of a game's searches: which moves have caused cutoffs, and where the evaluation has been off.

use cozy_chess::{Board, Color, Piece, Square};

use super::evaluation::pawn_hash;
use super::exchange::Step;
use crate::util::random::mix;

/// No count grows beyond this.
const COUNT_LIMIT: i32 = 16_000;
/// The ways to choose a side, a piece and its goal.
const ARRIVALS: usize = Color::NUM * Piece::NUM * Square::NUM;
/// Each table of errors tells this many placings apart.
const PLACINGS: usize = 4096;
/// The counts of errors add up to this many times the correction in centipawns.
const COUNT_PER_CENTIPAWN: i32 = 340;

/// A move by its side, piece and goal.
#[derive(Clone, Copy)]
pub struct Arrival(u16);

impl Arrival {
    pub fn new(board: &Board, step: Step) -> Self {
        let piece = board.side_to_move() as usize * Piece::NUM + step.piece as usize;
        Self((piece * Square::NUM + step.mv.to as usize) as u16)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

/// The last move before a position, and the one before that. A pass is `None`.
pub type LastMoves = [Option<Arrival>; 2];

pub struct History {
    /// Quiet moves, by side and both squares.
    quiet: Vec<i16>,
    /// Quiet moves, by one of the last moves and their own arrival.
    replies: Vec<i16>,
    /// Captures, by arrival and victim.
    captures: Vec<i16>,
    /// How far searches have ended above the evaluation, by side to move and the placing of the pawns, of
    /// White's other pieces, or of Black's, or by the last two moves.
    errors: Vec<i16>,
}

impl History {
    pub fn new() -> Self {
        Self {
            quiet: vec![0; Color::NUM * Square::NUM * Square::NUM],
            replies: vec![0; ARRIVALS * ARRIVALS],
            captures: vec![0; ARRIVALS * Piece::NUM],
            errors: vec![0; 4 * PLACINGS * Color::NUM],
        }
    }

    /// How well `step` has done in other positions.
    #[inline]
    pub fn of(&self, board: &Board, last: LastMoves, step: Step) -> i32 {
        if !step.is_quiet {
            return self.captures[capture_index(board, step)].into();
        }
        let replies = reply_indexes(board, last, step).map(|index| i32::from(self.replies[index]));
        i32::from(self.quiet[quiet_index(board, step)]) + replies.sum::<i32>()
    }

    pub fn reward(&mut self, board: &Board, last: LastMoves, step: Step, bonus: i32) {
        if step.is_quiet {
            add(&mut self.quiet[quiet_index(board, step)], bonus);
            reply_indexes(board, last, step).for_each(|index| add(&mut self.replies[index], bonus));
        } else {
            add(&mut self.captures[capture_index(board, step)], bonus);
        }
    }

    /// The centipawns to add to the evaluation of `board`.
    pub fn correction(&self, board: &Board, last: LastMoves) -> i32 {
        error_indexes(board, last).map(|index| i32::from(self.errors[index])).iter().sum::<i32>()
            / COUNT_PER_CENTIPAWN
    }

    /// Notes that a search of this `depth` ended `error` centipawns above the corrected evaluation.
    pub fn note_error(&mut self, board: &Board, last: LastMoves, error: i32, depth: i32) {
        for index in error_indexes(board, last) {
            add(&mut self.errors[index], 2 * error * depth);
        }
    }
}

/// The nearer a count is to its limit, the less it grows, so that old results fade.
fn add(count: &mut i16, bonus: i32) {
    let (old, bonus) = (i32::from(*count), bonus.clamp(-COUNT_LIMIT / 6, COUNT_LIMIT / 6));
    *count = (old + bonus - old * bonus.abs() / COUNT_LIMIT) as i16;
}

fn quiet_index(board: &Board, step: Step) -> usize {
    (board.side_to_move() as usize * Square::NUM + step.mv.from as usize) * Square::NUM + step.mv.to as usize
}

fn reply_indexes(board: &Board, last: LastMoves, step: Step) -> impl Iterator<Item = usize> {
    let own = Arrival::new(board, step).index();
    last.into_iter().flatten().map(move |earlier| earlier.index() * ARRIVALS + own)
}

/// No king is ever captured, so its place serves for promotions without a capture.
fn capture_index(board: &Board, step: Step) -> usize {
    Arrival::new(board, step).index() * Piece::NUM + step.victim(board).unwrap_or(Piece::King) as usize
}

fn error_indexes(board: &Board, last: LastMoves) -> [usize; 4] {
    let [white, black] = Color::ALL.map(|side| mix((board.colors(side) - board.pieces(Piece::Pawn)).0));
    let [first, second] = last.map(|arrival| arrival.map_or(ARRIVALS, Arrival::index) as u64);
    let hashes = [pawn_hash(board), white, black, mix(first << 16 | second)];
    [0, 1, 2, 3].map(|table| {
        (table * PLACINGS + hashes[table] as usize % PLACINGS) * Color::NUM + board.side_to_move() as usize
    })
}
