//! Whole events on a simulated network, with drops, delays, partitions and restarts.
//!
//! `MATCHHALL_SEEDS=0..1000` chooses the events. The seed fixes the event and its faults; the order
//! in which ready tasks run is left to chance, so a failure may need a few tries to show again.
//!
//! With an odd seed, the games take turns on three threads, and sessions are sent after them. Simulated time and sockets
//! exist on one real thread only, so the three share it. `tests/hall/threads.rs` has real ones.

mod outages;

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures::FutureExt;
use tokio::sync::{Notify, mpsc};
use turmoil::net::{TcpListener, TcpStream};

use super::{Server, ServerConfig, ServerContext};
use crate::agent::{Launcher, SocketOptions};
use crate::game::clock::{Limit, TimeControl};
use crate::game::{Drawing, Ending, Game, Knowledge, Reason, Rules, Ruling, Seat, Setup, Status, Viewer};
use crate::games::{GameSpec, Plan, PlanSettings, khex};
use crate::hall::event::{Announcement, EventContext, EventEnd, EventSettings};
use crate::hall::metrics::Metrics;
use crate::net::Connection;
use crate::net::listener::{Listener, Opening};
use crate::net::relay::{Dial, Journal, NoDisplay, Relay, RelayConfig, RetryLimits};
use crate::net::wire::{Hello, LINE_LIMIT, VERSION};
use crate::store::{SharedStore, Store};
use crate::tournament::Summary;
use crate::tournament::format::{Format, System};
use crate::util::hall_clock::HallClock;
use crate::util::random::Random;
use crate::util::threads::Threads;
use crate::util::{digest, lock};

const PORT: u16 = 1235;
const TICK: Duration = Duration::from_millis(10);
const MINUTE: Duration = Duration::from_secs(60);
const FAULT_LIMIT: usize = 5;

struct SimListener(TcpListener);

#[async_trait]
impl Listener for SimListener {
    async fn accept(&mut self) -> io::Result<(Opening, SocketAddr)> {
        let (stream, peer) = self.0.accept().await?;
        Ok((std::future::ready(Some(Connection::new(stream, LINE_LIMIT))).boxed(), peer))
    }
}

/// Its connections break, in either direction and at any byte, each time that `cut` is signalled.
struct SimDial {
    cut: Arc<Notify>,
}

#[async_trait]
impl Dial for SimDial {
    fn address(&self) -> String {
        "server".to_owned()
    }

    async fn connect(&self) -> io::Result<Connection> {
        let mut far =
            tokio::time::timeout(Duration::from_secs(2), TcpStream::connect(("server", PORT))).await??;
        let ((ours, mut near), cut) = (tokio::io::duplex(100), self.cut.clone());
        tokio::spawn(async move {
            tokio::select! { _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}, () = cut.notified() => {} }
        });
        Ok(Connection::new(ours, LINE_LIMIT))
    }
}

/// What the server has said, over all its lives.
#[derive(Default)]
struct Heard {
    games: Vec<Summary>,
    notices: Vec<String>,
    close: Option<EventEnd>,
}

async fn serve(folder: PathBuf, settings: EventSettings, heard: Arc<Mutex<Heard>>) -> turmoil::Result {
    let (store, hall_clock) = (SharedStore::new(Store::open(&folder)?)?, HallClock::start());
    let (announcements, mut queue) = mpsc::channel(16);
    let threads = Threads::simulated(hall_clock.clone(), if settings.plan.seed % 2 == 1 { 3 } else { 1 });
    let context = EventContext {
        is_aside: false,
        aliases: None,
        store: store.clone(),
        hall_clock: hall_clock.clone(),
        metrics: Metrics::new(threads.clone()),
        threads,
        live_games: Default::default(),
        announcements,
    };
    tokio::spawn(async move {
        while let Some(announcement) = queue.recv().await {
            match announcement {
                Announcement::Game(record) => lock(&heard).games.push(record.summary),
                Announcement::Notice(text) => lock(&heard).notices.push(text),
                Announcement::Ended(close) => lock(&heard).close = Some(close),
                _ => {}
            }
        }
    });
    let reread = Arc::new(|| anyhow::bail!("there is no config file"));
    let premises = ServerContext {
        store,
        hall_clock,
        page: None,
        context_for: Box::new(move |_| context.clone()),
        reread,
        make_event: Arc::new(|_| Err("there is no page".to_owned())),
    };
    let listener = SimListener(TcpListener::bind((Ipv4Addr::UNSPECIFIED, PORT)).await?);
    let (_asking, requests) = mpsc::channel(1);
    Server::new(premises)
        .run(ServerConfig { events: vec![settings], roster: None, source: None }, listener, requests)
        .await?;
    std::future::pending().await
}

