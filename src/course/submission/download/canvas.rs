//! Canvas's download, in which every student's files lie side by side as `leeann_LATE_71_9034_agent-1.py`.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;

use super::listing::Entry;
use super::replacing::{replaces, without_copy_number};
use super::{Files, HandedIn, moodle};
use crate::course::names::{is_number, without_late};
use crate::course::submission::layout::is_archive;
use crate::course::submission::recipe::is_code;
use crate::course::submission::unzip::Allowance;
use crate::tournament::{Author, Platform};

/// What Canvas makes of a typed answer or an address. These have no file number.
const TYPED_ANSWERS: [&str; 2] = ["text.html", "link.html"];
/// A shorter number, as in `team_1_2_final.py`, is not one of Canvas's unless `LATE` shows that it is.
const LOWEST_FILE_NUMBER: u64 = 100;
/// The length of a UUID, which Canvas adds in place of a number from the eighth attempt on.
const UUID_LENGTH: usize = 36;
/// Larger programs are not searched for the names of other files.
const SEARCH_LIMIT_MIB: u64 = 1;

/// One file of one student.
#[derive(Clone)]
pub struct Upload {
    /// The student's name as Canvas shortens it. It is empty if the marking is anonymous.
    owner: String,
    owner_id: String,
    is_late: bool,
    /// A later upload has a higher number.
    number: u64,
    /// The file's name in Canvas, which may end in `-1`.
    name: String,
    file: Entry,
}

impl Upload {
    fn parse(file: &Entry) -> Option<Self> {
        let marked_late =
            || Self::parse_from(file, 1).filter(|upload| upload.is_late && file.name.contains("LATE_"));
        Self::parse_from(file, LOWEST_FILE_NUMBER).or_else(marked_late)
    }

    fn parse_from(file: &Entry, lowest_number: u64) -> Option<Self> {
        let text = Some(&*file.name).filter(|_| !file.is_folder)?;
        // A student chooses the end of a name, so the platform whose part comes first is the right one.
        let end = text.find(moodle::MARK).unwrap_or(text.len());
        text[..end].match_indices('_').find_map(|(at, _)| {
            let (before, (id, rest)) = (&text[..at], text[at + 1..].split_once('_')?);
            let (number, name) = match rest.split_once('_') {
                Some((number, name)) if is_number(number) && !name.is_empty() && name != ".." => {
                    (number.parse().ok().filter(|&number| number >= lowest_number)?, name)
                }
                _ => TYPED_ANSWERS.contains(&rest).then_some((0, rest))?,
            };
            let (owner, owner_id, is_late) = match before {
                "anon" | "LATE_anon" if id.len() == 5 => ("", format!("anon_{id}"), before != "anon"),
                _ if is_number(id) => (without_late(before), id.to_owned(), without_late(before) != before),
                _ => return None,
            };
            Some(Self {
                owner: owner.to_owned(),
                owner_id,
                is_late,
                number,
                name: name.to_owned(),
                file: file.clone(),
            })
        })
    }

    fn text(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.file.read(SEARCH_LIMIT_MIB).ok()?).into_owned())
    }
}

pub fn is_upload(entry: &Entry) -> bool {
    Upload::parse(entry).is_some()
}

/// Takes Canvas's files out of `entries`, and groups them by student.
pub fn take(download: &Path, entries: &mut Vec<Entry>) -> Vec<HandedIn> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    // If some files are certainly Canvas's and most look alike, the short numbers are Canvas's too.
    let alike = entries.iter().filter_map(|entry| Upload::parse_from(entry, 1)).count();
    let takes_short = entries.iter().any(is_upload) && 2 * alike > entries.len();
    let parse =
        |entry: &Entry| Upload::parse(entry).or_else(|| Upload::parse_from(entry, 1).filter(|_| takes_short));
    for upload in entries.extract_if(.., |entry| parse(entry).is_some()).filter_map(|entry| parse(&entry)) {
        students.entry((upload.owner_id.clone(), upload.owner.clone())).or_default().push(upload);
    }
    let of_student = |((id, owner), mut uploads): ((String, String), Vec<Upload>)| {
        uploads.sort_by_key(|upload| upload.number);
        let is_late = uploads.last().is_some_and(|latest| latest.is_late);
        let (name, key) =
            if owner.is_empty() { (&id, format!("{id}_*")) } else { (&owner, format!("{owner}_{id}_*")) };
        let mut one = HandedIn::within(download, &key, name, Files::Canvas(uploads));
        let id = is_number(&id).then_some((Platform::Canvas, id));
        one.submission.authors = vec![Author { name: one.submission.name.clone(), id, email: None }];
        one.submission.is_late = is_late;
        one
    };
    students.into_iter().map(of_student).collect()
}

/// Splits `agent-1.py` into `agent`, `-1` and `.py`, if Canvas may have added the middle part.
fn split_attempt(name: &str) -> Option<(&str, &str, &str)> {
    let is_uuid = |text: &str| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    };
    let is_attempt = |text: &str| is_number(text) && text.len() <= 2 && !text.starts_with('0');
    name.rmatch_indices('-').filter(|&(at, _)| at > 0).find_map(|(at, _)| {
        let added = name[at + 1..].split('.').next().filter(|added| added.len() <= UUID_LENGTH)?;
        let end = at + 1 + added.len();
        // In `numpy-1.26.zip`, the number is part of a version.
        let is_version = name[end..].split('.').nth(1).is_some_and(is_number);
        (is_uuid(added) || is_attempt(added) && !is_version)
            .then(|| (&name[..at], &name[at..end], &name[end..]))
    })
}

