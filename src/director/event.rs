//! An event that has started: one loop that owns its schedule.

use std::collections::HashMap;
use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, ensure};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::roll::{Admission, Presence, Roll};
use super::scribe::{Progress, Scribe};
use super::tables::{Finished, Tables};
use super::{Announcement, Close, Order, Terms, Venue};
use crate::base::text::{count, seconds};
use crate::catalog::Plan;
use crate::games::{Ending, Reason, Rules, Seat};
use crate::link::Source;
use crate::pulse::Moment;
use crate::referee::{Agent, Table, Void};
use crate::store::{Change, Store, StoredEvent};
use crate::tournament::{EntrantId, Fixture, Record, Schedule, Standings, Summary};
use crate::wire::{GameResult, Message};

/// How often one game may be void and played again.
const VOID_LIMIT: u32 = 3;
/// How long an event waits while not one entrant is here. It then stops, and forfeits nobody.
const LONGEST_DESERTION: Duration = Duration::from_secs(600);

pub struct Event<'a> {
    terms: &'a Terms,
    venue: &'a Venue,
    roll: &'a mut Roll,
    plan: Plan,
    rules: Vec<Arc<dyn Rules>>,
    schedule: Schedule,
    standings: Standings,
    tables: Tables,
    /// Agents that cannot be restarted and still owe a reply. Their entrants count as away.
    laggards: JoinSet<(EntrantId, Agent)>,
    scribe: Scribe,
    voids: HashMap<Fixture, u32>,
    /// Games that were void too often. They are left for a later run.
    given_up: u64,
    /// Since when nobody has been here, which points to the server's own network.
    deserted_since: Option<Moment>,
    last_deserted: Option<Moment>,
    /// When the next wait for an entrant runs out.
    next_deadline: Option<Moment>,
    /// How the run ends once the games in play are stored.
    closing: Option<Close>,
}

impl<'a> Event<'a> {
    pub async fn open(
        stored: StoredEvent,
        is_resumed: bool,
        terms: &'a Terms,
        venue: &'a Venue,
        roll: &'a mut Roll,
    ) -> Result<Self> {
        let event = stored.clone();
        let read = move |store: &mut Store| (event.plan.rules(), restore(store, &event));
        let (rules, restored) = venue.archive.with(read).await;
        let (rules, (schedule, standings)) = (rules.map_err(|why| anyhow!(why))?, restored?);
        let mut event = Self {
            terms,
            venue,
            roll,
            plan: stored.plan.clone(),
            rules,
            schedule,
            standings,
            tables: Tables::default(),
            laggards: JoinSet::new(),
            scribe: Scribe::start(venue.archive.clone(), stored.id),
            voids: HashMap::new(),
            given_up: 0,
            deserted_since: None,
            last_deserted: None,
            next_deadline: None,
            closing: None,
        };
        event.review_attendance();
        let (standings, total) = (Box::new(event.standings.clone()), event.schedule.total());
        venue.announce(Announcement::Started { event: Box::new(stored), standings, total, is_resumed }).await;
        Ok(event)
    }

    pub async fn run(mut self, orders: &mut mpsc::Receiver<Order>) -> Close {
        let close = loop {
            self.start_games();
            if let Some(close) = self.close_if_done() {
                break close;
            }
            let alarm = self.venue.pulse.until(self.next_deadline.unwrap_or_default(), pending::<()>());
            tokio::select! {
                Some(finished) = self.tables.next() => self.collect(finished).await,
                Some(Ok((id, agent))) = self.laggards.join_next() => self.welcome_back(id, agent),
                progress = self.scribe.next() => match progress {
                    Some(progress) => self.publish(progress).await,
                    None => break Close::Failed("games can no longer be stored".to_owned()),
                },
                order = orders.recv(), if self.closing != Some(Close::Aborted) => {
                    self.obey(order.unwrap_or(Order::Abort)).await;
                }
                _ = alarm, if self.next_deadline.is_some() => self.give_up_waiting().await,
            }
        };
        let rows = self.standings.rows();
        self.roll.sources().for_each(|source| source.tell(Message::Standings { rows: rows.clone() }));
        close
    }

