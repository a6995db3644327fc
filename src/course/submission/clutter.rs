//! Tells a student's work from what tools have left beside it.

use std::path::{Path, PathBuf};

use crate::agent::program::entries_in;
use crate::util::files::has_extension;

const IGNORED_NAMES: [&str; 11] = [
    "__MACOSX",
    "__pycache__",
    ".DS_Store",
    ".git",
    ".idea",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    "Thumbs.db",
    "desktop.ini",
];
const VENV_MARK: &str = "pyvenv.cfg";
/// Only these are left out, since a student may have made the environment in the folder that holds the agent.
const VENV_PARTS: [&str; 9] =
    [VENV_MARK, "CACHEDIR.TAG", "bin", "etc", "include", "lib", "lib64", "Scripts", "share"];
const NODE_MODULES: &str = "node_modules";

fn has_name(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// Whether a file manager, an editor or version control made this file.
pub fn is_ignored(path: &Path) -> bool {
    has_name(path, &IGNORED_NAMES)
        || path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether `path` is left out of a submission, with all that it holds. `exists` looks for a file in that submission.
pub fn is_clutter(path: &Path, has_javascript: bool, exists: impl Fn(&Path) -> bool) -> bool {
    is_ignored(path)
        || has_name(path, &VENV_PARTS) && exists(&path.with_file_name(VENV_MARK))
        || !has_javascript && path.ends_with(NODE_MODULES)
        // It holds only links, which a zip file may not have.
        || path.ends_with("node_modules/.bin")
}

/// Whether `folder` holds installed packages and nothing else, and so is nobody's work.
pub fn holds_only_packages(folder: &Path) -> bool {
    let is_all_clutter = |paths: Vec<PathBuf>| paths.iter().all(|path| is_clutter(path, false, Path::exists));
    folder.ends_with(NODE_MODULES)
        || folder.join(VENV_MARK).is_file() && entries_in(folder).is_ok_and(is_all_clutter)
}

pub fn is_javascript(file: &Path) -> bool {
    has_extension(file, &["js", "mjs", "cjs", "ts"])
}
