//! Reads the entrants of a local event: a list file, or a folder of them.

use std::path::Path;

use super::files::read_text;
use super::program::{entries_in, looks_runnable};
use super::spec::AgentSpec;
use crate::base::text::count;
use crate::catalog::Kind;
use crate::tournament::ENTRANT_LIMIT;

const LIST_LIMIT_MIB: u64 = 4;
/// What a spreadsheet's first row is likely to be called.
const HEADINGS: [&str; 7] = ["agent", "entrant", "program", "command", "path", "player", "team"];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub fn read(path: &Path, kind: &Kind) -> Result<Vec<AgentSpec>, String> {
    let (entrants, remedy) = if path.is_dir() {
        (read_folder(path, kind)?, "each is a folder or a program in it")
    } else {
        (read_list(path, kind)?, "put one agent on each line")
    };
    let has = format!("{} has {}", path.display(), count(entrants.len(), "entrant"));
    match entrants.len() {
        0 | 1 => Err(format!("{has}, and a tournament needs at least two; {remedy}")),
        2..=ENTRANT_LIMIT => Ok(entrants),
        _ => Err(format!("{has}, and the limit is {ENTRANT_LIMIT}")),
    }
}

fn read_folder(folder: &Path, kind: &Kind) -> Result<Vec<AgentSpec>, String> {
    let mut paths = entries_in(folder)?;
    paths.retain(|path| path.is_dir() || looks_runnable(path));
    paths.iter().map(|path| AgentSpec::from_path(&path.to_string_lossy(), path, Some(kind))).collect()
}

fn read_list(list: &Path, kind: &Kind) -> Result<Vec<AgentSpec>, String> {
    let mut entrants = Vec::new();
    for (index, line) in read_text(list, LIST_LIMIT_MIB)?.lines().enumerate() {
        let line =
            line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || SEPARATORS.contains(&c));
        let entry = unquote(line).unwrap_or_else(|| line.to_owned());
        if entry.is_empty() || entry.starts_with('#') {
            continue;
        }
        let resolve = |text: &str| AgentSpec::resolve(text, Some(kind), Some(list));
        match resolve(&entry).or_else(|why| resolve(&entry.replace('\u{a0}', " ")).map_err(|_| why)) {
            _ if entrants.is_empty() && is_heading(&entry, list) => {}
            Ok(entrant) => entrants.push(entrant),
            Err(why) => {
                let first_cell = line.split(SEPARATORS).next().unwrap_or_default().trim_matches('"');
                let hint = if resolve(first_cell).is_ok() {
                    "; if this row has several columns, keep only the agent's"
                } else {
                    ""
                };
                return Err(format!("{} line {}: {why}{hint}", list.display(), index + 1));
            }
        }
    }
    Ok(entrants)
}

/// The contents of a spreadsheet's quoted cell.
fn unquote(line: &str) -> Option<String> {
    let inner = line.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\"").trim().to_owned())
}

fn is_heading(entry: &str, list: &Path) -> bool {
    let word = entry.to_lowercase();
    let is_file = Path::new(entry).exists() || list.with_file_name(entry).exists();
    !is_file && (word == "sep=" || HEADINGS.contains(&word.trim_end_matches('s')))
}
