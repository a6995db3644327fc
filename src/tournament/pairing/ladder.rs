//! Pairs a ladder. Idle entrants are sorted by rating, shifted a little at random, and seated with their neighbours.

use super::Readiness;
use crate::tournament::rating::strengths;
use crate::tournament::{Players, Standings};
use crate::util::random::Random;

/// The most places by which an entrant is shifted.
const MAX_SHIFT: usize = 4;
/// One time in this many, an entrant gets a random place, so that games link the ratings of the whole field.
const RANDOM_PLACE_ODDS: usize = 12;
/// A shift is measured in this many steps to a place.
const STEPS: usize = 100;

#[derive(Default)]
pub struct Ladder {
    strengths: Vec<f64>,
    /// Ratings are costly, so they are computed again only once the number of games has grown by a twentieth.
    stale_at: u64,
    /// For each entrant, the stage after the last that it sat out.
    sat_out: Vec<u32>,
}

impl Ladder {
    pub fn pair_idle(
        &mut self,
        standings: &Standings,
        readiness: &[Readiness],
        random: &mut Random,
    ) -> Vec<Players> {
        let seats = standings.scheme().seats;
        let mut idle: Vec<_> = (0..readiness.len()).filter(|&id| readiness[id] == Readiness::Idle).collect();
        // Without waiting for most of the field, those who finish first would only ever meet each other.
        if idle.len() < seats
            || idle.len() <= readiness.iter().filter(|&&state| state == Readiness::Busy).count()
        {
            return Vec::new();
        }
        if standings.games() >= self.stale_at || self.strengths.len() < readiness.len() {
            (self.strengths, self.stale_at) =
                (strengths(standings), standings.games() + standings.games() / 20);
            self.sat_out.resize(readiness.len(), 0);
        }
        random.shuffle(&mut idle);
        for _ in 0..idle.len() % seats {
            let turn = (0..idle.len()).min_by_key(|&at| self.sat_out[idle[at]]).unwrap_or(0);
            self.sat_out[idle.swap_remove(turn)] = standings.stages() + 1;
        }
        idle.sort_by(|&a, &b| self.strengths[b].total_cmp(&self.strengths[a]));
        let mut shifted = |place: usize| {
            let place = if random.below(RANDOM_PLACE_ODDS) == 0 { random.below(idle.len()) } else { place };
            place * STEPS + random.below(MAX_SHIFT * STEPS)
        };
        let mut order: Vec<_> = idle.iter().enumerate().map(|(place, &id)| (shifted(place), id)).collect();
        order.sort_unstable();
        order.chunks(seats).map(|table| table.iter().map(|&(_, id)| id).collect()).collect()
    }
}
