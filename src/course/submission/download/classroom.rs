//! A folder of git clones from GitHub Classroom, each named `ASSIGNMENT-STUDENT`.

use std::path::Path;

use super::listing::Entry;
use super::{HandedIn, name_of};
use crate::course::names::is_number;
use crate::tournament::{Author, Platform};

/// `gh classroom clone student-repos` names its folder after the assignment, with this ending.
const FOLDER_ENDING: &str = "submissions";

/// Takes the clones that have the assignment's prefix out of `entries`, and names each without it.
pub fn take(download: &Path, entries: &mut Vec<Entry>) -> Vec<HandedIn> {
    let clones: Vec<_> = entries.iter().filter(|entry| entry.is_git_clone()).collect();
    let names: Vec<_> = clones.iter().map(|clone| &*clone.name).collect();
    let folder = clones.first().and_then(|clone| clone.path()?.parent()?.canonicalize().ok());
    let stated = folder.as_ref().and_then(|folder| folder.file_name()?.to_str()?.strip_suffix(FOLDER_ENDING));
    let stated =
        stated.filter(|prefix| prefix.ends_with('-') && names.iter().any(|name| name.starts_with(prefix)));
    let Some(prefix) = stated.or_else(|| shared_prefix(&names)).map(str::to_owned) else { return Vec::new() };
    let is_students =
        |entry: &mut Entry| entry.is_git_clone() && entry.name.starts_with(&prefix) && entry.name != prefix;
    let of_student = |clone: Entry| {
        let (repository, name) = (clone.name.clone(), name_of(&clone.name[prefix.len()..]));
        let mut one = HandedIn::whole(download, clone);
        let id = Some((Platform::GitHub, repository));
        one.submission.authors = vec![Author { name: name.clone(), id, email: None }];
        one.submission.name = name;
        one
    };
    entries.extract_if(.., is_students).map(of_student).collect()
}

/// The words that most of `names` start with, up to a hyphen. A few others, such as the staff's own clone, are ignored.
fn shared_prefix<'a>(names: &[&'a str]) -> Option<&'a str> {
    let with = |prefix: &'a str| names.iter().filter(move |name| name.starts_with(prefix));
    let mut first_words = names.iter().filter_map(|name| Some((*name, &name[..=name.find('-')?])));
    let (sample, first_word) = first_words.find(|(_, word)| with(word).count() > (names.len() / 2).max(1))?;
    let mut prefixes = sample.rmatch_indices('-').map(|(at, _)| &sample[..=at]);
    // In `hex-team-1` and `hex-team-2`, the word `team` belongs to the names.
    prefixes.find(|prefix| {
        with(prefix).count() == with(first_word).count()
            && !with(prefix).all(|name| is_number(&name[prefix.len()..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_is_what_the_students_clones_share() {
        assert_eq!(shared_prefix(&["hw-3-ann-lee", "hw-3-ann-wu", "hw-3-bo", "starter"]), Some("hw-3-"));
        assert_eq!(shared_prefix(&["hex-team-1", "hex-team-2"]), Some("hex-"));
        for names in [&["hex-ann"][..], &["team-1", "team-2"], &["ann-lee", "ann-wu", "bo", "cy"]] {
            assert_eq!(shared_prefix(names), None);
        }
    }
}
