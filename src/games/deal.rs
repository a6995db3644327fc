//! The chance that a game starts from.

use sha2::{Digest, Sha256};

/// It follows from the event's seed and the fixture alone, so a replay gets the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deal {
    pub round: u32,
    /// This game's own.
    pub seed: u64,
    /// The same in both games of a pair, so that each entrant can have the other's luck.
    pub pair_seed: u64,
}

impl Deal {
    /// Another, in which no game tells anything of the `secret` or of another game. It is pinned, as chance is.
    pub fn sealed(self, secret: &str) -> Self {
        let seal = |seed: u64| {
            let hash = Sha256::digest(format!("{secret} {seed}"));
            u64::from_le_bytes(std::array::from_fn(|place| hash[place]))
        };
        Self { seed: seal(self.seed), pair_seed: seal(self.pair_seed), ..self }
    }
}
