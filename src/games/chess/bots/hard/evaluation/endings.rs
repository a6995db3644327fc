//! What the network does not learn about endings: which leads do not win, and how a lone king is mated.

use cozy_chess::{Board, Color, File, Piece, Rank, Square};

use super::pieces::has_bishop_pair;
use super::squares::{ahead, distance, file, pieces, rank, same_colour, size};
use crate::games::chess::bots::hard::exchange::value;

/// The `scale` of a lead that counts in full.
pub const FULL_SCALE: i32 = 64;
/// A lone king against enough material to mate is worse off by this much than the material says.
const CERTAIN_WIN: i32 = 600;

/// Whether only the kings are left, with at most one knight or bishop.
pub fn is_dead_draw(board: &Board) -> bool {
    let can_win = board.pieces(Piece::Pawn) | board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    can_win.is_empty() && board.occupied().len() <= 3
}

/// The worth of a side's knights, bishops, rooks and queens.
fn force(board: &Board, us: Color) -> i32 {
    pieces(board, us).iter().filter_map(|square| board.piece_on(square)).map(value).sum()
}

/// White's score, if one king is alone and the other side's pieces can force mate. It grows as that king is driven
/// to a corner where it can be mated.
pub fn mating_score(board: &Board) -> Option<i32> {
    let us = Color::ALL.into_iter().find(|&us| board.colors(!us) == board.king(!us).bitboard())?;
    let own = |piece| board.colored_pieces(us, piece);
    let (king, lone_king) = (board.king(us), board.king(!us));
    let mates_anywhere = !(own(Piece::Rook) | own(Piece::Queen)).is_empty() || has_bishop_pair(board, us);
    let cornered = if mates_anywhere {
        20 * (6 - file(lone_king) - rank(lone_king, us).min(rank(lone_king, !us))) as i32
    } else {
        // Bishop and knight mate only in a corner of the bishop's colour. Those lie furthest from the other diagonal.
        let bishop = own(Piece::Bishop).next_square()?;
        let knight = own(Piece::Knight).next_square()?;
        let seen = if same_colour(bishop).has(Square::A1) { lone_king } else { lone_king.flip_file() };
        60 * (7 - seen.file() as i32 - seen.rank() as i32).abs() - 4 * distance(knight, lone_king)
    };
    let pawns: i32 =
        own(Piece::Pawn).iter().map(|pawn| value(Piece::Pawn) + 20 * rank(pawn, us) as i32).sum();
    let score = CERTAIN_WIN + force(board, us) * 3 / 2 + pawns + cornered - 20 * distance(king, lone_king);
    Some(if us == Color::White { score } else { -score })
}

/// How much of the `leader`'s lead counts, from 0 to `FULL_SCALE`.
pub fn scale(board: &Board, leader: Color) -> i32 {
    let (own, other) = (pieces(board, leader), pieces(board, !leader));
    let (pawns, bishops) = (board.colored_pieces(leader, Piece::Pawn), board.pieces(Piece::Bishop));
    if pawns.is_empty() {
        let (own_force, minor) = (force(board, leader), value(Piece::Knight));
        let cannot_mate =
            own_force <= minor || own_force == 2 * minor && own.is_subset(board.pieces(Piece::Knight));
        return match own_force - force(board, !leader) {
            _ if cannot_mate => 1,
            lead if lead <= minor => 12,
            _ => FULL_SCALE,
        };
    }
    if own.len() > 1 {
        FULL_SCALE
    } else if is_held_in_the_corner(board, leader) {
        2
    } else if own.is_empty() && other.is_empty() {
        let (way, is_alone) = (ahead(pawns, leader), board.pieces(Piece::Pawn).len() == 1);
        let king_leads = pawns.iter().all(|pawn| rank(board.king(leader), leader) > rank(pawn, leader));
        if is_alone && way.has(board.king(!leader)) && !king_leads { 12 } else { FULL_SCALE }
    } else if own | other == bishops
        && other.len() == 1
        && own.iter().any(|one| other.is_disjoint(same_colour(one)))
    {
        // Each side has one bishop, and they are on different colours.
        (16 + 5 * size(pawns) as i32).min(FULL_SCALE)
    } else if other.is_empty() {
        FULL_SCALE
    } else {
        (36 + 8 * size(pawns) as i32).min(FULL_SCALE)
    }
}

/// Whether the leader has only pawns on one edge file and bishops that miss its corner, where the other king waits.
fn is_held_in_the_corner(board: &Board, leader: Color) -> bool {
    [File::A, File::H].into_iter().any(|edge| {
        let corner = Square::new(edge, Rank::Eighth.relative_to(leader));
        board.colored_pieces(leader, Piece::Pawn).is_subset(edge.bitboard())
            && pieces(board, leader).is_subset(board.pieces(Piece::Bishop) - same_colour(corner))
            && distance(board.king(!leader), corner) <= 1
    })
}
