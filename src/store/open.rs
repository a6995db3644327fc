//! Opens a data folder: locks it, checks it and brings its format up to date.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Result, Store, StoreError};

const DATABASE: &str = "matchhall.db";
const LOCK: &str = "lock";
/// "MHal", which tells our databases from others.
const APPLICATION_ID: i32 = 0x4d48_616c;
/// The format's version is the number of these that have been run. A released one never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

impl Store {
    /// Opens `folder` for writing, making it if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let unusable = |error| StoreError::Folder { path: folder.to_owned(), error };
        fs::create_dir_all(folder).map_err(unusable)?;
        let lock = File::options().create(true).append(true).open(folder.join(LOCK)).map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse(folder.to_owned()),
            TryLockError::Error(error) => unusable(error),
        })?;
        let (mut database, version) = connect(folder, OpenFlags::default())?;
        database.pragma_update(None, "journal_mode", "WAL")?;
        database.pragma_update(None, "synchronous", "FULL")?;
        database.pragma_update(None, "foreign_keys", true)?;
        migrate(&mut database, version)?;
        Ok(Self { database, _lock: Some(lock) })
    }

    /// Opens `folder` for reading, which is safe while a server writes to it.
    pub fn open_to_read(folder: &Path) -> Result<Self> {
        let empty = || StoreError::Empty(folder.to_owned());
        if !folder.join(DATABASE).exists() {
            return Err(empty());
        }
        match connect(folder, OpenFlags::SQLITE_OPEN_READ_ONLY)? {
            (_, 0) => Err(empty()),
            (database, version) if version == MIGRATIONS.len() => Ok(Self { database, _lock: None }),
            _ => Self::open(folder),
        }
    }
}

/// Opens the database and returns its format's version. A refused one is not written to.
fn connect(folder: &Path, flags: OpenFlags) -> Result<(Connection, usize)> {
    let path = folder.join(DATABASE);
    let damaged = |why: String| StoreError::Damaged { path: path.clone(), why };
    let database = Connection::open_with_flags(&path, flags)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let explain = |error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => damaged(error.to_string()),
        _ => error.into(),
    };
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0)).map_err(explain);
    let (version, known) = (number("PRAGMA user_version")?.unsigned_abs() as usize, MIGRATIONS.len());
    let is_new = version == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0;
    if version > known {
        return Err(StoreError::Newer { path, found: version, known });
    }
    if !is_new {
        if version == 0 || number("PRAGMA application_id")? != i64::from(APPLICATION_ID) {
            return Err(damaged("it is no Matchhall database".to_owned()));
        }
        if let Some(why) = first_flaw(&database).map_err(explain)? {
            return Err(damaged(why));
        }
    }
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok((database, version))
}

/// Checks the whole of a small database. In a large one that would take minutes, so only the
/// tables that results are computed from are checked.
fn first_flaw(database: &Connection) -> rusqlite::Result<Option<String>> {
    const LARGE: i64 = 256 << 20;
    let size: i64 = database.query_row(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        [],
        |row| row.get(0),
    )?;
    let scopes: &[&str] = if size < LARGE { &["1"] } else { &["events", "entrants", "games"] };
    for scope in scopes {
        let verdict: String =
            database.query_row(&format!("PRAGMA quick_check({scope})"), [], |row| row.get(0))?;
        if verdict != "ok" {
            return Ok(verdict.lines().find(|line| !line.starts_with("***")).map(str::to_owned));
        }
    }
    Ok(None)
}

fn migrate(database: &mut Connection, version: usize) -> rusqlite::Result<()> {
    for (done, migration) in MIGRATIONS.iter().enumerate().skip(version) {
        let transaction = database.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", done as i64 + 1)?;
        transaction.commit()?;
    }
    Ok(())
}
