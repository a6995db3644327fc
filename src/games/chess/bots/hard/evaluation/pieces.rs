//! Counts the terms of each knight, bishop, rook and queen, and finds the squares that a side attacks.

use cozy_chess::{BitBoard, Board, Color, Piece, get_king_moves};

use super::squares::{ahead, beside, distance, file, forward, pawn_attacks, rank, same_colour, size};
use super::terms::{Tally, Term};
use crate::games::chess::bots::hard::exchange::attacks;

/// By piece from the knight on. Mobility counts from these, so that it does not stand in for the piece itself.
const USUAL_MOBILITY: [i32; 4] = [4, 6, 7, 13];

pub struct Attacks {
    by_piece: [BitBoard; Piece::NUM],
    pub all: BitBoard,
    pub twice: BitBoard,
    /// How many pieces attack a square around the other king.
    pub king_attackers: usize,
}

impl Attacks {
    pub fn by(&self, piece: Piece) -> BitBoard {
        self.by_piece[piece as usize]
    }

    fn add(&mut self, piece: Piece, squares: BitBoard) {
        self.by_piece[piece as usize] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

/// The squares around the king of `side`, and the row before those.
pub fn king_zone(board: &Board, side: Color) -> BitBoard {
    let around = get_king_moves(board.king(side));
    around | forward(around, side)
}

pub fn count(board: &Board, us: Color, tally: &mut impl Tally) -> Attacks {
    let none = BitBoard::EMPTY;
    let mut found = Attacks { by_piece: [none; Piece::NUM], all: none, twice: none, king_attackers: 0 };
    let [king, other_king] = [us, !us].map(|side| board.king(side));
    found.add(Piece::Pawn, pawn_attacks(board, us));
    found.add(Piece::King, get_king_moves(king));
    let [pawns, other_pawns] = [us, !us].map(|side| board.colored_pieces(side, Piece::Pawn));
    let blocked = pawns & forward(board.occupied(), !us);
    let safe = !(pawn_attacks(board, !us) | blocked | king.bitboard());
    let (zone, extra_pawns) = (king_zone(board, !us), size(pawns) - 5);
    let outposts = !beside(ahead(other_pawns, !us));
    for (kind, piece) in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen].into_iter().enumerate() {
        // A bishop or a rook also acts through the pieces of its side that move along the same line.
        let partners = (board.pieces(Piece::Queen) | board.pieces(piece)) & board.colors(us);
        for square in board.colored_pieces(us, piece) {
            let reach = attacks(piece, us, square, board.occupied() - partners);
            let (rank, mobility) = (rank(square, us), size(reach & safe));
            found.add(piece, reach);
            tally.one(Term::Material, piece as usize);
            tally.one(Term::PieceRank, piece as usize * 8 + rank);
            tally.one(Term::PieceFile, piece as usize * 4 + file(square));
            tally.one(Term::PieceSquare, kind * 32 + rank * 4 + file(square));
            tally.add(Term::Mobility, kind, mobility - USUAL_MOBILITY[kind]);
            tally.one_if(mobility < 5, Term::LowMobility, kind * 5 + mobility.min(4) as usize);
            tally.add(Term::OwnKingDistance, kind, distance(square, king) - 3);
            tally.add(Term::OtherKingDistance, kind, distance(square, other_king) - 5);
            tally.add(Term::PawnsWithPiece, kind, extra_pawns);
            if !reach.is_disjoint(zone) {
                found.king_attackers += 1;
                tally.add(Term::KingZoneAttack, kind, size(reach & zone));
            }
            if matches!(piece, Piece::Knight | Piece::Bishop) {
                let is_guarded = usize::from(found.by(Piece::Pawn).has(square));
                tally.one_if(
                    (3..6).contains(&rank) && outposts.has(square),
                    Term::Outpost,
                    kind * 2 + is_guarded,
                );
                tally.one_if(forward(board.pieces(Piece::Pawn), !us).has(square), Term::BehindPawn, kind);
            }
            if piece == Piece::Bishop {
                tally.add(Term::BishopPawns, 0, size(pawns & same_colour(square)) - 2);
                tally.add(Term::BishopPawns, 1, size(blocked & same_colour(square)));
            } else if piece == Piece::Rook {
                let [is_open, is_clear] =
                    [pawns, other_pawns].map(|set| set.is_disjoint(square.file().bitboard()));
                tally.one_if(is_open, Term::RookFile, usize::from(!is_clear));
            }
        }
    }
    let rights = board.castle_rights(us);
    tally.one_if(has_bishop_pair(board, us), Term::BishopPair, 0);
    tally.add(Term::CastlingRight, 0, i32::from(rights.short.is_some()) + i32::from(rights.long.is_some()));
    found
}

pub fn has_bishop_pair(board: &Board, us: Color) -> bool {
    let bishops = board.colored_pieces(us, Piece::Bishop);
    !bishops.is_subset(BitBoard::DARK_SQUARES) && !bishops.is_subset(BitBoard::LIGHT_SQUARES)
}
