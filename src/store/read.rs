//! Everything that is asked of the database.

use std::time::SystemTime;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Params, Row};

use super::{Entrant, EventId, Result, Store, StoredEvent, from_millis, overruled};
use crate::games::{Cost, Outcome, Reason, Seat};
use crate::tournament::{Evidence, Fixture, GameId, Play, Record, Summary};

const SUMMARY: &str = "games.id, first, second, round, games.winner, games.reason, detail, cost";

impl Store {
    pub fn last_game_id(&self) -> Result<GameId> {
        Ok(self.database.query_row("SELECT coalesce(max(id), 0) FROM games", [], |row| row.get(0))?)
    }

    /// The event that was started or resumed last.
    pub fn latest_event(&self) -> Result<Option<StoredEvent>> {
        self.find_event("ORDER BY recency DESC", [])
    }

    pub fn event(&self, id: EventId) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE id = ?", [id])
    }

    /// The latest event of this name.
    pub fn event_titled(&self, title: &str) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE title = ? ORDER BY recency DESC", [title])
    }

    /// When an event with this fingerprint last started.
    pub fn last_start(&self, fingerprint: &str) -> Result<Option<SystemTime>> {
        let query = "SELECT max(started_ms) FROM events WHERE fingerprint = ?";
        Ok(self
            .database
            .query_row(query, [fingerprint], |row| row.get::<_, Option<i64>>(0))?
            .map(from_millis))
    }

    pub fn is_paused(&self, fingerprint: &str) -> Result<bool> {
        Ok(self.database.prepare("SELECT 1 FROM pauses WHERE fingerprint = ?")?.exists([fingerprint])?)
    }

    pub(super) fn find_event(&self, clause: &str, values: impl Params) -> Result<Option<StoredEvent>> {
        let query = format!(
            "SELECT id, title, plan, state = 'finished', ended_ms IS NOT NULL FROM events {clause} LIMIT 1"
        );
        let found = self
            .database
            .query_row(&query, values, |row| <(EventId, String, String, bool, bool)>::try_from(row));
        let Some((id, title, plan, is_finished, has_ended)) = found.optional()? else { return Ok(None) };
        let entrants = self
            .database
            .prepare("SELECT name, given_name, key, origin FROM entrants WHERE event = ? ORDER BY number")?
            .query_map([id], |row| {
                Ok(Entrant {
                    name: row.get(0)?,
                    given_name: row.get(1)?,
                    key: row.get(2)?,
                    origin: row.get(3)?,
                })
            })?
            .collect::<rusqlite::Result<_>>()?;
        let mut withdrawn =
            self.database.prepare("SELECT number FROM entrants WHERE event = ? AND withdrawn")?;
        let withdrawn = withdrawn.query_map([id], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        Ok(Some(StoredEvent {
            id,
            title,
            plan: serde_json::from_str(&plan)?,
            entrants,
            withdrawn,
            is_finished,
            has_ended,
        }))
    }

    /// Visits the games of an event that count, as corrected, in the order in which they were
    /// announced, and no further than the game `last` if that is given.
    pub fn each_summary<E: From<rusqlite::Error>>(
        &self,
        event: EventId,
        last: Option<GameId>,
        mut visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut query = self.database.prepare(&format!(
            "SELECT {SUMMARY}, latest.winner, latest.reason FROM games
             LEFT JOIN corrections AS latest ON latest.id = (SELECT max(id) FROM corrections WHERE game = games.id)
             WHERE event = ?1 AND latest.void IS NOT 1
               AND (?2 IS NULL OR sequence <= (SELECT sequence FROM games WHERE id = ?2))
             ORDER BY sequence"
        ))?;
        let corrected = |row: &Row<'_>| {
            let mut game = summary(row)?;
            if let Some(reason) = row.get::<_, Option<String>>(9)? {
                game.outcome = overruled(game.outcome, row.get(8)?, &reason);
            }
            Ok(game)
        };
        query.query_map((event, last), corrected)?.try_for_each(|game| visit(game?))
    }

    pub fn event_of(&self, game: GameId) -> Result<Option<EventId>> {
        let id = i64::try_from(game).unwrap_or(-1);
        Ok(self
            .database
            .query_row("SELECT event FROM games WHERE id = ?", [id], |row| row.get(0))
            .optional()?)
    }

    pub fn started(&self, game: GameId) -> Result<SystemTime> {
        let mut query = self.database.prepare_cached("SELECT started_ms FROM games WHERE id = ?")?;
        Ok(from_millis(query.query_row([game], |row| row.get(0))?))
    }

    pub fn plays(&self, game: GameId) -> Result<Vec<Play>> {
        let mut query = self.database.prepare_cached("SELECT plays FROM plays WHERE game = ?")?;
        Ok(serde_json::from_str(&query.query_row([game], |row| row.get::<_, String>(0))?)?)
    }

    /// One game in full as it was played, without corrections, and the event that it belongs to.
    pub fn record(&self, game: GameId) -> Result<Option<(EventId, Record)>> {
        let query = format!("SELECT {SUMMARY}, event, started_ms FROM games WHERE id = ?");
        let read = |row: &Row<'_>| Ok((summary(row)?, row.get("event")?, row.get("started_ms")?));
        let found = self.database.query_row(&query, [i64::try_from(game).unwrap_or(-1)], read).optional()?;
        let Some((summary, event, started)) = found else { return Ok(None) };
        let evidence = [self.evidence(game, Seat::First)?, self.evidence(game, Seat::Second)?];
        Ok(Some((
            event,
            Record { summary, started: from_millis(started), plays: self.plays(game)?, evidence },
        )))
    }

    fn evidence(&self, game: GameId, seat: Seat) -> Result<Evidence> {
        Ok(self.database.query_row(
            "SELECT transcript, stderr, flag FROM evidence WHERE game = ? AND seat = ?",
            (game, seat as u8),
            |row| Ok(Evidence { transcript: row.get(0)?, stderr: row.get(1)?, flag: row.get(2)? }),
        )?)
    }
}

fn summary(row: &Row<'_>) -> rusqlite::Result<Summary> {
    Ok(Summary {
        id: row.get(0)?,
        fixture: Fixture { players: [row.get(1)?, row.get(2)?], round: row.get(3)? },
        outcome: Outcome {
            winner: row.get(4)?,
            reason: row.get(5)?,
            detail: row.get(6)?,
            cost: row.get::<_, Option<String>>(7)?.map(Cost),
        },
    })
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
