//! Runs an event: gathers the entrants, starts the games, stores each and only then announces it.

mod duel;
mod event;
mod roll;
mod scribe;
mod tables;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::FutureExt;
use tokio::sync::mpsc;

pub use self::duel::Duel;
use self::event::Event;
use self::roll::{Admission, Roll};
use crate::catalog::Plan;
use crate::link::Source;
use crate::pulse::Pulse;
use crate::referee::{Agent, Commentary};
use crate::store::{Archive, StoredEvent};
use crate::tournament::{Record, Standings};
use crate::wire::Message;

/// What an event is, and how it is run.
pub struct Terms {
    pub title: String,
    /// Tells this event from others, so that it can be resumed.
    pub fingerprint: String,
    pub plan: Plan,
    /// Start anew although the event lies unfinished in the store.
    pub fresh: bool,
    /// It starts when so many have joined.
    pub quorum: usize,
    /// The most games at once.
    pub jobs: usize,
    /// The most agents kept running between games.
    pub idle_limit: usize,
    /// How long an entrant who is away is waited for.
    pub absence: Duration,
    pub verbose: bool,
}

/// Someone who wants to play, or is back.
pub struct Applicant {
    pub name: String,
    /// What the entrant is known again by.
    pub key: Option<String>,
    pub origin: String,
    /// How many games it can play at once.
    pub slots: usize,
    pub source: Arc<dyn Source>,
    /// An agent that is already running, because it was asked its name.
    pub agent: Option<Agent>,
}

pub enum Order {
    Join(Box<Applicant>),
    Leave(Arc<dyn Source>),
    /// Finish the games in play and start no more.
    Drain,
    /// Drop the games in play. They are played again when the event resumes.
    Abort,
}

pub enum Announcement {
    /// Someone joined or left before the start.
    Gathering {
        name: String,
        joined: bool,
        present: usize,
        awaited: usize,
    },
    Started {
        event: Box<StoredEvent>,
        standings: Box<Standings>,
        total: u64,
        is_resumed: bool,
    },
    /// A game has been stored.
    Game(Box<Record>),
    Notice(String),
    Commentary(String),
    Ended(Close),
}

/// How an event's run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Close {
    Finished,
    Drained,
    Aborted,
    Failed(String),
}

/// What a director works with.
#[derive(Clone)]
pub struct Venue {
    pub archive: Archive,
    pub pulse: Pulse,
    pub announcements: mpsc::Sender<Announcement>,
}

impl Venue {
    pub async fn announce(&self, announcement: Announcement) {
        let _nobody_listens = self.announcements.send(announcement).await;
    }

    pub fn commentary(&self) -> Commentary {
        let venue = self.clone();
        Commentary::new(move |text| {
            let venue = venue.clone();
            async move { venue.announce(Announcement::Commentary(text)).await }.boxed()
        })
    }
}

/// Runs the event, or what is left of it, until it ends or is stopped.
pub async fn direct(terms: Terms, venue: Venue, mut orders: mpsc::Receiver<Order>) -> Result<Close> {
    let (fingerprint, fresh) = (terms.fingerprint.clone(), terms.fresh);
    let unfinished =
        venue.archive.with(move |store| store.open_event(&fingerprint)).await?.filter(|_| !fresh);
    let mut roll = Roll::new(terms.idle_limit);
    let is_resumed = unfinished.is_some();
    let stored = match unfinished {
        Some(stored) => {
            venue.archive.with(move |store| store.touch(stored.id)).await?;
            roll.expect(&stored.entrants);
            stored
        }
        None => {
            if let Some(close) = gather(&terms, &venue, &mut roll, &mut orders).await {
                return Ok(close);
            }
            let (title, fingerprint) = (terms.title.clone(), terms.fingerprint.clone());
            let (plan, entrants) = (terms.plan.clone(), roll.entrants());
            venue.archive.with(move |store| store.create_event(title, &fingerprint, plan, entrants)).await?
        }
    };
    let close = Event::open(stored, is_resumed, &terms, &venue, &mut roll).await?.run(&mut orders).await;
    venue.announce(Announcement::Ended(close.clone())).await;
    if close == Close::Finished {
        roll.sources().for_each(|source| source.dismiss(Message::Bye));
    } else {
        let text =
            "The event is not over, but the server is stopping. It resumes if the server is started again.";
        roll.sources().for_each(|source| source.tell(Message::Notice { text: text.to_owned() }));
    }
    Ok(close)
}

/// Waits for the quorum. Returns how the event ends if it is stopped before then.
async fn gather(
    terms: &Terms,
    venue: &Venue,
    roll: &mut Roll,
    orders: &mut mpsc::Receiver<Order>,
) -> Option<Close> {
    while roll.len() < terms.quorum {
        let (name, joined) = match orders.recv().await {
            Some(Order::Join(applicant)) => match roll.admit(*applicant, true) {
                Admission::New(id) => (roll.name(id).to_owned(), true),
                Admission::Back(_) | Admission::Refused => continue,
            },
            Some(Order::Leave(source)) => match roll.find(&source) {
                Some(id) => (roll.strike(id), false),
                None => continue,
            },
            Some(Order::Drain) => return Some(Close::Drained),
            Some(Order::Abort) | None => return Some(Close::Aborted),
        };
        let (present, awaited) = (roll.len(), terms.quorum - roll.len());
        if awaited > 0 && joined {
            let text = format!("{present} of {} have joined; waiting for {awaited} more", terms.quorum);
            roll.tell(present - 1, Message::Notice { text });
        }
        venue.announce(Announcement::Gathering { name, joined, present, awaited }).await;
    }
    None
}
