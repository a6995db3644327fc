//! All that the web thread can reach of the running hall.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::browser_play::BrowserPlay;
use super::event_cache::Library;
use super::stream::News;
use crate::course::Aliases;
use crate::hall::event::{EventCommand, EventHandle, Status};
use crate::hall::live_games::LiveGames;
use crate::hall::metrics::Metrics;
use crate::hall::server::control::Asking;
use crate::hall::server::{Directory, PageTokens};
use crate::store::{EventId, Store, StoreError};
use crate::tournament::GameId;
use crate::util::lock;

/// The directors are asked no more often than this, however many watch.
const STATUS_LIFE: Duration = Duration::from_millis(100);
const LONGEST_STATUS: Duration = Duration::from_millis(500);

/// How a client joins.
#[derive(Serialize)]
pub struct Invitation {
    pub hosts: Vec<IpAddr>,
    pub port: u16,
    pub pin: Option<String>,
}

pub struct WebContext {
    pub folder: PathBuf,
    pub passes: PageTokens,
    pub aliases: Option<Arc<Aliases>>,
    pub metrics: Metrics,
    pub live_games: LiveGames,
    pub directory: watch::Receiver<Directory>,
    pub control: Option<mpsc::Sender<Asking>>,
    pub invitation: Option<Invitation>,
    pub browser_play: Option<BrowserPlay>,
}

pub(super) struct WebState {
    pub premises: WebContext,
    pub library: Mutex<Library>,
    pub news: News,
    /// The newest event that was there before this command, or 0.
    newest_at_start: EventId,
    statuses: tokio::sync::Mutex<Option<(Instant, Arc<[Status]>)>>,
}

impl WebState {
    pub fn open(premises: WebContext) -> anyhow::Result<Self> {
        let mut library = Library::new(Store::open_to_read(&premises.folder)?, premises.aliases.clone());
        // So that the first viewer does not wait for the likeliest event to be added up.
        if let Some(latest) = library.store.latest_event().ok().flatten().filter(|event| event.is_finished) {
            let _its_page_will_say_why = library.event_cache(latest.id);
        }
        let newest_at_start = library.store.events(None, 1)?.first().map_or(0, |event| event.id);
        let library = Mutex::new(library);
        Ok(Self { premises, library, newest_at_start, news: News::default(), statuses: Default::default() })
    }

    pub fn read<T>(&self, read: impl FnOnce(&mut Library) -> T) -> T {
        read(&mut lock(&self.library))
    }

    /// The event to show when none is named or hosted: this command's own, or else the latest tournament.
    pub fn default_event(&self) -> Result<Option<EventId>, StoreError> {
        self.read(|library| match library.store.events(None, 1)?.pop() {
            Some(own) if own.id > self.newest_at_start => Ok(Some(own.id)),
            Some(_) => library.store.latest_event_id(),
            None => Ok(None),
        })
    }

    /// Of the events that are being hosted.
    pub async fn statuses(&self) -> Arc<[Status]> {
        let mut known = self.statuses.lock().await;
        if known.as_ref().is_none_or(|(asked, _)| asked.elapsed() > STATUS_LIFE) {
            let handles: Vec<EventHandle> =
                self.premises.directory.borrow().events.values().cloned().collect();
            // The server may be about to name its events, so having none is not remembered.
            if handles.is_empty() {
                return Arc::default();
            }
            let answers = timeout(
                LONGEST_STATUS,
                join_all(handles.iter().map(|handle| handle.ask(EventCommand::Report))),
            )
            .await;
            // A director that is held up leaves its last word standing.
            let statuses = answers.ok().map(|answers| answers.into_iter().flatten().collect());
            *known = statuses.or(known.take().map(|(_, old)| old)).map(|statuses| (Instant::now(), statuses));
        }
        known.as_ref().map(|(_, statuses)| statuses.clone()).unwrap_or_default()
    }

    /// The names under which the public knows a hosted event's entrants, if those are not their own.
    pub fn aliases_in(&self, status: &Status) -> Option<Vec<String>> {
        let entrants = status.entrants.iter().map(|entrant| (&entrant.name, &entrant.origin));
        Some(self.premises.aliases.as_ref()?.of_all(entrants))
    }

    /// Whether there are aliases, and the hosted entrants come from a list instead of joining by themselves.
    pub fn hides_list(&self) -> bool {
        self.premises.aliases.is_some() && self.premises.invitation.is_none()
    }

    /// A status with aliases for those who are missing, and without what
    /// would tell in which order the entrants of a list come in, play and finish.
    pub fn for_the_public(&self, status: &Status) -> Result<Status, StoreError> {
        let mut status = status.clone();
        if let Some(aliases) = self.aliases_in(&status) {
            let missing = status
                .entrants
                .iter()
                .zip(aliases)
                .filter(|(entrant, _)| status.missing.contains(&entrant.name));
            status.missing = missing.map(|(_, alias)| alias).collect();
            status.missing.sort();
        }
        if self.hides_list() {
            status.entrants.retain(|_| status.id.is_some());
            status.entrants.iter_mut().for_each(|entrant| entrant.is_free = false);
        }
        if let Some(shown) = status.id.map(|id| self.shown_so_far(id)).transpose()?.flatten() {
            (status.played, status.in_play) = (shown, 0);
        }
        Ok(status)
    }

    pub fn public_game_id(&self, stored: GameId) -> GameId {
        self.premises.aliases.as_ref().map_or(stored, |aliases| aliases.public_game_id(stored))
    }

    pub async fn forget_statuses(&self) {
        *self.statuses.lock().await = None;
    }
}
