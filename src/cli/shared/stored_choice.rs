//! The flags that pick an event or a game out of the data folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};

use super::args::DEFAULT_DATA;
use super::context::blame_folder;
use crate::store::{EventId, Store, StoreError, StoredEvent};
use crate::tournament::format::Anchor;
use crate::tournament::{GameId, Ranking, Standings};
use crate::util::exit::UsageError;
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

/// What an event is read for. This decides whether an unfinished one may be taken when no id names it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// Any event will do, since nothing is written.
    Report,
    /// An unfinished event will do only if there is no finished one, whose export it could replace.
    Export,
    /// Grades and feedback need a whole, finished event.
    Assessment,
}

impl StoredChoice {
    pub fn folder(&self) -> &Path {
        self.data.as_deref().unwrap_or(Path::new(DEFAULT_DATA))
    }

    /// A copy of this choice that looks in `folder`, unless --data names another.
    pub fn or_in(&self, folder: Option<PathBuf>) -> Self {
        Self { data: self.data.clone().or(folder), ..self.clone() }
    }

    /// Opens the store, and the event that the flags name, or else the latest tournament.
    pub fn open(&self, reading: Reading) -> Result<(Store, StoredEvent)> {
        self.open_among(reading, |store| Ok(store.default_events(None)?))
    }

    /// Like [`Self::open`], but prefers the events that had submissions.
    pub fn open_with_submissions(&self, reading: Reading) -> Result<(Store, StoredEvent)> {
        self.open_among(reading, |store| {
            let events = store.events_with_submissions()?;
            Ok(if events.is_empty() { store.default_events(None)? } else { events })
        })
    }

    /// Like [`Self::open`], but takes the first of the `defaults` if no flag names an event.
    pub fn open_among(
        &self,
        reading: Reading,
        defaults: impl FnOnce(&Store) -> Result<Vec<EventId>>,
    ) -> Result<(Store, StoredEvent)> {
        let store = Store::open_to_read(self.folder()).map_err(blame_folder)?;
        // A server may be writing, and its later games could name entrants who were not there yet.
        store.start_snapshot()?;
        let missing = |what: String| UsageError(format!("{} has no {what}", self.folder().display()));
        let id = match self.game_id {
            Some(game) => Some(store.event_of(game)?.ok_or_else(|| missing(format!("game {game}")))?),
            None => self.event_id,
        };
        let mut event = match (id, &self.event) {
            (Some(id), _) => store.event(id)?.ok_or_else(|| missing(format!("event {id}")))?,
            (None, Some(name)) => first_of(&store, &store.default_events(Some(name))?, reading)?
                .ok_or_else(|| missing(format!("event {}", quote(name))))?,
            (None, None) => first_of(&store, &defaults(&store)?, reading)?
                .ok_or_else(|| blame_folder(StoreError::Empty(self.folder().to_owned())))?,
        };
        if let Some(name) = self.anchor.name.as_ref().filter(|name| !event.names().contains(name)) {
            bail!(UsageError(format!("event {} has no entrant {} to be the anchor", event.id, quote(name))));
        }
        if self.anchor != Anchor::default() {
            event.plan.format.anchor = self.anchor.clone();
        }
        Ok((store, event))
    }

    /// Says on standard error which event is exported, and whether it is unfinished.
    pub fn announce(&self, store: &Store, event: &StoredEvent) -> Result<()> {
        let (entrants, folder) = (count(event.entrants.len(), "entrant"), self.folder().display());
        let later = self.passed_over(store, event)?.map(|later| format!("; {later}")).unwrap_or_default();
        let StoredEvent { id, title, plan, .. } = event;
        tracing::info!("read event {id} ({title}: {}, {entrants}) in {folder}{later}", plan.title());
        if let Some(why) = why_incomplete(event) {
            tracing::warn!("event {id} is {why}, so these results may change");
        }
        Ok(())
    }

    /// Advice on how to choose a later event, if the default has skipped one.
    pub fn passed_over(&self, store: &Store, event: &StoredEvent) -> Result<Option<String>> {
        let is_default = self.game_id.is_none() && self.event_id.is_none() && self.event.is_none();
        let later = store.last_after(event.id)?.filter(|_| is_default);
        Ok(later.map(|(id, title)| format!("for the later event {id} ({title}), add --event-id {id}")))
    }
}

fn why_incomplete(event: &StoredEvent) -> Option<&'static str> {
    match event.plan.format.shard {
        _ if !event.is_finished => Some("unfinished"),
        Some(_) => Some("only one shard"),
        None => None,
    }
}

/// The first of the `candidates`, which is refused if it is too incomplete for this `reading`.
fn first_of(store: &Store, candidates: &[EventId], reading: Reading) -> Result<Option<StoredEvent>> {
    let mut events = candidates.iter().filter_map(|&id| store.event(id).transpose());
    let Some(event) = events.next().transpose()? else { return Ok(None) };
    let Some(why) = why_incomplete(&event).filter(|_| reading != Reading::Report) else {
        return Ok(Some(event));
    };
    let is_finished = |other: &StoredEvent| other.has_ended && other.plan.format.shard.is_none();
    let finished = events.find(|other| other.as_ref().map_or(true, is_finished)).transpose()?;
    let (id, title) = (event.id, &event.title);
    let instead = match finished {
        Some(StoredEvent { id, title, .. }) => {
            format!("add --event-id {id} for the finished event {id} ({title})")
        }
        None if reading == Reading::Export => return Ok(Some(event)),
        None if event.is_finished => "join the shards with `matchhall merge`".to_owned(),
        None => "finish it with the command that began it".to_owned(),
    };
    Err(UsageError(format!(
        "event {id} ({title}) is {why}, so nothing was written; {instead}, or add --event-id {id} for its games so far"
    ))
    .into())
}

/// Ranks a stored event, and logs how long that took.
pub fn rank(standings: &Standings) -> Ranking {
    let (began, ranking) = (Instant::now(), Ranking::of(standings));
    let entrants = count(ranking.places.len(), "entrant");
    tracing::debug!(seconds = began.elapsed().as_secs_f64(), "rated {entrants}");
    ranking
}
