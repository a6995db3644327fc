//! Moodle's download, in which `Ann Lee_71_assignsubmission_file` names a folder, or starts the name of each file.

use std::collections::BTreeMap;
use std::path::Path;

use super::listing::Entry;
use super::{Files, HandedIn, name_of};
use crate::course::names::is_number;
use crate::tournament::{Author, Platform};

pub const MARK: &str = "_assignsubmission_";
/// The other kinds hold what a student has typed, such as `onlinetext` and `comments`.
const FILES: &str = "file";

pub fn is_upload(entry: &Entry) -> bool {
    entry.name.contains(MARK)
}

/// Takes Moodle's folders and files out of `entries`, and groups them by student.
pub fn take(download: &Path, entries: &mut Vec<Entry>) -> Vec<HandedIn> {
    let (mut class, mut loose) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for entry in entries.extract_if(.., |entry| is_upload(entry)) {
        let Some((student, rest)) = entry.name.split_once(MARK) else { continue };
        let (student, Some(rest)) = (student.to_owned(), rest.strip_prefix(FILES)) else { continue };
        match rest.strip_prefix('_').filter(|name| !entry.is_folder && Path::new(name).file_name().is_some())
        {
            // A student's folder that was zipped again has nothing but `.zip` after the mark.
            Some(name) if !name.is_empty() && name != ".zip" => {
                loose.entry(student).or_default().push((name.to_owned(), entry));
            }
            _ => class.push(of_student(&student, HandedIn::whole(download, entry))),
        }
    }
    class.extend(loose.into_iter().map(|(student, files)| {
        let key = format!("{student}{MARK}{FILES}_*");
        of_student(&student, HandedIn::within(download, &key, &student, Files::Loose(files)))
    }));
    class
}

/// Names the work after a `student` such as `Ann Lee_71`. Moodle's default team has no number.
fn of_student(student: &str, mut one: HandedIn) -> HandedIn {
    let numbered = student.rsplit_once('_').filter(|(_, id)| is_number(id));
    let name = name_of(numbered.map_or(student, |(name, _)| name));
    let id = numbered.map(|(_, id)| (Platform::Moodle, id.to_owned()));
    one.submission.authors = vec![Author { name: name.clone(), id, email: None }];
    one.submission.name = name;
    one
}
