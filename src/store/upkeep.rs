//! What the organiser does to stored games: corrects them, prunes their transcripts, backs them up.

use std::path::Path;
use std::time::SystemTime;

use rusqlite::params;

use super::open::{DATABASE, copy_aliases_key, write_database};
use super::write::insert_correction;
use super::{CorrectedResult, EventId, NewResult, Result, Store, StoreError, to_millis};
use crate::tournament::{Fixture, GameId};

const PRUNED: &str = "[pruned]";
/// The games pruned in one transaction, between which new games can be stored.
const PRUNE_BATCH: usize = 500;

/// What a running event needs to know of a correction.
#[derive(Clone, Debug)]
pub struct Corrected {
    pub event: EventId,
    pub fingerprint: String,
    pub game: GameId,
    pub fixture: Fixture,
    pub is_void: bool,
}

impl Store {
    /// Gives a game a new result, or voids it if there is none.
    pub fn correct(&mut self, game: GameId, new: Option<&NewResult>, reason: &str) -> Result<Corrected> {
        let refuse = |why: &str| StoreError::Refused(format!("game {game} {why}"));
        let missing = || refuse("is not among the stored games");
        let (event, record) = self.record(game)?.ok_or_else(missing)?;
        let (stored, fixture) = (self.event(event)?.ok_or_else(missing)?, record.summary.fixture);
        if self.corrections(game)?.iter().any(|correction| correction.result == CorrectedResult::Void) {
            return Err(refuse("is void already"));
        }
        let names = fixture.players.map(|id| stored.entrants.get(id).map_or("", |entrant| &entrant.name));
        let seats = new.map(|new| new.seats(&record.summary.outcome, &names, stored.plan.scoring()));
        let result = seats
            .transpose()
            .map_err(|why| refuse(&why))?
            .map_or(CorrectedResult::Void, CorrectedResult::Result);
        let (transaction, is_void) = (self.database.transaction()?, new.is_none());
        insert_correction(&transaction, game, &result, reason, SystemTime::now())?;
        transaction.execute(
            "UPDATE events SET state = 'open' WHERE id = ? AND state = 'finished' AND ?",
            (event, is_void),
        )?;
        let query = "SELECT fingerprint FROM events WHERE id = ?";
        let fingerprint = transaction.query_row(query, [event], |row| row.get(0))?;
        transaction.commit()?;
        Ok(Corrected { event, fingerprint, game, fixture, is_void })
    }

    /// Drops the logs of one batch of games that started before `before` and have ids above `after`. Returns their ids,
    /// which are none once all are done.
    pub fn prune_some(&mut self, before: SystemTime, after: GameId) -> Result<Vec<GameId>> {
        let transaction = self.database.transaction()?;
        let games: Vec<GameId> = transaction
            .prepare(
                "SELECT id FROM games JOIN evidence ON game = id AND seat = 0
                 WHERE id > ? AND started_ms < ? AND transcript != ? ORDER BY id LIMIT ?",
            )?
            .query_map(params![after, to_millis(before), PRUNED, PRUNE_BATCH], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        for game in &games {
            let mut update = transaction
                .prepare_cached("UPDATE evidence SET transcript = ?1, stderr = ?1 WHERE game = ?2")?;
            update.execute((PRUNED, game))?;
        }
        transaction.commit()?;
        Ok(games)
    }

    /// Writes a consistent copy as a new data folder. A server may be writing meanwhile.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        if folder.join(DATABASE).exists() {
            return Err(StoreError::Refused(format!(
                "{} exists; give a new folder",
                folder.join(DATABASE).display()
            )));
        }
        write_database(folder, |file| {
            self.database.execute("VACUUM INTO ?", [file.to_string_lossy()]).map(drop)
        })?;
        let own_folder = self.database.path().and_then(|file| Path::new(file).parent());
        own_folder.map_or(Ok(()), |own| copy_aliases_key(own, folder))
    }
}
