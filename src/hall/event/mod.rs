//! Runs an event. It waits for the entrants, starts the games, and stores each game before it announces the result.

mod amendment;
mod before_start;
mod entrants;
mod games_in_play;
mod house;
mod house_versions;
mod idle_agents;
mod messages;
mod programs;
mod reservations;
mod running;
mod settings;
mod single_games;
mod staying;
mod store_writer;
#[cfg(test)]
mod tests;
mod tuned_engine;
mod tuning;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use futures::FutureExt;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

pub use self::amendment::{Amended, Amendment, Replay};
use self::before_start::{BeforeStart, Wait, WaitEnded};
use self::entrants::Entrants;
pub use self::house::HousePlayer;
pub use self::messages::{
    Announcement, Answer, EventCommand, EventEnd, JoinRequest, OrganiserCommand, Reservation,
    SharedStandings, State, Status,
};
pub use self::programs::ProgramHashes;
use self::reservations::Reservations;
use self::running::RunningEvent;
pub use self::settings::{AlwaysOn, ArenaPart, EventSettings, Start};
pub use self::single_games::SingleGames;
pub use self::staying::Stay;
pub use self::tuned_engine::TunedEngine;
pub use self::tuning::TuningRun;
use super::live_games::{LiveGame, LiveGames};
use super::metrics::Metrics;
use super::referee::{Referee, RefereePool, VerboseOutput};
use crate::agent::{ChangedPrograms, NamedFile};
use crate::game::Rules;
use crate::games::Plan;
use crate::net::SessionSettings;
use crate::net::wire::Message;
use crate::store::{Entrant, SharedStore, Store, StoredEvent};
use crate::tournament::{EventId, Fixture};
use crate::util::hall_clock::HallClock;
use crate::util::threads::Threads;

const COMMAND_LIMIT: usize = 64;
const BETWEEN_DEALS: Duration = Duration::from_secs(5);
/// A set time that passed while the server was down still counts for this long.
const LATEST_START: Duration = Duration::from_secs(3600);

/// The services that every event in this process uses.
#[derive(Clone)]
pub struct EventContext {
    pub store: SharedStore,
    pub hall_clock: HallClock,
    pub threads: Threads,
    pub metrics: Metrics,
    pub live_games: LiveGames,
    pub announcements: mpsc::Sender<Announcement>,
    /// What is played here is never taken for the data folder's latest event.
    pub is_aside: bool,
    pub aliases: Option<AliasesOf>,
}

/// Gives the names under which an event's entrants are known in public, and so to each other.
pub type AliasesOf = Arc<dyn Fn(&[Entrant]) -> Vec<String> + Send + Sync>;

impl EventContext {
    pub async fn announce(&self, announcement: Announcement) {
        let _nobody_listens = self.announcements.send(announcement).await;
    }

    /// Makes the referee of a new game. The page lists the game from now on.
    fn referee(
        &self,
        event: EventId,
        plan: &Plan,
        rules: &[Arc<dyn Rules>],
        referee_pool: &RefereePool,
        fixture: Fixture,
        seated: &[&Entrant],
    ) -> Referee {
        let names = seated.iter().map(|entrant| entrant.name.clone()).collect();
        let mut live = LiveGame::new(self.store.next_game_id(), event, fixture, names, plan.is_hidden());
        live.versions = versions_of(seated);
        Referee::new(self.live_games.show(live), plan, rules, referee_pool, &self.hall_clock)
    }

    /// Gives a game of chance a deal that its players have not seen. It waits for as long as the store refuses.
    async fn deal(store: SharedStore, mut referee: Referee) -> Referee {
        let (event, fixture) = (referee.live.game.event, referee.live.game.fixture);
        loop {
            match store.with(move |store| store.count_deal(event, fixture)).await {
                Ok(number) => break referee.deal(number),
                Err(error) => tracing::warn!("a game waits, because its deal cannot be stored: {error}"),
            }
            tokio::time::sleep(BETWEEN_DEALS).await;
        }
        referee
    }

    pub fn verbose_output(&self) -> VerboseOutput {
        let announcements = self.announcements.clone();
        VerboseOutput::new(move |text| match announcements.try_send(Announcement::VerboseOutput(text)) {
            Err(TrySendError::Full(verbose_output)) => {
                let announcements = announcements.clone();
                Some(async move { drop(announcements.send(verbose_output).await) }.boxed())
            }
            _ => None,
        })
    }
}

