//! A match between two, counted in whole pairs from the first entrant's side.

mod pairs;
mod sprt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::pairs::{Lead, Pairs};
pub use self::sprt::{Decision, SprtState};
use super::format::Sprt;

/// The most points that are kept of an SPRT's path. At this limit, every second point is dropped.
const PATH_LIMIT: usize = 400;
/// A long SPRT is computed again whenever its pairs have grown by one part in this many.
const CHECK_FRACTION: u64 = 1000;

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub all: Pairs,
    /// The pairs in which the two ever chose differently.
    pub divergent: Pairs,
    pub sprt: Option<SprtState>,
    /// The test's log-likelihood ratio after so many pairs.
    pub path: Vec<(u64, f64)>,
    /// The SPRT takes pairs in the order of the schedule, so that quick results do not bias it. `taken` holds those
    /// that it has counted, and `early` those that wait for an earlier pair.
    taken: Pairs,
    early: BTreeMap<u32, usize>,
}

impl Match {
    pub fn new(test: Option<Sprt>) -> Self {
        Self { sprt: test.map(|test| SprtState::new(test, Pairs::default())), ..Self::default() }
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.accepted.is_some())
    }

    /// The number, from 1, of the pair that the SPRT is waiting for.
    pub fn awaited(&self) -> Option<u64> {
        (!self.is_decided() && !self.early.is_empty()).then(|| self.taken.count() + 1)
    }

    pub fn add(&mut self, round: u32, half_points: usize, is_divergent: bool) {
        self.all.0[half_points] += 1;
        self.divergent.0[half_points] += u64::from(is_divergent);
        let Some(mut sprt) = self.sprt.filter(|sprt| sprt.accepted.is_none()) else { return };
        self.early.insert(round, half_points);
        while sprt.accepted.is_none()
            && let Some(half_points) = self.early.remove(&(self.taken.count() as u32))
        {
            self.taken.0[half_points] += 1;
            if self.taken.count() > sprt.counted + sprt.counted / CHECK_FRACTION {
                sprt = SprtState::new(sprt.test, self.taken);
                self.extend_path(sprt);
            }
        }
        self.sprt = Some(sprt);
    }

    fn extend_path(&mut self, SprtState { counted, llr, .. }: SprtState) {
        // The last point is replaced by the new one, unless it is far enough from the point before it.
        if let [.., (before, _), (last, _)] = self.path[..]
            && last - before < counted / PATH_LIMIT as u64
        {
            self.path.pop();
        }
        if self.path.len() >= PATH_LIMIT {
            self.path = self.path.iter().copied().step_by(2).collect();
        }
        self.path.push((counted, llr));
    }
}
