//! Live updates. Only the latest message is kept, so a slow viewer skips some and nothing queues up.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use axum::body::Bytes;
use futures::Stream;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::util::lock;

/// A page that hears nothing for much longer than this says that it is out of date.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
const ANSWER_BYTE_LIMIT: usize = 32 << 20;

#[derive(Default)]
pub struct UpdateStream {
    latest: watch::Sender<Bytes>,
    /// Public answers by address, and their total size. Viewers who react to the same message share them.
    answers: Mutex<(usize, HashMap<String, Bytes>)>,
}

impl UpdateStream {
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

    pub fn forget_answers(&self) {
        *lock(&self.answers) = Default::default();
    }

    pub fn publish(&self, message: &impl Serialize) {
        let message = serde_json::to_string(message).expect("messages have only string keys");
        self.latest.send_replace(format!("retry: 1000\nevent: hall\ndata: {message}\n\n").into());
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