    fn close_if_done(&mut self) -> Option<Close> {
        if self.schedule.unfinished() == 0 && self.closing != Some(Close::Finished) {
            if self.given_up > 0 {
                let games = count(self.given_up, "game");
                self.closing =
                    Some(Close::Failed(format!("{games} could not be played, through the hall's fault")));
            } else if !self.scribe.is_stalled() {
                self.scribe.submit(Change::Finished);
                self.closing = Some(Close::Finished);
            }
        }
        let is_stored =
            self.scribe.is_done() || self.scribe.is_stalled() && self.closing == Some(Close::Aborted);
        self.closing.clone().filter(|_| self.tables.len() == 0 && is_stored)
    }

    async fn obey(&mut self, order: Order) {
        match order {
            Order::Join(applicant) => {
                if let Admission::Back(id) = self.roll.admit(*applicant, false) {
                    tracing::debug!("{} is here", self.roll.name(id));
                    self.review_attendance();
                }
            }
            Order::Leave(source) => {
                if let Some(id) = self.roll.find(&source) {
                    self.note_if_away(id).await;
                }
            }
            Order::Drain if self.closing.is_none() => {
                self.closing = Some(Close::Drained);
                if self.tables.len() > 0 {
                    let games = count(self.tables.len(), "game");
                    self.notice(format!(
                        "Stopping once {games} in play can be stored. Ctrl-C again stops at once."
                    ))
                    .await;
                }
            }
            Order::Drain => {}
            Order::Abort => (self.tables, self.closing) = (Tables::default(), Some(Close::Aborted)),
        }
    }

    async fn notice(&self, text: String) {
        self.venue.announce(Announcement::Notice(text)).await;
    }

    async fn note_if_away(&mut self, id: EntrantId) {
        let is_gone = !self.roll.source(id).is_some_and(|source| source.is_present());
        if is_gone && !matches!(self.roll.presence(id), Presence::Here(_)) {
            self.review_attendance();
        } else if is_gone {
            self.roll.set_presence(id, Presence::Away(None));
            self.review_attendance();
            let (name, wait) = (self.roll.name(id), seconds(self.terms.absence));
            self.notice(format!("{name} has disconnected, and is waited for up to {wait}.")).await;
        }
    }

    /// Keeps an agent for its next game, or puts off its entrant's games until it has caught up.
    async fn take_back(&mut self, id: EntrantId, mut agent: Agent) {
        if !agent.owes_a_reply() {
            return self.roll.keep(id, agent);
        }
        self.laggards.spawn(async move {
            agent.catch_up().await;
            (id, agent)
        });
        self.roll.set_presence(id, Presence::Away(None));
        self.review_attendance();
        let (name, wait) = (self.roll.name(id), seconds(self.terms.absence));
        self.notice(format!("{name} still owes a reply, and is waited for up to {wait}.")).await;
    }

    fn welcome_back(&mut self, id: EntrantId, agent: Agent) {
        if self.roll.source(id).is_some_and(|source| source.is_present() && agent.is_kept_by(source)) {
            self.roll.keep(id, agent);
            self.roll.set_presence(id, Presence::Here(1));
            self.review_attendance();
        }
    }

