//! What the organiser does to stored games: corrects them, prunes their transcripts, backs them up.

use std::path::Path;
use std::time::SystemTime;

use rusqlite::params;

use super::open::{DATABASE, copy_aliases_key, write_database};
use super::read::correction;
use super::write::insert_correction;
use super::{CorrectedResult, Correction, EventId, Result, Store, StoreError, to_millis};
use crate::game::{Scoring, Seat};
use crate::tournament::{Fixture, GameId};
use crate::util::text::quote;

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
    /// Makes the entrant named `winner` win a game. The name `draw` makes it a draw, and `None` voids it.
    pub fn correct(&mut self, game: GameId, winner: Option<&str>, reason: &str) -> Result<Corrected> {
        let refuse = |why: &str| StoreError::Refused(format!("game {game} {why}"));
        let missing = || refuse("is not among the stored games");
        let (event, record) = self.record(game)?.ok_or_else(missing)?;
        let (stored, fixture) = (self.event(event)?.ok_or_else(missing)?, record.summary.fixture);
        if self.corrections(game)?.iter().any(|correction| correction.result == CorrectedResult::Void) {
            return Err(refuse("is void already"));
        }
        let names =
            fixture.players.map(|id| stored.entrants.get(id).map_or("", |entrant| entrant.name.as_str()));
        let seat = Seat::BOTH.into_iter().find(|&seat| Some(names[seat]) == winner);
        match winner.filter(|_| seat.is_none()) {
            Some("draw") if stored.plan.game_spec.scoring == Scoring::LowerCostOfPair => {
                return Err(refuse("is a leg, which cannot be drawn; name a winner, or void it"));
            }
            Some("draw") | None => {}
            Some(name) => {
                return Err(refuse(&format!("was between {}, and not {}", names.join(" and "), quote(name))));
            }
        }
        let (transaction, is_void) = (self.database.transaction()?, winner.is_none());
        let result = if is_void { CorrectedResult::Void } else { CorrectedResult::Winner(seat) };
        insert_correction(&transaction, game, result, reason, SystemTime::now())?;
        transaction.execute(
            "UPDATE events SET state = 'open' WHERE id = ? AND state = 'finished' AND ?",
            (event, is_void),
        )?;
        let query = "SELECT fingerprint FROM events WHERE id = ?";
        let fingerprint = transaction.query_row(query, [event], |row| row.get(0))?;
        transaction.commit()?;
        Ok(Corrected { event, fingerprint, game, fixture, is_void })
    }

    /// A game's corrections, oldest first. The last is the one that counts.
    pub fn corrections(&self, game: GameId) -> Result<Vec<Correction>> {
        let query = "SELECT void, winner, reason, at_ms FROM corrections WHERE game = ? ORDER BY id";
        self.rows(query, [game], correction)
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
