//! What the web page asks of the database: pages of lists, and what has changed.

use std::time::SystemTime;

use rusqlite::named_params;

use super::read::{CORRECTED, SUMMARY, summary};
use super::{Result, Store, from_millis, overruled};
use crate::tournament::{EntrantId, EventId, GameId, Summary};

/// The fingerprint of an event that is one game in a browser.
pub const BROWSER_FINGERPRINT: &str = "browser";

pub struct EventRow {
    pub id: EventId,
    pub name: String,
    pub game: String,
    pub is_finished: bool,
    pub started: SystemTime,
    pub entrants: u64,
}

#[derive(Clone, Copy, Default)]
pub struct GameFilter {
    pub event: Option<EventId>,
    pub entrant: Option<EntrantId>,
    pub opponent: Option<EntrantId>,
    /// Whether to list only the games that `entrant` forfeited, or that anyone did if there is no `entrant`.
    pub forfeits: bool,
    pub before: Option<GameId>,
    pub limit: usize,
}

impl Store {
    /// A number that changes whenever another connection has committed.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.database.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?)
    }

    /// From its next query on, this connection sees no later changes to the database.
    pub fn start_snapshot(&self) -> Result<()> {
        Ok(self.database.execute_batch("BEGIN")?)
    }

    /// Lets `read` see the database as it is now, whatever is committed meanwhile.
    pub fn at_one_moment<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let _ends_when_dropped =
            self.database.is_autocommit().then(|| self.database.unchecked_transaction()).transpose()?;
        read()
    }

    /// Lists events, newest first, without the games played in browsers.
    pub fn events(&self, before: Option<EventId>, limit: usize) -> Result<Vec<EventRow>> {
        let query = "SELECT id, title, plan ->> 'game', state = 'finished', started_ms,
                            (SELECT count(*) FROM entrants WHERE event = events.id)
                     FROM events WHERE id < ? AND fingerprint != ? ORDER BY id DESC LIMIT ?";
        self.rows(query, (before.unwrap_or(EventId::MAX), BROWSER_FINGERPRINT, limit), |row| {
            let (id, name, game, is_finished, started, entrants) = row.try_into()?;
            Ok(EventRow { id, name, game, is_finished, started: from_millis(started), entrants })
        })
    }

    /// The games that count, as corrected, highest id first.
    pub fn games(&self, filter: GameFilter) -> Result<Vec<(EventId, Summary)>> {
        // The two cases have separate SQL, so that SQLite can use its index.
        let of_event = if filter.event.is_some() { "event = :event" } else { ":event IS NULL" };
        let query = format!(
            "SELECT {SUMMARY}, event, latest.winner AS given_to, latest.reason AS given_for FROM {CORRECTED}
             WHERE latest.void IS NOT 1 AND {of_event} AND games.id < :before
               AND (:entrant IS NULL OR :entrant IN (first, second))
               AND (:opponent IS NULL OR :opponent IN (first, second))
               AND (NOT :forfeits OR latest.id IS NULL AND games.winner IS NOT NULL
                    AND games.reason NOT IN ('rules', 'resign', 'adjudicated')
                    AND (:entrant IS NULL OR :entrant = iif(games.winner, first, second)))
             ORDER BY games.id DESC LIMIT :limit"
        );
        let before = filter.before.and_then(|id| i64::try_from(id).ok()).unwrap_or(i64::MAX);
        let [entrant, opponent] = [filter.entrant, filter.opponent].map(|id| id.map(|id| id as i64));
        let values = named_params! {
            ":event": filter.event, ":before": before, ":entrant": entrant, ":opponent": opponent,
            ":forfeits": filter.forfeits, ":limit": filter.limit,
        };
        self.rows(&query, values, |row| {
            let mut game = summary(row)?;
            if let Some(reason) = row.get::<_, Option<String>>("given_for")? {
                game.outcome = overruled(game.outcome, row.get("given_to")?, &reason);
            }
            Ok((row.get("event")?, game))
        })
    }

    /// One game as corrected, unless it is void.
    pub fn summary(&self, id: GameId) -> Result<Option<Summary>> {
        let found = self.games(GameFilter { before: Some(id + 1), limit: 1, ..GameFilter::default() })?;
        Ok(found.into_iter().map(|(_, game)| game).find(|game| game.id == id))
    }

    /// The events up to `last` that have a game, or a forfeit if `forfeits` is set. The newest comes first.
    pub fn events_with_games(&self, last: EventId, forfeits: bool, limit: usize) -> Result<Vec<EventId>> {
        let query =
            "SELECT id FROM events WHERE id <= ? AND EXISTS (SELECT 1 FROM games WHERE event = events.id
                         AND (NOT ? OR reason NOT IN ('rules', 'resign', 'adjudicated')))
                     ORDER BY id DESC LIMIT ?";
        self.rows(query, (last, forfeits, limit), |row| row.get(0))
    }

    /// How many corrections there are to an event's games up to `last`.
    pub fn corrections_up_to(&self, event: EventId, last: Option<GameId>) -> Result<u64> {
        let mut query = self.database.prepare_cached(
            "SELECT count(*) FROM corrections CROSS JOIN games ON games.id = game
             WHERE event = ? AND sequence <= (SELECT sequence FROM games WHERE id = ?)",
        )?;
        Ok(query.query_row((event, last), |row| row.get(0))?)
    }

    /// When the earliest of an event's last `count` games started, and how many those are.
    pub fn recent_games(&self, event: EventId, count: usize) -> Result<Option<(SystemTime, u32)>> {
        let mut query = self.database.prepare_cached(
            "SELECT min(started_ms), count(*)
             FROM (SELECT started_ms FROM games WHERE event = ? ORDER BY sequence DESC LIMIT ?)",
        )?;
        let (since, games): (Option<i64>, u32) = query.query_row((event, count), |row| row.try_into())?;
        Ok(since.map(|since| (from_millis(since), games)))
    }
}