/// The versions that a game between these entrants is stored with.
fn versions_of(seated: &[&Entrant]) -> Vec<Option<u32>> {
    let has_any = seated.iter().any(|entrant| entrant.version.is_some());
    seated.iter().filter(|_| has_any).map(|entrant| entrant.version).collect()
}

/// How other tasks talk to an event's runner.
#[derive(Clone)]
pub struct EventHandle {
    pub commands: mpsc::Sender<EventCommand>,
    /// The settings that its clients are told. They change with the plan that is played.
    pub settings: watch::Receiver<SessionSettings>,
    /// That plan, with its referee program.
    pub plan: watch::Receiver<Plan>,
    pub arena: Option<ArenaPart>,
    /// Whether the organiser made the event on the page.
    pub is_from_page: bool,
    is_over: Arc<AtomicBool>,
}

impl EventHandle {
    /// Whether the runner has stopped, or only stays for the page.
    pub fn is_over(&self) -> bool {
        self.commands.is_closed() || self.is_over.load(Ordering::Relaxed)
    }

    /// Returns `None` if the runner has stopped.
    pub async fn ask<T>(&self, order: impl FnOnce(oneshot::Sender<T>) -> EventCommand) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.commands.send(order(answer)).await.ok()?;
        answered.await.ok()
    }
}

pub struct EventRunner {
    settings: EventSettings,
    context: EventContext,
    entrants: Entrants,
    reservations: Reservations,
    is_paused: bool,
    /// An arena's ladder is closed from its deadline on.
    is_closed: bool,
    /// Most of the last event's entrants never came back, so it makes way for the next.
    skips_unfinished: bool,
    /// The organiser has said `start` after a failure.
    is_told_to_resume: bool,
    /// It has been told to stop, so it neither stays nor starts anything new.
    is_stopping: bool,
    is_over: Arc<AtomicBool>,
    /// An event that a correction has opened again, and that is played next.
    next_event: Option<EventId>,
    commands: mpsc::Receiver<EventCommand>,
    session_settings: watch::Sender<SessionSettings>,
    published_plan: watch::Sender<Plan>,
}

impl EventRunner {
    pub fn new(settings: EventSettings, context: EventContext) -> (Self, EventHandle) {
        let (sender, commands) = mpsc::channel(COMMAND_LIMIT);
        let (session_settings, published) = watch::channel(settings.for_sessions(&settings.plan));
        let (published_plan, plan) = watch::channel(settings.plan.clone());
        let is_over = Arc::<AtomicBool>::default();
        let handle = EventHandle {
            commands: sender,
            settings: published,
            plan,
            arena: settings.arena,
            is_from_page: false,
            is_over: is_over.clone(),
        };
        let runner = Self {
            entrants: Entrants::new(settings.idle_limit),
            reservations: Reservations::default(),
            is_paused: false,
            is_closed: false,
            skips_unfinished: false,
            is_told_to_resume: false,
            is_stopping: false,
            is_over,
            next_event: None,
            settings,
            context,
            commands,
            session_settings,
            published_plan,
        };
        (runner, handle)
    }

