//! Lists a download, in the same way whether it is a folder or still a zip file.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::program::{entries_in, interpreter_for, looks_runnable};
use crate::course::submission::clutter::{holds_only_packages, is_ignored};
use crate::course::submission::copy;
use crate::course::submission::layout::is_archive;
use crate::course::submission::unzip::{Allowance, Member, Zip};
use crate::util::files::read_bytes;

/// A whole class has more files than one student.
const LIST_LIMIT_MIB: usize = 64;

/// A file or a folder in a download.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    /// Each member is named by its path within the entry. A file is one member with an empty path.
    Zipped(Arc<Zip>, Vec<Member>),
}

impl Entry {
    pub fn on_disk(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, is_folder: path.is_dir(), place: Place::Disk(path) }
    }

    /// Where it is, unless it is inside a zip file.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Disk(path) => Some(path),
            Place::Zipped(..) => None,
        }
    }

    pub fn is_packed(&self) -> bool {
        self.is_folder || is_archive(self.name.as_ref())
    }

    pub fn is_program(&self) -> bool {
        self.path().map_or_else(|| interpreter_for(self.name.as_ref()).is_some(), looks_runnable)
    }

    pub fn is_git_clone(&self) -> bool {
        match &self.place {
            Place::Disk(path) => path.join(".git").exists(),
            Place::Zipped(_, members) => members.iter().any(|member| member.name.starts_with(".git/")),
        }
    }

    /// What a folder or a zip file holds, in order of name and without hidden files.
    pub fn entries(&self) -> Result<Vec<Self>, String> {
        let mut entries = match &self.place {
            Place::Disk(path) if path.is_file() => {
                let zip = Zip::open(path, LIST_LIMIT_MIB).and_then(|zip| Ok((zip.members()?, Arc::new(zip))));
                let (members, zip) =
                    zip.map_err(|why| format!("{} {why}; download it again", path.display()))?;
                Self::group(&zip, &members)
            }
            Place::Disk(path) => entries_in(path)?.into_iter().map(Self::on_disk).collect(),
            Place::Zipped(zip, members) => Self::group(zip, members),
        };
        entries.retain(|entry| {
            !is_ignored(entry.name.as_ref()) && !entry.path().is_some_and(holds_only_packages)
        });
        Ok(entries)
    }

    fn group(zip: &Arc<Zip>, members: &[Member]) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for Member { index, name } in members {
            let name = name.trim_start_matches("./").trim_start_matches('/');
            let (top, rest) = name.split_once('/').unwrap_or((name, ""));
            let members = groups.entry((top, top != name)).or_default();
            // A folder's own member is not needed, and one of two files with the same name is enough.
            if !rest.is_empty() || top == name && members.is_empty() {
                members.push(Member { index: *index, name: rest.to_owned() });
            }
        }
        groups.retain(|(name, _), _| !name.is_empty() && !name.starts_with('.') && !name.starts_with("__"));
        let entry = |((name, is_folder), members): ((&str, _), _)| Self {
            name: name.to_owned(),
            is_folder,
            place: Place::Zipped(zip.clone(), members),
        };
        groups.into_iter().map(entry).collect()
    }

    /// The contents of a file.
    pub fn read(&self, limit_mib: u64) -> Result<Vec<u8>, String> {
        match &self.place {
            Place::Disk(path) => read_bytes(path, limit_mib),
            Place::Zipped(zip, members) => {
                let member = members.first().ok_or_else(|| format!("{} is empty", self.name))?;
                zip.read(member.index, limit_mib)
                    .map_err(|why| format!("{} cannot be read: {why}", self.name))
            }
        }
    }

    /// Writes a folder's contents into the empty folder `target`, or a file into `target` under `name`.
    pub fn write(&self, target: &Path, name: &str, allowance: &mut Allowance) -> io::Result<()> {
        match &self.place {
            Place::Disk(path) if self.is_folder => copy::copy(path, target),
            Place::Disk(path) => {
                copy::check_size(path).and_then(|()| fs::copy(path, target.join(name)).map(drop))
            }
            Place::Zipped(zip, members) if self.is_folder => zip.extract(members, target, allowance),
            Place::Zipped(zip, members) => {
                let renamed = members.iter().map(|member| Member { name: name.to_owned(), ..*member });
                zip.extract(&Vec::from_iter(renamed), target, allowance)
            }
        }
    }
}
