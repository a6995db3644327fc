//! A round robin or a gauntlet, whose games are all known. It keeps a counter for every two entrants,
//! not a list of games, so a million games cost no more memory than ten.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Leg, Load, Meeting, Schedule, leg_of};
use crate::tournament::{EntrantId, Fixture};

impl Meeting {
    fn index(self) -> usize {
        self.1 * (self.1 - 1) / 2 + self.0
    }
}

#[derive(Debug)]
pub struct RoundRobin {
    /// Only so many of the first entrants meet everyone. The others do not meet each other.
    challengers: usize,
    total: u64,
    legs: Leg,
    loads: Vec<Load>,
    /// For each meeting, the first leg that has never been handed out.
    next_leg: Vec<Leg>,
    /// Earlier legs that are still to be played, because they were void.
    owed: BTreeSet<(Meeting, Leg)>,
    /// Entrants who may have a game to start, busiest first. Every game that can start has one.
    candidates: BTreeSet<(Reverse<u64>, EntrantId)>,
    /// Meetings with half a pair played. Finishing those first keeps early tables fair.
    half_done: Vec<Meeting>,
    unfinished: u64,
}

impl RoundRobin {
    /// Every two who meet play `rounds` games from each seat.
    pub fn new(rounds: u32, challengers: usize) -> Self {
        Self {
            challengers,
            total: 0,
            legs: rounds * 2,
            loads: Vec::new(),
            next_leg: Vec::new(),
            owed: BTreeSet::new(),
            candidates: BTreeSet::new(),
            half_done: Vec::new(),
            unfinished: 0,
        }
    }

    fn claim(&mut self, fixture: Fixture) -> bool {
        let (meeting, leg) = (Meeting::of(fixture.players), leg_of(fixture));
        let next = &mut self.next_leg[meeting.index()];
        if leg >= *next {
            self.owed.extend((*next..leg).map(|skipped| (meeting, skipped)));
            *next = leg + 1;
        } else if !self.owed.remove(&(meeting, leg)) {
            return false;
        }
        for player in fixture.players {
            self.update(player, |load| (load.playing, load.waiting) = (load.playing + 1, load.waiting - 1));
        }
        true
    }

    fn choose_meeting(&mut self) -> Option<Meeting> {
        while let Some(meeting) = self.half_done.pop() {
            if self.is_free(meeting.0) && self.is_free(meeting.1) && self.waiting(meeting) > 0 {
                return Some(meeting);
            }
        }
        while let Some(&(_, entrant)) = self.candidates.first() {
            let opponents = (0..self.loads.len()).filter(|&other| other != entrant && self.is_free(other));
            let furthest_behind = opponents
                .map(|other| {
                    (self.waiting(Meeting::of([entrant, other])), self.loads[other].waiting, Reverse(other))
                })
                .max();
            match furthest_behind {
                Some((1.., _, Reverse(other))) => return Some(Meeting::of([entrant, other])),
                _ => self.candidates.pop_first(),
            };
        }
        None
    }

    fn owed_legs(&self, meeting: Meeting) -> impl Iterator<Item = Leg> {
        self.owed.range((meeting, 0)..=(meeting, Leg::MAX)).map(|&(_, leg)| leg)
    }

    fn waiting(&self, meeting: Meeting) -> Leg {
        self.legs - self.next_leg[meeting.index()] + self.owed_legs(meeting).count() as Leg
    }

    fn is_free(&self, entrant: EntrantId) -> bool {
        self.loads[entrant].is_free()
    }

    fn update(&mut self, entrant: EntrantId, change: impl FnOnce(&mut Load)) {
        let load = &mut self.loads[entrant];
        self.candidates.remove(&(Reverse(load.waiting), entrant));
        change(load);
        if load.is_free() && load.waiting > 0 {
            self.candidates.insert((Reverse(load.waiting), entrant));
        }
    }
}

impl Schedule for RoundRobin {
    fn enter(&mut self) -> EntrantId {
        let (id, legs) = (self.loads.len(), u64::from(self.legs));
        let opponents = id.min(self.challengers);
        for other in 0..opponents {
            self.update(other, |load| load.waiting += legs);
        }
        self.loads.push(Load { waiting: legs * opponents as u64, ..Load::default() });
        self.next_leg.extend((0..id).map(|other| if other < opponents { 0 } else { self.legs }));
        self.unfinished += legs * opponents as u64;
        self.total += legs * opponents as u64;
        id
    }

    fn set_slots(&mut self, entrant: EntrantId, slots: usize) {
        self.update(entrant, |load| load.slots = slots);
    }

    /// Only a match between two is ever cut short.
    fn curtail(&mut self) {
        let [next_leg] = self.next_leg[..] else { return };
        let dropped = self.legs - next_leg.next_multiple_of(2);
        self.legs -= dropped;
        (self.total, self.unfinished) =
            (self.total - u64::from(dropped), self.unfinished - u64::from(dropped));
        for entrant in 0..2 {
            self.update(entrant, |load| load.waiting -= u64::from(dropped));
        }
    }

