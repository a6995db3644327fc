//! A client's session, as the place where an entrant's agents come from.

use std::sync::Arc;

use async_trait::async_trait;

use super::Contact;
use super::remote::RemoteAgent;
use super::session::Session;
use super::wire::Message;
use crate::agent::connection::{AgentConnection, AgentError, AgentFactory};
use crate::game::AgentSettings;
use crate::util::random::BotSeed;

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
