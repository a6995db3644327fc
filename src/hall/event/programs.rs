//! Holds an event to the programs that began it, by the hashes of the files that its commands name and by the
//! revisions of its built-in bots.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use crate::agent::{BOT_PREFIX, ChangedPrograms, NamedFile};
use crate::store::{Change, EventId, FileHash, SharedStore, Store};
use crate::util::text::{one_line, quote};

/// A log is soon written to, and the hall may soon be killed, so the first looks come quickly.
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Agents are gone this long after they are stopped. One may write its log only as it exits.
const TIME_TO_EXIT: Duration = Duration::from_millis(550);

/// What an event is played with on this machine.
#[derive(Clone, Default)]
pub struct ProgramHashes {
    pub files: Vec<NamedFile>,
    /// Each built-in bot as it was listed, with its revision.
    pub bots: Vec<(String, u32)>,
    /// The event's name, if it is one of a config file.
    pub event_in_config: Option<String>,
    /// The organiser wants the event to go on although some have changed.
    pub may_have_changed: bool,
    /// Changed submissions, which have hashes of their own, and are only to be recorded.
    pub changed_submissions: Vec<String>,
    /// The hash that each file had when this run began, by its key.
    pub hashes: HashMap<String, Option<String>>,
}

fn row(file: &NamedFile, hash: Option<String>) -> FileHash {
    let here = std::env::current_dir().unwrap_or_default();
    let path = file.path.strip_prefix(here).unwrap_or(&file.path).display().to_string();
    FileHash { key: file.key.clone(), path, hash }
}

fn bot_row((bot, revision): &(String, u32)) -> FileHash {
    FileHash { key: bot.clone(), path: bot.clone(), hash: Some(format!("revision {revision}")) }
}

/// A bot's settings are left out, since they are not what has changed.
fn name_of(file: &FileHash) -> String {
    let settings = file.path.find([',', ' ']).filter(|_| file.key.starts_with(BOT_PREFIX));
    file.path[..settings.unwrap_or(file.path.len())].to_owned()
}

/// Many entrants may name one interpreter or one engine, which is read once.
fn hash_all(files: &[NamedFile]) -> Vec<FileHash> {
    let mut known = HashMap::new();
    let hash = |file: &NamedFile| {
        let hash = known.entry(file.path.clone()).or_insert_with(|| file.hash()).clone();
        // It has changed since the command began, so an agent wrote it when it was started to be asked its name.
        if file.has_changed() { Some(row(file, None)) } else { Some(row(file, Some(hash?))) }
    };
    files.iter().filter_map(hash).collect()
}

impl ProgramHashes {
    /// What to store as the event starts or resumes. It fails with `ChangedPrograms` if the event must not go on.
    pub(super) async fn check(&mut self, store: &SharedStore, event: EventId) -> Result<Option<Change>> {
        let files = self.files.clone();
        let before = store.with(move |store| store.program_files(event)).await?;
        let mut now = spawn_blocking(move || hash_all(&files)).await?;
        now.extend(self.bots.iter().map(bot_row));
        self.hashes = now.iter().map(|file| (file.key.clone(), file.hash.clone())).collect();
        let is_same = |old: &FileHash| match self.hashes.get(&old.key) {
            Some(new) => new.is_none() || *new == old.hash,
            // A bot that is no longer listed plays no more games.
            None => old.key.starts_with(BOT_PREFIX),
        };
        let changed = before.iter().filter(|old| old.hash.is_some() && !is_same(old)).map(name_of);
        let changed =
            Vec::from_iter(changed.chain(self.changed_submissions.drain(..)).collect::<BTreeSet<_>>());
        if !std::mem::take(&mut self.may_have_changed) && !changed.is_empty() {
            return Err(
                ChangedPrograms { names: changed, event_in_config: self.event_in_config.clone() }.into()
            );
        }
        if !changed.is_empty() {
            let name =
                self.event_in_config.as_ref().map_or(String::new(), |name| format!(" {}", quote(name)));
            tracing::warn!("the event{name} goes on with changes to {}", one_line(&changed.join(", "), 400));
        }
        Ok((!now.is_empty() || !changed.is_empty()).then_some(Change::Programs(now, changed)))
    }

    /// Whether `event` was played with these very files, from its first game to its last.
    pub async fn are_as_in(&self, store: &SharedStore, event: EventId) -> Result<bool> {
        let mut copy = Self { files: self.files.clone(), bots: self.bots.clone(), ..Self::default() };
        let was_mixed = !store.with(move |store| store.program_changes(event)).await?.is_empty();
        match copy.check(store, event).await {
            Err(error) if error.is::<ChangedPrograms>() => Ok(false),
            checked => checked.map(|_| !was_mixed),
        }
    }

    /// Notes, for as long as it runs, which files the programs themselves write.
    pub(super) fn watch(&self, store: SharedStore, event: EventId) -> impl Future<Output = ()> + use<> {
        let (mut files, hashes, mut pause) = (self.data_files(), Arc::new(self.hashes.clone()), FIRST_PAUSE);
        async move {
            while !files.is_empty() {
                let (began, hashes) = (Instant::now(), hashes.clone());
                let is_output = move |file: &mut NamedFile| {
                    file.is_being_written(hashes.get(&file.key).and_then(Option::as_deref))
                };
                files = mark_output(files, is_output, &store, event).await;
                sleep(pause.max(20 * began.elapsed())).await;
                pause = (pause * 2).min(LONGEST_PAUSE);
            }
        }
    }

    /// The last look, once the agents have been told to stop.
    pub(super) async fn watch_exits(&self, store: &SharedStore, event: EventId) {
        let files = self.data_files();
        if !files.is_empty() {
            sleep(TIME_TO_EXIT).await;
            mark_output(files, |file| file.has_changed_within(TIME_TO_EXIT + LONGEST_PAUSE), store, event)
                .await;
        }
    }

    fn data_files(&self) -> Vec<NamedFile> {
        let is_hashed = |file: &NamedFile| self.hashes.get(&file.key).is_some_and(Option::is_some);
        self.files.iter().filter(|file| file.may_be_output() && is_hashed(file)).cloned().collect()
    }
}

/// Returns the files that are still to be watched.
async fn mark_output(
    mut files: Vec<NamedFile>,
    is_output: impl FnMut(&mut NamedFile) -> bool + Send + 'static,
    store: &SharedStore,
    event: EventId,
) -> Vec<NamedFile> {
    let mark = move |store: &mut Store| {
        let output: Vec<_> = files.extract_if(.., is_output).collect();
        let rows = output.iter().map(|file| row(file, None)).collect();
        if !output.is_empty() && store.mark_as_output(event, rows).is_err() {
            files.extend(output);
        }
        files
    };
    store.with(mark).await
}