    /// Runs the event, or what is left of it, until it ends or is stopped. On an always-on server,
    /// the runner then waits for the next event.
    pub async fn run(mut self) -> Result<EventEnd> {
        let mut wait = self.first_wait().await?;
        let mut last_event = None;
        let end = loop {
            let is_skipped = std::mem::take(&mut self.skips_unfinished) || wait == Wait::AfterFailure;
            let unfinished = if is_skipped { None } else { self.unfinished().await? };
            let is_resumed = unfinished.is_some();
            let stored = match unfinished {
                Some(stored) => stored,
                None => match BeforeStart::new(&mut self, wait).run().await {
                    WaitEnded::Started(stored) => *stored,
                    WaitEnded::Reopened => {
                        if self.next_event.is_none() {
                            wait = match self.settings.repeats() {
                                true => Wait::AfterRest(SystemTime::now()),
                                false => Wait::ForOrganiser,
                            };
                        }
                        continue;
                    }
                    WaitEnded::Closed(end) => break end,
                },
            };
            self.settings.fresh = false;
            // An organiser who gives `ctl start` after a failure has been told of any change.
            self.settings.programs.may_have_changed |= std::mem::take(&mut self.is_told_to_resume);
            let (event, is_replay) = (stored.id, stored.has_ended);
            let is_first = last_event.replace(event).is_none();
            // Void games that cannot be played must not stop a server, nor hold up an event that repeats.
            let may_fail_alone = !is_first || is_replay && self.settings.always_on.is_some();
            let end = match self.play(stored, is_resumed).await {
                Err(error) if error.is::<ChangedPrograms>() && may_fail_alone => {
                    self.skips_unfinished = is_replay && self.settings.repeats();
                    EventEnd::Failed(error.to_string())
                }
                end => end?,
            };
            if end == EventEnd::Finished && self.settings.always_on.is_none() {
                self.set_paused(false).await;
            }
            if let Some(stay) = self.settings.stay.clone().filter(|_| !self.is_stopping) {
                match &end {
                    EventEnd::Finished => {}
                    EventEnd::Failed(why) if !is_first => {
                        tracing::error!("{why}; `matchhall ctl start` tries again")
                    }
                    _ => break end,
                }
                match self.stay(&stay, event).await {
                    Some(end) => break end,
                    None => continue,
                }
            }
            // Void games that were played in between must not make the next event miss its time.
            let rest = match wait {
                Wait::AfterRest(since) | Wait::AsAgreedSince(since) if is_replay => Wait::AfterRest(since),
                _ => Wait::AfterRest(SystemTime::now()),
            };
            wait = match end {
                EventEnd::Finished if self.settings.repeats() => rest,
                // Its entrants are kept, in case a game is made void.
                EventEnd::Finished if self.settings.is_final() => Wait::ForOrganiser,
                EventEnd::Finished if self.settings.always_on.is_some() => {
                    self.entrants.dismiss_all(&Message::Bye);
                    Wait::ForOrganiser
                }
                EventEnd::Aborted if self.skips_unfinished && self.settings.is_final() => Wait::AfterFailure,
                EventEnd::Failed(_) if self.skips_unfinished => rest,
                EventEnd::Failed(why) if self.settings.always_on.is_some() => {
                    tracing::error!("{}: {why}; `matchhall ctl start` tries again", self.settings.title);
                    Wait::AfterFailure
                }
                end => break end,
            };
        };
        if end == EventEnd::Finished {
            self.entrants.dismiss_all(&Message::Bye);
        } else {
            let text = "The event is not over, but the server is stopping. It resumes if the server is started again.";
            self.entrants.tell_all(&Message::Notice { text: text.to_owned() });
            self.entrants.stop_idle_agents();
            if let Some(event) = last_event {
                self.settings.programs.watch_exits(&self.context.store, event).await;
            }
        }
        Ok(end)
    }

    async fn play(&mut self, mut stored: StoredEvent, is_resumed: bool) -> Result<EventEnd> {
        // In the course of a term, the staff may well mend the referee.
        let is_arena = self.settings.arena.is_some();
        self.settings.programs.may_have_changed |= is_arena;
        let (is_server, programs) = (self.settings.has_clients(), &mut self.settings.programs);
        // A server may have waited for days, in which no program ran. Local agents have been asked their names.
        programs.files.iter_mut().filter(|_| is_server).for_each(NamedFile::look_again);
        let hashes = programs.check(&self.context.store, stored.id).await?;
        let _watcher =
            AbortOnDropHandle::new(tokio::spawn(programs.watch(self.context.store.clone(), stored.id)));
        stored.plan.restore_referee_program(&self.settings.plan);
        if is_arena {
            self.follow_referee(&mut stored.plan);
        }
        self.publish_settings(&stored.plan);
        let end = RunningEvent::open(self, stored, is_resumed, hashes).await?.run().await;
        self.context.announce(Announcement::Ended(end.clone())).await;
        Ok(end)
    }

    /// Gives a `plan` that an arena has started with the referee that its config names now.
    fn follow_referee(&self, plan: &mut Plan) {
        if !plan.follow_referee_program(&self.settings.plan) {
            tracing::error!(
                "{}: the referee now has other `seats`, `ranking`, `hidden` or `duplicate` than the games so far. Put \
                 those back and reload, or start a new ladder with --fresh, which keeps the uploads",
                self.settings.title
            );
        }
    }

