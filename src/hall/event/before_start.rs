//! An event before its start. Entrants join and leave until it is time to start.

use std::time::{Duration, SystemTime};

use jiff::ZonedDateTime;
use tokio::time::sleep;

use super::entrants::Admission;
use super::store_writer::stall_notice;
use super::{Announcement, Answer, Applicant, EventCommand, EventEnd, EventRunner, State, Status, Steer};
use crate::net::wire::Message;
use crate::store::StoredEvent;
use crate::util::random::derive_seed;
use crate::util::text::one_line;

/// How often the time and the disk are checked, since the wall clock can jump and a full disk can be emptied.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// What comes before the next start, besides what the settings ask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Nothing. A set time counts if it is later than this.
    AsAgreedSince(SystemTime),
    AfterRest,
    /// The event is over, unless the organiser starts it again.
    ForWord,
    /// The event is unfinished, and resumes when the organiser gives `ctl start`.
    AfterFailure,
}

pub enum Gathered {
    Started(Box<StoredEvent>),
    /// An earlier event has games to play after all.
    Reopened,
    Closed(EventEnd),
}

pub struct BeforeStart<'a> {
    runner: &'a mut EventRunner,
    wait: Wait,
    since: ZonedDateTime,
    has_word: bool,
    is_stalled: bool,
}

impl<'a> BeforeStart<'a> {
    pub fn new(runner: &'a mut EventRunner, wait: Wait) -> Self {
        let since = match wait {
            Wait::AsAgreedSince(time) => time.try_into().ok(),
            _ => None,
        };
        Self {
            runner,
            wait,
            since: since.unwrap_or_else(ZonedDateTime::now),

            has_word: false,
            is_stalled: false,
        }
    }

    pub async fn run(mut self) -> Gathered {
        self.runner.promise(&self.runner.terms.plan);
        for applicant in self.runner.roll.disband() {
            self.admit(applicant).await;
        }
        loop {
            self.runner.context.metrics.observe(
                &self.runner.terms.title,
                0,
                self.runner.roll.len(),
                self.is_stalled,
            );
            if self.is_due()
                && let Some(stored) = self.create_event().await
            {
                return Gathered::Started(Box::new(stored));
            }
            let is_ticking = self.time_ahead().is_some() || self.is_due();
            let order = tokio::select! {
                order = self.runner.orders.recv() => order.unwrap_or(EventCommand::Abort),
                () = sleep(LOOK_AGAIN), if is_ticking => continue,
            };
            if let Some(gathered) = self.obey(order).await {
                return gathered;
            }
        }
    }

    /// The time that the event waits for, if that is still to come.
    fn time_ahead(&self) -> Option<ZonedDateTime> {
        let terms = &self.runner.terms;
        let rest = terms.standing.and_then(|standing| standing.rest).filter(|_| self.wait == Wait::AfterRest);
        let rested = rest.and_then(|rest| self.since.checked_add(rest).ok());
        terms.start.next_time(&self.since).max(rested).filter(|time| *time > ZonedDateTime::now())
    }

    fn is_held(&self) -> bool {
        matches!(self.wait, Wait::ForWord | Wait::AfterFailure)
    }

    fn is_due(&self) -> bool {
        let (start, present) = (&self.runner.terms.start, self.runner.roll.len());
        let is_by_terms = !self.is_held() && !self.runner.is_paused && !start.is_manual();
        present >= 2
            && (self.has_word
                || is_by_terms && present >= start.quorum.unwrap_or(2) && self.time_ahead().is_none())
    }

    fn awaited(&self) -> String {
        match self.runner.terms.start.describe(self.runner.roll.len(), self.time_ahead().as_ref()) {
            _ if self.is_held() => "the organiser's word, since the event has been played".to_owned(),
            awaited => awaited,
        }
    }

    async fn create_event(&mut self) -> Option<StoredEvent> {
        let mut plan = self.runner.terms.plan.clone();
        let unknown = self.runner.roll.put_first(&mut plan.format.top);
        if !unknown.is_empty() && !self.is_stalled {
            let order = one_line(
                &self
                    .runner
                    .roll
                    .entrants()
                    .iter()
                    .map(|entrant| &*entrant.name)
                    .collect::<Vec<_>>()
                    .join(", "),
                400,
            );
            self.runner
                .notice(format!(
                    "--top names {}, who did not enter. The order is {order}.",
                    one_line(&unknown.join(", "), 400)
                ))
                .await;
        }
        let EventRunner { terms, context, roll, .. } = &mut *self.runner;
        let (title, fingerprint) = (terms.title.clone(), terms.fingerprint.clone());
        let entrants = roll.entrants();
        match context
            .archive
            .with(move |store| store.create_event(title, &fingerprint, plan, entrants, false))
            .await
        {
            Ok(stored) => {
                terms.plan.reseed(derive_seed(&[terms.plan.seed]) >> 32);
                return Some(stored);
            }
            Err(error) if !self.is_stalled => self.runner.notice(stall_notice(&error.to_string())).await,
            Err(_) => {}
        }
        self.is_stalled = true;
        None
    }

