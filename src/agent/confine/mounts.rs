//! Lays out the files that a sandbox sees.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

/// An agent with more than this at the top of its folder cannot write there.
const ENTRY_LIMIT: usize = 200;
/// The size of the empty folder that covers a private one.
const COVER_BYTES: u64 = 4096;

enum Mount {
    Processes,
    Devices,
    /// An empty folder of this many bytes in memory, which disappears with the process.
    Memory(u64),
    /// The file or folder that it shows.
    ReadOnly(PathBuf),
    Writable,
    /// A link to this target, which costs much less than a mount.
    Link(PathBuf),
}

pub struct Mounts<'a> {
    mounts: Vec<(PathBuf, Mount)>,
    private: &'a [PathBuf],
    /// The size of each folder that can be written.
    bytes: u64,
}

impl<'a> Mounts<'a> {
    pub fn new(private: &'a [PathBuf], bytes: u64) -> Self {
        let mounts = vec![
            ("/proc".into(), Mount::Processes),
            ("/dev".into(), Mount::Devices),
            ("/dev/shm".into(), Mount::Memory(bytes)),
            ("/tmp".into(), Mount::Memory(bytes)),
        ];
        Self { mounts, private, bytes }
    }

    pub fn empty_folder(&mut self, folder: &Path) {
        self.mounts.push((folder.to_owned(), Mount::Memory(self.bytes)));
    }

    /// Shows `path` read-only, and hides the private folders inside it.
    pub fn read_only(&mut self, path: &Path) {
        self.read_only_at(path, path);
        let inside = self.private.iter().filter(|private| private.starts_with(path) && private.is_dir());
        self.mounts.extend(inside.map(|private| (private.clone(), Mount::Memory(COVER_BYTES))));
    }

    pub fn read_only_at(&mut self, path: &Path, place: &Path) {
        self.mounts.push((place.to_owned(), Mount::ReadOnly(path.to_owned())));
    }

    pub fn writable(&mut self, file: &Path) {
        self.mounts.push((file.to_owned(), Mount::Writable));
    }

    pub fn link(&mut self, path: &Path, target: &Path) {
        self.mounts.push((path.to_owned(), Mount::Link(target.to_owned())));
    }

    /// Shows what `folder` holds, with room beside it for new files such as a log.
    pub fn entries_of(&mut self, folder: &Path) -> io::Result<()> {
        let entries: Vec<_> = fs::read_dir(folder)?.take(ENTRY_LIMIT + 1).collect::<io::Result<_>>()?;
        if entries.len() > ENTRY_LIMIT {
            self.read_only(folder);
            return Ok(());
        }
        self.empty_folder(folder);
        for path in entries.iter().map(fs::DirEntry::path) {
            // Mounting a link would expose its target, so the link is copied.
            match fs::read_link(&path) {
                Ok(target) => self.link(&path, &target),
                Err(_) => self.read_only(&path),
            }
        }
        Ok(())
    }

    /// Returns bubblewrap's arguments. `memory` gives the words that come before the path of a folder in memory.
    pub fn into_words(mut self, mut memory: impl FnMut(u64) -> Vec<OsString>) -> Vec<OsString> {
        // A folder is mounted before the things in it, which it would otherwise cover.
        self.mounts.sort_by_cached_key(|(place, _)| place.components().count());
        let mut words = Vec::new();
        for (number, (place, mount)) in self.mounts.iter().enumerate() {
            words.extend(match mount {
                _ if self.is_shown_already(number) => continue,
                Mount::Processes => vec!["--proc".into()],
                Mount::Devices => vec!["--dev".into()],
                Mount::Memory(bytes) => memory(*bytes),
                Mount::ReadOnly(path) => vec!["--ro-bind".into(), path.into()],
                Mount::Writable => vec!["--bind".into(), place.into()],
                Mount::Link(target) => vec!["--symlink".into(), target.into()],
            });
            words.push(place.into());
        }
        words.extend(["--remount-ro", "/dev", "--remount-ro", "/"].map(OsString::from));
        words
    }

    /// Whether an earlier mount or link shows the same as the one with this number.
    fn is_shown_already(&self, number: usize) -> bool {
        let (place, mount) = &self.mounts[number];
        let around = self.mounts[..number].iter().rfind(|(earlier, _)| place.starts_with(earlier));
        match (mount, around) {
            (Mount::Link(_), Some((_, Mount::ReadOnly(_) | Mount::Link(_)))) => true,
            (Mount::ReadOnly(path), Some((_, Mount::ReadOnly(_)))) => {
                path == place && !path.components().any(|part| part == Component::ParentDir)
            }
            _ => false,
        }
    }
}
