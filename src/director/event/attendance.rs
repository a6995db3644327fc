//! Who can play: entrants who come late, go away and come back.

use std::time::Duration;

use super::Event;
use crate::base::text::seconds;
use crate::director::roll::{Admission, Presence};
use crate::director::{Announcement, Applicant, Close};
use crate::referee::Agent;
use crate::store::Change;
use crate::tournament::EntrantId;

/// How long an event that runs once waits while not one entrant is here. It then stops, and
/// forfeits nobody.
const LONGEST_DESERTION: Duration = Duration::from_secs(600);

impl Event<'_> {
    pub(super) async fn admit(&mut self, applicant: Applicant) {
        let is_welcome =
            self.director.terms.standing.map_or(self.is_endless(), |standing| standing.admits_late);
        let admits_late = is_welcome && self.plan.format.has_room_late();
        let roll = &mut self.director.roll;
        match roll.admit(applicant, admits_late && !self.is_replay && self.closing.is_none()) {
            Admission::New(id) => {
                let entrant = roll.entrant(id).clone();
                self.schedule.enter();
                self.standings.enter(entrant.name.clone());
                self.announce(Announcement::Entered { name: entrant.name.clone(), total: self.total() })
                    .await;
                self.scribe.submit(Change::Entered(id, entrant));
            }
            Admission::NoRoom(applicant) if self.director.terms.repeats() => roll.enqueue(*applicant),
            Admission::NoRoom(applicant) => roll.refuse(&applicant),
            Admission::Back | Admission::Barred => {}
        }
        self.review_attendance();
    }

    pub(super) async fn note_if_away(&mut self, id: EntrantId) {
        match (self.director.roll.is_connected(id), self.director.roll.presence(id)) {
            (true, _) => {}
            (false, Presence::Here) => self.start_waiting(id, "has disconnected").await,
            (false, _) => self.review_attendance(),
        }
    }

    async fn start_waiting(&mut self, id: EntrantId, why: &str) {
        self.director.roll.set_presence(id, Presence::Away(None));
        self.review_attendance();
        let (name, wait) = (self.director.roll.name(id), seconds(self.director.terms.absence));
        self.director.notice(format!("{name} {why}, and is waited for up to {wait}.")).await;
    }

    /// Keeps an agent for its next game, or puts off its entrant's games until it has caught up.
    pub(super) async fn take_back(&mut self, id: EntrantId, mut agent: Agent) {
        if !agent.owes_a_reply() {
            return self.director.roll.keep(id, agent);
        }
        self.laggards.spawn(async move {
            agent.catch_up().await;
            (id, agent)
        });
        self.start_waiting(id, "still owes a reply").await;
    }

    pub(super) fn welcome_back(&mut self, id: EntrantId, agent: Agent) {
        let roll = &mut self.director.roll;
        if roll.source(id).is_some_and(|source| source.is_present() && agent.is_kept_by(source)) {
            roll.keep(id, agent);
            roll.set_presence(id, Presence::Here);
            self.review_attendance();
        }
    }

    /// Tells the schedule who can play, and starts or stops the waits for those who are away.
    /// No wait runs during a pause, or while nobody at all is connected.
    pub(super) fn review_attendance(&mut self) {
        let is_endless = self.is_endless();
        self.has_news = true;
        let (terms, roll, now) =
            (&self.director.terms, &mut self.director.roll, self.director.venue.pulse.now());
        self.connected = (0..roll.len()).filter(|&id| roll.is_connected(id)).count();
        let is_deserted = self.connected == 0 && !roll.has_queue();
        // A replay waits for its players as long as it holds up no later event.
        let waits_run_out = !is_deserted && !self.director.is_paused && (!self.is_replay || terms.repeats());
        if is_deserted || self.deserted_since.is_some() {
            self.last_deserted = Some(now);
        }
        self.deserted_since = is_deserted.then(|| self.deserted_since.unwrap_or(now));
        let may_give_up = terms.standing.is_none() && !is_endless && !self.director.is_paused;
        self.next_deadline =
            self.deserted_since.filter(|_| may_give_up).map(|since| since + LONGEST_DESERTION);
        for id in 0..roll.len() {
            let slots = match roll.presence(id) {
                Presence::Here if self.director.loans.has(roll, id) => 0,
                Presence::Here => roll.slots(id),
                Presence::Absent | Presence::Withdrawn => usize::MAX,
                Presence::Away(deadline) => {
                    let deadline = waits_run_out.then(|| deadline.unwrap_or(now + terms.absence));
                    roll.set_presence(id, Presence::Away(deadline));
                    self.next_deadline = self.next_deadline.into_iter().chain(deadline).min();
                    0
                }
            };
            self.schedule.set_slots(id, slots);
        }
    }

    pub(super) async fn give_up_waiting(&mut self) {
        if self.deserted_since.is_some() {
            let why = format!("no entrant has been connected for {}", seconds(LONGEST_DESERTION));
            self.closing.get_or_insert(Close::Failed(why));
            self.next_deadline = None;
            return;
        }
        let now = self.director.venue.pulse.now();
        for id in 0..self.director.roll.len() {
            if matches!(self.director.roll.presence(id), Presence::Away(Some(deadline)) if deadline <= now) {
                self.director.roll.set_presence(id, Presence::Absent);
                let name = self.director.roll.name(id);
                let cost =
                    if self.is_replay { "its void games stay unplayed" } else { "forfeits until it does" };
                self.director.notice(format!("{name} has not come back, and {cost}.")).await;
            }
        }
        self.review_attendance();
    }
}
