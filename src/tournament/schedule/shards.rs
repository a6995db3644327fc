//! Splits the games of a round robin or a gauntlet among shards.
//!
//! The games are numbered meeting by meeting, and each pair goes to the next shard in turn. Stored shards depend on
//! this order, so it must never change.

use super::{Leg, Meeting, leg_of};
use crate::tournament::format::{Shard, System};
use crate::tournament::{EntrantId, Fixture, Scheme};

#[derive(Clone, Copy, Debug)]
pub struct ShardPlan {
    /// Only this many of the first entrants meet everyone. The others do not meet each other.
    pub(super) challengers: usize,
    /// The games of one meeting.
    pub(super) legs: Leg,
}

impl Scheme {
    /// The games of a round robin or a gauntlet. It means nothing in the other formats.
    pub fn shard_plan(&self) -> ShardPlan {
        let is_gauntlet = self.format.system == System::Gauntlet;
        let challengers = if is_gauntlet { self.format.challengers() } else { usize::MAX };
        ShardPlan { challengers, legs: 2 * self.rounds }
    }
}

impl ShardPlan {
    /// How many games there are between so many entrants.
    pub fn size(self, entrants: usize) -> u64 {
        let (all, top) = (entrants as u64, self.challengers.min(entrants) as u64);
        (top * top.saturating_sub(1) / 2 + top * (all - top)) * u64::from(self.legs)
    }

    /// All games, in the order of their numbers.
    pub fn fixtures(self, entrants: usize) -> impl Iterator<Item = Fixture> {
        let meetings_of = move |b: EntrantId| (0..b.min(self.challengers)).map(move |a| Meeting(a, b));
        let meetings = (0..entrants).flat_map(meetings_of);
        meetings.flat_map(move |meeting| (0..self.legs).map(move |leg| meeting.fixture(leg)))
    }

    /// Which of so many shards plays a game.
    pub fn shard_of(self, fixture: Fixture, of: u32) -> Shard {
        let game = self.first_game(Meeting::of(fixture.players)) + u64::from(leg_of(fixture));
        Shard { number: (game / 2 % u64::from(of)) as u32 + 1, of }
    }

    pub(super) fn shard_games(self, meeting: Meeting, shard: Shard) -> ShardGames {
        let legs = if meeting.0 < self.challengers { self.legs } else { 0 };
        ShardGames { shard, first_game: self.first_game(meeting), legs }
    }

    fn first_game(self, Meeting(a, b): Meeting) -> u64 {
        self.size(b) + a as u64 * u64::from(self.legs)
    }
}

/// The legs of one meeting that fall to one shard, each at a place from 0.
#[derive(Clone, Copy)]
pub(super) struct ShardGames {
    shard: Shard,
    first_game: u64,
    legs: Leg,
}

impl ShardGames {
    pub fn len(self) -> u32 {
        self.before(self.legs)
    }

    pub fn leg_at(self, place: u32) -> Leg {
        let game = self.shard.nth_game(self.shard.share_of(self.first_game) + u64::from(place));
        (game - self.first_game) as Leg
    }

    pub fn place_of(self, leg: Leg) -> Option<u32> {
        let place = self.before(leg);
        (leg < self.legs && self.leg_at(place) == leg).then_some(place)
    }

    fn before(self, leg: Leg) -> u32 {
        (self.shard.share_of(self.first_game + u64::from(leg)) - self.shard.share_of(self.first_game)) as u32
    }
}

impl Shard {
    /// How many of an event's first `games` fall to this shard.
    pub fn share_of(self, games: u64) -> u64 {
        let cycle = 2 * u64::from(self.of);
        2 * (games / cycle) + (games % cycle).saturating_sub(self.nth_game(0)).min(2)
    }

    /// The number in the whole event of this shard's game `n`.
    fn nth_game(self, n: u64) -> u64 {
        2 * (n / 2 * u64::from(self.of) + u64::from(self.number - 1)) + n % 2
    }
}
