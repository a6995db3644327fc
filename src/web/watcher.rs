//! The one watcher, which describes the hall a few times a second for all viewers.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use super::hall::Hall;
use super::views::{game, merged};
use crate::base::secret;
use crate::director::Status;
use crate::store::GameFilter;

const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// The most games in play, and the most results, in one message.
const LISTED: usize = 12;

pub async fn keep_watch(hall: &Hall) {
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
async fn describe(hall: &Hall) -> anyhow::Result<Value> {
    let (statuses, live) = (hall.statuses().await, hall.premises.gallery.games());
    let event = |status: &Status| {
        let here = status.entrants.iter().filter(|entrant| entrant.presence == "here");
        let free = status.entrants.iter().filter(|entrant| entrant.is_free).count();
        json!({
            "id": status.id, "name": status.name, "state": status.state, "played": status.played,
            "total": status.total, "here": here.count(), "free": free,
        })
    };
    hall.read(|library| {
        let mut results = Vec::new();
        for (event, summary) in library.store.games(GameFilter { limit: LISTED, ..GameFilter::default() })? {
            results.extend(library.ledger(event)?.map(|(_, ledger)| game::row(ledger, &summary)));
        }
        let brief = |row: &Value| json!({"id": row["id"], "players": row["players"], "winner": row["winner"], "reason": row["reason"]});
        Ok(json!({
            "events": statuses.iter().map(event).collect::<Vec<_>>(),
            "live": live.iter().take(LISTED).map(|game| game.id).collect::<Vec<_>>(),
            "in_play": live.len(),
            "open_moves": live.iter().map(|game| game.public_plays()).sum::<usize>(),
            "results": results.iter().map(brief).collect::<Vec<_>>(),
            "stored": library.store.revision()?,
        }))
    })
}
