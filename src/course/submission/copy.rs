//! Hashes and copies a submission's files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::clutter::{is_clutter, is_javascript};
use crate::util::os;

pub const FILE_LIMIT: usize = 50_000;
/// The most names in the path of a file.
pub const NESTING_LIMIT: usize = 64;
const FOLDER_LIMIT_MIB: u64 = 4096;

/// Lists the folder's contents in order of name, without the clutter. It fails if they are beyond the limits.
pub fn contents(folder: &Path, follows_links: bool) -> io::Result<Vec<DirEntry>> {
    let list = |has_javascript| {
        let walk =
            WalkDir::new(folder).min_depth(1).follow_links(follows_links).sort_by_file_name().into_iter();
        let (mut entries, mut bytes) = (Vec::new(), 0);
        for entry in walk.filter_entry(|entry| !is_clutter(entry.path(), has_javascript, Path::exists)) {
            let entry = entry?;
            bytes += entry.metadata()?.len();
            if entries.len() >= FILE_LIMIT || bytes > FOLDER_LIMIT_MIB << 20 {
                let why = format!("it holds more than {FILE_LIMIT} files or {FOLDER_LIMIT_MIB} MiB");
                return Err(io::Error::other(why));
            } else if entry.depth() > NESTING_LIMIT {
                return Err(io::Error::other(format!("its folders go more than {NESTING_LIMIT} deep")));
            }
            entries.push(entry);
        }
        Ok(entries)
    };
    let entries = list(false)?;
    if entries.iter().any(|entry| is_javascript(entry.path())) { list(true) } else { Ok(entries) }
}

pub fn is_disk_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

/// Refuses a device or a pipe, and a file beyond the limit.
pub fn check_size(file: &Path) -> io::Result<()> {
    match file.metadata()? {
        facts if !facts.is_file() => Err(io::Error::other(format!("{} is not a plain file", file.display()))),
        facts if facts.len() > FOLDER_LIMIT_MIB << 20 => {
            Err(io::Error::other(format!("it is larger than {FOLDER_LIMIT_MIB} MiB")))
        }
        _ => Ok(()),
    }
}

pub fn hash_file(file: &Path) -> io::Result<String> {
    check_size(file)?;
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(file)?.take(FOLDER_LIMIT_MIB << 20), &mut hasher)?;
    Ok(hex::encode(hasher.finalize()))
}

/// The SHA-256 of a file. For a folder, it is the hash of a listing with a line `HASH  PATH` for each file.
pub fn hash(path: &Path) -> Result<String, String> {
    let hash_folder = || {
        let mut listing = Sha256::new();
        for entry in contents(path, false)? {
            let content = match entry.file_type() {
                kind if kind.is_file() => hash_file(entry.path())?,
                kind if kind.is_symlink() => fs::read_link(entry.path())?.display().to_string(),
                _ => continue,
            };
            listing.update(format!("{content}  {}\n", within(path, &entry).display()));
        }
        Ok(hex::encode(listing.finalize()))
    };
    if path.is_file() { hash_file(path) } else { hash_folder() }
        .map_err(|error| format!("cannot be read: {error}"))
}

pub fn within<'a>(folder: &Path, entry: &'a DirEntry) -> &'a Path {
    entry.path().strip_prefix(folder).unwrap_or(entry.path())
}

/// Makes `folder` exist and hold nothing.
pub fn empty(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)
}

/// Makes `top`, which is inside `folder`, take that folder's place.
pub fn keep_only(folder: &Path, top: &Path) -> io::Result<()> {
    if top == folder {
        return Ok(());
    }
    let aside = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
    let moved = aside.path().join("top");
    fs::rename(top, &moved)?;
    fs::remove_dir_all(folder)?;
    fs::rename(moved, folder)
}

pub fn copy(source: &Path, target: &Path) -> io::Result<()> {
    let home = source.canonicalize()?;
    for entry in contents(source, false)? {
        let (path, copy) = (entry.path(), target.join(within(source, &entry)));
        match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir(copy)?,
            kind if kind.is_file() => drop(fs::copy(path, copy)?),
            kind if kind.is_symlink() => {
                let outside = path.canonicalize().ok().filter(|end| !end.starts_with(&home));
                os::link(&outside.map_or_else(|| fs::read_link(path), Ok)?, &copy)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Gives programs back the run bit that Windows and zip files lose. For a sandbox it also removes links to
/// the outside, since the hall itself, which is not in the sandbox, looks at the files.
pub fn fix_links_and_modes(folder: &Path, is_sandboxed: bool) -> io::Result<()> {
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type().is_symlink() {
            let is_harmless =
                path.canonicalize().is_ok_and(|end| end.starts_with(folder) || end.starts_with("/usr/bin"));
            if is_sandboxed && !is_harmless {
                fs::remove_file(path)?;
            }
        } else if entry.file_type().is_file() && path.extension().is_none_or(|end| end == "sh") {
            let mut head = Vec::new();
            File::open(path)?.take(4).read_to_end(&mut head)?;
            if head.starts_with(b"#!") || head == b"\x7fELF" || entry.file_name() == "run" {
                os::make_executable(path)?;
            }
        }
    }
    Ok(())
}
