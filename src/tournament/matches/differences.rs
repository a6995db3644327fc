//! What the difference between two entrants' scores in each set says about the first one's lead.

use serde::Serialize;

use super::pairs::NORMALISED_SCALE;
use crate::game::Scoring;
use crate::tournament::Scheme;
use crate::tournament::format::Sprt;
use crate::tournament::mean::{SetScore, Sum, margin, tidy};

/// The worst and the best of some scores, with the sign that makes more better.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extremes(Option<[f64; 2]>);

impl Extremes {
    pub fn with(self, merit: f64) -> Self {
        Self(Some(self.0.map_or([merit; 2], |[worst, best]| [worst.min(merit), best.max(merit)])))
    }

    pub fn best(self) -> Option<f64> {
        self.0.map(|[_, best]| best)
    }

    /// As far below the worst as the best is above it, and at least 1.
    pub fn below_worst(self) -> Option<f64> {
        self.0.map(|[worst, best]| worst - (best - worst).max(1.0))
    }
}

/// One entrant's part in a set.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub score: SetScore,
    pub extremes: Extremes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub sets: u64,
    /// By how much the first entrant does better in a game, on average.
    pub lead: Option<f64>,
    /// Half the 95% interval.
    pub margin: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Differences {
    scoring: Scoring,
    set_size: usize,
    extremes: Extremes,
    is_worst_stated: bool,
    sets: u64,
    /// Of the differences and of their squares, in the sets in which both have a score for every game.
    sums: [Sum; 2],
    /// The other sets, whose differences change whenever the extremes do.
    incomplete: Vec<[SetScore; 2]>,
}

impl Differences {
    pub fn new(scheme: &Scheme) -> Self {
        let (scoring, set_size) = (scheme.scoring, scheme.set_size());
        let extremes = Extremes(scheme.worst.map(|worst| [scoring.merit(worst); 2]));
        let is_worst_stated = scheme.worst.is_some();
        Self {
            scoring,
            set_size,
            extremes,
            is_worst_stated,
            sets: 0,
            sums: Default::default(),
            incomplete: Vec::new(),
        }
    }

    pub fn add(&mut self, sides: [Side; 2]) {
        self.sets += 1;
        self.extremes =
            sides.iter().filter_map(|side| side.extremes.0).flatten().fold(self.extremes, Extremes::with);
        let scores = sides.map(|side| side.score);
        if scores.iter().all(|score| score.exits == 0 && usize::from(score.games) == self.set_size) {
            self.sums = with(self.sums, self.difference(scores));
        } else {
            self.incomplete.push(scores);
        }
    }

    /// An exit counts as it does in the standings, and a game that an opponent's exit left without a score counts with the
    /// best. So nobody gains by crashing.
    fn difference(&self, scores: [SetScore; 2]) -> f64 {
        let [worst, best] = self.extremes.0.unwrap_or_default();
        let worst = self.extremes.below_worst().filter(|_| !self.is_worst_stated).unwrap_or(worst);
        let [first, second] = scores.map(|SetScore { scores, exits, games, .. }| {
            let unscored = (self.set_size - usize::from(games)) as f64;
            self.scoring.merit(scores.get()) + f64::from(exits) * worst + unscored * best
        });
        (first - second) / self.set_size as f64
    }

    fn totals(&self) -> [f64; 2] {
        self.incomplete.iter().map(|&scores| self.difference(scores)).fold(self.sums, with).map(Sum::get)
    }

    pub fn summary(&self) -> Difference {
        let ([sum, squares], sets) = (self.totals(), self.sets as f64);
        Difference {
            sets: self.sets,
            lead: (self.sets > 0).then(|| tidy(sum / sets)),
            margin: margin(self.sets, squares - sum * sum / sets, squares, sets),
        }
    }

    /// The log-likelihood ratio for normal differences, each hypothesis with the variance that fits it best. As for
    /// pairs of games, normalised Elo states the lead in standard deviations of one game.
    pub fn llr(&self, test: Sprt) -> f64 {
        let ([sum, squares], sets) = (self.totals(), self.sets as f64);
        // The unit is the root of the mean square, so that the size of the scores does not matter.
        let mean = if squares > 0.0 { sum / (squares * sets).sqrt() } else { 0.0 };
        let [null, alternative] = test.elo.map(|elo| {
            let lead = elo / NORMALISED_SCALE * (self.set_size.max(2) as f64).sqrt();
            let deviation = (((lead * mean).powi(2) + 4.0).sqrt() - lead * mean) / 2.0;
            lead * mean / deviation - deviation.ln() - (deviation.powi(-2) + lead * lead) / 2.0
        });
        sets * (alternative - null)
    }
}

fn with([mut sum, mut squares]: [Sum; 2], difference: f64) -> [Sum; 2] {
    sum.add(difference);
    squares.add(difference * difference);
    [sum, squares]
}
