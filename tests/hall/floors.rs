//! Who may import what: each module only from the floors below it, and few from a particular game.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The folders that have a public module for each game, or for each dialect or notation.
const GAME_FOLDERS: [&str; 4] = ["games", "dialects", "bots", "notations"];
/// What else may know them: the registry, and the fuzzer, which has samples for each.
const INSIDERS: [&str; 2] = ["catalog", "fuzz"];
/// Each of these serves one game, so a new game needs none of them.
const FOR_ONE_GAME: [&str; 11] = [
    "agent/legs.rs",
    "agent/plays.rs",
    "agent/socket.rs",
    "agent/source.rs",
    "agent/team.rs",
    "cli/hall/demo.rs",
    "cli/hall/graph.rs",
    "cli/hall/open_table.rs",
    "referee/arbiter.rs",
    "server/lobby.rs",
    "web/parlour/arrangement.rs",
];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => [path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

/// `src/lib.rs` lists the modules in floors, with a blank line between floors.
#[test]
fn each_module_imports_only_from_floors_below_it() {
    let lib = fs::read_to_string(src().join("lib.rs")).unwrap();
    let mut below = Vec::new();
    for floor in lib.split("\n\n") {
        let modules: Vec<_> =
            floor.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
        for module in &modules {
            for file in sources(&src().join(module)) {
                for path in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                    let used = words(path).next().unwrap();
                    assert!(used == *module || below.contains(&used), "{} imports {used}", file.display());
                }
            }
        }
        below.extend(modules);
    }
    assert!(below.contains(&"referee"));
}

/// The public modules of `folder`, and the same in capitals, as the registry has its entries.
fn game_names(folder: &str) -> Vec<String> {
    let text = fs::read_to_string(src().join(folder).join("mod.rs")).unwrap();
    let modules = text.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    modules.flat_map(|name| [name.to_owned(), name.to_uppercase()]).collect()
}

#[test]
fn only_the_registry_and_what_serves_one_game_import_a_particular_game() {
    let names: BTreeSet<_> = GAME_FOLDERS.into_iter().flat_map(game_names).collect();
    let is_inside = |module: &str| GAME_FOLDERS.contains(&module) || INSIDERS.contains(&module);
    let names_a_game = |import: &str| {
        words(import).next().is_some_and(is_inside) && words(import).any(|word| names.contains(word))
    };
    let mut found = BTreeSet::new();
    for file in sources(&src()) {
        let (name, text) =
            (file.strip_prefix(src()).unwrap().to_str().unwrap(), fs::read_to_string(&file).unwrap());
        let outside_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut imports =
            outside_tests.split("use crate::").skip(1).filter_map(|rest| rest.split(';').next());
        let is_test = ["tests.rs", "testing.rs", "simulation.rs"].iter().any(|test| file.ends_with(test));
        if !is_test && !words(name).next().is_some_and(is_inside) && imports.any(names_a_game) {
            found.insert(name.to_owned());
        }
    }
    assert_eq!(found, FOR_ONE_GAME.map(String::from).into());
}
