//! Merges shards into one ordinary event, in a single transaction.

mod folder;
mod import_games;
mod part;

use std::collections::HashSet;
use std::path::Path;

pub use self::folder::ShardFolder;
use self::import_games::GameImporter;
pub use self::import_games::MergeCounts;
use self::part::Part;
use super::open::copy_aliases_key;
use super::write::{NEXT_RECENCY, apply, insert_event};
use super::{Change, EventId, Result, Store, StoreError, StoredEvent};
use crate::tournament::Fixture;

/// The event as a merge has left it.
pub struct Merged {
    pub event: StoredEvent,
    /// How many shards the event was split into.
    pub shards: u32,
    pub played: HashSet<Fixture>,
    pub counts: MergeCounts,
}

/// Merges the shards in `folders` into the data folder `data`, unless they are of several events.
pub fn merge(folders: Vec<ShardFolder>, data: &Path) -> Result<Merged> {
    let mut shards =
        folders.iter().flat_map(|folder| folder.shards.iter().map(|shard| (&folder.path, shard)));
    let nothing =
        || StoreError::Refused("no shard can be merged yet; try again once one has been played".into());
    let (first_path, first) = shards.next().ok_or_else(nothing)?;
    if let Some((path, what)) = shards.find_map(|(path, shard)| Some((path, shard.difference(first)?))) {
        return Err(wrong_event(path, &first_path.display().to_string(), &what, "leave one of them out"));
    }

    let store = Store::open(data)?;
    let transaction = store.database.unchecked_transaction()?;
    let (shards, size) = (first.of, first.event.plan.scheme().shard_plan(first.event.entrants.len()).size());
    let id = match store.earlier_merge(first, first_path, data)? {
        Some(id) => id,
        None => {
            let StoredEvent { title, mut plan, entrants, .. } = first.event.clone();
            (plan.format.shard, plan.format.merged) = (None, Some(shards));
            insert_event(&transaction, &title, &first.fingerprint, &plan, &entrants)?
        }
    };
    let mut importer = GameImporter::new(&store, &transaction, id)?;
    for folder in folders {
        copy_aliases_key(&folder.path, data)?;
        for Part { event, .. } in &folder.shards {
            importer.take(&folder.store, event.id)?;
            let submitted = Change::Submitted(folder.store.submissions(event.id)?);
            let mut changes = event.withdrawn.iter().copied().map(Change::Withdrawn).chain([submitted]);
            changes.try_for_each(|change| apply(&transaction, id, &change))?;
        }
    }
    let GameImporter { played, counts, .. } = importer;
    if played.len() as u64 == size {
        apply(&transaction, id, &Change::Finished(true))?;
    } else {
        transaction.execute("UPDATE events SET state = 'open' WHERE id = ?", [id])?;
    }
    transaction.execute(&format!("UPDATE events SET recency = {NEXT_RECENCY} WHERE id = ?"), [id])?;
    let event = store.event(id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    transaction.commit()?;
    Ok(Merged { event, shards, played, counts })
}

impl Store {
    /// Finds the event into which other shards of this one's event were merged. It is an error if the shard seems meant
    /// for an event here, but does not match it.
    fn earlier_merge(&self, shard: &Part, from: &Path, data: &Path) -> Result<Option<EventId>> {
        let latest = self.latest_event()?.map(|event| event.id);
        let mut mismatch = None;
        for merged in self.parts("$.format.merged")? {
            let StoredEvent { id, is_finished, .. } = merged.event;
            let Some(what) = shard.difference(&merged) else { return Ok(Some(id)) };
            if merged.fingerprint == shard.fingerprint || Some(id) == latest && !is_finished {
                let other = format!("event {id} in {}", data.display());
                mismatch.get_or_insert(wrong_event(from, &other, &what, "give another folder with --data"));
            }
        }
        mismatch.map_or(Ok(None), Err)
    }
}

fn wrong_event(folder: &Path, other: &str, difference: &str, remedy: &str) -> StoreError {
    StoreError::Refused(format!(
        "{} is a shard of another event than {other}: {difference}. Nothing was merged; {remedy}",
        folder.display()
    ))
}
