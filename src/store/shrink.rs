//! Gives the database's free pages back to the file system. Each step is one transaction, so a kill or a full disk loses nothing.

use super::{Result, Store};

/// SQLite's `auto_vacuum` for a database whose free pages can be given back a few at a time.
pub(super) const INCREMENTAL: u32 = 2;
/// The bytes given back in one step, between which new games can be stored.
const STEP_BYTES: u64 = 4 << 20;
/// An older database that holds more than this is rewritten only once a quarter of it is free.
const QUICK_TO_REWRITE: u64 = 1 << 30;

/// The bytes of the database's file.
#[derive(Clone, Copy)]
pub struct FileSize {
    pub used: u64,
    pub free: u64,
}

impl FileSize {
    pub fn total(self) -> u64 {
        self.used + self.free
    }

    fn is_worth_rewriting(self) -> bool {
        self.free > 0 && (self.used <= QUICK_TO_REWRITE || self.free >= self.total() / 4)
    }
}

impl Store {
    fn pragma(&self, name: &str) -> Result<u64> {
        Ok(self.database.pragma_query_value(None, name, |row| row.get(0))?)
    }

    pub fn file_size(&self) -> Result<FileSize> {
        let (page, free) = (self.pragma("page_size")?, self.pragma("freelist_count")?);
        Ok(FileSize { used: self.pragma("page_count")?.saturating_sub(free) * page, free: free * page })
    }

    /// Gives back some free pages, if the database allows that. Returns how many bytes that was.
    pub fn shrink_some(&mut self) -> Result<u64> {
        let before = self.file_size()?.total();
        let pages = (STEP_BYTES / self.pragma("page_size")?).cast_signed();
        // The statement gives back one page for each row that is read from it.
        self.database.pragma(None, "incremental_vacuum", pages, |_| Ok(()))?;
        Ok(before.saturating_sub(self.file_size()?.total()))
    }

    /// Rewrites a database that was made before format 6, which cannot shrink in steps until that is done once. Returns the bytes given back.
    pub fn shrink_by_rewriting(&mut self) -> Result<u64> {
        let before = self.file_size()?;
        if self.pragma("auto_vacuum")? == u64::from(INCREMENTAL) || !before.is_worth_rewriting() {
            return Ok(0);
        }
        self.database.pragma_update(None, "auto_vacuum", INCREMENTAL)?;
        self.database.execute_batch("VACUUM")?;
        Ok(before.total().saturating_sub(self.file_size()?.total()))
    }

    /// The file gets shorter only when the write-ahead log is copied into it. If a reader is in the way, SQLite does that later.
    pub fn empty_log(&mut self) -> Result<()> {
        Ok(self.database.pragma(None, "wal_checkpoint", "TRUNCATE", |_| Ok(()))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_is_not_rewritten_for_a_small_gain() {
        let is_worth_it =
            |used: u64, free: u64| FileSize { used: used << 20, free: free << 20 }.is_worth_rewriting();
        assert!(is_worth_it(1000, 1) && is_worth_it(75_000, 25_000));
        assert!(!is_worth_it(1000, 0) && !is_worth_it(76_000, 24_000));
    }
}
