//! The material that a move wins, at once and after all the captures on its square.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

pub fn value(piece: Piece) -> i32 {
    [100, 325, 325, 500, 975, 0][piece as usize]
}

/// The squares on which a move of this `piece` captures or promotes.
pub fn gaining_squares(board: &Board, piece: Piece) -> BitBoard {
    let us = board.side_to_move();
    if piece != Piece::Pawn {
        return board.colors(!us);
    }
    let en_passant = board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(us)).bitboard());
    board.colors(!us) | Rank::Eighth.relative_to(us).bitboard() | en_passant.unwrap_or(BitBoard::EMPTY)
}

/// A legal move, with what the search often asks about it.
#[derive(Clone, Copy)]
pub struct Step {
    pub mv: Move,
    pub piece: Piece,
    /// It neither captures nor promotes.
    pub is_quiet: bool,
}

impl Step {
    pub fn new(board: &Board, mv: Move) -> Self {
        let piece = board.piece_on(mv.from).unwrap_or(Piece::King);
        Self { mv, piece, is_quiet: !gaining_squares(board, piece).has(mv.to) }
    }

    pub fn victim(self, board: &Board) -> Option<Piece> {
        let captures =
            !self.is_quiet && (self.piece != Piece::Pawn || self.mv.from.file() != self.mv.to.file());
        captures.then(|| board.piece_on(self.mv.to).unwrap_or(Piece::Pawn))
    }

    /// The material that it wins at once.
    pub fn gain(self, board: &Board) -> i32 {
        let promotion = self.mv.promotion.map_or(0, |piece| value(piece) - value(Piece::Pawn));
        self.victim(board).map_or(0, value) + promotion
    }

    /// Whether it wins at least `threshold`, if both sides go on capturing on its square for as long as that pays.
    pub fn wins_at_least(self, board: &Board, threshold: i32) -> bool {
        let (us, Move { from, to, promotion }) = (board.side_to_move(), self.mv);
        let surplus = self.gain(board) - threshold;
        // What the side that captured last has to spare, if it loses the piece that it captured with.
        let mut balance = surplus - value(promotion.unwrap_or(self.piece));
        if surplus < 0 || balance >= 0 {
            return surplus >= 0;
        }
        let (mut occupied, mut side) = (board.occupied() ^ from.bitboard(), !us);
        if self.piece == Piece::Pawn && !self.is_quiet && !occupied.has(to) {
            occupied -= Square::new(to.file(), from.rank()).bitboard();
        }
        while let Some((piece, square)) = cheapest_attacker(board, to, side, occupied) {
            occupied ^= square.bitboard();
            if piece == Piece::King && cheapest_attacker(board, to, !side, occupied).is_some() {
                break;
            }
            (side, balance) = (!side, -balance - 1 - value(piece));
            if balance >= 0 {
                break;
            }
        }
        side != us
    }

    /// Whether the piece itself attacks the other king afterwards.
    pub fn checks_directly(self, board: &Board) -> bool {
        let us = board.side_to_move();
        attacks(self.piece, us, self.mv.to, board.occupied()).has(board.king(!us))
    }
}

#[inline]
pub fn attacks(piece: Piece, side: Color, square: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(square, side),
        Piece::Knight => get_knight_moves(square),
        Piece::Bishop => get_bishop_moves(square, occupied),
        Piece::Rook => get_rook_moves(square, occupied),
        Piece::Queen => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
        Piece::King => get_king_moves(square),
    }
}

fn cheapest_attacker(
    board: &Board,
    target: Square,
    side: Color,
    occupied: BitBoard,
) -> Option<(Piece, Square)> {
    let own = board.colors(side) & occupied;
    Piece::ALL.into_iter().find_map(|piece| {
        Some((piece, (attacks(piece, !side, target, occupied) & own & board.pieces(piece)).next_square()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exchange_is_worth_what_best_play_on_its_square_gives() {
        for (fen, mv, worth) in [
            ("4k3/8/8/3p4/8/8/8/3QK3 w - - 0 1", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "d1d5", -875),
            // The second rook joins in from behind the first.
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
            // The king cannot take a guarded piece.
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - - 0 1", "d2d7", 100),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - - 0 1", "d2d7", -400),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6 0 1", "e5d6", 0),
            ("r3k3/2P5/8/8/8/8/8/4K3 w - - 0 1", "c7c8q", -100),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "c3d5", -325),
            ("4k2r/8/8/8/8/8/8/4K2R w K - 0 1", "e1h1", 0),
        ] {
            let board: Board = fen.parse().unwrap();
            let step = Step::new(&board, mv.parse().unwrap());
            assert!(step.wins_at_least(&board, worth) && !step.wins_at_least(&board, worth + 1), "{fen}");
        }
    }
}
