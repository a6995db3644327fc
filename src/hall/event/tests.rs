//! An arena's ladder, given the commands that the arena gives it.

use std::sync::Weak;

use serde_json::json;
use tempfile::TempDir;
use tokio::task::JoinHandle;

use super::*;
use crate::agent::{Launcher, SocketOptions};
use crate::game::Setup;
use crate::game::clock::{Limit, TimeControl};
use crate::games::{PlanSettings, hex, resolve_agent};
use crate::net::Contact;
use crate::store::StoredResult;
use crate::tournament::{Standings, StandingsRow};
use crate::util::lock;
use crate::util::random::Random;

struct Ladder {
    context: EventContext,
    handle: EventHandle,
    runner: JoinHandle<Result<EventEnd>>,
    /// The runner's own standings, once it has started.
    standings: watch::Receiver<Option<SharedStandings>>,
}

impl Ladder {
    fn open(folder: &TempDir) -> Self {
        let (announcements, mut queue) = mpsc::channel(16);
        let hall_clock = HallClock::start();
        let threads = Threads::simulated(hall_clock.clone(), 1);
        let context = EventContext {
            store: SharedStore::new(Store::open(folder.path()).unwrap()).unwrap(),
            hall_clock,
            metrics: Metrics::new(threads.clone()),
            threads,
            live_games: LiveGames::default(),
            announcements,
            is_aside: false,
            aliases: None,
        };
        let (started, standings) = watch::channel(None);
        tokio::spawn(async move {
            while let Some(announcement) = queue.recv().await {
                if let Announcement::Started { standings, .. } = announcement {
                    started.send_replace(Some(standings));
                }
            }
        });
        let patience = Duration::from_secs(60);
        let control =
            TimeControl { limit: Limit::PerMove { time: patience }, grace: patience, startup: patience };
        let format = serde_json::from_value(json!({"system": "ladder"})).unwrap();
        let setups = vec![Setup { title: String::new(), definition: "3".to_owned() }];
        let plan = Plan::plain(&hex::SPEC, setups, PlanSettings { games: 1, control, seed: 1, format });
        let settings = EventSettings {
            start: Start::default(),
            always_on: Some(AlwaysOn { admits_late: true, rest: None }),
            arena: Some(ArenaPart::Ladder),
            jobs: 2,
            ..EventSettings::once("term", "event:term".to_owned(), plan, 2)
        };
        let (runner, handle) = EventRunner::new(settings, context.clone());
        Self { context, handle, runner: tokio::spawn(runner.run()), standings }
    }

    async fn send(&self, order: EventCommand) {
        self.handle.commands.send(order).await.ok().unwrap();
    }

    async fn upload(&self, owner: &str, version: u32) -> Weak<dyn Contact> {
        let plan = self.handle.plan.borrow().clone();
        let spec = resolve_agent("bot:random", Some(plan.game_spec), None).unwrap();
        let launcher = Launcher::new(self.context.hall_clock.clone(), SocketOptions::default());
        let contact: Arc<dyn Contact> =
            Arc::new(launcher.source(spec, plan.control.limit, &plan.hints, None));
        let weak = Arc::downgrade(&contact);
        self.send(EventCommand::Join(Box::new(JoinRequest::uploaded(owner, version, 1, contact)))).await;
        weak
    }

    async fn until(&self, has_come: impl Fn(&Status) -> bool) -> Status {
        let poll = async {
            loop {
                match self.handle.ask(EventCommand::Report).await.unwrap() {
                    status if has_come(&status) => break status,
                    _ => tokio::time::sleep(Duration::from_millis(2)).await,
                }
            }
        };
        tokio::time::timeout(Duration::from_secs(90), poll).await.unwrap()
    }

    async fn close(&self) -> Status {
        self.send(EventCommand::SetClosed(true)).await;
        self.until(|status| status.state == State::Finished).await
    }

    async fn stored(&self) -> StoredEvent {
        self.context.store.with(|store| store.event(1)).await.unwrap().unwrap()
    }

