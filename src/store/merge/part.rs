//! A shard, or shards that have been merged, and how it differs from one of another event.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::games::Plan;
use crate::store::{Entrant, EventId, Result, Store, StoredEvent};
use crate::tournament::Submission;
use crate::tournament::format::Shard;
use crate::util::digest;
use crate::util::text::{one_line, quote, seconds};

const SUBMISSIONS_SHOWN: usize = 5;
/// Enough of a hash to tell it from another by eye.
const HASH_SHOWN: usize = 12;

pub struct Part {
    pub event: StoredEvent,
    /// The fingerprint of the whole event.
    pub fingerprint: String,
    /// How many shards the event has.
    pub of: u32,
    /// The hash of each submission, by name.
    hashes: BTreeMap<String, Option<String>>,
}

impl Store {
    /// The events whose plans have a value at `json_path`, the latest first.
    pub(super) fn parts(&self, json_path: &str) -> Result<Vec<Part>> {
        let query = "SELECT id, fingerprint FROM events WHERE state != 'abandoned' AND plan ->> ? IS NOT NULL
                     ORDER BY recency DESC";
        let mut parts = Vec::new();
        for (id, fingerprint) in self.rows(query, [json_path], |row| <(EventId, String)>::try_from(row))? {
            let Some(event) = self.event(id)? else { continue };
            let format = &event.plan.format;
            let Some(of) = format.shard.map(|shard| shard.of).or(format.merged) else { continue };
            let hashes = self.submissions(id)?.into_iter().map(|Submission { name, hash, .. }| (name, hash));
            let fingerprint = Shard::unmark(&fingerprint).to_owned();
            parts.push(Part { event, fingerprint, of, hashes: hashes.collect() });
        }
        Ok(parts)
    }
}

impl Part {
    /// Says how this differs from `other`, unless both belong to one event.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let settings = self.settings().into_iter().zip(other.settings());
        let mut found: Vec<_> =
            settings.filter_map(|((what, ours), (_, theirs))| difference_in(what, ours, theirs)).collect();
        found.extend(self.other_submissions(other).take(SUBMISSIONS_SHOWN));
        found.extend(self.other_entrant(other));
        // The seed is mentioned only if nothing else differs, since by default it follows from the rest.
        let minor_difference = || {
            let unnamed = || "its command has other settings".to_owned();
            difference_in("--seed", self.event.plan.seed, other.event.plan.seed)
                .or_else(|| (self.fingerprint != other.fingerprint).then(unnamed))
        };
        if found.is_empty() { minor_difference() } else { Some(found.join("; ")) }
    }

    fn settings(&self) -> [(&'static str, String); 10] {
        let Plan { game_spec, setups, games, control, agent_settings, format, book, .. } = &self.event.plan;
        // Two files of one name may hold different graphs.
        let setups =
            setups.iter().map(|setup| format!("{} ({})", setup.title, short(&digest(&setup.definition))));
        let book = book.as_ref().map(|book| format!("{} ({})", book.size, short(&digest(&book.fingerprint))));
        [
            ("the number of shards", self.of.to_string()),
            ("the game", game_spec.name.to_owned()),
            ("the setup", setups.collect::<Vec<_>>().join(", ")),
            ("GAMES", games.to_string()),
            ("the time", control.limit.to_string()),
            ("--grace", seconds(control.grace)),
            ("the format", format.system.to_string()),
            ("--top", format!("{:?}", format.top)),
            ("the book of openings", book.unwrap_or_else(|| "none".to_owned())),
            ("what agents are told", serde_json::json!(agent_settings).to_string()),
        ]
    }

    /// A shard that was killed as it began has stored no submissions, and so contradicts none.
    fn other_submissions<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = String> + 'a {
        let only_theirs = other.hashes.keys().filter(|name| !self.hashes.contains_key(*name));
        let are_known = !self.hashes.is_empty() && !other.hashes.is_empty();
        self.hashes.keys().chain(only_theirs).filter(move |_| are_known).filter_map(move |name| {
            let [ours, theirs] = [self, other].map(|part| match part.hashes.get(name) {
                Some(Some(hash)) => short(hash),
                Some(None) => "unreadable",
                None => "missing",
            });
            difference_in(&format!("the submission {}", quote(name)), ours, theirs)
        })
    }

    fn other_entrant(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.event.entrants, &other.event.entrants);
        let describe = |entrant: &Entrant| format!("{} ({})", entrant.name, entrant.origin);
        difference_in("the number of entrants", ours.len(), theirs.len()).or_else(|| {
            (1..).zip(ours.iter().zip(theirs)).find_map(|(place, (ours, theirs))| {
                difference_in(&format!("entrant {place}"), describe(ours), describe(theirs))
            })
        })
    }
}

fn difference_in<T: Display + PartialEq>(what: &str, ours: T, theirs: T) -> Option<String> {
    let show = |value: &T| one_line(&value.to_string(), 200);
    (ours != theirs).then(|| format!("{what} is {}, not {}", show(&ours), show(&theirs)))
}

fn short(hash: &str) -> &str {
    hash.get(..HASH_SHOWN).unwrap_or(hash)
}
