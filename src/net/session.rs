//! The server's side of one client. A task owns the connection, and routes each line to its game.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval_at};
use tokio_util::task::TaskTracker;

use super::connection::Lost;
use super::lag::ConnectionHealth;
use super::listener::Arrival;
use super::peer::Peer;
use super::wire::{EARLY_RUN, Message, RunId, SLOT_LIMIT, VERSION, Welcome};
use crate::agent::connection::{AGENT_LINE_LIMIT, STDERR_LIMIT};
use crate::game::clock::TimeControl;
use crate::game::{AgentSettings, Hints};
use crate::games::GameSpec;
use crate::util::capped_log::CappedLog;
use crate::util::hall_clock::{HallClock, Moment};
use crate::util::text::{one_line, seconds};
use crate::util::threads::ChosenThread;
use crate::util::when_woken::WhenWoken;
use crate::util::{lock, secret};

const PING_EVERY: Duration = Duration::from_secs(1);
/// The most characters of a warning about an agent.
const WARNING_WIDTH: usize = 200;
const COMMAND_LIMIT: usize = 256;
/// The most lines kept from an agent while its game is not listening.
pub(super) const MAILBOX_LIMIT: usize = 256;
/// Lines never fill the last places of a mailbox, so there is always room to say that the agent has exited.
const MAILBOX_RESERVE: usize = 2;
/// This leaves room for the mark that a client adds where it has cut the text.
pub(super) const RELAYED_STDERR_LIMIT: usize = STDERR_LIMIT + 256;

/// The settings that a client is told when it is welcomed.
#[derive(Clone, PartialEq)]
pub struct SessionSettings {
    pub event: Option<String>,
    pub game_spec: &'static GameSpec,
    pub control: TimeControl,
    pub hints: Hints,
    pub agent_settings: AgentSettings,
    /// How long, in all, one game waits for a dropped link.
    pub reconnect: Duration,
    /// A briefing like those of the games, if some agents cannot play them.
    pub special_briefing: Option<String>,
}

pub(super) enum SessionCommand {
    Open(RunId, mpsc::Sender<Message>),
    Close(RunId),
    Send(Message),
    /// The task goes on with this runtime, and its socket follows.
    Move(Handle),
}

/// These must get through even when the queue of ordinary commands is full.
enum Urgent {
    Resume(Box<Arrival>),
    End(Option<Message>),
}

/// A handle on a client's session.
pub struct Session {
    pub id: String,
    pub slots: usize,
    pub(super) agent_settings: AgentSettings,
    pub(super) is_relay: bool,
    pub(super) takes_next: bool,
    pub(super) settings: SessionSettings,
    /// All timeouts for this client use this clock. It is paused while the client is missing in a general outage.
    pub hall_clock: HallClock,
    pub(super) commands: mpsc::Sender<SessionCommand>,
    pub(super) health: Arc<Mutex<ConnectionHealth>>,
    urgent: mpsc::Sender<Urgent>,
    pub(super) connected: watch::Receiver<bool>,
    /// How its agent failed before its first game, until it says something.
    pub(super) warning: watch::Sender<Option<String>>,
    last_run: AtomicU64,
    /// The number of the thread that its task was last sent to.
    thread: AtomicUsize,
}

