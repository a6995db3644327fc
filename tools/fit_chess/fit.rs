//! Finds the weights that predict the samples' targets best, by gradient descent with Adam's step sizes.

use crate::games::chess::bots::hard::evaluation::network::{CENTIPAWNS_PER_ONE, PHASES};
use crate::model::{Model, Row, ZERO, add, each};
use crate::parts::Parts;
use crate::sample::Sample;
use crate::util::random::Random;

const BATCH: usize = 4096;
/// The size of the first steps of a fit. It falls to nothing by the last.
const FIRST_STEP: f32 = 0.001;
/// How strongly a case's weight is pulled back to its start, against the gradient summed over all samples.
const PULL: f32 = 1200.0;
/// What pawn, knight, bishop, rook and queen are worth at the start, in centipawns for each phase.
const MATERIAL: [[f32; PHASES]; 5] =
    [[80.0, 110.0], [350.0, 370.0], [360.0, 390.0], [480.0, 660.0], [1050.0, 1200.0]];

pub struct Fit {
    parts: Parts,
    /// By part, like `weights`.
    start: Vec<Row>,
    weights: Vec<Row>,
}

impl Fit {
    /// The network knows only the material at first.
    pub fn new(random: &mut Random) -> Self {
        let parts = Parts::new();
        let mut start = vec![ZERO; parts.count()];
        for (piece, worth) in MATERIAL.into_iter().enumerate() {
            for (phase, centipawns) in worth.into_iter().enumerate() {
                let half = centipawns / CENTIPAWNS_PER_ONE as f32 / 2.0;
                let row = &mut start[parts.of_piece(piece)];
                (row[0][phase], row[1][phase]) = (half, -half);
            }
        }
        // Each side has one king, so its part puts every unit within its range.
        start[parts.of_piece(5)] = each(|_, unit| if unit < PHASES { 0.0 } else { 0.15 });
        // Units that began alike would stay alike.
        let mut noise = |size: f32| {
            each(
                |_, unit| if unit < PHASES { 0.0 } else { size * (random.below(2001) as f32 / 1000.0 - 1.0) },
            )
        };
        let mut weights = start.clone();
        weights.iter_mut().for_each(|row| add(row, &noise(0.01)));
        parts.of_phases().for_each(|part| weights[part] = noise(0.1));
        Self { parts, start, weights }
    }

    pub fn model(&self) -> Model {
        self.parts.join(&self.weights)
    }

    /// Goes on from the weights so far, and takes as many steps as `seen` samples allow.
    pub fn improve(&mut self, samples: &mut [&Sample], seen: usize, random: &mut Random) {
        let (mut means, mut squares) = (vec![ZERO; self.weights.len()], vec![ZERO; self.weights.len()]);
        let (steps, pull) = (seen / BATCH, PULL * BATCH as f32 / samples.len() as f32);
        let mut pulls = vec![pull; self.weights.len()];
        self.parts.of_phases().for_each(|part| pulls[part] = 0.0);
        random.shuffle(samples);
        for (step, batch) in samples.chunks_exact(BATCH).cycle().take(steps).enumerate() {
            let (model, (first, second)) = (self.model(), batch.split_at(BATCH / 2));
            let [mut gradient, rest] = crate::on_two_threads([first, second], |half| model.gradient(half));
            gradient.iter_mut().zip(&rest).for_each(|(sum, row)| add(sum, row));
            // The first steps are short, while the means of the squares are still poor.
            let size = FIRST_STEP * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
            for (part, slopes) in self.parts.split(&gradient).iter().enumerate() {
                let (weights, start, pull) = (self.weights[part], &self.start[part], pulls[part]);
                let slopes =
                    each(|view, unit| slopes[view][unit] + pull * (weights[view][unit] - start[view][unit]));
                let mean = each(|view, unit| 0.9 * means[part][view][unit] + 0.1 * slopes[view][unit]);
                let square = each(|view, unit| {
                    0.99 * squares[part][view][unit] + 0.01 * slopes[view][unit].powi(2) + 1e-12
                });
                self.weights[part] = each(|view, unit| {
                    weights[view][unit] - size * mean[view][unit] / square[view][unit].sqrt()
                });
                (means[part], squares[part]) = (mean, square);
            }
        }
    }
}
