//! Scores, which are centipawns for the side to move or the distance to a mate.

/// The score of giving mate at the root. Each ply on the way takes one off.
pub const MATE: i32 = 30_000;
/// No line is searched further from the root.
pub const PLY_LIMIT: i32 = 100;
/// Scores of this size or more are mates.
pub const MATE_THRESHOLD: i32 = MATE - 2 * PLY_LIMIT;

pub fn is_mate(score: i32) -> bool {
    score.abs() >= MATE_THRESHOLD
}

/// A mate is stored by its distance from its position, and used by its distance from the root.
pub fn shift_mate(score: i32, plies: i32) -> i32 {
    if is_mate(score) { score + score.signum() * plies } else { score }
}
