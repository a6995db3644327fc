//! What the standings of a game count.

use serde::{Deserialize, Serialize};

/// It is written as a referee program gives it under `ranking`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scoring {
    /// The points for the place in each game.
    #[serde(rename = "wins")]
    EachGame,
    /// The mean of the scores, highest first.
    #[serde(rename = "score")]
    MeanScore,
    /// The mean of the scores, lowest first.
    #[serde(rename = "cost")]
    MeanCost,
    /// A contest of two legs with the seats exchanged, which the lower cost wins.
    #[serde(rename = "contests", skip_deserializing)]
    LowerCostOfPair,
}

impl Scoring {
    pub fn is_by_mean(self) -> bool {
        matches!(self, Self::MeanScore | Self::MeanCost)
    }

    /// A score with the sign that makes more better.
    pub fn merit(self, score: f64) -> f64 {
        if self == Self::MeanCost { -score } else { score }
    }

    /// The worst of `scores`, if the standings count scores.
    pub fn worst(self, scores: impl Iterator<Item = f64>) -> Option<f64> {
        scores.min_by(|&a, &b| self.merit(a).total_cmp(&self.merit(b))).filter(|_| self.is_by_mean())
    }
}
