//! The hashes of the files that an event's commands name, and the changes that the organiser has allowed.

use std::time::SystemTime;

use rusqlite::Transaction;

use super::{EventId, Result, Store, to_millis};

#[derive(Clone, Debug)]
pub struct FileHash {
    pub key: String,
    pub path: String,
    /// `None` for a file that the programs themselves write.
    pub hash: Option<String>,
}

impl Store {
    pub fn program_files(&self, event: EventId) -> Result<Vec<FileHash>> {
        let query = "SELECT key, path, hash FROM program_files WHERE event = ?";
        self.rows(query, [event], |row| row.try_into().map(|(key, path, hash)| FileHash { key, path, hash }))
    }

    /// Notes that the programs themselves write these files.
    pub fn mark_as_output(&mut self, event: EventId, files: Vec<FileHash>) -> Result<()> {
        let transaction = self.database.transaction()?;
        for FileHash { key, path, .. } in files {
            transaction
                .execute("INSERT OR REPLACE INTO program_files VALUES (?, ?, ?, NULL)", (event, key, path))?;
        }
        Ok(transaction.commit()?)
    }

    /// Each changed file with which the event went on, and how many games it had by then.
    pub fn program_changes(&self, event: EventId) -> Result<Vec<(String, u64)>> {
        let query = "SELECT path, after_games FROM program_changes WHERE event = ? ORDER BY id";
        self.rows(query, [event], |row| row.try_into())
    }
}

/// Replaces the event's hashes. A file that is known to be output stays so.
pub(super) fn replace_hashes(
    transaction: &Transaction<'_>,
    event: EventId,
    files: &[FileHash],
    changed: &[String],
) -> Result<()> {
    transaction.execute("DELETE FROM program_files WHERE event = ? AND hash IS NOT NULL", [event])?;
    let mut insert = transaction.prepare("INSERT OR IGNORE INTO program_files VALUES (?, ?, ?, ?)")?;
    for FileHash { key, path, hash } in files {
        insert.execute((event, key, path, hash))?;
    }
    for path in changed {
        transaction.execute(
            "INSERT INTO program_changes (event, path, after_games, at_ms)
             VALUES (?1, ?2, (SELECT count(*) FROM games WHERE event = ?1), ?3)",
            (event, path, to_millis(SystemTime::now())),
        )?;
    }
    Ok(())
}
