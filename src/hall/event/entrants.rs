//! The entrants of an event: their names, who is here, and the agents that they have running.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::Applicant;
use super::messages::EntrantStatus;
use crate::hall::referee::Agent;
use crate::net::Contact;
use crate::net::wire::Message;
use crate::store::Entrant;
use crate::tournament::{ENTRANT_LIMIT, EntrantId, unique_name};
use crate::util::hall_clock::Moment;
use crate::util::text::{one_line, quote};

pub const WITHDRAWN: &str = "the organiser has withdrawn you from this event";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Here,
    /// It is being waited for. The deadline is there once its wait has begun.
    Away(Option<Moment>),
    /// It went missing from a ladder in an outage, long ago. It is not waited for, and forfeits nothing.
    Dormant,
    /// It did not come back in time, and forfeits until it does.
    Absent,
    /// It forfeits, and may not come back.
    Withdrawn,
}

pub enum Admission {
    New(EntrantId),
    Back(EntrantId),
    /// It was withdrawn, and has been told so.
    Barred,
    NoRoom(Box<Applicant>),
}

struct Member {
    entrant: Entrant,
    presence: Presence,
    /// How many games it can play at once.
    slots: usize,
    /// Kept while the entrant is away, so that its messages wait for its return.
    source: Option<Arc<dyn Contact>>,
}

pub struct Entrants {
    members: Vec<Member>,
    /// Those who wait for the next event.
    queue: Vec<Applicant>,
    /// Agents between games, longest idle first.
    idle: VecDeque<Agent>,
    idle_limit: usize,
}

impl Entrants {
    pub fn new(idle_limit: usize) -> Self {
        Self { members: Vec::new(), queue: Vec::new(), idle: VecDeque::new(), idle_limit }
    }

    /// Empties the list, and returns everyone who is still connected.
    pub fn disband(&mut self) -> Vec<Applicant> {
        let members = std::mem::take(&mut self.members);
        let applicant =
            |Member { entrant: Entrant { given_name, key, origin, .. }, slots, source, .. }| {
                let agent = self.take_idle(source.as_ref()?);
                Some(Applicant { name: given_name, key, origin, slots, source: source?, agent })
            };
        let mut applicants: Vec<_> = members.into_iter().filter_map(applicant).collect();
        applicants.append(&mut self.queue);
        applicants.retain(|applicant| applicant.source.is_present());
        self.idle.clear();
        applicants
    }

