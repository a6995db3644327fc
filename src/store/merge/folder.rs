//! Opens a shard's data folder without writing to it, since it may be read-only, or on a network
//! file system, where two machines cannot share a write-ahead log.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Part;
use crate::store::open::{DATABASE, LOCK, LOG};
use crate::store::{Result, Store, StoreError};

pub struct ShardFolder {
    pub(super) path: PathBuf,
    pub(super) store: Store,
    /// The shards of the event that was played there last. There is at least one.
    pub(super) shards: Vec<Part>,
    _copy: Option<TempDir>,
    /// Keeps the shard from being resumed while it is read.
    _lock: Option<File>,
}

impl ShardFolder {
    /// Returns `None` if a run was stopped there before its event began.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let unusable = |error| StoreError::Folder { path: path.to_owned(), error };
        let no_shard = || {
            let remedy = "give the folders that `matchhall local --shard` had as --data";
            StoreError::Refused(format!("{} holds no shard; {remedy}", path.display()))
        };
        fs::read_dir(path).map_err(unusable)?;
        let lock = File::open(path.join(LOCK)).ok();
        match lock.as_ref().map_or(Ok(()), File::try_lock_shared) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(path.to_owned())),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
        }
        if !path.join(DATABASE).try_exists().map_err(unusable)? {
            return lock.map(|_| None).ok_or_else(no_shard);
        }
        File::open(path.join(DATABASE)).map_err(unusable)?;
        let (store, copy) = match Store::open_unchanged(path)? {
            Some(store) => (store, None),
            None => open_copy(path).map(|(store, copy)| (store, Some(copy)))?,
        };
        let mut shards = store.parts("$.format.shard")?;
        let Some(latest) = shards.first().map(|shard| (shard.fingerprint.clone(), shard.of)) else {
            return store.latest_event()?.map_or(Ok(None), |_| Err(no_shard()));
        };
        let mut numbers = HashSet::new();
        shards.retain(|shard| {
            (&shard.fingerprint, shard.of) == (&latest.0, latest.1)
                && numbers.insert(shard.event.plan.format.shard)
        });
        Ok(Some(Self { path: path.to_owned(), store, shards, _copy: copy, _lock: lock }))
    }
}

/// Opens a copy, since recovering after a kill and upgrading an old format both write to the folder.
fn open_copy(path: &Path) -> Result<(Store, TempDir)> {
    let copy = || {
        let copy = TempDir::new()?;
        for name in [DATABASE, LOG].into_iter().filter(|name| path.join(name).exists()) {
            std::io::copy(&mut File::open(path.join(name))?, &mut File::create(copy.path().join(name))?)?;
        }
        std::io::Result::Ok(copy)
    };
    let copy = copy().map_err(|error| {
        let (from, to) = (path.display(), std::env::temp_dir());
        StoreError::Refused(format!("cannot copy {from} to {} to recover it: {error}", to.display()))
    })?;
    let path = path.join(DATABASE);
    match Store::open(copy.path()) {
        Ok(store) => Ok((store, copy)),
        Err(StoreError::Damaged { why, .. }) => Err(StoreError::Damaged { path, why }),
        Err(StoreError::Newer { found, known, .. }) => Err(StoreError::Newer { path, found, known }),
        Err(error) => Err(error),
    }
}
