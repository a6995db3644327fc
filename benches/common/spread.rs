//! A figure that was measured in several runs.

use std::fmt;

use super::value_after;

/// The number after `--runs`, or else the `usual` one.
pub fn runs(usual: usize) -> usize {
    let parse = |runs: String| runs.parse().ok().filter(|&runs| runs > 0);
    value_after("--runs").map_or(Some(usual), parse).expect("--runs takes a number above 0")
}

/// It prints as `MEDIAN (LEAST to GREATEST)`, with as many decimals as the format asks for.
pub struct Spread(Vec<f64>);

impl Spread {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        Self(values)
    }

    /// The spread of each of the figures that every run gives.
    pub fn of_each<const N: usize>(runs: impl IntoIterator<Item = [f64; N]>) -> [Self; N] {
        let runs = Vec::from_iter(runs);
        std::array::from_fn(|figure| Self::of(runs.iter().map(|run| run[figure])))
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2].midpoint(self.0[(self.0.len() - 1) / 2])
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, least, most) = (out.precision().unwrap_or(0), self.0[0], self.0[self.0.len() - 1]);
        write!(out, "{:.digits$} ({least:.digits$} to {most:.digits$})", self.median())
    }
}
