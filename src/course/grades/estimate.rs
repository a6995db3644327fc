//! A figure that comes from a few games, with the range in which more games would probably leave it.

/// A 95% interval reaches this many standard errors to each side.
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Wilson's interval, which stays honest for a few games and for a perfect score.
    pub fn of_share(share: f64, games: u64) -> Self {
        let (games, weight) = (games as f64, Z * Z);
        let middle = (share * games + weight / 2.0) / (games + weight);
        let reach = Z * (share * (1.0 - share) * games + weight / 4.0).sqrt() / (games + weight);
        Self {
            value: share,
            low: (middle - reach).clamp(0.0, share),
            high: (middle + reach).clamp(share, 1.0),
        }
    }

    /// A mean from a single set of games has no margin, and could be anything.
    pub fn of_mean(mean: f64, margin: Option<f64>) -> Self {
        let margin = margin.unwrap_or(f64::INFINITY);
        Self { value: mean, low: mean - margin, high: mean + margin }
    }

    /// `change` must only rise, or only fall.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let (one, other) = (change(self.low), change(self.high));
        Self { value: change(self.value), low: one.min(other), high: one.max(other) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, low: self.low + other.low, high: self.high + other.high }
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// How far it could move, up or down.
    pub fn reach(self) -> f64 {
        (self.value - self.low).max(self.high - self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_published_wilson_interval() {
        // The examples in Newcombe's comparison of seven methods, 1998.
        for (wins, games, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let found = Estimate::of_share(f64::from(wins) / games as f64, games);
            assert!((found.low - low).abs() < 1e-4 && (found.high - high).abs() < 1e-4, "{found:?}");
        }
    }
}
