//! An event before its start: entrants come and go until it is time.

use std::time::{Duration, SystemTime};

use jiff::ZonedDateTime;
use tokio::time::sleep;

use super::roll::Admission;
use super::scribe::stall_notice;
use super::{Announcement, Answer, Applicant, Close, Director, Order, State, Status, Steer};
use crate::base::chance::derive_seed;
use crate::base::text::one_line;
use crate::store::StoredEvent;
use crate::wire::Message;

/// The wall clock can jump, and a full disk can be emptied, so both are looked at this often.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// What comes before the next start, besides what the terms ask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Nothing. A set time counts if it is later than this.
    AsAgreedSince(SystemTime),
    AfterRest,
    /// The event is over, unless the organiser starts it again.
    ForWord,
    /// The event is unfinished, and resumes on the organiser's word.
    AfterFailure,
}

pub enum Gathered {
    Started(Box<StoredEvent>),
    /// An earlier event has games to play after all.
    Reopened,
    Closed(Close),
}

pub struct Gathering<'a> {
    director: &'a mut Director,
    wait: Wait,
    since: ZonedDateTime,
    has_word: bool,
    is_stalled: bool,
}

impl<'a> Gathering<'a> {
    pub fn new(director: &'a mut Director, wait: Wait) -> Self {
        let since = match wait {
            Wait::AsAgreedSince(time) => time.try_into().ok(),
            _ => None,
        };
        Self {
            director,
            wait,
            since: since.unwrap_or_else(ZonedDateTime::now),

            has_word: false,
            is_stalled: false,
        }
    }

    pub async fn run(mut self) -> Gathered {
        self.director.promise(&self.director.terms.plan);
        for applicant in self.director.roll.disband() {
            self.admit(applicant).await;
        }
        loop {
            self.director.venue.metrics.observe(
                &self.director.terms.title,
                0,
                self.director.roll.len(),
                self.is_stalled,
            );
            if self.is_due()
                && let Some(stored) = self.create_event().await
            {
                return Gathered::Started(Box::new(stored));
            }
            let is_ticking = self.time_ahead().is_some() || self.is_due();
            let order = tokio::select! {
                order = self.director.orders.recv() => order.unwrap_or(Order::Abort),
                () = sleep(LOOK_AGAIN), if is_ticking => continue,
            };
            if let Some(gathered) = self.obey(order).await {
                return gathered;
            }
        }
    }

    /// The time that the event waits for, if that is still to come.
    fn time_ahead(&self) -> Option<ZonedDateTime> {
        let terms = &self.director.terms;
        let rest = terms.standing.and_then(|standing| standing.rest).filter(|_| self.wait == Wait::AfterRest);
        let rested = rest.and_then(|rest| self.since.checked_add(rest).ok());
        terms.start.next_time(&self.since).max(rested).filter(|time| *time > ZonedDateTime::now())
    }

    fn is_held(&self) -> bool {
        matches!(self.wait, Wait::ForWord | Wait::AfterFailure)
    }

    fn is_due(&self) -> bool {
        let (start, present) = (&self.director.terms.start, self.director.roll.len());
        let is_by_terms = !self.is_held() && !self.director.is_paused && !start.is_manual();
        present >= 2
            && (self.has_word
                || is_by_terms && present >= start.quorum.unwrap_or(2) && self.time_ahead().is_none())
    }

    fn awaited(&self) -> String {
        match self.director.terms.start.describe(self.director.roll.len(), self.time_ahead().as_ref()) {
            _ if self.is_held() => "the organiser's word, since the event has been played".to_owned(),
            awaited => awaited,
        }
    }

    async fn create_event(&mut self) -> Option<StoredEvent> {
        let mut plan = self.director.terms.plan.clone();
        let unknown = self.director.roll.put_first(&mut plan.format.top);
        if !unknown.is_empty() && !self.is_stalled {
            let order = one_line(
                &self
                    .director
                    .roll
                    .entrants()
                    .iter()
                    .map(|entrant| &*entrant.name)
                    .collect::<Vec<_>>()
                    .join(", "),
                400,
            );
            self.director
                .notice(format!(
                    "--top names {}, who did not enter. The order is {order}.",
                    one_line(&unknown.join(", "), 400)
                ))
                .await;
        }
        let Director { terms, venue, roll, .. } = &mut *self.director;
        let (title, fingerprint) = (terms.title.clone(), terms.fingerprint.clone());
        let entrants = roll.entrants();
        match venue
            .archive
            .with(move |store| store.create_event(title, &fingerprint, plan, entrants, false))
            .await
        {
            Ok(stored) => {
                terms.plan.reseed(derive_seed(&[terms.plan.seed]) >> 32);
                return Some(stored);
            }
            Err(error) if !self.is_stalled => self.director.notice(stall_notice(&error.to_string())).await,
            Err(_) => {}
        }
        self.is_stalled = true;
        None
    }

