//! An event that has started: one loop that owns its schedule.

mod attendance;
mod drawing;
mod games;
mod outage;
mod second_chances;
mod steering;
mod waiting;

use std::collections::HashMap;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};

use self::outage::OutageDetector;
use self::second_chances::Forfeits;
use super::scribe::Scribe;
use super::tables::Tables;
use super::{Announcement, Close, Director, Order};
use crate::base::text::count;
use crate::catalog::Plan;
use crate::games::{Reason, Rules};
use crate::pulse::Moment;
use crate::referee::{Agent, Proof};
use crate::store::{Change, EventId, Store, StoredEvent};
use crate::tournament::{Draw, EntrantId, Fixture, GameId, Place, Ranking, Schedule, Standings};
use crate::wire::{Message, StandingsRow};

/// How often the links are looked at. An outage has to show before the shortest wait in a game runs out.
const WATCH_EVERY: Duration = Duration::from_millis(250);

pub struct Event<'a> {
    director: &'a mut Director,
    id: EventId,
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    schedule: Box<dyn Schedule>,
    draw: Draw,
    has_more_to_draw: bool,
    /// A result or a change of attendance since a ladder's last draw.
    has_news: bool,
    /// Of the games up to `last_announced`. The store may be a batch ahead.
    standings: Standings,
    last_announced: Option<GameId>,
    /// What clients are told that the entrants are called.
    public_names: Vec<String>,
    tables: Tables,
    /// Agents that cannot be restarted and still owe a reply. Their entrants count as away.
    laggards: JoinSet<(EntrantId, Agent)>,
    scribe: Scribe,
    voids: HashMap<Fixture, u32>,
    /// Games that were void too often. They are left for a later run. Each has what was then known of its referee.
    set_aside: Vec<(Fixture, Proof)>,
    connected: usize,
    outages: OutageDetector,
    /// When each of these entrants was last missing in an outage.
    in_outage_at: HashMap<EntrantId, Moment>,
    forfeits: Forfeits,
    /// When the next wait for an entrant runs out.
    next_deadline: Option<Moment>,
    /// When the organiser last disconnected each of these entrants.
    kicked: HashMap<EntrantId, Moment>,
    /// The event had ended, and is open only for its void games: nobody new may join, and nobody
    /// forfeits for having gone home.
    is_replay: bool,
    /// How the run ends once the games in play are stored.
    closing: Option<Close>,
}

impl<'a> Event<'a> {
    pub async fn open(
        director: &'a mut Director,
        stored: StoredEvent,
        is_resumed: bool,
        hashes: Option<Change>,
    ) -> Result<Self> {
        let event = stored.clone();
        let read = move |store: &mut Store| (event.plan.warm_rules(), restore(store, &event));
        let (rules, restored) = director.venue.archive.with(read).await;
        let (rules, Restored { schedule, standings, last_announced, forfeits, has_whole_game }) =
            (rules.map_err(|why| anyhow!(why))?, restored?);
        let waiting = if is_resumed { director.roll.disband() } else { Vec::new() };
        if is_resumed {
            director.roll.expect(&stored.entrants, &stored.withdrawn);
        }
        let mut event = Self {
            id: stored.id,
            plan: stored.plan.clone(),
            rules,
            schedule,
            draw: Draw::default(),
            has_more_to_draw: stored.plan.format.is_drawn() && !stored.has_ended,
            has_news: true,
            standings,
            last_announced,
            public_names: Vec::new(),
            tables: Tables::default(),
            laggards: JoinSet::new(),
            scribe: Scribe::start(director.venue.archive.clone(), stored.id),
            voids: HashMap::new(),
            set_aside: Vec::new(),
            connected: 0,
            outages: OutageDetector::default(),
            in_outage_at: HashMap::new(),
            forfeits,
            next_deadline: None,
            kicked: HashMap::new(),
            is_replay: stored.has_ended,
            closing: None,
            director,
        };
        event.name_entrants();
        hashes.into_iter().for_each(|hashes| event.scribe.submit(hashes));
        if has_whole_game {
            event.tables.bench.raise_proof(Proof::FinishesGames);
        }
        if !event.director.terms.submissions.is_empty() {
            event.scribe.submit(Change::Submitted(event.director.terms.submissions.clone()));
        }
        let (standings, total) = (Box::new(event.standings.clone()), event.total());
        event.announce(Announcement::Started { event: Box::new(stored), standings, total, is_resumed }).await;
        event.curtail_if_decided().await;
        event.review_attendance();
        for applicant in waiting {
            event.admit(applicant).await;
        }
        event.watch_for_outage().await;
        Ok(event)
    }

