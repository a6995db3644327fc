//! Runs an event. It waits for the entrants, starts the games, and stores each game before it announces the result.

mod before_start;
mod entrants;
mod games_in_play;
mod loans;
mod messages;
mod programs;
mod running;
mod settings;
mod single_games;
mod store_writer;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use futures::FutureExt;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

use self::before_start::{BeforeStart, Gathered, Wait};
use self::entrants::Entrants;
use self::loans::Loans;
pub use self::messages::{
    Announcement, Answer, Applicant, EventCommand, EventEnd, Loan, SharedStandings, State, Status, Steer,
};
pub use self::programs::ProgramHashes;
use self::running::RunningEvent;
pub use self::settings::{EventSettings, Standing, Start};
pub use self::single_games::SingleGames;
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

const ORDER_LIMIT: usize = 64;
const BETWEEN_DEALS: Duration = Duration::from_secs(5);
/// A set time that passed while the server was down still counts for this long.
const LATEST_START: Duration = Duration::from_secs(3600);

/// The services that every event in this process uses.
#[derive(Clone)]
pub struct EventContext {
    pub archive: SharedStore,
    pub hall_clock: HallClock,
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
    fn table(
        &self,
        event: EventId,
        plan: &Plan,
        rules: &[Arc<dyn Rules>],
        bench: &RefereePool,
        fixture: Fixture,
        names: [String; 2],
    ) -> Referee {
        let live = LiveGame::new(self.archive.next_game_id(), event, fixture, names, plan.is_hidden());
        Referee::new(self.live_games.show(live), plan, rules, bench, &self.hall_clock)
    }

    /// Gives a game of chance a deal that its players have not seen. It waits for as long as the store refuses.
    async fn deal(archive: SharedStore, mut table: Referee) -> Referee {
        let (event, fixture) = (table.live.game.event, table.live.game.fixture);
        loop {
            match archive.with(move |store| store.next_deal(event, fixture)).await {
                Ok(number) => break table.deal(number),
                Err(error) => tracing::warn!("a game waits, because its deal cannot be stored: {error}"),
            }
            tokio::time::sleep(BETWEEN_DEALS).await;
        }
        table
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

/// How other tasks talk to an event's runner.
#[derive(Clone)]
pub struct EventHandle {
    pub orders: mpsc::Sender<EventCommand>,
    /// The settings that its clients are told. They change with the plan that is played.
    pub terms: watch::Receiver<SessionSettings>,
}

impl EventHandle {
    /// Returns `None` if the runner has stopped.
    pub async fn ask<T>(&self, order: impl FnOnce(oneshot::Sender<T>) -> EventCommand) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        self.orders.send(order(answer)).await.ok()?;
        answered.await.ok()
    }
}

pub struct EventRunner {
    terms: EventSettings,
    context: EventContext,
    roll: Entrants,
    loans: Loans,
    is_paused: bool,
    /// Most of the last event's entrants never came back, so it makes way for the next.
    skips_unfinished: bool,
    /// The organiser has said `start` after a failure.
    has_word_to_resume: bool,
    orders: mpsc::Receiver<EventCommand>,
    session_terms: watch::Sender<SessionSettings>,
}

impl EventRunner {
    pub fn new(terms: EventSettings, context: EventContext) -> (Self, EventHandle) {
        let (sender, orders) = mpsc::channel(ORDER_LIMIT);
        let (session_terms, promised) = watch::channel(terms.for_sessions(&terms.plan));
        let runner = Self {
            roll: Entrants::new(terms.idle_limit),
            loans: Loans::default(),
            is_paused: false,
            skips_unfinished: false,
            has_word_to_resume: false,
            terms,
            context,
            orders,
            session_terms,
        };
        (runner, EventHandle { orders: sender, terms: promised })
    }

