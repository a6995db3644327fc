//! Judges a quiet position. The score is a sum of counted terms, each with one weight for the middle game and one
//! for the ending, and the pieces that are left decide the blend of the two.

pub mod endings;
mod pawns;
mod pieces;
mod squares;
pub mod terms;
mod threats;
pub mod weights;

use cozy_chess::{Board, Color, Piece};

pub use self::endings::is_dead_draw;
use self::endings::{FULL_SCALE, mating_score, scale};
pub use self::squares::pawn_attacks;
use self::terms::{Tally, Term};
use self::weights::{Pair, Weights};
use crate::util::random::mix;

/// The `phase` of the starting position.
pub const FULL_PHASE: i32 = 24;
const CACHE_ENTRIES: usize = 2048;
/// No evaluation is larger, so that none is taken for a mate.
const SCORE_LIMIT: i32 = 20_000;

pub struct Evaluator {
    weights: Weights,
    /// A hash of the pawns and kings, and White's lead in the terms that depend on them alone.
    cache: Vec<(u64, Pair)>,
    /// This adds up to two centipawns to each position or takes them off, so that games differ.
    seed: u64,
}

impl Evaluator {
    pub fn new(weights: Weights, seed: u64) -> Self {
        Self { weights, cache: vec![Default::default(); CACHE_ENTRIES], seed }
    }

    /// The score is in centipawns for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let for_white = mating_score(board).unwrap_or_else(|| self.weigh(board));
        let noise = (mix(board.hash() ^ self.seed) % 5) as i32 - 2;
        let score = if board.side_to_move() == Color::White { for_white } else { -for_white };
        (score + noise).clamp(-SCORE_LIMIT, SCORE_LIMIT)
    }

    fn weigh(&mut self, board: &Board) -> i32 {
        let no_sums = [Sum { weights: &self.weights, total: Pair::default() }; 2];
        let hash =
            mix(pawn_hash(board) ^ (board.king(Color::White) as u64 * 64 + board.king(Color::Black) as u64));
        let cached = &mut self.cache[hash as usize % CACHE_ENTRIES];
        if cached.0 != hash {
            let mut sums = no_sums;
            count_pawns_and_kings(board, &mut sums);
            *cached = (hash, sums[0].total - sums[1].total);
        }
        let mut sums = no_sums;
        count_the_rest(board, &mut sums);
        let (lead, phase) = (cached.1 + sums[0].total - sums[1].total, phase(board));
        let blend = (lead.middle() * phase + lead.ending() * (FULL_PHASE - phase)) / FULL_PHASE;
        blend * scale(board, if blend > 0 { Color::White } else { Color::Black }) / FULL_SCALE
    }
}

#[derive(Clone, Copy)]
struct Sum<'a> {
    weights: &'a Weights,
    total: Pair,
}

impl Tally for Sum<'_> {
    #[inline]
    fn add(&mut self, term: Term, case: usize, count: i32) {
        self.total = self.total + self.weights.0[term.start() + case] * count;
    }
}

/// Counts the terms that depend only on the pawns and the kings, in a tally for each side.
pub fn count_pawns_and_kings(board: &Board, tallies: &mut [impl Tally; 2]) {
    for us in Color::ALL {
        pawns::count_structure(board, us, &mut tallies[us as usize]);
        pawns::count_shelter(board, us, &mut tallies[us as usize]);
    }
}

pub fn count_the_rest(board: &Board, tallies: &mut [impl Tally; 2]) {
    let attacks = Color::ALL.map(|us| pieces::count(board, us, &mut tallies[us as usize]));
    for us in Color::ALL {
        let (own, other, tally) = (&attacks[us as usize], &attacks[!us as usize], &mut tallies[us as usize]);
        threats::count_on_pieces(board, us, own, other, tally);
        threats::count_on_king(board, us, own, other, tally);
        threats::count_promotions(board, us, other, tally);
    }
    tallies[board.side_to_move() as usize].one(Term::Turn, 0);
}

/// This falls from `FULL_PHASE` to 0 as the pieces leave the board.
pub fn phase(board: &Board) -> i32 {
    let minors = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
    let weight = minors.len() + 2 * board.pieces(Piece::Rook).len() + 4 * board.pieces(Piece::Queen).len();
    (weight as i32).min(FULL_PHASE)
}

pub fn pawn_hash(board: &Board) -> u64 {
    let [white, black] = Color::ALL.map(|side| board.colored_pieces(side, Piece::Pawn).0);
    mix(mix(white) ^ black)
}

#[cfg(test)]
mod tests {
    use cozy_chess::{BoardBuilder, Square};

    use super::*;
    use crate::util::random::Random;

    fn with_colours_swapped(board: &Board) -> Board {
        let old = BoardBuilder::from_board(board);
        let mut new = BoardBuilder { side_to_move: !old.side_to_move, en_passant: None, ..old.clone() };
        new.castle_rights.reverse();
        for square in Square::ALL {
            *new.square_mut(square) = old.square(square.flip_rank()).map(|(piece, side)| (piece, !side));
        }
        new.build().unwrap()
    }

    #[test]
    fn both_colours_are_judged_alike_with_or_without_the_cache() {
        let (mut random, mut evaluator) = (Random::new(1), Evaluator::new(Weights::fitted(), 0));
        for start in 0..10 {
            let mut board = Board::chess960_startpos(start * 95);
            for _ in 0..300 {
                let (swapped, mut fresh) =
                    (with_colours_swapped(&board), Evaluator::new(Weights::fitted(), 0));
                assert_eq!(evaluator.weigh(&board), -fresh.weigh(&swapped), "{board:#}");
                assert_eq!(mating_score(&board), mating_score(&swapped).map(|score| -score), "{board:#}");
                let mut legal = Vec::new();
                board.generate_moves(|moves| {
                    legal.extend(moves);
                    false
                });
                let Some(&mv) = random.pick(&legal) else { break };
                board.play(mv);
            }
        }
    }
}
