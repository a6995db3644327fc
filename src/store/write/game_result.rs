//! Stores the result of a game, with its moves and logs, and any later correction of it.

use std::time::SystemTime;

use rusqlite::{Transaction, params};

use crate::game::Seat;
use crate::store::{CorrectedResult, EventId, Result, to_millis};
use crate::tournament::{GameId, Record, Summary};

pub fn insert_game_result(transaction: &Transaction<'_>, event: EventId, record: &Record) -> Result<()> {
    let Summary { id, fixture, outcome, efforts: [first, second], line } = &record.summary;
    transaction
        .prepare_cached(
            "INSERT INTO games (id, event, first, second, round, winner, reason, detail, cost, started_ms,
                                first_us, first_turns, second_us, second_turns, line,
                                first_cpu_us, first_peak_kib, second_cpu_us, second_peak_kib)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![
            id,
            event,
            fixture.players[0],
            fixture.players[1],
            fixture.round,
            outcome.winner.map(|seat| seat as u8),
            outcome.reason.to_string(),
            outcome.detail,
            outcome.cost.as_ref().map(|cost| &cost.0),
            to_millis(record.started),
            first.us,
            first.turns,
            second.us,
            second.turns,
            line.map(u64::cast_signed),
            first.usage.cpu_us,
            first.usage.peak_kib,
            second.usage.cpu_us,
            second.usage.peak_kib,
        ])?;
    transaction
        .prepare_cached("INSERT INTO plays (game, plays) VALUES (?, ?)")?
        .execute(params![id, serde_json::to_string(&record.plays)?])?;
    for seat in Seat::BOTH {
        let evidence = &record.evidence[seat];
        transaction
            .prepare_cached(
                "INSERT INTO evidence (game, seat, flag, transcript, stderr) VALUES (?, ?, ?, ?, ?)",
            )?
            .execute(params![id, seat as u8, evidence.flag, evidence.transcript, evidence.stderr])?;
    }
    Ok(())
}

pub fn insert_correction(
    transaction: &Transaction<'_>,
    game: GameId,
    result: CorrectedResult,
    reason: &str,
    at: SystemTime,
) -> Result<()> {
    let winner = if let CorrectedResult::Winner(seat) = result { seat.map(|seat| seat as u8) } else { None };
    transaction.execute(
        "INSERT INTO corrections (game, void, winner, reason, at_ms) VALUES (?, ?, ?, ?, ?)",
        params![game, result == CorrectedResult::Void, winner, reason, to_millis(at)],
    )?;
    Ok(())
}
