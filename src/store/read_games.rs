//! Reads games back: their results, corrections, moves and logs.

use std::collections::BTreeMap;
use std::time::SystemTime;

use rusqlite::{Params, Row};

use super::packing::{unpack_plays, unpack_text};
use super::{CorrectedResult, Correction, EventId, Result, Store, StoreError, from_millis, overruled};
use crate::game::{Cost, Exit, Outcome, SeatResult};
use crate::tournament::{Effort, EntrantId, Evidence, Fixture, GameId, Play, Record, Summary};
use crate::util::resource_usage::ResourceUsage;

const IS_BETWEEN: &str = "games.event = ?1
    AND sequence > coalesce((SELECT sequence FROM games WHERE id = ?2), 0)
    AND sequence <= iif(?3 IS NULL, 9223372036854775807, (SELECT sequence FROM games WHERE id = ?3))";

impl Store {
    pub fn last_game_id(&self) -> Result<GameId> {
        Ok(self.database.query_row("SELECT coalesce(max(id), 0) FROM games", [], |row| row.get(0))?)
    }

    /// Visits the games of an event that are not void, as corrected, in the order in which they were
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
        visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.each_corrected(event, "games", IS_BETWEEN, (event, after, last), visit)
    }

    /// Like [`Self::each_summary_between`], but only for the games between the versions that play now.
    pub(super) fn each_current<E: From<rusqlite::Error>>(
        &self,
        event: EventId,
        after: Option<GameId>,
        last: Option<GameId>,
        visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let condition = format!("is_current AND {IS_BETWEEN}");
        self.each_corrected(event, "games INDEXED BY current_games", &condition, (event, after, last), visit)
    }

    /// Visits those of an event's games that meet an SQL `condition` and are not void, as corrected.
    pub(super) fn each_corrected<E: From<rusqlite::Error>>(
        &self,
        event: EventId,
        table: &str,
        condition: &str,
        values: impl Params,
        mut visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        // Corrections are few, so reading them all is much quicker than looking up each game's.
        let _snapshot =
            self.database.is_autocommit().then(|| self.database.unchecked_transaction()).transpose()?;
        let mut corrections = self.latest_corrections(event)?;
        self.each_as_played(table, condition, values, |game| {
            let correction = corrections.remove(&game.id);
            corrected(game, correction).map_or(Ok(()), &mut visit)
        })
    }

    /// Visits the games that meet an SQL `condition`, without their corrections. `table` is `games`, and may name an index.
    pub(super) fn each_as_played<E: From<rusqlite::Error>>(
        &self,
        table: &str,
        condition: &str,
        values: impl Params,
        mut visit: impl FnMut(Summary) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut query = self.database.prepare_cached(&format!(
            "SELECT id, round, reason, detail, cost, line,
                    entrant, place, score, exit_reason, exit_words, us, turns, cpu_us, peak_kib, version, own_limit
             FROM {table} CROSS JOIN seats ON game = id WHERE {condition} ORDER BY sequence, seat"
        ))?;
        let (mut rows, mut unfinished) = (query.query(values)?, None::<Summary>);
        while let Some(row) = rows.next()? {
            let id: GameId = row.get(0)?;
            unfinished.take_if(|game| game.id != id).map_or(Ok(()), &mut visit)?;
            match &mut unfinished {
                Some(game) => add_seat(game, row)?,
                None => add_seat(unfinished.insert(without_seats(row)?), row)?,
            }
        }
        unfinished.map_or(Ok(()), visit)
    }

    fn as_played(&self, game: GameId) -> Result<Option<Summary>> {
        let mut found = None;
        self.each_as_played("games", "id = ?", [i64::try_from(game).unwrap_or(-1)], |game| {
            found = Some(game);
            Result::Ok(())
        })?;
        Ok(found)
    }

    /// One game as corrected, unless it is void.
    pub fn summary(&self, id: GameId) -> Result<Option<Summary>> {
        let Some(game) = self.as_played(id)? else { return Ok(None) };
        Ok(corrected(game, self.corrections(id)?.pop()))
    }

    /// A game's corrections, oldest first. The last is the one that counts.
    pub fn corrections(&self, game: GameId) -> Result<Vec<Correction>> {
        self.rows(
            "SELECT seats, reason, at_ms FROM corrections WHERE game = ? ORDER BY id",
            [game],
            correction,
        )
    }

    fn latest_corrections(&self, event: EventId) -> rusqlite::Result<BTreeMap<GameId, Correction>> {
        let mut query = self.database.prepare_cached(
            "SELECT seats, corrections.reason, at_ms, game
             FROM corrections CROSS JOIN games ON games.id = game WHERE event = ? ORDER BY corrections.id",
        )?;
        query.query_map([event], |row| Ok((row.get("game")?, correction(row)?)))?.collect()
    }

    pub fn event_of(&self, game: GameId) -> Result<Option<EventId>> {
        let id = i64::try_from(game).unwrap_or(-1);
        Ok(self.rows("SELECT event FROM games WHERE id = ?", [id], |row| row.get(0))?.pop())
    }

    pub fn started(&self, game: GameId) -> Result<SystemTime> {
        let mut query = self.database.prepare_cached("SELECT started_ms FROM games WHERE id = ?")?;
        Ok(from_millis(query.query_row([game], |row| row.get(0))?))
    }

    pub fn plays(&self, game: GameId) -> Result<Vec<Play>> {
        let mut query = self.database.prepare_cached("SELECT plays FROM plays WHERE game = ?")?;
        let plays = query.query_row([game], |row| Ok(unpack_plays(row.get_ref(0)?)))?;
        plays.ok_or_else(|| self.damaged("moves", game))
    }

    fn evidence(&self, game: GameId) -> Result<Vec<Evidence>> {
        let query = "SELECT transcript, stderr, flag FROM evidence WHERE game = ? ORDER BY seat";
        let seats = self.rows(query, [game], |row| {
            let (logs, flag) = (unpack_text(row.get_ref(0)?).zip(unpack_text(row.get_ref(1)?)), row.get(2)?);
            Ok(logs.map(|(transcript, stderr)| Evidence { transcript, stderr, flag }))
        })?;
        seats.into_iter().collect::<Option<_>>().ok_or_else(|| self.damaged("logs", game))
    }

    fn damaged(&self, part: &str, game: GameId) -> StoreError {
        let path = self.database.path().unwrap_or_default().into();
        StoreError::Damaged { path, why: format!("the {part} of game {game} cannot be read") }
    }

    /// One game in full as it was played, without corrections, and the event that it belongs to.
    pub fn record(&self, game: GameId) -> Result<Option<(EventId, Record)>> {
        let Some((event, summary)) = self.event_of(game)?.zip(self.as_played(game)?) else { return Ok(None) };
        Ok(Some((
            event,
            Record {
                summary,
                started: self.started(game)?,
                plays: self.plays(game)?,
                asked: Vec::new(),
                evidence: self.evidence(game)?,
            },
        )))
    }
}

