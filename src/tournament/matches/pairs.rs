//! What the pairs of games between two entrants say about the first one's lead.

use std::str::FromStr;

use serde::Serialize;

use crate::tournament::Z_95;

/// The share of the points that each kind of pair is worth.
pub const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalised Elo for a lead of one standard deviation of a game.
pub const NORMALISED_SCALE: f64 = 800.0 / std::f64::consts::LN_10;
const COUNT_LIMIT: u64 = 1_000_000_000_000;

/// How many pairs brought 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs(pub [u64; 5]);

/// The first entrant's lead. A figure is `None` if the pairs give no finite value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Lead {
    pub pairs: Pairs,
    pub elo: Option<f64>,
    /// Half the 95% interval.
    pub elo_error: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
    /// After a clean sweep by either: the Elo that the lead lies beyond, with 95% confidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_beyond: Option<f64>,
}

impl FromStr for Pairs {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |text: &str| text.trim().parse().ok().filter(|&count| count <= COUNT_LIMIT);
        let counts = text.trim().trim_matches(['[', ']']).split(',').map(count).collect::<Option<Vec<_>>>();
        let pairs = counts.and_then(|counts| counts.try_into().ok()).map(Self);
        pairs
            .filter(|pairs| pairs.count() > 0)
            .ok_or("expected five counts LL,LD,WL,WD,WW that are not all 0, such as 34,54,63,64,75")
    }
}

fn elo(share: f64) -> Option<f64> {
    (share > 0.0 && share < 1.0).then(|| 400.0 * (share / (1.0 - share)).log10())
}

/// The mean and the variance of a pair's score.
pub fn moments(shares: [f64; 5]) -> (f64, f64) {
    let mean: f64 = shares.iter().zip(SCORES).map(|(share, score)| share * score).sum();
    (mean, shares.iter().zip(SCORES).map(|(share, score)| share * (score - mean).powi(2)).sum())
}

impl Pairs {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn lead(self) -> Lead {
        let count = self.count() as f64;
        if self.count() == 0 {
            return Lead { los: 0.5, ..Lead::default() };
        }
        let (mean, variance) = moments(self.0.map(|pairs| pairs as f64 / count));
        let plain = Lead { pairs: self, elo: elo(mean), ..Lead::default() };
        if self.0.contains(&self.count()) {
            // Pairs that are all alike have no variance, so we use the chance of such a run between equal players.
            let side = f64::from(i8::from(mean > 0.5) - i8::from(mean < 0.5));
            let elo_beyond =
                elo(0.05f64.powf(count.recip())).filter(|_| plain.elo.is_none()).map(|elo| side * elo);
            let nelo = (side == 0.0).then_some(0.0);
            return Lead { los: 0.5 + side * (0.5 - 0.5f64.powf(count + 1.0)), nelo, elo_beyond, ..plain };
        }
        let (error, per_deviation) = ((variance / count).sqrt(), NORMALISED_SCALE / (2.0 * variance).sqrt());
        Lead {
            elo_error: elo(mean + Z_95 * error)
                .zip(elo(mean - Z_95 * error))
                .map(|(high, low)| (high - low) / 2.0),
            nelo: Some((mean - 0.5) * per_deviation),
            nelo_error: Some(Z_95 * error * per_deviation),
            los: libm::erfc((0.5 - mean) / error / std::f64::consts::SQRT_2) / 2.0,
            ..plain
        }
    }
}
