//! The chance that a game starts from.

/// It follows from the event's seed and the fixture alone, so a replay gets the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deal {
    pub round: u32,
    /// This game's own.
    pub seed: u64,
    /// The same in both games of a pair, so that each entrant can have the other's luck.
    pub pair_seed: u64,
}
