//! The schedule of a Swiss, a knockout or a ladder, which grows as pairings are made.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Leg, Load, Meeting, Schedule, leg_of};
use crate::tournament::{EntrantId, Fixture, Pairing};

#[derive(Default)]
pub struct PairedGames {
    loads: Vec<Load>,
    /// The legs that are waiting, as ranges. The key holds a range's start, and the value is its end.
    waiting: BTreeMap<(Meeting, Leg), Leg>,
    total: u64,
    unfinished: u64,
}

impl PairedGames {
    fn put(&mut self, meeting: Meeting, legs: Range<Leg>) {
        self.waiting.insert((meeting, legs.start), legs.end);
        for player in [meeting.0, meeting.1] {
            self.loads[player].waiting += legs.len() as u64;
        }
    }

    fn claim(&mut self, fixture: Fixture) -> bool {
        let (meeting, leg) = (Meeting::of(fixture.players), leg_of(fixture));
        let run = self.waiting.range((meeting, 0)..=(meeting, leg)).next_back();
        let Some((&(_, start), &end)) = run.filter(|&(_, &end)| leg < end) else { return false };
        self.waiting.remove(&(meeting, start));
        let rest = [start..leg, leg + 1..end].into_iter().filter(|legs| !legs.is_empty());
        self.waiting.extend(rest.map(|legs| ((meeting, legs.start), legs.end)));
        for player in fixture.players {
            self.loads[player].waiting -= 1;
            self.loads[player].playing += 1;
        }
        true
    }
}

impl Schedule for PairedGames {
    fn enter(&mut self) -> EntrantId {
        self.loads.push(Load::default());
        self.loads.len() - 1
    }

    fn set_slots(&mut self, entrant: EntrantId, slots: usize) {
        self.loads[entrant].slots = slots;
    }

    fn add(&mut self, pairing: &Pairing) {
        if let Some(players) = pairing.players() {
            self.put(Meeting::of(players), 2 * pairing.rounds.start..2 * pairing.rounds.end);
            self.total += 2 * pairing.rounds.len() as u64;
            self.unfinished += 2 * pairing.rounds.len() as u64;
        }
    }

    fn total(&self) -> u64 {
        self.total
    }

    fn unfinished(&self) -> u64 {
        self.unfinished
    }

    fn is_done_with(&self, entrant: EntrantId) -> bool {
        self.loads[entrant].is_done()
    }

    fn busy(&self) -> Vec<bool> {
        let mut busy: Vec<_> = self.loads.iter().map(|load| load.playing > 0).collect();
        for &(Meeting(a, b), _) in self.waiting.keys() {
            busy[a] |= self.loads[b].slots > 0;
            busy[b] |= self.loads[a].slots > 0;
        }
        busy
    }

    /// The earliest leg starts first, so that with few games at once no meeting waits for ever behind newer ones.
    fn start(&mut self) -> Option<Fixture> {
        let can_start =
            |&&(Meeting(a, b), _): &&(Meeting, Leg)| self.loads[a].is_free() && self.loads[b].is_free();
        let &(meeting, leg) = self.waiting.keys().filter(can_start).min_by_key(|(_, leg)| leg / 2)?;
        Some(meeting.fixture(leg)).filter(|&fixture| self.claim(fixture))
    }

    fn finish(&mut self, fixture: Fixture) {
        self.unfinished -= 1;
        for player in fixture.players {
            self.loads[player].playing -= 1;
        }
    }

    fn void(&mut self, fixture: Fixture) {
        self.finish(fixture);
        self.reopen(fixture);
    }

    fn reopen(&mut self, fixture: Fixture) {
        self.unfinished += 1;
        self.put(Meeting::of(fixture.players), leg_of(fixture)..leg_of(fixture) + 1);
    }

    fn restore(&mut self, fixture: Fixture) -> bool {
        let was_waiting = self.claim(fixture);
        if was_waiting {
            self.finish(fixture);
        }
        was_waiting
    }
}
