//! The random seeds that a game starts from.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A deal is computed from the event's seed and secret, the fixture, and how often the fixture was dealt before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    pub round: u32,
    /// Differs for every game.
    pub seed: u64,
    /// The same in all games of a set, so that each entrant can have the others' luck.
    pub pair_seed: u64,
}

impl Deal {
    /// Hashes the seeds with `secret`, so that one game's deal reveals nothing about another's. Stored games are
    /// replayed from the result, so the hash must never change.
    pub fn sealed(self, secret: &str) -> Self {
        Self { seed: seal(self.seed, secret), pair_seed: seal(self.pair_seed, secret), ..self }
    }

    /// The new deal for a game that was dealt `own` times before, in a set that was dealt `pair` times before.
    pub fn after(self, own: u32, pair: u32) -> Self {
        let again =
            |seed, number: u32| if number == 0 { seed } else { seal(seed, &format!("deal {number}")) };
        Self { seed: again(self.seed, own), pair_seed: again(self.pair_seed, pair), ..self }
    }
}

fn seal(seed: u64, secret: &str) -> u64 {
    let hash = Sha256::digest(format!("{secret} {seed}"));
    u64::from_le_bytes(std::array::from_fn(|place| hash[place]))
}
