//! The Python environment of `--venv`, and the files that its interpreter needs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;

use serde::Deserialize;
use tokio::process::Command;

use super::mounts::Mounts;
use crate::agent::program::Program;
use crate::util::text::one_line;

const BIN: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const PYTHON: &str = if cfg!(windows) { r"Scripts\python.exe" } else { "bin/python3" };
/// A virtual environment has the first of these, and one of conda's the second.
const SIGNS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// Only these parts of an environment are shown, since it may have been made in a folder that holds other things.
const OWN_PARTS: [&str; 5] = ["pyvenv.cfg", "bin", "lib", "lib64", "include"];
const BASE_PARTS: [&str; 3] = ["lib", "lib64", "include"];
/// The most links that are followed in one path, as in Linux.
const LINK_LIMIT: usize = 40;
const DESCRIBE: &str = "import json, sys; print(json.dumps({'bases': [sys.base_prefix, sys.base_exec_prefix], 'path': sys.path}))";

#[derive(Deserialize)]
struct Description {
    /// Where the interpreter from which the environment was made is installed.
    bases: Vec<PathBuf>,
    /// Where it looks for modules.
    path: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Venv {
    pub folder: PathBuf,
    /// The real paths of what it needs.
    parts: BTreeSet<PathBuf>,
    /// The links on the way to those, each with its target.
    links: BTreeMap<PathBuf, PathBuf>,
    module_folders: Vec<PathBuf>,
}

impl Venv {
    pub fn open(given: &Path) -> Result<Self, String> {
        let name = given.display();
        let folder = given.canonicalize().map_err(|error| {
            format!("--venv {name}: {error}. Make it with `python3 -m venv {name}`, or name another folder")
        })?;
        if !is_environment(&folder) {
            let mut near = folder
                .ancestors()
                .take(3)
                .map(Path::to_owned)
                .chain([".venv", "venv"].map(|name| folder.join(name)));
            let advice = match near.find(|folder| is_environment(folder)) {
                Some(other) => format!("Did you mean {}?", other.display()),
                None => "Make one with `python3 -m venv DIR`".to_owned(),
            };
            return Err(format!(
                "--venv {name} is not a Python environment, since it holds no {}. {advice}",
                SIGNS[0]
            ));
        }
        std::env::join_paths([&folder]).map_err(|error| {
            format!("--venv {name} cannot go on the path, since its {error}; make it elsewhere")
        })?;
        let Description { bases, path } = describe(&folder.join(PYTHON)).map_err(|why| {
            format!(
                "--venv {name}: its {PYTHON} does not run ({why}). An environment stops working when it is copied from \
                 another machine or its Python is removed, so make it again"
            )
        })?;
        let module_folders = path.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
        let own = OWN_PARTS.into_iter().chain([PYTHON]).map(|part| folder.join(part));
        let of_bases = bases.iter().flat_map(|base| BASE_PARTS.map(|part| base.join(part)));
        // The first line of a script that pip installed names the folder as it was typed.
        let mut links = BTreeMap::new();
        std::path::absolute(given).iter().for_each(|typed| drop(follow(typed, &mut links)));
        let needed = own.chain(of_bases).filter(|path| path.exists());
        let parts = needed.filter_map(|path| follow(&path, &mut links)).collect();
        Ok(Self { folder, parts, links, module_folders })
    }

    pub fn bin(&self) -> PathBuf {
        self.folder.join(BIN)
    }

    /// Makes a program use this environment, even if its first line names another Python 3.
    pub fn adopt(&self, program: &Program) -> Program {
        let name = Path::new(&program.path).file_name().unwrap_or_default().to_string_lossy();
        let is_python = name == "python"
            || name
                .strip_prefix("python3")
                .is_some_and(|rest| rest.chars().all(|c| c == '.' || c.is_ascii_digit()));
        let path = if is_python { self.folder.join(PYTHON).into() } else { program.path.clone() };
        Program { path, ..program.clone() }
    }

    /// Does for a command outside the sandbox what the environment's `activate` does for a shell.
    pub fn activate(&self, command: &mut Command) {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([self.bin()].into_iter().chain(std::env::split_paths(&path)));
        command
            .envs(path.map(|path| ("PATH", path)))
            .env("VIRTUAL_ENV", &self.folder)
            .env_remove("PYTHONHOME");
    }

    pub(super) fn mount(&self, mounts: &mut Mounts<'_>) {
        self.parts.iter().for_each(|part| mounts.read_only(part));
        self.links.iter().for_each(|(link, target)| mounts.link(link, target));
    }

    /// The folders elsewhere from which it imports, as after `pip install -e`.
    pub(super) fn outside_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.module_folders.iter().filter(|folder| !self.parts.iter().any(|part| folder.starts_with(part)))
    }
}

fn is_environment(folder: &Path) -> bool {
    SIGNS.iter().any(|sign| folder.join(sign).exists())
}

fn describe(python: &Path) -> Result<Description, String> {
    let mut command = std::process::Command::new(python);
    let output = command
        .args(["-I", "-c", DESCRIBE])
        .stdin(Stdio::null())
        .output()
        .map_err(|error| error.to_string())?;
    // A package may print something as the interpreter starts.
    let last_line = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice(last_line).map_err(|_| {
        format!("{}: {}", output.status, one_line(String::from_utf8_lossy(&output.stderr).trim(), 300))
    })
}

/// Returns the real path of `path`, and notes each link on the way to it.
fn follow(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>) -> Option<PathBuf> {
    let mut path = path.to_owned();
    'path: for _ in 0..=LINK_LIMIT {
        let (mut real, mut rest) = (PathBuf::new(), path.components());
        while let Some(part) = rest.next() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            if let Ok(target) = fs::read_link(&next) {
                path = real.join(&target).join(rest.as_path());
                links.insert(next, target);
                continue 'path;
            }
            real = next;
        }
        return Some(real);
    }
    None
}
