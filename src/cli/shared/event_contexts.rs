//! Makes an `EventContext` for each event, with a console of its own.

use std::path::PathBuf;

use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use crate::hall::event::EventContext;
use crate::hall::live_games::LiveGames;
use crate::hall::metrics::Metrics;
use crate::report::{Console, Style};
use crate::store::SharedStore;
use crate::util::hall_clock::HallClock;
use crate::util::threads::Threads;

const ANNOUNCEMENT_LIMIT: usize = 1024;

#[derive(Clone)]
pub struct EventContexts {
    pub store: SharedStore,
    pub hall_clock: HallClock,
    pub threads: Threads,
    pub metrics: Metrics,
    pub live_games: LiveGames,
    pub as_json: bool,
    /// The file whose `[grades]` table marks the events.
    pub graded_by: Option<PathBuf>,
    folder: PathBuf,
    consoles: TaskTracker,
}

impl EventContexts {
    pub fn new(store: SharedStore, hall_clock: HallClock, as_json: bool, folder: PathBuf) -> Self {
        let (threads, (live_games, consoles)) = (Threads::new(hall_clock.clone()), Default::default());
        let metrics = Metrics::new(threads.clone());
        Self { store, hall_clock, threads, metrics, live_games, as_json, graded_by: None, folder, consoles }
    }

    pub fn open(&self, style: Style, label: Option<String>) -> EventContext {
        let (announcements, queue) = mpsc::channel(ANNOUNCEMENT_LIMIT);
        let console = Console::new(style, self.as_json, label).storing_in(self.folder.clone());
        self.consoles.spawn(console.graded_by(self.graded_by.clone()).run(queue));
        EventContext { announcements, ..self.without_console() }
    }

    /// A context whose games are not printed.
    pub fn without_console(&self) -> EventContext {
        let Self { store, hall_clock, threads, metrics, live_games, .. } = self.clone();
        EventContext {
            store,
            hall_clock,
            threads,
            metrics,
            live_games,
            announcements: mpsc::channel(1).0,
            is_aside: false,
            aliases: None,
        }
    }

    /// Waits until every context has been dropped, and its last tables printed.
    pub async fn finish(&self) {
        self.consoles.close();
        self.consoles.wait().await;
    }
}
