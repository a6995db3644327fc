//! Finds a student's work among the zip files and folders that it is wrapped in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::copy;
use super::recipe::is_code;
use super::unzip::{self, Allowance};
use crate::util::files::has_extension;
use crate::util::text::{list, one_line};

const OTHER_ARCHIVES: [&str; 6] = ["rar", "7z", "tar", "gz", "tgz", "xz"];
const OTHER_ARCHIVE_FAULT: &str = "is an archive of another kind; hand in a zip file or a folder";
const DOCUMENTS: [&str; 10] = ["pdf", "md", "txt", "doc", "docx", "odt", "rtf", "html", "png", "jpg"];
/// How many zip files inside a submission are unpacked, one from another.
const ZIP_DEPTH_LIMIT: usize = 3;
const NAMES_SHOWN: usize = 8;

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["zip"]) || has_extension(path, &OTHER_ARCHIVES)
}

/// Fills the empty folder `target` from a folder, a zip file or a lone file. `main` is the file that is expected.
pub fn unpack(source: &Path, target: &Path, main: Option<&Path>) -> io::Result<()> {
    let mut allowance = Allowance::default();
    if source.is_dir() {
        copy::copy(source, target)?;
    } else if has_extension(source, &["zip"]) {
        unzip::unzip(source, target, &mut allowance)?;
    } else if is_archive(source) {
        return Err(io::Error::other(OTHER_ARCHIVE_FAULT));
    } else {
        fs::copy(source, target.join(source.file_name().unwrap_or_default()))?;
    }
    let mut depth = 0;
    while let Some(archive) = wrapping_archive(target, main)? {
        let (path, name) = (target.join(&archive), name_list(&[archive]));
        if depth == ZIP_DEPTH_LIMIT {
            return Err(io::Error::other(format!(
                "has zip files within zip files, more than {ZIP_DEPTH_LIMIT} deep; hand in one zip file with your files in it"
            )));
        } else if !has_extension(&path, &["zip"]) {
            return Err(io::Error::other(format!("holds {name}, which {OTHER_ARCHIVE_FAULT}")));
        }
        // The zip file makes way for a new folder, so that nothing is unpacked through a link.
        let moved = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(target))?.into_temp_path();
        fs::rename(&path, &moved)?;
        fs::create_dir(&path)?;
        unzip::unzip(&moved, &path, &mut allowance)
            .map_err(|error| io::Error::new(error.kind(), format!("holds {name}, which {error}")))?;
        depth += 1;
    }
    Ok(())
}

/// The archive in which the work must be, since it is not in `folder` itself. One beside the work is its data.
fn wrapping_archive(folder: &Path, main: Option<&Path>) -> io::Result<Option<PathBuf>> {
    let (mut archives, others): (Vec<_>, Vec<_>) =
        files_under(folder).into_iter().partition(|file| is_archive(file) && !folder.join(file).is_symlink());
    if !archives.is_empty() {
        // A program that has no extension is known by its run bit.
        copy::fix_links_and_modes(folder, false)?;
    }
    let has_work = match main {
        Some(main) => archives.iter().chain(&others).any(|file| file.ends_with(main)),
        None => others.iter().any(|file| is_code(&folder.join(file))),
    };
    match archives.len() {
        _ if has_work => Ok(None),
        0 | 1 => Ok(archives.pop()),
        _ => Err(io::Error::other(format!(
            "holds several archives ({}) and no {}; hand in just one zip file",
            name_list(&archives),
            main.map_or("program".into(), Path::to_string_lossy)
        ))),
    }
}

/// The files and links under `folder` that are not hidden, as paths within it. The nearest come first.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut files: Vec<_> = entries.flatten().filter(|entry| !entry.file_type().is_dir()).collect();
    files.sort_by_key(DirEntry::depth);
    files.iter().map(|entry| copy::within(folder, entry).to_owned()).collect()
}

/// The files that are not reports, notes or pictures.
fn without_documents<'a>(folder: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let is_document = |file: &Path| {
        let is_note = ["README", "LICENSE"].iter().any(|name| file.ends_with(name));
        (is_note || has_extension(file, &DOCUMENTS)) && !folder.join(file).is_symlink()
    };
    files.iter().filter(|file| !is_document(file)).collect()
}

/// The folder in which `main` is. A lone file of the same kind is renamed to it, which is added to `notes`.
pub fn top_with(folder: &Path, main: &Path, notes: &mut Vec<String>) -> io::Result<PathBuf> {
    let (files, name) = (files_under(folder), main.display());
    let depth = |file: &Path| file.components().count();
    let mut found: Vec<_> = files.iter().filter(|file| file.ends_with(main)).cloned().collect();
    let nearest = found.first().map(|file| depth(file));
    found.retain(|file| Some(depth(file)) == nearest);
    let candidates = match has_extension(main, &DOCUMENTS) {
        true => files.iter().collect(),
        false => without_documents(folder, &files),
    };
    let is_same_kind = |file: &Path| {
        file.extension().map(|end| end.to_ascii_lowercase())
            == main.extension().map(|end| end.to_ascii_lowercase())
    };
    let fault = match (&found[..], &candidates[..]) {
        ([file], _) => return Ok(folder.join(file.ancestors().nth(depth(main)).unwrap_or(file))),
        ([], [lone]) if is_same_kind(lone) && !folder.join(lone).is_symlink() => {
            let top = folder.join(lone.parent().unwrap_or(lone));
            fs::create_dir_all(top.join(main.parent().unwrap_or(main)))?;
            fs::rename(folder.join(lone), top.join(main))?;
            notes.push(format!("{} is the only program, so it is used as {name}", lone.display()));
            return Ok(top);
        }
        ([], _) if files.is_empty() => format!("holds no files; hand in {name}"),
        ([], _) => {
            format!("has no file called {name}, but has {}; hand in your agent as {name}", name_list(&files))
        }
        _ => format!("has {name} in several folders ({}); hand in only one of them", name_list(&found)),
    };
    Err(io::Error::other(fault))
}

/// The innermost folder that holds all of the work. It is never a Python package, or a folder that `is_staffs`.
pub fn top_of(folder: &Path, is_staffs: impl Fn(&Path) -> bool) -> io::Result<PathBuf> {
    let files = files_under(folder);
    let work = Some(without_documents(folder, &files)).filter(|work| !work.is_empty());
    let work = work.unwrap_or_else(|| files.iter().collect());
    let first = work.first().ok_or_else(|| io::Error::other("holds no files; hand in your agent's files"))?;
    let mut top = PathBuf::new();
    for name in first.parent().into_iter().flatten() {
        let inner = top.join(name);
        let is_package = files.contains(&inner.join("__init__.py")) && !is_archive(&inner);
        if is_package || is_staffs(name.as_ref()) || !work.iter().all(|file| file.starts_with(&inner)) {
            break;
        }
        top = inner;
    }
    Ok(folder.join(top))
}

/// The first few of `files`, for a message.
pub fn name_list(files: &[PathBuf]) -> String {
    let shown = files.iter().take(NAMES_SHOWN).map(|file| one_line(&file.to_string_lossy(), 80));
    let rest = (files.len() > NAMES_SHOWN).then(|| format!("{} more", files.len() - NAMES_SHOWN));
    let names: Vec<_> = shown.chain(rest).collect();
    list(&Vec::from_iter(names.iter().map(String::as_str)))
}
