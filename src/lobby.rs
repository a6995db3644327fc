//! Takes clients from the door to the director: opens or resumes their sessions and learns their names.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::task::TaskTracker;

use crate::base::digest;
use crate::base::text::clean_name;
use crate::catalog::Kind;
use crate::director::{Applicant, Order};
use crate::link::Source;
use crate::net::door::{self, Arrival, Listener};
use crate::net::{Session, SessionTerms};
use crate::pulse::Pulse;
use crate::referee::{Agent, Fault, Transcript};
use crate::wire::{Hello, Message};

/// The most clients at once.
const SESSION_LIMIT: usize = 16_384;
/// How long a session outlasts the wait for its link. Later, the client starts a new one.
const SESSION_AFTERLIFE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Lobby {
    pub kind: &'static Kind,
    pub terms: SessionTerms,
    pub orders: mpsc::Sender<Order>,
    pub pulse: Pulse,
    /// Tasks that have last words to deliver before the server exits.
    pub farewells: TaskTracker,
}

impl Lobby {
    pub async fn run(self, listener: impl Listener) {
        let (arriving, mut arrivals) = mpsc::channel(64);
        let mut sessions = HashMap::<String, Arc<Session>>::new();
        let mut attendants = JoinSet::new();
        let door = door::run(listener, arriving);
        let desk = async {
            loop {
                tokio::select! {
                    Some(arrival) = arrivals.recv() => self.receive(arrival, &mut sessions, &mut attendants),
                    Some(Ok(id)) = attendants.join_next() => drop(sessions.remove(&id)),
                    else => return,
                }
            }
        };
        tokio::join!(door, desk);
    }

    fn receive(
        &self,
        arrival: Arrival,
        sessions: &mut HashMap<String, Arc<Session>>,
        attendants: &mut JoinSet<String>,
    ) {
        let known = arrival.hello.session.as_ref().and_then(|id| sessions.get(id));
        let arrival = match known {
            Some(session) => session.resume(Box::new(arrival)).map(|arrival| *arrival),
            None => Some(arrival),
        };
        let Some(arrival) = arrival else { return };
        if let Some(why) = self.objection(&arrival, sessions.len()) {
            tracing::warn!("refused {}: {why}", arrival.peer);
            self.farewells.spawn(arrival.connection.refuse(why));
            return;
        }
        let (hello, origin) = (arrival.hello.clone(), arrival.peer.ip().to_string());
        let session = Session::open(arrival, self.terms.clone(), &self.pulse, &self.farewells);
        sessions.insert(session.id.clone(), session.clone());
        attendants.spawn(self.clone().attend(session, hello, origin));
    }

    fn objection(&self, arrival: &Arrival, sessions: usize) -> Option<String> {
        if sessions >= SESSION_LIMIT {
            Some(format!("the server has {SESSION_LIMIT} clients, which is its limit"))
        } else if arrival.older && self.kind.dialect.name_command().is_none() {
            Some(format!("this event is {}, which the older client cannot play", self.kind.title))
        } else {
            None
        }
    }

    /// Keeps the director told of one client's comings and goings. Returns the session's id at its end.
    async fn attend(self, session: Arc<Session>, hello: Hello, origin: String) -> String {
        let source: Arc<dyn Source> = Arc::new(session.clone());
        let mut agent = Some(Agent::new(source.clone(), self.kind.dialect, self.terms.control));
        let name = match (hello.name.as_deref().and_then(clean_name), &mut agent) {
            (None, Some(agent)) => self.ask_name(agent, &source).await,
            (name, _) => name,
        };
        let name = name.or_else(|| clean_name(hello.label.as_deref()?)).unwrap_or_else(|| "agent".to_owned());
        let key = hello.key.or_else(|| hello.relay.then(|| session.id.clone())).map(digest);
        let mut presence = session.presence();
        loop {
            let is_here = *presence.borrow_and_update() && !session.has_ended();
            let order = if is_here {
                let (name, key, origin, source) = (name.clone(), key.clone(), origin.clone(), source.clone());
                Order::Join(Box::new(Applicant {
                    name,
                    key,
                    origin,
                    slots: session.slots,
                    source,
                    agent: agent.take(),
                }))
            } else {
                Order::Leave(source.clone())
            };
            if self.orders.send(order).await.is_err() || !is_here && session.has_ended() {
                return session.id.clone();
            }
            let patience = if is_here { Duration::MAX } else { self.terms.reconnect + SESSION_AFTERLIFE };
            if self.pulse.within(patience, presence.changed()).await.is_none() {
                session.end();
            }
        }
    }

    async fn ask_name(&self, agent: &mut Agent, source: &Arc<dyn Source>) -> Option<String> {
        match agent.introduce(&mut Transcript::new(self.pulse.clone(), None)).await {
            Ok(name) => name,
            Err(Fault::Player(_, why)) => {
                source.tell(Message::Notice { text: format!("your agent {why}") });
                // A client that cannot restart its agent takes a place only once it has answered.
                agent.catch_up().await;
                None
            }
            Err(Fault::Hall(_)) => None,
        }
    }
}
