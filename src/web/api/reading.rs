//! The routes that only read.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Refusal, Shared};
use crate::game::{Seat, Viewer};
use crate::games::GameSpec;
use crate::hall::event::Status;
use crate::store::{EventRow, GameFilter, Store, to_millis};
use crate::tournament::{EntrantId, EventId, GameId};
use crate::web::event_cache::EventCache;
use crate::web::listing::Wanted;
use crate::web::state::WebState;
use crate::web::views;
use crate::web::views::{Reader, merged};

const USUAL_PAGE: usize = 50;
const PAGE_LIMIT: usize = 500;

fn page_size(wanted: Option<usize>) -> usize {
    wanted.unwrap_or(USUAL_PAGE).clamp(1, PAGE_LIMIT)
}

/// Cuts `rows` to a page, and says what `before` the next page takes.
fn page(name: &str, mut rows: Vec<Value>, size: usize) -> Json<Value> {
    let next = (rows.len() > size).then(|| rows[size - 1]["id"].clone());
    rows.truncate(size);
    Json(json!({name: rows, "next": next}))
}

impl WebState {
    fn with_event<T>(
        &self,
        id: EventId,
        view: impl FnOnce(&Store, &EventCache) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.read(|library| {
            let (store, event_cache) =
                library.event_cache(id)?.ok_or_else(|| Refusal::missing(&format!("event {id}")))?;
            view(store, event_cache)
        })
    }

    /// The game with this public id as `wanted`, if it is over or the reader `may_see_it_live` so.
    pub(super) fn game(
        &self,
        asked: GameId,
        wanted: Viewer,
        may_see_it_live: bool,
        reader: &Reader,
    ) -> Result<Value, Refusal> {
        let missing = || Refusal::missing(&format!("game {asked}"));
        let id = match &self.premises.aliases {
            // The organiser may also ask by the id that the terminal shows.
            Some(aliases) => aliases.stored_game_id(asked).or(reader.is_organiser().then_some(asked)),
            None => Some(asked),
        };
        let id = id.ok_or_else(missing)?;
        // A game leaves the gallery only once it is stored, so in this order it is never missed.
        let (live, stored) =
            (self.premises.live_games.game(id), self.read(|library| library.store.event_of(id))?);
        let event = stored.or(live.as_ref().map(|game| game.event)).ok_or_else(missing)?;
        self.with_event(event, |store, event_cache| {
            if event_cache.results.holds_back()
                && !event_cache.results.games.contains_key(&asked)
                && !reader.is_organiser()
            {
                return Err(missing());
            }
            let mut view = match live.filter(|_| stored.is_none()) {
                Some(game) => {
                    views::game::live(event_cache, &game, may_see_it_live.then_some(wanted), reader)
                }
                None => views::game::stored(store, event_cache, id, wanted, reader)?.ok_or_else(missing)?,
            };
            if event_cache.cast.has_aliases && reader.is_organiser() {
                view["stored_id"] = json!(id);
            }
            Ok(view)
        })
    }
}

pub async fn hall(State(hall): Shared, reader: Reader) -> Answer {
    let hosted = |status: &Status| {
        let shown = if reader.is_organiser() { status.clone() } else { hall.for_the_public(status)? };
        let mut view = merged(
            json!(shown),
            json!({"title": GameSpec::find(&status.game).ok().map(|game_spec| game_spec.title)}),
        );
        let mut aliases = hall.aliases_in(status).into_iter().flatten();
        // The organiser steers by the real names.
        let key = if reader.is_organiser() { "alias" } else { "name" };
        if let Some(entrants) = view["entrants"].as_array_mut() {
            for entrant in entrants.iter_mut().filter_map(Value::as_object_mut) {
                entrant.extend(aliases.next().map(|alias| (key.to_owned(), json!(alias))));
                entrant.retain(|key, _| key != "origin" || reader.is_organiser());
            }
            if hall.premises.aliases.is_some() {
                entrants.sort_by(|a, b| a[key].as_str().cmp(&b[key].as_str()));
            }
        }
        Ok::<_, Refusal>(view)
    };
    let (statuses, premises) = (hall.statuses().await, &hall.premises);
    let needs_token = json!({"needs_token": premises.directory.borrow().roster.is_some()});
    Ok(Json(json!({
        "default_event": hall.default_event()?,
        "hosting": statuses.iter().map(hosted).collect::<Result<Vec<_>, _>>()?,
        "join": premises.invitation.as_ref().map(|invitation| merged(json!(invitation), needs_token)),
        "play": premises.browser_play.as_ref().map(|browser_play| browser_play.offer()),
        "is_organiser": reader.is_organiser(),
        "can_steer": premises.control.is_some(),
    })))
}

