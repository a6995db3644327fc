//! Teaches the network to favour the moves that the search spent its time on, and to correct the playouts.

use super::super::features::{FEATURES, Features};
use super::super::model::NETWORK_SCALE;
use super::super::network::{
    CHANNELS, CORRECTION_ROW, CORRECTION_SCALE, Judgement, LAYER_ROWS, LAYERS, Network, OUTPUT_ROW,
    PARAMETERS, Row, TAPS, add_scaled, convolve, pooled, tap_offsets,
};
use super::super::ring::opposite;
use super::optimiser::Optimiser;
use super::self_play::{Example, Shapes};
use crate::util::random::Random;

const BATCH: usize = 32;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.03;
/// How much the error of the correction counts, beside that of the moves.
const CORRECTION_WEIGHT: f32 = 25.0;

pub fn untrained(random: &mut Random) -> Vec<f32> {
    let spread = |index: usize| if index < FEATURES * CHANNELS { 0.2 } else { 0.1 };
    (0..PARAMETERS).map(|index| (random.below(2001) as f32 / 1000.0 - 1.0) * spread(index)).collect()
}

/// Learns from `count` examples that are drawn at random.
pub fn fit(parameters: &mut [f32], examples: &[Example], count: usize, random: &mut Random) {
    let (shapes, batches) = (Shapes::new(), count / BATCH);
    let mut optimiser = Optimiser::new(PARAMETERS, 1e-4, DECAY, NETWORK_SCALE);
    for batch in 0..batches {
        let mut gradient = Gradient::new(parameters);
        for _ in 0..BATCH {
            gradient.add(&shapes, &random.pick(examples).unwrap().at_random_angle(random));
        }
        let rate = RATE * (1.0 - batch as f32 / batches as f32).min((batch + 1) as f32 / 20.0);
        optimiser.step(parameters, gradient.rows.as_flattened(), rate);
    }
}

/// The gradient of the log-likelihood of some examples.
pub struct Gradient {
    network: Network,
    /// For each layer, the weights that carry a gradient back through it.
    reversed: Vec<Vec<Row>>,
    pub rows: Vec<Row>,
}

impl Gradient {
    pub fn new(parameters: &[f32]) -> Self {
        let network = Network::new(parameters);
        let reverse = |rows: &[Row]| {
            let row = |number: usize| {
                let (tap, output) = (number / CHANNELS, number % CHANNELS);
                let tap = if tap < 6 { opposite(tap) } else { tap };
                std::array::from_fn(|input| rows[tap * CHANNELS + input][output])
            };
            (0..TAPS * CHANNELS).map(row).chain([[0.0; CHANNELS]]).collect()
        };
        let reversed = network.rows[FEATURES..OUTPUT_ROW].chunks(LAYER_ROWS).map(reverse).collect();
        Self { rows: vec![[0.0; CHANNELS]; network.rows.len()], network, reversed }
    }

    /// Returns the cross-entropy of the moves, and the squared error of the correction.
    pub fn add(&mut self, shapes: &Shapes, example: &Example) -> (f32, f32) {
        let shape = shapes.of(example);
        let features = Features::new(shape, example.turn);
        let cells: Vec<_> = shape.grid.empty(example.turn.position).indices().collect();
        let activations = self.network.activations(&features);
        let Judgement { chances, correction } =
            self.network.judge_from(&activations[LAYERS], &features, &cells);
        let mut shares = vec![0.0; features.spots.len()];
        example.shares.iter().for_each(|&(cell, share)| shares[cell] = share);
        let (mut slopes, mut loss) = (vec![[0.0; CHANNELS]; features.extent().1], 0.0);
        let error = example.value - example.playout_value - correction;
        add_scaled(&mut self.rows[CORRECTION_ROW], &pooled(&activations[LAYERS]), CORRECTION_WEIGHT * error);
        for &spot in &features.spots {
            add_scaled(
                &mut slopes[spot],
                &self.network.rows[CORRECTION_ROW],
                CORRECTION_WEIGHT * error * CORRECTION_SCALE,
            );
        }
        for (&cell, chance) in cells.iter().zip(chances).filter(|_| !example.shares.is_empty()) {
            let (spot, error) = (features.spots[cell], shares[cell] - chance);
            add_scaled(&mut slopes[spot], &self.network.rows[OUTPUT_ROW], error);
            add_scaled(&mut self.rows[OUTPUT_ROW], &activations[LAYERS][spot], error);
            loss -= shares[cell] * chance.ln();
        }
        for layer in (0..LAYERS).rev() {
            keep_active(&mut slopes, &activations[layer + 1]);
            self.add_layer(layer, &features, &activations[layer], &slopes);
            slopes = convolve(&features, &slopes, &self.reversed[layer]);
        }
        keep_active(&mut slopes, &activations[0]);
        for &(spot, feature) in &features.present {
            add_scaled(&mut self.rows[usize::from(feature)], &slopes[usize::from(spot)], 1.0);
        }
        (loss, error * error)
    }

    fn add_layer(&mut self, layer: usize, features: &Features, input: &[Row], slopes: &[Row]) {
        let rows = &mut self.rows[FEATURES + layer * LAYER_ROWS..][..LAYER_ROWS];
        // The border's slopes are zero, so every spot from the first cell to the last can be taken.
        let (first, last) = (features.spots[0], features.spots[features.spots.len() - 1]);
        let slopes = &slopes[first..=last];
        for (tap, offset) in tap_offsets(features).into_iter().enumerate() {
            for channel in 0..CHANNELS {
                let mut sum = rows[tap * CHANNELS + channel];
                for (slope, values) in slopes.iter().zip(&input[first.wrapping_add_signed(offset)..]) {
                    add_scaled(&mut sum, slope, values[channel]);
                }
                rows[tap * CHANNELS + channel] = sum;
            }
        }
        slopes.iter().for_each(|slope| add_scaled(&mut rows[LAYER_ROWS - 1], slope, 1.0));
    }
}

/// No gradient passes through a value that was cut off at zero.
fn keep_active(slopes: &mut [Row], values: &[Row]) {
    for (slope, &value) in slopes.as_flattened_mut().iter_mut().zip(values.as_flattened()) {
        *slope = if value > 0.0 { *slope } else { 0.0 };
    }
}
