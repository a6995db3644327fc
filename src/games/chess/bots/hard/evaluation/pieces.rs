//! Finds the cases of each knight, bishop, rook and queen, and the squares that a side attacks.

use cozy_chess::{BitBoard, Board, Color, File, Piece, Square, get_king_moves};

use super::squares::{ahead, beside, distance, forward, pawn_attacks, rank, same_colour, size};
use super::terms::{Cases, Term};
use crate::games::chess::bots::hard::exchange::attacks;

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

/// The two kings as one side sees them. The worth of a piece's square depends on where they stand.
pub struct Kings {
    us: Color,
    pub own: Square,
    pub other: Square,
}

impl Kings {
    #[inline]
    pub fn new(board: &Board, us: Color) -> Self {
        Self { us, own: board.king(us), other: board.king(!us) }
    }

    #[inline(always)]
    pub fn place(&self, piece: Piece, square: Square, cases: &mut Cases) {
        let [own_wing, other_wing] = [self.own, self.other].map(|king| usize::from(king.file() > File::D));
        let (rank, file) = (rank(square, self.us), square.file() as usize);
        let ranks_to_king = (self::rank(self.other, self.us) + 3).saturating_sub(rank);
        cases.add(Term::Place, [piece as usize, own_wing ^ other_wing, rank, file ^ (7 * own_wing)]);
        cases.add(
            Term::FromOtherKing,
            [piece as usize, file.abs_diff(self.other.file() as usize), ranks_to_king],
        );
    }
}

/// The squares around the king of `side`, and the row before those.
pub fn king_zone(board: &Board, side: Color) -> BitBoard {
    let around = get_king_moves(board.king(side));
    around | forward(around, side)
}

/// What one side's pieces have in common.
struct Survey<'a> {
    board: &'a Board,
    kings: Kings,
    blocked_pawns: BitBoard,
    /// The squares that count as mobility.
    safe: BitBoard,
    zone: BitBoard,
    found: Attacks,
}

pub fn find(board: &Board, us: Color, cases: &mut Cases) -> Attacks {
    let (none, kings) = (BitBoard::EMPTY, Kings::new(board, us));
    let mut found = Attacks { by_piece: [none; Piece::NUM], all: none, twice: none, king_attackers: 0 };
    found.add(Piece::Pawn, pawn_attacks(board, us));
    found.add(Piece::King, get_king_moves(kings.own));
    let blocked_pawns = board.colored_pieces(us, Piece::Pawn) & forward(board.occupied(), !us);
    let safe = !(pawn_attacks(board, !us) | blocked_pawns | kings.own.bitboard());
    let mut survey = Survey { board, kings, blocked_pawns, safe, zone: king_zone(board, !us), found };
    let counts = [
        survey.find_each(Piece::Knight, cases),
        survey.find_each(Piece::Bishop, cases),
        survey.find_each(Piece::Rook, cases),
        survey.find_each(Piece::Queen, cases),
    ];
    cases.add(Term::Pieces, counts);
    let (rights, bishops) = (board.castle_rights(us), board.pieces(Piece::Bishop));
    let facts = [board.side_to_move() == us, rights.short.is_some(), rights.long.is_some()];
    cases.add(Term::Castling, facts.map(usize::from));
    let dark = bishops & BitBoard::DARK_SQUARES;
    let is_opposite = bishops & board.colors(us) == dark || bishops & board.colors(!us) == dark;
    cases.add_if(is_opposite & !dark.is_empty() & (dark != bishops), Term::OppositeBishops, [0]);
    survey.found
}

impl Survey<'_> {
    /// Returns the number of such pieces.
    #[inline(always)]
    fn find_each(&mut self, piece: Piece, cases: &mut Cases) -> usize {
        let (board, us, kind) = (self.board, self.kings.us, piece as usize - 1);
        let [pawns, other_pawns] = [us, !us].map(|side| board.colored_pieces(side, Piece::Pawn));
        // A bishop or a rook also acts through the pieces of its side that move along the same line.
        let partners = (board.pieces(Piece::Queen) | board.pieces(piece)) & board.colors(us);
        let mut count = 0;
        for square in board.colored_pieces(us, piece) {
            let reach = attacks(piece, us, square, board.occupied() - partners);
            let (mobility, in_zone) = (size(reach & self.safe), size(reach & self.zone));
            let mobility = if piece == Piece::Queen { mobility * 2 / 3 } else { mobility };
            count += 1;
            self.found.add(piece, reach);
            self.found.king_attackers += usize::from(in_zone > 0);
            self.kings.place(piece, square, cases);
            cases.add(Term::Mobility, [kind, mobility, distance(square, self.kings.own) as usize - 1]);
            cases.add_if(in_zone > 0, Term::KingZoneAttack, [kind, in_zone.saturating_sub(1)]);
            if matches!(piece, Piece::Knight | Piece::Bishop) {
                let is_outpost =
                    (3..6).contains(&rank(square, us)) & !beside(ahead(other_pawns, !us)).has(square);
                let is_guarded = self.found.by(Piece::Pawn).has(square);
                let is_behind = forward(board.pieces(Piece::Pawn), !us).has(square);
                cases.add(Term::Minor, [kind, is_outpost.into(), is_guarded.into(), is_behind.into()]);
            }
            if piece == Piece::Bishop {
                cases.add(
                    Term::BishopPawns,
                    [pawns, self.blocked_pawns].map(|set| size(set & same_colour(square))),
                );
            } else if piece == Piece::Rook {
                let file = square.file().bitboard();
                cases.add(
                    Term::RookFile,
                    [pawns, other_pawns, self.zone].map(|set| (!set.is_disjoint(file)).into()),
                );
            }
        }
        count
    }
}

pub fn has_bishop_pair(board: &Board, us: Color) -> bool {
    let bishops = board.colored_pieces(us, Piece::Bishop);
    !bishops.is_subset(BitBoard::DARK_SQUARES) && !bishops.is_subset(BitBoard::LIGHT_SQUARES)
}
