//! Numbers the games of a round robin or a gauntlet, and splits them among shards.
//!
//! The games are numbered table by table, and each set goes to the next shard in turn. Stored shards depend on
//! this order, so it must never change.

use super::{Leg, Tables};
use crate::tournament::format::Shard;
use crate::tournament::seatings::Seatings;
use crate::tournament::{Fixture, Scheme};

#[derive(Debug)]
pub struct ShardPlan {
    pub(super) tables: Tables,
    pub(super) seatings: Seatings,
    /// The games of one table.
    pub(super) legs: Leg,
}

impl Scheme {
    /// The games of a round robin or a gauntlet. It means nothing in the other formats.
    pub fn shard_plan(&self, entrants: usize) -> ShardPlan {
        let seatings = Seatings::of(self);
        ShardPlan { tables: Tables::draw(self, entrants), seatings, legs: seatings.legs(self.rounds) }
    }
}

impl ShardPlan {
    /// How many games there are.
    pub fn size(&self) -> u64 {
        self.first_game(self.tables.len())
    }

    /// How many of them fall to one shard.
    pub fn share(&self, shard: Shard) -> u64 {
        shard.share_of(self.size(), self.set_size())
    }

    /// All games, in the order of their numbers.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let tables = (0..self.tables.len()).map(|number| self.tables.players(number));
        tables.flat_map(move |table| (0..self.legs).map(move |leg| self.seatings.fixture(table, leg)))
    }

    /// Which of so many shards plays a game, if it is one of the event's.
    pub fn shard_of(&self, fixture: Fixture, of: u32) -> Option<Shard> {
        let (table, leg) = self.find(fixture)?;
        let set = (self.first_game(table) + u64::from(leg)) / self.set_size();
        Some(Shard { number: (set % u64::from(of)) as u32 + 1, of })
    }

    /// The number of a game's table, and its leg.
    pub(super) fn find(&self, fixture: Fixture) -> Option<(usize, Leg)> {
        self.tables
            .number_of(fixture.players)
            .zip(self.seatings.leg_of(fixture).filter(|&leg| leg < self.legs))
    }

    pub(super) fn shard_games(&self, table: usize, shard: Shard) -> ShardGames {
        ShardGames { shard, first_game: self.first_game(table), legs: self.legs, set_size: self.set_size() }
    }

    fn first_game(&self, table: usize) -> u64 {
        table as u64 * u64::from(self.legs)
    }

    fn set_size(&self) -> u64 {
        self.seatings.len() as u64
    }
}

/// The legs of one table that fall to one shard, each at a place from 0.
#[derive(Clone, Copy)]
pub(super) struct ShardGames {
    shard: Shard,
    first_game: u64,
    legs: Leg,
    set_size: u64,
}

impl ShardGames {
    pub fn len(self) -> u32 {
        self.before(self.legs)
    }

    pub fn leg_at(self, place: u32) -> Leg {
        let earlier = self.shard.share_of(self.first_game, self.set_size);
        (self.shard.nth_game(earlier + u64::from(place), self.set_size) - self.first_game) as Leg
    }

    pub fn place_of(self, leg: Leg) -> Option<u32> {
        let place = self.before(leg);
        (self.leg_at(place) == leg).then_some(place)
    }

    fn before(self, leg: Leg) -> u32 {
        let share = |games| self.shard.share_of(games, self.set_size);
        (share(self.first_game + u64::from(leg)) - share(self.first_game)) as u32
    }
}

impl Shard {
    /// How many of an event's first `games` fall to this shard.
    pub(in crate::tournament) fn share_of(self, games: u64, set_size: u64) -> u64 {
        let cycle = set_size * u64::from(self.of);
        set_size * (games / cycle) + (games % cycle).saturating_sub(self.nth_game(0, set_size)).min(set_size)
    }

    /// The number in the whole event of this shard's game `n`.
    fn nth_game(self, n: u64, set_size: u64) -> u64 {
        set_size * (n / set_size * u64::from(self.of) + u64::from(self.number - 1)) + n % set_size
    }
}
