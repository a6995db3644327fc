//! A round robin or a gauntlet, or a shard of one, whose games are all known. It keeps a counter for
//! every two entrants, not a list of games, so a million games cost no more memory than ten.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::shards::{ShardGames, ShardPlan};
use super::{Load, Meeting, Schedule, leg_of};
use crate::tournament::format::Shard;
use crate::tournament::{EntrantId, Fixture};

impl Meeting {
    fn index(self) -> usize {
        self.1 * (self.1 - 1) / 2 + self.0
    }
}

#[derive(Debug)]
pub struct RoundRobin {
    plan: ShardPlan,
    shard: Shard,
    total: u64,
    loads: Vec<Load>,
    /// For each meeting, how many of this shard's last legs have never been started.
    unstarted: Vec<u32>,
    /// The places of earlier legs that are still to be played: void, or missing from a merge.
    to_replay: BTreeMap<Meeting, BTreeSet<u32>>,
    /// The entrants who may have a game to start, busiest first. Every game that can start has a player here.
    candidates: BTreeSet<(Reverse<u64>, EntrantId)>,
    /// Meetings with half a pair played. They are finished first, which keeps early standings fair.
    half_done: Vec<Meeting>,
    unfinished: u64,
}

impl RoundRobin {
    pub fn new(plan: ShardPlan, shard: Shard) -> Self {
        Self {
            plan,
            shard,
            total: 0,
            loads: Vec::new(),
            unstarted: Vec::new(),
            to_replay: BTreeMap::new(),
            candidates: BTreeSet::new(),
            half_done: Vec::new(),
            unfinished: 0,
        }
    }

    fn shard_games(&self, meeting: Meeting) -> ShardGames {
        self.plan.shard_games(meeting, self.shard)
    }

    fn first_unstarted(&self, meeting: Meeting) -> u32 {
        self.shard_games(meeting).len() - self.unstarted[meeting.index()]
    }

    fn queue_replay(&mut self, meeting: Meeting, places: impl IntoIterator<Item = u32>) {
        for place in places {
            self.to_replay.entry(meeting).or_default().insert(place);
        }
    }

    fn claim(&mut self, fixture: Fixture) -> bool {
        let meeting = Meeting::of(fixture.players);
        let Some(place) = self.shard_games(meeting).place_of(leg_of(fixture)) else { return false };
        let next = self.first_unstarted(meeting);
        if place >= next {
            self.queue_replay(meeting, next..place);
            self.unstarted[meeting.index()] -= place + 1 - next;
        } else if !self.to_replay.get_mut(&meeting).is_some_and(|to_replay| to_replay.remove(&place)) {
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

    fn waiting(&self, meeting: Meeting) -> u32 {
        self.unstarted[meeting.index()]
            + self.to_replay.get(&meeting).map_or(0, |to_replay| to_replay.len() as u32)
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
        let (id, mut waiting) = (self.loads.len(), 0);
        for other in 0..id.min(self.plan.challengers) {
            let legs = self.shard_games(Meeting(other, id)).len();
            self.unstarted.push(legs);
            self.update(other, |load| load.waiting += u64::from(legs));
            waiting += u64::from(legs);
        }
        self.unstarted.resize(Meeting(0, id + 1).index(), 0);
        self.loads.push(Load { waiting, ..Load::default() });
        self.unfinished += waiting;
        self.total += waiting;
        id
    }

    fn set_slots(&mut self, entrant: EntrantId, slots: usize) {
        self.update(entrant, |load| load.slots = slots);
    }

    /// Only a match between two is ever cut short, and never a shard of one.
    fn drop_unstarted_pairs(&mut self) {
        let [unstarted] = &mut self.unstarted[..] else { return };
        let dropped = *unstarted / 2 * 2;
        *unstarted -= dropped;
        self.plan.legs -= dropped;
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
        let to_replay = self.to_replay.get(&meeting).and_then(BTreeSet::first).copied();
        let place = to_replay.unwrap_or_else(|| self.first_unstarted(meeting));
        let fixture = meeting.fixture(self.shard_games(meeting).leg_at(place));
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
        let meeting = Meeting::of(fixture.players);
        self.queue_replay(meeting, self.shard_games(meeting).place_of(leg_of(fixture)));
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
        let exists =
            meeting.0 < meeting.1 && meeting.1 < self.loads.len() && fixture.round < self.plan.legs / 2;
        let claimed = exists && self.claim(fixture);
        if claimed {
            self.finish(fixture);
            self.half_done.clear();
        }
        claimed
    }
}
