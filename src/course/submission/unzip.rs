//! Unpacks a zip file that may be hostile.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::copy::{FILE_LIMIT, NESTING_LIMIT, is_ignored};
use crate::util::os;
use crate::util::text::quote;

const UNPACKED_LIMIT_MIB: u64 = 256;
/// The list of a zip file's contents is held in memory, where it takes several times as much.
const LIST_LIMIT_MIB: usize = 16;
const LINK_LIMIT: u64 = 1024;

/// A file that ends early once `left` bytes have been read.
struct LimitedReader<'a> {
    file: BufReader<File>,
    left: &'a Cell<usize>,
}

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.left.get());
        self.file.read(&mut buffer[..most]).inspect(|size| self.left.update(|left| left - size))
    }
}

impl Seek for LimitedReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}

/// An error's text is shown after the submission's name.
pub fn unzip(zip: &Path, target: &Path) -> io::Result<()> {
    let damaged = |error: &dyn std::fmt::Display| {
        io::Error::other(format!("is a zip file that cannot be read: {error}"))
    };
    let refused = |why: String| Err(io::Error::other(format!("is refused: {why}")));
    let too_many = || refused(format!("it holds more than {FILE_LIMIT} files and folders"));
    if zip.metadata()?.len() > UNPACKED_LIMIT_MIB << 20 {
        return refused(format!("it is larger than {UNPACKED_LIMIT_MIB} MiB"));
    }
    let bytes_left = Cell::new(LIST_LIMIT_MIB << 20);
    let archive =
        ZipArchive::new(LimitedReader { file: BufReader::new(File::open(zip)?), left: &bytes_left });
    if bytes_left.replace(usize::MAX) == 0 {
        return Err(damaged(&format!("its list of files is missing, or longer than {LIST_LIMIT_MIB} MiB")));
    }
    let mut archive = archive.map_err(|error| damaged(&error))?;
    if archive.len() > FILE_LIMIT {
        return too_many();
    }
    let (mut space_left, mut made, mut links) = (UNPACKED_LIMIT_MIB << 20, 0, Vec::new());
    for number in 0..archive.len() {
        let mut entry = archive.by_index(number).map_err(|error| damaged(&error))?;
        // Some programs write Windows's separators.
        let name = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        let Some(inner) = safe_relative_path(&name) else {
            return refused(format!("{} points outside its folder", quote(&name)));
        };
        let path = target.join(&inner);
        if inner.ancestors().any(is_ignored) {
            continue;
        } else if inner.components().count() > NESTING_LIMIT {
            return refused(format!("its folders go more than {NESTING_LIMIT} deep"));
        }
        // One name can call for many folders.
        made += path.ancestors().take_while(|path| !path.exists()).count();
        if made > FILE_LIMIT {
            return too_many();
        }
        fs::create_dir_all(if name.ends_with('/') { &path } else { path.parent().unwrap_or(target) })?;
        if entry.is_symlink() {
            let mut end = String::new();
            if entry.take(LINK_LIMIT + 1).read_to_string(&mut end)? as u64 > LINK_LIMIT {
                return refused(format!("the link {} is longer than {LINK_LIMIT} bytes", quote(&name)));
            } else if safe_relative_path(&end).is_none() {
                return refused(format!("the link {} points outside its folder", quote(&name)));
            }
            links.push((end, path));
        } else if !name.ends_with('/') {
            // The size that a zip file states may be a lie, so the bytes are counted.
            let size = io::copy(&mut (&mut entry).take(space_left + 1), &mut File::create(&path)?)?;
            let Some(left) = space_left.checked_sub(size) else {
                return refused(format!(
                    "with {} it unpacks to more than {UNPACKED_LIMIT_MIB} MiB",
                    quote(&name)
                ));
            };
            space_left = left;
            if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
                os::make_executable(&path)?;
            }
        }
    }
    // Links are made last, so that no file is written through one.
    links.iter().try_for_each(|(end, path)| os::link(Path::new(end), path))
}

fn safe_relative_path(name: &str) -> Option<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    (Path::new(name).components().all(is_plain) && name.get(1..3) != Some(":/")).then(|| name.into())
}
