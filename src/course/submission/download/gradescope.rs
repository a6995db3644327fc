//! Gradescope's export, in which a YAML file says who handed in each numbered folder, and when.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use yaml_rust2::{Yaml, YamlLoader};

use super::listing::Entry;
use super::{Files, HandedIn};
use crate::tournament::{Author, Platform};
use crate::util::text::decode;

const METADATA: &str = "submission_metadata.yml";
/// The file also holds an autograder's output for every attempt.
const METADATA_LIMIT_MIB: u64 = 64;

pub fn is_metadata(entry: &Entry) -> bool {
    entry.name == METADATA
}

/// Takes the folders that the metadata names out of `entries`. Of several by the same students, the latest counts.
pub fn take(download: &Path, entries: &mut Vec<Entry>) -> Result<Vec<HandedIn>, String> {
    let Some(metadata) = entries.iter().find(|entry| is_metadata(entry)) else { return Ok(Vec::new()) };
    let damaged = |why: String| format!("{}: {why}; export the submissions again", download.display());
    let text = decode(&metadata.read(METADATA_LIMIT_MIB).map_err(damaged)?).text;
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|error| damaged(format!("{METADATA} has a mistake: {error}")))?;
    let mut class = Vec::new();
    for (folder, facts) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let mut authors: Vec<_> =
            facts[":submitters"].as_vec().into_iter().flatten().filter_map(author).collect();
        // Work that belongs to nobody keeps its folder's name.
        if authors.is_empty() {
            continue;
        }
        authors.sort_by(|a, b| (&a.name, &a.email).cmp(&(&b.name, &b.email)));
        let joined = |part: fn(&Author) -> &str| authors.iter().map(part).collect::<Vec<_>>().join(", ");
        let own = entries.extract_if(.., |entry| folder.as_str() == Some(&entry.name)).next();
        let files = own.map_or(Files::Loose(Vec::new()), Files::Whole);
        let key = joined(key_of).replace(['/', '\\'], "_");
        let mut one = HandedIn::within(download, &key, &joined(|author| &author.name), files);
        one.submission.authors = authors;
        one.submission.handed_in = time(&facts[":created_at"]);
        class.push(one);
    }
    if class.is_empty() {
        return Err(damaged(format!("{METADATA} names no students")));
    }
    class.sort_by_key(|one| one.submission.handed_in);
    let latest: BTreeMap<_, _> = class.into_iter().map(|one| (one.submission.origin.clone(), one)).collect();
    Ok(latest.into_values().collect())
}

/// The folder's number changes with each attempt, so the student is known by something else.
fn key_of(author: &Author) -> &str {
    author.email.as_ref().or(author.id.as_ref().map(|(_, id)| id)).unwrap_or(&author.name)
}

fn author(submitter: &Yaml) -> Option<Author> {
    let text = |key: &str| match &submitter[key] {
        Yaml::String(text) | Yaml::Real(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    let (id, email) = (text(":sid"), text(":email"));
    let name = text(":name").or_else(|| email.clone()).or_else(|| id.clone())?;
    Some(Author { name, id: id.map(|id| (Platform::Gradescope, id)), email })
}

/// Reads Ruby's `2027-03-01 17:34:00.861687000 Z`. A time without its zone tells nothing for certain.
fn time(value: &Yaml) -> Option<SystemTime> {
    let text = value.as_str()?.replacen(' ', "T", 1).replace(' ', "");
    text.parse::<jiff::Timestamp>().ok()?.try_into().ok()
}
