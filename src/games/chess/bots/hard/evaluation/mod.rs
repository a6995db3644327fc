//! Judges a quiet position. It finds the cases of each term that hold, and a network gives them one score for the
//! middle game and one for the ending. The pieces that are left decide the blend of the two.

pub mod endings;
pub mod network;
mod pawns;
mod pieces;
mod squares;
pub mod terms;
mod threats;

use std::sync::Arc;

use cozy_chess::{Board, Color, Piece};

pub use self::endings::is_dead_draw;
use self::endings::{FULL_SCALE, mating_score, scale};
use self::network::{Network, Views};
pub use self::squares::pawn_attacks;
use self::terms::Cases;
use self::threats::Attacker;
use crate::util::random::mix;

/// The `phase` of the starting position.
pub const FULL_PHASE: i32 = 24;
const CACHE_ENTRIES: usize = 2048;
/// No evaluation is larger, so that none is taken for a mate.
const SCORE_LIMIT: i32 = 20_000;

pub struct Evaluator {
    network: Arc<Network>,
    /// A hash of the pawns and kings, and White's and Black's views of the cases that depend on them alone.
    cache: Vec<(u64, Views)>,
    /// By side. They are kept only so that they need not be made for each position.
    cases: [Cases; 2],
    /// This adds up to two centipawns to each position or takes them off, so that games differ.
    seed: u64,
}

impl Evaluator {
    pub fn new(network: Arc<Network>, seed: u64) -> Self {
        Self { network, cache: vec![(0, Views::ZERO); CACHE_ENTRIES], cases: Default::default(), seed }
    }

    /// The score is in centipawns for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let score = match mating_score(board) {
            Some(for_white) if board.side_to_move() == Color::White => for_white,
            Some(for_white) => -for_white,
            None => self.weigh(board),
        };
        let noise = (mix(board.hash() ^ self.seed) % 5) as i32 - 2;
        (score + noise).clamp(-SCORE_LIMIT, SCORE_LIMIT)
    }

    fn weigh(&mut self, board: &Board) -> i32 {
        let hash =
            mix(pawn_hash(board) ^ (board.king(Color::White) as u64 * 64 + board.king(Color::Black) as u64));
        let (cached, cases) = (&mut self.cache[hash as usize % CACHE_ENTRIES], &mut self.cases);
        if cached.0 != hash {
            cases.iter_mut().for_each(Cases::clear);
            find_pawns_and_kings(board, cases);
            *cached = (hash, self.network.add(Views::ZERO, cases.each_ref().map(Cases::as_slice)));
        }
        cases.iter_mut().for_each(Cases::clear);
        find_the_rest(board, cases);
        let (views, us) =
            (self.network.add(cached.1, cases.each_ref().map(Cases::as_slice)), board.side_to_move());
        let [middle, ending] = self.network.scores(if us == Color::White { views } else { views.swapped() });
        let phase = phase(board);
        let blend = (middle * phase + ending * (FULL_PHASE - phase)) / FULL_PHASE;
        blend * scale(board, if blend > 0 { us } else { !us }) / FULL_SCALE
    }
}

/// Adds the cases that depend only on the pawns and the kings to those of White and of Black.
pub fn find_pawns_and_kings(board: &Board, cases: &mut [Cases; 2]) {
    for us in Color::ALL {
        pawns::find_structure(board, us, &mut cases[us as usize]);
        pawns::find_shelter(board, us, &mut cases[us as usize]);
    }
}

pub fn find_the_rest(board: &Board, cases: &mut [Cases; 2]) {
    let attacks = Color::ALL.map(|us| pieces::find(board, us, &mut cases[us as usize]));
    for us in Color::ALL {
        let (own, other) = (&attacks[us as usize], &attacks[!us as usize]);
        Attacker { board, us, own, other }.find(&mut cases[us as usize]);
    }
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
        let (mut random, mut evaluator) = (Random::new(1), Evaluator::new(Network::fitted(), 0));
        for start in 0..10 {
            let mut board = Board::chess960_startpos(start * 95);
            for _ in 0..300 {
                let (swapped, mut fresh) =
                    (with_colours_swapped(&board), Evaluator::new(Network::fitted(), 0));
                assert_eq!(evaluator.weigh(&board), fresh.weigh(&swapped), "{board:#}");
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
