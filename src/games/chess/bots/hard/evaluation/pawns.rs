//! Finds the cases of the pawn structure and of the king's place behind it.

use cozy_chess::{BitBoard, Board, Color, Piece};

use super::pieces::Kings;
use super::squares::{ahead, beside, distance, file, forward, passed_pawns, pawn_attacks, rank};
use super::terms::{Cases, Term};

pub fn find_structure(board: &Board, us: Color, cases: &mut Cases) {
    let kings = Kings::new(board, us);
    let [own, other] = [us, !us].map(|side| board.colored_pieces(side, Piece::Pawn));
    let (guarded, opposed, doubled) = (pawn_attacks(board, us), ahead(other, !us), ahead(own, !us));
    let isolated = own - beside(own | ahead(own, us) | doubled);
    let backward = (own - beside(own | ahead(own, us))) & forward(pawn_attacks(board, !us) | other, !us);
    kings.place(Piece::King, kings.own, cases);
    cases.add(Term::PawnCount, [own.len() as usize]);
    for pawn in own {
        let is_in = |set: BitBoard| usize::from(set.has(pawn));
        // From worst to best: isolated, backward, without support, guarded, beside another pawn, and both of those.
        let support =
            2 - 2 * is_in(isolated) - is_in(backward - isolated) + is_in(guarded) + 2 * is_in(beside(own));
        let (rank, files) = (rank(pawn, us), (pawn.file() as usize).abs_diff(kings.own.file() as usize));
        kings.place(Piece::Pawn, pawn, cases);
        cases.add(Term::Pawn, [support, is_in(opposed), is_in(doubled), rank - 1]);
        cases.add(Term::FromOwnKing, [files, (rank + 2).saturating_sub(self::rank(kings.own, us))]);
    }
    for next in forward(passed_pawns(board, us), us) {
        for (side, king) in [kings.own, kings.other].into_iter().enumerate() {
            cases.add(Term::PassedKing, [side, rank(next, us) - 2, distance(king, next) as usize]);
        }
    }
}

pub fn find_shelter(board: &Board, us: Color, cases: &mut Cases) {
    let king = board.king(us).bitboard();
    for square in king | beside(king) {
        let way = square.bitboard() | ahead(square.bitboard(), us);
        // No pawn stands on rank 0, so that means none.
        let [own, other] = [us, !us].map(|side| {
            let pawns = way & board.colored_pieces(side, Piece::Pawn);
            pawns.iter().map(|pawn| rank(pawn, us)).min().unwrap_or(0)
        });
        cases.add(Term::Shelter, [file(square), own, other]);
    }
}
