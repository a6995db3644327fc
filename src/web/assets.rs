//! The page's files, which are built into the program. Each game's scripts and style are added to them.

use std::sync::LazyLock;

use crate::games::GAMES;

pub struct File {
    pub name: &'static str,
    pub content_type: &'static str,
    pub text: &'static str,
}

/// A browser loads no modules from a `file://` address, so `npm run bundle` joins them into a plain script.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let games = GAMES.iter().flat_map(|game| game.page.scripts).copied();
    Vec::from_iter([include_str!("page/bundle.min.js")].into_iter().chain(games)).join("\n;\n")
});

/// The rules for special screens come last, so that they win over a board's.
static STYLE: LazyLock<String> = LazyLock::new(|| {
    let games: String = GAMES.iter().map(|game| game.page.style).collect();
    [include_str!("page/style.css"), &games, include_str!("page/screens.css")].concat()
});

pub fn files() -> [File; 4] {
    [
        ("index.html", "text/html; charset=utf-8", include_str!("page/index.html")),
        ("style.css", "text/css; charset=utf-8", STYLE.as_str()),
        ("icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
        ("app.js", "text/javascript; charset=utf-8", SCRIPT.as_str()),
    ]
    .map(|(name, content_type, text)| File { name, content_type, text })
}
