//! The server: a director for each event behind one port, and the organiser's commands to them.

pub mod control;
mod entrance;
mod guesses;
mod handshake;
mod keyring;
mod lobby;
mod passes;
mod roster;
#[cfg(test)]
mod simulation;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
pub use entrance::{Entrance, Tls};
use futures::future::join_all;
pub use lobby::Directory;
pub use passes::{Passes, TOKEN_FILE, is_same_secret};
pub use roster::Roster;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::timeout;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use self::control::{Asking, Command, Reply, Request, Upkeep};
use self::lobby::Lobby;
use crate::director::{Answer, Close, Desk, Director, Order, Steer, Terms, Venue};
use crate::net::door::Listener;
use crate::pulse::Pulse;
use crate::store::Archive;

/// How long the server stays for its clients to hear the end.
const LONGEST_FAREWELL: Duration = Duration::from_secs(3);
/// As much as the main thread has. Dotted keys in nested tables take TOML 6,400 deep, which overflows less.
const READER_STACK: usize = 8 << 20;

/// What a server offers. It can be read again while the server runs.
pub struct Programme {
    pub events: Vec<Terms>,
    pub roster: Option<Roster>,
}

/// What a server is given to work with.
pub struct Premises {
    pub archive: Archive,
    pub pulse: Pulse,
    /// The web page's port, and its passes for the clients.
    pub page: Option<(u16, Passes)>,
    /// Makes the venue of the event with these terms.
    pub venue_for: Box<dyn Fn(&Terms) -> Venue + Send>,
    /// Reads the programme again. It may block.
    pub reread: Arc<dyn Fn() -> Result<Programme> + Send + Sync>,
}

#[derive(Clone)]
struct Post {
    name: String,
    fingerprint: String,
    desk: Desk,
}

pub struct Server {
    premises: Premises,
    directory: watch::Sender<Directory>,
    /// Every director that is still at work, even if its event has left the programme.
    posts: Vec<Post>,
    directors: JoinSet<Result<Close>>,
    /// Answers that wait for a director or the store, so that the next command need not.
    errands: JoinSet<()>,
    is_stopping: bool,
}

impl Server {
    pub fn new(premises: Premises) -> Self {
        let (directory, posts, directors, errands) = Default::default();
        Self { premises, directory, posts, directors, errands, is_stopping: false }
    }

    pub fn directory(&self) -> watch::Receiver<Directory> {
        self.directory.subscribe()
    }

    /// Serves until every event has ended or been stopped.
    pub async fn run(
        mut self,
        programme: Programme,
        listener: impl Listener,
        mut requests: mpsc::Receiver<Asking>,
    ) -> Result<Close> {
        self.adopt(programme).map_err(|why| anyhow!(why))?;
        let farewells = TaskTracker::new();
        let lobby = Lobby::new(self.directory.subscribe(), self.premises.pulse.clone(), farewells.clone());
        let lobby = AbortOnDropHandle::new(tokio::spawn(lobby.run(listener)));
        let mut close = Ok(Close::Drained);
        loop {
            tokio::select! {
                ended = self.directors.join_next() => match ended.map(|ended| ended?) {
                    None => break,
                    Some(Err(error)) => {
                        self.stop(|| Order::Drain);
                        close = Err(error);
                    }
                    Some(ended) => close = close.and(ended),
                },
                Some((request, reply)) = requests.recv() => self.answer(request, reply).await,
                Some(_) = self.errands.join_next() => {}
            }
        }
        drop((lobby, self));
        farewells.close();
        let _slow_clients_miss_the_end = timeout(LONGEST_FAREWELL, farewells.wait()).await;
        close
    }

    /// Opens the events that are new, revises those that stay, and drains those that have gone.
    fn adopt(&mut self, Programme { events, roster }: Programme) -> Answer {
        self.posts.retain(|post| !post.desk.orders.is_closed());
        let mut old = self.directory.borrow().events.clone();
        let is_draining =
            |name: &String| !old.contains_key(name) && self.posts.iter().any(|post| post.name == *name);
        if let Some(terms) = events.iter().find(|terms| is_draining(&terms.title)) {
            return Err(format!(
                "{} was removed and is still finishing its games; reload again later",
                terms.title
            ));
        }
        let mut directory = Directory {
            roster: roster.map(Arc::new),
            page: self.premises.page.clone(),
            ..Directory::default()
        };
        for terms in events {
            let name = terms.title.clone();
            let desk = match old.remove(&name) {
                Some(desk) if terms.standing.is_none() => desk,
                Some(desk) => {
                    self.send(&desk, Order::Revise(Box::new(Terms { fresh: false, ..terms })));
                    desk
                }
                None => {
                    let (fingerprint, venue) = (terms.fingerprint.clone(), (self.premises.venue_for)(&terms));
                    let (director, desk) = Director::new(terms, venue);
                    self.directors.spawn(director.run());
                    self.posts.push(Post { name: name.clone(), fingerprint, desk: desk.clone() });
                    desk
                }
            };
            directory.events.insert(name, desk);
        }
        for desk in old.values() {
            self.send(desk, Order::Drain);
        }
        let names: Vec<_> = directory.events.keys().map(String::as_str).collect();
        let done = format!("reloaded; the events are {}", names.join(", "));
        self.directory.send_replace(directory);
        Ok(done)
    }

