//! Finds the weights that predict the samples' targets best, by gradient descent with Adam's step sizes.

use crate::games::chess::bots::hard::evaluation::terms::CASES;
use crate::games::chess::bots::hard::evaluation::weights::{Pair, Weights};
use crate::sample::Sample;
use crate::util::random::Random;

const STEPS: usize = 3000;
const BATCH: usize = 4096;
/// The size of the first steps, in centipawns. It falls to nothing by the last.
const FIRST_STEP: f32 = 1.0;
/// How strongly each centipawn of distance from its guess pulls a weight back, against the samples' summed gradient.
const PULL: f32 = 0.7;

/// The mean squared error of the predicted points.
pub fn error(weights: &Weights, samples: &[&Sample]) -> f64 {
    let weights = as_fractions(weights);
    let errors = samples.iter().map(|sample| f64::from(sample.predict(&weights).0 - sample.target).powi(2));
    errors.sum::<f64>() / samples.len() as f64
}

pub fn fit(start: &Weights, guesses: &Weights, samples: &mut [&Sample], random: &mut Random) -> Weights {
    let (mut weights, guesses) = (as_fractions(start), as_fractions(guesses));
    let (mut means, mut squares) = ([0.0; 2 * CASES], [0.0; 2 * CASES]);
    let pulls = usual_squares(samples).map(|square| PULL * square / samples.len() as f32);
    random.shuffle(samples);
    for (step, batch) in samples.chunks_exact(BATCH).cycle().take(STEPS).enumerate() {
        let gradient = gradient(&weights, batch);
        let size = FIRST_STEP * (1.0 - step as f32 / STEPS as f32);
        for (place, weight) in weights.as_flattened_mut().iter_mut().enumerate() {
            let pull = pulls[place / 2] * (*weight - guesses.as_flattened()[place]);
            let slope = gradient.as_flattened()[place] + pull;
            means[place] = 0.9 * means[place] + 0.1 * slope;
            squares[place] = 0.99 * squares[place] + 0.01 * slope * slope;
            *weight -= size * means[place] / (f32::sqrt(squares[place]) + 1e-9);
        }
    }
    Weights(weights.map(|[middle, ending]| Pair::new(middle.round() as i32, ending.round() as i32)))
}

/// The mean square of each case's count, where it is not 0. A weight that is counted many times must stay nearer.
fn usual_squares(samples: &[&Sample]) -> [f32; CASES] {
    let mut totals = [(1, 1); CASES];
    for &(case, count) in samples.iter().flat_map(|sample| &sample.counts) {
        let (squares, times) = &mut totals[usize::from(case)];
        (*squares, *times) = (*squares + i64::from(count).pow(2), *times + 1);
    }
    totals.map(|(squares, times)| squares as f32 / times as f32)
}

/// The mean gradient of the cross-entropy, apart from a constant factor.
fn gradient(weights: &[[f32; 2]], batch: &[&Sample]) -> [[f32; 2]; CASES] {
    let mut gradient = [[0.0; 2]; CASES];
    for sample in batch {
        let (points, shares) = sample.predict(weights);
        let slopes = shares.map(|share| share * (points - sample.target) / batch.len() as f32);
        for &(case, count) in &sample.counts {
            let sums = &mut gradient[usize::from(case)];
            *sums = [0, 1].map(|half| sums[half] + slopes[half] * f32::from(count));
        }
    }
    gradient
}

fn as_fractions(weights: &Weights) -> [[f32; 2]; CASES] {
    weights.0.map(|pair| [pair.middle() as f32, pair.ending() as f32])
}
