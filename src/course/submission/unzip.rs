//! Unpacks a zip file that may be hostile.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::clutter::{is_clutter, is_javascript};
use super::copy::{FILE_LIMIT, NESTING_LIMIT, is_disk_full};
use crate::util::text::quote;
use crate::util::{lock, os};

const UNPACKED_LIMIT_MIB: u64 = 256;
/// The list of a zip file's contents is held in memory, where it takes several times as much.
const LIST_LIMIT_MIB: usize = 16;
const LINK_LIMIT: u64 = 1024;
const REMEDY: &str = "make a new zip file, without a password, and hand that in";

/// A file that ends early once `left` bytes have been read.
struct LimitedReader {
    file: BufReader<File>,
    left: Arc<AtomicUsize>,
}

impl Read for LimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.left.load(Ordering::Relaxed));
        let size = self.file.read(&mut buffer[..most])?;
        self.left.fetch_sub(size, Ordering::Relaxed);
        Ok(size)
    }
}

impl Seek for LimitedReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}

/// What a submission may still unpack. A zip file inside another gets what the outer one has left.
pub struct Allowance {
    bytes: u64,
    files: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: UNPACKED_LIMIT_MIB << 20, files: FILE_LIMIT }
    }
}

/// A file or folder in a zip file, with the path to unpack it to. A folder's ends with a slash.
#[derive(Clone)]
pub struct Member {
    pub index: usize,
    pub name: String,
}

/// The text of its errors is shown after the name of the submission or the download.
pub struct Zip(Mutex<ZipArchive<LimitedReader>>);

fn damaged(error: impl Display) -> io::Error {
    io::Error::other(format!("is a zip file that cannot be read ({error})"))
}

fn with_remedy(error: io::Error) -> io::Error {
    io::Error::other(format!("{error}; {REMEDY}"))
}

fn refused<T>(why: String) -> io::Result<T> {
    Err(io::Error::other(format!("is refused: {why}")))
}

/// Unpacks a student's own zip file into the empty folder `target`.
pub fn unzip(path: &Path, target: &Path, allowance: &mut Allowance) -> io::Result<()> {
    if path.metadata()?.len() > UNPACKED_LIMIT_MIB << 20 {
        return refused(format!("it is larger than {UNPACKED_LIMIT_MIB} MiB"));
    }
    let zip = Zip::open(path, LIST_LIMIT_MIB).map_err(with_remedy)?;
    zip.extract(&zip.members().map_err(with_remedy)?, target, allowance)
}

impl Zip {
    pub fn open(path: &Path, list_limit_mib: usize) -> io::Result<Self> {
        let left = Arc::new(AtomicUsize::new(list_limit_mib << 20));
        let file = BufReader::new(File::open(path).map_err(damaged)?);
        let archive = ZipArchive::new(LimitedReader { file, left: left.clone() });
        if left.swap(usize::MAX, Ordering::Relaxed) == 0 {
            return Err(damaged(format!(
                "its list of files is missing, or longer than {list_limit_mib} MiB"
            )));
        }
        Ok(Self(Mutex::new(archive.map_err(damaged)?)))
    }

    pub fn members(&self) -> io::Result<Vec<Member>> {
        let archive = lock(&self.0);
        let names = archive.file_names().enumerate();
        // Some programs write Windows's separators.
        names
            .map(|(index, name)| Ok(Member { index, name: name.map_err(damaged)?.replace('\\', "/") }))
            .collect()
    }

    pub fn read(&self, index: usize, limit_mib: u64) -> io::Result<Vec<u8>> {
        let (mut bytes, limit) = (Vec::new(), limit_mib << 20);
        if lock(&self.0).by_index(index)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {limit_mib} MiB")));
        }
        Ok(bytes)
    }

    /// Unpacks `members` into `target`. No link that is already there may lie on the way to one of them.
    pub fn extract(&self, members: &[Member], target: &Path, allowance: &mut Allowance) -> io::Result<()> {
        let (mut archive, mut links) = (lock(&self.0), Vec::new());
        for (inner, Member { index, name }) in without_clutter(members)? {
            let unreadable = |error: io::Error| match is_disk_full(&error) {
                true => error,
                false => with_remedy(damaged(format!("{}: {error}", quote(name)))),
            };
            let mut entry = archive.by_index(*index).map_err(|error| unreadable(error.into()))?;
            let path = target.join(inner);
            // One name can call for many folders.
            let made = path.ancestors().take_while(|path| !path.exists()).count().max(1);
            let Some(files) = allowance.files.checked_sub(made) else {
                return refused(format!("it holds more than {FILE_LIMIT} files and folders"));
            };
            allowance.files = files;
            let folder = if name.ends_with('/') { &path } else { path.parent().unwrap_or(target) };
            fs::create_dir_all(folder).map_err(unreadable)?;
            if entry.is_symlink() {
                let mut end = String::new();
                if entry.take(LINK_LIMIT + 1).read_to_string(&mut end).map_err(unreadable)? as u64
                    > LINK_LIMIT
                {
                    return refused(format!("the link {} is longer than {LINK_LIMIT} bytes", quote(name)));
                } else if safe_relative_path(&end).is_none() {
                    return refused(format!("the link {} points outside its folder", quote(name)));
                }
                links.push((end, path));
            } else if !name.ends_with('/') {
                let mut file = File::create(&path).map_err(unreadable)?;
                // The size that a zip file states may be a lie, so the bytes are counted.
                let size =
                    io::copy(&mut (&mut entry).take(allowance.bytes + 1), &mut file).map_err(unreadable)?;
                let Some(bytes) = allowance.bytes.checked_sub(size) else {
                    return refused(format!(
                        "with {} it unpacks to more than {UNPACKED_LIMIT_MIB} MiB",
                        quote(name)
                    ));
                };
                allowance.bytes = bytes;
                if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
                    os::make_executable(&path)?;
                }
            }
        }
        // Links are made last, so that no file is written through one.
        links.iter().try_for_each(|(end, path)| os::link(Path::new(end), path))
    }
}

/// The members that are worth unpacking, each with a path that stays inside the folder.
fn without_clutter(members: &[Member]) -> io::Result<Vec<(PathBuf, &Member)>> {
    let checked = members.iter().map(|member| match safe_relative_path(&member.name) {
        None => refused(format!("{} points outside its folder", quote(&member.name))),
        Some(path) if path.components().count() > NESTING_LIMIT => {
            refused(format!("its folders go more than {NESTING_LIMIT} deep"))
        }
        Some(path) => Ok((path, member)),
    });
    let mut members = checked.collect::<io::Result<Vec<_>>>()?;
    let paths: HashSet<_> = members.iter().map(|(path, _)| path.clone()).collect();
    let is_kept = |path: &Path, has_javascript| {
        !path.ancestors().any(|part| is_clutter(part, has_javascript, |file| paths.contains(file)))
    };
    let has_javascript = paths.iter().any(|path| is_javascript(path) && is_kept(path, false));
    members.retain(|(path, _)| is_kept(path, has_javascript));
    Ok(members)
}

pub fn safe_relative_path(name: &str) -> Option<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    (Path::new(name).components().all(is_plain) && name.get(1..3) != Some(":/")).then(|| name.into())
}
