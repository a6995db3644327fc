//! `ctl prune`: drops the logs of old games, and gives their room back to the file system.

use std::time::SystemTime;

use super::control::Reply;
use crate::store::{SharedStore, Store, StoreError};
use crate::util::text::count;

#[derive(Default)]
struct Pruned {
    games: usize,
    bytes: u64,
}

/// Without the name of an `event`, it prunes them all.
pub(super) async fn prune(store: &SharedStore, before: SystemTime, event: Option<String>) -> Reply {
    let mut pruned = Pruned::default();
    let dropped = drop_logs(store, before, event, &mut pruned).await;
    let done = format!("pruned the transcripts of {}", count(pruned.games, "game"));
    let answer = match dropped {
        Ok(()) => store.with(move |store| finish(store, done, pruned.bytes)).await,
        Err(error) => {
            Err(format!("{done}, and then {error}. Nothing else is lost; run prune again to go on"))
        }
    };
    // After a failure too, since the log may have filled the disk.
    match (answer, store.with(Store::empty_log).await) {
        (Ok(words), Ok(())) => Reply::Done(words),
        (Ok(words), Err(error)) => {
            Reply::Error(format!("{words}, but the file is not shorter yet, because {error}"))
        }
        (Err(why), _) => Reply::Error(why),
    }
}

/// Room is given back after each batch, since SQLite is slow to search a long list of free pages.
async fn drop_logs(
    store: &SharedStore,
    before: SystemTime,
    event: Option<String>,
    pruned: &mut Pruned,
) -> Result<(), StoreError> {
    let mut after = 0;
    loop {
        let event = event.clone();
        let games = store.with(move |store| store.prune_some(before, event.as_deref(), after)).await?;
        pruned.games += games.len();
        while let bytes @ 1.. = store.with(Store::shrink_some).await? {
            pruned.bytes += bytes;
        }
        let Some(&last) = games.last() else { return Ok(()) };
        after = last;
    }
}

/// Shrinks a database of an older format, and says how it all went.
fn finish(store: &mut Store, done: String, given_back: u64) -> Result<String, String> {
    let size = store.file_size().map_err(|error| format!("{done}, and then {error}"))?;
    match store.shrink_by_rewriting() {
        Ok(0) if size.free > 0 => Ok(format!(
            "{done}. New games will use the {} that are free. A file this large, from an older version, shrinks once a \
             quarter of it is free",
            in_words(size.free)
        )),
        Ok(0) if given_back == 0 => Ok(done),
        Ok(bytes) => Ok(format!("{done}, and gave back {}", in_words(given_back + bytes))),
        Err(error) => Err(format!(
            "{done}, but could not shrink the file, because {error}. Nothing else is lost. A file from an older version is \
             rewritten once, which needs {} in the data folder and as much in the folder for temporary files. Make \
             room, and run prune again",
            in_words(size.used)
        )),
    }
}

fn in_words(bytes: u64) -> String {
    if bytes < 1_000_000 { format!("{} kB", bytes / 1000) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}
