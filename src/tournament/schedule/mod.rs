//! Which games are still to be played, and which of them can start now.

mod paired_games;
mod round_robin;
mod shards;
#[cfg(test)]
mod tests;

use self::paired_games::PairedGames;
use self::round_robin::RoundRobin;
use super::format::Shard;
use super::{EntrantId, Fixture, Pairing, Scheme};

/// A state machine. Every two who meet get each round from both seats.
pub trait Schedule: Send + Sync {
    /// Adds an entrant, at any time. It plays nothing until it is given slots.
    fn enter(&mut self) -> EntrantId;

    fn set_slots(&mut self, entrant: EntrantId, slots: usize);

    /// Adds the games of a new pairing.
    fn add(&mut self, _pairing: &Pairing) {}

    /// Drops every pair of games that has not begun.
    fn drop_unstarted_pairs(&mut self) {}

    fn total(&self) -> u64;

    /// The games that are waiting or being played.
    fn unfinished(&self) -> u64;

    /// Whether the entrant has no game in play or to come.
    fn is_done_with(&self, entrant: EntrantId) -> bool;

    /// The entrants with a game in play, or one to come against someone who is here.
    fn busy(&self) -> Vec<bool>;

    /// Hands out a game that can start now.
    fn start(&mut self) -> Option<Fixture>;

    fn finish(&mut self, fixture: Fixture);

    /// Takes back a game that was handed out, to be played again.
    fn void(&mut self, fixture: Fixture);

    /// Puts a finished game back, to be played again.
    fn reopen(&mut self, fixture: Fixture);

    /// Notes a stored game, in any order. Returns false if the schedule has no such game waiting.
    fn restore(&mut self, fixture: Fixture) -> bool;
}

impl Scheme {
    /// A schedule with no entrants yet.
    pub fn schedule(&self) -> Box<dyn Schedule> {
        if self.format.is_paired_in_stages() {
            Box::<PairedGames>::default()
        } else {
            Box::new(RoundRobin::new(self.shard_plan(), self.format.shard.unwrap_or(Shard::WHOLE)))
        }
    }
}

/// Two entrants, the lower number first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting(EntrantId, EntrantId);

/// A game's place in its meeting: twice its round, plus one if the higher number moves first.
type Leg = u32;

impl Meeting {
    fn of([a, b]: [EntrantId; 2]) -> Self {
        Self(a.min(b), a.max(b))
    }

    fn fixture(self, leg: Leg) -> Fixture {
        let players = if leg.is_multiple_of(2) { [self.0, self.1] } else { [self.1, self.0] };
        Fixture { players, round: leg / 2 }
    }
}

fn leg_of(fixture: Fixture) -> Leg {
    fixture.round * 2 + Leg::from(fixture.players[0] > fixture.players[1])
}

#[derive(Debug, Default)]
struct Load {
    /// How many games the entrant can play at once. It is 0 while the entrant is away.
    slots: usize,
    playing: usize,
    waiting: u64,
}

impl Load {
    fn is_free(&self) -> bool {
        self.playing < self.slots
    }

    fn is_done(&self) -> bool {
        self.playing == 0 && self.waiting == 0
    }
}