    async fn obey(&mut self, order: Order) -> Option<Gathered> {
        match order {
            Order::Join(applicant) => self.admit(*applicant).await,
            Order::Leave(source) => {
                let name = self.director.roll.find(&source).map(|id| self.director.roll.strike(id))?;
                self.announce(name, false).await;
            }
            Order::Steer(Steer::Start, answer) if self.wait == Wait::AfterFailure => {
                drop(answer.send(Ok(format!("{} is resumed", self.director.terms.title))));
                self.director.has_word_to_resume = true;
                return Some(Gathered::Reopened);
            }
            Order::Steer(steer, answer) => drop(answer.send(self.steer(steer).await)),
            Order::Report(status) => drop(status.send(self.status())),
            Order::Lend(name, answer) => {
                let Director { roll, loans, terms, .. } = &mut *self.director;
                drop(answer.send(roll.named(&name).ok().and_then(|id| loans.lend(roll, id, &terms.plan))));
            }
            Order::Revise(terms) => {
                self.director.terms = *terms;
                self.director.promise(&self.director.terms.plan);
            }
            Order::Corrected(corrected) if corrected.is_void => {
                // The event may have been marked finished after the game was voided.
                let reopened =
                    self.director.venue.archive.with(move |store| store.reopen(corrected.event)).await;
                return reopened.ok().map(|()| Gathered::Reopened);
            }
            Order::Corrected(_) => {}
            Order::Drain => return Some(Gathered::Closed(Close::Drained)),
            Order::Abort => return Some(Gathered::Closed(Close::Aborted)),
        }
        None
    }

    async fn admit(&mut self, applicant: Applicant) {
        let has_room =
            self.director.terms.plan.format.check(Some(self.director.roll.len().max(1) + 1)).is_ok();
        match self.director.roll.admit(applicant, has_room) {
            Admission::New(id) => {
                if !self.is_due() {
                    let text = format!("The event is waiting for {}", self.awaited());
                    self.director.roll.tell(id, Message::Notice { text });
                }
                self.announce(self.director.roll.name(id).to_owned(), true).await;
            }
            Admission::NoRoom(applicant) => self.director.roll.refuse(&applicant),
            Admission::Back(_) | Admission::Barred => {}
        }
    }

    async fn announce(&self, name: String, joined: bool) {
        let present = self.director.roll.len();
        let awaited = self.director.terms.start.quorum.unwrap_or(0).saturating_sub(present);
        self.director.venue.announce(Announcement::Gathering { name, joined, present, awaited }).await;
    }

    async fn steer(&mut self, steer: Steer) -> Answer {
        let (title, roll) = (self.director.terms.title.clone(), &mut self.director.roll);
        match steer {
            Steer::Start if roll.len() < 2 => {
                Err(format!("{title} needs two entrants to start, and has {}", roll.len()))
            }
            Steer::Start => {
                self.has_word = true;
                self.director.set_paused(false).await;
                Ok(format!("{title} starts with {} entrants", self.director.roll.len()))
            }
            Steer::Proceed => Err(format!(
                "{title} has not started; `matchhall ctl start` starts it with those who are here"
            )),
            Steer::Pause | Steer::Resume => {
                self.director.set_paused(matches!(steer, Steer::Pause)).await;
                Ok(format!(
                    "{title} {}",
                    if self.director.is_paused { "is paused, and will not start" } else { "goes on" }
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
            _ if self.director.is_paused => State::Paused,
            Wait::ForWord => State::Finished,
            _ => State::Waiting,
        };
        Status {
            id: None,
            name: self.director.terms.title.clone(),
            game: self.director.terms.plan.kind.name.to_owned(),
            state,
            awaits: (state == State::Waiting).then(|| self.awaited()),
            missing: Vec::new(),
            played: 0,
            total: 0,
            in_play: 0,
            entrants: self.director.roll.statuses(|id| self.director.loans.can_lend(&self.director.roll, id)),
        }
    }
}
