//! The chance that a game starts from.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// It follows from the event's seed, its secret, the fixture and how often that has been dealt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
        Self { seed: seal(self.seed, secret), pair_seed: seal(self.pair_seed, secret), ..self }
    }

    /// The deal after so many of this game's `own`, and so many of its `pair`. `self` is the first.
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
