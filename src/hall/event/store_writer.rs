//! Commits an event's changes in batches, and keeps trying while the disk refuses them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::store::{Change, EventId, SharedStore};

/// With this many changes waiting, no more games start.
const BACKLOG_LIMIT: usize = 512;
/// A commit costs about the same for one game as for many, so fast games are collected for this long, unless the event is waiting for them.
const BETWEEN_COMMITS: Duration = Duration::from_millis(100);
const BETWEEN_RETRIES: Duration = Duration::from_secs(1);

pub enum Progress {
    Stored(Vec<Change>),
    /// The store has begun to refuse, for this reason. Nothing is lost while it is tried again.
    Stalled(String),
    Recovered,
}

pub struct StoreWriter {
    /// Bounded by `is_keeping_up`, which holds back new games.
    changes: mpsc::UnboundedSender<Change>,
    progress: mpsc::Receiver<Progress>,
    hurry: Arc<Notify>,
    backlog: usize,
    is_stalled: bool,
    _task: AbortOnDropHandle<Option<()>>,
}

impl StoreWriter {
    pub fn start(store: SharedStore, event: EventId) -> Self {
        let (changes, queue) = mpsc::unbounded_channel();
        let (reports, progress) = mpsc::channel(2);
        let hurry = Arc::new(Notify::new());
        let _task =
            AbortOnDropHandle::new(tokio::spawn(commit_all(store, event, queue, reports, hurry.clone())));
        Self { changes, progress, hurry, backlog: 0, is_stalled: false, _task }
    }

    pub fn submit(&mut self, change: Change) {
        self.backlog += 1;
        let _seen_by_next = self.changes.send(change);
        if self.backlog == BACKLOG_LIMIT / 2 {
            self.hurry();
        }
    }

    /// Commits the waiting changes at once.
    pub fn hurry(&self) {
        if !self.is_done() {
            self.hurry.notify_one();
        }
    }

    pub fn is_keeping_up(&self) -> bool {
        !self.is_stalled && self.backlog < BACKLOG_LIMIT
    }

    pub fn is_stalled(&self) -> bool {
        self.is_stalled
    }

    pub fn is_done(&self) -> bool {
        self.backlog == 0
    }

    /// Returns `None` if the writing task has died. Cancel safe.
    pub async fn next(&mut self) -> Option<Progress> {
        let progress = self.progress.recv().await?;
        match &progress {
            Progress::Stored(changes) => self.backlog -= changes.len(),
            Progress::Stalled(_) => self.is_stalled = true,
            Progress::Recovered => self.is_stalled = false,
        }
        Some(progress)
    }
}

async fn commit_all(
    store: SharedStore,
    event: EventId,
    mut queue: mpsc::UnboundedReceiver<Change>,
    reports: mpsc::Sender<Progress>,
    hurry: Arc<Notify>,
) -> Option<()> {
    loop {
        let (mut batch, mut is_stalled) = (Vec::new(), false);
        if queue.recv_many(&mut batch, BACKLOG_LIMIT).await == 0 {
            return None;
        }
        loop {
            let committed;
            (committed, batch) = store.with(move |store| (store.commit(event, &batch), batch)).await;
            let Err(error) = committed else { break };
            if !std::mem::replace(&mut is_stalled, true) {
                reports.send(Progress::Stalled(error.to_string())).await.ok()?;
            }
            sleep(BETWEEN_RETRIES).await;
        }
        if is_stalled {
            reports.send(Progress::Recovered).await.ok()?;
        }
        reports.send(Progress::Stored(batch)).await.ok()?;
        if queue.len() < BACKLOG_LIMIT / 2 {
            let _either_way = timeout(BETWEEN_COMMITS, hurry.notified()).await;
        }
    }
}

pub fn stall_notice(why: &str) -> String {
    format!(
        "The event is paused, because games cannot be stored ({why}). Nothing is lost: it goes on by itself \
         once there is room on the disk."
    )
}
