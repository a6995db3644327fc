//! The server: it runs several events behind one port, and passes the organiser's commands to them.

mod admission;
mod amending;
pub mod control;
mod deadline;
mod guesses;
mod handshake;
mod keyring;
mod page_events;
mod page_tokens;
mod port;
mod prune;
mod roster;
mod roster_columns;
#[cfg(test)]
mod simulation;
mod steering;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{sleep, timeout};
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use self::admission::ClientAdmission;
pub use self::admission::Directory;
use self::control::{Asking, Command, Reply, Request};
pub use self::deadline::parse_deadline;
pub use self::page_events::{EventForm, MakeEvent};
pub use self::page_tokens::{PageTokens, TOKEN_FILE, is_same_secret};
pub use self::port::{ServerPort, Tls};
pub use self::roster::{MEMBER_PATH, Member, Roster};
pub use self::roster_columns::is_roster_heading;
use self::steering::steer;
pub use self::steering::{serve_local_commands, steer_stored};
use super::event::{
    Answer, EventCommand, EventContext, EventEnd, EventHandle, EventRunner, EventSettings, OrganiserCommand,
};
use crate::net::listener::Listener;
use crate::store::SharedStore;
use crate::util::hall_clock::HallClock;

/// How long the server waits for its last messages to reach the clients.
const LAST_MESSAGES_TIMEOUT: Duration = Duration::from_secs(3);
/// How long the answer to `stop` is given to leave, when there is no event to wait for.
const LAST_ANSWER_TIME: Duration = Duration::from_millis(50);
/// As much stack as the main thread has. TOML can nest 6,400 deep, which would overflow a smaller stack.
const READER_STACK: usize = 8 << 20;

/// A server's events and its roster. It can be read again while the server runs.
pub struct ServerConfig {
    pub events: Vec<EventSettings>,
    pub roster: Option<Roster>,
    /// A hash of the files that it was read from, if any.
    pub source: Option<String>,
}

/// The services that a server uses.
pub struct ServerContext {
    pub store: SharedStore,
    pub hall_clock: HallClock,
    /// The web page's port, and its passes for the clients.
    pub page: Option<(u16, PageTokens)>,
    /// Makes the context of the event with these settings.
    pub context_for: Box<dyn Fn(&EventSettings) -> EventContext + Send>,
    /// Reads the config again. It may block.
    pub reread: Arc<dyn Fn() -> Result<ServerConfig> + Send + Sync>,
    pub make_event: MakeEvent,
}

#[derive(Clone)]
struct RunnerEntry {
    name: String,
    fingerprint: String,
    handle: EventHandle,
}

pub struct Server {
    context: ServerContext,
    directory: watch::Sender<Directory>,
    /// Every runner that is still running, even if its event has been removed from the config.
    entries: Vec<RunnerEntry>,
    runners: JoinSet<Result<EventEnd>>,
    /// Answers that wait for a runner or for the store. They run apart, so that the next command does not wait.
    answers: JoinSet<()>,
    is_stopping: bool,
    /// The fingerprint of the event on the command line. It is empty for a server that stays on without one.
    home: String,
    /// That of the config in use.
    source: Option<String>,
}

impl Server {
    pub fn new(context: ServerContext) -> Self {
        let (directory, entries, runners, answers) = Default::default();
        Self {
            context,
            directory,
            entries,
            runners,
            answers,
            is_stopping: false,
            home: String::new(),
            source: None,
        }
    }

    pub fn directory(&self) -> watch::Receiver<Directory> {
        self.directory.subscribe()
    }

    /// Serves until every event has ended or been stopped.
    pub async fn run(
        mut self,
        config: ServerConfig,
        listener: impl Listener,
        mut requests: mpsc::Receiver<Asking>,
    ) -> Result<EventEnd> {
        let own = config.events.iter().find(|settings| settings.always_on.is_none());
        self.home = own.map(|settings| settings.fingerprint.clone()).unwrap_or_default();
        self.adopt(config).map_err(|why| anyhow!(why))?;
        self.restore_page_events().await?;
        let session_tasks = TaskTracker::new();
        let admission = ClientAdmission::new(
            self.directory.subscribe(),
            self.context.hall_clock.clone(),
            session_tasks.clone(),
        );
        let admission = AbortOnDropHandle::new(tokio::spawn(admission.run(listener)));
        let mut close = Ok(EventEnd::Drained);
        while !self.runners.is_empty() || self.home.is_empty() && !self.is_stopping {
            tokio::select! {
                Some(ended) = self.runners.join_next() => match ended.map_err(anyhow::Error::from).flatten() {
                    Err(error) => {
                        self.stop(|| EventCommand::Drain);
                        close = Err(error);
                    }
                    ended => close = close.and(ended),
                },
                Some((request, reply)) = requests.recv() => self.answer(request, reply).await,
                Some(_) = self.answers.join_next() => {}
                else => break,
            }
        }
        let is_idle = self.entries.iter().all(|entry| entry.handle.is_over()) && self.is_stopping;
        drop((admission, self));
        if is_idle {
            sleep(LAST_ANSWER_TIME).await;
        }
        session_tasks.close();
        let _slow_clients_miss_the_end = timeout(LAST_MESSAGES_TIMEOUT, session_tasks.wait()).await;
        close
    }

