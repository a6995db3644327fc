//! Hands out the moves of a position, the most promising first. Most searches end early, so each kind of move is
//! generated only when its turn comes.

use cozy_chess::{BitBoard, Board, Move, Piece, get_king_moves};

use super::evaluation::pawn_attacks;
use super::exchange::{Step, gaining_squares};
use super::history::{History, LastMoves};

/// This is added to the rank of a capture that loses material, which puts it behind every quiet move.
const LOSING: i32 = -1_000_000;
/// A piece is this much more likely to leave a square that a pawn attacks, and less likely to go to one.
const PAWN_THREAT: i32 = 8000;

/// The moves that wait in every position of the present line, each with its rank. One list spares allocations.
pub type WaitingMoves = Vec<(Step, i32)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    FindCaptures,
    GoodCaptures,
    Killer,
    FindQuiet,
    Rest,
}

pub struct MoveOrder {
    stage: Stage,
    table_move: Option<Move>,
    /// The quiet move that last caused a cutoff at this distance from the root.
    killer: Option<Move>,
    last: LastMoves,
    /// Where this position's moves start in the list.
    start: usize,
    skips_quiet: bool,
    skips_losing: bool,
}

impl MoveOrder {
    pub fn new(
        waiting: &WaitingMoves,
        table_move: Option<Move>,
        killer: Option<Move>,
        last: LastMoves,
    ) -> Self {
        let (stage, start) = (Stage::TableMove, waiting.len());
        Self { stage, table_move, killer, last, start, skips_quiet: false, skips_losing: false }
    }

    /// From now on, only captures and promotions come.
    pub fn skip_quiet(&mut self, waiting: &mut WaitingMoves) {
        if !std::mem::replace(&mut self.skips_quiet, true) && self.stage == Stage::Rest {
            let mut place = 0;
            waiting.retain(|(step, _)| {
                place += 1;
                place <= self.start || !step.is_quiet
            });
        }
    }

    /// Only captures and promotions come, and only those that lose no material.
    pub fn only_good_captures(self) -> Self {
        Self { skips_quiet: true, skips_losing: true, ..self }
    }

    /// Takes the moves that were not handed out off the list.
    pub fn finish(self, waiting: &mut WaitingMoves) {
        waiting.truncate(self.start);
    }

    pub fn next(&mut self, board: &Board, history: &History, waiting: &mut WaitingMoves) -> Option<Step> {
        let if_legal = |mv: Option<Move>| mv.filter(|&mv| board.is_legal(mv)).map(|mv| Step::new(board, mv));
        loop {
            let found = match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::FindCaptures;
                    if_legal(self.table_move).filter(|step| !(step.is_quiet && self.skips_quiet))
                }
                Stage::FindCaptures => {
                    self.stage = Stage::GoodCaptures;
                    self.find_captures(board, history, waiting);
                    None
                }
                Stage::GoodCaptures => self.next_good_capture(board, waiting),
                Stage::Killer if self.skips_losing => return None,
                Stage::Killer | Stage::FindQuiet if self.skips_quiet => {
                    self.stage = Stage::Rest;
                    None
                }
                Stage::Killer => {
                    self.stage = Stage::FindQuiet;
                    if_legal(self.killer.filter(|_| self.killer != self.table_move))
                        .filter(|step| step.is_quiet)
                }
                Stage::FindQuiet => {
                    self.stage = Stage::Rest;
                    self.find_quiet(board, history, waiting);
                    None
                }
                Stage::Rest => return self.best_place(waiting).map(|place| waiting.swap_remove(place).0),
            };
            if found.is_some() {
                return found;
            }
        }
    }

    fn best_place(&self, waiting: &WaitingMoves) -> Option<usize> {
        let ranks = waiting[self.start..].iter().map(|&(_, rank)| rank);
        ranks.zip(self.start..).max_by_key(|&(rank, _)| rank).map(|(_, place)| place)
    }

    fn next_good_capture(&mut self, board: &Board, waiting: &mut WaitingMoves) -> Option<Step> {
        while let Some(place) = self.best_place(waiting).filter(|&place| waiting[place].1 > LOSING / 2) {
            let (step, rank) = &mut waiting[place];
            if step.mv.promotion.is_none_or(|piece| piece == Piece::Queen) && step.wins_at_least(board, 0) {
                return Some(waiting.swap_remove(place).0);
            }
            *rank += LOSING;
        }
        self.stage = Stage::Killer;
        None
    }

    fn find_captures(&self, board: &Board, history: &History, waiting: &mut WaitingMoves) {
        let (us, king) = (board.side_to_move(), board.king(board.side_to_move()));
        // The king's moves cost the most to generate, and it seldom has anything to capture.
        let idle = if get_king_moves(king).is_disjoint(board.colors(!us)) {
            king.bitboard()
        } else {
            BitBoard::EMPTY
        };
        board.generate_moves_for(!idle, |mut moves| {
            moves.to &= gaining_squares(board, moves.piece);
            for mv in moves.into_iter().filter(|&mv| Some(mv) != self.table_move) {
                let step = Step { mv, piece: moves.piece, is_quiet: false };
                let rank =
                    24 * step.gain(board) - 100 * step.piece as i32 + history.of(board, self.last, step) / 2;
                waiting.push((step, rank));
            }
            false
        });
    }

    fn find_quiet(&self, board: &Board, history: &History, waiting: &mut WaitingMoves) {
        let threatened = pawn_attacks(board, !board.side_to_move());
        board.generate_moves(|moves| {
            let (piece, from) = (moves.piece, moves.from);
            let threat = if matches!(piece, Piece::Pawn | Piece::King) { 0 } else { PAWN_THREAT };
            for to in moves.to - gaining_squares(board, piece) {
                let step = Step { mv: Move { from, to, promotion: None }, piece, is_quiet: true };
                if Some(step.mv) != self.table_move && Some(step.mv) != self.killer {
                    let escape = i32::from(threatened.has(from)) - i32::from(threatened.has(to));
                    waiting.push((step, history.of(board, self.last, step) + threat * escape));
                }
            }
            false
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::random::Random;

    #[test]
    fn every_legal_move_comes_once_whatever_is_suggested() {
        let (mut random, history, mut seen) = (Random::new(1), History::new(), Vec::new());
        for start in 0..20 {
            let mut board = Board::chess960_startpos(start * 47);
            for _ in 0..200 {
                let mut legal = Vec::new();
                board.generate_moves(|moves| {
                    legal.extend(moves);
                    false
                });
                seen.extend(&legal);
                let mut suggestion = || random.pick(&seen[seen.len().saturating_sub(90)..]).copied();
                let mut waiting = Vec::new();
                let mut order = MoveOrder::new(&waiting, suggestion(), suggestion(), [None; 2]);
                let steps = std::iter::from_fn(|| order.next(&board, &history, &mut waiting));
                let given: Vec<_> = steps.map(|step| step.mv).collect();
                assert!(given.len() == legal.len() && legal.iter().all(|mv| given.contains(mv)), "{board:#}");
                let Some(&mv) = random.pick(&legal) else { break };
                board.play(mv);
            }
        }
    }
}