    /// Tells the schedule who can play, and starts or stops the waits for those who are away.
    fn review_attendance(&mut self) {
        let now = self.venue.pulse.now();
        let is_deserted = !self.roll.sources().any(|source| source.is_present());
        if is_deserted || self.deserted_since.is_some() {
            self.last_deserted = Some(now);
        }
        self.deserted_since = is_deserted.then(|| self.deserted_since.unwrap_or(now));
        self.next_deadline = self.deserted_since.map(|since| since + LONGEST_DESERTION);
        for id in 0..self.roll.len() {
            let slots = match self.roll.presence(id) {
                Presence::Here(slots) => slots,
                Presence::Absent => usize::MAX,
                Presence::Away(deadline) => {
                    let deadline = (!is_deserted).then(|| deadline.unwrap_or(now + self.terms.absence));
                    self.roll.set_presence(id, Presence::Away(deadline));
                    self.next_deadline = self.next_deadline.into_iter().chain(deadline).min();
                    0
                }
            };
            self.schedule.set_slots(id, slots);
        }
    }

    async fn give_up_waiting(&mut self) {
        if self.deserted_since.is_some() {
            let why = format!("no entrant has been connected for {}", seconds(LONGEST_DESERTION));
            self.closing.get_or_insert(Close::Failed(why));
            self.next_deadline = None;
            return;
        }
        let now = self.venue.pulse.now();
        for id in 0..self.roll.len() {
            if matches!(self.roll.presence(id), Presence::Away(Some(deadline)) if deadline <= now) {
                self.roll.set_presence(id, Presence::Absent);
                self.notice(format!("{} has not come back, and forfeits until it does.", self.roll.name(id)))
                    .await;
            }
        }
        self.review_attendance();
    }

    fn start_games(&mut self) {
        while self.closing.is_none()
            && self.tables.len() < self.terms.jobs
            && self.scribe.is_keeping_up()
            && let Some(fixture) = self.schedule.start()
        {
            let is_absent = |seat: &Seat| self.roll.presence(fixture.players[*seat]) == Presence::Absent;
            let absentee = Seat::BOTH.into_iter().find(is_absent);
            match (absentee, fixture.players.map(|id| self.roll.source(id).cloned())) {
                (None, [Some(first), Some(second)]) => self.start_game(fixture, [first, second]),
                (absentee, _) => self.award_walkover(fixture, absentee.unwrap_or(Seat::First)),
            }
        }
    }

    fn start_game(&mut self, fixture: Fixture, sources: [Arc<dyn Source>; 2]) {
        let table = Table {
            id: self.venue.archive.next_game_id(),
            fixture,
            seed: self.plan.seed,
            names: fixture.players.map(|id| self.roll.name(id).to_owned()),
            game: self.rules[fixture.setup(self.rules.len())].start(),
            control: self.plan.control,
            pulse: self.venue.pulse.clone(),
            commentary: self.terms.verbose.then(|| self.venue.commentary()),
        };
        let agents = Seat::BOTH.map(|seat| {
            let source = &sources[seat];
            let (opponent, seat_name) =
                (table.names[seat.other()].clone(), self.plan.kind.seats[seat].to_owned());
            source.tell(Message::Game { id: table.id, opponent, seat: seat_name });
            let new_agent = || Agent::new(source.clone(), self.plan.kind.dialect, self.plan.control);
            self.roll.take_idle(source).unwrap_or_else(new_agent)
        });
        self.tables.start(table, agents);
    }

    fn award_walkover(&mut self, fixture: Fixture, loser: Seat) {
        let (reason, state) = match self.roll.source(fixture.players[loser]) {
            Some(source) if source.is_present() => {
                (Reason::Timeout, "still owed a reply from an earlier game")
            }
            _ => (Reason::Disconnect, "was not connected"),
        };
        let why = format!("{state}; expected it back within {}", seconds(self.terms.absence));
        let ending = Ending::Lost { loser, reason, why };
        let outcome = ending.outcome(fixture.players.map(|id| self.roll.name(id)), None);
        let summary = Summary { id: self.venue.archive.next_game_id(), fixture, outcome };
        self.accept(Record {
            summary,
            started: SystemTime::now(),
            plays: Vec::new(),
            evidence: Default::default(),
        });
    }

    fn accept(&mut self, record: Record) {
        self.voids.remove(&record.summary.fixture);
        self.schedule.finish(record.summary.fixture);
        self.scribe.submit(Change::Played(Box::new(record)));
    }

