//! The things that the evaluation counts. A term has one or more cases, and each case has its own weights.

macro_rules! terms {
    ($($(#[$about:meta])* $name:ident[$cases:expr],)*) => {
        /// Ranks count from a side's own end of the board, and files from the nearer edge.
        #[derive(Clone, Copy, Debug)]
        pub enum Term {
            $($(#[$about])* $name,)*
        }

        /// Each term, with its number of cases.
        pub const TERMS: &[(Term, usize)] = &[$((Term::$name, $cases),)*];
    };
}

terms! {
    /// By piece.
    Material[5],
    /// By piece and rank.
    PieceRank[6 * 8],
    /// By piece and file.
    PieceFile[6 * 4],
    /// By rank, and by file from the edge that is nearer to its king.
    PawnSquare[8 * 8],
    /// By piece from the knight on, rank and file.
    PieceSquare[4 * 8 * 4],
    /// By rank and file.
    KingSquare[8 * 4],
    /// Each safe square that a piece reaches, by piece from the knight on.
    Mobility[4],
    /// By piece from the knight on, and by its safe squares if they are fewer than five.
    LowMobility[4 * 5],
    /// Each step between a piece and its own king, by piece from the knight on.
    OwnKingDistance[4],
    /// The same for the other king.
    OtherKingDistance[4],
    /// Each own pawn for each piece, by piece from the knight on.
    PawnsWithPiece[4],
    BishopPair[1],
    /// Each own pawn on the colour of a bishop, and each of those that is blocked.
    BishopPawns[2],
    /// A knight or a bishop that no pawn can drive away, by whether a pawn guards it.
    Outpost[2 * 2],
    /// A knight or a bishop just behind a pawn.
    BehindPawn[2],
    /// A rook on a file without own pawns, by whether the other side has one there.
    RookFile[2],
    /// Each right to castle.
    CastlingRight[1],
    Turn[1],
    DoubledPawn[1],
    /// By whether no pawn of the other side is ahead on its file.
    IsolatedPawn[2],
    /// A pawn behind its neighbours that cannot advance safely, with the same cases.
    BackwardPawn[2],
    /// A pawn beside another, by rank.
    PawnPair[8],
    /// A pawn that another guards, by rank.
    GuardedPawn[8],
    /// A pawn with no pawn of the other side ahead on its file, by rank.
    FreePawn[8],
    /// Each step between the king and the nearest pawn of its own side, and of the other side.
    PawnDistance[2],
    /// By rank.
    PassedPawn[8],
    /// Each step between its own king and the square before a passed pawn, by rank.
    PassedOwnKing[8],
    /// The same for the other king.
    PassedOtherKing[8],
    /// A passed pawn with something on the square before it, by rank.
    PassedBlocked[8],
    /// A passed pawn that can step forward unattacked, by rank.
    PassedSafeStep[8],
    /// A passed pawn whose whole way is free and unattacked, by rank.
    PassedSafeWay[8],
    /// A passed pawn that the other king cannot catch, when that side has no pieces.
    PassedUnstoppable[1],
    /// A rook behind a passed pawn, by whether it is the other side's.
    PassedRook[2],
    /// The nearest own pawn on the king's file or on one beside it, by that and by its rank. Rank 0 means none.
    Shelter[2 * 8],
    /// The nearest pawn of the other side on those files, by whether it is blocked and by its rank.
    Storm[2 * 8],
    /// Each attack on a square around the other king, by piece from the knight on.
    KingZoneAttack[4],
    /// How many pieces attack those squares, by whether the side has a queen.
    KingAttackers[2 * 5],
    /// How many of those squares are attacked and have no guard but the king or queen, with the same cases.
    WeakKingSquares[2 * 5],
    /// A check from a safe square is possible, by piece from the knight on.
    SafeCheck[4],
    /// The same from a guarded square.
    UnsafeCheck[4],
    /// The square of a sum of all such signs of an attack, by whether the side has a queen.
    KingDanger[2],
    /// Each square that both sides attack and no pawn of the other side guards.
    ContestedSquare[1],
    /// A knight, or a bishop or rook, can attack the other queen from a safe square.
    QueenThreat[2],
    /// Each piece that a pawn attacks, by that piece.
    PawnThreat[5],
    /// The same for knights and bishops, against pieces that no pawn guards or that are worth more.
    MinorThreat[5],
    RookThreat[5],
    /// Each attacked pawn, and each other attacked piece, that has no guard.
    Hanging[2],
    /// Each piece that a pawn can attack by one safe step.
    PawnStepThreat[1],
}

/// Where the cases of each term start in the list of all cases, followed by the end of that list.
const STARTS: [usize; TERMS.len() + 1] = {
    let (mut starts, mut place) = ([0; TERMS.len() + 1], 0);
    while place < TERMS.len() {
        starts[place + 1] = starts[place] + TERMS[place].1;
        place += 1;
    }
    starts
};

pub const CASES: usize = STARTS[TERMS.len()];

impl Term {
    #[inline]
    pub fn start(self) -> usize {
        STARTS[self as usize]
    }
}

/// Takes the counts of one side. The search adds up their weights, and the program that fits those keeps the counts.
pub trait Tally {
    fn add(&mut self, term: Term, case: usize, count: i32);

    #[inline]
    fn one(&mut self, term: Term, case: usize) {
        self.add(term, case, 1);
    }

    #[inline]
    fn one_if(&mut self, holds: bool, term: Term, case: usize) {
        self.add(term, case, holds.into());
    }
}
