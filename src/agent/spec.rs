//! Reads an `AGENT`: a bot, a file or folder, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::os;
use super::program::{Program, interpreter_for};
use crate::base::text::{clean_name, one_line};
use crate::bots::BotSpec;
use crate::catalog::{KINDS, Kind};

pub const BOT_PREFIX: &str = "bot:";
const SHELL_SYNTAX: &[char] = &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '{', '\n'];
const SHELL_WORDS: [&str; 12] =
    ["cd", "exec", "export", "ulimit", "source", ".", "set", "trap", "while", "for", "if", "read"];

#[derive(Clone)]
pub struct AgentSpec {
    /// As it was given.
    pub text: String,
    /// Its name, unless the agent gives one.
    pub label: String,
    pub(super) runner: Runner,
}

#[derive(Clone)]
pub(super) enum Runner {
    Bot(BotSpec),
    Program(Program),
}

impl AgentSpec {
    /// Finds the agent, or says why it cannot be run. Paths are looked for beside `list` first.
    pub fn resolve(text: &str, kind: Option<&Kind>, list: Option<&Path>) -> Result<Self, String> {
        let (text, places) = (text.trim(), Places { list });
        let (label, runner) = if let Some(bot) = text.strip_prefix(BOT_PREFIX) {
            let bot =
                BotSpec::parse(bot, kind.ok_or("this version has no bots for the server's game")?.bots)?;
            (bot.name.clone(), Runner::Bot(bot))
        } else if let Some(path) = places.find(text) {
            return Self::from_path(text, &path);
        } else {
            let (label, program) = command_line(text, places)?;
            (label, Runner::Program(program))
        };
        Ok(Self::new(text, &label, runner))
    }

    /// The agent in a file or folder. No part of its name reaches a shell.
    pub(super) fn from_path(text: &str, path: &Path) -> Result<Self, String> {
        let program = if path.is_dir() { Program::from_folder(path) } else { Program::from_file(path) }?;
        Ok(Self::new(text, &label_of(path), Runner::Program(program)))
    }

    /// Finds the agent before its game is known: it must be fit for some game.
    pub fn resolve_for_any_game(text: &str) -> Result<Self, String> {
        let resolve = |kind| Self::resolve(text, Some(kind), None);
        KINDS.iter().find_map(|kind| resolve(kind).ok()).map_or_else(|| resolve(&KINDS[0]), Ok)
    }

    fn new(text: &str, label: &str, runner: Runner) -> Self {
        Self { text: text.to_owned(), label: clean_name(label).unwrap_or_else(|| "agent".to_owned()), runner }
    }
}

fn label_of(path: &Path) -> String {
    let name = if path.is_dir() {
        path.canonicalize().ok().and_then(|path| path.file_name().map(OsString::from))
    } else {
        path.file_stem().map(OsString::from)
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Where a relative path may lie.
#[derive(Clone, Copy)]
struct Places<'a> {
    list: Option<&'a Path>,
}

impl Places<'_> {
    fn list_folder(self) -> Option<PathBuf> {
        self.list?.parent().filter(|folder| !folder.as_os_str().is_empty()).map(Path::to_owned)
    }

    fn find(self, text: &str) -> Option<PathBuf> {
        let spellings = [text.to_owned(), text.replace('\\', "/")];
        let folders = self.list_folder().into_iter().chain([PathBuf::new()]);
        let mut paths = folders.flat_map(|folder| spellings.clone().map(|spelling| folder.join(spelling)));
        paths.find(|path| !text.is_empty() && path.exists())
    }

    fn missing(self, text: &str) -> String {
        let looked = match self.list {
            _ if Path::new(text).is_absolute() => String::new(),
            Some(list) => format!(" (looked beside {} and in the working folder)", list.display()),
            None => " (looked in the working folder)".to_owned(),
        };
        format!("{} does not exist{looked}", one_line(text, 300))
    }
}

/// Splits like a shell, except that a backslash in a Windows path is kept.
fn split_words(text: &str, places: Places<'_>) -> Option<Vec<String>> {
    let literal = shlex::split(&text.replace('\\', "\\\\"));
    let has_windows_path = |words: &Vec<String>| {
        cfg!(windows) || words.iter().any(|word| word.contains('\\') && places.find(word).is_some())
    };
    literal.filter(has_windows_path).or_else(|| shlex::split(text))
}

fn command_line(text: &str, places: Places<'_>) -> Result<(String, Program), String> {
    if text.is_empty() {
        return Err("the agent is empty; expected a file, a command or bot:NAME".to_owned());
    }
    let unbalanced = || format!("{}, and as a command it has an unclosed quote", places.missing(text));
    let words = split_words(text, places).ok_or_else(unbalanced)?;
    let first = words.first().ok_or_else(|| places.missing(text))?;
    let is_plain = |word: &str| !word.contains(SHELL_SYNTAX) && !word.contains('=');
    let opens_plainly = is_plain(first) && !SHELL_WORDS.contains(&first.as_str());
    let on_path = !first.contains(['/', '\\']) && which::which(first).is_ok();
    let file = places.find(first).filter(|file| file.is_file() && !on_path);
    if opens_plainly && !on_path && file.is_none() {
        return Err(places.missing(text));
    }
    // In `python3 -u agent.py`, the script is what may be missing, and what gives the name.
    let script = words.iter().skip(1).find(|word| !word.starts_with('-'));
    let script = script
        .filter(|word| opens_plainly && is_plain(word) && !word.contains(' ') || places.find(word).is_some());
    let script =
        script.filter(|word| interpreter_for(Path::new(word)).is_some() || on_path && word.starts_with("./"));
    if let Some(script) = script.filter(|script| places.find(script).is_none()) {
        return Err(places.missing(script));
    }
    let label = label_of(Path::new(&script.unwrap_or(first).replace('\\', "/")));

    let is_beside_list = |folder: &PathBuf| {
        let mut paths = words.iter().skip(usize::from(on_path)).map(|word| word.replace('\\', "/"));
        paths.any(|path| !path.is_empty() && Path::new(&path).is_relative() && folder.join(path).exists())
    };
    let folder = places.list_folder().filter(is_beside_list);
    if !opens_plainly || text.contains(SHELL_SYNTAX) {
        let [shell, flag] = os::SHELL;
        return Ok((
            label,
            Program { path: shell.into(), arguments: vec![flag.into(), text.into()], folder },
        ));
    }
    let mut program = match file {
        Some(file) => Program::from_file(&file)?,
        None => Program { path: first.into(), arguments: Vec::new(), folder: None },
    };
    program.arguments.extend(words[1..].iter().map(|word| {
        let is_path = word.contains('\\') || Some(word) == script;
        let path = places.find(word).filter(|_| is_path).and_then(|path| std::path::absolute(path).ok());
        path.map_or_else(|| word.into(), OsString::from)
    }));
    Ok((label, Program { folder, ..program }))
}