impl Session {
    /// Welcomes a client and starts its task.
    pub fn open(
        arrival: Arrival,
        settings: SessionSettings,
        hall_clock: &HallClock,
        tasks: &TaskTracker,
    ) -> Arc<Self> {
        let (is_relay, agent_settings) = (arrival.hello.relay, arrival.hello.agent_settings.clone());
        let takes_next = is_relay && arrival.hello.takes_next;
        let slots = arrival.hello.slots.filter(|_| is_relay).unwrap_or(1).clamp(1, SLOT_LIMIT).into();
        let (commands, command_queue) = mpsc::channel(COMMAND_LIMIT + 4 * slots);
        let (urgent, urgent_queue) = mpsc::channel(4);
        // A relay counts as connected once it answers a ping, which it does only if it can run its agent.
        let (is_connected, connected) = watch::channel(!is_relay);
        let hall_clock = hall_clock.holdable();
        let health = Arc::new(Mutex::new(ConnectionHealth::new(hall_clock.now())));
        let (id, warning) = (secret(), watch::Sender::new(None));
        let welcome = Welcome {
            version: VERSION,
            session: id.clone(),
            heard: 0,
            event: settings.event.clone(),
            game: settings.game_spec.name.into(),
            clock: settings.control,
            hints: settings.hints.clone(),
            dialect: settings.agent_settings.dialect.clone(),
        };
        let task = SessionTask {
            peer: Peer::greet(arrival, &welcome),
            welcome,
            reconnect: settings.reconnect,
            hall_clock: hall_clock.clone(),
            health: health.clone(),
            is_connected,
            warning: warning.clone(),
            mailboxes: BTreeMap::new(),
            newest_run: 0,
            pinged: None,
            answered_at: hall_clock.hall_time(),
            lost_at: None,
            next_tick: Instant::now(),
            have_games_caught_up: false,
            tasks: tasks.clone(),
        };
        task.spawn(&Handle::current(), command_queue, urgent_queue);
        let last_run = AtomicU64::new(0);
        Arc::new(Self {
            id,
            slots,
            agent_settings,
            is_relay,
            takes_next,
            settings,
            hall_clock,
            commands,
            health,
            urgent,
            connected,
            warning,
            last_run,
            thread: AtomicUsize::new(0),
        })
    }

    /// Sends the task to the thread of its newest game, so that no line of that game passes between threads.
    pub(super) fn move_to(&self, thread: &ChosenThread) {
        if self.thread.load(Ordering::Relaxed) != thread.number
            && self.commands.try_send(SessionCommand::Move(thread.runtime.clone())).is_ok()
        {
            self.thread.store(thread.number, Ordering::Relaxed);
        }
    }

    /// Continues on a new connection. If the session has ended, the arrival is handed back.
    pub fn resume(&self, arrival: Box<Arrival>) -> Option<Box<Arrival>> {
        match self.urgent.try_reserve() {
            Ok(place) if self.is_relay => place.send(Urgent::Resume(arrival)),
            _ => return Some(arrival),
        }
        None
    }

    /// Whether the client is connected. It closes when the session has ended.
    pub fn presence(&self) -> watch::Receiver<bool> {
        self.connected.clone()
    }

    /// Notes that its agent could not start. The words follow "its agent".
    pub fn note_failed_start(&self, words: &str) {
        self.warning.send_replace(Some(one_line(words, WARNING_WIDTH)));
    }

