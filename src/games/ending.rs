//! How a game ends.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use super::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Rules,
    Resign,
    Adjudicated,
    Timeout,
    /// A well-formed move that the rules refuse.
    Illegal,
    /// Anything else said wrongly.
    Protocol,
    Crash,
    Disconnect,
}

impl Reason {
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Rules | Self::Resign | Self::Adjudicated)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Reason {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}

/// A number of any size, as a plain decimal with no sign and no needless zero at either end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cost(pub String);

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let whole_digits = |cost: &Self| cost.0.find('.').unwrap_or(cost.0.len());
        (whole_digits(self), &self.0).cmp(&(whole_digits(other), &other.0))
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An ending in terms of seats. Each variant's words follow the name of the seat that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Won { winner: Seat, how: String },
    Lost { loser: Seat, reason: Reason, why: String },
}

impl Ending {
    pub fn outcome(self, names: [&str; 2]) -> Outcome {
        let (subject, winner, reason, words) = match self {
            Self::Won { winner, how } => (winner, Some(winner), Reason::Rules, how),
            Self::Lost { loser, reason, why } => (loser, Some(loser.other()), reason, why),
        };
        Outcome { winner, reason, detail: format!("{} {words}", names[subject]), cost: None }
    }
}

/// A game's result, as it is stored and announced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: Reason,
    pub detail: String,
    /// What the first seat paid, in a game that is judged by cost.
    pub cost: Option<Cost>,
}

impl Outcome {
    pub fn forfeited_by(&self) -> Option<Seat> {
        self.winner.filter(|_| self.reason.is_forfeit()).map(Seat::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_compare_as_numbers() {
        let costs = ["0", "9", "9.05", "9.5", "10", "10.25", "100"].map(|text| Cost(text.to_owned()));
        assert!(costs.is_sorted_by(|a, b| a < b));
    }
}