    fn send(&mut self, desk: &Desk, order: Order) {
        let orders = desk.orders.clone();
        self.errands.spawn(async move { drop(orders.send(order).await) });
    }

    fn stop(&mut self, order: fn() -> Order) {
        self.is_stopping = true;
        for Post { desk, .. } in self.posts.clone() {
            self.send(&desk, order());
        }
    }

    async fn answer(&mut self, Request { event, command }: Request, reply: oneshot::Sender<Reply>) {
        let directory = self.directory.borrow().clone();
        let is_for_all = event.is_none()
            && matches!(command, Command::Status | Command::Steer(Steer::Pause | Steer::Resume));
        let chosen = if is_for_all {
            Ok(directory.events.values().cloned().collect())
        } else {
            directory.event(event.as_deref()).map(|desk| vec![desk.clone()])
        };
        let answer = match (command, chosen) {
            (Command::Status, Ok(desks)) => return self.later(reply, status(desks)),
            (Command::Steer(steer), Ok(desks)) => return self.later(reply, steer_each(desks, steer)),
            (Command::Status | Command::Steer(_), Err(why)) => Err(why),
            (Command::Upkeep(upkeep), _) => {
                return self.later(reply, keep_up(upkeep, self.premises.archive.clone(), self.posts.clone()));
            }
            (Command::Reload, _) if self.is_stopping => Err("the server is stopping".to_owned()),
            (Command::Reload, _) => self.reload().await,
            (Command::Drain, _) => {
                self.stop(|| Order::Drain);
                Ok("the server stops once the games in play are stored".to_owned())
            }
            (Command::Stop, _) => {
                self.stop(|| Order::Abort);
                Ok("the server is stopping".to_owned())
            }
        };
        drop(reply.send(answer.map_or_else(Reply::Error, Reply::Done)));
    }

    fn later(&mut self, reply: oneshot::Sender<Reply>, work: impl Future<Output = Reply> + Send + 'static) {
        self.errands.spawn(async move { drop(reply.send(work.await)) });
    }

    async fn reload(&mut self) -> Answer {
        let reread = self.premises.reread.clone();
        let reader = std::thread::Builder::new().stack_size(READER_STACK).spawn(move || reread());
        let reader = reader.map_err(|error| error.to_string())?;
        let programme =
            spawn_blocking(|| reader.join().ok()).await.ok().flatten().ok_or("the reload failed")?;
        self.adopt(programme.map_err(|error| format!("{error}; nothing has changed"))?)
    }
}

/// Takes the organiser's commands to one director that has no server.
pub async fn steer_alone(terms: Terms, desk: Desk, archive: Archive, mut requests: mpsc::Receiver<Asking>) {
    let posts = vec![Post { name: terms.title, fingerprint: terms.fingerprint, desk: desk.clone() }];
    while let Some((Request { command, .. }, reply)) = requests.recv().await {
        let stop = async |order| {
            drop(desk.orders.send(order).await);
            Reply::Done("the event is stopping".to_owned())
        };
        drop(reply.send(match command {
            Command::Status => status(vec![desk.clone()]).await,
            Command::Steer(steer) => steer_each(vec![desk.clone()], steer).await,
            Command::Upkeep(upkeep) => keep_up(upkeep, archive.clone(), posts.clone()).await,
            Command::Reload => Reply::Error("a local event has nothing to reload".to_owned()),
            Command::Drain => stop(Order::Drain).await,
            Command::Stop => stop(Order::Abort).await,
        }));
    }
}

async fn status(desks: Vec<Desk>) -> Reply {
    Reply::Events(
        join_all(desks.iter().map(|desk| desk.ask(Order::Report))).await.into_iter().flatten().collect(),
    )
}

async fn steer_each(desks: Vec<Desk>, steer: Steer) -> Reply {
    let answers =
        join_all(desks.iter().map(|desk| desk.ask(|answer| Order::Steer(steer.clone(), answer)))).await;
    let answers =
        answers.into_iter().map(|answer| answer.unwrap_or_else(|| Err("the event has ended".to_owned())));
    answers.collect::<Result<Vec<_>, _>>().map_or_else(Reply::Error, |done| Reply::Done(done.join("\n")))
}

async fn keep_up(upkeep: Upkeep, archive: Archive, posts: Vec<Post>) -> Reply {
    match upkeep.perform(&archive).await {
        Ok((done, corrected)) => {
            if let Some(corrected) = corrected
                && let Some(Post { desk, .. }) =
                    posts.iter().rfind(|post| post.fingerprint == corrected.fingerprint)
            {
                let _the_store_has_it = desk.orders.send(Order::Corrected(corrected)).await;
            }
            Reply::Done(done)
        }
        Err(error) => Reply::Error(error.to_string()),
    }
}
