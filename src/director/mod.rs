//! Runs an event: gathers the entrants, starts the games, stores each and only then announces it.

mod duel;
mod event;
mod gathering;
mod messages;
mod roll;
mod scribe;
mod tables;
mod terms;

use anyhow::Result;
use futures::FutureExt;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, watch};

pub use self::duel::Duel;
use self::event::Event;
use self::gathering::{Gathered, Gathering, Wait};
pub use self::messages::{Announcement, Answer, Applicant, Close, Order, State, Status, Steer};
use self::roll::Roll;
pub use self::terms::{Standing, Start, Terms};
use crate::catalog::Plan;
use crate::metrics::Metrics;
use crate::net::SessionTerms;
use crate::pulse::Pulse;
use crate::referee::Commentary;
use crate::store::{Archive, StoredEvent};
use crate::wire::Message;

const ORDER_LIMIT: usize = 64;

/// What a director works with.
#[derive(Clone)]
pub struct Venue {
    pub archive: Archive,
    pub pulse: Pulse,
    pub metrics: Metrics,
    pub announcements: mpsc::Sender<Announcement>,
}

impl Venue {
    pub async fn announce(&self, announcement: Announcement) {
        let _nobody_listens = self.announcements.send(announcement).await;
    }

    pub fn commentary(&self) -> Commentary {
        let announcements = self.announcements.clone();
        Commentary::new(move |text| match announcements.try_send(Announcement::Commentary(text)) {
            Err(TrySendError::Full(commentary)) => {
                let announcements = announcements.clone();
                Some(async move { drop(announcements.send(commentary).await) }.boxed())
            }
            _ => None,
        })
    }
}

/// How a director is reached.
#[derive(Clone)]
pub struct Desk {
    pub orders: mpsc::Sender<Order>,
    /// What its clients are promised, which changes with the plan that is played.
    pub terms: watch::Receiver<SessionTerms>,
}

pub struct Director {
    terms: Terms,
    venue: Venue,
    roll: Roll,
    orders: mpsc::Receiver<Order>,
    session_terms: watch::Sender<SessionTerms>,
}

impl Director {
    pub fn new(terms: Terms, venue: Venue) -> (Self, Desk) {
        let (sender, orders) = mpsc::channel(ORDER_LIMIT);
        let (session_terms, promised) = watch::channel(terms.for_sessions(&terms.plan));
        let director = Self { roll: Roll::new(terms.idle_limit), terms, venue, orders, session_terms };
        (director, Desk { orders: sender, terms: promised })
    }

    /// Runs the event, or what is left of it, until it ends or is stopped. A standing event's
    /// director stays for the next.
    pub async fn run(mut self) -> Result<Close> {
        let mut wait = self.first_wait().await?;
        let close = loop {
            let unfinished = if wait == Wait::AfterFailure { None } else { self.unfinished().await? };
            let is_resumed = unfinished.is_some();
            let stored = match unfinished {
                Some(stored) => stored,
                None => match Gathering::new(&mut self, wait).run().await {
                    Gathered::Started(stored) => *stored,
                    Gathered::Reopened => {
                        wait = Wait::ForWord;
                        continue;
                    }
                    Gathered::Closed(close) => break close,
                },
            };
            self.terms.fresh = false;
            self.promise(&stored.plan);
            let close = Event::open(&mut self, stored, is_resumed).await?.run().await;
            self.venue.announce(Announcement::Ended(close.clone())).await;
            wait = match close {
                Close::Finished if self.terms.repeats() => Wait::AfterRest,
                Close::Finished if self.terms.standing.is_some() => {
                    self.roll.dismiss_all(&Message::Bye);
                    Wait::ForWord
                }
                Close::Failed(why) if self.terms.standing.is_some() => {
                    tracing::error!("{}: {why}; `matchhall ctl start` tries again", self.terms.title);
                    Wait::AfterFailure
                }
                close => break close,
            };
        };
        if close == Close::Finished {
            self.roll.dismiss_all(&Message::Bye);
        } else {
            let text = "The event is not over, but the server is stopping. It resumes if the server is started again.";
            self.roll.tell_all(&Message::Notice { text: text.to_owned() });
        }
        Ok(close)
    }

    /// A standing event that has been played and does not repeat stays over through a restart.
    async fn first_wait(&self) -> Result<Wait> {
        let fingerprint = self.terms.fingerprint.clone();
        let may_be_over = self.terms.standing.is_some() && !self.terms.repeats() && !self.terms.fresh;
        let is_over =
            may_be_over && self.venue.archive.with(move |store| store.has_event(&fingerprint)).await?;
        Ok(if is_over { Wait::ForWord } else { Wait::AsAgreed })
    }

    async fn unfinished(&self) -> Result<Option<StoredEvent>> {
        let (fingerprint, fresh) = (self.terms.fingerprint.clone(), self.terms.fresh);
        Ok(if fresh {
            None
        } else {
            self.venue.archive.with(move |store| store.resume_event(&fingerprint)).await?
        })
    }

    /// Clients whose terms no longer hold are let go, and come back under the new ones.
    fn promise(&self, plan: &Plan) {
        let terms = self.terms.for_sessions(plan);
        self.session_terms.send_if_modified(|promised| std::mem::replace(promised, terms.clone()) != terms);
    }

    async fn notice(&self, text: String) {
        self.venue.announce(Announcement::Notice(text)).await;
    }
}