/// Every client gives the same name, so only its key tells it from the others.
async fn join(key: String, slots: u16, cut: Arc<Notify>) -> turmoil::Result {
    let hello =
        Hello { version: VERSION, relay: true, slots: Some(slots), key: Some(key), ..Hello::default() };
    let config = RelayConfig {
        dial: Box::new(SimDial { cut }),
        hello,
        agent: "bot:random".to_owned(),
        limits: RetryLimits::of(120 * MINUTE),
    };
    let launcher = Launcher::new(HallClock::start(), SocketOptions::default());
    Ok(Relay::new(config, launcher, Box::new(NoDisplay), Journal::default()).run().await?)
}

struct World<'a> {
    sim: turmoil::Sim<'a>,
    clients: Vec<(String, Arc<Notify>)>,
    heard: Arc<Mutex<Heard>>,
    /// The clients that were killed, which may cost them the games that they were playing.
    killed: HashSet<String>,
}

/// An event to simulate.
struct Scenario {
    game_spec: &'static GameSpec,
    system: System,
    entrants: usize,
    games: u32,
    /// The step of simulated time. Waits of minutes take a coarser one.
    tick: Duration,
    reconnect: Duration,
    absence: Duration,
}

impl Scenario {
    /// A round robin that waits for any one link for longer than all its faults together last.
    fn patient(game_spec: &'static GameSpec, entrants: usize, games: u32) -> Self {
        Self {
            game_spec,
            system: System::RoundRobin,
            entrants,
            games,
            tick: TICK,
            reconnect: 2 * MINUTE,
            absence: 2 * MINUTE,
        }
    }
}

impl World<'_> {
    fn new(seed: u64, folder: &Path, scenario: Scenario) -> Self {
        let Scenario { game_spec, system, entrants, games, tick, reconnect, absence } = scenario;
        let mut random = Random::new(seed);
        let mut sim = turmoil::Builder::new()
            .rng_seed(seed)
            .tick_duration(tick)
            .simulation_duration(120 * MINUTE)
            .min_message_latency(TICK * random.below(8) as u32)
            .max_message_latency(TICK * (8 + random.below(8)) as u32)
            .tcp_capacity(4096)
            .build();
        // The limit is less than a round trip can be, so only fair clocks keep the forfeits away.
        let limit = Limit::PerMove { time: Duration::from_millis(100) };
        let control = TimeControl { limit, grace: Duration::ZERO, startup: Duration::from_secs(1) };
        let setups = vec![Setup { title: String::new(), definition: "3".to_owned() }];
        let format = Format { system, ..Format::default() };
        let plan = Plan::plain(game_spec, setups, PlanSettings { games, control, seed, format });
        let once = EventSettings::once("simulated", "simulated".to_owned(), plan, entrants);
        let (settings, heard) =
            (EventSettings { reconnect, absence, ..once }, Arc::<Mutex<Heard>>::default());
        let (folder, server_heard) = (folder.to_owned(), heard.clone());
        sim.host("server", move || serve(folder.clone(), settings.clone(), server_heard.clone()));
        let clients: Vec<_> =
            (0..entrants).map(|number| (format!("client{number}"), Arc::new(Notify::new()))).collect();
        for (name, cut) in &clients {
            let (key, slots, cut) = (name.clone(), 1 + random.below(2) as u16, Arc::clone(cut));
            sim.host(name.as_str(), move || join(key.clone(), slots, cut.clone()));
        }
        Self { sim, clients, heard, killed: HashSet::new() }
    }

    /// Returns whether the event goes on.
    fn run_for(&mut self, ticks: usize) -> bool {
        (0..ticks).all(|_| self.sim.step().map(|_| lock(&self.heard).close.is_none()).unwrap())
    }

    fn inflict_a_fault(&mut self, random: &mut Random) {
        let ((client, cut), ticks) = (random.pick(&self.clients).unwrap().clone(), 1 + random.below(1000));
        match random.below(8) {
            0 | 1 => cut.notify_waiters(),
            2 | 3 => {
                self.sim.hold(client.as_str(), "server");
                self.run_for(ticks);
                self.sim.release(client.as_str(), "server");
            }
            4 | 5 => {
                self.sim.partition(client.as_str(), "server");
                self.run_for(ticks);
                self.sim.repair(client.as_str(), "server");
            }
            6 => {
                self.sim.crash("server");
                self.run_for(ticks / 4);
                self.sim.bounce("server");
            }
            _ => {
                self.sim.bounce(client.as_str());
                self.killed.insert(digest(client));
            }
        }
    }
}

