//! Reads the `[grades]` table of a course's file, and finds the events that were played from that file.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;

use super::toml_file::Document;
use crate::course::{Grading, Part};
use crate::store::{EventId, Store};
use crate::util::exit::UsageError;

const PART_LIMIT: usize = 100;

pub fn read_grading(document: &Document<'_>) -> Result<Option<Grading>, String> {
    let tables = document.table_with::<Grading, Part>("grades", "part", PART_LIMIT)?;
    let grading = tables.map(|(grading, parts)| grading.with_parts(parts)).transpose();
    grading.map_err(|why| format!("{}: {why}", document.file().display()))
}

pub fn require_grading(document: &Document<'_>) -> Result<Grading, UsageError> {
    read_grading(document).map_err(UsageError)?.ok_or_else(|| {
        let file = document.file().display();
        UsageError(format!("{file} has no [grades] table; add one with a `roster` and a `rule`"))
    })
}

/// The tournaments that fit a course's file, by the events, the folder or the agents that it names.
/// The best fit comes first, and of equal fits the latest.
pub fn course_events(store: &Store, course: &Document<'_>) -> Result<Vec<EventId>> {
    let (names, folder) = (course.texts("event", "name"), course.path("submissions"));
    let agents = [course.texts("entrant", "agent"), course.texts("entrant", "command")].concat();
    let tournaments = store.tournaments()?;
    let is_named =
        |fingerprint: &str| fingerprint.strip_prefix("event:").is_some_and(|name| names.contains(&name));
    let named: Vec<_> =
        tournaments.iter().filter(|(_, fingerprint)| is_named(fingerprint)).map(|&(id, _)| id).collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let mut fitting = Vec::new();
    for (id, _) in tournaments {
        let Some(event) = store.event(id)? else { continue };
        let submissions = store.submissions(id)?;
        // An entrant's settings are stored as JSON after its agent.
        let has = |agent: &&str| {
            let mut rests =
                event.entrants.iter().filter_map(|entrant| entrant.origin.strip_prefix(agent.trim()));
            rests.any(|rest| rest.is_empty() || rest.starts_with(" {"))
        };
        let has_agents = agents.iter().all(has);
        let fit = match &folder {
            Some(folder) => submissions.first().and_then(|one| is_exactly_from(&one.origin, folder)),
            None if agents.is_empty() => Some(!submissions.is_empty()),
            None => has_agents.then_some(submissions.is_empty() && event.entrants.len() == agents.len()),
        };
        fitting.extend(fit.map(|is_exact| (Reverse((is_exact, has_agents)), id)));
    }
    fitting.sort_by_key(|&(fit, _)| fit);
    Ok(fitting.into_iter().map(|(_, id)| id).collect())
}

/// Whether a submission came from this very `folder`, or only from one of its name that cannot be found from
/// here, as after a run on a cluster. `None` if it came from another.
fn is_exactly_from(origin: &str, folder: &Path) -> Option<bool> {
    let home = Path::new(origin).parent()?;
    match Path::new(".").join(home).canonicalize() {
        Ok(home) => (folder.canonicalize().ok()? == home).then_some(true),
        Err(_) => (home.file_name() == folder.file_name()).then_some(false),
    }
}
