//! A small convolutional network that says how promising each move looks, and how far playouts misjudge a position.

use super::features::{FEATURES, Features};
use super::ring::STEPS;

pub const CHANNELS: usize = 16;
pub const LAYERS: usize = 3;
/// A layer looks at a cell and its six neighbours.
pub const TAPS: usize = 7;
const TAPS_PER_WORD: usize = 64 / CHANNELS;

pub type Row = [f32; CHANNELS];

/// The weights are a row for each feature, then the layers, and then a row for each of the two outputs. A layer has a row for
/// each tap and channel, and then its bias.
pub const LAYER_ROWS: usize = TAPS * CHANNELS + 1;
pub const OUTPUT_ROW: usize = FEATURES + LAYERS * LAYER_ROWS;
pub const CORRECTION_ROW: usize = OUTPUT_ROW + 1;
pub const PARAMETERS: usize = (CORRECTION_ROW + 1) * CHANNELS;
/// Each cell adds its output, times this, to the correction.
pub const CORRECTION_SCALE: f32 = 1.0 / 256.0;

pub struct Judgement {
    /// The chance that each of the cells asked about is the best move among them.
    pub chances: Vec<f32>,
    /// What must be added to the mover's share of won playouts to get its real chance to win.
    pub correction: f32,
}

pub struct Network {
    pub rows: Vec<Row>,
}

impl Network {
    pub fn new(parameters: &[f32]) -> Self {
        Self { rows: parameters.as_chunks().0.to_vec() }
    }

    pub fn judge(&self, features: &Features, cells: &[usize]) -> Judgement {
        self.judge_from(&self.activations(features)[LAYERS], features, cells)
    }

    /// The values at every spot, before the first layer and after each layer.
    pub fn activations(&self, features: &Features) -> Vec<Vec<Row>> {
        let mut input = vec![[0.0; CHANNELS]; features.extent().1];
        for &(spot, feature) in &features.present {
            add_scaled(&mut input[usize::from(spot)], &self.rows[usize::from(feature)], 1.0);
        }
        input.as_flattened_mut().iter_mut().for_each(|value| *value = value.max(0.0));
        let mut activations = vec![input];
        for (layer, rows) in self.rows[FEATURES..OUTPUT_ROW].chunks(LAYER_ROWS).enumerate() {
            let mut output = convolve(features, &activations[layer], rows);
            output.as_flattened_mut().iter_mut().for_each(|value| *value = value.max(0.0));
            activations.push(output);
        }
        activations
    }

    pub fn judge_from(&self, last_layer: &[Row], features: &Features, cells: &[usize]) -> Judgement {
        let output =
            |values: &Row, row: usize| values.iter().zip(&self.rows[row]).map(|(a, b)| a * b).sum::<f32>();
        let score = |&cell: &usize| output(&last_layer[features.spots[cell]], OUTPUT_ROW);
        let mut chances: Vec<_> = cells.iter().map(score).collect();
        let best = chances.iter().copied().fold(f32::MIN, f32::max);
        chances.iter_mut().for_each(|chance| *chance = (*chance - best).max(-20.0).exp());
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        Judgement { chances, correction: output(&pooled(last_layer), CORRECTION_ROW) }
    }
}

pub fn pooled(last_layer: &[Row]) -> Row {
    let mut sum = [0.0; CHANNELS];
    last_layer.iter().for_each(|values| add_scaled(&mut sum, values, CORRECTION_SCALE));
    sum
}

/// How far each tap's spot is from the cell's own.
pub fn tap_offsets(features: &Features) -> [isize; TAPS] {
    let width = features.extent().0 as isize;
    std::array::from_fn(|tap| STEPS.get(tap).map_or(0, |(across, down)| down * width + across))
}

/// Applies one layer's `rows`, and adds the result to the input. About half of the input is zero, and is skipped.
pub fn convolve(features: &Features, input: &[Row], rows: &[Row]) -> Vec<Row> {
    let (offsets, mut output) = (tap_offsets(features), input.to_vec());
    let nonzero = |row: &Row| (0..CHANNELS).map(|channel| u64::from(row[channel] != 0.0) << channel).sum();
    let masks: Vec<u64> = input.iter().map(nonzero).collect();
    for &spot in &features.spots {
        let mut sum = input[spot];
        add_scaled(&mut sum, &rows[LAYER_ROWS - 1], 1.0);
        for (offsets, rows) in offsets.chunks(TAPS_PER_WORD).zip(rows.chunks(64)) {
            let (mut values, mut mask) = ([[0.0; CHANNELS]; TAPS_PER_WORD], 0);
            for (tap, &offset) in offsets.iter().enumerate() {
                values[tap] = input[spot.wrapping_add_signed(offset)];
                mask |= masks[spot.wrapping_add_signed(offset)] << (tap * CHANNELS);
            }
            while mask != 0 {
                let number = mask.trailing_zeros() as usize;
                add_scaled(&mut sum, &rows[number], values[number / CHANNELS][number % CHANNELS]);
                mask &= mask - 1;
            }
        }
        output[spot] = sum;
    }
    output
}

/// This is a plain loop, which a debug build runs several times as fast as an iterator.
#[inline(always)]
pub fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    let mut channel = 0;
    while channel < CHANNELS {
        sum[channel] += row[channel] * factor;
        channel += 1;
    }
}
