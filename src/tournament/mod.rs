//! Who plays whom, and what the results add up to.

mod fixture;
#[cfg(feature = "server")]
mod forecast;
pub mod format;
#[cfg(feature = "server")]
mod matches;
#[cfg(feature = "server")]
mod pairing;
#[cfg(feature = "server")]
mod ranking;
#[cfg(feature = "server")]
mod rating;
mod record;
#[cfg(feature = "server")]
mod schedule;
#[cfg(feature = "server")]
mod standings;
#[cfg(feature = "server")]
mod submission;
#[cfg(test)]
mod testing;

pub use self::fixture::{EntrantId, Fixture, Players};
use self::format::Format;
pub use self::record::{
    DealNumber, Effort, EventId, Evidence, GameId, Pairing, Play, PlayKind, Record,
    StandingsRow, Summary,
};
#[cfg(feature = "server")]
pub use self::{
    forecast::{Capacity, Forecast},
    matches::{Decision, Lead, Match, Pairs, SprtState},
    pairing::{
        Pairer, Readiness, games_yet_to_pair, knockout::Tie, may_be_paired_later,
        swiss::rounds as swiss_rounds,
    },
    ranking::{Place, Ranking, TieBreak},
    rating::{Bound, Rating, Ratings},
    schedule::Schedule,
    standings::{Costs, Score, Standings},
    submission::Submission,
};
use crate::game::Scoring;

/// The most entrants in one event.
pub const ENTRANT_LIMIT: usize = 10_000;

/// A 95% interval reaches this many standard errors to each side.
const Z_95: f64 = 1.959_964;

/// What an event's schedule and standings need to know of its plan.
#[derive(Clone, Debug)]
pub struct Scheme {
    pub scoring: Scoring,
    /// From 1 to `Seat::LIMIT`.
    pub seats: usize,
    /// Whether every game that is played out gives each seat a score. A referee program that ranks by wins may
    /// give scores although this is false.
    pub has_scores: bool,
    /// The worst score that a seat can get by playing on, if the game says.
    pub worst: Option<f64>,
    pub setups: usize,
    /// The sets of games in one meeting, over all the setups.
    pub rounds: u32,
    pub format: Format,
    pub seed: u64,
}

impl Scheme {
    /// How many results this many pairs of games give.
    fn results_in(&self, rounds: u32) -> u64 {
        u64::from(rounds) * if self.scoring == Scoring::EachGame { 2 } else { 1 }
    }
}

/// `wanted`, with `I` appended for as long as it is taken.
pub fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while is_taken(&name) {
        name.push('I');
    }
    name
}
