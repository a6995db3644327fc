//! Reads events, entrants and games back.

use std::collections::BTreeMap;
use std::time::SystemTime;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Params, Row};

use super::{
    CorrectedResult, Correction, Entrant, EventId, Result, Store, StoredEvent, from_millis, overruled,
};
use crate::game::{Cost, Outcome, Reason, Seat};
use crate::tournament::{Effort, Evidence, Fixture, GameId, Pairing, Play, Record, Submission, Summary};
use crate::util::resource_usage::ResourceUsage;

/// The columns that `summary` reads.
pub(super) const SUMMARY: &str = "games.id, first, second, round, games.winner, games.reason, detail, cost,
    first_us, first_turns, second_us, second_turns, line,
    first_cpu_us, first_peak_kib, second_cpu_us, second_peak_kib";
/// The games, each with its latest correction.
pub(super) const CORRECTED: &str = "games
    LEFT JOIN corrections AS latest ON latest.id = (SELECT max(id) FROM corrections WHERE game = games.id)";

/// 0 for a tournament, 1 for the demo, and 2 for a lone game or the open table. The last two kinds are known by
/// their fingerprint, which in every stored format is the name of their command.
const KIND_RANK: &str =
    "CASE WHEN fingerprint IN ('referee', 'play', 'path', 'browser') THEN 2 ELSE fingerprint = 'demo' END";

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

    pub fn last_game_id(&self) -> Result<GameId> {
        Ok(self.database.query_row("SELECT coalesce(max(id), 0) FROM games", [], |row| row.get(0))?)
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

    /// The id and title of the last event of any kind, if it came after `event`.
    pub fn last_after(&self, event: EventId) -> Result<Option<(EventId, String)>> {
        let query = "SELECT id, title FROM events WHERE recency > (SELECT recency FROM events WHERE id = ?)
                     ORDER BY recency DESC LIMIT 1";
        Ok(self.database.query_row(query, [event], |row| row.try_into()).optional()?)
    }

    pub fn event(&self, id: EventId) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE id = ?", [id])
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
        let query = "SELECT name, given_name, key, origin FROM entrants WHERE event = ? AND number >= ? ORDER BY number";
        event.entrants.extend(self.rows(query, (event.id, event.entrants.len()), |row| {
            row.try_into().map(|(name, given_name, key, origin)| Entrant { name, given_name, key, origin })
        })?);
        let query = "SELECT number FROM entrants WHERE event = ? AND withdrawn";
        event.withdrawn = self.rows(query, [event.id], |row| row.get(0))?;
        Ok(())
    }

    /// Visits the games of an event that count, as corrected, in the order in which they were
    /// announced, and no further than the game `last` if that is given.
    pub fn each_summary<E: From<rusqlite::Error>>(
        &self,
        event: EventId,
        last: Option<GameId>,
        visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.each_summary_between(event, None, last, visit)
    }

    /// Like [`Self::each_summary`], but only for the games that were announced later than the game `after`.
    pub fn each_summary_between<E: From<rusqlite::Error>>(
        &self,
        event: EventId,
        after: Option<GameId>,
        last: Option<GameId>,
        mut visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        // Corrections are few, so reading them all is much quicker than looking up each game's.
        let _snapshot =
            self.database.is_autocommit().then(|| self.database.unchecked_transaction()).transpose()?;
        let corrections = self.latest_corrections(event)?;
        let mut query = self.database.prepare_cached(&format!(
            "SELECT {SUMMARY} FROM games WHERE event = ?1
               AND sequence > coalesce((SELECT sequence FROM games WHERE id = ?2), 0)
               AND sequence <= iif(?3 IS NULL, {}, (SELECT sequence FROM games WHERE id = ?3))
             ORDER BY sequence",
            i64::MAX
        ))?;
        query.query_map((event, after, last), summary)?.try_for_each(|game| {
            let game = game?;
            match corrections.get(&game.id) {
                None => visit(game),
                Some(Correction { result: CorrectedResult::Void, .. }) => Ok(()),
                Some(Correction { result: CorrectedResult::Winner(winner), reason, .. }) => {
                    visit(Summary { outcome: overruled(game.outcome, *winner, reason), ..game })
                }
            }
        })
    }

    fn latest_corrections(&self, event: EventId) -> rusqlite::Result<BTreeMap<GameId, Correction>> {
        let mut query = self.database.prepare_cached(
            "SELECT void, corrections.winner, corrections.reason, at_ms, game
             FROM corrections CROSS JOIN games ON games.id = game WHERE event = ? ORDER BY corrections.id",
        )?;
        query.query_map([event], |row| Ok((row.get("game")?, correction(row)?)))?.collect()
    }

    /// Visits an event's pairings in order, from after the one numbered `after`. Returns the last one's number.
    pub fn each_pairing(
        &self,
        event: EventId,
        mut after: i64,
        mut visit: impl FnMut(Pairing),
    ) -> Result<i64> {
        let mut query = self.database.prepare_cached(
            "SELECT id, stage, place, first, second, first_round, end_round FROM pairings
             WHERE event = ? AND id > ? ORDER BY id",
        )?;
        for row in query.query_map((event, after), |row| row.try_into())? {
            let (id, stage, position, first, second, start, end) = row?;
            visit(Pairing { stage, position, first, second, rounds: start..end });
            after = id;
        }
        Ok(after)
    }

    /// What was handed in for an event, in order of name. It is empty unless its entrants came from a folder.
    pub fn submissions(&self, event: EventId) -> Result<Vec<Submission>> {
        let query = "SELECT name, origin, hash, fault, log FROM submissions WHERE event = ? ORDER BY name";
        self.rows(query, [event], |row| {
            let (name, origin, hash, fault, log) = row.try_into()?;
            Ok(Submission { name, origin, hash, fault, log })
        })
    }

    /// The fingerprint and the submissions of each open event that has any, the latest first.
    pub fn unfinished_classes(&self) -> Result<Vec<(String, Vec<Submission>)>> {
        let query = "SELECT id, fingerprint FROM events
                     WHERE state = 'open' AND id IN (SELECT event FROM submissions) ORDER BY recency DESC";
        let events = self.rows(query, [], |row| row.try_into())?;
        events.into_iter().map(|(id, fingerprint)| Ok((fingerprint, self.submissions(id)?))).collect()
    }

    pub fn event_of(&self, game: GameId) -> Result<Option<EventId>> {
        let id = i64::try_from(game).unwrap_or(-1);
        Ok(self.rows("SELECT event FROM games WHERE id = ?", [id], |row| row.get(0))?.pop())
    }

    pub fn started(&self, game: GameId) -> Result<SystemTime> {
        let mut query = self.database.prepare_cached("SELECT started_ms FROM games WHERE id = ?")?;
        Ok(from_millis(query.query_row([game], |row| row.get(0))?))
    }

    pub fn event_started(&self, event: EventId) -> Result<SystemTime> {
        let mut query = self.database.prepare_cached("SELECT started_ms FROM events WHERE id = ?")?;
        Ok(from_millis(query.query_row([event], |row| row.get(0))?))
    }

    pub fn plays(&self, game: GameId) -> Result<Vec<Play>> {
        let mut query = self.database.prepare_cached("SELECT plays FROM plays WHERE game = ?")?;
        Ok(serde_json::from_str(&query.query_row([game], |row| row.get::<_, String>(0))?)?)
    }

    /// One game in full as it was played, without corrections, and the event that it belongs to.
    pub fn record(&self, game: GameId) -> Result<Option<(EventId, Record)>> {
        let query = format!("SELECT {SUMMARY}, event, started_ms FROM games WHERE id = ?");
        let read = |row: &Row<'_>| Ok((summary(row)?, row.get("event")?, row.get("started_ms")?));
        let found = self.rows(&query, [i64::try_from(game).unwrap_or(-1)], read)?.pop();
        let Some((summary, event, started)) = found else { return Ok(None) };
        let evidence = [self.evidence(game, Seat::First)?, self.evidence(game, Seat::Second)?];
        Ok(Some((
            event,
            Record { summary, started: from_millis(started), plays: self.plays(game)?, evidence },
        )))
    }

    fn evidence(&self, game: GameId, seat: Seat) -> Result<Evidence> {
        let query = "SELECT transcript, stderr, flag FROM evidence WHERE game = ? AND seat = ?";
        Ok(self.database.prepare_cached(query)?.query_row((game, seat as u8), |row| {
            Ok(Evidence { transcript: row.get(0)?, stderr: row.get(1)?, flag: row.get(2)? })
        })?)
    }
}

