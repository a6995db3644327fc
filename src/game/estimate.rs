//! What an engine thinks of its own position.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Estimate {
    #[serde(flatten)]
    pub worth: Worth,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u16>,
}

/// More is better for the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Worth {
    /// Hundredths of a pawn.
    Cp(i32),
    /// It mates in so many moves, or if that is not above zero, it is mated.
    Mate(i32),
}

impl Worth {
    /// A mate lies beyond every other score.
    pub fn centipawns(self) -> i64 {
        match self {
            Self::Cp(cp) => cp.into(),
            Self::Mate(1..) => i64::MAX,
            Self::Mate(_) => -i64::MAX,
        }
    }
}
