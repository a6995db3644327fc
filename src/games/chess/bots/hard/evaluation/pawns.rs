//! Counts the terms of the pawn structure and of the king's place behind it.

use cozy_chess::{BitBoard, Board, Color, File, Piece};

use super::squares::{ahead, beside, distance, file, forward, passed_pawns, pawn_attacks, rank};
use super::terms::{Tally, Term};

pub fn count_structure(board: &Board, us: Color, tally: &mut impl Tally) {
    let [own, other] = [us, !us].map(|side| board.colored_pieces(side, Piece::Pawn));
    let (guarded, opposed, doubled) = (pawn_attacks(board, us), ahead(other, !us), ahead(own, !us));
    let unsupported = own - beside(own | ahead(own, us));
    let backward = unsupported & forward(pawn_attacks(board, !us) | other, !us);
    let mirror = if board.king(us).file() > File::D { 7 } else { 0 };
    for pawn in own {
        let (rank, is_open) = (rank(pawn, us), usize::from(!opposed.has(pawn)));
        let is_isolated = own.is_disjoint(pawn.file().adjacent());
        tally.one(Term::Material, 0);
        tally.one(Term::PieceRank, rank);
        tally.one(Term::PieceFile, file(pawn));
        tally.one(Term::PawnSquare, rank * 8 + (pawn.file() as usize ^ mirror));
        tally.one_if(!opposed.has(pawn), Term::FreePawn, rank);
        tally.one_if(doubled.has(pawn), Term::DoubledPawn, 0);
        tally.one_if(is_isolated, Term::IsolatedPawn, is_open);
        tally.one_if(!is_isolated && backward.has(pawn), Term::BackwardPawn, is_open);
        tally.one_if(beside(own).has(pawn), Term::PawnPair, rank);
        tally.one_if(guarded.has(pawn), Term::GuardedPawn, rank);
    }
    for next in forward(passed_pawns(board, us), us) {
        let rank = rank(next, us) - 1;
        tally.one(Term::PassedPawn, rank);
        // The distances count from an ordinary one, so that they do not stand in for the pawn itself.
        tally.add(Term::PassedOwnKing, rank, distance(board.king(us), next).min(5) - 3);
        tally.add(Term::PassedOtherKing, rank, distance(board.king(!us), next).min(5) - 3);
    }
}

pub fn count_shelter(board: &Board, us: Color, tally: &mut impl Tally) {
    let king = board.king(us);
    tally.one(Term::PieceRank, Piece::King as usize * 8 + rank(king, us));
    tally.one(Term::PieceFile, Piece::King as usize * 4 + file(king));
    tally.one(Term::KingSquare, rank(king, us) * 4 + file(king));
    for (case, side) in [us, !us].into_iter().enumerate() {
        let nearest = board.colored_pieces(side, Piece::Pawn).iter().map(|pawn| distance(king, pawn)).min();
        tally.add(Term::PawnDistance, case, nearest.map_or(0, |steps| steps - 2));
    }
    for square in king.bitboard() | beside(king.bitboard()) {
        let way: BitBoard = square.bitboard() | ahead(square.bitboard(), us);
        let [own, other] = [us, !us].map(|side| {
            (way & board.colored_pieces(side, Piece::Pawn))
                .iter()
                .map(|pawn| rank(pawn, us))
                .min()
                .unwrap_or(0)
        });
        tally.one(Term::Shelter, usize::from(square != king) * 8 + own);
        tally.one(Term::Storm, usize::from(own > 0 && other == own + 1) * 8 + other);
    }
}
