//! The entrants of an event: their names, who is here, and the agents that they have running.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::Applicant;
use crate::base::text::one_line;
use crate::link::Source;
use crate::pulse::Moment;
use crate::referee::Agent;
use crate::store::Entrant;
use crate::tournament::{EntrantId, unique_name};
use crate::wire::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Can play so many games at once.
    Here(usize),
    /// Is waited for, until a time if its wait has begun.
    Away(Option<Moment>),
    /// Was waited for in vain, and forfeits.
    Absent,
}

pub enum Admission {
    New(EntrantId),
    Back(EntrantId),
    Refused,
}

struct Member {
    entrant: Entrant,
    presence: Presence,
    /// Kept while the entrant is away, so that news waits for its return.
    source: Option<Arc<dyn Source>>,
}

pub struct Roll {
    members: Vec<Member>,
    /// Agents between games, longest idle first.
    idle: VecDeque<Agent>,
    idle_limit: usize,
}

impl Roll {
    pub fn new(idle_limit: usize) -> Self {
        Self { members: Vec::new(), idle: VecDeque::new(), idle_limit }
    }

    /// Lists the entrants of an event that resumes. None of them is here yet.
    pub fn expect(&mut self, entrants: &[Entrant]) {
        let away = |entrant| Member { entrant, presence: Presence::Away(None), source: None };
        self.members.extend(entrants.iter().cloned().map(away));
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        self.members.iter().map(|member| member.entrant.clone()).collect()
    }

    pub fn name(&self, id: EntrantId) -> &str {
        &self.members[id].entrant.name
    }

    pub fn presence(&self, id: EntrantId) -> Presence {
        self.members[id].presence
    }

    pub fn set_presence(&mut self, id: EntrantId, presence: Presence) {
        self.members[id].presence = presence;
    }

    pub fn source(&self, id: EntrantId) -> Option<&Arc<dyn Source>> {
        self.members[id].source.as_ref()
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<dyn Source>> {
        self.members.iter().filter_map(|member| member.source.as_ref())
    }

    pub fn find(&self, source: &Arc<dyn Source>) -> Option<EntrantId> {
        (0..self.len()).find(|&id| self.source(id).is_some_and(|own| Arc::ptr_eq(own, source)))
    }

    pub fn tell(&self, id: EntrantId, news: Message) {
        if let Some(source) = self.source(id) {
            source.tell(news);
        }
    }

    /// Knows an applicant again, or gives it a new place if there is `room`.
    pub fn admit(&mut self, applicant: Applicant, room: bool) -> Admission {
        let presence = Presence::Here(applicant.slots);
        if let Some(id) = self.find(&applicant.source) {
            self.set_presence(id, presence);
            return Admission::Back(id);
        }
        let (id, admission) = match self.recognise(&applicant) {
            Some(id) => (id, Admission::Back(id)),
            None if room => {
                let Applicant { name, key, origin, .. } = &applicant;
                let (given_name, key, origin) = (name.clone(), key.clone(), origin.clone());
                let entrant = Entrant { name: self.unique_name(name), given_name, key, origin };
                self.members.push(Member { entrant, presence, source: None });
                (self.len() - 1, Admission::New(self.len() - 1))
            }
            None => {
                let text = self.refusal();
                tracing::warn!("turned away {} from {}: {text}", applicant.name, applicant.origin);
                applicant.source.dismiss(Message::Error { text });
                return Admission::Refused;
            }
        };
        if let Some(old) = self.members[id].source.replace(applicant.source) {
            self.idle.retain(|agent| !agent.is_kept_by(&old));
            old.dismiss(Message::Error { text: "another client has taken over this entrant".to_owned() });
        }
        self.set_presence(id, presence);
        self.tell(id, Message::Joined { name: self.name(id).to_owned() });
        if let Some(agent) = applicant.agent {
            self.keep(id, agent);
        }
        admission
    }

    fn refusal(&self) -> String {
        let away = self.members.iter().filter(|member| !matches!(member.presence, Presence::Here(_)));
        let away: Vec<_> = away.map(|member| member.entrant.name.as_str()).collect();
        let mut text = "the event has started and has no place for another entrant".to_owned();
        if !away.is_empty() {
            let names = one_line(&away.join(", "), 200);
            text += &format!(
                ". It is waiting for {names}; if that is you, join with the same agent and --name, from the same folder"
            );
        }
        text
    }

    /// A client without a key can only take the place of one like it that is gone.
    fn recognise(&self, applicant: &Applicant) -> Option<EntrantId> {
        self.members.iter().position(|Member { entrant, source, .. }| {
            let is_gone = || !source.as_ref().is_some_and(|source| source.is_present());
            entrant.key == applicant.key
                && (entrant.key.is_some() || entrant.given_name == applicant.name && is_gone())
        })
    }

    fn unique_name(&self, wanted: &str) -> String {
        let taken: HashSet<&str> = self.members.iter().map(|member| member.entrant.name.as_str()).collect();
        unique_name(wanted, |name| taken.contains(name))
    }

    /// Frees a place before the start, and returns the name that it had.
    pub fn strike(&mut self, id: EntrantId) -> String {
        let member = self.members.remove(id);
        self.idle.retain(|agent| !member.source.as_ref().is_some_and(|source| agent.is_kept_by(source)));
        member.entrant.name
    }

    /// Keeps an agent for the entrant's next game, and stops the longest idle beyond the limit.
    pub fn keep(&mut self, id: EntrantId, agent: Agent) {
        if self.source(id).is_some_and(|source| agent.is_kept_by(source)) {
            self.idle.push_back(agent);
        }
        if self.idle.len() > self.idle_limit {
            self.idle.pop_front();
        }
    }

    pub fn take_idle(&mut self, source: &Arc<dyn Source>) -> Option<Agent> {
        let place = self.idle.iter().rposition(|agent| agent.is_kept_by(source))?;
        self.idle.remove(place)
    }
}
