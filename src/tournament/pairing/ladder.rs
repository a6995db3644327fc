//! A ladder: those who are idle are put in order of rating, jostled, and paired with their neighbours.

use super::Readiness;
use crate::tournament::rating::strengths;
use crate::tournament::{EntrantId, Standings};
use crate::util::random::Random;

/// How many places an entrant may be jostled by.
const JOSTLE: usize = 4;
/// One time in so many it lands anywhere, which ties the whole field's ratings together.
const WILD_ODDS: usize = 12;
/// Fractions of a place.
const STEPS: usize = 100;

#[derive(Default)]
pub struct Ladder {
    strengths: Vec<f64>,
    /// Ratings take work, so they are made anew only once the games have grown by a twentieth.
    stale_at: u64,
    /// For each entrant, the stage after the last that it sat out.
    sat_out: Vec<u32>,
}

impl Ladder {
    pub fn draw(
        &mut self,
        standings: &Standings,
        field: &[Readiness],
        random: &mut Random,
    ) -> Vec<(EntrantId, Option<EntrantId>)> {
        let mut idle: Vec<_> = (0..field.len()).filter(|&id| field[id] == Readiness::Idle).collect();
        // Without waiting for most of the field, the two who finish first would only ever meet each other.
        if idle.len() < 2
            || idle.len() <= field.iter().filter(|&&readiness| readiness == Readiness::Busy).count()
        {
            return Vec::new();
        }
        if standings.games() >= self.stale_at || self.strengths.len() < field.len() {
            (self.strengths, self.stale_at) =
                (strengths(standings), standings.games() + standings.games() / 20);
            self.sat_out.resize(field.len(), 0);
        }
        random.shuffle(&mut idle);
        if idle.len() % 2 == 1 {
            let turn = (0..idle.len()).min_by_key(|&at| self.sat_out[idle[at]]).unwrap_or(0);
            self.sat_out[idle.swap_remove(turn)] = standings.stages() + 1;
        }
        idle.sort_by(|&a, &b| self.strengths[b].total_cmp(&self.strengths[a]));
        let mut jostled = |place: usize| {
            let place = if random.below(WILD_ODDS) == 0 { random.below(idle.len()) } else { place };
            place * STEPS + random.below(JOSTLE * STEPS)
        };
        let mut order: Vec<_> = idle.iter().enumerate().map(|(place, &id)| (jostled(place), id)).collect();
        order.sort_unstable();
        order.as_chunks().0.iter().map(|&[(_, first), (_, second)]| (first, Some(second))).collect()
    }
}
