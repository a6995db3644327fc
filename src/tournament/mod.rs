//! Who plays whom, and what the results add up to.

mod draw;
mod forecast;
mod matches;
mod ranking;
mod rating;
mod record;
mod schedule;
mod standings;
mod submission;
#[cfg(test)]
mod testing;

pub use draw::knockout::Tie;
pub use draw::swiss::rounds as swiss_rounds;
pub use draw::{Draw, Readiness, games_to_draw, will_be_drawn};
pub use forecast::{Capacity, Forecast};
pub use matches::{Decision, Lead, Match, Pairs, Trial};
pub use ranking::{Place, Ranking, TieBreak};
pub use rating::{Bound, Rating, Ratings};
pub use record::{
    DealNumber, Effort, EntrantId, EventId, Evidence, Fixture, GameId, Pairing, Play, PlayKind, Record,
    Summary,
};
pub use schedule::Schedule;
pub use standings::{Costs, Score, Standings};
pub use submission::Submission;

use crate::format::Format;
use crate::games::Scoring;

/// The most entrants in one event.
pub const ENTRANT_LIMIT: usize = 10_000;

/// So many standard errors to each side make a 95% interval.
const Z_95: f64 = 1.959_964;

/// What an event's schedule and standings need to know of its plan.
#[derive(Clone, Debug)]
pub struct Scheme {
    pub scoring: Scoring,
    pub setups: usize,
    /// The pairs of games in one meeting, over all the setups.
    pub rounds: u32,
    pub format: Format,
    pub seed: u64,
}

impl Scheme {
    /// How many results so many pairs of games come to.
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
