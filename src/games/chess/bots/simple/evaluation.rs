//! Judges a quiet position by material, activity, pawns and kings, in centipawns.

use cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};

/// The `phase` of the starting position.
const FULL_PHASE: i32 = 24;

pub fn value(piece: Piece) -> i32 {
    [100, 310, 325, 500, 950, 0][piece as usize]
}

/// The score is from the view of the side to move.
pub fn evaluate(board: &Board) -> i32 {
    let (us, phase) = (board.side_to_move(), phase(board));
    let lead = side(board, us, phase) - side(board, !us, phase);
    let leader = if lead > 0 { us } else { !us };
    // One minor piece cannot force a mate.
    let cannot_win = (board.colors(leader) - minors(board)).len() == 1 && board.colors(leader).len() <= 2;
    if cannot_win { 0 } else { lead }
}

fn minors(board: &Board) -> BitBoard {
    board.pieces(Piece::Knight) | board.pieces(Piece::Bishop)
}

fn phase(board: &Board) -> i32 {
    let weight =
        minors(board).len() + 2 * board.pieces(Piece::Rook).len() + 4 * board.pieces(Piece::Queen).len();
    (weight as i32).min(FULL_PHASE)
}

/// This ranges from 0 in a corner to 6 in the middle.
fn centrality(square: Square) -> i32 {
    let inward = |line: i32| line.min(7 - line);
    inward(square.file() as i32) + inward(square.rank() as i32)
}

fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs() + (a.rank() as i32 - b.rank() as i32).abs()
}

fn side(board: &Board, us: Color, phase: i32) -> i32 {
    let (own, all, pawns) = (board.colors(us), board.occupied(), board.colored_pieces(us, Piece::Pawn));
    let blend = |early: i32, late: i32| (early * phase + late * (FULL_PHASE - phase)) / FULL_PHASE;
    let reach = |moves: BitBoard| (moves - own).len() as i32;
    let mut score = if board.colored_pieces(us, Piece::Bishop).len() > 1 { 30 } else { 0 };
    for piece in Piece::ALL {
        for square in board.colored_pieces(us, piece) {
            let (advance, file) = (square.rank().relative_to(us) as i32, square.file());
            let at_home = i32::from(advance == 0);
            score += value(piece)
                + match piece {
                    Piece::Pawn => {
                        let stoppers =
                            board.colored_pieces(!us, Piece::Pawn) & (file.bitboard() | file.adjacent());
                        let is_passed =
                            stoppers.iter().all(|other| other.rank().relative_to(us) as i32 <= advance);
                        let run = if is_passed { advance * advance } else { 0 };
                        let weakness = i32::from(pawns.is_disjoint(file.adjacent()))
                            + i32::from((pawns & file.bitboard()).len() > 1);
                        blend(4 * centrality(square) + run, 4 * advance + 3 * run) - 12 * weakness
                    }
                    Piece::Knight => {
                        6 * centrality(square) + 2 * reach(get_knight_moves(square)) - 10 * at_home - 20
                    }
                    Piece::Bishop => 4 * reach(get_bishop_moves(square, all)) - 10 * at_home - 15,
                    Piece::Rook => {
                        2 * reach(get_rook_moves(square, all))
                            + 15 * i32::from(pawns.is_disjoint(file.bitboard()))
                    }
                    Piece::Queen => reach(get_bishop_moves(square, all) | get_rook_moves(square, all)),
                    Piece::King => {
                        let shelter = (get_king_moves(square) & pawns).len() as i32;
                        blend(12 * shelter - 12 * centrality(square) - 15 * advance, 10 * centrality(square))
                    }
                };
        }
    }
    // A bare king is mated at the edge, with the other king close by.
    if board.colors(!us).len() == 1 {
        score += 8 * (14 - distance(board.king(us), board.king(!us))) - 10 * centrality(board.king(!us));
    }
    score
}
