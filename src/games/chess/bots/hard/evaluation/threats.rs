//! Counts what a side threatens: to win material, to attack the king, and to promote.

use cozy_chess::{Board, Color, Piece, Rank, Square, get_bishop_moves, get_knight_moves, get_rook_moves};

use super::pieces::{Attacks, king_zone};
use super::squares::{ahead, beside, distance, forward, passed_pawns, pieces, rank, size};
use super::terms::{Tally, Term};

pub fn count_on_pieces(board: &Board, us: Color, own: &Attacks, other: &Attacks, tally: &mut impl Tally) {
    let by_minors = own.by(Piece::Knight) | own.by(Piece::Bishop);
    for square in (board.colors(!us) - board.pieces(Piece::King)) & own.all {
        let Some(victim) = board.piece_on(square) else { continue };
        let (case, is_loose) = (victim as usize, !other.by(Piece::Pawn).has(square));
        tally.one_if(own.by(Piece::Pawn).has(square), Term::PawnThreat, case);
        tally.one_if(by_minors.has(square) && (is_loose || victim > Piece::Bishop), Term::MinorThreat, case);
        tally.one_if(
            own.by(Piece::Rook).has(square) && (is_loose || victim > Piece::Rook),
            Term::RookThreat,
            case,
        );
        tally.one_if(!other.all.has(square), Term::Hanging, usize::from(victim != Piece::Pawn));
    }
    let steps = forward(board.colored_pieces(us, Piece::Pawn), us) - board.occupied();
    let safe_steps = (steps - other.by(Piece::Pawn)) & (own.all | !other.all);
    tally.add(Term::PawnStepThreat, 0, size(beside(forward(safe_steps, us)) & pieces(board, !us)));
    tally.add(Term::ContestedSquare, 0, size((own.all & other.all) - other.by(Piece::Pawn)));
    if let Some(queen) = board.colored_pieces(!us, Piece::Queen).next_square() {
        let safe = !(board.colors(us) | other.by(Piece::Pawn) | other.twice);
        let by_lines = get_bishop_moves(queen, board.occupied()) & own.by(Piece::Bishop)
            | get_rook_moves(queen, board.occupied()) & own.by(Piece::Rook);
        tally.one_if(
            !(get_knight_moves(queen) & own.by(Piece::Knight)).is_disjoint(safe),
            Term::QueenThreat,
            0,
        );
        tally.one_if(!(by_lines & own.twice).is_disjoint(safe), Term::QueenThreat, 1);
    }
}

pub fn count_on_king(board: &Board, us: Color, own: &Attacks, other: &Attacks, tally: &mut impl Tally) {
    let (king, with_queen) =
        (board.king(!us), usize::from(!board.colored_pieces(us, Piece::Queen).is_empty()));
    let weak = (own.all - other.twice) & (!other.all | other.by(Piece::King) | other.by(Piece::Queen));
    tally.one(Term::KingAttackers, with_queen * 5 + own.king_attackers.min(4));
    let (zone, around) = (king_zone(board, !us), other.by(Piece::King));
    let weak_squares = size(weak & zone).min(4);
    tally.one(Term::WeakKingSquares, with_queen * 5 + weak_squares as usize);
    let cover = size(zone & board.colored_pieces(!us, Piece::Pawn)).min(3);
    let mut danger = 2 * own.king_attackers as i32 + weak_squares + size(around & own.all) - cover;
    let safe = !other.all | weak & own.twice;
    let (diagonals, lines) =
        (get_bishop_moves(king, board.occupied()), get_rook_moves(king, board.occupied()));
    let checking_squares = [
        (Piece::Knight, get_knight_moves(king)),
        (Piece::Bishop, diagonals),
        (Piece::Rook, lines),
        (Piece::Queen, diagonals | lines),
    ];
    for (kind, (piece, squares)) in checking_squares.into_iter().enumerate() {
        let checks = (squares & own.by(piece)) - board.colors(us);
        tally.one_if(!checks.is_disjoint(safe), Term::SafeCheck, kind);
        tally.one_if(!checks.is_subset(safe), Term::UnsafeCheck, kind);
        danger += 2 * i32::from(!checks.is_disjoint(safe)) + i32::from(!checks.is_empty());
    }
    tally.add(Term::KingDanger, with_queen, danger.clamp(0, 20).pow(2) / 8);
}

pub fn count_promotions(board: &Board, us: Color, other: &Attacks, tally: &mut impl Tally) {
    let mut is_unstoppable = false;
    for pawn in passed_pawns(board, us) {
        let (rank, next, way) = (rank(pawn, us), forward(pawn.bitboard(), us), ahead(pawn.bitboard(), us));
        let obstacles = board.occupied() | other.all;
        tally.one_if(!next.is_disjoint(board.occupied()), Term::PassedBlocked, rank);
        tally.one_if(next.is_disjoint(obstacles), Term::PassedSafeStep, rank);
        tally.one_if(way.is_disjoint(obstacles), Term::PassedSafeWay, rank);
        let rooks = ahead(pawn.bitboard(), !us) & board.pieces(Piece::Rook);
        tally.one_if(!rooks.is_empty(), Term::PassedRook, usize::from(rooks.is_disjoint(board.colors(us))));
        if pieces(board, !us).is_empty() && way.is_disjoint(board.occupied()) {
            let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(us));
            let king_steps = distance(board.king(!us), goal) - i32::from(board.side_to_move() != us);
            is_unstoppable |= king_steps > size(way).min(5);
        }
    }
    tally.one_if(is_unstoppable, Term::PassedUnstoppable, 0);
}
