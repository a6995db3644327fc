//! The flags that pick an event or a game out of the data folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

use super::args::DEFAULT_DATA;
use super::context::blame_folder;
use crate::store::{EventId, Store, StoreError, StoredEvent};
use crate::tournament::format::Anchor;
use crate::tournament::{GameId, Ranking, Standings};
use crate::util::exit::Usage;
use crate::util::text::{count, quote};

#[derive(clap::Args, Clone)]
pub struct StoredChoice {
    /// Only this game
    #[arg(long, value_name = "N")]
    pub game_id: Option<GameId>,
    /// This event instead of the latest tournament; events are numbered from 1
    #[arg(long, value_name = "N", conflicts_with = "game_id")]
    event_id: Option<EventId>,
    /// The latest event of this name in the server's config file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["game_id", "event_id"])]
    event: Option<String>,
    /// Where events are stored [default: matchhall-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    anchor: Anchor,
}

impl StoredChoice {
    pub fn folder(&self) -> &Path {
        self.data.as_deref().unwrap_or(Path::new(DEFAULT_DATA))
    }

    /// The same, but in `folder` unless --data names one.
    pub fn or_in(&self, folder: Option<PathBuf>) -> Self {
        Self { data: self.data.clone().or(folder), ..self.clone() }
    }

    /// The store, and the event that is meant or that has the game that is meant.
    pub fn open(&self) -> Result<(Store, StoredEvent)> {
        self.open_or(|store| Ok(store.latest_event()?))
    }

    /// The same, but by default the latest event that had submissions, if any had.
    pub fn open_with_submissions(&self) -> Result<(Store, StoredEvent)> {
        self.open_or(|store| Ok(store.latest_with_submissions()?.or(store.latest_event()?)))
    }

    /// The same, with the event that `usual` finds if no flag names one.
    pub fn open_or(
        &self,
        usual: impl FnOnce(&Store) -> Result<Option<StoredEvent>>,
    ) -> Result<(Store, StoredEvent)> {
        let store = Store::open_to_read(self.folder()).map_err(blame_folder)?;
        // A server may be writing, and its later games could name entrants who were not there yet.
        store.stand_still()?;
        let missing = |what: String| Usage(format!("{} has no {what}", self.folder().display()));
        let id = match self.game_id {
            Some(game) => Some(store.event_of(game)?.ok_or_else(|| missing(format!("game {game}")))?),
            None => self.event_id,
        };
        let mut event = match (id, &self.event) {
            (Some(id), _) => store.event(id)?.ok_or_else(|| missing(format!("event {id}")))?,
            (None, Some(name)) => {
                store.event_titled(name)?.ok_or_else(|| missing(format!("event {}", quote(name))))?
            }
            (None, None) => {
                usual(&store)?.ok_or_else(|| blame_folder(StoreError::Empty(self.folder().to_owned())))?
            }
        };
        if let Some(name) = self.anchor.name.as_ref().filter(|name| !event.names().contains(name)) {
            return Err(
                Usage(format!("event {} has no entrant {} to be the anchor", event.id, quote(name))).into()
            );
        }
        if self.anchor != Anchor::default() {
            event.plan.format.anchor = self.anchor.clone();
        }
        Ok((store, event))
    }

    /// Which event was read, in words for standard error.
    pub fn describe(&self, store: &Store, event: &StoredEvent) -> Result<String> {
        let (entrants, folder) = (count(event.entrants.len(), "entrant"), self.folder().display());
        let read = format!(
            "read event {} ({}: {}, {entrants}) in {folder}",
            event.id,
            event.title,
            event.plan.title()
        );
        Ok(self.passed_over(store, event)?.map_or(read.clone(), |later| format!("{read}; {later}")))
    }

    /// How to get at a later event than the one that was taken by default, if there is one.
    pub fn passed_over(&self, store: &Store, event: &StoredEvent) -> Result<Option<String>> {
        let is_default = self.game_id.is_none() && self.event_id.is_none() && self.event.is_none();
        let later = store.last_after(event.id)?.filter(|_| is_default);
        Ok(later.map(|(id, title)| format!("for the later event {id} ({title}), add --event-id {id}")))
    }
}

/// Ranks a stored event, and logs how long that took.
pub fn rank(standings: &Standings) -> Ranking {
    let (began, ranking) = (Instant::now(), Ranking::of(standings));
    tracing::debug!(
        seconds = began.elapsed().as_secs_f64(),
        "rated {}",
        count(ranking.places.len(), "entrant")
    );
    ranking
}
