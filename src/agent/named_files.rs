//! The local files that a command names, by which a program is known to be the same after a restart.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::command::SHELL_SYNTAX;
use super::program::{Belongings, Program, entries_in, looks_runnable};
use super::spec::{AgentSpec, Runner};
use crate::game::Seat;

/// The most files and folders looked at in one folder that a command names, the nearest to its top first.
const FOLDER_LIMIT: usize = 1000;
/// Code that nobody runs by its own name.
const LIBRARY_EXTENSIONS: [&str; 3] = ["class", "so", "dll"];

#[derive(Clone, Debug)]
pub struct NamedFile {
    /// The command and the file's name in it, which stay the same if the folder is moved.
    pub key: String,
    pub path: PathBuf,
    /// It is code, and so never a program's own output.
    is_code: bool,
    stamp: Option<(SystemTime, u64)>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

impl NamedFile {
    fn new(key: String, path: PathBuf) -> Self {
        let is_library =
            path.extension().is_some_and(|end| LIBRARY_EXTENSIONS.iter().any(|known| end == *known));
        Self { key, is_code: is_library || looks_runnable(&path), stamp: stamp(&path), path }
    }

    /// Takes the file as it is now for its state before any program ran.
    pub fn look_again(&mut self) {
        self.stamp = stamp(&self.path);
    }

    pub fn may_be_output(&self) -> bool {
        !self.is_code
    }

    /// Whether it is data that has changed since the programs were started, as a log does.
    pub fn is_output(&self) -> bool {
        self.may_be_output() && stamp(&self.path) != self.stamp
    }

    /// `None` if it cannot be read.
    pub fn hash(&self) -> Option<String> {
        let mut hash = Sha256::new();
        std::io::copy(&mut File::open(&self.path).ok()?, &mut hash).ok()?;
        Some(hex::encode(hash.finalize()))
    }
}

impl AgentSpec {
    /// With the files in its set-up commands and options, such as an engine's network.
    pub fn named_files(&self, event_settings: &[String]) -> Vec<NamedFile> {
        let settings = [event_settings, &self.agent_settings.setup, &self.agent_settings.options].concat();
        match &self.runner {
            Runner::Bot(_) => Vec::new(),
            Runner::Program(program) => program.named_files(&self.text, &settings),
            Runner::Team(team) => team.program(Seat::First).named_files(&self.text, &settings),
        }
    }
}

impl Program {
    /// `text` is the command as the organiser gave it.
    pub(super) fn named_files(&self, text: &str, settings: &[String]) -> Vec<NamedFile> {
        let folder =
            std::path::absolute(self.folder.as_deref().unwrap_or(Path::new("."))).unwrap_or_default();
        let (own_name, mut named) =
            (|path: &Path| path.file_name().unwrap_or_default().display().to_string(), Vec::new());
        match &self.belongings {
            Belongings::Folder => named.push((String::new(), folder.clone())),
            Belongings::Files(files) => named.extend(files.iter().map(|file| (own_name(file), file.clone()))),
            Belongings::Unknown => {}
        }
        let words = if self.belongings == Belongings::Folder { Vec::new() } else { words_of(text) };
        let is_command = |place: usize| place == 0 || self.belongings == Belongings::Unknown;
        for (place, word) in words.iter().enumerate().filter(|(_, word)| !word.contains('/')) {
            named.extend(
                which::which(word).ok().filter(|_| is_command(place)).map(|path| (word.clone(), path)),
            );
        }
        for word in words.into_iter().chain(settings.iter().flat_map(|setting| words_of(setting))) {
            // `-cp .` names the working folder, but nearly all that lies there is not the program's.
            let path = folder.join(&word).canonicalize().ok();
            let is_around_us = |path: &PathBuf| folder.canonicalize().is_ok_and(|own| own.starts_with(path));
            named.extend(path.filter(|path| !is_around_us(path)).map(|_| (word.clone(), folder.join(&word))));
        }
        let files = named.into_iter().flat_map(|(name, path)| files_at(name, path));
        files.map(|(name, path)| NamedFile::new(format!("{text}\n{name}"), path)).collect()
    }
}

/// Whatever might be a path: each word, and each side of `name=value`. Where output is sent is left out.
fn words_of(text: &str) -> Vec<String> {
    let words = shlex::split(&text.replace('>', " > ")).unwrap_or_default();
    let inputs = words.iter().enumerate().filter(|&(place, _)| place == 0 || words[place - 1] != ">");
    let parts = inputs.flat_map(|(_, word)| word.split(|c| c == '=' || SHELL_SYNTAX.contains(&c)));
    parts.filter(|part| !part.is_empty()).map(String::from).collect()
}

/// The file at `path`, or those in the folder there, each with its name. Devices and pipes are no files.
fn files_at(name: String, path: PathBuf) -> Vec<(String, PathBuf)> {
    let mut found = vec![(name, path)];
    for place in 0..FOLDER_LIMIT {
        let Some((name, folder)) = found.get(place).cloned() else { break };
        let entries = entries_in(&folder).unwrap_or_default().into_iter().take(FOLDER_LIMIT - found.len());
        found.extend(
            entries
                .map(|entry| (format!("{name}/{}", entry.file_name().unwrap_or_default().display()), entry)),
        );
    }
    found.retain(|(_, path)| path.is_file());
    found
}
