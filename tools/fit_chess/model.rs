//! The bot's network in fractions, with the gradient of its error.

use crate::games::chess::bots::hard::evaluation::network::{ONE, PHASES, ROWS, UNITS};
use crate::games::chess::bots::hard::evaluation::terms::CASES;
use crate::sample::{Sample, expected_points};

/// The weights of one case or phase, for two views.
pub type Row = [[f32; UNITS]; 2];
pub const ZERO: Row = [[0.0; UNITS]; 2];

#[inline]
pub fn add(sum: &mut Row, row: &Row) {
    sum.as_flattened_mut().iter_mut().zip(row.as_flattened()).for_each(|(sum, weight)| *sum += weight);
}

/// The rows are those of `Network`.
pub struct Model(pub Vec<Row>);

/// What the model makes of one sample.
struct Prediction {
    /// The sums of both views, limited to the range from 0 to 1. The direct ones are 0.
    units: Row,
    /// The weights of the units, blended for the sample's phase.
    weights: Row,
    scale: f32,
    points: f32,
}

impl Model {
    /// The content of `weights.bin`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.0.as_flattened().as_flattened().iter();
        weights.flat_map(|weight| ((weight * f32::from(ONE)).round() as i16).to_le_bytes()).collect()
    }

    /// The points that it expects for the side to move.
    pub fn points(&self, sample: &Sample) -> f32 {
        self.predict(sample).points
    }

    /// The mean squared error of the predicted points.
    pub fn error(&self, samples: &[Sample]) -> f64 {
        let errors = samples.iter().map(|sample| f64::from(self.points(sample) - sample.target).powi(2));
        errors.sum::<f64>() / samples.len() as f64
    }

    /// The gradient of the cross-entropy, summed over `samples`.
    pub fn gradient(&self, samples: &[&Sample]) -> Vec<Row> {
        let mut gradient = vec![ZERO; ROWS];
        for sample in samples {
            let Prediction { units, weights, scale, points } = self.predict(sample);
            let slope = scale * (points - sample.target);
            let mut slopes = each(|view, unit| {
                let value = units[view][unit];
                if value < 1.0 { 2.0 * slope * value * weights[view][unit] } else { 0.0 }
            });
            for (phase, share) in sample.blend.into_iter().enumerate() {
                add(
                    &mut gradient[CASES + phase],
                    &each(|view, unit| slope * share * units[view][unit].powi(2)),
                );
                (slopes[0][phase], slopes[1][phase]) = (slope * share, -slope * share);
            }
            for (cases, slopes) in sample.cases().into_iter().zip([slopes, [slopes[1], slopes[0]]]) {
                cases.iter().for_each(|&case| add(&mut gradient[usize::from(case)], &slopes));
            }
        }
        gradient
    }

    #[inline]
    fn predict(&self, sample: &Sample) -> Prediction {
        let [own, other] = sample.cases().map(|cases| {
            let mut sum = ZERO;
            cases.iter().for_each(|&case| add(&mut sum, &self.0[usize::from(case)]));
            sum
        });
        let (sums, [middle, ending]) =
            (each(|view, unit| own[view][unit] + other[1 - view][unit]), sample.blend);
        let units = each(|view, unit| if unit < PHASES { 0.0 } else { sums[view][unit].clamp(0.0, 1.0) });
        let weights =
            each(|view, unit| middle * self.0[CASES][view][unit] + ending * self.0[CASES + 1][view][unit]);
        let weighed = each(|view, unit| weights[view][unit] * units[view][unit].powi(2));
        let direct = middle * (sums[0][0] - sums[1][0]) + ending * (sums[0][1] - sums[1][1]);
        let lead = direct + weighed[0].iter().zip(weighed[1]).map(|(own, other)| own + other).sum::<f32>();
        let scale = sample.scales[usize::from(lead <= 0.0)];
        Prediction { units, weights, scale, points: expected_points(lead * scale) }
    }
}

#[inline]
pub fn each(mut number: impl FnMut(usize, usize) -> f32) -> Row {
    let mut row = ZERO;
    for (view, numbers) in row.iter_mut().enumerate() {
        numbers.iter_mut().enumerate().for_each(|(unit, place)| *place = number(view, unit));
    }
    row
}
