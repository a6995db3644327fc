//! The agents that are kept running between their games.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::hall::referee::Agent;
use crate::net::Contact;

pub struct IdleAgents {
    /// By the address of their contact, and then by how many were kept before them.
    agents: BTreeMap<(usize, u64), Box<Agent>>,
    kept: u64,
    limit: usize,
}

/// An agent holds its contact, so no other can get this address while the agent is kept.
fn address(contact: &Arc<dyn Contact>) -> usize {
    Arc::as_ptr(contact).addr()
}

impl IdleAgents {
    pub fn new(limit: usize) -> Self {
        Self { agents: BTreeMap::new(), kept: 0, limit }
    }

    /// Keeps an agent if it can play the contact's next game, and stops the longest idle beyond the limit.
    pub fn keep(&mut self, contact: &Arc<dyn Contact>, agent: Agent) {
        if agent.is_kept_by(&**contact) {
            self.kept += 1;
            self.agents.insert((address(contact), self.kept), Box::new(agent));
        }
        if self.agents.len() > self.limit
            && let Some(&longest_idle) = self.agents.keys().min_by_key(|(_, kept)| kept)
        {
            self.agents.remove(&longest_idle);
        }
    }

    /// Takes the agent that played last for this contact.
    pub fn take(&mut self, contact: &Arc<dyn Contact>) -> Option<Agent> {
        let (&last, _) =
            self.agents.range((address(contact), 0)..=(address(contact), u64::MAX)).next_back()?;
        self.agents.remove(&last).map(|agent| *agent)
    }

    pub fn stop(&mut self, contact: &Arc<dyn Contact>) {
        while self.take(contact).is_some() {}
    }

    pub fn clear(&mut self) {
        self.agents.clear();
    }
}
