//! The counters that Prometheus reads.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::tournament::Record;
use crate::util::lock;
use crate::util::threads::Threads;

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Clone)]
pub struct Metrics {
    games: Family<Labels<2>, Counter>,
    voids: Family<Labels<1>, Counter>,
    flags: Family<Labels<1>, Counter>,
    in_play: Family<Labels<1>, Gauge>,
    connected: Family<Labels<1>, Gauge>,
    /// The events that cannot store their games.
    stalled: Arc<Mutex<BTreeSet<String>>>,
    threads: Threads,
}

fn of(event: &str) -> Labels<1> {
    [("event", event.to_owned())]
}

fn gauge(value: usize) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(value as i64);
    gauge
}

impl Metrics {
    pub fn new(threads: Threads) -> Self {
        let (games, voids, flags, in_play, connected, stalled) = Default::default();
        Self { games, voids, flags, in_play, connected, stalled, threads }
    }

    pub fn count_game(&self, event: &str, record: &Record) {
        let labels = [("event", event.to_owned()), ("reason", record.summary.outcome.reason.to_string())];
        self.games.get_or_create(&labels).inc();
        self.flags
            .get_or_create(&of(event))
            .inc_by(record.evidence.iter().flat_map(|side| &side.flag).count() as u64);
    }

    pub fn count_void(&self, event: &str) {
        self.voids.get_or_create(&of(event)).inc();
    }

    pub fn observe(&self, event: &str, in_play: usize, connected: usize, is_stalled: bool) {
        let labels = of(event);
        self.in_play.get_or_create(&labels).set(in_play as i64);
        self.connected.get_or_create(&labels).set(connected as i64);
        let mut stalled = lock(&self.stalled);
        let _was = if is_stalled { stalled.insert(event.to_owned()) } else { stalled.remove(event) };
    }

    pub fn is_healthy(&self) -> bool {
        lock(&self.stalled).is_empty()
    }

    /// In the OpenMetrics text format.
    pub fn render(&self) -> String {
        let (mut registry, stalled) =
            (Registry::with_prefix("matchhall"), gauge((!self.is_healthy()).into()));
        registry.register("games", "Games stored, by how they ended", self.games.clone());
        registry.register(
            "void_games",
            "Games that did not count, and were to be played again",
            self.voids.clone(),
        );
        registry.register("suspicious_clocks", "Seats whose reported times were flagged", self.flags.clone());
        registry.register("games_in_play", "Games being played", self.in_play.clone());
        registry.register("entrants_connected", "Entrants with a live connection", self.connected.clone());
        registry.register("threads", "Threads that referee", gauge(self.threads.count()));
        registry.register("tasks", "Tasks alive on those threads", gauge(self.threads.tasks()));
        registry.register("store_stalled", "1 while games cannot be stored", stalled);
        let mut text = String::new();
        let _infallible = encode(&mut text, &registry);
        text
    }
}
