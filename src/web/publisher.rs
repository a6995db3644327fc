//! The one watcher, which describes the hall a few times a second for all viewers.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use super::listing::Wanted;
use super::state::WebState;
use super::views::merged;
use crate::hall::event::{State, Status};
use crate::store::GameFilter;
use crate::util::secret;

const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// The most games in play, and the most results, in one message.
const LISTED: usize = 12;

pub async fn keep_watch(hall: &WebState) {
    // Revisions start anew with each server, and must not be taken for those of the last.
    let (server, mut last, mut count) = (secret()[..8].to_owned(), Value::Null, 0u64);
    loop {
        if hall.news.has_viewers() || count == 0 {
            let now = describe(hall).await.unwrap_or_else(|error| json!({"error": error.to_string()}));
            if now != last {
                (last, count) = (now, count + 1);
                hall.news.publish(&merged(json!({"revision": format!("{server}-{count}")}), last.clone()));
            }
        }
        hall.news.forget_answers();
        sleep(LOOK_AGAIN).await;
    }
}

/// Nothing in this changes with a move of a hidden game.
async fn describe(hall: &WebState) -> anyhow::Result<Value> {
    let (statuses, live) = (hall.statuses().await, hall.live_games()?);
    let statuses: Vec<_> =
        statuses.iter().map(|status| hall.for_the_public(status)).collect::<Result<_, _>>()?;
    let event = |status: &Status| {
        let here = status.entrants.iter().filter(|entrant| entrant.presence == "here");
        let free = status.entrants.iter().filter(|entrant| entrant.is_free).count();
        json!({
            "id": status.id, "name": status.name, "state": status.state, "played": status.played,
            "total": status.total, "here": here.count(), "free": free, "missing": status.missing,
        })
    };
    let results = hall
        .list(Wanted { filter: GameFilter { limit: LISTED, ..GameFilter::default() }, live: Some(false) })?;
    let brief = |row: &Value| json!({"id": row["id"], "players": row["players"], "winner": row["winner"], "reason": row["reason"]});
    // The store's revision would tell when each game that is held back ends.
    let is_held_back = hall.hides_list() && statuses.iter().any(|status| status.state == State::Running);
    Ok(json!({
        "events": statuses.iter().map(event).collect::<Vec<_>>(),
        "live": live.iter().take(LISTED).map(|game| hall.public_game_id(game.id)).collect::<Vec<_>>(),
        "in_play": live.len(),
        "open_moves": live.iter().map(|game| game.public_plays()).sum::<usize>(),
        "results": results.iter().map(brief).collect::<Vec<_>>(),
        "stored": if is_held_back { 0 } else { hall.read(|library| library.store.revision())? },
    }))
}
