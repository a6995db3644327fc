//! What one entrant's results add up to.

use std::cmp::Reverse;

use crate::game::Finish;
use crate::tournament::mean::{Mean, SetScore};
use crate::tournament::points::Units;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Score {
    pub(super) fn add(&mut self, finish: Finish) {
        match finish {
            Finish::Win => self.wins += 1,
            Finish::Draw => self.draws += 1,
            Finish::Loss => self.losses += 1,
        }
    }

    pub(super) fn without(self, part: Self) -> Self {
        Self {
            wins: self.wins - part.wins,
            draws: self.draws - part.draws,
            losses: self.losses - part.losses,
        }
    }

    /// The opponent's score.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The share of the points, with a draw as half; `None` before any result.
    pub fn rate(self) -> Option<f64> {
        (self.played() > 0).then(|| self.half_points() as f64 / 2.0 / self.played() as f64)
    }

    pub fn played(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }
}

/// Over a whole event, or over one table of a knockout.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub score: Score,
    pub points: Units,
    pub exits: u64,
    pub(super) all_sets: Mean,
    /// The same without the sets in which another entrant's exit cost it a score.
    pub(super) whole_sets: Mean,
    /// The games in which that happened.
    pub(super) unscored: u64,
}

/// One entrant's part in a set that is not over.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SetPart {
    pub scores: SetScore,
    /// Its share of the points in each game.
    pub shares: SetScore,
}

/// What entrants are compared by, where more is better: points, or else a mean and then the fewest exits.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Merit(pub(super) Option<f64>, pub(super) Reverse<u64>);

impl Eq for Merit {}

#[expect(clippy::derive_ord_xor_partial_ord, reason = "a merit is never NaN")]
impl Ord for Merit {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal)
    }
}
