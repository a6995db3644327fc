//! How an event reaches an entrant: through its client's session, or not at all if it is on this machine.

use std::sync::Arc;

use async_trait::async_trait;

use super::remote::RemoteAgent;
use super::session::{Session, SessionCommand};
use super::wire::Message;
use crate::agent::LocalAgents;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory};
use crate::game::AgentSettings;
use crate::util::lock;
use crate::util::random::BotSeed;
use crate::util::threads::ChosenThread;

/// The default methods suit an entrant on this machine, which is always present and needs no messages.
pub trait Contact: AgentFactory {
    /// Whether it can play a game outside the event, even one that is aborted, without being affected.
    fn can_be_reserved(&self) -> bool {
        false
    }

    fn is_present(&self) -> bool {
        true
    }

    /// Whether it is present and has not fallen silent, which shows sooner than a lost connection does.
    fn is_answering(&self) -> bool {
        self.is_present()
    }

    /// Pauses every timeout for this client until it answers again, or resumes them.
    fn hold_waits(&self, _is_held: bool) {}

    /// Stops waiting for a client that is missing. It may still come back for later games.
    fn end_waits(&self) {}

    /// How its agent failed before its first game, unless it has answered since. The words follow "its agent".
    fn warning(&self) -> Option<String> {
        None
    }

    /// Moves its connection to the thread on which its next game is about to start.
    fn follow(&self, _thread: &ChosenThread) {}

    /// Passes news to the entrant's client, if it has one.
    fn tell(&self, _news: Message) {}

    /// Sends the entrant's client its last message, and ends its session.
    fn dismiss(&self, _last: Message) {}
}

impl Contact for LocalAgents {}

#[async_trait]
impl AgentFactory for Arc<Session> {
    async fn start(&self, _bot_seed: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        Ok(Box::new(RemoteAgent::open(self.clone()).await?))
    }

    fn agent_settings(&self) -> AgentSettings {
        self.agent_settings.clone()
    }

    fn warn(&self, warning: String) {
        self.tell(Message::Notice { text: format!("your agent {warning}") });
    }
}

impl Contact for Arc<Session> {
    fn can_be_reserved(&self) -> bool {
        self.is_relay
    }

    fn is_present(&self) -> bool {
        *self.connected.borrow() && !self.has_ended()
    }

    fn is_answering(&self) -> bool {
        self.is_present() && !self.is_in_outage()
    }

    fn hold_waits(&self, is_held: bool) {
        let mut health = lock(&self.health);
        if !is_held {
            self.hall_clock.release();
        } else if self.is_relay && health.is_in_outage(self.hall_clock.now()) && !self.has_ended() {
            // The time that the outage took to show is given back too.
            self.hall_clock.hold_at(health.lose());
        }
    }

    fn end_waits(&self) {
        self.hall_clock.release();
        if self.is_in_outage() {
            self.end(None);
        }
    }

    fn warning(&self) -> Option<String> {
        self.warning.borrow().clone()
    }

    fn follow(&self, thread: &ChosenThread) {
        self.move_to(thread);
    }

    fn tell(&self, news: Message) {
        let _too_far_behind_for_news = self.commands.try_send(SessionCommand::Send(news));
    }

    fn dismiss(&self, last: Message) {
        self.end(Some(last));
    }
}
