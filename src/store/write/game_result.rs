//! Stores the result of a game, with its moves and logs, and any later correction of it.

use std::time::SystemTime;

use rusqlite::{Transaction, params};

use crate::game::SeatResult;
use crate::store::packing::{PackedPlays, PackedText};
use crate::store::versions::mark_if_superseded;
use crate::store::{CorrectedResult, EventId, Result, to_millis};
use crate::tournament::{Effort, Evidence, GameId, Record, Summary};

pub fn insert_game_result(transaction: &Transaction<'_>, event: EventId, record: &Record) -> Result<()> {
    let Summary { id, fixture, outcome, efforts, line, .. } = &record.summary;
    transaction
        .prepare_cached(
            "INSERT INTO games (id, event, round, reason, detail, cost, started_ms, line) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            id,
            event,
            fixture.round,
            outcome.reason.to_string(),
            outcome.detail,
            outcome.cost.as_ref().map(|cost| &cost.0),
            to_millis(record.started),
            line.map(u64::cast_signed),
        ])?;
    transaction
        .prepare_cached("INSERT INTO plays (game, plays) VALUES (?, ?)")?
        .execute(params![id, PackedPlays(&record.plays)])?;
    let mut insert_seat =
        transaction.prepare_cached("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut insert_evidence = transaction.prepare_cached(
        "INSERT INTO evidence (game, seat, flag, transcript, stderr) VALUES (?, ?, ?, ?, ?)",
    )?;
    for (seat, entrant) in fixture.players.seated() {
        let (SeatResult { place, score, exit }, Effort { us, turns, usage }) =
            (&outcome.seats[seat], efforts[seat]);
        let (reason, words) = exit.as_ref().map(|exit| (exit.reason.to_string(), &exit.words)).unzip();
        let (version, own_limit) = (record.summary.version(seat), record.summary.own_limits.of(seat));
        let (Evidence { transcript, stderr, flag }, seat) = (&record.evidence[seat], seat as u8);
        insert_seat.execute((
            id,
            seat,
            event,
            entrant,
            place,
            score,
            reason,
            words,
            us,
            turns,
            usage.cpu_us,
            usage.peak_kib,
            version,
            own_limit,
        ))?;
        insert_evidence.execute((id, seat, flag, PackedText(transcript), PackedText(stderr)))?;
    }
    mark_if_superseded(transaction, *id)
}

pub fn insert_correction(
    transaction: &Transaction<'_>,
    game: GameId,
    result: &CorrectedResult,
    reason: &str,
    at: SystemTime,
) -> Result<()> {
    transaction.execute(
        "INSERT INTO corrections (game, void, seats, reason, at_ms) VALUES (?, ?, ?, ?, ?)",
        params![game, *result == CorrectedResult::Void, result, reason, to_millis(at)],
    )?;
    Ok(())
}
