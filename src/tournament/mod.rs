//! Who plays whom, and what the results add up to.

mod record;
mod schedule;
mod standings;

pub use record::{Effort, EntrantId, EventId, Evidence, Fixture, GameId, Play, PlayKind, Record, Summary};
pub use schedule::Schedule;
pub use standings::{Costs, Place, Score, Standings};

/// The most entrants in one event.
pub const ENTRANT_LIMIT: usize = 10_000;

/// `wanted`, with `I` appended for as long as it is taken.
pub fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while is_taken(&name) {
        name.push('I');
    }
    name
}
