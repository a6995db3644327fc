//! Reads a command line that the organiser typed, and reports a missing file before any game starts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::program::{OwnFiles, Program, interpreter_for};
use crate::util::os;
use crate::util::text::one_line;

pub const SHELL_SYNTAX: &[char] = &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '{', '\n'];
const SHELL_WORDS: [&str; 12] =
    ["cd", "exec", "export", "ulimit", "source", ".", "set", "trap", "while", "for", "if", "read"];

/// Where a relative path may lie: beside the list that named it, or in the working folder.
#[derive(Clone, Copy)]
pub struct SearchPath<'a> {
    pub list: Option<&'a Path>,
}

impl SearchPath<'_> {
    fn list_folder(self) -> Option<PathBuf> {
        self.list?.parent().filter(|folder| !folder.as_os_str().is_empty()).map(Path::to_owned)
    }

    pub fn find(self, text: &str) -> Option<PathBuf> {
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

/// What to call the agent in a file or folder.
pub fn label_of(path: &Path) -> String {
    let folder = path.canonicalize().ok().filter(|path| path.is_dir());
    let name = folder.as_deref().map_or(path.file_stem(), Path::file_name);
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns a label for the command, and how to run it. A shell is used only if the command has shell syntax.
pub fn command_line(text: &str, places: SearchPath<'_>) -> Result<(String, Program), String> {
    let unbalanced = || format!("{}, and as a command it has an unclosed quote", places.missing(text));
    let words = split_words(text, places).ok_or_else(unbalanced)?;
    let assignments = words.iter().take_while(|word| is_assignment(word)).count();
    let Some((first, arguments)) = words[assignments..].split_first() else {
        return Err("the agent is empty; expected a file, a command or bot:NAME".to_owned());
    };
    // Only the shell can tell what such a command runs.
    let is_opaque = SHELL_WORDS.contains(&first.as_str()) || first.starts_with(['$', '~', '(', '{']);
    let name = first.split(SHELL_SYNTAX).next().unwrap_or_default();
    let is_installed = !name.contains(['/', '\\']) && which::which(os::installed_name(name)).is_ok();
    let file =
        places.find(first).or_else(|| places.find(name)).filter(|file| file.is_file() && !is_installed);
    if !is_opaque && !is_installed && file.is_none() {
        return Err(places.missing(text));
    }
    let script = script_among(arguments).filter(|_| is_installed && !is_opaque);
    if let Some(script) = script.filter(|script| places.find(script).is_none()) {
        return Err(places.missing(script));
    }
    let label = label_of(Path::new(&script.unwrap_or(first).replace('\\', "/")));

    let folder = places.list_folder().filter(|folder| {
        let mut paths = words.iter().filter(|&word| !word.is_empty() && (word != first || !is_installed));
        paths.any(|path| Path::new(path).is_relative() && folder.join(path.replace('\\', "/")).exists())
    });
    if is_opaque || assignments > 0 || text.contains(SHELL_SYNTAX) {
        return Ok((label, Program { folder, ..Program::of_shell(text) }));
    }
    let mut program = match file {
        Some(file) => Program::from_file(&file)?,
        None => Program::installed(first),
    };
    program.arguments.extend(arguments.iter().map(|word| {
        let is_path = word.contains('\\') || Some(word) == script;
        let path = places.find(word).filter(|_| is_path).and_then(|path| std::path::absolute(path).ok());
        path.map_or_else(|| word.into(), OsString::from)
    }));
    if let OwnFiles::Files(files) = &mut program.own_files {
        let named = arguments.iter().filter_map(|word| places.find(word)).filter(|path| path.is_file());
        files.extend(named.filter_map(|path| std::path::absolute(path).ok()));
    }
    // In a sandbox, relative paths must lead to the same files.
    let folder = folder.or_else(|| std::env::current_dir().ok());
    Ok((label, Program { folder, ..program }))
}

/// Splits like a shell, except that a backslash in a Windows path is kept.
fn split_words(text: &str, places: SearchPath<'_>) -> Option<Vec<String>> {
    let literal = shlex::split(&text.replace('\\', "\\\\"));
    let has_windows_path = |words: &Vec<String>| {
        os::PATHS_HAVE_BACKSLASHES
            || words.iter().any(|word| word.contains('\\') && places.find(word).is_some())
    };
    literal.filter(has_windows_path).or_else(|| shlex::split(text))
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// Finds the script among an interpreter's arguments, such as `agent.py` in `python3 -u agent.py`.
fn script_among(arguments: &[String]) -> Option<&String> {
    let word = arguments.iter().take_while(|&word| word != "-c").find(|word| !word.starts_with('-'))?;
    let is_path = interpreter_for(Path::new(word)).is_some() || word.starts_with("./");
    (is_path && !word.contains(SHELL_SYNTAX)).then_some(word)
}
