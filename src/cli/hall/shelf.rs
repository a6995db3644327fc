//! The flags that pick an event or a game out of the data folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::DEFAULT_DATA;
use super::stage::blame_folder;
use crate::base::text::quote;
use crate::cli::Usage;
use crate::store::{EventId, Store, StoreError, StoredEvent};
use crate::tournament::GameId;

#[derive(clap::Args)]
pub struct Shelf {
    /// Only this game
    #[arg(long, value_name = "N")]
    pub game_id: Option<GameId>,
    /// This event instead of the latest; events are numbered from 1
    #[arg(long, value_name = "N", conflicts_with = "game_id")]
    event_id: Option<EventId>,
    /// The latest event of this name in the server's config file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["game_id", "event_id"])]
    event: Option<String>,
    /// Where events are stored [default: matchhall-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Shelf {
    pub fn folder(&self) -> &Path {
        self.data.as_deref().unwrap_or(Path::new(DEFAULT_DATA))
    }

    /// The store, and the event that is meant or that has the game that is meant.
    pub fn open(&self) -> Result<(Store, StoredEvent)> {
        let store = Store::open_to_read(self.folder()).map_err(blame_folder)?;
        let missing = |what: String| Usage(format!("{} has no {what}", self.folder().display()));
        let id = match self.game_id {
            Some(game) => Some(store.event_of(game)?.ok_or_else(|| missing(format!("game {game}")))?),
            None => self.event_id,
        };
        let event = match (id, &self.event) {
            (Some(id), _) => store.event(id)?.ok_or_else(|| missing(format!("event {id}")))?,
            (None, Some(name)) => {
                store.event_titled(name)?.ok_or_else(|| missing(format!("event {}", quote(name))))?
            }
            (None, None) => store
                .latest_event()?
                .ok_or_else(|| blame_folder(StoreError::Empty(self.folder().to_owned())))?,
        };
        Ok((store, event))
    }
}
