//! Squares and sets of them, as one side sees them.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Square};

/// From 0 at the side's own end of the board.
pub fn rank(square: Square, us: Color) -> usize {
    square.rank().relative_to(us) as usize
}

/// From 0 at the nearer edge to 3.
pub fn file(square: Square) -> usize {
    (square.file() as usize).min(7 - square.file() as usize)
}

/// The steps that a king needs.
pub fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs().max((a.rank() as i32 - b.rank() as i32).abs())
}

pub fn size(squares: BitBoard) -> usize {
    squares.len() as usize
}

pub fn forward(squares: BitBoard, us: Color) -> BitBoard {
    BitBoard(if us == Color::White { squares.0 << 8 } else { squares.0 >> 8 })
}

pub fn beside(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1)
}

/// Every square that lies straight ahead of one of `squares`.
pub fn ahead(squares: BitBoard, us: Color) -> BitBoard {
    let spread =
        |bits: u64, shift: u32| bits | if us == Color::White { bits << shift } else { bits >> shift };
    BitBoard([8, 16, 32].into_iter().fold(forward(squares, us).0, spread))
}

/// The squares of the same colour as `square`.
pub fn same_colour(square: Square) -> BitBoard {
    if BitBoard::DARK_SQUARES.has(square) { BitBoard::DARK_SQUARES } else { BitBoard::LIGHT_SQUARES }
}

pub fn pawn_attacks(board: &Board, us: Color) -> BitBoard {
    beside(forward(board.colored_pieces(us, Piece::Pawn), us))
}

/// The front pawns of their files that no pawn can stop.
pub fn passed_pawns(board: &Board, us: Color) -> BitBoard {
    let (own, stopped) =
        (board.colored_pieces(us, Piece::Pawn), ahead(board.colored_pieces(!us, Piece::Pawn), !us));
    own - stopped - beside(stopped) - ahead(own, !us)
}

/// A side's knights, bishops, rooks and queens.
pub fn pieces(board: &Board, us: Color) -> BitBoard {
    board.colors(us) - board.pieces(Piece::Pawn) - board.pieces(Piece::King)
}
