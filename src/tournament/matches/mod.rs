//! A match between two, counted in whole pairs from the first entrant's side.

mod pairs;
mod sprt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::pairs::{Lead, Pairs};
pub use self::sprt::{Decision, Trial};
use super::format::Sprt;

/// The most points kept of a test's path. Every other one then goes.
const PATH_LIMIT: usize = 400;
/// A long test is looked at each time that it has grown by one part in so many.
const LOOKS: u64 = 1000;

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub all: Pairs,
    /// The pairs in which the two ever chose differently.
    pub divergent: Pairs,
    pub trial: Option<Trial>,
    /// The test's log-likelihood ratio after so many pairs.
    pub path: Vec<(u64, f64)>,
    /// The test takes the pairs in the order of the schedule, so that quick results get no head start.
    /// These it has taken, and these wait for an earlier one.
    taken: Pairs,
    early: BTreeMap<u32, usize>,
}

impl Match {
    pub fn new(test: Option<Sprt>) -> Self {
        Self { trial: test.map(|test| Trial::new(test, Pairs::default())), ..Self::default() }
    }

    pub fn is_decided(&self) -> bool {
        self.trial.is_some_and(|trial| trial.accepted.is_some())
    }

    /// The pair, from 1, without which the test cannot take those after it.
    pub fn awaited(&self) -> Option<u64> {
        (!self.is_decided() && !self.early.is_empty()).then(|| self.taken.count() + 1)
    }

    pub fn add(&mut self, round: u32, half_points: usize, is_divergent: bool) {
        self.all.0[half_points] += 1;
        self.divergent.0[half_points] += u64::from(is_divergent);
        let Some(mut trial) = self.trial.filter(|trial| trial.accepted.is_none()) else { return };
        self.early.insert(round, half_points);
        while trial.accepted.is_none()
            && let Some(half_points) = self.early.remove(&(self.taken.count() as u32))
        {
            self.taken.0[half_points] += 1;
            if self.taken.count() > trial.counted + trial.counted / LOOKS {
                trial = Trial::new(trial.test, self.taken);
                self.extend_path(trial);
            }
        }
        self.trial = Some(trial);
    }

    fn extend_path(&mut self, Trial { counted, llr, .. }: Trial) {
        // The last point is the present, and gives way to the next unless it is far enough along.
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
