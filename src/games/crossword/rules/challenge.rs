//! The rules for challenging a play.

use serde::{Deserialize, Serialize};

/// What becomes of a play that makes a word which the lexicon lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Challenge {
    /// It loses the game
    #[default]
    Forfeit,
    /// It is refused, and its player tries again
    Void,
    /// It is taken back, and its player loses the turn
    Withdraw,
    /// It stands unless it is challenged, and a wrong challenge is free
    Single,
    /// The same, and a wrong challenge loses the turn
    Double,
    /// The same, and a wrong challenge gives the opponent 5 points
    #[value(alias = "5pt")]
    Five,
    /// The same, and a wrong challenge gives the opponent 10 points
    #[value(alias = "10pt")]
    Ten,
}

impl Challenge {
    /// Whether words are judged only when the opponent asks.
    pub fn is_left_to_players(self) -> bool {
        !matches!(self, Self::Forfeit | Self::Void | Self::Withdraw)
    }

    /// What a sound play gains by being challenged.
    pub(super) fn bonus(self) -> i32 {
        match self {
            Self::Five => 5,
            Self::Ten => 10,
            _ => 0,
        }
    }
}
