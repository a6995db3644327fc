//! Works out how to run a file or a folder, as people really hand them in.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tokio::process::Command;

use crate::util::files::has_extension;
use crate::util::text::{Decoded, before_comment, quote};
use crate::util::{os, text};

/// A script that is passed to a shell as an argument must be smaller than this.
const SCRIPT_LIMIT: u64 = 100 * 1024;
/// In a folder of several programs, the one with the first of these names is the agent.
const USUAL_NAMES: [&str; 3] = ["run", "agent", "main"];
const DATA_EXTENSIONS: [&str; 9] = ["txt", "md", "csv", "pdf", "log", "json", "c", "cpp", "java"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Its working folder, if not ours.
    pub folder: Option<PathBuf>,
    pub own_files: OwnFiles,
}

/// The files that belong to a program, and so are visible to it in a sandbox.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnFiles {
    /// Its working folder.
    Folder,
    Files(Vec<PathBuf>),
    /// It is a shell command, which could use any file.
    Unknown,
}

impl Program {
    /// Makes a program that is found on the `PATH`.
    pub fn installed(name: &str) -> Self {
        Self {
            path: os::installed_name(name).into(),
            arguments: Vec::new(),
            folder: None,
            own_files: OwnFiles::Files(Vec::new()),
        }
    }

    pub fn of_shell(command: &str) -> Self {
        let [shell, flag] = os::SHELL;
        Self {
            arguments: vec![flag.into(), command.into()],
            own_files: OwnFiles::Unknown,
            ..Self::installed(shell)
        }
    }

    /// Makes `folder` the program's working folder, and all of its files the program's own.
    pub fn with_own_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), own_files: OwnFiles::Folder, ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = os::command(&self.path, &self.arguments);
        command.env_remove("MATCHHALL_TOKEN");
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Runs `file` itself if the system can, and else through its interpreter.
    pub fn from_file(file: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("cannot read {}: {error}", file.display());
        let absolute = std::path::absolute(file).map_err(unreadable)?;
        let mut head = Vec::new();
        File::open(file)
            .and_then(|file| file.take(SCRIPT_LIMIT).read_to_end(&mut head))
            .map_err(unreadable)?;
        let mut words = launch_words(&absolute, &head).map_err(|why| format!("{} {why}", file.display()))?;
        words.push(absolute.clone().into());
        Ok(Self {
            path: words.remove(0),
            arguments: words,
            folder: None,
            own_files: OwnFiles::Files(vec![absolute]),
        })
    }

    /// Runs the one program in `folder`, in that folder.
    pub fn from_folder(folder: &Path) -> Result<Self, String> {
        Self::from_folder_or(folder, "name one of them")
    }

    /// The same, with the `advice` for a folder that holds several programs.
    pub fn from_folder_or(folder: &Path, advice: &str) -> Result<Self, String> {
        let mut programs = files_in(folder)?;
        programs.retain(|file| looks_runnable(file));
        let usual =
            USUAL_NAMES.iter().find_map(|name| only(programs.iter().filter(|file| has_stem(file, name))));
        let chosen = only(programs.iter())
            .or(usual)
            .or_else(|| only(programs.iter().filter(|file| os::is_executable(file))));
        match chosen {
            Some(file) => Ok(Self::from_file(&in_real_folder(file))?.with_own_folder(folder)),
            None if programs.is_empty() => Err(format!("the folder {} holds no program", folder.display())),
            None => {
                let names: Vec<_> = programs.iter().filter_map(|file| file.file_name()?.to_str()).collect();
                let names = text::one_line(&names.join(", "), 200);
                Err(format!("the folder {} holds several programs ({names}); {advice}", folder.display()))
            }
        }
    }
}

/// What a folder holds, in order of name, without what file managers leave behind.
pub fn entries_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let entries =
        fs::read_dir(folder).map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let is_hidden = |name: &str| name.starts_with('.') || name.starts_with("__");
    let entries = entries.flatten().filter(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    Ok(entries_in(folder)?.into_iter().filter(|path| path.is_file()).collect())
}

/// A sandbox shows a folder at its real path, without the links on the way to it.
pub fn in_real_folder(file: &Path) -> PathBuf {
    let folder = file.parent().and_then(os::real_path);
    folder.zip(file.file_name()).map_or_else(|| file.to_owned(), |(folder, name)| folder.join(name))
}