    /// Lists the entrants of an event that resumes. None of them is here yet.
    pub fn expect(&mut self, entrants: &[Entrant], withdrawn: &[EntrantId]) {
        self.members.extend(entrants.iter().enumerate().map(|(id, entrant)| {
            let presence = if withdrawn.contains(&id) { Presence::Withdrawn } else { Presence::Away(None) };
            Member { entrant: entrant.clone(), presence, slots: 0, source: None }
        }));
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn entrant(&self, id: EntrantId) -> &Entrant {
        &self.members[id].entrant
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        self.members.iter().map(|member| member.entrant.clone()).collect()
    }

    pub fn statuses(&self, is_free: impl Fn(EntrantId) -> bool) -> Vec<EntrantStatus> {
        let status = |(id, Member { entrant, presence, .. }): (EntrantId, &Member)| {
            let presence = match presence {
                Presence::Here => "here",
                Presence::Away(_) | Presence::Dormant => "away",
                Presence::Absent => "absent",
                Presence::Withdrawn => "withdrawn",
            };
            EntrantStatus {
                name: entrant.name.clone(),
                presence: presence.to_owned(),
                origin: entrant.origin.clone(),
                is_free: is_free(id),
            }
        };
        self.members.iter().enumerate().map(status).collect()
    }

    pub fn name(&self, id: EntrantId) -> &str {
        &self.entrant(id).name
    }

    pub fn named(&self, name: &str) -> Result<EntrantId, String> {
        let id = (0..self.len()).find(|&id| self.name(id) == name);
        id.ok_or_else(|| format!("there is no entrant {}; `matchhall ctl status` lists them", quote(name)))
    }

    pub fn presence(&self, id: EntrantId) -> Presence {
        self.members[id].presence
    }

    /// A withdrawal is final.
    pub fn set_presence(&mut self, id: EntrantId, presence: Presence) {
        if self.presence(id) != Presence::Withdrawn {
            self.members[id].presence = presence;
        }
    }

    pub fn slots(&self, id: EntrantId) -> usize {
        self.members[id].slots
    }

    pub fn source(&self, id: EntrantId) -> Option<&Arc<dyn Contact>> {
        self.members[id].source.as_ref()
    }

    pub fn is_connected(&self, id: EntrantId) -> bool {
        self.source(id).is_some_and(|source| source.is_present())
    }

    pub fn find(&self, source: &Arc<dyn Contact>) -> Option<EntrantId> {
        (0..self.len()).find(|&id| self.source(id).is_some_and(|own| Arc::ptr_eq(own, source)))
    }

    pub fn tell(&self, id: EntrantId, news: Message) {
        if let Some(source) = self.source(id) {
            source.tell(news);
        }
    }

    fn sources(&self) -> impl Iterator<Item = &Arc<dyn Contact>> {
        let members = self.members.iter().filter_map(|member| member.source.as_ref());
        members.chain(self.queue.iter().map(|applicant| &applicant.source))
    }

    pub fn tell_all(&self, news: &Message) {
        let news = Message::Encoded(news.encode());
        self.sources().for_each(|source| source.tell(news.clone()));
    }

    pub fn dismiss(&self, id: EntrantId, why: &str) {
        if let Some(source) = self.source(id) {
            source.dismiss(Message::Error { text: why.to_owned() });
        }
    }

    pub fn dismiss_all(&mut self, last: &Message) {
        self.sources().for_each(|source| source.dismiss(last.clone()));
        *self = Self::new(self.idle_limit);
    }

    /// Gives an applicant its old place back, or a new place if there is `room`.
    pub fn admit(&mut self, applicant: Applicant, room: bool) -> Admission {
        if let Some(id) = self.find(&applicant.source) {
            self.set_presence(id, Presence::Here);
            return Admission::Back(id);
        }
        let (id, admission) = match self.recognise(&applicant) {
            Some(id) if self.presence(id) == Presence::Withdrawn => {
                applicant.source.dismiss(Message::Error { text: WITHDRAWN.to_owned() });
                return Admission::Barred;
            }
            Some(id) => (id, Admission::Back(id)),
            None if room && self.len() < ENTRANT_LIMIT => {
                let Applicant { name, key, origin, .. } = &applicant;
                let (given_name, key, origin) = (name.clone(), key.clone(), origin.clone());
                let entrant = Entrant { name: self.unique_name(name), given_name, key, origin };
                self.members.push(Member { entrant, presence: Presence::Here, slots: 0, source: None });
                (self.len() - 1, Admission::New(self.len() - 1))
            }
            None => return Admission::NoRoom(Box::new(applicant)),
        };
        self.dismiss(id, "another client has taken over this entrant");
        if let Some(old) = self.members[id].source.replace(applicant.source) {
            self.idle.retain(|agent| !agent.is_kept_by(&*old));
        }
        self.members[id].slots = applicant.slots;
        self.set_presence(id, Presence::Here);
        self.tell(id, Message::Joined { name: self.name(id).to_owned() });
        if let Some(agent) = applicant.agent {
            self.keep(id, agent);
        }
        admission
    }

    /// How many are connected, with those who wait for the next event.
    pub fn connected(&self) -> usize {
        self.sources().filter(|source| source.is_present()).count()
    }

    /// Lets an applicant wait for the next event.
    pub fn enqueue(&mut self, applicant: Applicant) {
        self.queue
            .retain(|other| other.source.is_present() && !Arc::ptr_eq(&other.source, &applicant.source));
        applicant
            .source
            .tell(Message::Notice { text: "The event has started; you will be in the next".to_owned() });
        self.queue.push(applicant);
    }

    pub fn refuse(&self, applicant: &Applicant) {
        let is_awaited = |&id: &EntrantId| matches!(self.presence(id), Presence::Away(_) | Presence::Absent);
        let awaited: Vec<_> = (0..self.len()).filter(is_awaited).map(|id| self.name(id)).collect();
        let mut text = "the event has started and has no place for another entrant".to_owned();
        if !awaited.is_empty() {
            text += &format!(". It is waiting for {}; ", one_line(&awaited.join(", "), 200));
            text += "if that is you, join with the same agent and --name, from the same folder";
        }
        tracing::warn!("turned away {} from {}: {text}", applicant.name, applicant.origin);
        applicant.source.dismiss(Message::Error { text });
    }

    /// A client without a key can only take the place of one like it that is gone.
    fn recognise(&self, applicant: &Applicant) -> Option<EntrantId> {
        let fits = |&id: &EntrantId| {
            let Entrant { key, given_name, .. } = self.entrant(id);
            *key == applicant.key
                && (key.is_some() || *given_name == applicant.name && !self.is_connected(id))
        };
        // Namesakes without keys keep their own rows if they come back from their own machines.
        (0..self.len()).filter(fits).min_by_key(|&id| self.entrant(id).origin != applicant.origin)
    }

    fn unique_name(&self, wanted: &str) -> String {
        let taken: HashSet<&str> = self.members.iter().map(|member| member.entrant.name.as_str()).collect();
        unique_name(wanted, |name| taken.contains(name))
    }

    /// Before the start, moves the entrants of these names to the front. Names that nobody has are
    /// taken out and returned.
    pub fn put_first(&mut self, names: &mut Vec<String>) -> Vec<String> {
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let unknown = names.extract_if(.., |name| self.named(name).is_err()).collect();
        self.members.sort_by_key(|member| {
            names.iter().position(|name| *name == member.entrant.name).unwrap_or(usize::MAX)
        });
        unknown
    }

    /// Frees a place before the start, and returns the name that it had.
    pub fn strike(&mut self, id: EntrantId) -> String {
        let member = self.members.remove(id);
        self.idle.retain(|agent| !member.source.as_ref().is_some_and(|source| agent.is_kept_by(&**source)));
        member.entrant.name
    }

    /// Keeps an agent for the entrant's next game, and stops the longest idle beyond the limit.
    pub fn keep(&mut self, id: EntrantId, agent: Agent) {
        if self.source(id).is_some_and(|source| agent.is_kept_by(&**source)) {
            self.idle.push_back(agent);
        }
        if self.idle.len() > self.idle_limit {
            self.idle.pop_front();
        }
    }

    pub fn stop_idle_agents(&mut self) {
        self.idle.clear();
    }

    pub fn take_idle(&mut self, source: &Arc<dyn Contact>) -> Option<Agent> {
        let place = self.idle.iter().rposition(|agent| agent.is_kept_by(&**source))?;
        self.idle.remove(place)
    }
}
