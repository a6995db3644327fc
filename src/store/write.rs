//! Everything that changes the database. Each method is one durable transaction.

use std::time::SystemTime;

use rusqlite::{Transaction, params};

use super::{Entrant, EventId, Result, Store, StoredEvent, to_millis};
use crate::catalog::Plan;
use crate::games::Seat;
use crate::tournament::{EntrantId, Record, Summary};

const NEXT_RECENCY: &str = "(SELECT coalesce(max(recency), 0) + 1 FROM events)";

/// Something that happened in an event.
#[derive(Debug)]
pub enum Change {
    Entered(EntrantId, Entrant),
    Played(Box<Record>),
    Finished,
}

impl Store {
    /// Starts an event, which takes the place of any open one with the same fingerprint.
    pub fn create_event(
        &mut self,
        title: String,
        fingerprint: &str,
        plan: Plan,
        entrants: Vec<Entrant>,
    ) -> Result<StoredEvent> {
        let transaction = self.database.transaction()?;
        transaction.execute(
            "UPDATE events SET state = 'abandoned' WHERE fingerprint = ? AND state = 'open'",
            [fingerprint],
        )?;
        transaction.execute(
            &format!(
                "INSERT INTO events (title, fingerprint, plan, state, started_ms, recency)
                 VALUES (?, ?, ?, 'open', ?, {NEXT_RECENCY})"
            ),
            params![title, fingerprint, serde_json::to_string(&plan)?, to_millis(SystemTime::now())],
        )?;
        let id = transaction.last_insert_rowid();
        for (number, entrant) in entrants.iter().enumerate() {
            insert_entrant(&transaction, id, number, entrant)?;
        }
        transaction.commit()?;
        Ok(StoredEvent { id, title, plan, entrants, is_finished: false })
    }

    /// Makes `event` the latest again, since it is being resumed.
    pub fn touch(&mut self, event: EventId) -> Result<()> {
        self.database
            .execute(&format!("UPDATE events SET recency = {NEXT_RECENCY} WHERE id = ?"), [event])?;
        Ok(())
    }

    /// Stores all of `changes` or none.
    pub fn commit(&mut self, event: EventId, changes: &[Change]) -> Result<()> {
        let transaction = self.database.transaction()?;
        for change in changes {
            match change {
                Change::Entered(number, entrant) => insert_entrant(&transaction, event, *number, entrant)?,
                Change::Played(record) => insert_game(&transaction, event, record)?,
                Change::Finished => {
                    transaction.execute("UPDATE events SET state = 'finished' WHERE id = ?", [event])?;
                }
            }
        }
        Ok(transaction.commit()?)
    }
}

fn insert_entrant(
    transaction: &Transaction<'_>,
    event: EventId,
    number: EntrantId,
    entrant: &Entrant,
) -> Result<()> {
    transaction
        .prepare_cached(
            "INSERT INTO entrants (event, number, name, given_name, key, origin) VALUES (?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![event, number, entrant.name, entrant.given_name, entrant.key, entrant.origin])?;
    Ok(())
}

fn insert_game(transaction: &Transaction<'_>, event: EventId, record: &Record) -> Result<()> {
    let Summary { id, fixture, outcome } = &record.summary;
    transaction
        .prepare_cached(
            "INSERT INTO games (id, event, first, second, round, winner, reason, detail, cost, started_ms)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
