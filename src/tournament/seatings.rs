//! The seatings of a set, which are the rows of a Williams design.
//!
//! Over a set, everyone has each seat equally often and sits right after each other entrant equally often. So
//! neither a good seat nor a neighbour who forfeits favours anyone. Stored games depend on the order of the rows.

use super::{Players, Scheme};
use crate::util::random::derive_seed;

#[derive(Clone, Copy, Debug)]
pub(super) struct Seatings {
    seats: usize,
    seed: u64,
}

impl Scheme {
    /// How many games a table plays in one round.
    pub fn set_size(&self) -> usize {
        Seatings::of(self).len()
    }

    /// The seatings of one set. The order in which `table` lists its entrants does not matter.
    #[cfg(test)]
    pub fn seatings(&self, table: Players) -> impl Iterator<Item = Players> + use<> {
        let seatings = Seatings::of(self);
        (0..seatings.len()).map(move |row| seatings.row(table, row))
    }
}

impl Seatings {
    pub fn of(scheme: &Scheme) -> Self {
        Self { seats: scheme.seats, seed: scheme.seed }
    }

    /// With an odd number of seats, each row is also played backwards.
    pub fn len(self) -> usize {
        if self.seats % 2 == 1 && self.seats > 1 { 2 * self.seats } else { self.seats }
    }

    pub fn row(self, table: Players, row: usize) -> Players {
        self.row_from(&self.circle(table), row)
    }

    /// Which row a seating is, if it is one.
    pub fn row_of(self, players: Players) -> Option<usize> {
        let circle = self.circle(players);
        let start =
            |id| circle.iter().position(|other| Some(other) == id).filter(|_| circle.len() == self.seats);
        let rows = [start(players.first())?, self.seats + start(players.last())?];
        rows.into_iter().find(|&row| row < self.len() && self.row_from(&circle, row) == players)
    }

    /// The rows of a large table show the order of its circle. That must not be the order of entry, which aliases hide.
    fn circle(self, mut table: Players) -> Players {
        table.sort_unstable_by_key(|&id| {
            (if self.seats > 2 { derive_seed(&[self.seed, id as u64]) } else { 0 }, id)
        });
        table
    }

    /// The first row is 0, 1, -1, 2, -2 and so on round the circle, and each later row starts one further on.
    fn row_from(self, circle: &Players, row: usize) -> Players {
        let step = |seat: usize| if seat % 2 == 1 { seat.div_ceil(2) } else { self.seats - seat / 2 };
        let mut players: Players =
            (0..self.seats).map(|seat| circle[(row + step(seat)) % self.seats]).collect();
        if row >= self.seats {
            players.reverse();
        }
        players
    }
}