/// Whether the file has one of the names that an agent's main file usually has.
pub fn is_usual(file: &Path) -> bool {
    USUAL_NAMES.iter().any(|name| has_stem(file, name))
}

fn has_stem(file: &Path, name: &str) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Some file systems mark every file as executable, so notes and data are recognised by their extensions.
pub fn looks_runnable(file: &Path) -> bool {
    interpreter_for(file).is_some() || os::is_executable(file) && !has_extension(file, &DATA_EXTENSIONS)
}

pub fn interpreter_for(file: &Path) -> Option<&'static [&'static str]> {
    match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "py" => Some(&[os::PYTHON]),
        "js" | "mjs" => Some(&["node"]),
        "jar" => Some(&["java", "-jar"]),
        "sh" => Some(&["sh"]),
        _ => None,
    }
}

/// The words that go before a file's path to run it, given the file's first bytes.
fn launch_words(file: &Path, head: &[u8]) -> Result<Vec<OsString>, String> {
    let script = text::decode(head);
    let first_line = script.text.lines().next().and_then(|line| line.strip_prefix("#!"));
    if first_line.is_some_and(|line| script.has_stray_byte(line)) {
        return Err(format!("line 1: {}", text::NOT_UTF_8));
    }
    let named: Option<Vec<&str>> = first_line.map(|line| {
        let words = line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
        words.map(os::installed_name).collect()
    });
    let named = named.filter(|words| !words.is_empty());
    let by_extension = interpreter_for(file).map(<[_]>::to_vec);
    let is_installed = |words: &Vec<&str>| which::which(words[0]).is_ok() && !is_broken_shim(words[0]);
    let words = match named.iter().chain(&by_extension).find(|words| is_installed(words)) {
        Some(words) => words,
        None => {
            return match named.or(by_extension) {
                Some(words) => Err(format!("needs {}, which is not installed", quote(words[0]))),
                None if !os::is_executable(file) => {
                    Err("is not executable; give it a run bit with chmod +x".into())
                }
                // As a shell would, take a text file without a `#!` line for a shell script.
                None if os::RUNS_BARE_SCRIPTS && !head.contains(&0) => shell_words(&["sh"], head, &script),
                None => Ok(Vec::new()),
            };
        }
    };
    let name = Path::new(words[0]).file_name().unwrap_or_default();
    if ["sh", "bash", "dash", "zsh", "ksh"].iter().any(|shell| name == *shell) {
        return shell_words(words, head, &script);
    }
    Ok(words.iter().map(OsString::from).collect())
}

/// A version manager such as pyenv keeps a `python3.7` on the path even when it cannot run that version.
fn is_broken_shim(interpreter: &str) -> bool {
    // Any other folder could belong to the submission, which must not run outside its sandbox.
    let is_on_path = |folder: &Path| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|known| known == folder)
    };
    let is_shim = interpreter != os::PYTHON
        && which::which(interpreter).is_ok_and(|path| {
            path.parent().is_some_and(|folder| folder.ends_with("shims") && is_on_path(folder))
        });
    let probe = || std::process::Command::new(interpreter).arg("--version").output();
    is_shim && probe().is_ok_and(|probe| probe.status.code().is_some_and(|code| code >= 126))
}

/// A shell cannot read CR line ends or a byte-order mark, so it gets the cleaned text of such a script instead.
fn shell_words(shell: &[&str], raw: &[u8], script: &Decoded) -> Result<Vec<OsString>, String> {
    let mut words: Vec<OsString> = shell.iter().map(OsString::from).collect();
    let has_other_line_ends =
        raw.windows(2).any(|pair| pair == b"\r\n") || raw.contains(&b'\r') && !raw.contains(&b'\n');
    let from_windows = encoding_rs::Encoding::for_bom(raw).is_some() || has_other_line_ends;
    if from_windows && (raw.len() as u64) < SCRIPT_LIMIT && script.check_is_text().is_ok() {
        script.check(before_comment)?;
        words.extend(["-c".into(), script.text.as_str().into()]);
    }
    Ok(words)
}