    /// Runs the event, or what is left of it, until it ends or is stopped. On an always-on server,
    /// the runner then waits for the next event.
    pub async fn run(mut self) -> Result<EventEnd> {
        let mut wait = self.first_wait().await?;
        let mut last_event = None;
        let close = loop {
            let is_skipped = std::mem::take(&mut self.skips_unfinished) || wait == Wait::AfterFailure;
            let unfinished = if is_skipped { None } else { self.unfinished().await? };
            let is_resumed = unfinished.is_some();
            let stored = match unfinished {
                Some(stored) => stored,
                None => match BeforeStart::new(&mut self, wait).run().await {
                    Gathered::Started(stored) => *stored,
                    Gathered::Reopened => {
                        wait = if self.terms.repeats() { Wait::AfterRest } else { Wait::ForWord };
                        continue;
                    }
                    Gathered::Closed(close) => break close,
                },
            };
            self.terms.fresh = false;
            // An organiser who gives `ctl start` after a failure has been told of any change.
            self.terms.programs.may_have_changed |= std::mem::take(&mut self.has_word_to_resume);
            let is_first = last_event.replace(stored.id).is_none();
            let close = match self.play(stored, is_resumed).await {
                Err(error) if error.is::<ChangedPrograms>() && !is_first => {
                    EventEnd::Failed(error.to_string())
                }
                close => close?,
            };
            if close == EventEnd::Finished && self.terms.standing.is_none() {
                self.set_paused(false).await;
            }
            wait = match close {
                EventEnd::Finished if self.terms.repeats() => Wait::AfterRest,
                EventEnd::Finished if self.terms.standing.is_some() => {
                    self.roll.dismiss_all(&Message::Bye);
                    Wait::ForWord
                }
                EventEnd::Failed(_) if self.skips_unfinished => Wait::AfterRest,
                EventEnd::Failed(why) if self.terms.standing.is_some() => {
                    tracing::error!("{}: {why}; `matchhall ctl start` tries again", self.terms.title);
                    Wait::AfterFailure
                }
                close => break close,
            };
        };
        if close == EventEnd::Finished {
            self.roll.dismiss_all(&Message::Bye);
        } else {
            let text = "The event is not over, but the server is stopping. It resumes if the server is started again.";
            self.roll.tell_all(&Message::Notice { text: text.to_owned() });
            self.roll.stop_idle_agents();
            if let Some(event) = last_event {
                self.terms.programs.watch_exits(&self.context.archive, event).await;
            }
        }
        Ok(close)
    }

    async fn play(&mut self, mut stored: StoredEvent, is_resumed: bool) -> Result<EventEnd> {
        let (is_server, programs) = (self.terms.has_clients(), &mut self.terms.programs);
        // A server may have waited for days, in which no program ran. Local agents have been asked their names.
        programs.files.iter_mut().filter(|_| is_server).for_each(NamedFile::look_again);
        let hashes = programs.check(&self.context.archive, stored.id).await?;
        let _watcher =
            AbortOnDropHandle::new(tokio::spawn(programs.watch(self.context.archive.clone(), stored.id)));
        stored.plan.reappoint(&self.terms.plan);
        self.promise(&stored.plan);
        let close = RunningEvent::open(self, stored, is_resumed, hashes).await?.run().await;
        self.context.announce(Announcement::Ended(close.clone())).await;
        Ok(close)
    }

    /// Goes on from where an earlier server stopped. A pause still holds, a start that was just missed is
    /// made up for, and an always-on event that has been played and does not repeat stays over.
    async fn first_wait(&mut self) -> Result<Wait> {
        let fingerprint = self.terms.fingerprint.clone();
        let read = move |store: &mut Store| {
            anyhow::Ok((store.is_paused(&fingerprint)?, store.last_start(&fingerprint)?))
        };
        let last_start;
        (self.is_paused, last_start) = self.context.archive.with(read).await?;
        if self.terms.fresh {
            self.set_paused(false).await;
        } else if self.is_paused {
            self.notice("The event is still paused; `matchhall ctl resume` goes on.".to_owned()).await;
        }
        let is_over = self.terms.standing.is_some()
            && !self.terms.repeats()
            && !self.terms.fresh
            && last_start.is_some();
        let earliest = SystemTime::now() - LATEST_START;
        Ok(if is_over {
            Wait::ForWord
        } else {
            Wait::AsAgreedSince(last_start.map_or(earliest, |last| last.max(earliest)))
        })
    }

    async fn unfinished(&self) -> Result<Option<StoredEvent>> {
        let (fingerprint, fresh) = (self.terms.fingerprint.clone(), self.terms.fresh);
        Ok(if fresh {
            None
        } else {
            self.context.archive.with(move |store| store.resume_event(&fingerprint)).await?
        })
    }

    /// If the settings have changed, every session ends, and its client connects again under the new ones.
    fn promise(&self, plan: &Plan) {
        let terms = self.terms.for_sessions(plan);
        self.session_terms.send_if_modified(|promised| std::mem::replace(promised, terms.clone()) != terms);
    }

    /// A pause is stored, so that a restart does not end it.
    async fn set_paused(&mut self, is_paused: bool) {
        let fingerprint = self.terms.fingerprint.clone();
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused
            && let Err(error) =
                self.context.archive.with(move |store| store.set_paused(&fingerprint, is_paused)).await
        {
            tracing::warn!("a restart would undo this pause or resumption: {error}");
        }
    }

    async fn notice(&self, text: String) {
        self.context.announce(Announcement::Notice(text)).await;
    }
}
