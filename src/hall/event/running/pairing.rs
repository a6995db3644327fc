//! Adds new pairings to an event's schedule, and cuts the schedule short when a sequential test is decided.

use std::time::Instant;

use super::RunningEvent;
use crate::hall::event::Announcement;
use crate::hall::event::entrants::Presence;
use crate::store::Change;
use crate::tournament::format::System;
use crate::tournament::{Match, Readiness, games_yet_to_pair, swiss_rounds};
use crate::util::lock;
use crate::util::text::count;

impl RunningEvent<'_> {
    pub(super) fn is_endless(&self) -> bool {
        self.plan.format.system == System::Ladder
    }

    /// The games of the whole event, as far as they can be foreseen. An endless one has 0.
    pub(super) fn total(&self) -> u64 {
        match self.has_more_to_pair {
            _ if self.is_endless() => 0,
            true => self.schedule.total() + games_yet_to_pair(&self.standings()),
            false => self.schedule.total(),
        }
    }

    fn is_pairing_due(&mut self) -> bool {
        if self.is_endless() {
            let is_running =
                self.ending.is_none() && !self.runner.is_paused && self.store_writer.is_keeping_up();
            is_running && std::mem::take(&mut self.has_changed)
        } else {
            self.has_more_to_pair
                && self.schedule.unfinished() == 0
                && self.store_writer.is_done()
                && self.set_aside.is_empty()
        }
    }

    pub(super) async fn pair_if_due(&mut self) {
        if !self.is_pairing_due() {
            return;
        }
        let (entrants, busy, began) = (&self.runner.entrants, self.schedule.busy(), Instant::now());
        let readiness = |id| match entrants.presence(id) {
            Presence::Here if busy[id] => Readiness::Busy,
            Presence::Here => Readiness::Idle,
            Presence::Away(_) | Presence::Dormant => Readiness::Away,
            Presence::Absent => Readiness::Absent,
            Presence::Withdrawn => Readiness::Withdrawn,
        };
        let pairings =
            self.draw.next(&lock(&self.standings), &(0..entrants.len()).map(readiness).collect::<Vec<_>>());
        if pairings.is_empty() && self.is_endless() {
            return;
        }
        tracing::debug!(seconds = began.elapsed().as_secs_f64(), "drew {}", count(pairings.len(), "pairing"));
        self.has_more_to_pair = !pairings.is_empty();
        let stages = self.standings().stages();
        let planned = swiss_rounds(&self.plan.scheme(), entrants.len());
        if pairings.is_empty() && self.plan.format.system == System::Swiss && stages < planned {
            let rounds = count(stages, "round");
            self.runner
                .notice(format!(
                    "The event ends after {rounds}, since no other can be paired without a repeat."
                ))
                .await;
        }
        let is_tie_break = pairings.first().is_some_and(|pairing| pairing.stage < stages);
        for pairing in &pairings {
            self.schedule.add(pairing);
            self.standings().pair(pairing);
        }
        self.store_writer.submit(Change::Paired(pairings.clone()));
        self.announce(Announcement::Rescheduled { pairings, is_tie_break, total: self.total() }).await;
    }

    /// Once a test is decided, only the pairs that have begun are played out.
    pub(super) async fn curtail_if_decided(&mut self) {
        let is_decided = self.standings().as_match().is_some_and(Match::is_decided);
        if is_decided {
            let before = self.schedule.total();
            self.schedule.drop_unstarted_pairs();
            if self.schedule.total() < before {
                self.announce(Announcement::Rescheduled {
                    pairings: Vec::new(),
                    is_tie_break: false,
                    total: self.total(),
                })
                .await;
            }
        }
    }
}
