//! What the organiser does to stored games, apart from correcting them: prunes their transcripts, and backs them up.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use rusqlite::params;

use super::open::{DATABASE, copy_aliases_key, write_database};
use super::{Result, Store, StoreError, to_millis};
use crate::tournament::GameId;
use crate::util::os::private_file;

const UPLOADS: &str = "uploads";
pub(super) const PRUNED: &str = "[pruned]";
/// The games pruned in one transaction, between which new games can be stored.
const PRUNE_BATCH: usize = 500;

impl Store {
    /// Drops the logs of one batch of games that started before `before` and have ids above `after`. A `title` leaves only
    /// the events of that name. Returns the games' ids, which are none once all are done.
    pub fn prune_some(
        &mut self,
        before: SystemTime,
        title: Option<&str>,
        after: GameId,
    ) -> Result<Vec<GameId>> {
        let games: Vec<GameId> = self
            .database
            .prepare(
                "SELECT id FROM games JOIN evidence ON game = id AND seat = 0
                 WHERE id > ?1 AND started_ms < ?2 AND transcript != ?3
                 AND (?4 IS NULL OR event IN (SELECT id FROM events WHERE title = ?4)) ORDER BY id LIMIT ?5",
            )?
            .query_map(params![after, to_millis(before), PRUNED, title, PRUNE_BATCH], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        self.prune_games(&games)?;
        Ok(games)
    }

    pub(super) fn prune_games(&mut self, games: &[GameId]) -> Result<()> {
        let transaction = self.database.transaction()?;
        for game in games {
            // A row that only shrank would leave a gap in its page, which SQLite would never fill.
            let mut replace = transaction.prepare_cached(
                "REPLACE INTO evidence (game, seat, flag, transcript, stderr)
                 SELECT game, seat, flag, ?1, ?1 FROM evidence WHERE game = ?2",
            )?;
            replace.execute((PRUNED, game))?;
        }
        Ok(transaction.commit()?)
    }

    /// Writes a consistent copy of `own` as a new data folder, with the uploaded code. A server may be writing meanwhile.
    /// Both keep an older format, so that the release which wrote it can still open them. Returns the hashes of the
    /// uploads whose code is gone.
    pub fn back_up(own: &Path, folder: &Path) -> Result<Vec<String>> {
        let (store, _) = Self::open_in_own_format(own)?;
        if folder.join(DATABASE).exists() {
            return Err(StoreError::Refused(format!(
                "{} exists; give a new folder",
                folder.join(DATABASE).display()
            )));
        }
        // The database gets its name last, so that a backup that was cut off is never taken for a whole one.
        let mut missing = Vec::new();
        write_database(folder, |file| {
            store.database.execute("VACUUM INTO ?", [file.to_string_lossy()])?;
            if store.database.table_exists(None, "uploads")? {
                missing = store.copy_code(own, folder)?;
            }
            Ok::<_, StoreError>(())
        })?;
        copy_aliases_key(own, folder)?;
        Ok(missing)
    }

    /// Code is written before its row, so this copies all that an earlier copy of the database names.
    fn copy_code(&self, from: &Path, to: &Path) -> Result<Vec<String>> {
        let mut query = self.database.prepare("SELECT DISTINCT hash FROM uploads")?;
        let hashes: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
        let (from, to) = (from.join(UPLOADS), to.join(UPLOADS));
        let is_there =
            |hash: &String| hash.bytes().all(|byte| byte.is_ascii_hexdigit()) && from.join(hash).is_file();
        let (present, missing): (Vec<_>, _) = hashes.into_iter().partition(is_there);
        for hash in present {
            let copy = || {
                if !to.exists() {
                    fs::create_dir(&to)?;
                    fs::set_permissions(&to, from.metadata()?.permissions())?;
                }
                let mut file = private_file().write(true).create(true).truncate(true).open(to.join(&hash))?;
                io::copy(&mut File::open(from.join(&hash))?, &mut file)?;
                file.sync_all()
            };
            copy().map_err(|error| StoreError::Folder { path: to.clone(), error })?;
        }
        Ok(missing)
    }
}
