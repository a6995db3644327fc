//! The schedule of a Swiss, a knockout or a ladder, which grows as pairings are made.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Leg, Load, Schedule, add_opponents};
use crate::tournament::seatings::Seatings;
use crate::tournament::{EntrantId, Fixture, Pairing, Players};

/// A range of waiting legs: the round of its first, its sorted table, and that leg. Games start in this order.
type Waiting = (u32, Players, Leg);

pub struct PairedGames {
    seatings: Seatings,
    loads: Vec<Load>,
    /// The legs that are waiting, as ranges. The key holds a sorted table and a range's start, and the value is its end.
    waiting: BTreeMap<(Players, Leg), Leg>,
    /// Each of those ranges is either here, or held up by an entrant who was not free when its turn came.
    /// So a start does not look at thousands of tables that are at play.
    candidates: BTreeSet<Waiting>,
    held_up: BTreeMap<EntrantId, Vec<Waiting>>,
    total: u64,
    unfinished: u64,
    /// How often an entrant has been put first.
    turns: u64,
}

impl PairedGames {
    pub fn new(seatings: Seatings, entrants: usize) -> Self {
        let loads = (0..entrants).map(|_| Load::default()).collect();
        let (waiting, candidates, held_up) = Default::default();
        Self { seatings, loads, waiting, candidates, held_up, total: 0, unfinished: 0, turns: 0 }
    }

    fn in_order(&self, table: Players, leg: Leg) -> Waiting {
        (leg / self.seatings.len() as u32, table, leg)
    }

    fn insert(&mut self, table: Players, legs: Range<Leg>) {
        self.waiting.insert((table, legs.start), legs.end);
        self.candidates.insert(self.in_order(table, legs.start));
    }

    fn release_if_free(&mut self, entrant: EntrantId) {
        if self.loads[entrant].is_free() {
            self.candidates.extend(self.held_up.remove(&entrant).into_iter().flatten());
        }
    }

    /// The first that can start of the games of entrants who were put first.
    fn first_by_turn(&self) -> Option<Waiting> {
        let can_start = |(table, _): &&(Players, Leg)| table.iter().all(|&id| self.loads[id].is_free());
        let with_turn = |&(table, leg): &(Players, Leg)| {
            Some((table.iter().filter_map(|&id| self.loads[id].turn).min()?, self.in_order(table, leg)))
        };
        self.waiting.keys().filter(can_start).filter_map(with_turn).min().map(|(_, first)| first)
    }

    fn first_candidate(&mut self) -> Option<Waiting> {
        loop {
            let candidate @ (_, table, leg) = self.candidates.pop_first()?;
            if self.waiting.contains_key(&(table, leg)) {
                let Some(&busy) = table.iter().find(|&&id| !self.loads[id].is_free()) else {
                    return Some(candidate);
                };
                self.held_up.entry(busy).or_default().push(candidate);
            }
        }
    }

    fn put(&mut self, players: Players, legs: Range<Leg>) {
        self.insert(players.sorted(), legs.clone());
        self.unfinished += legs.len() as u64;
        for player in players {
            self.loads[player].waiting += legs.len() as u64;
        }
    }

    fn claim(&mut self, fixture: Fixture) -> bool {
        let (table, Some(leg)) = (fixture.players.sorted(), self.seatings.leg_of(fixture)) else {
            return false;
        };
        let run = self.waiting.range((table, 0)..=(table, leg)).next_back();
        let Some((&(_, start), &end)) = run.filter(|&(_, &end)| leg < end) else { return false };
        self.waiting.remove(&(table, start));
        self.candidates.remove(&self.in_order(table, start));
        let rest = [start..leg, leg + 1..end].into_iter().filter(|legs| !legs.is_empty());
        rest.for_each(|legs| self.insert(table, legs));
        for player in fixture.players {
            self.loads[player].waiting -= 1;
            self.loads[player].playing += 1;
            self.loads[player].turn = None;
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
        self.release_if_free(entrant);
    }

    fn add(&mut self, pairing: &Pairing) {
        if !pairing.is_bye() {
            let legs = self.seatings.legs(pairing.rounds.start)..self.seatings.legs(pairing.rounds.end);
            self.total += legs.len() as u64;
            self.put(pairing.players, legs);
        }
    }

    fn remove(&mut self, pairing: &Pairing) {
        if pairing.is_bye() {
            return;
        }
        let (table, Range { start, end }) = (pairing.players.sorted(), pairing.rounds.clone());
        let (start, end) = (self.seatings.legs(start), self.seatings.legs(end));
        let runs = self.waiting.extract_if((table, start)..(table, end), |_, _| true);
        let waiting: u64 = runs.map(|((_, from), to)| u64::from(to - from)).sum();
        self.total -= u64::from(end - start);
        self.unfinished -= waiting;
        table.iter().for_each(|&player| self.loads[player].waiting -= waiting);
    }

    fn upcoming(&self, entrant: EntrantId, limit: usize) -> Vec<EntrantId> {
        let mut opponents = Vec::new();
        for (table, _) in self.waiting.keys().filter(|(table, _)| table.contains(&entrant)) {
            add_opponents(&mut opponents, entrant, table, limit);
        }
        opponents
    }

    fn put_first(&mut self, entrant: EntrantId) {
        if self.loads[entrant].waiting > 0 {
            self.turns += 1;
            self.loads[entrant].turn.get_or_insert(self.turns);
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
        for (table, _) in self.waiting.keys() {
            for &id in table.iter() {
                busy[id] |= table.iter().all(|&other| other == id || self.loads[other].slots > 0);
            }
        }
        busy
    }

    /// The earliest leg starts first, so that with few games at once no table waits for ever behind newer ones.
    fn start(&mut self) -> Option<Fixture> {
        let by_turn = if self.turns > 0 { self.first_by_turn() } else { None };
        let (_, table, leg) = by_turn.or_else(|| self.first_candidate())?;
        Some(self.seatings.fixture(table, leg)).filter(|&fixture| self.claim(fixture))
    }

    fn finish(&mut self, fixture: Fixture) {
        self.unfinished -= 1;
        for player in fixture.players {
            self.loads[player].playing -= 1;
            self.release_if_free(player);
        }
    }

    fn void(&mut self, fixture: Fixture) {
        self.finish(fixture);
        self.reopen(fixture);
    }

    fn reopen(&mut self, fixture: Fixture) {
        if let Some(leg) = self.seatings.leg_of(fixture) {
            self.put(fixture.players, leg..leg + 1);
        }
    }

    fn restore(&mut self, fixture: Fixture) -> bool {
        let was_waiting = self.claim(fixture);
        if was_waiting {
            self.finish(fixture);
        }
        was_waiting
    }
}