fn corrected(game: Summary, latest: Option<Correction>) -> Option<Summary> {
    match latest {
        None => Some(game),
        Some(Correction { result: CorrectedResult::Void, .. }) => None,
        Some(Correction { result: CorrectedResult::Result(seats), reason, .. }) => {
            Some(Summary { outcome: overruled(game.outcome, seats, &reason), ..game })
        }
    }
}

fn without_seats(row: &Row<'_>) -> rusqlite::Result<Summary> {
    let cost = row.get::<_, Option<String>>(4)?.map(Cost);
    Ok(Summary {
        id: row.get(0)?,
        fixture: Fixture { players: Default::default(), round: row.get(1)? },
        outcome: Outcome { seats: Vec::new(), reason: row.get(2)?, detail: row.get(3)?, cost },
        efforts: Vec::new(),
        versions: Vec::new(),
        own_limits: Default::default(),
        line: row.get::<_, Option<i64>>(5)?.map(i64::cast_unsigned),
    })
}

fn add_seat(game: &mut Summary, row: &Row<'_>) -> rusqlite::Result<()> {
    let exit = Option::zip(row.get(9)?, row.get(10)?).map(|(reason, words)| Exit { reason, words });
    let usage = ResourceUsage { cpu_us: row.get(13)?, peak_kib: row.get(14)? };
    game.fixture.players.push(row.get::<_, EntrantId>(6)?);
    game.outcome.seats.push(SeatResult { place: row.get(7)?, score: row.get(8)?, exit });
    game.efforts.push(Effort { us: row.get(11)?, turns: row.get(12)?, usage });
    game.own_limits.push(game.efforts.len() - 1, row.get(16)?);
    let version: Option<u32> = row.get(15)?;
    if version.is_some() || !game.versions.is_empty() {
        game.versions.resize(game.efforts.len() - 1, None);
        game.versions.push(version);
    }
    Ok(())
}

fn correction(row: &Row<'_>) -> rusqlite::Result<Correction> {
    Ok(Correction { result: row.get(0)?, reason: row.get(1)?, at: from_millis(row.get(2)?) })
}