fn play_an_event(seed: u64) {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(!seed));
    let (entrants, games) = (2 + random.below(3), 1 + random.below(2));
    let mut world = World::new(seed, folder.path(), Scenario::patient(&khex::SPEC, entrants, games as u32));
    for _ in 0..FAULT_LIMIT {
        if world.run_for(random.below(500)) {
            world.inflict_a_fault(&mut random);
        }
    }
    world.run_for(usize::MAX);

    let (store, heard, mut stored) =
        (Store::open_to_read(folder.path()).unwrap(), lock(&world.heard), Vec::new());
    let event = store.event(1).unwrap().unwrap();
    let keep = |game| {
        stored.push(game);
        anyhow::Ok(())
    };
    store.each_summary(event.id, None, keep).unwrap();
    let fixtures: HashSet<_> = stored.iter().map(|game| game.fixture).collect();
    let expected = entrants * (entrants - 1) * games;
    assert_eq!((&heard.close, event.entrants.len()), (&Some(EventEnd::Finished), entrants));
    assert_eq!((stored.len(), fixtures.len()), (expected, expected));
    assert!(heard.games.iter().all(|game| stored.contains(game)));
    assert_eq!(heard.games.iter().map(|game| game.id).collect::<HashSet<_>>().len(), heard.games.len());
    for game in &stored {
        for (seat, _) in game.outcome.forfeits() {
            let was_killed =
                world.killed.contains(event.entrants[game.fixture.players[seat]].key.as_ref().unwrap());
            assert!(was_killed && game.outcome.reason == Reason::Disconnect, "{game:?}");
        }
    }
}

fn for_each_seed(usual_seeds: &str, play_an_event: fn(u64)) {
    let seeds = std::env::var("MATCHHALL_SEEDS").unwrap_or_else(|_| usual_seeds.to_owned());
    let (first, last) = seeds.split_once("..").expect("MATCHHALL_SEEDS is a range such as 0..1000");
    for seed in first.parse::<u64>().unwrap()..last.parse().unwrap() {
        let played = std::panic::catch_unwind(|| play_an_event(seed));
        assert!(played.is_ok(), "seed {seed} failed; MATCHHALL_SEEDS={seed}..{} plays it alone", seed + 1);
    }
}

#[test]
fn every_event_ends_with_its_schedule_played_once_and_no_false_forfeit() {
    for_each_seed("0..25", play_an_event);
}

/// Rules whose first `failures` games panic at the first move, and whose others Black wins by it.
struct Faulty {
    failures: Arc<AtomicU32>,
    has_moved: bool,
}

impl Rules for Faulty {
    fn length(&self) -> crate::game::Length {
        Default::default()
    }

    fn start(&self) -> Box<dyn Game> {
        Box::new(Self { failures: self.failures.clone(), has_moved: false })
    }
}

impl Game for Faulty {
    fn status(&self) -> Status {
        let won = Ending::won(Seat::First, "moved");
        if self.has_moved { Status::Over(won) } else { Status::ToMove(Seat::First) }
    }

    fn play(&mut self, text: &str) -> Ruling {
        let fails =
            self.failures.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
        assert!(fails.is_err(), "the referee fails, as this test asks");
        self.has_moved = true;
        Ruling::Stood(text.into())
    }

    fn validate_move(&self, _seat: Seat, text: &str) -> Result<String, String> {
        Ok(text.to_owned())
    }
}

impl Knowledge for Faulty {
    fn briefing(&self) -> Arc<str> {
        "3".into()
    }
}

impl Drawing for Faulty {
    fn view(&self, _viewer: Viewer) -> String {
        String::new()
    }
}

fn faulty<const FAILURES: u32>(_definition: &str) -> Result<Arc<dyn Rules>, String> {
    Ok(Arc::new(Faulty { failures: Arc::new(FAILURES.into()), has_moved: false }))
}

#[test]
fn a_game_whose_referee_fails_is_void_and_played_again_a_bounded_number_of_times() {
    let given_up = EventEnd::Failed("2 games could not be played, through no player's fault".to_owned());
    for (load, games, voids, close) in
        [(faulty::<2> as fn(&str) -> _, 2, 2, EventEnd::Finished), (faulty::<1000>, 0, 8, given_up)]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut world = World::new(
            1,
            folder.path(),
            Scenario::patient(Box::leak(Box::new(GameSpec { load, ..khex::SPEC })), 2, 1),
        );
        world.run_for(usize::MAX);
        let heard = lock(&world.heard);
        assert_eq!((heard.games.len(), &heard.close), (games, &Some(close)));
        assert_eq!(
            heard.notices.iter().filter(|text| text.contains("the referee itself failed")).count(),
            voids
        );
        assert!(heard.games.iter().all(|game| game.outcome.reason == Reason::Rules));
    }
}

#[test]
fn an_event_that_everyone_has_left_ends_after_ten_minutes_and_forfeits_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::new(1, folder.path(), Scenario::patient(&khex::SPEC, 2, 1000));
    while lock(&world.heard).games.is_empty() {
        world.run_for(1);
    }
    world.sim.crash("client0");
    world.sim.crash("client1");
    let left = world.sim.elapsed();
    world.run_for(usize::MAX);
    let (heard, waited) = (lock(&world.heard), world.sim.elapsed() - left);
    assert_eq!(
        heard.close,
        Some(EventEnd::Failed("bot:random, bot:randomI did not come back within 600 s".to_owned()))
    );
    assert!((10 * MINUTE..13 * MINUTE).contains(&waited), "{waited:?}");
    assert!(heard.games.iter().all(|game| game.outcome.reason == Reason::Rules));
}
