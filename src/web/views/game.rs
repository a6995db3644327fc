//! Games, live and stored. What may be seen of a hidden one is decided here.

use serde_json::{Value, json};

use super::{Reader, merged};
use crate::game::{Seat, Viewer};
use crate::hall::live_games::LiveGame;
use crate::report::game::GameDetails;
use crate::report::json;
use crate::store::{CorrectedResult, Correction, Store, StoreError, to_millis};
use crate::tournament::{Fixture, GameId, Summary};
use crate::util::lock;
use crate::web::event_cache::EventCache;
use crate::web::replay::{Audience, Replay};

/// What every game has, whoever asks.
fn about(EventCache { event, cast, .. }: &EventCache, fixture: Fixture) -> Value {
    let game_spec = event.plan.game_spec;
    json!({
        "event_id": event.id,
        "event_name": event.title,
        "entrants": fixture.players.map(|id| cast.number(id)),
        "game": game_spec.name,
        "title": event.plan.title(),
        "seats": game_spec.seats,
        "is_hidden": event.plan.is_hidden(),
    })
}

/// A stored game in a list.
pub fn row(event_cache: &EventCache, summary: &Summary) -> Value {
    let summary = &event_cache.cast.retell(summary);
    let mut line = json!(json::Line::Game(json::Game::new(
        &event_cache.event.plan,
        summary,
        &[],
        &event_cache.cast.names
    )));
    line.as_object_mut().map(|line| line.remove("moves"));
    merged(merged(line, about(event_cache, summary.fixture)), json!({"live": false}))
}

/// A game in play, in a list. This much is public of any game.
pub fn live_row(event_cache: &EventCache, game: &LiveGame) -> Value {
    // A late entrant may be playing before the store has it.
    let alias = |id: usize| event_cache.cast.names.get(id).map_or("a newcomer", String::as_str);
    let players =
        if event_cache.cast.has_aliases { json!(game.fixture.players.map(alias)) } else { json!(game.names) };
    let line = json!({
        "event": "game", "id": event_cache.cast.game_id(game.id), "live": true, "players": players, "winner": null,
        "started_ms": to_millis(game.started),
    });
    merged(line, about(event_cache, game.fixture))
}

/// A game in play. `viewer` is `None` for one who has no right to more than the public.
pub fn live(event_cache: &EventCache, game: &LiveGame, viewer: Option<Viewer>, reader: &Reader) -> Value {
    let mut view = live_row(event_cache, game);
    view["limit"] = json!(event_cache.event.plan.control.limit.to_string());
    let viewer = viewer.or((!game.is_hidden).then_some(Viewer::Referee));
    if viewer.is_none() && !event_cache.rules(game.fixture.round).has_public_board() {
        return view;
    }
    let progress = game.progress();
    let film = Replay::new(
        event_cache,
        game.fixture,
        &progress.plays,
        viewer.map_or(Audience::Public, Audience::Viewer),
    );
    if viewer == Some(Viewer::Referee) || !game.is_hidden {
        view["moves"] = json!(
            progress.plays.iter().filter(|play| play.kind.stood()).map(|play| &play.text).collect::<Vec<_>>()
        );
    }
    if film.to_move.is_some_and(|seat| viewer == Some(Viewer::Seat(seat))) {
        view["choices"] = json!(film.game.choices());
    }
    // An entrant's own transcript waits for the end, since its agent could be steered by it.
    if reader.is_organiser() {
        view["transcripts"] = json!(game.transcripts.each_ref().map(|log| lock(log).text()));
    }
    merged(merged(view, json!(film)), json!({"turn_ms": progress.turn_began.elapsed().as_millis() as u64}))
}

pub fn stored(
    store: &Store,
    event_cache: &EventCache,
    id: GameId,
    viewer: Viewer,
    reader: &Reader,
) -> Result<Option<Value>, StoreError> {
    let Some((_, record)) = store.record(id)? else { return Ok(None) };
    let GameDetails { record, standing, corrections } = GameDetails::new(record, store.corrections(id)?);
    let (event, names, fixture) = (&event_cache.event, &event_cache.cast.names, standing.fixture);
    let players = fixture.players.map(|id| names[id].as_str());
    let (public_id, started) = (event_cache.cast.game_id(id), event_cache.cast.started(store, event, id)?);
    let is_void = corrections.iter().any(|correction| correction.verdict == CorrectedResult::Void);
    // Under aliases, words that could name someone are for the organiser, and a forfeit's for its owner too.
    let retell = |game: &Summary| {
        let culprit = game.outcome.forfeited_by().map(|seat| &event.entrants[fixture.players[seat]]);
        let is_trusted = reader.is_organiser() || culprit.is_some_and(|entrant| reader.owns(entrant));
        if is_trusted { Summary { id: public_id, ..game.clone() } } else { event_cache.cast.retell(game) }
    };
    let amendment = |Correction { verdict, reason, .. }: &Correction| {
        let is_withheld = event_cache.cast.has_aliases && !reader.is_organiser();
        let reason = if is_withheld { "the organiser has the reason" } else { reason };
        match verdict {
            CorrectedResult::Void => json!({"void": true, "reason": reason}),
            CorrectedResult::Winner(seat) => {
                json!({"void": false, "winner": seat.map(|seat| players[seat]), "reason": reason})
            }
        }
    };
    let about = json!({
        "void": is_void,
        "original": (standing.outcome != record.summary.outcome).then(|| retell(&record.summary).outcome.detail),
        "corrections": corrections.iter().map(amendment).collect::<Vec<_>>(),
        "started_ms": to_millis(started),
        "limit": event.plan.control.limit.to_string(),
    });
    let mut view = merged(row(event_cache, &standing), about);
    let evidence = Seat::BOTH.map(|seat| {
        Some(&record.evidence[seat])
            .filter(|_| reader.may_read_logs_of(&event.entrants[fixture.players[seat]]))
    });
    if evidence.iter().any(Option::is_some) {
        view["transcripts"] = json!(evidence.map(|side| Some(&side?.transcript)));
        view["stderr"] = json!(evidence.map(|side| Some(&side?.stderr)));
    }
    // A void game is played again, and an agent may well make the same moves.
    if is_void && event.plan.is_hidden() && !event.is_finished && !reader.is_organiser() {
        (view["detail"], view["original"]) =
            (json!("It is to be played again, so it stays hidden until its event is over"), Value::Null);
        return Ok(Some(view));
    }
    let standing = retell(&standing);
    let line = json::Line::Game(json::Game::new(&event.plan, &standing, &record.plays, names));
    let sheet = event.plan.scoresheet(&event.title, &standing, players, started, &record.plays);
    let (extension, text) = match event.plan.game_spec.notation {
        Some(notation) => (notation.name, (notation.write)(&sheet)),
        None => ("json", line.encode()),
    };
    view["record"] = json!({"name": format!("game-{public_id}.{extension}"), "text": text});
    let audience = if viewer == Viewer::Referee { Audience::Students } else { Audience::Viewer(viewer) };
    let film = Replay::new(event_cache, fixture, &record.plays, audience);
    Ok(Some(merged(merged(merged(view, json!(line)), json!(film)), json!({"to_move": null}))))
}