    /// Checks that the runner, the store's index and a reading of every game all give the same standings.
    /// Returns how many games they leave out.
    async fn assert_standings_agree(&mut self) -> usize {
        let rows = |standings: &Standings| -> Vec<(StandingsRow, Option<u32>)> {
            (0..standings.names().len()).map(|id| (standings.row(id), standings.version(id))).collect()
        };
        let (event, mut superseded) = (self.stored().await, 0);
        let read = move |store: &mut Store| {
            let count = |_: &Standings, result| {
                superseded += usize::from(matches!(result, StoredResult::Superseded(_)));
                anyhow::Ok(())
            };
            (
                store.standings(&event).unwrap(),
                store.standings_and_results(&event, count).unwrap(),
                superseded,
            )
        };
        let (indexed, whole, superseded) = self.context.store.with(read).await;
        let own = self.standings.wait_for(Option::is_some).await.unwrap().clone().unwrap();
        assert_eq!((rows(&indexed), indexed.stages()), (rows(&whole), whole.stages()));
        assert_eq!(rows(&lock(&own)), rows(&whole));
        superseded
    }

    async fn stop(self) {
        self.send(EventCommand::Abort).await;
        assert_eq!(self.runner.await.unwrap().unwrap(), EventEnd::Aborted);
    }
}

#[tokio::test]
async fn every_reader_agrees_through_two_thousand_switches_and_no_old_version_is_kept() {
    const OWNERS: [&str; 5] = ["ann", "bob", "cy", "dee", "eve"];
    let (folder, mut random) = (TempDir::new().unwrap(), Random::new(7));
    let (mut ladder, mut contacts, mut superseded) = (Ladder::open(&folder), Vec::new(), 0);
    for burst in 0..40 {
        ladder.send(EventCommand::SetClosed(false)).await;
        // With few versions, an owner often goes back to one that has played.
        for _ in 0..50 {
            let owner = OWNERS[random.below(if burst % 2 == 0 { OWNERS.len() } else { 2 })];
            contacts.push(ladder.upload(owner, 1 + random.below(3) as u32).await);
        }
        let before = ladder.until(|status| status.id.is_some()).await.played;
        ladder.until(|status| status.played > before + 2 || status.is_resting).await;
        contacts.push(ladder.upload(OWNERS[0], 4 + burst).await);
        ladder.close().await;
        superseded = ladder.assert_standings_agree().await;
    }
    assert!(superseded > 0);
    assert_eq!(contacts.iter().filter(|contact| contact.strong_count() > 0).count(), OWNERS.len());
    ladder.stop().await;
    Ladder::open(&folder).assert_standings_agree().await;
}

#[tokio::test]
async fn a_closed_ladder_stays_closed_after_a_restart_until_it_is_told_to_go_on() {
    let folder = TempDir::new().unwrap();
    let ladder = Ladder::open(&folder);
    for owner in ["ann", "bob"] {
        ladder.upload(owner, 1).await;
    }
    ladder.until(|status| status.played > 0).await;
    let played = ladder.close().await.played;
    assert!(ladder.stored().await.is_finished);
    ladder.stop().await;

    let ladder = Ladder::open(&folder);
    for owner in ["ann", "bob", "cy"] {
        ladder.upload(owner, 1).await;
    }
    let status = ladder.until(|status| status.state == State::Finished).await;
    assert_eq!((status.id, status.played, status.entrants.len()), (Some(1), played, 3));
    ladder.send(EventCommand::SetClosed(false)).await;
    assert_eq!(ladder.until(|status| status.played > played).await.id, Some(1));
    assert!(!ladder.stored().await.is_finished);
}

#[tokio::test]
async fn an_uploaded_entrant_that_has_left_is_not_awaited_and_forfeits_nothing() {
    let folder = TempDir::new().unwrap();
    let ladder = Ladder::open(&folder);
    let gone = ladder.upload("ann", 1).await;
    ladder.upload("bob", 1).await;
    ladder.until(|status| status.played > 0).await;
    ladder.send(EventCommand::Leave(gone.upgrade().unwrap())).await;
    let played = ladder.until(|status| status.is_resting).await.played;
    ladder.upload("cy", 1).await;
    let status = ladder.until(|status| status.played > played + 3).await;
    assert_eq!((&*status.entrants[0].presence, status.missing.len(), gone.strong_count()), ("away", 0, 0));
    let standings = ladder.standings.borrow().clone().unwrap();
    let row = lock(&standings).row(0);
    assert_eq!((row.wins + row.losses, row.forfeits), (played, 0));
}
