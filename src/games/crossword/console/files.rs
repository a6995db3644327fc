//! Where the console keeps files of its own, and how it writes any.

use std::path::{Path, PathBuf};

/// The user's own, made if need be.
pub fn cache_folder() -> Option<PathBuf> {
    let home = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = home.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("matchhall");
    std::fs::create_dir_all(&folder).ok().map(|()| folder)
}

/// A reader finds the old file or the new, never a part.
pub fn write_whole(file: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut draft = file.as_os_str().to_owned();
    draft.push(format!(".{}.part", std::process::id()));
    std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, file)).map_err(|error| {
        let _never_made = std::fs::remove_file(&draft);
        format!("cannot write {}: {error}", file.display())
    })
}
