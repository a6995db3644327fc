//! An event, its crosstable and its entrants.

use serde_json::{Value, json};

use super::{Reader, merged};
use crate::game::{Scoring, Setup};
use crate::hall::event::{State, Status};
use crate::report::json::Analysis;
use crate::report::{ranking, tables};
use crate::store::{Store, StoreError};
use crate::tournament::format::System;
use crate::tournament::{EntrantId, Place, Score};
use crate::web::event_cache::EventCache;
use crate::web::history::elos;

/// The pace of so many games tells how long the rest will take.
const PACE_GAMES: usize = 200;
/// The most entrants in a crosstable, best first.
const CROSSTABLE_LIMIT: usize = 200;
/// Tables of costs are given for as many graphs as fit in so many cells.
const COST_CELL_LIMIT: usize = CROSSTABLE_LIMIT * CROSSTABLE_LIMIT;
const HISTORY_LINES: usize = 8;

/// `status` is the event's own, while it is being played.
pub fn event(
    store: &Store,
    event_cache: &EventCache,
    status: Option<&Status>,
    reader: &Reader,
) -> Result<Value, StoreError> {
    let (event, standings) = (&event_cache.event, &event_cache.results.standings);
    let ranking = event_cache.ranking();
    let row = |place: &Place| {
        let id = event_cache.cast.stored_number(place.entrant);
        let presence = status.and_then(|status| status.entrants.get(id)).map(|entrant| &entrant.presence);
        let is_yours = reader.owns(&event.entrants[id]);
        merged(json!(place), json!({"presence": presence, "is_yours": is_yours}))
    };
    let state = status
        .map_or(json!(if event.is_finished { "finished" } else { "stopped" }), |status| json!(status.state));
    // The pace would tell when each game ends.
    let running = status.filter(|status| status.state == State::Running && !event_cache.results.holds_back());
    let seconds_left = match running.filter(|status| status.total > 0) {
        Some(status) => store.recent_games(event.id, PACE_GAMES)?.map(|(since, games)| {
            let left = status.total.saturating_sub(standings.games());
            (since.elapsed().unwrap_or_default().as_secs_f64() / f64::from(games) * left as f64).round()
        }),
        None => None,
    };
    let mut notes = ranking::notes(standings, ranking);
    notes.extend(event_cache.results.note().map(String::from));
    let view = json!({
        "state": state,
        "headline": tables::public_headline(&event.plan, event.entrants.len()),
        "played": standings.games(),
        "total": status.map(|status| status.total),
        "seconds_left": seconds_left,
        "standings": ranking.places.iter().map(row).collect::<Vec<_>>(),
        "notes": notes,
        "sprt_path": standings.as_match().map(|duel| &duel.path),
        "history": (event.plan.format.system == System::Ladder).then(|| history(event_cache)),
    });
    let mut view = merged(merged(heading(event_cache), view), json!(Analysis::new(standings, ranking)));
    if event_cache.cast.has_aliases {
        let stages = view.get_mut("bracket").and_then(Value::as_array_mut).into_iter().flatten();
        stages.filter_map(Value::as_array_mut).flatten().for_each(|tie| tie["hides_seeds"] = json!(true));
    }
    Ok(view)
}

/// For each of the best few, its rating after so many of the event's games.
fn history(event_cache: &EventCache) -> Vec<Value> {
    let now = (event_cache.results.standings.games(), elos(&event_cache.ranking().ratings));
    let line = |place: &Place| {
        let snapshots = event_cache.history.snapshots.iter().chain([&now]);
        let points: Vec<_> =
            snapshots.filter_map(|(games, elos)| Some((games, (*elos.get(place.entrant)?)?))).collect();
        json!({"name": place.row.name, "points": points})
    };
    event_cache.ranking().places.iter().take(HISTORY_LINES).map(line).collect()
}

fn heading(EventCache { event, .. }: &EventCache) -> Value {
    let game_spec = event.plan.game_spec;
    json!({
        "id": event.id,
        "name": event.title,
        "game": game_spec.name,
        "title": game_spec.title,
        "seats": game_spec.seats,
        "counts_pairs": game_spec.scoring == Scoring::LowerCostOfPair,
    })
}

fn triple(Score { wins, draws, losses }: Score) -> [u64; 3] {
    [wins, draws, losses]
}

pub fn crosstable(event_cache: &EventCache) -> Value {
    let standings = &event_cache.results.standings;
    let entrants: Vec<_> =
        event_cache.ranking().places.iter().map(|place| place.entrant).take(CROSSTABLE_LIMIT).collect();
    let row = |&down: &EntrantId| {
        entrants.iter().map(|&across| triple(standings.against(down, across))).collect::<Vec<_>>()
    };
    let names: Vec<_> = entrants.iter().map(|&id| &standings.names()[id]).collect();
    let costs = |(setup, Setup { title, .. }): (usize, &Setup)| {
        let row = |&down: &EntrantId| {
            entrants
                .iter()
                .map(|&across| tables::cost_cell(standings, setup, [down, across]))
                .collect::<Vec<_>>()
        };
        json!({"title": title, "cells": entrants.iter().map(row).collect::<Vec<_>>()})
    };
    let plan = &event_cache.event.plan;
    let costed = if plan.game_spec.scoring == Scoring::LowerCostOfPair {
        COST_CELL_LIMIT / entrants.len().pow(2).max(1)
    } else {
        0
    };
    json!({
        "entrants": entrants,
        "names": names,
        "cells": entrants.iter().map(row).collect::<Vec<_>>(),
        "costs": plan.setups.iter().enumerate().take(costed).map(costs).collect::<Vec<_>>(),
    })
}

pub fn entrant(event_cache: &EventCache, id: EntrantId, reader: &Reader) -> Option<Value> {
    let (standings, places) = (&event_cache.results.standings, &event_cache.ranking().places);
    let against = |opponent: &Place| {
        let other = opponent.entrant;
        let seats = [standings.with_first_seat(id, other), standings.with_first_seat(other, id).reversed()];
        let has_met = seats.iter().any(|score| score.rate().is_some());
        has_met.then(|| json!({"entrant": other, "name": opponent.row.name, "seats": seats.map(triple)}))
    };
    let (place, effort) =
        (places.iter().find(|place| place.entrant == id)?, event_cache.results.standings.effort(id));
    let view = json!({
        "event": heading(event_cache),
        "opponents": places.iter().filter_map(against).collect::<Vec<_>>(),
        "thinking_ms": effort.us / 1000,
        "turns": effort.turns,
        "may_read_logs": reader.may_read_logs_of(&event_cache.event.entrants[event_cache.cast.stored_number(id)]),
    });
    Some(merged(json!(place), view))
}
