//! Everything that is asked of the database.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Params, Row};

use super::{Entrant, EventId, Result, Store, StoredEvent, from_millis};
use crate::games::{Cost, Outcome, Reason, Seat};
use crate::tournament::{Evidence, Fixture, GameId, Play, Record, Summary};

const SUMMARY: &str = "id, first, second, round, winner, reason, detail, cost";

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

    pub fn open_event(&self, fingerprint: &str) -> Result<Option<StoredEvent>> {
        self.find_event("WHERE fingerprint = ? AND state = 'open'", [fingerprint])
    }

    fn find_event(&self, clause: &str, values: impl Params) -> Result<Option<StoredEvent>> {
        let query = format!("SELECT id, title, plan, state = 'finished' FROM events {clause} LIMIT 1");
        let found =
            self.database.query_row(&query, values, |row| <(EventId, String, String, bool)>::try_from(row));
        let Some((id, title, plan, is_finished)) = found.optional()? else { return Ok(None) };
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
        Ok(Some(StoredEvent { id, title, plan: serde_json::from_str(&plan)?, entrants, is_finished }))
    }

    /// Visits an event's games in the order in which they were announced.
    pub fn each_summary(&self, event: EventId, mut visit: impl FnMut(Summary) -> Result<()>) -> Result<()> {
        let mut query = self
            .database
            .prepare(&format!("SELECT {SUMMARY} FROM games WHERE event = ? ORDER BY sequence"))?;
        for game in query.query_map([event], summary)? {
            visit(game?)?;
        }
        Ok(())
    }

    pub fn plays(&self, game: GameId) -> Result<Vec<Play>> {
        let mut query = self.database.prepare_cached("SELECT plays FROM plays WHERE game = ?")?;
        Ok(serde_json::from_str(&query.query_row([game], |row| row.get::<_, String>(0))?)?)
    }

    /// One game in full, and the event that it belongs to.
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
