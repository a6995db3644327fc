//! Finds what a side threatens: to win material, to attack the king, and to promote.

use cozy_chess::{
    BitBoard, Board, Color, File, Piece, Rank, Square, get_between_rays, get_bishop_moves, get_bishop_rays,
    get_knight_moves, get_rook_moves, get_rook_rays,
};

use super::pieces::{Attacks, king_zone};
use super::squares::{ahead, beside, distance, forward, passed_pawns, pieces, rank, size};
use super::terms::{Cases, Term};

/// The sixteen squares from c3 to f6.
const CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);
const QUEEN_WING: BitBoard = BitBoard(0x0f0f_0f0f_0f0f_0f0f);
const WHITE_HALF: BitBoard = BitBoard(0xffff_ffff);

/// One side, with what it attacks and what the other side attacks.
pub struct Attacker<'a> {
    pub board: &'a Board,
    pub us: Color,
    pub own: &'a Attacks,
    pub other: &'a Attacks,
}

impl Attacker<'_> {
    pub fn find(&self, cases: &mut Cases) {
        self.find_threats(cases);
        self.find_later_threats(cases);
        self.find_king_attack(cases);
        self.find_pins(cases);
        self.find_promotions(cases);
    }

    fn turn(&self) -> usize {
        usize::from(self.board.side_to_move() == self.us)
    }

    fn other_half(&self) -> BitBoard {
        if self.us == Color::White { !WHITE_HALF } else { WHITE_HALF }
    }

    fn find_threats(&self, cases: &mut Cases) {
        let Self { board, us, own, other } = *self;
        let by_minors = own.by(Piece::Pawn) | own.by(Piece::Knight) | own.by(Piece::Bishop);
        let by_rooks = by_minors | own.by(Piece::Rook);
        let attackers = [own.by(Piece::Pawn), by_minors, by_rooks, by_rooks | own.by(Piece::Queen)];
        // A guard is missing, outnumbered, a piece, or a pawn.
        let by_pawns = other.by(Piece::Pawn);
        let guards = [other.all, (other.all - (own.twice - other.twice)) | by_pawns, by_pawns];
        for square in (board.colors(!us) - board.pieces(Piece::King)) & own.all {
            let holding =
                |sets: &[BitBoard]| sets.iter().map(|set| usize::from(set.has(square))).sum::<usize>();
            let answers = [self.turn(), kind_on(board, square), 4 - holding(&attackers), holding(&guards)];
            cases.add(Term::Threat, answers);
        }
    }

    fn find_later_threats(&self, cases: &mut Cases) {
        let Self { board, us, own, other } = *self;
        let steps = forward(board.colored_pieces(us, Piece::Pawn), us) - board.occupied();
        let safe_steps = (steps - other.by(Piece::Pawn)) & (own.all | !other.all);
        let targets = [!other.all, beside(forward(safe_steps, us))].map(|set| size(set & pieces(board, !us)));
        cases.add(Term::Targets, [self.turn(), targets[0], targets[1]]);
        let controlled = own.all - other.by(Piece::Pawn) - (other.twice - own.twice);
        cases.add(Term::Control, [size(controlled & self.other_half()) / 2, size(controlled & CENTRE) / 3]);
        if let Some(queen) = board.colored_pieces(!us, Piece::Queen).next_square() {
            let safe = !(board.colors(us) | other.by(Piece::Pawn) | other.twice);
            let by_lines = get_bishop_moves(queen, board.occupied()) & own.by(Piece::Bishop)
                | get_rook_moves(queen, board.occupied()) & own.by(Piece::Rook);
            let [knight, line] = [get_knight_moves(queen) & own.by(Piece::Knight), by_lines & own.twice]
                .map(|squares| usize::from(!squares.is_disjoint(safe)));
            cases.add(Term::QueenThreat, [self.turn(), knight, line]);
        }
    }

    fn find_king_attack(&self, cases: &mut Cases) {
        let Self { board, us, own, other } = *self;
        let (king, queen) =
            (board.king(!us), usize::from(!board.colored_pieces(us, Piece::Queen).is_empty()));
        let weak = (own.all - other.twice) & (!other.all | other.by(Piece::King) | other.by(Piece::Queen));
        let (zone, around) = (king_zone(board, !us), other.by(Piece::King));
        let (weak_squares, attacked) = (size(weak & zone).min(4), size(around & own.all));
        cases.add(Term::KingAttackers, [queen, own.king_attackers, weak_squares]);
        cases.add(Term::KingMoves, [queen, size(around - own.all - board.colors(!us)), attacked]);
        let quarter = self.other_half() & if king.file() > File::D { !QUEEN_WING } else { QUEEN_WING };
        // Both sets lie in one half of the board, so one count serves for both.
        let pressure = |side: &Attacks| size(side.all & quarter | (side.twice & quarter).flip_ranks());
        cases.add(Term::KingQuarter, [pressure(own) / 2, pressure(other).saturating_sub(8) / 3]);
        let (diagonals, lines) =
            (get_bishop_moves(king, board.occupied()), get_rook_moves(king, board.occupied()));
        cases.add(Term::KingLines, [queen, size((diagonals | lines) - board.colors(!us)) / 2]);
        let safe = !other.all | weak & own.twice;
        let mut danger = 2 * own.king_attackers + weak_squares + attacked;
        for (piece, squares) in [
            (Piece::Knight, get_knight_moves(king)),
            (Piece::Bishop, diagonals),
            (Piece::Rook, lines),
            (Piece::Queen, diagonals | lines),
        ] {
            let checks = (squares & own.by(piece)) - board.colors(us);
            let is_safe = usize::from(!checks.is_disjoint(safe));
            cases.add_if(!checks.is_empty(), Term::Check, [self.turn(), piece as usize - 1, is_safe]);
            danger += 2 * is_safe + usize::from(!checks.is_empty());
        }
        cases.add(Term::KingDanger, [queen, danger * 2 / 3]);
    }

    fn find_pins(&self, cases: &mut Cases) {
        let (board, king, queens) = (self.board, self.board.king(!self.us), self.board.pieces(Piece::Queen));
        let in_line = get_bishop_rays(king) & (board.pieces(Piece::Bishop) | queens)
            | get_rook_rays(king) & (board.pieces(Piece::Rook) | queens);
        for square in in_line & board.colors(self.us) {
            let between = get_between_rays(square, king) & board.occupied();
            if let Some(blocker) = between.next_square().filter(|first| first.bitboard() == between) {
                cases.add(
                    Term::Pin,
                    [self.turn(), board.colors(self.us).has(blocker).into(), kind_on(board, blocker)],
                );
            }
        }
    }

    fn find_promotions(&self, cases: &mut Cases) {
        let Self { board, us, own, other } = *self;
        for pawn in passed_pawns(board, us) {
            let (next, way) = (forward(pawn.bitboard(), us), ahead(pawn.bitboard(), us));
            let (rank, obstacles) = (rank(pawn, us), board.occupied() | other.all);
            let goal = Square::new(pawn.file(), Rank::Eighth.relative_to(us));
            let outruns_king = distance(board.king(!us), goal) as usize + self.turn() > (8 - rank).min(6);
            let freedom = [
                next.is_disjoint(board.occupied()),
                next.is_disjoint(board.occupied() | (other.all - own.all)),
                way.is_disjoint(obstacles),
                way.is_disjoint(board.occupied()) & outruns_king & pieces(board, !us).is_empty(),
            ];
            let rooks = ahead(pawn.bitboard(), !us) & board.pieces(Piece::Rook);
            let rook = usize::from(!rooks.is_empty()) + usize::from(!rooks.is_disjoint(board.colors(us)));
            let freedom = freedom.iter().rposition(|&holds| holds).map_or(0, |last| last + 1);
            cases.add(Term::PassedWay, [self.turn(), rank - 1, freedom, rook]);
        }
    }
}

/// The number of the piece on `square`. It takes no branches, unlike `Board::piece_on`.
fn kind_on(board: &Board, square: Square) -> usize {
    Piece::ALL.into_iter().map(|piece| piece as usize * usize::from(board.pieces(piece).has(square))).sum()
}
