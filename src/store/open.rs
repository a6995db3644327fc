//! Opens a data folder: locks it, checks it and brings its format up to date.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::shrink::INCREMENTAL;
use super::{Result, Store, StoreError};
use crate::util::os::private_file;

pub(super) const DATABASE: &str = "matchhall.db";
pub(super) const LOG: &str = "matchhall.db-wal";
pub(super) const LOCK: &str = "lock";
/// "MHal", which tells our databases from others.
const APPLICATION_ID: i32 = 0x4d48_616c;
/// The format's version is the number of these that have been run. A released one never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("schema.sql"),
    include_str!("format_2.sql"),
    include_str!("format_3.sql"),
    include_str!("format_4.sql"),
    include_str!("format_5.sql"),
    include_str!("format_6.sql"),
];
/// Pages are large, since each takes four system calls to write, and several games then share one with little room left over.
const PAGE_SIZE: u32 = 16 * 1024;
/// A write-ahead log that one large transaction has made longer than this is cut back.
const LOG_LIMIT: u32 = 32 << 20;
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

impl Store {
    /// The secret behind a data folder's aliases. That the file exists is how the folder remembers that it has had them.
    pub const ALIASES_KEY: &str = "aliases.key";

    /// Opens `folder` for writing, making it if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let unusable = |error| StoreError::Folder { path: folder.to_owned(), error };
        let take_lock = || {
            fs::create_dir_all(folder).map_err(unusable)?;
            let lock = File::options().create(true).append(true).open(folder.join(LOCK)).map_err(unusable)?;
            match lock.try_lock() {
                Ok(()) => Ok(lock),
                Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.to_owned())),
                Err(TryLockError::Error(error)) => Err(unusable(error)),
            }
        };
        // The folder is inspected before a lock file is made, so that a refused folder stays untouched.
        let lock = folder.join(LOCK).exists().then(take_lock).transpose()?;
        inspect(folder)?;
        let lock = lock.map_or_else(take_lock, Ok)?;
        if !folder.join(DATABASE).exists() {
            write_database(folder, |file| {
                let mut database = connect(file, OpenFlags::default())?;
                database.pragma_update(None, "page_size", PAGE_SIZE)?;
                database.pragma_update(None, "auto_vacuum", INCREMENTAL)?;
                migrate(&mut database)
            })?;
        }
        let mut database = connect(&folder.join(DATABASE), OpenFlags::default())?;
        database.pragma_update(None, "journal_mode", "WAL")?;
        database.pragma_update(None, "synchronous", "FULL")?;
        database.pragma_update(None, "journal_size_limit", LOG_LIMIT)?;
        migrate(&mut database)?;
        database.pragma_update(None, "foreign_keys", true)?;
        Ok(Self { database, _lock: Some(lock) })
    }

    /// Opens `folder` for reading, which is safe while a server writes to it.
    pub fn open_to_read(folder: &Path) -> Result<Self> {
        match Self::open_in_own_format(folder)? {
            (store, version) if version == MIGRATIONS.len() => return Ok(store),
            (store, _) => drop(store),
        }
        Self::open(folder).map_err(|error| match error {
            StoreError::InUse(folder) => StoreError::Refused(format!(
                "{} has an older format, and another matchhall is using it; read it with that program, or stop it first",
                folder.display()
            )),
            error => error,
        })
    }

    /// Opens `folder` for reading without bringing it up to date, and gives the version of its format.
    pub(super) fn open_in_own_format(folder: &Path) -> Result<(Self, usize)> {
        let version = inspect(folder)?;
        if version == 0 {
            return Err(StoreError::Empty(folder.to_owned()));
        }
        let database = connect(&folder.join(DATABASE), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        Ok((Self { database, _lock: None }, version))
    }

    /// Opens a folder without writing to it. Returns `None` if it needs recovery or a newer format first.
    pub(super) fn open_unchanged(folder: &Path) -> Result<Option<Self>> {
        if folder.join(LOG).exists() || inspect(folder)? < MIGRATIONS.len() {
            return Ok(None);
        }
        Ok(Some(Self { database: connect_to_read(&folder.join(DATABASE), true)?, _lock: None }))
    }
}

