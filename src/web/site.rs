//! An event as static files: the same page, with each answer of the API in a script of its own.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::event_cache::Library;
use super::views::Reader;
use super::{assets, views};
use crate::course::Aliases;
use crate::game::{Seat, Viewer};
use crate::store::{Store, StoredEvent};
use crate::tournament::Summary;

/// A host that sends no policy of its own gets this one from the page.
const POLICY: &str = "default-src 'none'; script-src 'self' file:; style-src 'self' file:; img-src 'self' file:; \
                      base-uri 'none'; form-action 'none'";

const MARK: &str = r#"<meta name="exported""#;

/// Whether an earlier export lies in `folder`, which a new one may replace.
pub fn lies_in(folder: &Path) -> bool {
    fs::read_to_string(folder.join("index.html")).is_ok_and(|page| page.contains(MARK))
}

/// Writes only what the public may see. Returns the number of games.
pub fn export(store: Store, event: StoredEvent, aliases: Option<Aliases>, folder: &Path) -> Result<usize> {
    let id = event.id;
    let mut library = Library::of_event(store, event, aliases.map(Arc::new))?;
    let (store, event_cache) = library.event_cache(id)?.context("the event is gone")?;
    let put = |name: &str, text: &str| {
        let path = folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    };
    let answer = |route: String, view: Value| {
        let script = format!("matchhallAnswer({}, JSON.parse({}));\n", json!(route), json!(view.to_string()));
        put(&format!("data/{}.js", route.replace(['/', '?', '='], "-")), &script)
    };
    if lies_in(folder) {
        // Its games may be another event's, or void by now.
        let _they_may_be_gone = fs::remove_dir_all(folder.join("data"));
    }
    fs::create_dir_all(folder.join("data")).with_context(|| format!("cannot make {}", folder.display()))?;
    for file in assets::files() {
        let marks = format!(
            r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">{MARK} content="{id}">"#
        );
        put(file.name, &file.text.replace("<!-- exported -->", &marks))?;
    }
    answer(format!("events/{id}"), views::event::event(store, event_cache, None, &Reader::Public)?)?;
    answer(format!("events/{id}/crosstable"), views::event::crosstable(event_cache))?;
    for entrant in 0..event_cache.event.entrants.len() {
        answer(
            format!("events/{id}/entrants/{entrant}"),
            json!(views::event::entrant(event_cache, entrant, &Reader::Public)),
        )?;
    }
    let seats = [("?view=first", Viewer::Seat(Seat::First)), ("?view=second", Viewer::Seat(Seat::Second))];
    let viewers: Vec<_> = [("", Viewer::Referee)]
        .into_iter()
        .chain(seats.into_iter().filter(|_| event_cache.event.plan.is_hidden()))
        .collect();
    let mut rows = Vec::new();
    let mut write = |game: Summary| {
        rows.push(views::game::row(event_cache, &game));
        viewers.iter().try_for_each(|&(query, viewer)| {
            answer(
                format!("games/{}{query}", event_cache.cast.game_id(game.id)),
                json!(views::game::stored(store, event_cache, game.id, viewer, &Reader::Public)?),
            )
        })
    };
    if event_cache.cast.has_aliases {
        // In the order of their public ids, so that the files' times do not give away the order of play.
        let mut games = event_cache.results.games.values();
        games.try_for_each(|game| store.summary(game.stored_id)?.map_or(Ok(()), &mut write))?;
    } else {
        store.each_summary(id, event_cache.last, write)?;
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row["id"].as_u64()));
    answer("games".to_owned(), json!({"games": rows})).map(|()| rows.len())
}
