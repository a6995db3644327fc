//! One game on the schedule: who sits where, and in which round.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::game::{Deal, Seat, Setup};
use crate::util::random::{BotSeed, derive_seed};

/// An entrant's place in its event's list, from 0.
pub type EntrantId = usize;

/// The entrants at one table. It is used as a slice, and copied without allocating.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Players {
    ids: [EntrantId; Seat::LIMIT],
    len: usize,
}

impl Players {
    /// The same entrants in order of entry, which is the same for every seating of a table.
    pub fn sorted(mut self) -> Self {
        self.sort_unstable();
        self
    }

    /// Seats one more entrant, if a seat is left.
    pub fn push(&mut self, entrant: EntrantId) {
        if let Some(seat) = self.ids.get_mut(self.len) {
            *seat = entrant;
            self.len += 1;
        }
    }

    /// Each seat with its entrant.
    pub fn seated(self) -> impl Iterator<Item = (Seat, EntrantId)> + Clone {
        Seat::all(self.len).zip(self.ids)
    }

    pub fn seat_of(&self, entrant: EntrantId) -> Option<Seat> {
        self.iter().position(|&id| id == entrant).map(|at| Seat::ALL[at])
    }

    /// Something of each entrant, in seat order.
    pub fn map<T>(&self, of: impl FnMut(EntrantId) -> T) -> Vec<T> {
        self.iter().copied().map(of).collect()
    }
}

impl Deref for Players {
    type Target = [EntrantId];

    fn deref(&self) -> &[EntrantId] {
        &self.ids[..self.len]
    }
}

impl DerefMut for Players {
    fn deref_mut(&mut self) -> &mut [EntrantId] {
        &mut self.ids[..self.len]
    }
}

impl IntoIterator for Players {
    type Item = EntrantId;
    type IntoIter = std::iter::Take<std::array::IntoIter<EntrantId, { Seat::LIMIT }>>;

    fn into_iter(self) -> Self::IntoIter {
        self.ids.into_iter().take(self.len)
    }
}

/// Takes at most `Seat::LIMIT` entrants.
impl FromIterator<EntrantId> for Players {
    fn from_iter<I: IntoIterator<Item = EntrantId>>(ids: I) -> Self {
        let mut players = Self::default();
        ids.into_iter().for_each(|id| players.push(id));
        players
    }
}

impl<const N: usize> From<[EntrantId; N]> for Players {
    fn from(ids: [EntrantId; N]) -> Self {
        ids.into_iter().collect()
    }
}

impl std::hash::Hash for Players {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for Players {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl serde::Serialize for Players {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

/// The games of one table and one round, in all its seatings, are a set. A set of two is a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixture {
    /// In seat order.
    pub players: Players,
    pub round: u32,
}

impl Fixture {
    /// Which of the event's setups is played.
    pub fn setup(self, setups: usize) -> usize {
        Setup::of_round(self.round, setups)
    }

    /// A value that all fixtures of its set share, and no other.
    pub fn set(self) -> Self {
        Self { players: self.players.sorted(), ..self }
    }

    /// The random seeds of this game, in an event with this seed. Those of a game for one depend only on the round.
    pub fn deal(self, seed: u64) -> Deal {
        let numbers = |ids: &[EntrantId]| ids.iter().map(|&id| id as u64).collect::<Vec<_>>();
        let table = if self.players.len() > 1 { numbers(&self.players.sorted()) } else { Vec::new() };
        let pair_seed = derive_seed(&[vec![seed], table, vec![self.round.into()]].concat());
        let seating = numbers(&self.players[..self.players.len() - 1]);
        Deal { round: self.round, seed: derive_seed(&[vec![pair_seed], seating].concat()), pair_seed }
    }

    /// The random seed of a bot in `seat`, which does not depend on when the game is played.
    pub fn bot_seed(self, seed: u64, seat: Seat) -> BotSeed {
        let parts = self.players.into_iter().map(|id| id as u64).chain([self.round.into(), seat as u64]);
        BotSeed { event: seed, game: derive_seed(&parts.collect::<Vec<_>>()) }
    }
}