/// Games that are copied to another data folder must keep their aliases there.
pub(super) fn copy_aliases_key(from: &Path, to: &Path) -> Result<()> {
    let [key, copy] = [from, to].map(|folder| folder.join(Store::ALIASES_KEY));
    if key.exists() && !copy.exists() {
        fs::copy(key, copy).map_err(|error| StoreError::Folder { path: to.to_owned(), error })?;
    }
    Ok(())
}

/// Puts a database in `folder` whole or not at all, so that an empty one can only mean damage. It
/// holds the agents' standard error, so only its owner may read it.
pub(super) fn write_database<E: Into<StoreError>>(
    folder: &Path,
    fill: impl FnOnce(&Path) -> std::result::Result<(), E>,
) -> Result<()> {
    let unusable = |error| StoreError::Folder { path: folder.to_owned(), error };
    let partial = std::path::absolute(folder.join(format!("{DATABASE}.partial"))).map_err(unusable)?;
    fs::create_dir_all(folder).map_err(unusable)?;
    let file = private_file().write(true).create(true).truncate(true).open(&partial).map_err(unusable)?;
    fill(&partial).map_err(Into::into)?;
    file.sync_all().and_then(|()| fs::rename(partial, folder.join(DATABASE))).map_err(unusable)
}

fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    // A connection is never shared, so SQLite need not lock it for each value that is read.
    let database = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    Ok(database)
}

/// Even a reader makes a write-ahead log, unless SQLite is told that the database cannot change.
fn connect_to_read(path: &Path, has_no_log: bool) -> rusqlite::Result<Connection> {
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable={has_no_log}");
    connect(Path::new(&uri), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

/// The version of the folder's format, or 0 if it is new. This changes nothing in the folder.
fn inspect(folder: &Path) -> Result<usize> {
    let path = folder.join(DATABASE);
    let damaged = |why: String| StoreError::Damaged { path: path.clone(), why };
    let explain = |error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => damaged(error.to_string()),
        _ => error.into(),
    };
    let has_no_log = !folder.join(LOG).exists();
    match path.metadata().map(|file| file.len()) {
        Err(_) if has_no_log => return Ok(0),
        Err(_) | Ok(0) => return Err(damaged("it is empty or gone".to_owned())),
        Ok(_) => {}
    }
    let database = connect_to_read(&path, has_no_log)?;
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0)).map_err(explain);
    match number("PRAGMA user_version")?.unsigned_abs() as usize {
        found if found > MIGRATIONS.len() => Err(StoreError::Newer { path, found, known: MIGRATIONS.len() }),
        version if version == 0 || number("PRAGMA application_id")? != i64::from(APPLICATION_ID) => {
            Err(damaged("it is no Matchhall database".to_owned()))
        }
        version => find_corruption(&database).map_err(explain)?.map_or(Ok(version), |why| Err(damaged(why))),
    }
}

/// Checks the whole of a small database. In a large one that would hold up every command, so
/// damage among its games comes to light only when they are read.
fn find_corruption(database: &Connection) -> rusqlite::Result<Option<String>> {
    const LARGE: i64 = 64 << 20;
    let size: i64 = database.query_row(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        [],
        |row| row.get(0),
    )?;
    let scopes: &[&str] = if size < LARGE { &["1"] } else { &["events", "entrants", "corrections"] };
    for scope in scopes {
        let answer: String =
            database.query_row(&format!("PRAGMA quick_check({scope})"), [], |row| row.get(0))?;
        if answer != "ok" {
            return Ok(answer.lines().find(|line| !line.starts_with("***")).map(str::to_owned));
        }
    }
    Ok(None)
}

fn migrate(database: &mut Connection) -> rusqlite::Result<()> {
    // A migration may replace a table that others refer to.
    database.pragma_update(None, "foreign_keys", false)?;
    let version = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (done, migration) in MIGRATIONS.iter().enumerate().skip(version) {
        let transaction = database.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", done as i64 + 1)?;
        transaction.commit()?;
    }
    Ok(())
}
