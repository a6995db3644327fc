//! Reads events back, with their entrants, pairings and submissions.

use std::time::SystemTime;

use rusqlite::types::Type;
use rusqlite::{OptionalExtension, Params, Row};

use super::{Entrant, EventId, Result, Store, StoredEvent, from_millis};
use crate::tournament::{GameId, Pairing, Submission};

/// 0 for a tournament, 1 for the demo, 2 for a lone game or the open table, and 3 for a course's follow-up. They are
/// known by their fingerprint, which for the middle two is the name of their command in every stored format.
pub(super) const KIND_RANK: &str =
    "CASE WHEN fingerprint IN ('referee', 'play', 'path', 'browser', 'practice') THEN 2
     WHEN fingerprint LIKE 'more:%' THEN 3 ELSE fingerprint = 'demo' END";

/// An event whose entrants were handed in.
pub struct StoredClass {
    pub event: EventId,
    pub is_finished: bool,
    pub fingerprint: String,
    pub submissions: Vec<Submission>,
}

impl Store {
    /// Runs a query, and reads each row of the answer with `read`.
    pub(super) fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.database.prepare_cached(query)?.query_map(values, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The tournament that was started or resumed last. Only a folder without one gives its demo, or else a lone game.
    pub fn latest_event(&self) -> Result<Option<StoredEvent>> {
        self.latest_event_id()?.map_or(Ok(None), |id| self.event(id))
    }

    pub fn latest_event_id(&self) -> Result<Option<EventId>> {
        Ok(self.default_events(None)?.first().copied())
    }

    /// The events from which [`Self::latest_event`] chooses, the latest first. A `title` leaves only those of that name.
    pub fn default_events(&self, title: Option<&str>) -> Result<Vec<EventId>> {
        let query = format!(
            "WITH named AS (SELECT id, recency, {KIND_RANK} AS rank FROM events WHERE ?1 IS NULL OR title = ?1)
             SELECT id FROM named WHERE rank = (SELECT min(rank) FROM named) ORDER BY recency DESC, id DESC"
        );
        self.rows(&query, [title], |row| row.get(0))
    }

    /// The name of the event that a game belongs to.
    pub fn event_name_of(&self, game: GameId) -> Result<Option<String>> {
        let query = "SELECT title FROM events WHERE id = ?";
        Ok(self.rows(query, [self.event_of(game)?], |row| row.get(0))?.pop())
    }

    /// The events whose entrants were handed in as submissions, the latest first.
    pub fn events_with_submissions(&self) -> Result<Vec<EventId>> {
        let query = "SELECT id FROM events WHERE id IN (SELECT event FROM submissions) ORDER BY recency DESC";
        self.rows(query, [], |row| row.get(0))
    }

    /// The id and fingerprint of each tournament, the latest first.
    pub fn tournaments(&self) -> Result<Vec<(EventId, String)>> {
        let query = format!("SELECT id, fingerprint FROM events WHERE {KIND_RANK} = 0 ORDER BY recency DESC");
        self.rows(&query, [], |row| row.try_into())
    }

    /// The events that played more games for some of a course's students, the earliest first.
    pub fn follow_ups(&self) -> Result<Vec<EventId>> {
        let query =
            format!("SELECT id FROM events WHERE {KIND_RANK} = 3 AND state != 'abandoned' ORDER BY id");
        self.rows(&query, [], |row| row.get(0))
    }

    /// Whether one event has kept games of the other, as after a resubmission. A copy has the time of its original.
    pub fn have_common_games(&self, one: EventId, other: EventId) -> Result<bool> {
        let query = "SELECT started_ms, round, detail FROM games WHERE event = ?
                     INTERSECT SELECT started_ms, round, detail FROM games WHERE event = ?";
        Ok(self.database.prepare(query)?.exists([one, other])?)
    }

    /// The id and title of the last event of any kind but a follow-up or practice, if it came after `event`.
    pub fn last_after(&self, event: EventId) -> Result<Option<(EventId, String)>> {
        let query = "SELECT id, title FROM events WHERE recency > (SELECT recency FROM events WHERE id = ?)
                     AND fingerprint NOT LIKE 'more:%' AND fingerprint != 'practice' ORDER BY recency DESC LIMIT 1";
        Ok(self.database.query_row(query, [event], |row| row.try_into()).optional()?)
    }

    pub fn event(&self, id: EventId) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE id = ?", [id])
    }