pub(super) fn summary(row: &Row<'_>) -> rusqlite::Result<Summary> {
    let effort = |time: usize, usage: usize| -> rusqlite::Result<_> {
        let usage = ResourceUsage { cpu_us: row.get(usage)?, peak_kib: row.get(usage + 1)? };
        Ok(Effort { us: row.get(time)?, turns: row.get(time + 1)?, usage })
    };
    Ok(Summary {
        id: row.get(0)?,
        fixture: Fixture { players: [row.get(1)?, row.get(2)?], round: row.get(3)? },
        outcome: Outcome {
            winner: row.get(4)?,
            reason: row.get(5)?,
            detail: row.get(6)?,
            cost: row.get::<_, Option<String>>(7)?.map(Cost),
        },
        efforts: [effort(8, 13)?, effort(10, 15)?],
        line: row.get::<_, Option<i64>>(12)?.map(i64::cast_unsigned),
    })
}

pub(super) fn correction(row: &Row<'_>) -> rusqlite::Result<Correction> {
    let result = if row.get(0)? { CorrectedResult::Void } else { CorrectedResult::Winner(row.get(1)?) };
    Ok(Correction { result, reason: row.get(2)?, at: from_millis(row.get(3)?) })
}

impl FromSql for Seat {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(if bool::column_result(value)? { Self::Second } else { Self::First })
    }
}

impl FromSql for Reason {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}
