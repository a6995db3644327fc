//! The data folder: one SQLite database, in which games are the only truth.

mod arenas;
mod browse;
mod browser_games;
mod carry_over;
mod columns;
mod correcting;
mod correction;
mod deals;
mod entrant;
mod event_forms;
pub mod finals;
mod merge;
mod open;
mod packing;
pub mod practice;
mod programs;
mod read_events;
mod read_games;
mod shared;
mod shrink;
mod standings;
mod transcript_budget;
mod tuning;
mod upkeep;
pub mod uploads;
mod versions;
mod write;

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

pub use self::browse::{BROWSER_FINGERPRINT, EventRow, GameFilter};
pub use self::carry_over::CarryOver;
pub use self::correcting::{Corrected, Dependents, LaterRounds, Origin, TieState};
pub use self::correction::{CorrectedResult, Correction, NewResult, overruled};
pub use self::entrant::Entrant;
pub use self::merge::{MergeCounts, Merged, ShardFolder, merge};
pub use self::programs::FileHash;
pub use self::shared::SharedStore;
pub use self::standings::{ResultsCursor, StoredResult};
pub use self::transcript_budget::{TranscriptBudget, keep_transcript_budget};
pub use self::tuning::TuningReader;
pub use self::versions::VersionResults;
pub use self::write::Change;
use crate::games::Plan;
pub use crate::tournament::EventId;
use crate::tournament::{EntrantId, Standings};

type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} is in use by another matchhall; stop that one, or give another folder with --data", .0.display())]
    InUse(PathBuf),
    #[error("{} holds no events; give the folder that they were played with to --data", .0.display())]
    Empty(PathBuf),
    #[error("{} has format {found}, from a newer matchhall; this one reads up to {known}. Upgrade to use it", .path.display())]
    Newer { path: PathBuf, found: usize, known: usize },
    #[error("{} is damaged ({why}) and was left as it is; restore a backup, or give another folder with --data", .path.display())]
    Damaged { path: PathBuf, why: String },
    #[error("cannot use {} as a data folder: {error}", .path.display())]
    Folder { path: PathBuf, error: std::io::Error },
    #[error("{0}")]
    Refused(String),
    #[error("the database failed: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("the database holds something unreadable: {0}")]
    Json(#[from] serde_json::Error),
}

pub struct Store {
    database: rusqlite::Connection,
    /// Held by the one process that writes. It is declared last so as to be released last.
    _lock: Option<File>,
}

#[derive(Clone)]
pub struct StoredEvent {
    pub id: EventId,
    pub title: String,
    pub plan: Plan,
    pub entrants: Vec<Entrant>,
    pub withdrawn: Vec<EntrantId>,
    /// The entrants of an arena's ladder whose owners are no longer on the roster.
    pub left: Vec<EntrantId>,
    pub is_finished: bool,
    /// It has been finished once, though a void game may have opened it again.
    pub has_ended: bool,
}

impl StoredEvent {
    pub fn names(&self) -> Vec<String> {
        self.entrants.iter().map(|entrant| entrant.name.clone()).collect()
    }

    pub fn entrant_of(&self, owner: &str) -> Option<EntrantId> {
        self.entrants.iter().position(|entrant| entrant.owner().or(entrant.member()) == Some(owner))
    }

    pub fn has_versions(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.version.is_some())
    }

    /// The standings before any pairing or game.
    pub fn empty_standings(&self) -> Standings {
        let mut standings = Standings::new(self.plan.scheme());
        standings.set_closed(self.is_finished);
        standings.set_withdrawn(self.withdrawn.iter().copied());
        standings.set_left(self.left.iter().copied());
        for (id, entrant) in self.entrants.iter().enumerate() {
            standings.enter(entrant.name.clone());
            standings.set_version(id, entrant.version);
        }
        standings
    }
}

pub fn to_millis(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

fn from_millis(millis: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs())
}