    async fn collect(&mut self, Finished { fixture, started, result }: Finished) {
        let voids = self.voids.get(&fixture).copied().unwrap_or(0);
        for id in fixture.players {
            self.note_if_away(id).await;
        }
        let why = match result {
            Ok((record, agents)) => {
                for (id, agent) in fixture.players.into_iter().zip(agents) {
                    self.take_back(id, agent).await;
                }
                match self.excuse(&record, started).filter(|_| voids < VOID_LIMIT) {
                    Some(excuse) => excuse,
                    None => return self.accept(record),
                }
            }
            Err(Void(why)) => why,
        };
        let [first, second] = fixture.players.map(|id| self.roll.name(id));
        let next = if voids < VOID_LIMIT { "will be played again" } else { "is set aside" };
        self.notice(format!("{first} against {second} is void and {next}: {why}.")).await;
        if voids < VOID_LIMIT {
            self.voids.insert(fixture, voids + 1);
            self.schedule.void(fixture);
        } else {
            self.given_up += 1;
            self.schedule.finish(fixture);
        }
    }

    /// Why a forfeit should not count, if it should not.
    fn excuse(&self, record: &Record, started: Moment) -> Option<String> {
        let outcome = &record.summary.outcome;
        let was_deserted = self.deserted_since.is_some() || self.last_deserted.is_some_and(|at| at > started);
        match outcome.reason {
            Reason::Disconnect | Reason::Timeout if was_deserted => {
                Some("every connection was lost at once".to_owned())
            }
            Reason::Disconnect if record.plays.is_empty() => Some(outcome.detail.clone()),
            _ => None,
        }
    }

    async fn publish(&mut self, progress: Progress) {
        match progress {
            Progress::Stored(changes) => {
                for change in changes {
                    if let Change::Played(mut record) = change {
                        // The queue to the console should not hold what only the store needs.
                        for evidence in &mut record.evidence {
                            (evidence.transcript, evidence.stderr) = Default::default();
                        }
                        self.standings.add(&record.summary);
                        self.tell_result(&record.summary);
                        self.venue.announce(Announcement::Game(record)).await;
                    }
                }
            }
            Progress::Stalled(why) => {
                let advice = "Nothing is lost: it goes on by itself once there is room on the disk";
                self.notice(format!(
                    "The event is paused, because games cannot be stored ({why}). {advice}."
                ))
                .await;
            }
            Progress::Recovered => {
                self.notice("Games can be stored again, and the event goes on.".to_owned()).await
            }
        }
    }

    fn tell_result(&self, Summary { id, fixture, outcome }: &Summary) {
        for seat in Seat::BOTH {
            let result = match outcome.winner {
                Some(winner) if winner == seat => "win",
                Some(_) => "loss",
                None if outcome.cost.is_some() => "played",
                None => "draw",
            };
            let result = GameResult {
                id: *id,
                opponent: self.roll.name(fixture.players[seat.other()]).to_owned(),
                seat: self.plan.kind.seats[seat].to_owned(),
                result: result.to_owned(),
                reason: outcome.reason.to_string(),
                detail: outcome.detail.clone(),
            };
            self.roll.tell(fixture.players[seat], Message::Result(result));
        }
    }
}

/// Works out from its stored games where an event stands.
fn restore(store: &Store, event: &StoredEvent) -> Result<(Schedule, Standings)> {
    let (mut schedule, mut standings) = (Schedule::new(event.plan.rounds()), event.empty_standings());
    for _ in &event.entrants {
        schedule.enter();
    }
    let mut is_consistent = true;
    store.each_summary(event.id, |game| {
        if schedule.restore(game.fixture) {
            standings.add(&game)
        } else {
            is_consistent = false
        }
        Ok(())
    })?;
    ensure!(is_consistent, "the stored games do not fit the event's schedule; start anew with --fresh");
    Ok((schedule, standings))
}
