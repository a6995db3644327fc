//! The page's own files, built into the program.

use std::sync::LazyLock;

pub struct File {
    pub name: &'static str,
    pub kind: &'static str,
    pub text: &'static str,
}

macro_rules! modules {
    ($($name:literal),* $(,)?) => { [$(include_str!(concat!("page/", $name, ".js"))),*] };
}

macro_rules! sheets {
    ($($name:literal),* $(,)?) => { concat!($(include_str!(concat!("page/", $name, ".css"))),*) };
}

/// Where two rules weigh the same, the later sheet wins.
const STYLE: &str =
    sheets!["style", "boards/hex", "boards/chess", "boards/crossword", "boards/graph", "screens"];

/// Each after those that it imports.
const MODULES: &[&str] = &modules![
    "dom",
    "words",
    "memory",
    "source",
    "news",
    "minimax",
    "boards/keys",
    "boards/hex",
    "boards/chess",
    "boards/draft",
    "boards/crossword",
    "boards/layout",
    "boards/graph",
    "boards/board",
    "parts/common",
    "parts/games",
    "parts/standings",
    "parts/crosstable",
    "parts/charts",
    "parts/bracket",
    "parts/match",
    "parts/theatre",
    "parts/best",
    "pages/lobby",
    "pages/event",
    "pages/projector",
    "pages/entrant",
    "pages/game",
    "pages/play",
    "pages/table",
    "pages/solo",
    "pages/organiser",
    "pages/enter",
    "main",
];

/// One script, because a browser loads no module from a `file://` address. The modules share its
/// scope, so their top-level names must differ.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let lines: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("\"use strict\";\n{{\n{}\n}}\n", lines.join("\n"))
});

pub fn files() -> [File; 4] {
    [
        File { name: "index.html", kind: "text/html; charset=utf-8", text: include_str!("page/index.html") },
        File { name: "style.css", kind: "text/css; charset=utf-8", text: STYLE },
        File { name: "icon.svg", kind: "image/svg+xml", text: include_str!("page/icon.svg") },
        File { name: "app.js", kind: "text/javascript; charset=utf-8", text: &SCRIPT },
    ]
}