    /// Goes on from where an earlier server stopped. A pause still holds, a start that was just missed is
    /// made up for, and an always-on event that has been played and does not repeat stays over.
    async fn first_wait(&mut self) -> Result<Wait> {
        let fingerprint = self.settings.fingerprint.clone();
        let is_final = self.settings.is_final();
        let read = move |store: &mut Store| {
            let is_set_aside = is_final && store.last_event_of(&fingerprint)?.is_none();
            let last_start = store.last_start(&fingerprint)?.filter(|_| !is_set_aside);
            anyhow::Ok((store.is_paused(&fingerprint)?, last_start))
        };
        let last_start;
        (self.is_paused, last_start) = self.context.store.with(read).await?;
        if self.settings.fresh {
            self.set_paused(false).await;
            let fingerprint = self.settings.fingerprint.clone();
            self.context.store.with(move |store| store.abandon_reopened(&fingerprint)).await?;
        } else if self.is_paused {
            self.notice("The event is still paused; `matchhall ctl resume` goes on.".to_owned()).await;
        }
        let is_over = self.settings.always_on.is_some()
            && !self.settings.repeats()
            && !self.settings.is_arena_ladder()
            && !self.settings.fresh
            && last_start.is_some();
        let earliest = SystemTime::now() - LATEST_START;
        Ok(if is_over {
            Wait::ForOrganiser
        } else {
            Wait::AsAgreedSince(last_start.map_or(earliest, |last| last.max(earliest)))
        })
    }

    /// When the void games of an earlier event are played, if they must let the `next` event go first.
    fn after_the_next(&self, next: &str) -> String {
        match (&self.settings.always_on, &self.settings.stay) {
            (Some(_), _) => format!("after {next}"),
            (None, Some(_)) => format!("when `matchhall ctl start` is given after {next}"),
            (None, None) => format!("when this command is given again after {next}"),
        }
    }

    async fn unfinished(&mut self) -> Result<Option<StoredEvent>> {
        if let Some(event) = self.next_event.take() {
            return Ok(self.context.store.with(move |store| store.event(event)).await?);
        }
        let (fingerprint, fresh) = (self.settings.fingerprint.clone(), self.settings.fresh);
        let may_be_closed = self.settings.is_arena_ladder();
        let find = move |store: &mut Store| match store.resume_event(&fingerprint)? {
            None if may_be_closed => Ok(store.last_event_of(&fingerprint)?.filter(|event| !event.has_ended)),
            open => anyhow::Ok(open),
        };
        if fresh { Ok(None) } else { self.context.store.with(find).await }
    }

    /// If the settings have changed, every session ends, and its client connects again under the new ones.
    fn publish_settings(&self, plan: &Plan) {
        self.published_plan.send_replace(plan.clone());
        let settings = self.settings.for_sessions(plan);
        self.session_settings
            .send_if_modified(|published| std::mem::replace(published, settings.clone()) != settings);
    }

    /// Pauses or resumes on the organiser's word. The answer ends on `effect` if that begins a pause.
    async fn obey_pause(&mut self, is_paused: bool, effect: &str) -> String {
        let (was_paused, title) = (self.is_paused, self.settings.subject());
        self.set_paused(is_paused).await;
        match (was_paused, is_paused) {
            (false, true) => format!("{title} is paused, and {effect}"),
            (true, false) => format!("{title} goes on"),
            (true, true) => format!("nothing has changed, since {title} is paused already"),
            (false, false) => format!("nothing has changed, since {title} is not paused"),
        }
    }

    /// A pause is stored, so that a restart does not end it.
    async fn set_paused(&mut self, is_paused: bool) {
        let fingerprint = self.settings.fingerprint.clone();
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused
            && let Err(error) =
                self.context.store.with(move |store| store.set_paused(&fingerprint, is_paused)).await
        {
            tracing::warn!("a restart would undo this pause or resumption: {error}");
        }
    }

    async fn notice(&self, text: String) {
        self.context.announce(Announcement::Notice(text)).await;
    }
}
