//! The entrants of an event: their names, who is here, and the agents that they have running.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::JoinRequest;
use super::idle_agents::IdleAgents;
use super::messages::EntrantStatus;
use crate::hall::referee::Agent;
use crate::net::Contact;
use crate::net::wire::Message;
use crate::store::Entrant;
use crate::tournament::{ENTRANT_LIMIT, EntrantId, unique_name};
use crate::util::hall_clock::Moment;
use crate::util::text::{one_line, quote};

pub const WITHDRAWN: &str = "the organiser has withdrawn you from this event";
const HAS_UPLOADED: &str = "you have uploaded to this arena, so a client cannot play for you; hand this agent in with \
    `matchhall-client submit`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Here,
    /// It is being waited for. The deadline is there once its wait has begun.
    Away(Option<Moment>),
    /// It is not waited for, and forfeits nothing. It went missing from a ladder in an outage, long ago, or it is a
    /// hosted entrant that has not joined.
    Dormant,
    /// It did not come back in time, and forfeits until it does.
    Absent,
    /// It forfeits, and may not come back.
    Withdrawn,
}

pub enum Admission {
    /// An uploaded entrant gets its owner's name, and whoever had that name is `renamed`.
    New {
        id: EntrantId,
        renamed: Option<EntrantId>,
    },
    Back(EntrantId),
    /// It is back with this other version, or is an upload that takes the place of its owner's client.
    Switched(EntrantId, u32),
    /// It was withdrawn, or is the client of an owner who has uploaded, and has been told so.
    Barred,
    NoRoom(Box<JoinRequest>),
}

struct Member {
    entrant: Entrant,
    presence: Presence,
    /// How many games it can play at once.
    slots: usize,
    /// Kept while the entrant is away, so that its messages wait for its return.
    contact: Option<Arc<dyn Contact>>,
}

pub struct Entrants {
    members: Vec<Member>,
    /// Those who wait for the next event.
    queue: Vec<JoinRequest>,
    idle: IdleAgents,
}

impl Entrants {
    pub fn new(idle_limit: usize) -> Self {
        Self { members: Vec::new(), queue: Vec::new(), idle: IdleAgents::new(idle_limit) }
    }

    /// Empties the list, and returns everyone who is still connected. House players join anew from the settings.
    pub fn take_connected(&mut self) -> Vec<JoinRequest> {
        let members = std::mem::take(&mut self.members);
        let request =
            |Member { entrant: Entrant { given_name, key, origin, version, .. }, slots, contact, .. }| {
                let agent = self.take_idle(contact.as_ref()?);
                Some(JoinRequest { name: given_name, key, origin, version, slots, contact: contact?, agent })
            };
        let mut requests: Vec<_> =
            members.into_iter().filter(|member| !member.entrant.is_house()).filter_map(request).collect();
        requests.append(&mut self.queue);
        requests.retain(|request| request.contact.is_present());
        self.idle.clear();
        requests
    }

