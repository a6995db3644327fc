//! Unpacks a zip file that may be hostile.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::copy::{FILE_LIMIT, is_litter};
use crate::base::text::quote;
use crate::os;

const UNPACKED_LIMIT_MIB: u64 = 256;
const LINK_LIMIT: u64 = 4096;

/// An error's words follow the submission's name.
pub fn unzip(zip: &Path, target: &Path) -> io::Result<()> {
    let damaged = |error: &dyn std::fmt::Display| {
        io::Error::other(format!("is a zip file that cannot be read: {error}"))
    };
    let refused = |why: String| Err(io::Error::other(format!("is refused: {why}")));
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?)).map_err(|error| damaged(&error))?;
    if archive.len() > FILE_LIMIT {
        return refused(format!("it holds more than {FILE_LIMIT} files"));
    }
    let (mut room, mut links) = (UNPACKED_LIMIT_MIB << 20, Vec::new());
    for number in 0..archive.len() {
        let mut entry = archive.by_index(number).map_err(|error| damaged(&error))?;
        // Many programs write UTF-8 without saying so, and some write Windows's separators.
        let name = crate::base::text::decode(entry.name_raw()).replace('\\', "/");
        let Some(inner) = staying_inside(&name) else {
            return refused(format!("{} points outside its folder", quote(&name)));
        };
        let path = target.join(&inner);
        if inner.ancestors().any(is_litter) {
            continue;
        }
        fs::create_dir_all(if name.ends_with('/') { &path } else { path.parent().unwrap_or(target) })?;
        if entry.is_symlink() {
            let mut end = String::new();
            entry.take(LINK_LIMIT).read_to_string(&mut end)?;
            if staying_inside(&end).is_none() {
                return refused(format!("the link {} points outside its folder", quote(&name)));
            }
            links.push((end, path));
        } else if !name.ends_with('/') {
            // The size that a zip file states may be a lie, so the bytes are counted.
            let size = io::copy(&mut (&mut entry).take(room + 1), &mut File::create(&path)?)?;
            let Some(left) = room.checked_sub(size) else {
                return refused(format!(
                    "with {} it unpacks to more than {UNPACKED_LIMIT_MIB} MiB",
                    quote(&name)
                ));
            };
            room = left;
            if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
                os::make_executable(&path)?;
            }
        }
    }
    // Last, so that nothing is written through one.
    links.iter().try_for_each(|(end, path)| os::link(Path::new(end), path))
}

fn staying_inside(name: &str) -> Option<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    (Path::new(name).components().all(is_plain) && name.get(1..3) != Some(":/")).then(|| name.into())
}