    pub async fn run(mut self) -> Close {
        let mut watch = interval(WATCH_EVERY);
        watch.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let close = loop {
            self.retry_games_set_aside();
            self.draw_if_due().await;
            self.start_games();
            let Director { terms, venue, .. } = &*self.director;
            venue.metrics.observe(&terms.title, self.tables.len(), self.connected, self.scribe.is_stalled());
            if let Some(close) = self.close_if_done() {
                break close;
            }
            if self.tables.len() == 0 {
                self.scribe.hurry();
            }
            let alarm =
                self.director.venue.pulse.until(self.next_deadline.unwrap_or_default(), pending::<()>());
            tokio::select! {
                Some(finished) = self.tables.next() => self.collect(finished).await,
                Some(Ok((id, agent))) = self.laggards.join_next() => self.welcome_back(id, agent).await,
                () = self.director.loans.next_return() => self.review_attendance(),
                progress = self.scribe.next() => match progress {
                    Some(progress) => self.publish(progress).await,
                    None => break Close::Failed("games can no longer be stored".to_owned()),
                },
                order = self.director.orders.recv(), if self.closing != Some(Close::Aborted) => {
                    self.obey(order.unwrap_or(Order::Abort)).await;
                }
                _ = alarm, if self.next_deadline.is_some() => self.end_expired_waits().await,
                _ = watch.tick(), if self.can_have_outages() => self.watch_for_outage().await,
            }
        };
        let roll = &self.director.roll;
        (0..roll.len()).filter_map(|id| roll.source(id)).for_each(|source| source.hold_waits(false));
        let public_row = |Place { place, entrant, row, .. }| {
            (place, StandingsRow { name: self.public_names[entrant].clone(), ..row })
        };
        let mut rows: Vec<_> = Ranking::order(&self.standings).into_iter().map(public_row).collect();
        if self.director.venue.aliases.is_some() {
            // Those who share a place would otherwise stand in the order of their entry.
            rows.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
        }
        let (places, rows) = rows.into_iter().unzip();
        let order = self.plan.format.system.order().to_owned();
        self.director.roll.tell_all(&Message::Standings { rows, places, order });
        close
    }

    fn name_entrants(&mut self) {
        let Director { venue, roll, .. } = &*self.director;
        match &venue.aliases {
            Some(aliases_of) => self.public_names = aliases_of(&roll.entrants()),
            None => self
                .public_names
                .extend((self.public_names.len()..roll.len()).map(|id| roll.name(id).to_owned())),
        }
    }

    fn close_if_done(&mut self) -> Option<Close> {
        // An event that runs once is finished by its last game, even if that was let end for a stop.
        let may_finish = self.closing.is_none()
            || self.closing == Some(Close::Drained) && self.director.terms.standing.is_none();
        let is_played_out =
            self.schedule.unfinished() == 0 && (!self.has_more_to_draw || !self.set_aside.is_empty());
        if is_played_out && may_finish {
            self.closing = Some(if !self.set_aside.is_empty() {
                Close::Failed(format!(
                    "{} could not be played, through no player's fault",
                    count(self.set_aside.len(), "game")
                ))
            } else {
                self.scribe.submit(Change::Finished(true));
                Close::Finished
            });
        }
        let is_stored =
            self.scribe.is_done() || self.scribe.is_stalled() && self.closing == Some(Close::Aborted);
        self.closing.clone().filter(|_| self.tables.len() == 0 && is_stored)
    }

    async fn announce(&self, announcement: Announcement) {
        self.director.venue.announce(announcement).await;
    }
}

/// Where an event stands after its stored games.
struct Restored {
    schedule: Box<dyn Schedule>,
    standings: Standings,
    last_announced: Option<GameId>,
    forfeits: Forfeits,
    /// Whether any game has been played to its end.
    has_whole_game: bool,
}

fn restore(store: &Store, event: &StoredEvent) -> Result<Restored> {
    let (mut schedule, mut standings) = (event.plan.scheme().schedule(), event.empty_standings());
    for _ in &event.entrants {
        schedule.enter();
    }
    store.each_pairing(event.id, 0, |pairing| {
        schedule.add(&pairing);
        standings.pair(&pairing);
    })?;
    let (mut is_consistent, mut last_announced, mut forfeits) = (true, None, Forfeits::default());
    let mut has_whole_game = false;
    store.each_summary(event.id, None, |game| {
        if schedule.restore(game.fixture) {
            standings.add(&game)
        } else {
            is_consistent = false
        }
        has_whole_game |= game.outcome.reason == Reason::Rules;
        forfeits.note(&game, |_| false);
        last_announced = Some(game.id);
        anyhow::Ok(())
    })?;
    ensure!(is_consistent, "the stored games do not fit the event's schedule; start anew with --fresh");
    // A match that has ended is open only for its void games.
    if event.has_ended && event.plan.format.sprt.test().is_some() {
        schedule.curtail();
    }
    Ok(Restored { schedule, standings, last_announced, forfeits, has_whole_game })
}