    /// Lists the entrants of an event that resumes. None of them is here yet.
    pub fn expect(&mut self, entrants: &[Entrant], withdrawn: &[EntrantId]) {
        self.members.extend(entrants.iter().enumerate().map(|(id, entrant)| {
            let presence = match withdrawn.contains(&id) {
                true => Presence::Withdrawn,
                false if entrant.is_hosted() => Presence::Dormant,
                false => Presence::Away(None),
            };
            Member { entrant: entrant.clone(), presence, slots: 0, contact: None }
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
        let status = |(id, Member { entrant, presence, contact, .. }): (EntrantId, &Member)| {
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
                key: entrant.key.clone(),
                is_free: is_free(id),
                warning: contact.as_ref().and_then(|contact| contact.warning()),
                upcoming: Vec::new(),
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

    pub fn contact(&self, id: EntrantId) -> Option<&Arc<dyn Contact>> {
        self.members[id].contact.as_ref()
    }

    pub fn is_connected(&self, id: EntrantId) -> bool {
        self.contact(id).is_some_and(|contact| contact.is_present())
    }

    pub fn is_hosted(&self, id: EntrantId) -> bool {
        self.entrant(id).is_hosted()
    }

    /// Refuses an order that only makes sense for an entrant with a client.
    pub fn client_named(&self, name: &str) -> Result<EntrantId, String> {
        let id = self.named(name)?;
        match self.is_hosted(id) {
            true => Err(format!(
                "{name} has no client, since the server runs it; once its event has started, `matchhall ctl withdraw` takes it out"
            )),
            false => Ok(id),
        }
    }

    /// The version with which the applicant's entrant has played so far.
    pub fn known_version(&self, request: &JoinRequest) -> Option<u32> {
        self.entrant(self.recognise(request)?).version
    }

    /// Stops running a hosted entrant, which keeps its place.
    pub fn make_dormant(&mut self, id: EntrantId) {
        if let Some(old) = self.members[id].contact.take() {
            self.idle.stop(&old);
        }
        self.set_presence(id, Presence::Dormant);
    }

    pub fn find(&self, contact: &Arc<dyn Contact>) -> Option<EntrantId> {
        (0..self.len()).find(|&id| self.contact(id).is_some_and(|own| Arc::ptr_eq(own, contact)))
    }

    pub fn tell(&self, id: EntrantId, news: Message) {
        if let Some(contact) = self.contact(id) {
            contact.tell(news);
        }
    }

    fn contacts(&self) -> impl Iterator<Item = &Arc<dyn Contact>> {
        let members = self.members.iter().filter_map(|member| member.contact.as_ref());
        members.chain(self.queue.iter().map(|request| &request.contact))
    }

    pub fn tell_all(&self, news: &Message) {
        let news = Message::Encoded(news.encode());
        self.contacts().for_each(|contact| contact.tell(news.clone()));
    }

    pub fn dismiss(&self, id: EntrantId, why: &str) {
        if let Some(contact) = self.contact(id) {
            contact.dismiss(Message::Error { text: why.to_owned() });
        }
    }

    pub fn dismiss_all(&mut self, last: &Message) {
        self.contacts().for_each(|contact| contact.dismiss(last.clone()));
        self.members.clear();
        self.queue.clear();
        self.idle.clear();
    }

    /// Gives an applicant its old place back, or a new place if there is `room`.
    pub fn admit(&mut self, request: JoinRequest, room: bool) -> Admission {
        if let Some(id) =
            self.find(&request.contact).filter(|&id| self.entrant(id).version == request.version)
        {
            self.set_presence(id, Presence::Here);
            return Admission::Back(id);
        }
        let applicant = request.entrant();
        let (id, admission) = match self.recognise(&request) {
            Some(id) if self.presence(id) == Presence::Withdrawn => {
                request.contact.dismiss(Message::Error { text: WITHDRAWN.to_owned() });
                return Admission::Barred;
            }
            Some(id) if self.is_hosted(id) && !applicant.is_hosted() => {
                request.contact.dismiss(Message::Error { text: HAS_UPLOADED.to_owned() });
                return Admission::Barred;
            }
            Some(id) => match request.version.filter(|&new| self.entrant(id).version != Some(new)) {
                Some(new) => {
                    self.dismiss(id, HAS_UPLOADED);
                    self.members[id].entrant = Entrant { name: self.name(id).to_owned(), ..applicant };
                    (id, Admission::Switched(id, new))
                }
                None => (id, Admission::Back(id)),
            },
            None if room && self.len() < ENTRANT_LIMIT => {
                let (id, mut entrant) = (self.len(), applicant);
                let renamed = entrant.owner().and_then(|owner| self.free_name(owner));
                entrant.name = self.unique_name(&entrant.name);
                self.members.push(Member { entrant, presence: Presence::Here, slots: 0, contact: None });
                (id, Admission::New { id, renamed })
            }
            None => return Admission::NoRoom(Box::new(request)),
        };
        if matches!(admission, Admission::Back(_)) {
            self.dismiss(id, "another client has taken over this entrant");
        }
        if let Some(old) = self.members[id].contact.replace(request.contact) {
            self.idle.stop(&old);
        }
        self.members[id].slots = request.slots;
        self.set_presence(id, Presence::Here);
        self.tell(id, Message::Joined { name: self.name(id).to_owned() });
        if let Some(agent) = request.agent {
            self.keep(id, agent);
        }
        admission
    }

    /// How many are connected, with those who wait for the next event.
    pub fn connected(&self) -> usize {
        self.contacts().filter(|contact| contact.is_present()).count()
    }

    /// The same without the hosted entrants.
    pub fn connected_clients(&self) -> usize {
        self.connected() - (0..self.len()).filter(|&id| self.is_hosted(id) && self.is_connected(id)).count()
    }

    /// Lets an applicant wait for the next event.
    pub fn enqueue(&mut self, request: JoinRequest) {
        self.queue
            .retain(|other| other.contact.is_present() && !Arc::ptr_eq(&other.contact, &request.contact));
        request
            .contact
            .tell(Message::Notice { text: "The event has started; you will be in the next".to_owned() });
        self.queue.push(request);
    }

    pub fn refuse(&self, request: &JoinRequest) {
        let is_awaited = |&id: &EntrantId| matches!(self.presence(id), Presence::Away(_) | Presence::Absent);
        let awaited: Vec<_> = (0..self.len()).filter(is_awaited).map(|id| self.name(id)).collect();
        let mut text = "the event has started and has no place for another entrant".to_owned();
        if !awaited.is_empty() {
            text += &format!(". It is waiting for {}; ", one_line(&awaited.join(", "), 200));
            text += "if that is you, join with the same agent and --name, from the same folder";
        }
        tracing::warn!("turned away {} from {}: {text}", request.name, request.origin);
        request.contact.dismiss(Message::Error { text });
    }

    /// A client without a key can only take the place of one like it that is gone. An owner's upload and their
    /// client are one entrant.
    fn recognise(&self, request: &JoinRequest) -> Option<EntrantId> {
        let applicant = request.entrant();
        let owner = applicant.owner().or(applicant.member());
        let is_owners = |entrant: &Entrant| owner.is_some() && entrant.owner().or(entrant.member()) == owner;
        let fits = |&id: &EntrantId| {
            let Entrant { key, given_name, .. } = self.entrant(id);
            is_owners(self.entrant(id))
                || *key == request.key
                    && (key.is_some() || *given_name == request.name && !self.is_connected(id))
        };
        // Namesakes without keys keep their own rows if they come back from their own machines.
        (0..self.len()).filter(fits).min_by_key(|&id| self.entrant(id).origin != request.origin)
    }

    /// Gives another name to the entrant that has this one, if any does.
    fn free_name(&mut self, name: &str) -> Option<EntrantId> {
        let id = self.named(name).ok()?;
        self.members[id].entrant.name = self.unique_name(name);
        self.tell(id, Message::Joined { name: self.name(id).to_owned() });
        Some(id)
    }

    fn unique_name(&self, wanted: &str) -> String {
        let names = || self.members.iter().map(|member| member.entrant.name.as_str());
        // The set pays only for one of several namesakes, who tries many names.
        let taken = LazyCell::new(|| names().collect::<HashSet<_>>());
        unique_name(wanted, |name| {
            if name == wanted { names().any(|own| own == name) } else { taken.contains(name) }
        })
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
    pub fn remove(&mut self, id: EntrantId) -> String {
        let member = self.members.remove(id);
        member.contact.iter().for_each(|contact| self.idle.stop(contact));
        member.entrant.name
    }

    /// Keeps an agent for the entrant's next game, and stops the longest idle beyond the limit.
    pub fn keep(&mut self, id: EntrantId, agent: Agent) {
        if let Some(contact) = &self.members[id].contact {
            self.idle.keep(contact, agent);
        }
    }

    pub fn stop_idle_agents(&mut self) {
        self.idle.clear();
    }

    pub fn take_idle(&mut self, contact: &Arc<dyn Contact>) -> Option<Agent> {
        self.idle.take(contact)
    }
}
