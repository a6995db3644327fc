//! Rough weights from the rules of thumb of chess. The first games use them, and a rare term stays near them.

use crate::games::chess::bots::hard::evaluation::terms::{CASES, TERMS, Term};
use crate::games::chess::bots::hard::evaluation::weights::{Pair, Weights};

pub fn weights() -> Weights {
    let mut weights = Weights([Pair::default(); CASES]);
    for &(term, cases) in TERMS {
        for case in 0..cases {
            let (middle, ending) = guess(term, case as i32);
            weights.0[term.start() + case] = Pair::new(middle, ending);
        }
    }
    weights
}

/// Centipawns for the middle game and the ending.
fn guess(term: Term, case: i32) -> (i32, i32) {
    let (group, rank) = (case / 8, case % 8);
    let (inward, advance) = (rank.min(7 - rank), (rank - 1).max(0).pow(2));
    match term {
        Term::Material => [(80, 110), (350, 370), (360, 390), (480, 660), (1050, 1200)][case as usize],
        Term::PieceRank => match group {
            1 | 2 => (if rank == 0 { -15 } else { 3 * inward }, 5 * inward),
            5 => (-15 * rank.min(3), 10 * inward),
            _ => (0, 0),
        },
        Term::PieceFile => match (case / 4, case % 4) {
            (0 | 1 | 3, file) => (4 * file, 0),
            (5, file) => (if file == 3 { -25 } else { 0 }, 8 * file),
            _ => (0, 0),
        },
        Term::Mobility => [(6, 5), (5, 5), (3, 4), (1, 3)][case as usize],
        Term::LowMobility => (-(4 - case % 5).pow(2), -2 * (4 - case % 5).pow(2)),
        Term::BishopPair => (25, 50),
        Term::BishopPawns => (-2, -4),
        Term::Outpost => (10 + 15 * (case % 2), 10 * (case % 2)),
        Term::RookFile => (30 - 15 * case, 5),
        Term::CastlingRight | Term::BehindPawn => (8, 0),
        Term::Turn => (15, 10),
        Term::DoubledPawn => (-10, -20),
        Term::IsolatedPawn | Term::BackwardPawn => (-5 - 10 * case, -10),
        Term::PawnPair | Term::GuardedPawn => (5 + advance, 2 * advance),
        Term::PassedPawn => (2 * advance, 5 + 4 * advance),
        Term::PassedOwnKing => (0, -2 * rank),
        Term::PassedOtherKing => (0, advance + rank),
        Term::PassedSafeStep | Term::PassedSafeWay => (advance / 2, 2 * advance),
        Term::PassedUnstoppable => (0, 300),
        Term::Shelter => (if rank == 0 { -20 } else { 20 - 8 * rank.min(4) }, 0),
        Term::KingZoneAttack => (2, 0),
        Term::KingDanger => (2 + 5 * case, case),
        Term::ContestedSquare => (3, 1),
        Term::PawnDistance => (0, -5),
        Term::PassedRook => (0, 15 - 35 * case),
        Term::SafeCheck | Term::QueenThreat => (20, 5),
        Term::PawnThreat if case > 0 => (50, 30),
        Term::MinorThreat if case > 0 => (30, 25),
        Term::RookThreat if case == 4 => (40, 20),
        Term::Hanging | Term::PawnStepThreat => (12, 15),
        _ => (0, 0),
    }
}