    /// Waits until its agent has failed before its first game, and says how.
    pub async fn failed_start(&self) -> Option<String> {
        self.warning.subscribe().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// Only a relay is pinged, so only a relay's silence can be told from its agent's thinking.
    pub(super) fn is_in_outage(&self) -> bool {
        self.is_relay && lock(&self.health).is_in_outage(self.hall_clock.now())
    }

    /// Whether this is a relay that has only greeted, and so has no place in an event to lose.
    pub fn has_only_greeted(&self) -> bool {
        self.is_relay && !lock(&self.health).has_answered
    }

    pub(super) fn next_run(&self) -> RunId {
        self.last_run.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Without a `last` message, its client may start a new session.
    pub fn end(&self, last: Option<Message>) {
        let _already_ended = self.urgent.try_send(Urgent::End(last));
    }

    pub fn has_ended(&self) -> bool {
        self.urgent.is_closed()
    }
}

/// This frees the spare capacity too, since the text may wait in a mailbox.
fn cut(text: &mut String, limit: usize) {
    text.truncate(text.floor_char_boundary(limit));
    text.shrink_to(limit);
}

fn cap_stderr(stderr: &mut String) {
    if stderr.len() > RELAYED_STDERR_LIMIT {
        let mut log = CappedLog::new(STDERR_LIMIT);
        log.push(stderr.as_bytes());
        *stderr = log.take();
    }
}

struct SessionTask {
    peer: Peer,
    welcome: Welcome,
    reconnect: Duration,
    hall_clock: HallClock,
    health: Arc<Mutex<ConnectionHealth>>,
    is_connected: watch::Sender<bool>,
    warning: watch::Sender<Option<String>>,
    mailboxes: BTreeMap<RunId, mpsc::Sender<Message>>,
    /// A line that names no run goes to this one.
    newest_run: RunId,
    /// When the unanswered ping was sent.
    pinged: Option<Moment>,
    /// When the last ping was answered, in the hall's time.
    answered_at: Moment,
    lost_at: Option<Moment>,
    next_tick: Instant,
    /// Whether every game has had a turn to empty its mailbox since the last message to or from a game.
    have_games_caught_up: bool,
    tasks: TaskTracker,
}

impl SessionTask {
    fn spawn(
        self,
        runtime: &Handle,
        commands: mpsc::Receiver<SessionCommand>,
        urgent: mpsc::Receiver<Urgent>,
    ) {
        self.tasks.clone().spawn_on(self.run(commands, urgent), runtime);
    }

    async fn run(mut self, mut commands: mpsc::Receiver<SessionCommand>, mut urgent: mpsc::Receiver<Urgent>) {
        let (mut ticks, mut when_woken) = (interval_at(self.next_tick, PING_EVERY), WhenWoken::default());
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let last_message = loop {
            let urgent_or_tick = poll_fn(|context| {
                when_woken.poll(context, |context| match urgent.poll_recv(context) {
                    Poll::Ready(command) => Poll::Ready(Some(command.unwrap_or(Urgent::End(None)))),
                    Poll::Pending => ticks.poll_tick(context).map(|_| None),
                })
            });
            tokio::select! {
                biased;
                Some(command) = commands.recv(), if self.peer.has_room() => match command {
                    SessionCommand::Move(runtime) => return self.spawn(&runtime, commands, urgent),
                    command => self.handle(command),
                },
                command = urgent_or_tick => match command {
                    Some(Urgent::Resume(arrival)) => self.resume(*arrival),
                    Some(Urgent::End(last)) => break last,
                    None => self.tick(),
                },
                heard = self.peer.next() => match heard {
                    Ok(Message::Bye) => break None,
                    Ok(message) => self.receive(message).await,
                    Err(Lost::Violation(text)) => {
                        tracing::warn!("closed a client's connection: {text}");
                        self.note_loss(text.clone());
                        break Some(Message::Error { text });
                    }
                    Err(why) => if !self.lose_connection(&why) {
                        break None;
                    },
                },
            }
        };
        // The session counts as ended before any game can find that out.
        drop(urgent);
        // Another thread may have queued news, such as the standings, between the last look and the order to end.
        commands.close();
        while self.peer.has_room()
            && let Ok(command) = commands.try_recv()
        {
            self.handle(command);
        }
        drop(commands);
        drop(self.release_clock());
        self.mailboxes.clear();
        self.is_connected.send_replace(false);
        if let Some(last) = last_message {
            self.peer.send(last);
        }
        self.peer.close().await;
    }

    fn handle(&mut self, command: SessionCommand) {
        self.have_games_caught_up = false;
        match command {
            SessionCommand::Open(run, mailbox) => {
                self.mailboxes.insert(run, mailbox);
                self.newest_run = run;
                self.peer.send(Message::Start { run });
            }
            SessionCommand::Close(run) => {
                self.mailboxes.remove(&run);
                self.peer.send(Message::Stop { run });
            }
            SessionCommand::Send(message) => self.peer.send(message),
            SessionCommand::Move(_) => {}
        }
    }

    async fn receive(&mut self, mut message: Message) {
        let (run, room_needed) = match &mut message {
            Message::Line { run, text, .. } => {
                if text.len() > AGENT_LINE_LIMIT {
                    *text = text[..text.floor_char_boundary(AGENT_LINE_LIMIT)].into();
                }
                self.warning.send_if_modified(|warning| warning.take().is_some());
                (run.unwrap_or(self.newest_run), MAILBOX_RESERVE + 1)
            }
            Message::Status { run, stderr, .. } => {
                cap_stderr(stderr);
                (*run, 1)
            }
            Message::Exited { run: EARLY_RUN, detail, .. } => {
                let detail = if detail.is_empty() { "exited" } else { detail };
                let words = format!("{} before its first game", one_line(detail, WARNING_WIDTH));
                self.warning.send_replace(Some(words));
                return;
            }
            Message::Exited { run, detail, stderr, .. } => {
                cut(detail, AGENT_LINE_LIMIT);
                cap_stderr(stderr);
                (*run, 1)
            }
            Message::Pong { .. } => {
                if let Some(pinged) = self.pinged.take() {
                    self.note_contact(pinged);
                    self.is_connected.send_if_modified(|is_connected| !std::mem::replace(is_connected, true));
                }
                return;
            }
            _ => return,
        };
        let Some(mailbox) = self.mailboxes.get(&run) else { return };
        if mailbox.capacity() < room_needed {
            // A game that is listening empties its mailbox now. If not, the line is out of turn.
            tokio::task::yield_now().await;
            // The game may be on another thread, if the client has several at once.
            if mailbox.capacity() < room_needed && !std::mem::replace(&mut self.have_games_caught_up, true) {
                Box::pin(self.hall_clock.let_threads_catch_up()).await;
            }
        }
        if mailbox.capacity() >= room_needed {
            self.have_games_caught_up = false;
            let _game_over = mailbox.try_send(message);
        }
    }

    /// The event's runner holds the clock under the same lock, so it cannot act on what is no longer so.
    fn release_clock(&self) -> MutexGuard<'_, ConnectionHealth> {
        let health = lock(&self.health);
        self.hall_clock.release();
        health
    }

    fn note_contact(&mut self, pinged: Moment) {
        let now = self.hall_clock.hall_time();
        let silence = now - std::mem::replace(&mut self.answered_at, now);
        let mut health = self.release_clock();
        if health.contact(pinged, self.hall_clock.now()) {
            health.note(now, format!("the link answers again after {}", seconds(silence)));
        }
    }

    fn note_loss(&self, why: String) {
        let mut health = lock(&self.health);
        health.lose();
        health.note(self.hall_clock.hall_time(), why);
    }

    fn tick(&mut self) {
        self.next_tick = Instant::now() + PING_EVERY;
        let (Peer::Relay(channel), now) = (&mut self.peer, self.hall_clock.now()) else { return };
        match self.lost_at {
            Some(lost_at) if now - lost_at >= self.reconnect => self.mailboxes.clear(),
            None if self.pinged.is_none() => {
                channel.send(&Message::Ping { heard: channel.heard() });
                self.pinged = Some(now);
            }
            _ => {}
        }
    }

    /// Returns whether the session can continue without its connection.
    fn lose_connection(&mut self, why: &Lost) -> bool {
        self.note_loss(why.to_string());
        let Peer::Relay(channel) = &mut self.peer else { return false };
        channel.detach();
        self.lost_at = Some(self.hall_clock.now());
        self.is_connected.send_replace(false);
        true
    }

    fn resume(&mut self, Arrival { mut connection, peer, hello, .. }: Arrival) {
        let Peer::Relay(channel) = &mut self.peer else { return };
        let welcome = Welcome { heard: channel.heard(), ..self.welcome.clone() };
        connection.queue(&Message::Welcome(Box::new(welcome)).encode());
        channel.attach(connection, hello.heard);
        self.note_loss(format!("reconnected from {peer}"));
        (self.lost_at, self.pinged) = (None, None);
        self.is_connected.send_replace(true);
        self.tick();
    }
}
