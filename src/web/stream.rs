//! Live updates. One watcher describes the hall a few times a second, and every viewer is sent the
//! latest description that it has room for, so a slow one skips ahead.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use axum::body::Bytes;
use futures::Stream;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::hall::Hall;
use super::views::{game, merged};
use crate::base::{lock, secret};
use crate::store::GameFilter;

const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// A page that hears nothing for much longer than this says that it is out of date.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The most games in play, and the most results, in one message.
const LISTED: usize = 12;
const ANSWER_BYTE_LIMIT: usize = 32 << 20;

#[derive(Default)]
pub struct News {
    latest: watch::Sender<Bytes>,
    /// Public answers to those who have heard the latest message. They share the work.
    answers: Mutex<(usize, HashMap<String, Bytes>)>,
}

impl News {
    pub fn has_viewers(&self) -> bool {
        self.latest.receiver_count() > 0
    }

    pub fn answer(&self, address: &str) -> Option<Bytes> {
        lock(&self.answers).1.get(address).cloned()
    }

    pub fn keep_answer(&self, address: &str, answer: &Bytes) {
        let (size, answers) = &mut *lock(&self.answers);
        *size += address.len() + answer.len();
        if *size <= ANSWER_BYTE_LIMIT {
            answers.insert(address.to_owned(), answer.clone());
        }
    }

    /// The body of a stream of server-sent events.
    pub fn subscribe(&self) -> impl Stream<Item = Result<Bytes, Infallible>> + use<> {
        let mut latest = self.latest.subscribe();
        latest.mark_changed();
        futures::stream::unfold(latest, async |mut latest| {
            let message = match timeout(LONGEST_SILENCE, latest.changed()).await {
                Ok(changed) => changed.ok().map(|()| latest.borrow_and_update().clone())?,
                Err(_) => Bytes::from_static(b"event: ping\ndata: {}\n\n"),
            };
            Some((Ok(message), latest))
        })
    }
}

pub async fn keep_watch(hall: &Hall) {
    // Revisions start anew with each server, and must not be taken for those of the last.
    let (server, mut last, mut count) = (secret()[..8].to_owned(), Value::Null, 0u64);
    loop {
        if hall.news.has_viewers() || count == 0 {
            let now = describe(hall).await.unwrap_or_else(|error| json!({"error": error.to_string()}));
            if now != last {
                (last, count) = (now, count + 1);
                let message = merged(json!({"revision": format!("{server}-{count}")}), last.clone());
                hall.news
                    .latest
                    .send_replace(format!("retry: 1000\nevent: hall\ndata: {message}\n\n").into());
            }
        }
        *lock(&hall.news.answers) = Default::default();
        sleep(LOOK_AGAIN).await;
    }
}

/// Nothing in this changes with a move of a hidden game.
async fn describe(hall: &Hall) -> anyhow::Result<Value> {
    let (statuses, live) = (hall.statuses().await, hall.premises.gallery.games());
    let event = |status: &crate::director::Status| {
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
