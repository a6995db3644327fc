//! A client's session, as the place where an entrant's agents come from.

use std::sync::Arc;

use async_trait::async_trait;

use super::remote::RemoteAgent;
use super::session::{Session, SessionCommand};
use super::wire::Message;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory};
use crate::game::AgentSettings;
use crate::util::lock;
use crate::util::random::BotSeed;

#[async_trait]
impl AgentFactory for Arc<Session> {
    async fn start(&self, _luck: BotSeed) -> Result<Box<dyn AgentConnection>, AgentError> {
        Ok(Box::new(RemoteAgent::open(self.clone()).await?))
    }

    fn agent_settings(&self) -> AgentSettings {
        self.agent_settings.clone()
    }

    fn warn(&self, remark: String) {
        self.tell(Message::Notice { text: format!("your agent {remark}") });
    }

    fn can_be_lent(&self) -> bool {
        self.is_relay
    }

    fn is_present(&self) -> bool {
        self.is_connected()
    }

    fn is_answering(&self) -> bool {
        self.is_connected() && !self.is_in_outage()
    }

    fn hold_waits(&self, is_held: bool) {
        if !is_held {
            self.hall_clock.release();
        } else if self.is_in_outage() && !self.has_ended() {
            // The time that the outage took to show is given back too.
            self.hall_clock.hold_at(lock(&self.health).lose());
        }
    }

    fn end_waits(&self) {
        self.hall_clock.release();
        if self.is_in_outage() {
            self.end(None);
        }
    }

    fn tell(&self, news: Message) {
        let _too_far_behind_for_news = self.orders.try_send(SessionCommand::Send(news));
    }

    fn dismiss(&self, last: Message) {
        self.end(Some(last));
    }
}
