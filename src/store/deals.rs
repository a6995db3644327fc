//! Counts how often each game of chance has been dealt, so that nobody gets cards that they have seen.

use rusqlite::OptionalExtension;

use super::{EventId, Result, Store};
use crate::tournament::{DealNumber, Fixture};

impl Store {
    /// The number of this fixture's next deal. It is stored before use, so that even a crash cannot repeat it.
    pub fn next_deal(&mut self, event: EventId, fixture: Fixture) -> Result<DealNumber> {
        let key = |Fixture { players: [first, second], round }| (event, first, second, round);
        let last = |fixture| {
            let query =
                "SELECT own, pair FROM deals WHERE event = ? AND first = ? AND second = ? AND round = ?";
            let read = |row: &rusqlite::Row<'_>| row.try_into().map(|(own, pair)| DealNumber { own, pair });
            self.database.prepare_cached(query)?.query_row(key(fixture), read).optional()
        };
        let (own, other) = (last(fixture)?, last(fixture.other_leg())?);
        let mut next = own
            .map_or_else(DealNumber::default, |last| DealNumber { own: last.own + 1, pair: last.pair + 1 });
        next.pair = next.pair.max(other.unwrap_or_default().pair);
        let (event, first, second, round) = key(fixture);
        self.database
            .prepare_cached("INSERT OR REPLACE INTO deals VALUES (?, ?, ?, ?, ?, ?)")?
            .execute((event, first, second, round, next.own, next.pair))?;
        Ok(next)
    }
}