    fn busy(&self) -> Vec<bool> {
        self.loads.iter().map(|load| !load.is_done()).collect()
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

    fn start(&mut self) -> Option<Fixture> {
        let meeting = self.choose_meeting()?;
        let leg = self.owed_legs(meeting).next().unwrap_or(self.next_leg[meeting.index()]);
        let fixture = meeting.fixture(leg);
        self.claim(fixture);
        Some(fixture)
    }

    fn finish(&mut self, fixture: Fixture) {
        self.unfinished -= 1;
        for player in fixture.players {
            self.update(player, |load| load.playing -= 1);
        }
        let meeting = Meeting::of(fixture.players);
        if self.waiting(meeting) % 2 == 1 {
            self.half_done.push(meeting);
        }
    }

    fn void(&mut self, fixture: Fixture) {
        self.owed.insert((Meeting::of(fixture.players), leg_of(fixture)));
        for player in fixture.players {
            self.update(player, |load| (load.playing, load.waiting) = (load.playing - 1, load.waiting + 1));
        }
    }

    fn reopen(&mut self, fixture: Fixture) {
        self.unfinished += 1;
        for player in fixture.players {
            self.update(player, |load| load.playing += 1);
        }
        self.void(fixture);
    }

    fn restore(&mut self, fixture: Fixture) -> bool {
        let meeting = Meeting::of(fixture.players);
        let exists = meeting.0 < meeting.1 && meeting.1 < self.loads.len() && fixture.round < self.legs / 2;
        let claimed = exists && self.claim(fixture);
        if claimed {
            self.finish(fixture);
            self.half_done.clear();
        }
        claimed
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::base::chance::Chance;

    fn schedule(entrants: usize, rounds: u32, slots: usize) -> RoundRobin {
        let mut schedule = RoundRobin::new(rounds, usize::MAX);
        for _ in 0..entrants {
            let id = schedule.enter();
            schedule.set_slots(id, slots);
        }
        schedule
    }

    fn every_fixture(entrants: usize, rounds: u32) -> HashSet<Fixture> {
        let seatings =
            (0..entrants).flat_map(|a| (0..entrants).filter(move |&b| a != b).map(move |b| [a, b]));
        seatings.flat_map(|players| (0..rounds).map(move |round| Fixture { players, round })).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_game_is_played_once_through_voids_restarts_and_late_entrants(
            entrants in 2..9usize, rounds in 1..4u32, slots in 1..4usize, seed: u64,
        ) {
            let (mut chance, mut entered) = (Chance::new(seed), 2);
            let mut schedule = self::schedule(entered, rounds, slots);
            let (mut playing, mut played) = (Vec::new(), Vec::new());
            let mut unplayed = every_fixture(entrants, rounds);
            while !unplayed.is_empty() {
                playing.extend(std::iter::from_fn(|| schedule.start()));
                let games_of = |id| playing.iter().filter(|game| game.players.contains(&id)).count();
                prop_assert!((0..entered).all(|id| games_of(id) <= slots));
                let could_start = |game: &Fixture| game.players.iter().all(|&id| id < entered && games_of(id) < slots);
                prop_assert!(!unplayed.iter().any(|game| !playing.contains(game) && could_start(game)));
                match chance.below(12) {
                    0 => {
                        schedule = self::schedule(entered, rounds, slots);
                        playing.clear();
                        chance.shuffle(&mut played);
                        prop_assert!(played.iter().all(|&game| schedule.restore(game) && !schedule.restore(game)));
                    }
                    1 if entered < entrants => {
                        prop_assert_eq!(schedule.enter(), entered);
                        schedule.set_slots(entered, slots);
                        entered += 1;
                    }
                    3 if !played.is_empty() => {
                        let game = played.swap_remove(chance.below(played.len()));
                        schedule.reopen(game);
                        unplayed.insert(game);
                    }
                    _ if playing.is_empty() => {}
                    2 => schedule.void(playing.swap_remove(chance.below(playing.len()))),
                    _ => {
                        let game = playing.swap_remove(chance.below(playing.len()));
                        schedule.finish(game);
                        prop_assert!(unplayed.remove(&game));
                        played.push(game);
                    }
                }
            }
            prop_assert_eq!((schedule.start(), schedule.unfinished()), (None, 0));
        }
    }

    #[test]
    fn a_game_is_followed_by_its_return_game() {
        let mut schedule = schedule(5, 2, 1);
        while let Some(first) = schedule.start() {
            schedule.finish(first);
            let second = schedule.start().unwrap();
            assert_eq!(second, first.other_leg());
            schedule.finish(second);
        }
    }
}
