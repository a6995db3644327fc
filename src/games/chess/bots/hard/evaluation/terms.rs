//! The things that the evaluation looks for. A term asks one or more questions, and each set of answers is a case.

macro_rules! terms {
    ($($(#[$about:meta])* $name:ident[$($answers:literal),*],)*) => {
        /// Ranks count from a side's own end of the board. `turn` says whether the side is to move, and `queen`
        /// whether it has one.
        #[derive(Clone, Copy)]
        pub enum Term {
            $($(#[$about])* $name,)*
        }

        /// For each term, the number of answers to each of its questions.
        pub const SHAPES: &[&[usize]] = &[$(&[$($answers),*],)*];
    };
}

terms! {
    /// Each piece: its kind, whether the kings are on different wings, its rank, and its file from its king's edge.
    Place[6, 2, 8, 8],
    /// Each piece: its kind, and the files and ranks from it to the other king.
    FromOtherKing[6, 6, 10],
    /// Each pawn: the files and ranks from it to its own king.
    FromOwnKing[5, 7],
    PawnCount[9],
    /// Each pawn: how its neighbours support it, whether it is opposed, whether it is doubled, and its rank.
    Pawn[6, 2, 2, 6],
    /// Each passed pawn: which king is meant, the pawn's rank, and that king's steps to the square before it.
    PassedKing[2, 6, 7],
    /// Each passed pawn: `turn`, its rank, how free its way is, and whose rook is behind it.
    PassedWay[2, 6, 5, 3],
    /// The king's file and each beside it: its distance from the edge, and the rank of each side's nearest pawn.
    Shelter[4, 5, 6],
    /// The numbers of knights, bishops, rooks and queens.
    Pieces[3, 3, 3, 2],
    /// Each side has one bishop, and they are on different colours.
    OppositeBishops[1],
    /// `turn`, and the two rights to castle.
    Castling[2, 2, 2],
    /// Each piece from the knight on: its kind, its safe squares, and the steps to its king.
    Mobility[4, 15, 4],
    /// Each knight or bishop: its kind, whether it is on an outpost, is guarded by a pawn, and is behind a pawn.
    Minor[2, 2, 2, 2],
    /// Each bishop: the own pawns on its colour, and how many of those are blocked.
    BishopPawns[7, 4],
    /// Each rook: whether its file has an own pawn, has one of the other side, and is near the other king.
    RookFile[2, 2, 2],
    /// Each piece that attacks the squares around the other king: its kind, and the number of those squares.
    KingZoneAttack[4, 5],
    /// `queen`, the pieces that attack those squares, and the squares with no guard but the king or queen.
    KingAttackers[2, 5, 5],
    /// `queen`, and the other king's free squares and attacked squares.
    KingMoves[2, 5, 5],
    /// `queen`, and how far the lines from the other king are open.
    KingLines[2, 10],
    /// The attacks on the other king's quarter of the board, and the guards there.
    KingQuarter[8, 7],
    /// `queen`, and a sum of the signs of an attack.
    KingDanger[2, 16],
    /// Each kind of piece that can give check: `turn`, the kind, and whether it can do so from a safe square.
    Check[2, 4, 2],
    /// Each piece that alone stands between a line piece and the other king: `turn`, whose it is, and its kind.
    Pin[2, 2, 5],
    /// Each attacked piece of the other side: `turn`, its kind, its cheapest attacker, and how it is guarded.
    Threat[2, 5, 5, 4],
    /// `turn`, the other side's pieces without a guard, and those that a pawn can attack by one safe step.
    Targets[2, 4, 3],
    /// `turn`, and whether a knight, and a bishop or rook, can attack the other queen from a safe square.
    QueenThreat[2, 2, 2],
    /// The safe squares that the side attacks in the other half of the board, and in the centre.
    Control[10, 6],
}

/// Where the cases of each term start in the list of all cases, followed by the end of that list.
const STARTS: [usize; SHAPES.len() + 1] = {
    let (mut starts, mut term) = ([0; SHAPES.len() + 1], 0);
    while term < SHAPES.len() {
        let (mut cases, mut question) = (1, 0);
        while question < SHAPES[term].len() {
            cases *= SHAPES[term][question];
            question += 1;
        }
        starts[term + 1] = starts[term] + cases;
        term += 1;
    }
    starts
};

pub const CASES: usize = STARTS[SHAPES.len()];

/// The cases that hold for one side. Sixteen pieces have fewer than 256.
pub struct Cases {
    list: [u16; 256],
    length: u8,
}

impl Default for Cases {
    fn default() -> Self {
        Self { list: [0; 256], length: 0 }
    }
}

impl Cases {
    /// An answer that is too large counts as the question's last.
    #[inline(always)]
    pub fn add<const QUESTIONS: usize>(&mut self, term: Term, answers: [usize; QUESTIONS]) {
        self.add_if(true, term, answers);
    }

    /// It always writes the case, because a branch would often be mispredicted.
    #[inline(always)]
    pub fn add_if<const QUESTIONS: usize>(&mut self, holds: bool, term: Term, answers: [usize; QUESTIONS]) {
        let shape = SHAPES[term as usize];
        debug_assert_eq!(shape.len(), QUESTIONS);
        let mut case = 0;
        for (question, answer) in answers.into_iter().enumerate() {
            case = case * shape[question] + answer.min(shape[question] - 1);
        }
        self.list[usize::from(self.length)] = (STARTS[term as usize] + case) as u16;
        self.length += u8::from(holds);
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn as_slice(&self) -> &[u16] {
        &self.list[..self.length.into()]
    }
}