    /// Opens the events that are new, revises those that stay, and drains those that have gone.
    fn adopt(&mut self, ServerConfig { events, roster, source }: ServerConfig) -> Answer {
        self.entries.retain(|entry| !entry.handle.commands.is_closed());
        let mut old = self.directory.borrow().events.clone();
        let is_draining =
            |name: &String| !old.contains_key(name) && self.entries.iter().any(|entry| entry.name == *name);
        if let Some(settings) = events.iter().find(|settings| is_draining(&settings.title)) {
            return Err(format!(
                "{} was removed and is still finishing its games; reload again later",
                settings.title
            ));
        }
        let is_taken = |name: &String| old.get(name).is_some_and(|handle| handle.is_from_page);
        if let Some(EventSettings { title, .. }) = events.iter().find(|settings| is_taken(&settings.title)) {
            return Err(format!(
                "an event named {title} was made on the page; remove or rename one of the two"
            ));
        }
        let mut directory = Directory {
            roster: roster.map(Arc::new),
            page: self.context.page.clone(),
            ..Directory::default()
        };
        for settings in events {
            let (name, arena) = (settings.title.clone(), settings.arena);
            let mut handle = match old.remove(&name) {
                Some(handle) if settings.always_on.is_none() => handle,
                Some(handle) => {
                    self.send(
                        &handle,
                        EventCommand::Revise(Box::new(EventSettings { fresh: false, ..settings })),
                    );
                    handle
                }
                None => self.open(settings),
            };
            handle.arena = arena;
            directory.events.insert(name, handle);
        }
        directory.events.extend(old.extract_if(.., |_, handle| handle.is_from_page));
        for handle in old.values() {
            self.send(handle, EventCommand::Drain);
        }
        let names: Vec<_> = directory.events.keys().map(String::as_str).collect();
        let is_same = std::mem::replace(&mut self.source, source) == self.source;
        let what =
            if is_same { "reloaded, and found no change in the config or the roster" } else { "reloaded" };
        let done = format!(
            "{what}; the events are {}",
            if names.is_empty() { "none".to_owned() } else { names.join(", ") }
        );
        self.directory.send_replace(directory);
        Ok(done)
    }

    /// Starts the runner of a new event.
    fn open(&mut self, settings: EventSettings) -> EventHandle {
        let (name, fingerprint) = (settings.title.clone(), settings.fingerprint.clone());
        let context = (self.context.context_for)(&settings);
        let (runner, handle) = EventRunner::new(settings, context);
        self.runners.spawn(runner.run());
        self.entries.push(RunnerEntry { name, fingerprint, handle: handle.clone() });
        handle
    }

    fn send(&mut self, handle: &EventHandle, order: EventCommand) {
        let commands = handle.commands.clone();
        self.answers.spawn(async move { drop(commands.send(order).await) });
    }

    fn stop(&mut self, order: fn() -> EventCommand) {
        self.is_stopping = true;
        for RunnerEntry { handle, .. } in self.entries.clone() {
            self.send(&handle, order());
        }
    }

    async fn answer(&mut self, request: Request, reply: oneshot::Sender<Reply>) {
        let answer = match request.command {
            Command::Reload | Command::Create(_) if self.is_stopping => {
                Err("the server is stopping".to_owned())
            }
            Command::Drain if self.is_stopping => Err("the server is stopping already".to_owned()),
            Command::Drain | Command::Stop if let Err(why) = self.check_is_only_event(&request) => Err(why),
            Command::Reload => self.reload().await,
            Command::Create(form) => self.create(*form).await,
            Command::Remove => self.remove(request.event).await,
            Command::Drain => {
                self.stop(|| EventCommand::Drain);
                Ok("the server stops once the games in play are stored".to_owned())
            }
            Command::Stop => {
                self.stop(|| EventCommand::Abort);
                Ok("the server is stopping".to_owned())
            }
            _ => {
                let (chosen, store) = (self.chosen(&request), self.context.store.clone());
                return self.later(reply, steer(request, chosen, store, self.entries.clone()));
            }
        };
        drop(reply.send(answer.map_or_else(Reply::Error, Reply::Done)));
    }

    /// A command that stops the whole server may name an event only if there is no other.
    fn check_is_only_event(&self, request: &Request) -> Result<(), String> {
        let (Some(name), directory) = (&request.event, self.directory.borrow()) else { return Ok(()) };
        directory.event(Some(name))?;
        if directory.events.len() > 1 {
            return Err(
                "this would stop the server's other events too, so nothing has changed; leave out --event \
                        to stop them all, or `pause` this one"
                    .to_owned(),
            );
        }
        Ok(())
    }

    /// The events that a request is meant for.
    fn chosen(&self, Request { event, command, .. }: &Request) -> Result<Vec<EventHandle>, String> {
        let directory = self.directory.borrow();
        match command {
            Command::Status
            | Command::OrganiserCommand(OrganiserCommand::Pause | OrganiserCommand::Resume)
                if event.is_none() =>
            {
                Ok(directory.events.values().cloned().collect())
            }
            _ => directory.event(event.as_deref()).map(|handle| vec![handle.clone()]),
        }
    }

    fn later(&mut self, reply: oneshot::Sender<Reply>, work: impl Future<Output = Reply> + Send + 'static) {
        self.answers.spawn(async move { drop(reply.send(work.await)) });
    }

    async fn reload(&mut self) -> Answer {
        if self.source.is_none() {
            return Err(
                "nothing was reloaded, since this server has neither a config file nor a roster".to_owned()
            );
        }
        let reread = self.context.reread.clone();
        let reader = std::thread::Builder::new().stack_size(READER_STACK).spawn(move || reread());
        let reader = reader.map_err(|error| error.to_string())?;
        let config = spawn_blocking(|| reader.join().ok()).await.ok().flatten().ok_or("the reload failed")?;
        self.adopt(config.map_err(|error| format!("{error}; nothing has changed"))?)
    }
}
