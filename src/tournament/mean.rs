//! An entrant's mean score, with a margin that is taken over whole sets.
//!
//! The games of one set are not independent: in duplicate play, good luck in one seat is bad luck in the next.

use super::Z_95;

/// A sum that also keeps what rounding lost, so that it comes out alike in whatever order the games are added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    pub fn add(&mut self, term: f64) {
        let sum = self.rounded + term;
        let taken = sum - self.rounded;
        self.lost += (self.rounded - (sum - taken)) + (term - taken);
        self.rounded = sum;
    }

    pub fn get(self) -> f64 {
        self.rounded + self.lost
    }
}

/// One entrant's games in one set, so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct SetScore {
    pub scores: Sum,
    /// The games that count with the worst score, which is not known until the event ends.
    pub exits: u8,
    /// All games that count, those with exits included.
    pub games: u8,
    /// Another entrant's exit has left it without a score in one of them.
    pub lacks_a_score: bool,
}

impl SetScore {
    pub fn with_score(mut self, score: f64) -> Self {
        self.scores.add(score);
        Self { games: self.games + 1, ..self }
    }

    pub fn with_exit(self) -> Self {
        Self { exits: self.exits + 1, games: self.games + 1, ..self }
    }

    /// What is left of it if only whole sets count, in which the entrant had every seat. Its own exits always count.
    pub fn if_whole(self) -> Self {
        if self.lacks_a_score { Self { scores: Sum::default(), games: self.exits, ..self } } else { self }
    }
}

/// Sums over an entrant's sets, from which the mean and its margin follow for any worst score.
#[derive(Clone, Debug, Default)]
pub struct Mean {
    sets: u64,
    /// Of the scores, the exits and the games.
    sums: [Sum; 3],
    /// Of the product of each two of those, in the order of `PRODUCTS`.
    products: [Sum; 6],
}

const PRODUCTS: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [0, 1], [0, 2], [1, 2]];

impl Mean {
    /// Notes that a set has grown from `before` to `after`.
    pub fn update(&mut self, before: SetScore, after: SetScore) {
        self.sets = self.sets + u64::from(after.games > 0) - u64::from(before.games > 0);
        for (set, sign) in [(before, -1.0), (after, 1.0)].into_iter().filter(|(set, _)| set.games > 0) {
            let parts = [set.scores.get(), set.exits.into(), set.games.into()];
            self.sums.iter_mut().zip(parts).for_each(|(sum, part)| sum.add(sign * part));
            self.products
                .iter_mut()
                .zip(PRODUCTS)
                .for_each(|(sum, [a, b])| sum.add(sign * parts[a] * parts[b]));
        }
    }

    /// Whether it has a game that the entrant played to the end.
    pub fn has_a_score(&self) -> bool {
        self.sums[2].get() > self.sums[1].get()
    }

    /// `None` before any game counts, or if there are exits and nobody has a score yet.
    pub fn value(&self, worst: Option<f64>) -> Option<f64> {
        self.value_with(worst, 0, None)
    }

    /// The mean if `more` games are added, each with the same `score`.
    pub fn value_with(&self, worst: Option<f64>, more: u64, score: Option<f64>) -> Option<f64> {
        let ([scores, exits, games], more) = (self.sums.map(Sum::get), more as f64);
        let sum = |count: f64, each: Option<f64>| {
            if count > 0.0 { each.map(|each| count * each) } else { Some(0.0) }
        };
        Some(tidy((scores + sum(exits, worst)? + sum(more, score)?) / (games + more)))
            .filter(|mean| mean.is_finite())
    }

    /// Half the 95% interval. It needs two sets.
    pub fn margin(&self, worst: Option<f64>) -> Option<f64> {
        // A set's distance from the mean is its scores, plus `worst` for each exit, less the mean for each game.
        let weights = [1.0, worst.unwrap_or(0.0), -self.value(worst)?];
        let term = |(sum, [a, b]): (&Sum, [usize; 2])| {
            sum.get() * weights[a] * weights[b] * if a == b { 1.0 } else { 2.0 }
        };
        let terms = || self.products.iter().zip(PRODUCTS).map(term);
        margin(self.sets, terms().sum(), terms().map(f64::abs).sum(), self.sums[2].get())
    }
}

/// Half the 95% interval of a total over `sets`, divided by `games`. The squared distances from the mean add up to
/// `squares`, which was computed from terms as large as `scale`.
pub fn margin(sets: u64, squares: f64, scale: f64, games: f64) -> Option<f64> {
    let squares = if squares < scale * 1e-14 { 0.0 } else { squares };
    let freedom = sets.checked_sub(1).filter(|&freedom| freedom > 0)?;
    Some(student_95(freedom) * (squares * sets as f64 / freedom as f64).sqrt() / games)
        .filter(|margin| margin.is_finite())
}

/// To 15 digits, so that means which differ only by rounding are equal.
pub fn tidy(value: f64) -> f64 {
    format!("{value:.14e}").parse().map_or(value, |tidy: f64| tidy + 0.0)
}

/// How many standard errors a 95% interval reaches to each side, by the series of Cornish and Fisher.
fn student_95(freedom: u64) -> f64 {
    let series = |x: f64| Z_95 + x * (2.3723 + x * (2.8225 + x * (2.5558 + x * 1.5895)));
    [12.706, 4.303, 3.182]
        .get(freedom as usize - 1)
        .copied()
        .unwrap_or_else(|| series((freedom as f64).recip()))
}