    /// The newest event with this fingerprint that has not been abandoned.
    pub fn last_event_of(&self, fingerprint: &str) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE fingerprint = ? AND state != 'abandoned' ORDER BY id DESC", [fingerprint])
    }

    /// When an event with this fingerprint last started.
    pub fn last_start(&self, fingerprint: &str) -> Result<Option<SystemTime>> {
        let query = "SELECT max(started_ms) FROM events WHERE fingerprint = ?";
        let millis: Option<i64> = self.database.query_row(query, [fingerprint], |row| row.get(0))?;
        Ok(millis.map(from_millis))
    }

    pub fn is_paused(&self, fingerprint: &str) -> Result<bool> {
        Ok(self.database.prepare("SELECT 1 FROM pauses WHERE fingerprint = ?")?.exists([fingerprint])?)
    }

    pub(super) fn find_event(&self, clause: &str, values: impl Params) -> Result<Option<StoredEvent>> {
        let query = format!("SELECT id, title, plan FROM events {clause} LIMIT 1");
        let found = self.database.query_row(&query, values, |row| <(EventId, String, String)>::try_from(row));
        let Some((id, title, plan)) = found.optional()? else { return Ok(None) };
        let (entrants, withdrawn, is_finished, has_ended) = Default::default();
        let mut event = StoredEvent {
            id,
            title,
            plan: serde_json::from_str(&plan)?,
            entrants,
            withdrawn,
            left: Vec::new(),
            is_finished,
            has_ended,
        };
        self.refresh(&mut event)?;
        Ok(Some(event))
    }

    /// Reads again what can change in an event.
    pub fn refresh(&self, event: &mut StoredEvent) -> Result<()> {
        let mut state = self
            .database
            .prepare_cached("SELECT state = 'finished', ended_ms IS NOT NULL FROM events WHERE id = ?")?;
        (event.is_finished, event.has_ended) = state.query_row([event.id], |row| row.try_into())?;
        let query = "SELECT name, given_name, key, origin, version FROM entrants WHERE event = ? AND number >= ? ORDER BY number";
        event.entrants.extend(self.rows(query, (event.id, event.entrants.len()), |row| {
            let (name, given_name, key, origin, version) = row.try_into()?;
            Ok(Entrant { name, given_name, key, origin, version })
        })?);
        // Only a new version changes an entrant: its own, or one that had its owner's name.
        if event.has_versions() || event.plan.format.is_arena {
            let query = "SELECT name, key, origin, version FROM entrants WHERE event = ? ORDER BY number";
            for (entrant, now) in
                event.entrants.iter_mut().zip(self.rows(query, [event.id], |row| row.try_into())?)
            {
                (entrant.name, entrant.key, entrant.origin, entrant.version) = now;
            }
            let query = "SELECT number FROM entrants WHERE event = ? AND has_left ORDER BY number";
            event.left = self.rows(query, [event.id], |row| row.get(0))?;
        }
        let query = "SELECT number FROM entrants WHERE event = ? AND withdrawn";
        event.withdrawn = self.rows(query, [event.id], |row| row.get(0))?;
        Ok(())
    }

    /// Visits an event's pairings in order, from after the one numbered `after`. Returns the last one's number.
    pub fn each_pairing(
        &self,
        event: EventId,
        mut after: i64,
        mut visit: impl FnMut(Pairing),
    ) -> Result<i64> {
        let mut query = self.database.prepare_cached(
            "SELECT id, stage, place, players, first_round, end_round FROM pairings
             WHERE event = ? AND id > ? ORDER BY id",
        )?;
        for row in query.query_map((event, after), |row| row.try_into())? {
            let (id, stage, position, players, start, end) = row?;
            visit(Pairing { stage, position, players, rounds: start..end });
            after = id;
        }
        Ok(after)
    }

    /// The number of the pairing that comes before an event's last, or 0.
    pub(super) fn last_pairing_but_one(&self, event: EventId) -> Result<i64> {
        let query = "SELECT id FROM pairings WHERE event = ? ORDER BY id DESC LIMIT 1 OFFSET 1";
        Ok(self.rows(query, [event], |row| row.get(0))?.pop().unwrap_or(0))
    }

    /// What was handed in for an event, in order of name. It is empty unless its entrants came from a folder.
    pub fn submissions(&self, event: EventId) -> Result<Vec<Submission>> {
        let query = "SELECT name, origin, hash, fault, log, is_late, handed_in_ms, authors
                     FROM submissions WHERE event = ? ORDER BY name";
        self.rows(query, [event], |row| {
            let (name, origin, hash, fault, log, is_late, handed_in, authors) = row.try_into()?;
            let handed_in = Option::map(handed_in, from_millis);
            let authors = serde_json::from_str(String::as_str(&authors))
                .map_err(|error| rusqlite::Error::FromSqlConversionFailure(7, Type::Text, error.into()))?;
            Ok(Submission { name, origin, hash, fault, log, is_late, handed_in, authors })
        })
    }

    /// Each event that has submissions and is not abandoned, the latest first.
    pub fn classes(&self) -> Result<Vec<StoredClass>> {
        let query = "SELECT id, state = 'finished', fingerprint FROM events
                     WHERE state != 'abandoned' AND id IN (SELECT event FROM submissions) ORDER BY recency DESC";
        let class = |(event, is_finished, fingerprint)| {
            Ok(StoredClass { event, is_finished, fingerprint, submissions: self.submissions(event)? })
        };
        self.rows(query, [], |row| row.try_into())?.into_iter().map(class).collect()
    }

    pub fn event_started(&self, event: EventId) -> Result<SystemTime> {
        let mut query = self.database.prepare_cached("SELECT started_ms FROM events WHERE id = ?")?;
        Ok(from_millis(query.query_row([event], |row| row.get(0))?))
    }
}
