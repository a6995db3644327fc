//! What a game makes of the organiser's options and files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Reads a file of at most so many MiB, since games touch no file themselves.
pub type ReadBytes = fn(&Path, u64) -> Result<Vec<u8>, String>;

/// All the ways in which a game may look at files.
#[derive(Clone, Copy)]
pub struct Files {
    #[allow(dead_code, reason = "games decode their own files, since only they know which parts they use")]
    pub bytes: ReadBytes,
    pub is_file: fn(&Path) -> bool,
}

impl Files {
    /// Where there is no file to be had.
    pub const NONE: Self =
        Self { bytes: |path, _| Err(format!("{} does not exist", path.display())), is_file: |_| false };
}

/// Settings of an event that its protocol has no command for. Bots take them as their default settings.
pub type Hints = BTreeMap<String, u64>;

/// What a game starts from, in the form that is stored: a board's size, a graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// What people call it.
    pub title: String,
    /// Everything that the game needs to start, in a notation of its own.
    pub definition: String,
}

impl Setup {
    /// Which of an event's `setups` a round is played on: the rounds go through them in turn.
    pub fn of_round(round: u32, setups: usize) -> usize {
        round as usize % setups
    }
}