/// Writes the latest of each of `uploads`, which are in order, into `target` under the name that the student gave it.
/// Returns a note on each that is renamed or left out.
pub fn gather(
    uploads: &[Upload],
    target: &Path,
    main: Option<&Path>,
    allowance: &mut Allowance,
) -> io::Result<Vec<String>> {
    let programs = uploads.iter().filter(|upload| is_code(upload.name.as_ref()));
    let texts: Vec<_> = match uploads.iter().any(|upload| split_attempt(&upload.name).is_some()) {
        true => programs.filter_map(|upload| Some((upload.number, upload.text()?))).collect(),
        false => Vec::new(),
    };
    // A name really ends in `-1` if another file asks for it, in full or as in `f"book-{number}.txt"`.
    let is_asked_for = |upload: &Upload, stem: &str, added: &str| {
        let ways = [added, "-{", "-%", "-$", "-\"", "-'", "-*"].map(|way| format!("{stem}{way}"));
        let mut others = texts.iter().filter(|(number, _)| *number != upload.number);
        main.is_some_and(|main| main.ends_with(&upload.name))
            || others.any(|(_, text)| ways.iter().any(|way| text.contains(way)))
    };
    let without_attempt = |upload: &Upload| match split_attempt(&upload.name) {
        Some((stem, added, ending)) if !is_asked_for(upload, stem, added) => format!("{stem}{ending}"),
        _ => upload.name.clone(),
    };
    let mut own_names: Vec<_> = uploads.iter().map(without_attempt).collect();
    let originals: Vec<_> = own_names.iter().map(|name| without_copy_number(name)).collect();
    for (name, original) in own_names.iter_mut().zip(&originals) {
        if originals.iter().filter(|other| other.eq_ignore_ascii_case(original)).count() > 1 {
            name.clone_from(original);
        }
    }
    let (mut written, mut notes) = (HashSet::new(), Vec::new());
    // The archive that holds a later version of all the programs that are still to come.
    let mut replacement = None;
    for (at, (upload, own_name)) in uploads.iter().zip(&own_names).enumerate().rev() {
        // An earlier data file does no harm under Canvas's name for it, but a second program would.
        let is_data = !is_code(own_name.as_ref()) && !is_archive(own_name.as_ref());
        if let Some(archive) = replacement.filter(|_| !is_data) {
            notes.push(format!("{} is left out, since {archive} was handed in later", upload.name));
            continue;
        }
        let names = [Some(own_name), Some(&upload.name).filter(|_| is_data)];
        match names.into_iter().flatten().find(|name| written.insert(name.to_lowercase())) {
            Some(name) => {
                upload.file.write(target, name, allowance)?;
                if is_archive(name.as_ref())
                    && replaces(&target.join(name), &own_names[..at], &own_names[at..], main)
                {
                    replacement = Some(name);
                }
                notes.extend((*name != upload.name).then(|| format!("{} is used as {name}", upload.name)));
            }
            None => {
                notes.push(format!("{} is left out, since a later {own_name} was handed in", upload.name))
            }
        }
    }
    Ok(notes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_student_and_the_file() {
        let parse = |name: &str| {
            let upload = Upload::parse(&Entry::on_disk(name.into()))?;
            Some(format!("{}|{}|{}|{}", upload.owner, upload.owner_id, upload.is_late, upload.name))
        };
        for (name, parts) in [
            ("roedee_LATE_74_9040_agent-1.py", "roedee|74|true|agent-1.py"),
            ("cher_75_9041_2026_1230_my agent.py", "cher|75|false|2026_1230_my agent.py"),
            ("smith-jones_mary_late_76_9042___init__.py", "smith-jones_mary|76|true|__init__.py"),
            ("cy_79_9045_Al_1_assignsubmission_file_a.py", "cy|79|false|Al_1_assignsubmission_file_a.py"),
            ("late_77_9043_agent.py", "late|77|false|agent.py"),
            ("李安_78_text.html", "李安|78|false|text.html"),
            ("LATE_anon_x7Kp2_9044_agent.py", "|anon_x7Kp2|true|agent.py"),
        ] {
            assert_eq!(parse(name).as_deref(), Some(parts));
        }
        assert_eq!(
            ["ann.py", "team_1_2_final.py", "ann_71_9034_", "Al_1_assignsubmission_file_cy_79_9045_a.py"]
                .map(parse),
            [const { None }; 4]
        );
    }

    #[test]
    fn only_what_canvas_adds_is_taken_for_an_attempt() {
        let own = |name| split_attempt(name).map(|(stem, _, ending)| format!("{stem}{ending}"));
        for (name, expected) in [
            ("my-agent-2.py", "my-agent.py"),
            ("book-1-1.txt", "book-1.txt"),
            ("Makefile-1", "Makefile"),
            ("work-3.tar.gz", "work.tar.gz"),
            ("agent-123e4567-e89b-42d3-a456-426614174000.py", "agent.py"),
        ] {
            assert_eq!(own(name).as_deref(), Some(expected));
        }
        assert_eq!(
            ["games-2026.txt", "day-01.py", "-1.py", "numpy-1.26.zip", "é-é"].map(own),
            [const { None }; 5]
        );
    }
}