#[derive(Deserialize)]
pub struct EventQuery {
    before: Option<EventId>,
    limit: Option<usize>,
}

pub async fn events(State(hall): Shared, Query(query): Query<EventQuery>) -> Answer {
    let row = |EventRow { id, name, game, is_finished, started, entrants }| {
        let title = GameSpec::find(&game).ok().map(|game_spec| game_spec.title);
        json!({
            "id": id, "name": name, "game": game, "title": title, "is_finished": is_finished,
            "started_ms": to_millis(started), "entrants": entrants,
        })
    };
    let size = page_size(query.limit);
    let rows = hall.read(|library| library.store.events(query.before, size + 1))?;
    Ok(page("events", rows.into_iter().map(row).collect(), size))
}

pub async fn event(State(hall): Shared, Path(id): Path<EventId>, reader: Reader) -> Answer {
    let statuses = hall.statuses().await;
    let status = statuses.iter().find(|status| status.id == Some(id));
    hall.with_event(id, |store, event_cache| {
        Ok(Json(views::event::event(store, event_cache, status, &reader)?))
    })
}

pub async fn crosstable(State(hall): Shared, Path(id): Path<EventId>) -> Answer {
    hall.with_event(id, |_, event_cache| Ok(Json(views::event::crosstable(event_cache))))
}

pub async fn entrant(
    State(hall): Shared,
    Path((id, entrant)): Path<(EventId, EntrantId)>,
    reader: Reader,
) -> Answer {
    let missing = || Refusal::missing(&format!("entrant {entrant} in event {id}"));
    hall.with_event(id, |_, event_cache| {
        views::event::entrant(event_cache, entrant, &reader).map(Json).ok_or_else(missing)
    })
}

#[derive(Clone, Copy, Deserialize)]
pub struct GameQuery {
    event: Option<EventId>,
    entrant: Option<EntrantId>,
    opponent: Option<EntrantId>,
    #[serde(default)]
    forfeits: bool,
    live: Option<bool>,
    before: Option<GameId>,
    limit: Option<usize>,
}

pub async fn games(State(hall): Shared, Query(query): Query<GameQuery>) -> Answer {
    let (GameQuery { event, entrant, opponent, forfeits, live, before, .. }, size) =
        (query, page_size(query.limit));
    let filter = GameFilter { event, entrant, opponent, forfeits, before, limit: size + 1 };
    Ok(page("games", hall.list(Wanted { filter, live })?, size))
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum View {
    First,
    Second,
    #[default]
    Referee,
}

#[derive(Deserialize)]
pub struct ViewQuery {
    #[serde(default)]
    view: View,
}

pub async fn game(
    State(hall): Shared,
    Path(id): Path<GameId>,
    Query(query): Query<ViewQuery>,
    reader: Reader,
) -> Answer {
    let viewer = match query.view {
        View::First => Viewer::Seat(Seat::First),
        View::Second => Viewer::Seat(Seat::Second),
        View::Referee => Viewer::Referee,
    };
    hall.game(id, viewer, reader.is_organiser(), &reader).map(Json)
}

pub async fn record(
    State(hall): Shared,
    Path(id): Path<GameId>,
    reader: Reader,
) -> Result<impl IntoResponse, Refusal> {
    let game = hall.game(id, Viewer::Referee, false, &reader)?;
    let (Some(name), Some(text)) = (game["record"]["name"].as_str(), game["record"]["text"].as_str()) else {
        return Err(Refusal::missing(&format!("record of game {id} yet")));
    };
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], text.to_owned()))
}
