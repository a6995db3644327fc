//! A ladder's ratings as they were along the way.

use crate::tournament::{Ratings, Standings};

/// With this many, every other one goes, and they are taken half as often.
const SNAPSHOT_LIMIT: usize = 48;

#[derive(Default)]
pub struct History {
    /// The games so far, and each entrant's rating then.
    pub snapshots: Vec<(u64, Vec<Option<f64>>)>,
    halvings: u32,
}

pub fn elos(ratings: &Ratings) -> Vec<Option<f64>> {
    ratings.entrants.iter().map(|rating| rating.map(|rating| rating.elo.round())).collect()
}

impl History {
    /// Takes the standings after each game.
    pub fn follow(&mut self, standings: &Standings) {
        // Ratings mean little before each entrant has had a few games, and cost more in a larger field.
        let interval = (2 * standings.names().len() as u64) << self.halvings;
        if standings.games() >= self.snapshots.last().map_or(0, |(games, _)| *games) + interval {
            self.snapshots.push((standings.games(), elos(&Ratings::roughly(standings))));
        }
        if self.snapshots.len() >= SNAPSHOT_LIMIT {
            self.snapshots = self.snapshots.drain(..).skip(1).step_by(2).collect();
            self.halvings += 1;
        }
    }
}
