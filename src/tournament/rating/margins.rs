//! How uncertain fitted strengths are, from the inverse of the likelihood's curvature.

use super::fit::{Curvature, dot};

/// In a larger field, each variance is taken as if the opponents' strengths were known exactly.
const EXACT_LIMIT: usize = 1500;

/// The variance of each player against its band's mean, or against `anchor` if that is in the band.
/// The advantage's comes last.
pub fn variances(curvature: &Curvature<'_>, bands: &[Vec<usize>], anchor: Option<usize>) -> Vec<f64> {
    let size = curvature.diagonal.len();
    if size > EXACT_LIMIT {
        return curvature.diagonal.iter().map(|own| own.recip()).collect();
    }
    let factor = Cholesky::of(matrix(curvature, bands));
    let solved = |members: &[usize]| {
        let mut mean = vec![0.0; size];
        members.iter().for_each(|&member| mean[member] = 1.0 / members.len() as f64);
        factor.solve(mean)
    };
    let mut variances = vec![0.0; size];
    for band in bands.iter().filter(|band| band.len() > 1) {
        let origin = anchor.filter(|id| band.contains(id)).map_or_else(|| solved(band), |id| solved(&[id]));
        for &member in band {
            variances[member] =
                solved(&[member]).iter().zip(&origin).map(|(own, origin)| (own - origin).powi(2)).sum();
        }
    }
    variances[size - 1] = solved(&[size - 1])[size - 1].powi(2);
    variances
}

/// The lower triangle. Each band's mean is pinned, which changes the variance of no difference within it.
fn matrix(Curvature { model, weights, diagonal, .. }: &Curvature<'_>, bands: &[Vec<usize>]) -> Vec<Vec<f64>> {
    let mut rows: Vec<_> =
        diagonal.iter().enumerate().map(|(at, &own)| [vec![0.0; at], vec![own]].concat()).collect();
    for (seating, &weight) in model.seatings.iter().zip(weights) {
        let [first, second] = seating.players;
        rows[first.max(second)][first.min(second)] -= weight;
        if model.has_advantage {
            rows[model.players][first] += weight;
            rows[model.players][second] -= weight;
        }
    }
    for band in bands {
        for &a in band {
            band.iter().filter(|&&b| b <= a).for_each(|&b| rows[a][b] += 1.0);
        }
    }
    rows
}

/// The lower triangular L for which L times its transpose is the matrix.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    fn of(rows: Vec<Vec<f64>>) -> Self {
        let mut factor = Self(Vec::with_capacity(rows.len()));
        for row in rows {
            let (mut row, at) = (factor.solve(row), factor.0.len());
            row[at] = (row[at] - dot(&row[..at], &row[..at])).max(f64::EPSILON).sqrt();
            factor.0.push(row);
        }
        factor
    }

    /// Solves `L x = vector` for as many rows as L has so far.
    fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let start = vector.iter().position(|&part| part != 0.0).unwrap_or(0);
        for (at, row) in self.0.iter().enumerate().skip(start) {
            vector[at] = (vector[at] - dot(&row[start..at], &vector[start..at])) / row[at];
        }
        vector
    }
}
