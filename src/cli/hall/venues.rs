//! Opens a venue for each event, with a console of its own.

use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use crate::director::Venue;
use crate::gallery::Gallery;
use crate::metrics::Metrics;
use crate::pulse::Pulse;
use crate::report::{Console, Style};
use crate::store::Archive;

const ANNOUNCEMENT_LIMIT: usize = 1024;

#[derive(Clone)]
pub struct Venues {
    pub archive: Archive,
    pub pulse: Pulse,
    pub metrics: Metrics,
    pub gallery: Gallery,
    pub as_json: bool,
    consoles: TaskTracker,
}

impl Venues {
    pub fn new(archive: Archive, pulse: Pulse, as_json: bool) -> Self {
        let (metrics, gallery, consoles) = Default::default();
        Self { archive, pulse, metrics, gallery, as_json, consoles }
    }

    pub fn open(&self, style: Style, label: Option<String>) -> Venue {
        let (announcements, queue) = mpsc::channel(ANNOUNCEMENT_LIMIT);
        self.consoles.spawn(Console::new(style, self.as_json, label).run(queue));
        Venue { announcements, ..self.unheard() }
    }

    /// A venue whose games are printed nowhere.
    pub fn unheard(&self) -> Venue {
        let Self { archive, pulse, metrics, gallery, .. } = self.clone();
        Venue {
            archive,
            pulse,
            metrics,
            gallery,
            announcements: mpsc::channel(1).0,
            is_aside: false,
            aliases: None,
        }
    }

    /// Waits until every venue has been dropped, and its last tables printed.
    pub async fn finish(&self) {
        self.consoles.close();
        self.consoles.wait().await;
    }
}
