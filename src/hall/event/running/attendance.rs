//! Who can play: entrants who come late, go away and come back.

use super::RunningEvent;
use super::outage::LONGEST_OUTAGE;
use crate::hall::event::entrants::{Admission, Presence};
use crate::hall::event::{Announcement, Applicant};
use crate::hall::referee::Agent;
use crate::store::Change;
use crate::tournament::EntrantId;
use crate::util::text::seconds;

impl RunningEvent<'_> {
    pub(super) async fn admit(&mut self, applicant: Applicant) {
        let is_welcome =
            self.runner.terms.standing.map_or(self.is_endless(), |standing| standing.admits_late);
        let admits_late = is_welcome && self.plan.format.has_room_late();
        let roll = &mut self.runner.roll;
        match roll.admit(applicant, admits_late && !self.is_replay && self.closing.is_none()) {
            Admission::New(id) => {
                let entrant = roll.entrant(id).clone();
                self.name_entrants();
                self.schedule.enter();
                self.standings().enter(entrant.name.clone());
                self.announce(Announcement::Entered { name: entrant.name.clone(), total: self.total() })
                    .await;
                self.store_writer.submit(Change::Entered(id, entrant));
            }
            Admission::NoRoom(applicant) if self.runner.terms.repeats() => roll.enqueue(*applicant),
            Admission::NoRoom(applicant) => roll.refuse(&applicant),
            Admission::Back(id) => self.void_walkovers(id).await,
            Admission::Barred => {}
        }
        self.review_attendance();
    }

    pub(super) async fn note_if_away(&mut self, id: EntrantId) {
        match (self.runner.roll.is_connected(id), self.runner.roll.presence(id)) {
            (true, _) => {}
            (false, Presence::Here) => self.start_waiting(id, "has disconnected").await,
            (false, _) => self.review_attendance(),
        }
    }

    async fn start_waiting(&mut self, id: EntrantId, why: &str) {
        self.runner.roll.set_presence(id, Presence::Away(None));
        self.review_attendance();
        if self.outages.outage_of(id).is_none() {
            let (name, wait) = (self.runner.roll.name(id), seconds(self.runner.terms.absence));
            self.runner.notice(format!("{name} {why}, and is waited for up to {wait}.")).await;
        }
    }

    /// Keeps an agent for its next game, or puts off its entrant's games until it has caught up.
    pub(super) async fn take_back(&mut self, id: EntrantId, mut agent: Agent) {
        if !agent.owes_a_reply() {
            return self.runner.roll.keep(id, agent);
        }
        self.laggards.spawn(async move {
            agent.catch_up().await;
            (id, agent)
        });
        self.start_waiting(id, "still owes a reply").await;
    }

    pub(super) async fn welcome_back(&mut self, id: EntrantId, agent: Agent) {
        let roll = &mut self.runner.roll;
        if roll.source(id).is_some_and(|source| source.is_present() && agent.is_kept_by(&**source)) {
            roll.keep(id, agent);
            roll.set_presence(id, Presence::Here);
            self.void_walkovers(id).await;
            self.review_attendance();
        }
    }

    /// Tells the schedule who can play, and starts or stops the waits for those who are away.
    /// No wait runs during a pause.
    pub(super) fn review_attendance(&mut self) {
        self.has_news = true;
        let (terms, roll, now) =
            (&self.runner.terms, &mut self.runner.roll, self.runner.context.hall_clock.now());
        self.connected = (0..roll.len()).filter(|&id| roll.is_connected(id)).count();
        // A replay waits for its players as long as it holds up no later event.
        let is_wanted = terms.repeats() && roll.connected() > 0;
        let waits_run_out = !self.runner.is_paused && (!self.is_replay || is_wanted);
        let general_outage =
            self.outages.outage().filter(|outage| outage.is_general && !self.runner.is_paused);
        self.next_deadline = general_outage.map(|outage| outage.waiting_since + LONGEST_OUTAGE);
        for id in 0..roll.len() {
            let slots = match roll.presence(id) {
                Presence::Here if self.runner.loans.has(roll, id) => 0,
                Presence::Here => roll.slots(id),
                Presence::Dormant => 0,
                Presence::Absent | Presence::Withdrawn => usize::MAX,
                Presence::Away(deadline) => {
                    let deadline = match self.outages.outage_of(id) {
                        _ if !waits_run_out => None,
                        Some(outage) => outage.deadline(terms.absence),
                        None => deadline.or(Some(now + terms.absence)),
                    };
                    roll.set_presence(id, Presence::Away(deadline));
                    self.next_deadline = self.next_deadline.into_iter().chain(deadline).min();
                    0
                }
            };
            self.schedule.set_slots(id, slots);
        }
    }
}
