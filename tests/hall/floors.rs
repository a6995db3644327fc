//! Imports go one way: `src/lib.rs` lists the modules in floors, with a blank line between floors.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => [path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

#[test]
fn each_module_imports_only_from_floors_below_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let mut below = Vec::new();
    for floor in lib.split("\n\n") {
        let modules: Vec<_> =
            floor.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
        for module in &modules {
            for file in sources(&src.join(module)) {
                for path in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                    let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                    assert!(used == *module || below.contains(&used), "{} imports {used}", file.display());
                }
            }
        }
        below.extend(modules);
    }
    assert!(below.contains(&"referee"));
}