    async fn obey(&mut self, order: EventCommand) -> Option<Gathered> {
        match order {
            EventCommand::Join(applicant) => self.admit(*applicant).await,
            EventCommand::Leave(source) => {
                let name = self.runner.roll.find(&source).map(|id| self.runner.roll.strike(id))?;
                self.announce(name, false).await;
            }
            EventCommand::Steer(Steer::Start, answer) if self.wait == Wait::AfterFailure => {
                drop(answer.send(Ok(format!("{} is resumed", self.runner.terms.title))));
                self.runner.has_word_to_resume = true;
                return Some(Gathered::Reopened);
            }
            EventCommand::Steer(steer, answer) => drop(answer.send(self.steer(steer).await)),
            EventCommand::Report(status) => drop(status.send(self.status())),
            EventCommand::Lend(name, answer) => {
                let EventRunner { roll, loans, terms, .. } = &mut *self.runner;
                drop(answer.send(roll.named(&name).ok().and_then(|id| loans.lend(roll, id, &terms.plan))));
            }
            EventCommand::Revise(terms) => {
                self.runner.terms = *terms;
                self.runner.promise(&self.runner.terms.plan);
            }
            EventCommand::Corrected(corrected) if corrected.is_void => {
                // The event may have been marked finished after the game was voided.
                let reopened =
                    self.runner.context.archive.with(move |store| store.reopen(corrected.event)).await;
                return reopened.ok().map(|()| Gathered::Reopened);
            }
            EventCommand::Corrected(_) => {}
            EventCommand::Drain => return Some(Gathered::Closed(EventEnd::Drained)),
            EventCommand::Abort => return Some(Gathered::Closed(EventEnd::Aborted)),
        }
        None
    }

    async fn admit(&mut self, applicant: Applicant) {
        let has_room = self.runner.terms.plan.format.check(Some(self.runner.roll.len().max(1) + 1)).is_ok();
        match self.runner.roll.admit(applicant, has_room) {
            Admission::New(id) => {
                if !self.is_due() {
                    let text = format!("The event is waiting for {}", self.awaited());
                    self.runner.roll.tell(id, Message::Notice { text });
                }
                self.announce(self.runner.roll.name(id).to_owned(), true).await;
            }
            Admission::NoRoom(applicant) => self.runner.roll.refuse(&applicant),
            Admission::Back(_) | Admission::Barred => {}
        }
    }

    async fn announce(&self, name: String, joined: bool) {
        let present = self.runner.roll.len();
        let awaited = self.runner.terms.start.quorum.unwrap_or(0).saturating_sub(present);
        self.runner.context.announce(Announcement::BeforeStart { name, joined, present, awaited }).await;
    }

    async fn steer(&mut self, steer: Steer) -> Answer {
        let (title, roll) = (self.runner.terms.title.clone(), &mut self.runner.roll);
        match steer {
            Steer::Start if roll.len() < 2 => {
                Err(format!("{title} needs two entrants to start, and has {}", roll.len()))
            }
            Steer::Start => {
                self.has_word = true;
                self.runner.set_paused(false).await;
                Ok(format!("{title} starts with {} entrants", self.runner.roll.len()))
            }
            Steer::Proceed => Err(format!(
                "{title} has not started; `matchhall ctl start` starts it with those who are here"
            )),
            Steer::Pause | Steer::Resume => {
                self.runner.set_paused(matches!(steer, Steer::Pause)).await;
                Ok(format!(
                    "{title} {}",
                    if self.runner.is_paused { "is paused, and will not start" } else { "goes on" }
                ))
            }
            Steer::Withdraw { name } | Steer::Kick { name } => {
                let id = roll.named(&name)?;
                roll.dismiss(id, "the organiser has taken you off the list");
                let name = roll.strike(id);
                self.announce(name.clone(), false).await;
                Ok(format!("{name} is disconnected, and its place is free"))
            }
        }
    }

    fn status(&self) -> Status {
        let state = match self.wait {
            _ if self.is_stalled => State::Stalled,
            _ if self.runner.is_paused => State::Paused,
            Wait::ForWord => State::Finished,
            _ => State::Waiting,
        };
        Status {
            id: None,
            name: self.runner.terms.title.clone(),
            game: self.runner.terms.plan.game_spec.name.to_owned(),
            state,
            awaits: (state == State::Waiting).then(|| self.awaited()),
            missing: Vec::new(),
            played: 0,
            total: 0,
            in_play: 0,
            entrants: self.runner.roll.statuses(|id| self.runner.loans.can_lend(&self.runner.roll, id)),
        }
    }
}
