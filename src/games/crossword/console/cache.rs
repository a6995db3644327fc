//! Saves the word map of a lexicon's file for the next run. If anything goes wrong with the cache, the lexicon is built
//! from its file again.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use super::files::{cache_folder, write_whole};
use crate::games::crossword::engine::formats::word_map;
use crate::games::crossword::engine::{Alphabet, Lexicon, library};
use crate::util::digest;
use crate::util::files::read_bytes;

/// Beyond this many files, the least recently used are removed.
const FILE_LIMIT: usize = 16;

pub fn lexicon(source: &[u8], alphabet: &Alphabet, is_wanted: bool) -> Result<Lexicon, String> {
    let build = || library::read_words(source, alphabet).map(|words| Lexicon::new(&words));
    let Some(folder) = (is_wanted && !word_map::is_one(source)).then(cache_folder).flatten() else {
        return build();
    };
    // Another release may read the same source differently.
    let key = digest([env!("CARGO_PKG_VERSION"), &digest(source), &alphabet.to_csv()].join("\n"));
    let folder = folder.join("wordmaps");
    let file = folder.join(format!("{key}.wordmap"));
    let cached =
        read_bytes(&file, library::LEXICA.limit_mib).and_then(|bytes| word_map::read(&bytes, alphabet));
    if let Ok(words) = cached {
        let _read_only = File::open(&file).and_then(|file| file.set_modified(SystemTime::now()));
        return Ok(Lexicon::new(&words));
    }
    let lexicon = build()?;
    if fs::create_dir_all(&folder).is_ok() && write_whole(&file, &word_map::write(&lexicon, alphabet)).is_ok()
    {
        trim(&folder);
    }
    Ok(lexicon)
}

/// Temporary files that a crash left behind are counted too, so they are removed in time.
fn trim(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().contains(".wordmap"))
        .filter_map(|entry| Some((Reverse(entry.metadata().ok()?.modified().ok()?), entry.path())))
        .collect();
    files.sort();
    for (_, file) in files.iter().skip(FILE_LIMIT) {
        let _already_gone = fs::remove_file(file);
    }
}
